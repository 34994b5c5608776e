#include "oracle/interp/scenario.h"

#include "oracle/interp/format.h"
#include "oracle/interp/growth.h"
#include "oracle/interp/observe.h"

#include <inttypes.h>

enum { SHOWN_ANYWAY = 16, MOST_LINES = 12 };

static const Machine *source_of(const Machine *machine) {
  return machine->is_target ? machine->observer->refinement.source : machine;
}

// 0 when this version has none. An allocation's number holds only in the source.
static uint32_t object_id(const Machine *machine, const ScenarioObject *object) {
  const Program *program = machine->program;
  uint32_t first = 1 + program->global_count + program->addressed_count;
  if (object->allocation)
    return first + machine->scenario->buffer_count + object->allocation - 1;
  if (!object->global)
    return first + object->buffer;
  const Global *global = program_find_global(program, object->global);
  return global ? memory_global(machine, global).object : 0;
}

static uint32_t escaped_id(Machine *machine, const ScenarioObject *object) {
  Observer *observer = machine->observer;
  uint32_t id = object_id(source_of(machine), object);
  if (machine->is_target)
    return refine_partner(&observer->refinement, id);
  for (size_t i = 0; i < observer->escaped.count; i++)
    if (observer->escaped.items[i].object == id && !observer->escaped.items[i].loan)
      return id;
  return 0;
}

static Cell resolve(Machine *machine, Cell cell) {
  if (!cell.object)
    return cell;
  const ScenarioObject *object = &machine->scenario->objects[cell.object - 1];
  uint32_t id = object->allocation ? escaped_id(machine, object) : object_id(machine, object);
  if (!id)
    machine_stop(machine, STOP_UNSUPPORTED, "the input points at what the outside cannot reach");
  return pointer_offset(memory_start(machine, id), (int64_t)cell.bits);
}

const ScenarioContents *scenario_contents(const Machine *machine, uint32_t object) {
  const Scenario *scenario = machine->scenario;
  for (uint32_t i = 0; i < scenario->contents_count; i++) {
    const ScenarioContents *it = &scenario->contents[i];
    if (it->turn == machine->turn &&
        object_id(source_of(machine), &scenario->objects[it->object - 1]) == object)
      return it;
  }
  return NULL;
}

void scenario_write(Machine *machine, const ScenarioContents *contents, Place place,
                    uint64_t size) {
  uint64_t stated = machine->scenario->objects[contents->object - 1].size;
  size = stated < size ? stated : size;
  if (!size)
    return;
  bytes_fill(place.bytes, place.offset, size, &(Cell){0});
  memcpy(place.bytes->data + place.offset, contents->bytes, size);
  for (const ScenarioLink *link = contents->links; link; link = link->next) {
    Cell pointer = resolve(machine, link->pointer);
    if (link->at + type_word.size <= size)
      bytes_write(place.bytes, place.offset + link->at, &type_word, &pointer);
  }
}

bool scenario_give(Machine *machine, uint32_t index, const Register *value) {
  const Scenario *scenario = machine->scenario;
  if (scenario->growth)
    return growth_give(scenario->growth, machine, index, value);
  for (const ScenarioValue *it = scenario->values; it < scenario->values + scenario->value_count;
       it++) {
    if (it->turn != machine->turn || it->index != index)
      continue;
    if (it->type != value->type)
      machine_stop(machine, STOP_UNSUPPORTED, "the input has a value of another type");
    for (uint32_t i = 0; i < it->type->cells; i++)
      machine_cells(machine, value)[i] = resolve(machine, it->cells[i]);
    return true;
  }
  return false;
}

static void make_buffer(Machine *machine, const ScenarioObject *stated) {
  static const Type byte = {
      .kind = TYPE_INTEGER, .width = 8, .cells = 1, .size = 1, .stride = 1, .align = 1};
  Cell start =
      memory_allocate(machine, OBJECT_INPUT, NULL, stated->size, stated->align, TAINT_NONE);
  const Type *element = stated->element;
  Object *object = memory_object(machine, start.object);
  object->element =
      element && element->stride && stated->size % element->stride == 0 ? element : &byte;
  object->index = stated->argument;
}

