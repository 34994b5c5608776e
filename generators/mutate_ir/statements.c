// Mutations that rewire, move and delete what is there.
#include "generators/mutate_ir/mutation.h"

enum { TRIES = 4 };

// A free of anything but what was allocated is UB.
static bool has_free_operands(MlirOperation op) {
  return mlirOperationGetNumOperands(op) && !mutation_has_effect(op, SHIM_FREE);
}

bool mutate_operand(Mutation *mutation) {
  for (unsigned i = 0; i < TRIES; i++) {
    MlirOperation op = mutation_pick(mutation, has_free_operands);
    if (mlirOperationIsNull(op))
      break;
    intptr_t index = (intptr_t)mutation_below(mutation, (size_t)mlirOperationGetNumOperands(op));
    MlirValue old = mlirOperationGetOperand(op, index);
    MlirValue value = mutation_any_value(mutation, op, mlirValueGetType(old), old);
    if (!mlirValueIsNull(value)) {
      mlirOperationSetOperand(op, index, value);
      return true;
    }
  }
  return false;
}

// Another operand of the same type as this one, or -1.
static intptr_t find_twin(MlirOperation op, intptr_t index) {
  intptr_t count = mlirOperationGetNumOperands(op);
  MlirValue value = mlirOperationGetOperand(op, index);
  for (intptr_t i = 1; i < count; i++) {
    MlirValue other = mlirOperationGetOperand(op, (index + i) % count);
    if (!mlirValueEqual(other, value) &&
        mlirTypeEqual(mlirValueGetType(other), mlirValueGetType(value)))
      return (index + i) % count;
  }
  return -1;
}

static bool has_twins(MlirOperation op) {
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); i++)
    if (find_twin(op, i) >= 0)
      return true;
  return false;
}

bool mutate_swap_operands(Mutation *mutation) {
  MlirOperation op = mutation_pick(mutation, has_twins);
  if (mlirOperationIsNull(op))
    return false;
  intptr_t count = mlirOperationGetNumOperands(op), twin;
  intptr_t index = (intptr_t)mutation_below(mutation, (size_t)count);
  while ((twin = find_twin(op, index)) < 0)
    index = (index + 1) % count;
  MlirValue value = mlirOperationGetOperand(op, index);
  mlirOperationSetOperand(op, index, mlirOperationGetOperand(op, twin));
  mlirOperationSetOperand(op, twin, value);
  return true;
}

static MlirWalkResult check_operands(MlirOperation op, void *sees_all) {
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); i++)
    if (!mutation_sees(op, mlirOperationGetOperand(op, i)))
      *(bool *)sees_all = false;
  return *(bool *)sees_all ? MlirWalkResultAdvance : MlirWalkResultInterrupt;
}

static bool is_well_placed(MlirOperation op) {
  bool sees_all = true;
  mlirOperationWalk(op, check_operands, &sees_all, MlirWalkPreOrder);
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++)
    for (MlirOpOperand use = mlirValueGetFirstUse(mlirOperationGetResult(op, i));
         sees_all && !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use))
      sees_all = mutation_sees(mlirOpOperandGetOwner(use), mlirOperationGetResult(op, i));
  return sees_all;
}

static bool does_something(MlirOperation op) {
  return !shim_is_constant(op) && mutation_is_statement(op);
}

bool mutate_move(Mutation *mutation) {
  MlirOperation op = mutation_pick(mutation, does_something);
  if (mlirOperationIsNull(op))
    return false;
  MlirOperation home = mlirOperationGetNextInBlock(op);
  size_t count = mutation->ops.count, first = mutation_below(mutation, count);
  for (size_t i = 0; i < count; i++) {
    MlirOperation place = mutation->ops.items[(first + i) % count];
    if (mlirOperationEqual(place, home) || mutation_is_within(place, op) ||
        !mutation_is_place(place))
      continue;
    mlirOperationMoveBefore(op, place);
    if (is_well_placed(op))
      return true;
  }
  mlirOperationMoveBefore(op, home);
  return false;
}

bool mutate_delete(Mutation *mutation) {
  MlirOperation op = mutation_pick(mutation, does_something);
  if (mlirOperationIsNull(op))
    return false;
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++) {
    MlirValue result = mlirOperationGetResult(op, i);
    if (mlirOpOperandIsNull(mlirValueGetFirstUse(result)))
      continue;
    MlirValue value = mutation_any_value(mutation, op, mlirValueGetType(result), result);
    if (mlirValueIsNull(value))
      return i > 0;
    mlirValueReplaceAllUsesOfWith(result, value);
  }
  mlirOperationDestroy(op);
  return true;
}

static bool allocates(MlirOperation op) {
  return mlirOperationGetNumResults(op) == 1 && mutation_has_effect(op, SHIM_ALLOCATE);
}

// An argument has contents, and what is left in it is observed.
bool mutate_expose(Mutation *mutation) {
  MlirOperation op = mutation_pick(mutation, allocates);
  if (mlirOperationIsNull(op))
    return false;
  MlirValue memory = mlirOperationGetResult(op, 0);
  MlirValue argument = mutation_new_argument(mutation, mlirValueGetType(memory));
  if (mlirValueIsNull(argument))
    return false;
  for (MlirOpOperand use; !mlirOpOperandIsNull(use = mlirValueGetFirstUse(memory));) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (mutation_has_effect(user, SHIM_FREE) && !mlirOperationGetNumResults(user))
      mlirOperationDestroy(user);
    else
      mlirOperationSetOperand(user, mlirOpOperandGetOperandNumber(use), argument);
  }
  mlirOperationDestroy(op);
  return true;
}
