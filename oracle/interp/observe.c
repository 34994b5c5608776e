#include "oracle/interp/observe.h"

#include "oracle/interp/format.h"
#include "oracle/interp/inputs.h"
#include "oracle/interp/memory.h"
#include "oracle/interp/trace.h"
#include "support/ir.h"

#include <inttypes.h>

enum { MAX_EVENTS = 1 << 20 };
#define MAX_SNAPSHOT_BYTES (256ULL << 20)

static void drop_record(Observer *observer) {
  for (size_t i = 0; i < observer->snapshots.count; i++)
    if (observer->snapshots.items[i].owns_bytes)
      bytes_free(&observer->snapshots.items[i].bytes);
  observer->events.count = observer->snapshots.count = 0;
  observer->snapshot_bytes = 0;
  arena_reset(&observer->arena);
}

void observe_begin_source(Observer *observer, uint64_t seed, Text *output) {
  drop_record(observer);
  observer->seed = seed;
  observer->output = output;
  observer->consulted_environment = false;
  observer->escaped.count = observer->position = 0;
}

void observe_begin_target(Observer *observer, const Machine *source, const Machine *target) {
  observer->position = 0;
  refine_begin(&observer->refinement, source, target);
}

void observe_free(Observer *observer) {
  drop_record(observer);
  arena_free(&observer->arena);
  LIST_FREE(observer->events);
  LIST_FREE(observer->snapshots);
  LIST_FREE(observer->escaped);
  map_free(&observer->visited);
  refine_free(&observer->refinement);
  text_free(&observer->mismatch.subject);
  text_free(&observer->mismatch.expected);
  text_free(&observer->mismatch.actual);
}

Text *observe_output(const Machine *machine) {
  return machine->observer->output;
}

// Recording.

static Event *record(Machine *machine, const Event *seen) {
  Observer *observer = machine->observer;
  if (observer->output)
    drop_record(observer);
  if (observer->events.count >= MAX_EVENTS)
    machine_stop(machine, STOP_LIMIT, "the run has more than %d visible effects", MAX_EVENTS);
  Value *values = ARENA_NEW(&observer->arena, Value, seen->value_count);
  for (uint32_t i = 0; i < seen->value_count; i++) {
    const Value *value = &seen->values[i];
    values[i] = (Value){
        value->type, arena_copy(&observer->arena, value->cells, value->type->cells * sizeof(Cell))};
  }
  Event event = *seen;
  event.values = values;
  event.step = machine->tracer ? machine->tracer->steps.count : 0;
  event.first_snapshot = observer->snapshots.count;
  LIST_PUSH(observer->events, event);
  observer->position++;
  map_clear(&observer->visited);
  return &observer->events.items[observer->events.count - 1];
}

static void reach(Machine *machine, uint32_t id) {
  Observer *observer = machine->observer;
  const Object *object = memory_object(machine, id);
  if (object->state == OBJECT_LIVE && object->kind != OBJECT_FUNCTION &&
      !map_slot(&observer->visited, id)->number++)
    LIST_PUSH(observer->snapshots, (Snapshot){id, object->bytes, false});
}

// Lists what the event's values and the objects reached so far lead to, each after a pointer to it.
static void reach_all(Machine *machine, Event *event) {
  Observer *observer = machine->observer;
  for (const Value *value = event->values; value < event->values + event->value_count; value++)
    for (uint32_t i = 0; i < value->type->cells; i++)
      if (value->cells[i].taint == TAINT_ADDRESS)
        reach(machine, value->cells[i].object);
  for (size_t i = event->first_snapshot; i < observer->snapshots.count; i++) {
    Bytes bytes = observer->snapshots.items[i].bytes;
    for (uint64_t at = 0; bytes.pointees && at < bytes.size; at++)
      if (bytes.taint[at] == TAINT_ADDRESS)
        reach(machine, bytes.pointees[at]);
  }
  event->snapshot_count = observer->snapshots.count - event->first_snapshot;
}

