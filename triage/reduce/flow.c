#include "triage/reduce/flow.h"

// A graph region may define a value by itself.
enum { MAX_VIEWS = 64 };

bool op_is_named(MlirOperation op, const char *piece) {
  return strstr(ir_op_name(op), piece) != NULL;
}

bool op_reads(MlirOperation op) {
  return op_is_named(op, "load") || op_is_named(op, "read");
}

bool op_is_returned(MlirOperation op) {
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++)
    for (MlirOpOperand use = mlirValueGetFirstUse(mlirOperationGetResult(op, i));
         !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use))
      if (op_is_named(mlirOpOperandGetOwner(use), ".return"))
        return true;
  return false;
}

MlirValue op_written_address(MlirOperation op) {
  if (mlirOperationGetNumOperands(op) < 2)
    return (MlirValue){0};
  if (op_is_named(op, "intr.mem"))
    return mlirOperationGetOperand(op, 0);
  return op_is_named(op, "store") || op_is_named(op, ".copy") || op_is_named(op, "_write")
             ? mlirOperationGetOperand(op, 1)
             : (MlirValue){0};
}

bool value_is_address(MlirValue value) {
  MlirType type = mlirValueGetType(value);
  return !mlirTypeIsAInteger(type) && !mlirTypeIsAIndex(type) && !mlirTypeIsAFloat(type) &&
         !mlirTypeIsAVector(type);
}

MlirValue address_root(MlirValue address) {
  for (int i = 0; i < MAX_VIEWS && mlirValueIsAOpResult(address); i++) {
    MlirOperation view = mlirOpResultGetOwner(address);
    if (!mlirOperationGetNumOperands(view) || op_is_named(view, "alloc") ||
        !value_is_address(mlirOperationGetOperand(view, 0)))
      break;
    address = mlirOperationGetOperand(view, 0);
  }
  return address;
}

uint64_t address_key(MlirValue address) {
  MlirValue root = address_root(address);
  const char *global =
      mlirValueIsAOpResult(root) ? op_used_symbol(mlirOpResultGetOwner(root)) : NULL;
  return pointer_key(global ? (const void *)global : root.ptr);
}
