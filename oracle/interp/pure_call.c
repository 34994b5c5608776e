#include "oracle/interp/pure_call.h"

#include "oracle/interp/contract.h"
#include "oracle/interp/environment.h"
#include "oracle/interp/inputs.h"
#include "oracle/interp/loan.h"
#include "oracle/interp/memory.h"

enum { MAX_POINTERS = 16 };

// What the source's first call settled about one function. It lies in `pure_calls`, by name.
typedef struct {
  const char *name;
  Parameter result;
  uint64_t reach[MAX_POINTERS]; // the bytes that it uses behind each argument
  bool may_stay, is_called_by_target;
  bool is_cut_short; // a later call of the source had fewer bytes behind some argument
} Habits;

typedef struct {
  Machine *machine;
  Habits *habits;
  uint64_t hash;
  bool is_vague; // it read bits that another version may fill in differently
} Reading;

static uint64_t hash_string(const char *string) {
  return hash_bytes(string, strlen(string));
}

static void read_number(Reading *reading, const Cell *cell) {
  reading->hash = hash_combine(reading->hash, (uint64_t)cell->bits ^ (uint64_t)(cell->bits >> 64));
  reading->is_vague |= cell->taint != TAINT_NONE;
}

static void read_address(Reading *reading, const Cell *pointer) {
  const Machine *machine = reading->machine;
  const Object *object = memory_object(machine, pointer->object);
  uint64_t name = object->kind == OBJECT_INPUT ? object->index + 1 : 0;
  if (object->kind == OBJECT_GLOBAL && !object->read_only)
    name = hash_string(machine->program->globals[object->index]->name);
  reading->hash = hash_combine(reading->hash, name + (uint64_t)pointer->bits - object->address);
}

static void read_bytes(Reading *reading, const Bytes *bytes, uint64_t offset, uint64_t size) {
  machine_spend(reading->machine, size / 8);
  for (uint64_t at = offset; at < offset + size; at++) {
    bool is_address = bytes->taint[at] == TAINT_ADDRESS;
    reading->hash = hash_combine(reading->hash, is_address ? 256 : bytes->data[at]);
    reading->is_vague |= bytes->unknown[at] && !is_address;
  }
}

static void read_escaped(Reading *reading, uint32_t source_id) {
  Machine *machine = reading->machine;
  uint32_t id =
      machine->is_target ? refine_partner(&machine->observer->refinement, source_id) : source_id;
  const Object *object = memory_object(machine, id);
  if (!id)
    machine_stop(machine, STOP_UNSUPPORTED, "an external function reads a global that is gone");
  if (object->state == OBJECT_LIVE)
    read_bytes(reading, &object->bytes, 0, object->size);
  reading->is_vague |= !machine->is_target && !(loans_allow(machine, id, 0) & ACCESS_READ);
}

// Of all that has escaped, what is sure to be alive in both runs.
static void read_other_memory(Reading *reading) {
  Machine *machine = reading->machine;
  Observer *observer = machine->observer;
  const Machine *source = machine->is_target ? observer->refinement.source : machine;
  for (uint32_t id = 1; id < source->objects.count && !memory_object(source, id)->site; id++) {
    const Object *object = memory_object(source, id);
    const Global *global =
        object->kind == OBJECT_GLOBAL ? source->program->globals[object->index] : NULL;
    if (global ? global->is_public && !global->is_constant &&
                     global->initialize != input_initialize_global
               : object->is_shared)
      read_escaped(reading, id);
  }
  const Event *call = observer->last_call ? &observer->events.items[observer->last_call - 1] : NULL;
  reading->hash = hash_combine(reading->hash, observer->last_call);
  for (size_t i = 0; call && i < call->snapshot_count; i++) {
    const Snapshot *snapshot = snapshot_at(machine, call, i);
    const Object *object = memory_object(source, snapshot->object);
    if (snapshot->is_kept && (object->outlives_calls || object->kind == OBJECT_HEAP))
      read_escaped(reading, snapshot->object);
  }
}

static uint64_t bytes_behind(const Machine *machine, const Cell *pointer) {
  const Object *object = memory_object(machine, memory_provenance(machine, pointer));
  uint64_t offset = (uint64_t)pointer->bits - object->address;
  return offset < object->size && object->state != OBJECT_UNAVAILABLE ? object->size - offset : 0;
}

static Habits *habits_of(Machine *machine, const Function *callee, const Contract *contract,
                         const Value *arguments, uint32_t count) {
  MapValue *slot = map_slot(&machine->observer->pure_calls, hash_string(callee->name));
  if (slot->pointer)
    return slot->pointer;
  if (machine->is_target && !(contract->never & NEVER_FAULTS))
    machine_stop(machine, STOP_UB, "a call that the input never makes: @%s", callee->name);
  Habits *habits = slot->pointer = ARENA_NEW(&machine->observer->pure_arena, Habits, 1);
  habits->name = callee->name;
  habits->result = contract->result;
  for (uint32_t i = 0; i < count && i < MAX_POINTERS; i++)
    if (arguments[i].type->kind == TYPE_POINTER)
      habits->reach[i] = bytes_behind(machine, arguments[i].cells);
  return habits;
}

