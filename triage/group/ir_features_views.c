#include "triage/group/ir_features_views.h"

#include "support/ir.h"

static bool is_made_by(MlirValue value, const char *name) {
  return mlirValueIsAOpResult(value) && ir_op_is(mlirOpResultGetOwner(value), name);
}

static intptr_t rank_of(MlirValue value) {
  return mlirShapedTypeGetRank(mlirValueGetType(value));
}

static IrFeatures of_vector_access(MlirOperation op) {
  IrFeatures found = 0;
  intptr_t operands = mlirOperationGetNumOperands(op);
  for (intptr_t i = 0; i < operands + mlirOperationGetNumResults(op); i++) {
    MlirValue value =
        i < operands ? mlirOperationGetOperand(op, i) : mlirOperationGetResult(op, i - operands);
    found |= mlirTypeIsAVector(mlirValueGetType(value)) && rank_of(value) > 1 ? HAS(ROWS) : 0;
    found |= is_made_by(value, "memref.subview") ? HAS(VECTOR_ON_SUBVIEW) : 0;
    found |= is_made_by(value, "memref.expand_shape") ? HAS(VECTOR_ON_EXPANSION) : 0;
    found |= is_made_by(value, "memref.collapse_shape") ? HAS(VECTOR_ON_COLLAPSE) : 0;
  }
  return found;
}

static IrFeatures of_cast(MlirValue source) {
  return is_made_by(source, "memref.subview") || is_made_by(source, "memref.transpose")
             ? HAS(VIEW_CAST)
             : HAS(MEMREF_CAST);
}

static bool passes_memref_on(MlirOperation op) {
  for (intptr_t i = 0; mlirOperationGetNumSuccessors(op) && i < mlirOperationGetNumOperands(op);
       i++)
    if (mlirTypeIsAMemRef(mlirValueGetType(mlirOperationGetOperand(op, i))))
      return true;
  if (!mlirOperationGetNumRegions(op) && !ir_op_is(op, "arith.select"))
    return false;
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++)
    if (mlirTypeIsAMemRef(mlirValueGetType(mlirOperationGetResult(op, i))))
      return true;
  return false;
}

IrFeatures ir_features_of_views(MlirOperation op, IrFeatures own) {
  if (own & (HAS(VECTOR_ACCESS) | HAS(TRANSFER)))
    return of_vector_access(op);
  if (own & HAS(SUBVIEW))
    return rank_of(mlirOperationGetResult(op, 0)) < rank_of(mlirOperationGetOperand(op, 0))
               ? HAS(RANK_REDUCTION)
               : 0;
  if (ir_op_is(op, "memref.cast") || ir_op_is(op, "memref.memory_space_cast"))
    return of_cast(mlirOperationGetOperand(op, 0));
  return passes_memref_on(op) ? HAS(CARRIED_ADDRESS) : 0;
}
