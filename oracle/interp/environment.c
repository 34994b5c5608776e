#include "oracle/interp/environment.h"

#include "oracle/interp/contract.h"
#include "oracle/interp/control.h"
#include "oracle/interp/inputs.h"
#include "oracle/interp/loan.h"
#include "oracle/interp/memory.h"
#include "oracle/interp/pure_call.h"
#include "oracle/interp/scenario.h"

enum { MAX_REPLACED_POINTERS = 8 };

// What a call of the source gave back as its first result.
typedef struct Reply {
  Parameter promises;
  enum { REPLY_FRESH, REPLY_NULL, REPLY_ARGUMENT, REPLY_ESCAPED } kind;
  uint32_t index; // of the argument, or of the source's object
  Cell first;
} Reply;

static const Machine *source_of(const Machine *machine) {
  return machine->is_target ? machine->observer->refinement.source : machine;
}

static _Noreturn void break_promise(Machine *machine, const char *message) {
  machine_since(machine, 2);
  machine_stop(machine, STOP_UB, "%s", message);
}

// Points the first stored pointers at fresh objects of the same sizes.
static void replace_pointers(Machine *machine, const Snapshot *snapshot, const Cell *start) {
  const Bytes *model = &snapshot->bytes;
  unsigned count = 0;
  for (uint64_t at = 0; model->pointees && at + 8 <= model->size && count < MAX_REPLACED_POINTERS;
       at += 8) {
    Cell old;
    bytes_read(model, at, &type_word, &old);
    Object pointee = *memory_object(source_of(machine), old.object);
    if (old.taint != TAINT_ADDRESS || pointee.read_only ||
        old.bits - pointee.address > pointee.size)
      continue;
    Cell new =
        memory_allocate(machine, OBJECT_INPUT, NULL, pointee.size, pointee.align, TAINT_NONE);
    new.bits += old.bits - pointee.address;
    Object *holder = memory_object(machine, start->object);
    bytes_write(&holder->bytes, (uint64_t)start->bits - holder->address + at, &type_word, &new);
    count++;
  }
}

// A promise of the target that the source's call did not make, and did not keep.
static void require_right_to_write(Machine *target, const Event *seen, const Snapshot *snapshot,
                                   const Contract *contract, const Cell *start) {
  Access rights = snapshot_other_rights(contract) & loans_allow(target, start->object, 0);
  if (snapshot->is_given && snapshot->argument < 0)
    return;
  if (snapshot->is_given) {
    const Cell *given = seen->values[snapshot->argument].cells;
    rights = (snapshot->is_shared ? rights : 0) |
             (snapshot_argument_rights(contract, (uint32_t)snapshot->argument) &
              loans_allow(target, start->object, given->loan));
  }
  // Which loans the pointers that were kept earlier are based on is known only of the source.
  bool is_in_doubt = snapshot->is_shared && memory_object(target, start->object)->loan;
  if (!(rights & ACCESS_WRITE) && !is_in_doubt && !scope_has_metadata(target))
    break_promise(target, "an external function writes what it is promised to leave alone");
}

// What is written depends on the source's snapshot alone, so both runs get the same.
static void overwrite(Machine *machine, const Event *event, const Event *seen,
                      const Contract *contract, Rng *rng) {
  for (size_t i = 0; i < event->snapshot_count; i++) {
    const Snapshot *snapshot = snapshot_at(machine, event, i);
    Rng contents = {rng_next(rng)};
    const Object *model = memory_object(source_of(machine), snapshot->object);
    const ScenarioContents *stated =
        machine->scenario && event->name ? scenario_contents(machine, snapshot->object) : NULL;
    // The first input always writes, and the others leave some buffers as they were.
    if (model->read_only || !(snapshot->rights & ACCESS_WRITE) ||
        (machine->scenario ? !stated : machine->observer->seed && rng_below(&contents, 3) == 0))
      continue;
    Cell start = snapshot_locate(machine, event, seen, snapshot);
    const Object *object = memory_object(machine, start.object);
    if (start.taint != TAINT_ADDRESS || object->state != OBJECT_LIVE || object->read_only)
      continue;
    if (machine->is_target && event->name && (contract || machine->scope))
      require_right_to_write(machine, seen, snapshot, contract, &start);
    uint64_t size = object->size < model->size ? object->size : model->size;
    Place place = memory_access(machine, &start, size, 0, ACCESS_WRITE | ACCESS_FOREIGN);
    if (stated)
      scenario_write(machine, stated, place, size);
    else
      input_overwrite(place.bytes, place.offset, &snapshot->bytes, model->element, &contents);
    if (machine->is_busy && size == model->size && machine->observer->seed % 4 >= 2)
      replace_pointers(machine, snapshot, &start);
  }
}

