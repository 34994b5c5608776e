#include "oracle/interp/trace.h"

#include "oracle/interp/format.h"
#include "oracle/interp/growth.h"
#include "support/ir.h"

#include <inttypes.h>

enum {
  MAX_KEPT_CELLS = 1 << 22,
  MAX_FOLLOWED_BYTES = 1 << 16, // of one access; the rest keep their earlier writer
};

void trace_free(Tracer *tracer) {
  if (tracer->log)
    dependence_log_destroy(tracer->log);
  LIST_FREE(tracer->steps);
  LIST_FREE(tracer->accesses);
  map_free(&tracer->writers);
  arena_free(&tracer->arena);
}

void trace_name(const Instr *instr, Text *out) {
  text_printf(out, "%s %s", ir_location_line(instr->location) ? "the" : "a", instr->name);
  ir_put_at_line(instr->location, out);
}

// A value that the oracle cannot hold has one cell.
static uint32_t cell_count(const Register *value) {
  return value->type->cells > MAX_VALUE_CELLS ? 1 : value->type->cells;
}

static const Cell *kept_cells(const Cell *cells, const Register *registers, uint32_t index) {
  for (uint32_t i = 0; cells && i < index; i++)
    cells += cell_count(&registers[i]);
  return cells;
}

const Cell *trace_operand(const Step *step, uint32_t index) {
  return kept_cells(step->operands, step->instr->operands, index);
}

const Cell *trace_result(const Step *step, uint32_t index) {
  return kept_cells(step->results, step->instr->results, index);
}

static const Cell *keep(Machine *machine, const Register *registers, uint32_t count) {
  Tracer *tracer = machine->tracer;
  uint64_t total = 0;
  for (uint32_t i = 0; i < count; i++)
    total += cell_count(&registers[i]);
  if (tracer->listing || (tracer->kept_cells += total) > MAX_KEPT_CELLS)
    return NULL;
  Cell *cells = ARENA_NEW(&tracer->arena, Cell, total), *next = cells;
  for (uint32_t i = 0; i < count; next += cell_count(&registers[i++]))
    cells_copy(next, machine_cells(machine, &registers[i]), cell_count(&registers[i]));
  return cells;
}

static uint32_t follow_bytes(Tracer *tracer, uint64_t address, uint64_t size, Access access) {
  uint32_t saw = 0;
  for (uint64_t i = 0; i < size && i < MAX_FOLLOWED_BYTES; i++) {
    const MapValue *writer = map_find(&tracer->writers, address + i);
    if (writer && (access & ACCESS_READ) && writer->number > saw)
      saw = (uint32_t)writer->number;
    if (access & ACCESS_WRITE)
      map_slot(&tracer->writers, address + i)->number = tracer->current;
  }
  return saw;
}

void trace_access(Machine *machine, uint32_t object, uint64_t offset, uint64_t size,
                  Access access) {
  Tracer *tracer = machine->tracer;
  if (tracer->log)
    dependence_log_access(tracer->log, machine, object, offset, size, access);
  if (tracer->growth)
    growth_access(tracer->growth, machine, object, offset, size, access);
  if (!tracer->current || tracer->accesses.count >= MAX_TRACED_STEPS)
    return;
  uint32_t saw =
      follow_bytes(tracer, memory_object(machine, object)->address + offset, size, access);
  Step *step = &tracer->steps.items[tracer->current - 1];
  step->saw = saw > step->saw ? saw : step->saw;
  TracedAccess *last =
      tracer->accesses.count ? &tracer->accesses.items[tracer->accesses.count - 1] : NULL;
  // The lanes of a vector are one access, as long as they saw the same write.
  if (last && last->step == tracer->current && last->object == object && last->access == access &&
      last->saw == saw && last->offset + last->size == offset)
    last->size += size;
  else
    LIST_PUSH(tracer->accesses, (TracedAccess){tracer->current, saw, object, offset, size, access});
}

// Outermost first. Returns how many there were.
static unsigned list_loop_indices(const Machine *machine, const Instr *loop, Text *out) {
  if (!loop)
    return 0;
  unsigned count = list_loop_indices(machine, loop->parent, out);
  if ((loop->traits & (TRAIT_LOOP | TRAIT_UNCOUNTED)) != TRAIT_LOOP)
    return count;
  const Block *body = loop->regions->blocks;
  for (uint32_t i = 0; i < body->argument_count && (i == 0 || (loop->traits & TRAIT_PARALLEL));
       i++) {
    text_puts(out, count++ ? ", " : " [");
    format_value(machine, body->arguments[i].type, machine_cells(machine, &body->arguments[i]),
                 out);
  }
  return count;
}

