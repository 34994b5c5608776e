#include "oracle/interp/loan.h"

#include "oracle/interp/aliasing.h"
#include "oracle/interp/memory.h"

enum { MAX_LOANS = 1 << 22, UPDATE = ACCESS_READ | ACCESS_WRITE };

static Loan *loan_at(const Machine *machine, uint32_t loan) {
  return &machine->loans.items[loan - 1];
}

void scope_open(Machine *machine, Scope *scope, unsigned never, const Metadata *aliasing) {
  uint32_t next = (uint32_t)machine->loans.count + 1;
  *scope = (Scope){machine->scope,       aliasing, never, machine->activation, next, next,
                   machine->next_address};
  machine->scope = scope;
}

void scope_lend(Machine *machine, Scope *scope, Cell *pointer, unsigned promises) {
  if (pointer->taint != TAINT_ADDRESS)
    return;
  if (machine->loans.count >= MAX_LOANS)
    machine_stop(machine, STOP_LIMIT, "more than %d pointers are passed under promises", MAX_LOANS);
  uint32_t parent = pointer->loan;
  while (parent && !loan_at(machine, parent)->is_open &&
         !(loan_at(machine, parent)->promises & PARAMETER_NO_CAPTURE))
    parent = loan_at(machine, parent)->parent;
  Object *object = memory_object(machine, pointer->object);
  LIST_PUSH(machine->loans, (Loan){parent, pointer->object, object->loan, promises, true, NULL});
  object->loan = pointer->loan = scope->end_loan++;
}

void scope_close(Machine *machine, const Scope *scope) {
  for (uint32_t id = scope->end_loan; id-- > scope->first_loan;) {
    Loan *loan = loan_at(machine, id);
    Object *object = memory_object(machine, loan->object);
    object->loan = object->loan == id ? loan->earlier : object->loan;
    loan->is_open = false;
    free(loan->touches);
    loan->touches = NULL;
  }
  machine->scope = scope->outer;
}

bool scope_promises(const Machine *machine, unsigned never) {
  for (const Scope *scope = machine->scope; scope; scope = scope->outer)
    if ((scope->never & never) == never)
      return true;
  return false;
}

bool scope_has_metadata(const Machine *machine) {
  for (const Scope *scope = machine->scope; scope; scope = scope->outer)
    if (scope->aliasing &&
        (scope->aliasing->tbaa.ptr || scope->aliasing->scopes.ptr || scope->aliasing->others.ptr))
      return true;
  return false;
}

void loans_clear(Machine *machine) {
  while (machine->loans.count)
    free(machine->loans.items[--machine->loans.count].touches);
}

// Whether the loan, or one that it came from, is among those from `first` up to `end`.
static bool is_based_on(const Machine *machine, uint32_t loan, uint32_t first, uint32_t end) {
  while (loan >= end)
    loan = loan_at(machine, loan)->parent;
  return loan >= first;
}

bool loan_has_expired(const Machine *machine, uint32_t loan) {
  for (; loan; loan = loan_at(machine, loan)->parent)
    if (!loan_at(machine, loan)->is_open &&
        (loan_at(machine, loan)->promises & PARAMETER_NO_CAPTURE))
      return true;
  return false;
}

bool loan_forbids_capture(const Machine *machine, uint32_t loan) {
  while (loan && !(loan_at(machine, loan)->promises & PARAMETER_NO_CAPTURE))
    loan = loan_at(machine, loan)->parent;
  return loan != 0;
}

#define BREAK(machine, message) (machine_since(machine, 2), machine_stop(machine, STOP_UB, message))

void loan_require_current(Machine *machine, uint32_t loan) {
  if (loan_has_expired(machine, loan))
    BREAK(machine, "a pointer that outlives a call which promised not to capture it");
}

// `forbidden` is what one promise rules out. What may only be written may still be read back, which
// the source must not rely on.
static Access narrow_down(const Machine *machine, const Object *object, Access forbidden) {
  bool reads_back = machine->is_target && (object->accesses & ACCESS_WRITE);
  return forbidden == ACCESS_READ && reads_back ? 0 : forbidden;
}