static void reach_globals(Machine *machine, bool public_only) {
  for (uint32_t i = 0; i < machine->program->global_count; i++) {
    const Global *global = machine->program->globals[i];
    if (!global->is_constant && (global->is_public || !public_only))
      reach(machine, memory_global(machine, global).object);
  }
}

static void keep_snapshots(Machine *machine, const Event *event) {
  Observer *observer = machine->observer;
  observer->escaped.count = 0;
  for (size_t i = 0; i < event->snapshot_count; i++) {
    Snapshot *snapshot = &observer->snapshots.items[event->first_snapshot + i];
    Object *object = memory_object(machine, snapshot->object);
    object->escaped = true;
    if (!object->read_only)
      LIST_PUSH(observer->escaped, snapshot->object);
    if ((observer->snapshot_bytes += snapshot->bytes.size) > MAX_SNAPSHOT_BYTES)
      machine_stop(machine, STOP_LIMIT, "external calls see more than %llu MiB in all",
                   MAX_SNAPSHOT_BYTES >> 20);
    machine_spend(machine, snapshot->bytes.size / 8);
    snapshot->bytes = bytes_clone(&snapshot->bytes);
    snapshot->owns_bytes = true;
  }
}

// Checking.

static void describe_event(const Event *event, Text *out) {
  text_puts(out, event->kind);
  if (event->name)
    text_printf(out, " @%s", event->name);
  ir_put_at_line(event->site->location, out);
}

static Mismatch *begin_mismatch(Observer *observer, const char *kind) {
  Mismatch *mismatch = &observer->mismatch;
  mismatch->kind = kind;
  mismatch->harm = HARM_UNKNOWN;
  mismatch->value = NULL;
  mismatch->source_object = mismatch->target_object = 0;
  text_clear(&mismatch->subject);
  text_clear(&mismatch->expected);
  text_clear(&mismatch->actual);
  return mismatch;
}

static _Noreturn void stop_mismatch(Machine *target) {
  target->observer->position--;
  machine_stop(target, STOP_MISMATCH, "%s", text_string(&target->observer->mismatch.subject));
}

static void show_both(Machine *target, const Type *type, const Cell *expected, const Cell *actual) {
  Observer *observer = target->observer;
  format_value(observer->refinement.source, type, expected, &observer->mismatch.expected);
  format_value(target, type, actual, &observer->mismatch.actual);
}

static bool same_event(const Event *expected, const Event *seen) {
  if (!string_equal(expected->kind, seen->kind) || expected->value_count != seen->value_count ||
      (seen->name && !string_equal(expected->name, seen->name)))
    return false;
  for (uint32_t i = 0; i < seen->value_count; i++)
    if (expected->values[i].type->cells != seen->values[i].type->cells)
      return false;
  return true;
}

// normalize-memrefs retypes an external function, trusting that its definition gets the same.
static bool passes_other_memrefs(const Event *expected, const Event *seen) {
  if (!expected->name || !seen->name || !string_equal(expected->name, seen->name))
    return false;
  for (uint32_t i = 0; i < seen->value_count && i < expected->value_count; i++)
    if (expected->values[i].type->kind == TYPE_MEMREF &&
        expected->values[i].type->source.ptr != seen->values[i].type->source.ptr)
      return true;
  return false;
}

static const char RETURN[] = "the return";

static const Event *check_event(Machine *target, const Event *seen) {
  Observer *observer = target->observer;
  // The source's last event is its return, which only a return matches.
  const Event *expected = &observer->events.items[observer->position++];
  if (passes_other_memrefs(expected, seen))
    machine_stop(target, STOP_UNSUPPORTED, "an external function whose type changed");
  if (!same_event(expected, seen)) {
    Mismatch *mismatch = begin_mismatch(observer, "effects differ");
    mismatch->harm = HARM_OTHER_EFFECTS;
    text_printf(&mismatch->subject, "visible effect number %zu", observer->position);
    describe_event(expected, &mismatch->expected);
    describe_event(seen, &mismatch->actual);
    stop_mismatch(target);
  }
  for (uint32_t i = 0; i < seen->value_count; i++) {
    const Value *value = &expected->values[i];
    if (refine_value(&observer->refinement, value->type, value->cells, seen->values[i].cells))
      continue;
    bool is_result = seen->kind == RETURN;
    Mismatch *mismatch = begin_mismatch(observer, "wrong value");
    mismatch->value = value;
    mismatch->actual_cells =
        arena_copy(&observer->arena, seen->values[i].cells, value->type->cells * sizeof(Cell));
    text_printf(&mismatch->subject, is_result ? "result %u" : "operand %u of ", i);
    if (!is_result)
      describe_event(expected, &mismatch->subject);
    show_both(target, value->type, value->cells, seen->values[i].cells);
    stop_mismatch(target);
  }
  return expected;
}