void environment_invent(Machine *machine, const Parameter *promises, const Type *type, Rng *rng,
                        Cell *cells) {
  input_invent(machine, type, rng, cells);
  parameter_fit_range(promises, type, cells);
  if (type->kind == TYPE_POINTER && cells->taint == TAINT_ADDRESS &&
      !parameter_admits(machine, promises, type, cells))
    *cells = memory_allocate(machine, OBJECT_INPUT, NULL, promises->size + promises->align,
                             promises->align > 16 ? promises->align : 16, TAINT_NONE);
}

// A busy callee may return what it was given, or has kept, or null.
static void choose_busy_reply(Machine *source, const Event *event, const Type *type, Reply *reply) {
  Rng rng = {hash_combine(source->observer->position, source->observer->seed)};
  bool is_opaque = type->kind == TYPE_POINTER && !type->element;
  unsigned turn = source->observer->seed % 4;
  if (turn == 3 && is_opaque && parameter_admits(source, &reply->promises, type, &(Cell){0}))
    reply->kind = REPLY_NULL;
  if (turn >= 2 || reply->promises.distinct || type->is_unaliased)
    return;
  for (size_t i = 0, choices = 0; i < event->snapshot_count; i++) {
    const Snapshot *snapshot = snapshot_at(source, event, i);
    const Value *given = snapshot->argument < 0 ? NULL : &event->values[snapshot->argument];
    Cell start = memory_start(source, snapshot->object);
    bool fits =
        given ? given->type == type : is_opaque && !memory_object(source, snapshot->object)->loan;
    if (!fits || !snapshot->is_kept || snapshot->rights != (ACCESS_READ | ACCESS_WRITE) ||
        !parameter_admits(source, &reply->promises, type, given ? given->cells : &start) ||
        (!(given && turn == 0) && rng_below(&rng, ++choices)))
      continue;
    reply->kind = given ? REPLY_ARGUMENT : REPLY_ESCAPED;
    reply->index = given ? (uint32_t)snapshot->argument : snapshot->object;
  }
}

static Reply *choose_reply(Machine *source, const Event *event, const Contract *contract,
                           const Type *type) {
  Reply *reply = ARENA_NEW(&source->observer->arena, Reply, 1);
  if (contract)
    reply->promises = contract->result;
  if (source->is_busy && !source->scenario)
    choose_busy_reply(source, event, type, reply);
  for (uint32_t i = 0; contract && i < event->value_count; i++) {
    if ((contract_parameter(contract, i)->promises & PARAMETER_RETURNED) &&
        event->values[i].type->cells == type->cells) {
      reply->kind = REPLY_ARGUMENT;
      reply->index = i;
    }
  }
  if (reply->kind != REPLY_FRESH || (reply->promises.promises & PARAMETER_RANGE))
    machine_since(source, 2);
  return reply;
}

static void give_reply(Machine *machine, const Event *seen, Reply *reply, const Type *type,
                       Rng *rng, Cell *cells) {
  Observer *observer = machine->observer;
  uint32_t id = reply->index;
  if (reply->kind == REPLY_ESCAPED && machine->is_target &&
      !(id = refine_partner(&observer->refinement, id)))
    machine_stop(machine, STOP_UNSUPPORTED, "an external function returns a global that is gone");
  if (reply->kind == REPLY_ARGUMENT)
    cells_copy(cells, seen->values[id].cells, type->cells);
  else if (reply->kind != REPLY_FRESH)
    *cells = reply->kind == REPLY_NULL ? cell_of(0) : memory_start(machine, id);
  else
    environment_invent(machine, &reply->promises, type, rng, cells);
  // A busy callee goes on using the buffer that it returned.
  if (reply->kind != REPLY_FRESH || !machine->is_busy || type->kind != TYPE_POINTER ||
      cells->taint != TAINT_ADDRESS || reply->promises.distinct || type->is_unaliased)
    return;
  if (machine->is_target) {
    refine_value(&observer->refinement, type, &reply->first, cells);
  } else {
    reply->first = *cells;
    LIST_PUSH(observer->escaped, (Escaped){cells->object, 0});
  }
}

static bool never_returns(const Instr *call, unsigned never) {
  return (never & NEVER_RETURNS) ||
         (!(never & NEVER_STAYS) && !call->successor_count && call[1].run == run_unreachable);
}

// The target's callee is promised not to capture what the source's may keep.
static void require_right_to_keep(Machine *target, const Event *event, const Contract *contract) {
  for (size_t i = 0; i < event->snapshot_count; i++) {
    const Snapshot *snapshot = snapshot_at(target, event, i);
    if (snapshot->is_kept && !snapshot->is_shared && snapshot->argument >= 0 &&
        (contract_parameter(contract, (uint32_t)snapshot->argument)->promises &
         PARAMETER_NO_CAPTURE))
      break_promise(target, "an external function keeps what it is promised not to capture");
  }
}