static Access forbidden_by_parameters(const Machine *machine, const Object *object, uint32_t id) {
  Access forbidden = 0;
  for (; id; id = loan_at(machine, id)->parent) {
    unsigned promises = loan_at(machine, id)->is_open ? loan_at(machine, id)->promises : 0;
    forbidden |= narrow_down(machine, object,
                             ((promises & PARAMETER_NO_READ) ? ACCESS_READ : 0) |
                                 ((promises & PARAMETER_NO_WRITE) ? ACCESS_WRITE : 0));
    forbidden |= (promises & PARAMETER_NO_FREE) ? ACCESS_FREE : 0;
  }
  return forbidden;
}

static Access forbidden_by_effects(const Machine *machine, const Object *object, uint32_t loan) {
  Access forbidden = 0;
  if (object->kind == OBJECT_GLOBAL && object->read_only)
    return 0;
  for (const Scope *scope = machine->scope; scope && object->address < scope->first_local;
       scope = scope->outer) {
    bool is_argument = is_based_on(machine, loan, scope->first_loan, scope->end_loan);
    unsigned never = scope->never >> (is_argument ? ARGUMENT_SHIFT : OTHER_SHIFT);
    forbidden |= narrow_down(machine, object, never & UPDATE);
    forbidden |= (scope->never & NEVER_FREES) ? ACCESS_FREE : 0;
  }
  return forbidden;
}

Access loans_allow(const Machine *machine, uint32_t id, uint32_t loan) {
  const Object *object = memory_object(machine, id);
  if (loan_has_expired(machine, loan) || scope_has_metadata(machine))
    return 0;
  for (uint32_t open = object->loan; open; open = loan_at(machine, open)->earlier)
    if ((loan_at(machine, open)->promises & PARAMETER_NO_ALIAS) &&
        !is_based_on(machine, loan, open, open + 1))
      return 0;
  return UPDATE & ~forbidden_by_parameters(machine, object, loan) &
         ~forbidden_by_effects(machine, object, loan);
}

// A byte that is written is reached only through the noalias pointer, or only in other ways.
static void touch(Machine *machine, Loan *loan, bool is_based, uint64_t offset, uint64_t size,
                  Access access) {
  enum { THROUGH_IT = 1, OTHERWISE = 2, WRITTEN = 4 };
  if (!loan->touches) {
    uint64_t whole = memory_object(machine, loan->object)->size;
    machine_spend(machine, whole / 256);
    loan->touches = xcalloc(whole + 1, 1);
  }
  uint8_t how = (is_based ? THROUGH_IT : OTHERWISE) | ((access & ACCESS_WRITE) ? WRITTEN : 0);
  for (uint64_t i = offset; i < offset + size; i++) {
    if ((loan->touches[i] |= how) != (THROUGH_IT | OTHERWISE | WRITTEN))
      continue;
    if (loan->promises & PARAMETER_DUMMY)
      BREAK(machine, "a dummy argument that is also reached by another name, and is written");
    BREAK(machine, "a noalias argument that is also reached in another way, and is written");
  }
}

void loans_check(Machine *machine, const Cell *pointer, uint32_t id, uint64_t offset, uint64_t size,
                 Access access) {
  const Object *object = memory_object(machine, id);
  for (const Scope *scope = machine->scope; scope; scope = scope->outer)
    if (scope->aliasing && !(access & ACCESS_FREE))
      aliasing_check(machine, scope, object->address + offset, size, access);
  // What a pointer that was found by its address is based on is not known.
  if (pointer->taint != TAINT_ADDRESS || (access & ACCESS_FOREIGN))
    return;
  loan_require_current(machine, pointer->loan);
  if (access & forbidden_by_parameters(machine, object, pointer->loan))
    BREAK(machine, "an access that its parameter's attributes rule out");
  if (access & forbidden_by_effects(machine, object, pointer->loan))
    BREAK(machine, "an access that its function's memory effects rule out");
  for (uint32_t open = object->loan; open; open = loan_at(machine, open)->earlier)
    if (loan_at(machine, open)->promises & PARAMETER_NO_ALIAS)
      touch(machine, loan_at(machine, open), is_based_on(machine, pointer->loan, open, open + 1),
            offset, size, access);
}