// The op's own operand or result, if that is just what the access moved.
static const Register *moved_value(const Instr *instr, const TracedAccess *access) {
  bool is_read = access->access & ACCESS_READ;
  if ((instr->traits & TRAIT_MEMORY) == (TRAIT_READS | TRAIT_WRITES) && !instr->result_count)
    return NULL;
  if (is_read ? !(instr->traits & TRAIT_MEMORY) || !instr->result_count
              : !(instr->traits & TRAIT_VALUE_FIRST))
    return NULL;
  const Register *value = is_read ? instr->results : instr->operands;
  return value->type->size == access->size ? value : NULL;
}

static void list_place(const Machine *machine, const TracedAccess *access, Text *out) {
  const Type *element = memory_object(machine, access->object)->element;
  while (element && element->kind == TYPE_ARRAY)
    element = element->element;
  if (element && element->size == access->size && element->stride &&
      access->offset % element->stride == 0)
    text_printf(out, "element %" PRIu64 " of ", access->offset / element->stride);
  else
    text_printf(out, "bytes %" PRIu64 " to %" PRIu64 " of ", access->offset,
                access->offset + access->size - 1);
  format_object(machine, access->object, out);
}

static void list_access(const Machine *machine, const Tracer *tracer, const TracedAccess *access) {
  const Instr *instr = trace_at(tracer, access->step)->instr;
  Text *out = tracer->listing;
  bool is_read = access->access & ACCESS_READ;
  text_printf(out, "line %u", ir_location_line(instr->location));
  if (list_loop_indices(machine, instr->parent, out))
    text_putc(out, ']');
  text_printf(out, ": %s %s ", instr->name,
              !is_read                          ? "writes"
              : (access->access & ACCESS_WRITE) ? "updates"
                                                : "reads");
  const Register *value = moved_value(instr, access);
  if (value) {
    format_value(machine, value->type, machine_cells(machine, value), out);
    text_puts(out, is_read ? " from " : " to ");
  }
  list_place(machine, access, out);
  if (is_read && access->saw) {
    text_puts(out, ", written by ");
    trace_name(trace_at(tracer, access->saw)->instr, out);
  } else if (is_read) {
    text_puts(out, ", which this run has not written");
  }
  text_putc(out, '\n');
}

// A value that an op only passes on keeps the step that made it.
static void stamp_results(Machine *machine, const Instr *instr, uint32_t step) {
  bool passes_on = instr->region_count || !(instr->traits & TRAIT_READS);
  for (uint32_t i = 0; i < instr->result_count; i++) {
    Cell *cells = result(machine, instr, i);
    for (uint32_t j = 0; j < cell_count(&instr->results[i]); j++)
      cells[j].origin = passes_on && cells[j].origin ? cells[j].origin : step;
  }
}

void trace_step(Machine *machine, const Instr *instr) {
  Tracer *tracer = machine->tracer;
  if (tracer && tracer->growth) {
    growth_step(machine, instr);
    return;
  }
  if (tracer && tracer->log) {
    dependence_log_step(tracer->log, machine, instr);
    return;
  }
  if (tracer && tracer->steps.count >= MAX_TRACED_STEPS) {
    if (tracer->listing)
      text_printf(tracer->listing, "the trace ends here, after %d steps\n", MAX_TRACED_STEPS);
    machine->tracer = tracer = NULL;
  }
  if (!tracer) {
    instr->run(machine, instr);
    return;
  }
  Step begun = {.instr = instr, .operands = keep(machine, instr->operands, instr->operand_count)};
  LIST_PUSH(tracer->steps, begun);
  uint32_t outer = tracer->current, step = tracer->current = (uint32_t)tracer->steps.count;
  size_t first_access = tracer->accesses.count;
  instr->run(machine, instr);
  tracer->current = outer;
  if (!machine->tracer)
    return;
  stamp_results(machine, instr, step);
  tracer->steps.items[step - 1].results = keep(machine, instr->results, instr->result_count);
  // An op that ran others has no accesses of its own worth a search through all of theirs.
  for (size_t i = first_access;
       tracer->listing && step == tracer->steps.count && i < tracer->accesses.count; i++)
    list_access(machine, tracer, &tracer->accesses.items[i]);
}