// The scalar or descriptor that holds a byte, and where it starts; null for padding.
static const Type *leaf_at(const Type *type, uint64_t *offset) {
  if (!type || !type->stride)
    return NULL;
  uint64_t start = *offset - *offset % type->stride, inner = *offset - start;
  const Type *leaf = NULL;
  if (type->kind == TYPE_ARRAY) {
    leaf = leaf_at(type->element, &inner);
  } else if (type->kind == TYPE_STRUCT) {
    for (const Field *field = type->fields; !leaf && field < type->fields + type->count; field++) {
      uint64_t in_field = inner - field->offset;
      if (in_field < field->type->size && (leaf = leaf_at(field->type, &in_field)))
        inner = field->offset + in_field;
    }
  } else if (inner < type->size) {
    leaf = type;
    inner = 0;
  }
  *offset = leaf ? start + inner : *offset;
  return leaf;
}

static void describe_wrong_memory(Machine *target, const Snapshot *snapshot, const Bytes *actual,
                                  uint64_t offset) {
  const Machine *source = target->observer->refinement.source;
  Text *subject = &target->observer->mismatch.subject;
  const Type *element = memory_object(source, snapshot->object)->element;
  Type byte = type_scalar(TYPE_INTEGER, 8, 1);
  uint64_t start = offset;
  const Type *leaf = leaf_at(element, &start);
  // A value with one poison byte reads as poison whole, which would hide the difference.
  if (!leaf || start + leaf->size > snapshot->bytes.size || start + leaf->size > actual->size ||
      memchr(snapshot->bytes.taint + start, TAINT_POISON, leaf->size)) {
    leaf = &byte;
    start = offset;
  }
  if (leaf == element)
    text_printf(subject, "element %" PRIu64 " of ", start / leaf->stride);
  else
    text_printf(subject, "byte %" PRIu64 " of ", start);
  format_object(source, snapshot->object, subject);
  Cell *cells = machine_scratch(target, 2ULL * leaf->cells);
  bytes_read(&snapshot->bytes, start, leaf, cells);
  bytes_read(actual, start, leaf, cells + leaf->cells);
  show_both(target, leaf, cells, cells + leaf->cells);
}

static void check_snapshot(Machine *target, const Event *event, const Snapshot *snapshot) {
  Observer *observer = target->observer;
  const Object *before = memory_object(observer->refinement.source, snapshot->object);
  uint32_t partner = refine_partner(&observer->refinement, snapshot->object);
  // No partner: an unused global was dropped, or only an integer led here.
  if (!partner)
    return;
  Object *after = memory_object(target, partner);
  after->escaped = true;
  uint64_t offset = 0;
  if (after->state == OBJECT_LIVE) {
    if (refine_bytes(&observer->refinement, before->element, &snapshot->bytes, &after->bytes,
                     &offset))
      return;
    Mismatch *mismatch = begin_mismatch(observer, "wrong memory");
    mismatch->source_object = snapshot->object;
    mismatch->target_object = partner;
    mismatch->offset = offset;
    describe_wrong_memory(target, snapshot, &after->bytes, offset);
  } else if (event->kind == RETURN && after->state == OBJECT_DEAD) {
    Mismatch *mismatch = begin_mismatch(observer, "memory freed");
    format_object(observer->refinement.source, snapshot->object, &mismatch->subject);
    text_puts(&mismatch->expected, "live memory");
    text_puts(&mismatch->actual, "freed memory");
  } else {
    // A buffer that moved to the stack ends sooner, which a callee that kept it cannot rely on.
    observer->refinement.unsure |= after->state == OBJECT_UNAVAILABLE;
    return;
  }
  text_puts(&observer->mismatch.subject, ", at ");
  describe_event(event, &observer->mismatch.subject);
  stop_mismatch(target);
}