// How many bytes the callee uses behind an argument, and where they are.
static Place place_behind(Reading *reading, const Cell *pointer, uint64_t *size, Access access) {
  Machine *machine = reading->machine;
  if ((!machine->is_target || reading->habits->is_cut_short) &&
      bytes_behind(machine, pointer) < *size) {
    *size = bytes_behind(machine, pointer);
    reading->is_vague = reading->habits->is_cut_short = true;
  }
  uint32_t id = memory_provenance(machine, pointer);
  if (!machine->is_target && *size && (access & ~loans_allow(machine, id, pointer->loan)))
    machine_stop(machine, STOP_UNSUPPORTED, "a callee that may do more than its caller promises");
  if (*size > bytes_behind(machine, pointer) && !id)
    *size = 0;
  if (access == ACCESS_WRITE && memory_object(machine, id)->read_only)
    *size = 0;
  return *size ? memory_access(machine, pointer, *size, 0, access | ACCESS_FOREIGN) : (Place){0};
}

static void read_argument(Reading *reading, const Value *value, uint64_t reach, Access rights) {
  if (value->type->kind == TYPE_POINTER && rights && reach) {
    Place place = place_behind(reading, value->cells, &reach, rights & ACCESS_READ);
    if (reach && (rights & ACCESS_READ))
      read_bytes(reading, place.bytes, place.offset, reach);
    return;
  }
  for (const Cell *cell = value->cells; cell < value->cells + value->type->cells; cell++)
    (cell->taint == TAINT_ADDRESS ? read_address : read_number)(reading, cell);
}

static void write_argument(Reading *reading, const Cell *pointer, uint64_t reach, Rng *rng) {
  Place place = place_behind(reading, pointer, &reach, ACCESS_WRITE);
  Rng contents = {rng_next(rng)};
  for (uint64_t i = 0; i < reach; i++) {
    Cell byte = cell_smeared(i % 4 ? 0 : rng_below(&contents, 100),
                             reading->is_vague ? TAINT_UNSPECIFIED : TAINT_NONE, 8);
    bytes_fill(place.bytes, place.offset + i, 1, &byte);
  }
}

// Equal calls must return one buffer, not two.
static void give_result(Reading *reading, const Parameter *promises, const Type *type, Rng *rng,
                        Cell *cells) {
  Machine *machine = reading->machine;
  uint64_t key = rng_next(rng);
  const MapValue *known = map_find(&machine->observer->pure_results, key);
  if (known) {
    cells_copy(cells, known->pointer, type->cells);
  } else {
    environment_invent(machine, promises, type, &(Rng){key}, cells);
    // Small numbers would often be equal by chance.
    if (type->kind == TYPE_INTEGER && key % 2) {
      cells->bits = key / 2 % 100 & bits_mask(type->width);
      parameter_fit_range(promises, type, cells);
    }
    if (type->cells && cells->taint == TAINT_ADDRESS)
      map_slot(&machine->observer->pure_results, key)->pointer =
          arena_copy(&machine->observer->pure_arena, cells, type->cells * sizeof *cells);
  }
  for (uint32_t i = 0; reading->is_vague && i < type->cells; i++)
    cells[i] = cell_smeared(cells[i].bits, TAINT_UNSPECIFIED, type_of_cell(type, i)->width);
}

// By the callee, or by a function that is still to return.
static bool is_promised(const Machine *machine, const Contract *contract, unsigned never) {
  return (contract->never & never) || scope_promises(machine, never);
}

void pure_call(Machine *machine, const Instr *call, const Function *callee,
               const Contract *contract, const Value *arguments, uint32_t count) {
  Observer *observer = machine->observer;
  machine_since(machine, 2);
  Habits *habits = habits_of(machine, callee, contract, arguments, count);
  habits->may_stay |= !machine->is_target && !(is_promised(machine, contract, NEVER_STAYS) &&
                                               is_promised(machine, contract, NEVER_UNWINDS));
  habits->is_called_by_target |= machine->is_target;
  Reading reading = {machine, habits, hash_combine(hash_string(callee->name), observer->seed),
                     false};
  for (uint32_t i = 0; i < count; i++)
    read_argument(&reading, &arguments[i], i < MAX_POINTERS ? habits->reach[i] : 0,
                  snapshot_argument_rights(contract, i));
  if (snapshot_other_rights(contract))
    read_other_memory(&reading);
  if (!(contract->never & ACCESS_READ << INACCESSIBLE_SHIFT))
    reading.hash = hash_combine(reading.hash, observer->last_hidden);
  Rng rng = {reading.hash};
  for (uint32_t i = 0; i < call->result_count; i++)
    give_result(&reading, &habits->result, call->results[i].type, &rng, result(machine, call, i));
  for (uint32_t i = 0; i < count; i++) {
    if (i < MAX_POINTERS && (snapshot_argument_rights(contract, i) & ACCESS_WRITE))
      write_argument(&reading, arguments[i].cells, habits->reach[i], &rng);
    if ((contract_parameter(contract, i)->promises & PARAMETER_RETURNED) && call->result_count &&
        call->results->type->cells == arguments[i].type->cells)
      cells_copy(result(machine, call, 0), arguments[i].cells, arguments[i].type->cells);
  }
}

void pure_calls_check(Machine *target) {
  const Map *calls = &target->observer->pure_calls;
  for (size_t i = 0; calls->count && i < calls->capacity; i++) {
    const Habits *habits =
        calls->entries[i].epoch == calls->epoch ? calls->entries[i].value.pointer : NULL;
    if (!habits || !habits->may_stay || habits->is_called_by_target)
      continue;
    Mismatch *mismatch = observe_begin_mismatch(target->observer, "effects differ");
    mismatch->harm = HARM_OTHER_EFFECTS;
    text_printf(&mismatch->subject, "the calls of @%s, which may never return", habits->name);
    text_puts(&mismatch->expected, "at least one");
    text_puts(&mismatch->actual, "none");
    observe_stop(target);
  }
}
