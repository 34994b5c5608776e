#include "triage/reduce/flow.h"

// A graph region may define a value by itself.
enum { MAX_VIEWS = 64 };

bool op_is_conditional(MlirOperation op) {
  return mlirOperationGetNumRegions(op) == 2 && !shim_is_loop(op) && !ir_symbol_name(op);
}

static bool is_among(const ShimEffects *effects, ShimEffectKind kind, MlirValue address) {
  for (unsigned i = 0; i < effects->count; i++)
    if (effects->items[i].kind == kind && effects->items[i].value.ptr == address.ptr)
      return true;
  return false;
}

static MlirValue first_address(const ShimEffects *effects, ShimEffectKind kind) {
  for (unsigned i = 0; i < effects->count; i++)
    if (effects->items[i].kind == kind && !mlirValueIsNull(effects->items[i].value))
      return effects->items[i].value;
  return (MlirValue){0};
}

bool op_has_effect(MlirOperation op, ShimEffectKind kind, MlirValue address) {
  ShimEffects effects = shim_effects(op);
  return is_among(&effects, kind, address);
}

bool op_reads(MlirOperation op) {
  ShimEffects effects = shim_effects(op);
  return first_address(&effects, SHIM_READ).ptr && !first_address(&effects, SHIM_WRITE).ptr;
}

MlirValue op_written_address(MlirOperation op) {
  ShimEffects effects = shim_effects(op);
  MlirValue address = first_address(&effects, SHIM_WRITE);
  return is_among(&effects, SHIM_READ, address) ? (MlirValue){0} : address;
}

bool op_is_returned(MlirOperation op) {
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++)
    for (MlirOpOperand use = mlirValueGetFirstUse(mlirOperationGetResult(op, i));
         !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use))
      if (op_is_return(mlirOpOperandGetOwner(use)))
        return true;
  return false;
}

bool value_is_address(MlirValue value) {
  MlirType type = mlirValueGetType(value);
  return !mlirTypeIsAInteger(type) && !mlirTypeIsAIndex(type) && !mlirTypeIsAFloat(type) &&
         !mlirTypeIsAVector(type);
}

MlirValue address_root(MlirValue address) {
  for (int i = 0; i < MAX_VIEWS && mlirValueIsAOpResult(address); i++) {
    MlirOperation view = mlirOpResultGetOwner(address);
    if (!mlirOperationGetNumOperands(view) || op_has_effect(view, SHIM_ALLOCATE, address) ||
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
