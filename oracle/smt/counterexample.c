#include "oracle/smt/counterexample.h"

#include "oracle/interp/inputs.h"
#include "oracle/interp/scenario.h"
#include "oracle/smt/allocation.h"
#include "oracle/smt/arguments.h"
#include "oracle/smt/write_log.h"

enum { MOST_QUESTIONS = 40, MOST_WISHES = 512, MOST_BYTES = 1 << 26, POINTER_BYTES = 8 };

// Small numbers.

typedef struct {
  Question question; // with the wishes that were granted
  Model *model;
  double deadline;
  unsigned asked;
} Wishing;

static void grant(Wishing *wishing, const Term *wishes, size_t count) {
  Question question = wishing->question;
  bool holds = true;
  for (size_t i = 0; i < count; i++) {
    question.goal = bv_and(question.goal, wishes[i]);
    holds &= model_value(wishing->model, wishes[i]) != 0;
  }
  question.seconds = (wishing->deadline - bv_cpu_seconds()) / 4;
  if (holds || (wishing->asked++ < MOST_QUESTIONS &&
                solver_ask(&question, wishing->model) == SOLVER_FOUND)) {
    wishing->question = question;
  } else if (count > 1) {
    grant(wishing, wishes, count / 2);
    grant(wishing, wishes + count / 2, count - count / 2);
  }
}

static void add_wish(World *world, Term wish) {
  for (size_t i = 0; i < world->small.count; i++)
    if (world->small.items[i] == wish)
      return;
  if (world->small.count < MOST_WISHES)
    LIST_PUSH(world->small, wish);
}

void counterexample_wish(Attempt *attempt) {
  World *world = &attempt->world;
  Encoder *source = &attempt->source;
  for (size_t id = 0; id < world->terms.all.count; id++)
    if (encoder_is_unknown(world->terms.all.items[id], UNKNOWN_WROTE))
      add_wish(world, bv_not(world->terms.all.items[id]));
  for (size_t i = 0; i < world->linked.count; i++)
    add_wish(world, bv_ule(world->linked.items[i].size, encoder_word(source, 64)));
  for (size_t i = 0; i < source->peeks.count && i < MOST_WISHES; i++) {
    const Peek *peek = &source->peeks.items[i];
    Word word = write_log_read(source, source->start, peek->spot, peek->type->width / 8);
    add_wish(world, arguments_is_plain(peek->type, word.planes[PLANE_BITS]));
  }
}

void counterexample_simplify(Attempt *attempt, Question question, Model *model) {
  Wishing wishing = {question, model, bv_cpu_seconds() + question.seconds, 0};
  grant(&wishing, attempt->world.small.items, attempt->world.small.count);
}

// The scenario.

typedef struct {
  const World *world;
  const Encoder *source;
  const Model *model;
  Arena *arena;
  LIST(ScenarioObject) objects;
  LIST(ScenarioValue) values;
  LIST(ScenarioContents) contents;
  Map numbers;  // the encoder's object to the scenario's
  Map links;    // a number that is used as a pointer to its Linked
  Map turns;    // an event that is a call to its turn
  Map replaced; // a turn and an encoder's object to its place in `contents`, from 1
  uint32_t buffers;
  uint64_t bytes;
  bool uses_globals;
} Reading;

static uint64_t number_of(const Reading *reading, Term term) {
  return (uint64_t)model_value(reading->model, term);
}

static uint32_t place_in_run(const Reading *reading, const Allocation *allocation) {
  uint32_t place = 0;
  for (size_t i = 0; i < reading->source->allocations.count; i++) {
    const Allocation *it = reading->source->allocations.items[i];
    place += it->id >= FIRST_ESCAPED && number_of(reading, it->guard);
    if (it == allocation)
      return number_of(reading, it->guard) ? place : 0;
  }
  return 0;
}

static const Type *element_of(const Reading *reading, uint32_t argument) {
  const Type *type = input_argument_type(reading->world->entries[0], argument);
  const Type *element = (type->is_descriptor ? type->fields->type : type)->element;
  while (element && element->kind == TYPE_ARRAY)
    element = element->element;
  return element && element->kind != TYPE_UNSUPPORTED ? element : NULL;
}