void scenario_begin(Machine *machine, const Function *function, const Scenario *scenario) {
  int64_t fuel = machine->fuel;
  machine->fuel = ORACLE_FUEL;
  machine->scenario = scenario;
  machine->turn = 0;
  machine_since(machine, 2);
  for (uint32_t i = 0; i < scenario->object_count; i++)
    if (!scenario->objects[i].global && !scenario->objects[i].allocation)
      make_buffer(machine, &scenario->objects[i]);
  for (uint32_t i = 0; i < scenario->contents_count; i++) {
    const ScenarioContents *it = &scenario->contents[i];
    Object *object = memory_object(
        machine, it->turn ? 0 : object_id(machine, &scenario->objects[it->object - 1]));
    if (object->state == OBJECT_LIVE)
      scenario_write(machine, it, (Place){&object->bytes, 0}, object->size);
  }
  const Block *entry = function->body.blocks;
  for (uint32_t i = 0; i < entry->argument_count; i++)
    scenario_give(machine, i, &entry->arguments[i]);
  machine->fuel = fuel;
}

// The elements that format_contents does not get to, unless they are zero.
static void describe_far_elements(const Machine *machine, uint32_t id, Text *out) {
  const Object *object = memory_object(machine, id);
  const Type *element = object->element;
  while (element->kind == TYPE_ARRAY)
    element = element->element;
  unsigned lines = 0;
  for (uint64_t i = SHOWN_ANYWAY;
       type_is_scalar(element) && (i + 1) * element->stride <= object->size && lines < MOST_LINES;
       i++) {
    Cell cell;
    bytes_read(&object->bytes, i * element->stride, element, &cell);
    if (!cell.bits)
      continue;
    lines++;
    text_printf(out, "  element %" PRIu64 " of ", i);
    format_object(machine, id, out);
    text_puts(out, " = ");
    format_value(machine, element, &cell, out);
    text_putc(out, '\n');
  }
}

static void describe_contents(const Machine *machine, const ScenarioContents *contents, Text *out) {
  const ScenarioObject *object = &machine->scenario->objects[contents->object - 1];
  uint32_t id = object_id(machine, object);
  if (contents->turn) {
    text_printf(out, "  external call %u overwrites ", contents->turn);
    if (object->allocation)
      text_printf(out, "allocation %u", object->allocation);
    else
      format_object(machine, id, out);
    text_puts(out, " with the bytes");
    for (uint64_t i = 0; i < object->size && i < SHOWN_ANYWAY; i++)
      text_printf(out, " %02x", contents->bytes[i]);
    text_puts(out, object->size > SHOWN_ANYWAY ? " ...\n" : "\n");
    return;
  }
  if (id && object->argument == NO_ARGUMENT) {
    text_puts(out, "  ");
    format_object(machine, id, out);
    text_puts(out, " = ");
    format_contents(machine, id, out);
    text_putc(out, '\n');
  }
  if (id)
    describe_far_elements(machine, id, out);
}

static void describe_value(const Machine *machine, const ScenarioValue *value, Text *out) {
  const Cell *first = value->cells;
  bool has_address = false;
  for (uint32_t i = 0; i < value->type->cells; i++)
    has_address |= value->cells[i].object != 0;
  if (value->turn) {
    text_printf(out, "  external call %u, to @%s, returns ", value->turn, value->callee);
    if (has_address)
      text_puts(out, "an address");
    else
      format_value(machine, value->type, value->cells, out);
    text_putc(out, '\n');
  } else if (first->object && first->bits &&
             machine->scenario->objects[first->object - 1].argument == value->index) {
    text_printf(out, "  %%arg%u starts %" PRIu64 " bytes into that\n", value->index,
                (uint64_t)first->bits);
  }
}

void scenario_describe(const Machine *machine, Text *out) {
  const Scenario *scenario = machine->scenario;
  for (uint32_t i = 0, lines = 0; i < scenario->value_count; i++)
    if (!scenario->values[i].turn || lines++ < MOST_LINES)
      describe_value(machine, &scenario->values[i], out);
  for (uint32_t i = 0, lines = 0; i < scenario->contents_count; i++)
    if (!scenario->contents[i].turn || lines++ < MOST_LINES)
      describe_contents(machine, &scenario->contents[i], out);
}
