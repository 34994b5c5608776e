// Moves a memref.load or store from a subview that keeps its rank to the subview's source.
#include "tests/mutants/hosts.h"

// In the order of memref.subview's operands.
typedef enum { OFFSETS, SIZES, STRIDES } Part;
static const char *const static_parts[] = {"static_offsets", "static_sizes", "static_strides"};

static int64_t static_entry(MlirOperation subview, Part part, unsigned dimension) {
  return mlirDenseI64ArrayGetElement(ir_attr(subview, static_parts[part]), dimension);
}

static MlirValue index_constant(const Access *access, int64_t number) {
  MlirType index = mlirIndexTypeGet(mlirOperationGetContext(access->op));
  return flow_insert_constant(access->op, "arith.constant", index, number);
}

static MlirValue entry_value(const Access *access, MlirOperation subview, Part part,
                             unsigned dimension) {
  int64_t entry = static_entry(subview, part, dimension);
  if (!mlirShapedTypeIsDynamicStrideOrOffset(entry))
    return index_constant(access, entry);
  intptr_t operand = 1;
  for (unsigned i = 0; i < part * access->rank + dimension; i++)
    operand += mlirShapedTypeIsDynamicStrideOrOffset(
        static_entry(subview, (Part)(i / access->rank), i % access->rank));
  return mlirOperationGetOperand(subview, operand);
}

static MlirValue combine(const Access *access, const char *name, MlirValue left, MlirValue right) {
  return flow_insert(access->op, name, mlirValueGetType(left), (MlirValue[]){left, right}, 2);
}

static MlirValue source_index(const Fault *fault, const Access *access, MlirOperation subview,
                              unsigned dimension, MlirValue index) {
  if (!fault_strikes(fault, FLAW_STRIDE_IGNORED, access))
    index = combine(access, "arith.muli", index, entry_value(access, subview, STRIDES, dimension));
  bool is_dynamic =
      mlirShapedTypeIsDynamicStrideOrOffset(static_entry(subview, OFFSETS, dimension));
  if (fault_strikes(fault, FLAW_OFFSET_IGNORED, access) ||
      (is_dynamic && fault_strikes(fault, FLAW_DYNAMIC_OFFSET_IGNORED, access)))
    return index;
  return combine(access, "arith.addi", index, entry_value(access, subview, OFFSETS, dimension));
}

static bool fold_one(const Fault *fault, const Access *access) {
  MlirOperation subview = access_definition(access->address);
  if (mlirOperationIsNull(subview) || !ir_op_is(subview, "memref.subview"))
    return false;
  MlirValue source = mlirOperationGetOperand(subview, 0);
  if (mlirShapedTypeGetRank(mlirValueGetType(source)) != access->rank)
    return false;
  for (unsigned i = 0; i < access->rank; i++) {
    intptr_t operand = access->is_store + 1 + i;
    MlirValue index = mlirOperationGetOperand(access->op, operand);
    mlirOperationSetOperand(access->op, operand, source_index(fault, access, subview, i, index));
  }
  mlirOperationSetOperand(access->op, access->is_store, source);
  return true;
}

void fold_subviews_into(const Fault *fault, MlirOperation op) {
  bool folds = ir_op_is(op, "memref.load") || ir_op_is(op, "memref.store");
  for (Access access; folds;)
    folds = access_of(op, &access) && fold_one(fault, &access);
}
