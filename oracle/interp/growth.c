#include "oracle/interp/growth.h"

enum {
  LEAST_BUFFER_BYTES = 512,
  MOST_BUFFER_BYTES = 1 << 16,
  BUFFER_ALIGN = 64,
  USUAL_BUFFERS = 12, // beyond, a pointer is mostly null
  MOST_PARTS = 32,    // of one value or copy; the rest stay zero
  MOST_WORD_BYTES = 40,
};

typedef struct GrownBuffer {
  uint32_t object;
  size_t contents; // its place in the list, from 1; 0 until it is read
  uint8_t *is_set; // for each byte
} GrownBuffer;

static const Type character = {
    .kind = TYPE_INTEGER, .width = 8, .cells = 1, .size = 1, .stride = 1, .align = 1};

static bool is_opaque(const Type *type) {
  return type->kind == TYPE_POINTER && !type->element && type->size == type_word.size;
}

static bool can_grow(const Type *type) {
  if (type->kind == TYPE_UNSUPPORTED || type->kind == TYPE_MEMREF || type->is_descriptor ||
      type->cells > MOST_PARTS)
    return false;
  for (uint32_t i = 0; i < type->cells; i++)
    if (type_of_cell(type, i)->kind == TYPE_POINTER && !is_opaque(type_of_cell(type, i)))
      return false;
  return true;
}

bool growth_suits(const Function *function) {
  const Block *entry = function->body.blocks;
  bool takes_pointer = false;
  for (uint32_t i = 0; i < entry->argument_count; i++) {
    if (!can_grow(entry->arguments[i].type))
      return false;
    takes_pointer |= is_opaque(entry->arguments[i].type);
  }
  return takes_pointer;
}

const Scenario *growth_begin(Growth *growth) {
  growth->used = growth->last_null = 0;
  growth->objects.count = growth->values.count = 0;
  growth->contents.count = growth->buffers.count = 0;
  map_clear(&growth->buffer_numbers);
  arena_reset(&growth->arena);
  growth->scenario = (Scenario){.growth = growth};
  return &growth->scenario;
}

void growth_finish(Growth *growth) {
  growth->choices.count = growth->used;
  growth->scenario = (Scenario){.objects = growth->objects.items,
                                .values = growth->values.items,
                                .contents = growth->contents.items,
                                .object_count = (uint32_t)growth->objects.count,
                                .buffer_count = (uint32_t)growth->objects.count,
                                .value_count = (uint32_t)growth->values.count,
                                .contents_count = (uint32_t)growth->contents.count};
}

void growth_free(Growth *growth) {
  LIST_FREE(growth->choices);
  LIST_FREE(growth->constants);
  LIST_FREE(growth->objects);
  LIST_FREE(growth->values);
  LIST_FREE(growth->contents);
  LIST_FREE(growth->buffers);
  map_free(&growth->buffer_numbers);
  arena_free(&growth->arena);
}

static uint64_t next_choice(Growth *growth) {
  if (growth->used == growth->choices.count)
    LIST_PUSH(growth->choices, rng_next(&growth->rng));
  return growth->choices.items[growth->used++];
}

// Values are in the scenario's form until they are given to the run.
static Cell in_run(const Growth *growth, const Machine *machine, Cell cell) {
  return cell.object ? memory_start(machine, growth->buffers.items[cell.object - 1].object) : cell;
}

static Cell add_buffer(Growth *growth, Machine *machine, uint32_t argument) {
  uint64_t promised = machine->program->largest_promise;
  uint64_t size =
      promised > MOST_BUFFER_BYTES ? MOST_BUFFER_BYTES : round_up(promised + 1, LEAST_BUFFER_BYTES);
  Cell start = memory_allocate(machine, OBJECT_INPUT, NULL, size, BUFFER_ALIGN, TAINT_NONE);
  ScenarioObject stated = {.buffer = (uint32_t)growth->objects.count,
                           .argument = argument,
                           .size = size,
                           .align = BUFFER_ALIGN};
  LIST_PUSH(growth->objects, stated);
  LIST_PUSH(growth->buffers, (GrownBuffer){start.object, 0, arena_alloc(&growth->arena, size)});
  map_slot(&growth->buffer_numbers, start.object)->number = growth->buffers.count;
  return (Cell){.object = (uint32_t)growth->buffers.count};
}

