#include "oracle/program/affine_map.h"

#include <mlir-c/AffineExpr.h>

static AffineKind binary_kind(MlirAffineExpr source) {
  if (mlirAffineExprIsAAdd(source))
    return AFFINE_ADD;
  if (mlirAffineExprIsAMul(source))
    return AFFINE_MUL;
  if (mlirAffineExprIsAMod(source))
    return AFFINE_MOD;
  return mlirAffineExprIsAFloorDiv(source) ? AFFINE_FLOORDIV : AFFINE_CEILDIV;
}

static AffineExpr compile(Arena *arena, MlirAffineExpr source, unsigned dims, uint64_t *used) {
  if (mlirAffineExprIsAConstant(source))
    return (AffineExpr){.constant = mlirAffineConstantExprGetValue(source)};
  if (!mlirAffineExprIsABinary(source)) {
    unsigned input = mlirAffineExprIsADim(source) ? mlirAffineDimExprGetPosition(source)
                                                  : dims + mlirAffineSymbolExprGetPosition(source);
    *used |= 1ULL << input;
    return (AffineExpr){.input = input, .coefficient = 1};
  }
  AffineKind kind = binary_kind(source);
  AffineExpr left = compile(arena, mlirAffineBinaryOpExprGetLHS(source), dims, used);
  AffineExpr right = compile(arena, mlirAffineBinaryOpExprGetRHS(source), dims, used);
  if (left.kind == AFFINE_LINEAR && !left.constant && right.kind == AFFINE_LINEAR &&
      !right.coefficient) {
    if (kind == AFFINE_ADD)
      return (AffineExpr){
          .input = left.input, .coefficient = left.coefficient, .constant = right.constant};
    if (kind == AFFINE_MUL && left.coefficient == 1)
      return (AffineExpr){.input = left.input, .coefficient = right.constant};
  }
  return (AffineExpr){.kind = kind,
                      .left = arena_copy(arena, &left, sizeof left),
                      .right = arena_copy(arena, &right, sizeof right)};
}

const AffineMap *affine_compile_map(Arena *arena, MlirAffineMap source) {
  AffineMap map = {.input_count = mlirAffineMapGetNumInputs(source),
                   .result_count = mlirAffineMapGetNumResults(source)};
  if (map.input_count > MAX_AFFINE_INPUTS)
    return NULL;
  AffineExpr *results = ARENA_NEW(arena, AffineExpr, map.result_count);
  for (unsigned i = 0; i < map.result_count; i++)
    results[i] = compile(arena, mlirAffineMapGetResult(source, i), mlirAffineMapGetNumDims(source),
                         &map.used_inputs);
  map.results = results;
  map.is_identity = mlirAffineMapIsIdentity(source);
  return arena_copy(arena, &map, sizeof map);
}

const AffineMap *affine_compile_set(Arena *arena, MlirIntegerSet source) {
  AffineMap map = {.input_count = mlirIntegerSetGetNumInputs(source),
                   .result_count = mlirIntegerSetGetNumConstraints(source)};
  if (map.input_count > MAX_AFFINE_INPUTS)
    return NULL;
  AffineExpr *results = ARENA_NEW(arena, AffineExpr, map.result_count);
  bool *is_equality = ARENA_NEW(arena, bool, map.result_count);
  for (unsigned i = 0; i < map.result_count; i++) {
    results[i] = compile(arena, mlirIntegerSetGetConstraint(source, i),
                         mlirIntegerSetGetNumDims(source), &map.used_inputs);
    is_equality[i] = mlirIntegerSetIsConstraintEq(source, i);
  }
  map.results = results;
  map.is_equality = is_equality;
  return arena_copy(arena, &map, sizeof map);
}

int64_t affine_evaluate_binary(const AffineExpr *expr, const int64_t *inputs, AffineFault *fault) {
  int64_t left = affine_evaluate(expr->left, inputs, fault);
  int64_t right = affine_evaluate(expr->right, inputs, fault);
  if (expr->kind == AFFINE_ADD || expr->kind == AFFINE_MUL) {
    int64_t value;
    if (expr->kind == AFFINE_ADD ? __builtin_add_overflow(left, right, &value)
                                 : __builtin_mul_overflow(left, right, &value))
      *fault = AFFINE_OVERFLOW;
    return value;
  }
  if (right <= 0) {
    *fault = AFFINE_BAD_DIVISOR;
    return 0;
  }
  int64_t quotient = left / right, remainder = left % right;
  if (expr->kind == AFFINE_MOD)
    return remainder < 0 ? remainder + right : remainder;
  return expr->kind == AFFINE_FLOORDIV ? quotient - (remainder < 0) : quotient + (remainder > 0);
}
