#include "triage/reduce/weight.h"

#include "support/shim.h"
#include "triage/reduce/edit.h"

#include <mlir-c/AffineExpr.h>
#include <mlir-c/AffineMap.h>
#include <mlir-c/IntegerSet.h>

// An oddity stays only where the failure needs it, or where it saves ops that weigh more.
enum { SLIGHT = 1, AN_OP = 2, ODD = 3, VERY_ODD = 4, SUSPECT = 8, WRONG = 1000 };

static bool has_other_count_than_one(MlirOperation alloca) {
  if (!mlirOperationGetNumOperands(alloca))
    return false;
  MlirValue count = mlirOperationGetOperand(alloca, 0);
  MlirAttribute value = mlirValueIsAOpResult(count) ? ir_attr(mlirOpResultGetOwner(count), "value")
                                                    : mlirAttributeGetNull();
  return mlirAttributeIsNull(value) || !mlirAttributeIsAInteger(value) ||
         shim_scalar_bits(value).low != 1;
}

static bool has_constraint(MlirOperation conditional, bool is_constant) {
  MlirAttribute condition = ir_attr(conditional, "condition");
  if (mlirAttributeIsNull(condition) || !mlirAttributeIsAIntegerSet(condition))
    return false;
  MlirIntegerSet set = mlirIntegerSetAttrGetValue(condition);
  for (intptr_t i = 0; i < mlirIntegerSetGetNumConstraints(set); i++)
    if (mlirAffineExprIsAConstant(mlirIntegerSetGetConstraint(set, i)) == is_constant)
      return true;
  return false;
}

static bool has_constant_constraint(MlirOperation conditional) {
  return has_constraint(conditional, true);
}

static bool is_decided(MlirOperation conditional) {
  return !has_constraint(conditional, false);
}

static bool has_step_of_zero(MlirOperation view) {
  MlirAttribute steps = ir_attr(view, "static_strides");
  for (intptr_t i = 0; !mlirAttributeIsNull(steps) && i < mlirDenseArrayGetNumElements(steps); i++)
    if (mlirDenseI64ArrayGetElement(steps, i) == 0)
      return true;
  return false;
}

// In elements, from the base to past the last one. Negative where the type does not say.
static double reach_of(MlirType type) {
  enum { MAX_RANK = 16 };
  int64_t strides[MAX_RANK], offset;
  if (!mlirTypeIsAMemRef(type) || !mlirShapedTypeHasStaticShape(type) ||
      mlirShapedTypeGetRank(type) > MAX_RANK ||
      mlirLogicalResultIsFailure(mlirMemRefTypeGetStridesAndOffset(type, strides, &offset)) ||
      mlirShapedTypeIsDynamicStrideOrOffset(offset))
    return -1;
  double reach = (double)offset + 1;
  for (intptr_t i = 0; i < mlirShapedTypeGetRank(type); i++) {
    if (mlirShapedTypeIsDynamicStrideOrOffset(strides[i]))
      return -1;
    if (strides[i] > 0)
      reach += (double)strides[i] * (double)(mlirShapedTypeGetDimSize(type, i) - 1);
  }
  return reach;
}

static bool reaches_past_its_source(MlirOperation cast) {
  double source = mlirOperationGetNumOperands(cast)
                      ? reach_of(mlirValueGetType(mlirOperationGetOperand(cast, 0)))
                      : -1;
  return source >= 0 && reach_of(mlirValueGetType(mlirOperationGetResult(cast, 0))) > source;
}

// A reduction must be associative, which a body of anything but one op on its two arguments seldom
// is.
static bool has_odd_reduction(MlirOperation reduce) {
  for (intptr_t i = 0; i < mlirOperationGetNumRegions(reduce); i++) {
    MlirBlock body = mlirRegionGetFirstBlock(mlirOperationGetRegion(reduce, i));
    MlirOperation end = mlirBlockIsNull(body) ? (MlirOperation){0} : mlirBlockGetTerminator(body);
    if (mlirOperationIsNull(end) || mlirOperationGetNumOperands(end) != 1 ||
        !mlirValueIsAOpResult(mlirOperationGetOperand(end, 0)))
      return true;
    MlirOperation op = mlirOpResultGetOwner(mlirOperationGetOperand(end, 0));
    if (mlirOperationGetNumOperands(op) != 2 ||
        mlirValueEqual(mlirOperationGetOperand(op, 0), mlirOperationGetOperand(op, 1)))
      return true;
    for (intptr_t k = 0; k < 2; k++) {
      MlirValue operand = mlirOperationGetOperand(op, k);
      if (!mlirValueIsABlockArgument(operand) ||
          !mlirBlockEqual(mlirBlockArgumentGetOwner(operand), body))
        return true;
    }
  }
  return false;
}

static const struct {
  const char *op;
  bool (*is_odd)(MlirOperation op);
  unsigned weight;
} oddities[] = {
    {"llvm.alloca", has_other_count_than_one, VERY_ODD},
    {"affine.for", op_is_empty_affine_loop, ODD},
    {"affine.if", has_constant_constraint, SLIGHT},
    {"affine.if", is_decided, AN_OP},
    {"memref.subview", has_step_of_zero, SLIGHT},
    {"memref.reinterpret_cast", reaches_past_its_source, SUSPECT},
    {"scf.reduce", has_odd_reduction, WRONG},
};

typedef struct {
  size_t weight, plain_accesses;
  bool is_affine;
} Scales;

static MlirWalkResult weigh_op(MlirOperation op, void *argument) {
  Scales *scales = argument;
  const char *name = ir_op_name(op);
  scales->weight += AN_OP;
  for (size_t i = 0; i < COUNT_OF(oddities); i++)
    if (string_equal(name, oddities[i].op) && oddities[i].is_odd(op))
      scales->weight += oddities[i].weight;
  scales->is_affine |= string_starts_with(name, "affine.");
  scales->plain_accesses += op_affine_twin(op) != NULL;
  return MlirWalkResultAdvance;
}

// Among affine ops, an access that is not affine looks like the cause.
size_t weight_of_module(MlirOperation module) {
  Scales scales = {0};
  mlirOperationWalk(module, weigh_op, &scales, MlirWalkPreOrder);
  return scales.weight + (scales.is_affine ? SLIGHT * scales.plain_accesses : 0);
}