static Cell choose_pointer(Growth *growth, Machine *machine, uint32_t argument) {
  uint64_t choice = next_choice(growth), count = growth->buffers.count;
  unsigned nulls = argument != NO_ARGUMENT ? 1 : count < USUAL_BUFFERS ? 5 : 13; // in 16
  if (choice != GROWTH_FRESH && choice % 16 < nulls) {
    growth->last_null = growth->used;
    return cell_of(0);
  }
  // Structures have cycles, such as a node's link to its parent.
  if (choice % 16 == nulls && count && argument == NO_ARGUMENT && !machine->distinct_arguments)
    return (Cell){.object = 1 + (uint32_t)(choice / 16 % count)};
  return add_buffer(growth, machine, argument);
}

static Cell choose_number(Growth *growth, const Type *type) {
  Rng rng = {next_choice(growth)};
  int64_t number = growth->constants.items[rng_below(&rng, growth->constants.count)];
  switch (rng_below(&rng, 8)) {
  case 0: number = 0; break;
  case 1:
  case 2: number = type->width == 8 ? number : 1 + (int64_t)rng_below(&rng, 4); break;
  case 3:
  case 4: number = (type->width == 8 ? ' ' : 1) + (int64_t)rng_below(&rng, 95); break;
  case 5: number = (int64_t)((uint64_t)number + rng_below(&rng, 3) - 1); break;
  default: break;
  }
  if (type->kind == TYPE_REAL && type->format != REAL_OTHER)
    return cell_of(real_encode((double)number / (double)(1 + rng_below(&rng, 2)), type->format));
  return cell_of((Bits)number & bits_mask(type->width));
}

static Cell choose(Growth *growth, Machine *machine, const Type *scalar, uint32_t argument) {
  return is_opaque(scalar) ? choose_pointer(growth, machine, argument)
                           : choose_number(growth, scalar);
}

static const char *callee_name(const Instr *call) {
  call = call->traits & TRAIT_INVOKE ? call->data : call;
  return call->traits & TRAIT_DIRECT ? ((const Function *)call->data)->name : FUNCTION_FROM_OUTSIDE;
}

bool growth_give(Growth *growth, Machine *machine, uint32_t index, const Register *value) {
  const Type *type = value->type;
  if (!can_grow(type))
    return false;
  Cell *cells = ARENA_NEW(&growth->arena, Cell, type->cells);
  for (uint32_t i = 0; i < type->cells; i++) {
    cells[i] = choose(growth, machine, type_of_cell(type, i),
                      !machine->turn && type->cells == 1 ? index : NO_ARGUMENT);
    machine_cells(machine, value)[i] = in_run(growth, machine, cells[i]);
  }
  LIST_PUSH(growth->values, (ScenarioValue){machine->turn, index, type, cells,
                                            machine->turn ? callee_name(machine->current) : NULL});
  return true;
}

// An op may hold an object's address across an access, so the list must not move in one.
void growth_step(Machine *machine, const Instr *instr) {
  if (machine->objects.capacity < machine->objects.count + 4ULL * MOST_PARTS) {
    machine->objects.capacity = 2 * machine->objects.count + 8ULL * MOST_PARTS;
    machine->objects.items =
        xrealloc(machine->objects.items, machine->objects.capacity * sizeof(Object));
  }
  instr->run(machine, instr);
}

typedef struct {
  Growth *growth;
  Machine *machine;
  size_t buffer;
  unsigned parts;
} Reading;

static bool is_open(const Reading *reading, uint64_t at, uint64_t size) {
  const Growth *growth = reading->growth;
  return at + size <= growth->objects.items[reading->buffer].size && reading->parts < MOST_PARTS &&
         !memchr(growth->buffers.items[reading->buffer].is_set + at, true, size);
}