static void check_snapshots(Machine *target, const Event *event) {
  for (size_t i = 0; i < event->snapshot_count; i++)
    check_snapshot(target, event, &target->observer->snapshots.items[event->first_snapshot + i]);
}

// The three kinds of event.

static Event event_of(Machine *machine, const char *kind, const Instr *site, const Cell *frame,
                      const Register *registers, uint32_t count) {
  Value *values = (Value *)machine_scratch(machine, count);
  for (uint32_t i = 0; i < count; i++)
    values[i] = (Value){registers[i].type, frame + registers[i].cell};
  return (Event){.kind = kind, .site = site, .values = values, .value_count = count};
}

void observe_effect(Machine *machine, const char *kind, const Value *values, uint32_t count) {
  Event seen = {.kind = kind, .site = machine->current, .values = values, .value_count = count};
  if (machine->is_target)
    check_event(machine, &seen);
  else
    record(machine, &seen);
}

// What is written depends on the source's snapshot alone, so both runs get the same.
static void overwrite_escaped(Machine *machine, const Event *event, Rng *rng) {
  Observer *observer = machine->observer;
  const Machine *source = machine->is_target ? observer->refinement.source : machine;
  for (size_t i = 0; i < event->snapshot_count; i++) {
    const Snapshot *snapshot = &observer->snapshots.items[event->first_snapshot + i];
    Rng contents = {rng_next(rng)};
    const Object *model = memory_object(source, snapshot->object);
    // The first input always writes, and the others leave some buffers as they were.
    if (model->read_only || (observer->seed && rng_below(&contents, 3) == 0))
      continue;
    uint32_t id = machine->is_target ? refine_partner(&observer->refinement, snapshot->object)
                                     : snapshot->object;
    Object *object = memory_object(machine, id);
    if (object->state == OBJECT_LIVE && !object->read_only) {
      Cell pointer = memory_start(machine, id);
      Place place = memory_access(machine, &pointer, object->size, 0, ACCESS_WRITE);
      input_overwrite(place.bytes, &snapshot->bytes, model->element, &contents);
    }
  }
}

void observe_call(Machine *machine, const Instr *call, const Function *callee,
                  const Register *arguments, uint32_t count) {
  Observer *observer = machine->observer;
  Event seen = event_of(machine, "a call to", call, machine->frame, arguments, count);
  seen.name = callee->name;
  const Event *event;
  if (machine->is_target) {
    event = check_event(machine, &seen);
    check_snapshots(machine, event);
  } else {
    Event *recorded = record(machine, &seen);
    for (size_t i = 0; i < observer->escaped.count; i++)
      reach(machine, observer->escaped.items[i]);
    reach_globals(machine, true);
    reach_all(machine, recorded);
    keep_snapshots(machine, recorded);
    event = recorded;
  }
  observer->consulted_environment = true;
  Rng rng = {hash_combine(observer->seed, observer->position)};
  if (!callee->leaves_memory_alone)
    overwrite_escaped(machine, event, &rng);
  for (uint32_t i = 0; i < call->result_count; i++)
    input_invent(machine, call->results[i].type, &rng, result(machine, call, i));
  if (observer->after_call)
    observer->after_call(observer->after_call_context, event);
}

void observe_return(Machine *machine, const Instr *terminator, const Cell *frame) {
  Event seen =
      event_of(machine, RETURN, terminator, frame, terminator->operands, terminator->operand_count);
  if (machine->is_target) {
    check_snapshots(machine, check_event(machine, &seen));
    return;
  }
  Event *event = record(machine, &seen);
  reach_globals(machine, false);
  for (uint32_t id = 1 + machine->program->global_count + machine->program->addressed_count;
       id < machine->objects.count && !memory_object(machine, id)->site; id++)
    reach(machine, id);
  reach_all(machine, event);
}
