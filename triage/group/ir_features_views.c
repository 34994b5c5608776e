#include "triage/group/ir_features_views.h"

#include "support/ir.h"

static bool is_made_by(MlirValue value, const char *name) {
  return mlirValueIsAOpResult(value) && ir_op_is(mlirOpResultGetOwner(value), name);
}

static intptr_t rank_of(MlirValue value) {
  return mlirShapedTypeGetRank(mlirValueGetType(value));
}

static void add_vector_access(MlirOperation op, IrFeatures found) {
  intptr_t operands = mlirOperationGetNumOperands(op);
  for (intptr_t i = 0; i < operands + mlirOperationGetNumResults(op); i++) {
    MlirValue value =
        i < operands ? mlirOperationGetOperand(op, i) : mlirOperationGetResult(op, i - operands);
    found[HAS_ROWS] |= mlirTypeIsAVector(mlirValueGetType(value)) && rank_of(value) > 1;
    found[HAS_VECTOR_ON_SUBVIEW] |= is_made_by(value, "memref.subview");
    found[HAS_VECTOR_ON_EXPANSION] |= is_made_by(value, "memref.expand_shape");
    found[HAS_VECTOR_ON_COLLAPSE] |= is_made_by(value, "memref.collapse_shape");
  }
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

void ir_features_add_views(MlirOperation op, const IrFeatures own, IrFeatures found) {
  if (own[HAS_VECTOR_ACCESS] || own[HAS_TRANSFER]) {
    add_vector_access(op, found);
  } else if (own[HAS_SUBVIEW]) {
    found[HAS_RANK_REDUCTION] |=
        rank_of(mlirOperationGetResult(op, 0)) < rank_of(mlirOperationGetOperand(op, 0));
  } else if (ir_op_is(op, "memref.cast") || ir_op_is(op, "memref.memory_space_cast")) {
    MlirValue source = mlirOperationGetOperand(op, 0);
    bool is_view = is_made_by(source, "memref.subview") || is_made_by(source, "memref.transpose");
    found[is_view ? HAS_VIEW_CAST : HAS_MEMREF_CAST] = true;
  } else {
    found[HAS_CARRIED_ADDRESS] |= passes_memref_on(op);
  }
}