static void set(Reading *reading, uint64_t at, const Type *type, Cell cell) {
  Growth *growth = reading->growth;
  GrownBuffer *buffer = &growth->buffers.items[reading->buffer];
  ScenarioObject *stated = &growth->objects.items[reading->buffer];
  if (!buffer->contents) {
    LIST_PUSH(growth->contents,
              (ScenarioContents){.object = (uint32_t)reading->buffer + 1,
                                 .bytes = arena_alloc(&growth->arena, stated->size)});
    buffer->contents = growth->contents.count;
  }
  // Only for a witness to show it by.
  stated->element = !stated->element || stated->element == type ? type : &type_word;
  ScenarioContents *contents = &growth->contents.items[buffer->contents - 1];
  Bytes *bytes = &memory_object(reading->machine, buffer->object)->bytes;
  Cell given = in_run(growth, reading->machine, cell);
  bytes_write(bytes, at, type, &given);
  memset(buffer->is_set + at, true, type->size);
  if (cell.object)
    contents->links = arena_copy(&growth->arena, &(ScenarioLink){at, cell, contents->links},
                                 sizeof(ScenarioLink));
  else
    memcpy(contents->bytes + at, bytes->data + at, type->size);
}

// Code that reads text compares it with the module's own strings.
static bool paste_word(Reading *reading, uint64_t at, Rng *rng) {
  const Machine *machine = reading->machine;
  uint32_t count = machine->program->global_count;
  const Object *word = memory_object(machine, count ? 1 + (uint32_t)rng_below(rng, count) : 0);
  if (word->state != OBJECT_LIVE || !word->read_only || word->bytes.pointees || word->size < 2 ||
      word->size > MOST_WORD_BYTES || !is_open(reading, at, word->size))
    return false;
  for (uint64_t i = 0; i + 1 < word->size; i++)
    set(reading, at + i, &character, cell_of(word->bytes.data[i]));
  return true;
}

static void read_as(Reading *reading, uint64_t at, const Type *type) {
  for (uint64_t i = 0; !type_is_scalar(type) && i < type->count && i < MOST_PARTS; i++)
    read_as(reading, at + (type->fields ? type->fields[i].offset : i * type->element->stride),
            type->fields ? type->fields[i].type : type->element);
  if (!type_is_scalar(type) || !is_open(reading, at, type->size))
    return;
  reading->parts++;
  if (type->size == 1) {
    Rng rng = {next_choice(reading->growth)};
    if (rng_below(&rng, 4) == 0 && paste_word(reading, at, &rng))
      return;
  }
  set(reading, at, type, choose(reading->growth, reading->machine, type, NO_ARGUMENT));
}

// A copy may move a struct, whose words are pointers or numbers.
static void read_words(Reading *reading, uint64_t at, uint64_t size) {
  Growth *growth = reading->growth;
  for (uint64_t end = at + size; at < end && reading->parts < MOST_PARTS; at += type_word.size) {
    if (!is_open(reading, at, type_word.size))
      continue;
    reading->parts++;
    bool is_pointer = next_choice(growth) % 2;
    growth->last_null = is_pointer ? growth->last_null : growth->used;
    set(reading, at, &type_word,
        is_pointer ? add_buffer(growth, reading->machine, NO_ARGUMENT)
                   : choose_number(growth, &type_word));
  }
}

void growth_access(Growth *growth, Machine *machine, uint32_t object, uint64_t offset,
                   uint64_t size, Access access) {
  const MapValue *number = map_find(&growth->buffer_numbers, object);
  if (!number)
    return;
  Reading reading = {growth, machine, number->number - 1, 0};
  const Instr *instr = machine->current;
  if ((access & (ACCESS_READ | ACCESS_FOREIGN)) == ACCESS_READ && instr) {
    const Type *type = instr->result_count == 1 ? instr->results->type : NULL;
    if (type && !(instr->traits & TRAIT_CALL) && type->size == size && can_grow(type))
      read_as(&reading, offset, type);
    else if ((offset | size) % type_word.size == 0)
      read_words(&reading, offset, size);
    else
      for (uint64_t i = 0; i < size && i < MOST_PARTS; i++)
        read_as(&reading, offset + i, &character);
  }
  memset(growth->buffers.items[reading.buffer].is_set + offset, true, size);
}