// Its number in the scenario; 0 for one that the run does not have. `link` may be null.
static uint32_t mention(Reading *reading, uint32_t id, const Linked *link) {
  const MapValue *known = map_find(&reading->numbers, id);
  const Allocation *allocation = allocation_find(reading->source, id);
  if (known || (!allocation && !link))
    return known ? (uint32_t)known->number : 0;
  ScenarioObject object = {
      .argument = NO_ARGUMENT,
      .size = number_of(reading, allocation ? allocation->size : link->size),
      .align = 1ULL << number_of(reading, allocation ? allocation->align : link->align)};
  if (id < FIRST_ARGUMENT) {
    const Global *global = arguments_global_at(reading->world, id);
    if (!global)
      return 0;
    object.global = global->name;
  } else if (id >= FIRST_ESCAPED) {
    if (!(object.allocation = place_in_run(reading, allocation)))
      return 0;
  } else {
    object.buffer = reading->buffers++;
    object.argument = allocation ? id - FIRST_ARGUMENT : NO_ARGUMENT;
    object.element = allocation ? element_of(reading, object.argument) : NULL;
  }
  LIST_PUSH(reading->objects, object);
  return (uint32_t)(map_slot(&reading->numbers, id)->number = reading->objects.count);
}

static Cell cell_of_number(Reading *reading, Bits bits, unsigned width) {
  const MapValue *link = width == 64 ? map_find(&reading->links, (uint64_t)bits) : NULL;
  uint32_t object = link ? mention(reading, (uint32_t)(bits >> OFFSET_BITS), link->pointer) : 0;
  return object ? (Cell){.bits = bits & bits_mask(OFFSET_BITS), .object = object} : cell_of(bits);
}

static void add_value(Reading *reading, ScenarioValue value, Scalars scalars) {
  Cell *cells = ARENA_NEW(reading->arena, Cell, value.type->cells + 1);
  for (uint32_t i = 0; i < value.type->cells; i++) {
    uint32_t id = (uint32_t)number_of(reading, scalars[i].object);
    Bits bits = model_value(reading->model, scalars[i].bits);
    cells[i] = id ? (Cell){.bits = bits, .object = mention(reading, id, NULL)}
                  : cell_of_number(reading, bits, value.turn ? scalars[i].bits->width : 0);
    reading->uses_globals |= id && id < FIRST_ARGUMENT;
  }
  value.cells = cells;
  LIST_PUSH(reading->values, value);
}

static void read_values(Reading *reading) {
  const Encoder *source = reading->source;
  const Block *entry = reading->world->entries[0]->body.blocks;
  for (uint32_t i = 0; i < entry->argument_count; i++)
    add_value(reading, (ScenarioValue){.index = i, .type = entry->arguments[i].type},
              source->arguments[i]);
  map_slot(&reading->turns, 0);
  for (size_t i = 0; i < source->effects.count; i++) {
    const Effect *call = &source->effects.items[i];
    if (!call->name || !number_of(reading, call->state.guard))
      continue;
    uint32_t turn = (uint32_t)reading->turns.count;
    map_slot(&reading->turns, number_of(reading, call->state.events))->number = turn;
    for (uint32_t j = 0; j < call->site->result_count; j++)
      add_value(reading, (ScenarioValue){turn, j, call->site->results[j].type, NULL, call->name},
                call->results[j]);
  }
  for (size_t i = 0; i < reading->world->linked.count; i++) {
    const Linked *link = &reading->world->linked.items[i];
    if (number_of(reading, link->guard))
      cell_of_number(reading, number_of(reading, link->bits), 64);
  }
}

static void replace(Reading *reading, uint32_t turn, uint32_t id) {
  uint32_t object = mention(reading, id, NULL);
  uint64_t key = (uint64_t)turn << 32 | id;
  if (!object || map_find(&reading->replaced, key))
    return;
  uint64_t size = reading->objects.items[object - 1].size;
  if (size > MOST_BYTES - reading->bytes)
    return;
  reading->bytes += size;
  LIST_PUSH(reading->contents,
            (ScenarioContents){turn, object, arena_alloc(reading->arena, size + 1), NULL});
  map_slot(&reading->replaced, key)->number = reading->contents.count;
}