void environment_call(Machine *machine, const Instr *call, const Function *callee,
                      const Contract *contract, const Value *arguments, uint32_t count) {
  Observer *observer = machine->observer;
  unsigned never = contract ? contract->never : 0;
  observer->consulted_environment = true;
  if ((never & (NEVER_SEEN | NEVER_RETURNS)) == NEVER_SEEN) {
    pure_call(machine, call, callee, contract, arguments, count);
    return;
  }
  if (scope_promises(machine, NEVER_SEEN))
    break_promise(machine, "a call with effects in a function that promises to have none");
  Event seen = {.kind = "a call to",
                .name = callee->name,
                .site = machine->current,
                .values = arguments,
                .value_count = count,
                .never = never};
  const Event *event;
  if (machine->is_target) {
    event = observe_match(machine, &seen);
    snapshots_check(machine, event, &seen);
    if (machine->is_busy)
      require_right_to_keep(machine, event, contract);
  } else {
    seen.ends_run = !observer->output && !observer->after_call && never_returns(seen.site, never) &&
                    !scope_promises(machine, NEVER_STAYS);
    Event *recorded = observe_record(machine, &seen);
    snapshots_take_at_call(machine, recorded, contract);
    if (call->result_count)
      recorded->reply = choose_reply(machine, recorded, contract, call->results->type);
    event = recorded;
  }
  if (event->ends_run) {
    machine_since(machine, 2);
    machine_stop(machine, STOP_EXIT, "a call that does not return");
  }
  if (!(event->never & NEVER_WRITES_OTHER))
    observer->last_call = (size_t)(event - observer->events.items) + 1;
  if (!(event->never & NEVER_WRITES_INACCESSIBLE))
    observer->last_hidden = observer->position;
  Rng rng = {hash_combine(observer->seed, observer->position)};
  machine->turn++;
  if (!callee->leaves_memory_alone)
    overwrite(machine, event, &seen, contract, &rng);
  for (uint32_t i = 0; i < call->result_count; i++) {
    // A result that is promised to be fresh, or to be an argument, is not the scenario's to choose.
    bool is_promised = i == 0 && event->reply &&
                       (event->reply->promises.distinct || call->results->type->is_unaliased ||
                        event->reply->kind == REPLY_ARGUMENT);
    if (machine->scenario && !is_promised && scenario_give(machine, i, &call->results[i]))
      continue;
    if (i == 0 && event->reply)
      give_reply(machine, &seen, (Reply *)event->reply, call->results->type, &rng,
                 result(machine, call, 0));
    else
      input_invent(machine, call->results[i].type, &rng, result(machine, call, i));
  }
  if (observer->after_call)
    observer->after_call(observer->after_call_context, event);
}

static const char *ordering_name(unsigned ordering) {
  static const char *const names[] = {"monotonic", "acquire", "release", "acq_rel"};
  return !ordering ? "not atomic" : (ordering & ORDER_TOTAL) ? "seq_cst" : names[ordering / 2 % 4];
}

static void require_ordering(Machine *target, const Event *event, const Event *seen) {
  bool is_narrower = seen->threads && seen->threads != event->threads && event->ordering;
  if (!(event->ordering & ~seen->ordering) && !is_narrower)
    return;
  Mismatch *mismatch = observe_begin_mismatch(target->observer, "weaker ordering");
  mismatch->harm = HARM_OTHER_EFFECTS;
  text_puts(&mismatch->subject, "the ordering of ");
  observe_describe(event, &mismatch->subject);
  text_puts(&mismatch->expected, ordering_name(event->ordering));
  text_printf(&mismatch->actual, "%s%s", ordering_name(seen->ordering),
              is_narrower ? " in another scope" : "");
  machine_since(target, 2);
  observe_stop(target);
}

void environment_synchronize(Machine *machine, const char *kind, const Value *values,
                             uint32_t count, unsigned ordering, const void *threads) {
  Observer *observer = machine->observer;
  Event seen = {.kind = kind,
                .site = machine->current,
                .values = values,
                .value_count = count,
                .ordering = ordering,
                .threads = threads};
  const Event *event;
  if (!machine->is_target) {
    Event *recorded = observe_record(machine, &seen);
    if (machine->is_busy && !threads && (ordering & (ORDER_ACQUIRE | ORDER_RELEASE)))
      snapshots_take_at_atomic(machine, recorded);
    event = recorded;
  } else if (source_of(machine)->made_unordered_atomics &&
             !observer->events.items[observer->position].ordering && ordering) {
    return; // it is one of those, lowered
  } else {
    event = observe_match(machine, &seen);
    require_ordering(machine, event, &seen);
    snapshots_check(machine, event, &seen);
  }
  overwrite(machine, event, &seen, NULL, &(Rng){hash_combine(observer->seed, observer->position)});
}

void environment_read_device(Machine *machine, const Type *type, Cell *cells) {
  Rng rng = {hash_combine(machine->observer->seed, machine->observer->position)};
  if (machine->is_busy && !machine->scenario &&
      (type->kind == TYPE_INTEGER || type->kind == TYPE_REAL))
    *cells = cell_of(rng_below(&rng, 100) & bits_mask(type->is_logical ? 1 : type->width));
}