// Before the run, the outside fills its buffers and the globals that another module defines.
static void read_write(Reading *reading, Term term, uint32_t turn, uint32_t id) {
  const Global *global = arguments_global_at(reading->world, id);
  bool is_foreign = global ? global->initialize == input_initialize_global
                           : map_find(&reading->numbers, id) && id < FIRST_ESCAPED;
  if (encoder_is_unknown(term, UNKNOWN_BYTE) && !turn && is_foreign)
    replace(reading, turn, id);
  if (!encoder_is_unknown(term, UNKNOWN_WROTE) || !number_of(reading, term) ||
      (global ? !global->is_public || global->is_constant : !turn) ||
      (!global && id < FIRST_ESCAPED && !is_foreign))
    return;
  replace(reading, turn, id);
  reading->uses_globals |= !turn && !is_foreign;
}

static void read_byte(Reading *reading, Term term, uint32_t turn, uint32_t id) {
  const MapValue *place = map_find(&reading->replaced, (uint64_t)turn << 32 | id);
  if (!place || !encoder_is_unknown(term, UNKNOWN_BYTE))
    return;
  ScenarioContents *contents = &reading->contents.items[place->number - 1];
  uint64_t offset = number_of(reading, term->operands[2]);
  if (offset < reading->objects.items[contents->object - 1].size)
    contents->bytes[offset] = (uint8_t)number_of(reading, term);
}

static void for_each_write(Reading *reading, void (*read)(Reading *, Term, uint32_t, uint32_t)) {
  for (size_t i = 0; i < reading->model->count; i++) {
    Term term = reading->world->terms.all.items[i];
    if (!encoder_is_unknown(term, UNKNOWN_BYTE) && !encoder_is_unknown(term, UNKNOWN_WROTE))
      continue;
    const MapValue *turn = map_find(&reading->turns, number_of(reading, term->operands[0]));
    if (turn)
      read(reading, term, (uint32_t)turn->number, (uint32_t)number_of(reading, term->operands[1]));
  }
}

static void find_links(Reading *reading, ScenarioContents *contents) {
  uint64_t size = reading->objects.items[contents->object - 1].size;
  for (uint64_t at = 0; reading->links.count && at + POINTER_BYTES <= size; at++) {
    uint64_t bits;
    memcpy(&bits, contents->bytes + at, sizeof bits);
    Cell pointer =
        cell_of_number(reading, reading->source->big_endian ? __builtin_bswap64(bits) : bits, 64);
    if (!pointer.object)
      continue;
    contents->links = arena_copy(reading->arena, &(ScenarioLink){at, pointer, contents->links},
                                 sizeof(ScenarioLink));
    at += POINTER_BYTES - 1;
  }
}

static const void *keep(Arena *arena, const void *items, size_t size) {
  return size ? arena_copy(arena, items, size) : arena_alloc(arena, 1);
}

Input counterexample_input(const Attempt *attempt, const Model *model, Arena *arena) {
  const World *world = &attempt->world;
  Reading reading = {.world = world, .source = &attempt->source, .model = model, .arena = arena};
  for (size_t i = 0; i < world->linked.count; i++)
    if (number_of(&reading, world->linked.items[i].guard))
      map_slot(&reading.links, number_of(&reading, world->linked.items[i].bits))->pointer =
          &world->linked.items[i];
  read_values(&reading);
  for_each_write(&reading, read_write);
  for_each_write(&reading, read_byte);
  for (size_t i = 0; i < reading.contents.count; i++)
    find_links(&reading, &reading.contents.items[i]);
  Scenario scenario = {
      keep(arena, reading.objects.items, reading.objects.count * sizeof(ScenarioObject)),
      keep(arena, reading.values.items, reading.values.count * sizeof(ScenarioValue)),
      keep(arena, reading.contents.items, reading.contents.count * sizeof(ScenarioContents)),
      (uint32_t)reading.objects.count,
      reading.buffers,
      (uint32_t)reading.values.count,
      (uint32_t)reading.contents.count,
      NULL};
  LIST_FREE(reading.objects);
  LIST_FREE(reading.values);
  LIST_FREE(reading.contents);
  Map *maps[] = {&reading.numbers, &reading.links, &reading.turns, &reading.replaced};
  for (size_t i = 0; i < COUNT_OF(maps); i++)
    map_free(maps[i]);
  return (Input){.model = world->entries[0],
                 .scenario = arena_copy(arena, &scenario, sizeof scenario),
                 .setting.kind = reading.uses_globals ? SETTING_WRITTEN_GLOBALS : SETTING_PLAIN};
}
