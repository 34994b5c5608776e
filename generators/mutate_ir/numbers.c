#include "generators/mutate_ir/numbers.h"

#include "generators/mutate_ir/mutation.h"
#include "support/shim.h"

#include <mlir-c/AffineMap.h>
#include <mlir-c/IntegerSet.h>

enum { MOST_ELEMENTS = 64 };

static int64_t visit_integer(NumberVisitor *visitor, bool is_size, int64_t number) {
  int64_t (*visit)(NumberVisitor *, int64_t) = is_size ? visitor->on_size : visitor->on_number;
  // These two mark an entry that is an operand.
  return visit && number != INT64_MIN && number != INT32_MIN ? visit(visitor, number) : number;
}

static MlirAffineExpr visit_constants(NumberVisitor *visitor, MlirAffineExpr expression) {
  if (mlirAffineExprIsAConstant(expression))
    return mlirAffineConstantExprGet(
        mlirAffineExprGetContext(expression),
        visit_integer(visitor, true, mlirAffineConstantExprGetValue(expression)));
  if (!mlirAffineExprIsABinary(expression))
    return expression;
  MlirAffineExpr left = visit_constants(visitor, mlirAffineBinaryOpExprGetLHS(expression));
  MlirAffineExpr old = mlirAffineBinaryOpExprGetRHS(expression);
  MlirAffineExpr right = visit_constants(visitor, old);
  if (mlirAffineExprIsAAdd(expression))
    return mlirAffineAddExprGet(left, right);
  if (mlirAffineExprIsAMul(expression))
    return mlirAffineMulExprGet(left, right);
  if (mlirAffineExprIsAConstant(right) && mlirAffineConstantExprGetValue(right) < 1)
    right = old; // a divisor must be positive
  return (mlirAffineExprIsAMod(expression)        ? mlirAffineModExprGet
          : mlirAffineExprIsAFloorDiv(expression) ? mlirAffineFloorDivExprGet
                                                  : mlirAffineCeilDivExprGet)(left, right);
}

static MlirAffineExpr visit_expression(NumberVisitor *visitor, MlirAffineExpr expression,
                                       intptr_t position, intptr_t dims) {
  expression = visit_constants(visitor, expression);
  return visitor->on_expression ? visitor->on_expression(visitor, expression, position, dims)
                                : expression;
}

static MlirAttribute visit_map(NumberVisitor *visitor, MlirAffineMap map) {
  intptr_t count = mlirAffineMapGetNumResults(map), dims = mlirAffineMapGetNumDims(map);
  MlirAffineExpr *results = xcalloc(count + 1, sizeof *results);
  for (intptr_t i = 0; i < count; i++)
    results[i] = visit_expression(visitor, mlirAffineMapGetResult(map, i), i, dims);
  map = mlirAffineMapGet(mlirAffineMapGetContext(map), dims, mlirAffineMapGetNumSymbols(map), count,
                         results);
  free(results);
  return mlirAffineMapAttrGet(map);
}

static MlirAttribute visit_set(NumberVisitor *visitor, MlirIntegerSet set) {
  intptr_t count = mlirIntegerSetGetNumConstraints(set), dims = mlirIntegerSetGetNumDims(set);
  MlirAffineExpr *constraints = xcalloc(count + 1, sizeof *constraints);
  bool *equalities = xcalloc(count + 1, sizeof *equalities);
  for (intptr_t i = 0; i < count; i++) {
    constraints[i] = visit_expression(visitor, mlirIntegerSetGetConstraint(set, i), i, dims);
    equalities[i] = mlirIntegerSetIsConstraintEq(set, i);
  }
  set = mlirIntegerSetGet(mlirIntegerSetGetContext(set), dims, mlirIntegerSetGetNumSymbols(set),
                          count, constraints, equalities);
  free(constraints);
  free(equalities);
  return mlirIntegerSetAttrGet(set);
}

static MlirAttribute visit_scalar(NumberVisitor *visitor, MlirAttribute scalar) {
  MlirType type = mlirAttributeGetType(scalar);
  if (mlirAttributeIsAFloat(scalar))
    return visitor->on_real ? visitor->on_real(visitor, scalar) : scalar;
  unsigned width = mlirTypeIsAIndex(type) ? 64 : mlirIntegerTypeGetWidth(type);
  if (!width || width > 64)
    return scalar;
  int64_t old = (int64_t)(shim_scalar_bits(scalar).low << (64 - width)) >> (64 - width);
  int64_t number = visit_integer(visitor, mlirTypeIsAIndex(type), old);
  if (width == 1 && number != old)
    number = !old;
  return shim_scalar_attr(type, (ShimBits){(uint64_t)number, 0});
}

static MlirAttribute visit_elements(NumberVisitor *visitor, MlirAttribute dense) {
  MlirType type = mlirAttributeGetType(dense), element = mlirShapedTypeGetElementType(type);
  int64_t count = mlirElementsAttrGetNumElements(dense);
  bool is_splat = mlirDenseElementsAttrIsSplat(dense);
  if (!count || (count > MOST_ELEMENTS && !is_splat) ||
      !(mutation_is_integer(element) || mlirTypeIsAFloat(element)))
    return dense;
  MlirAttribute elements[MOST_ELEMENTS];
  count = is_splat ? 1 : count;
  for (int64_t i = 0; i < count; i++)
    elements[i] = visit_scalar(visitor, shim_scalar_attr(element, shim_dense_bits(dense, i)));
  return mlirDenseElementsAttrGet(type, count, elements);
}

static MlirAttribute visit_dense_array(NumberVisitor *visitor, MlirAttribute array) {
  MlirContext context = mlirAttributeGetContext(array);
  intptr_t count = mlirDenseArrayGetNumElements(array);
  bool is_wide = mlirAttributeIsADenseI64Array(array);
  int64_t wide[MOST_ELEMENTS];
  int32_t narrow[MOST_ELEMENTS];
  if (count > MOST_ELEMENTS)
    return array;
  for (intptr_t i = 0; i < count; i++) {
    wide[i] = visit_integer(visitor, is_wide,
                            is_wide ? mlirDenseI64ArrayGetElement(array, i)
                                    : mlirDenseI32ArrayGetElement(array, i));
    narrow[i] = (int32_t)wide[i];
  }
  return is_wide ? mlirDenseI64ArrayGet(context, count, wide)
                 : mlirDenseI32ArrayGet(context, count, narrow);
}

static MlirAttribute visit(NumberVisitor *visitor, MlirAttribute attribute) {
  if (mlirAttributeIsAInteger(attribute) || mlirAttributeIsAFloat(attribute))
    return visit_scalar(visitor, attribute);
  if (mlirAttributeIsAAffineMap(attribute))
    return visit_map(visitor, mlirAffineMapAttrGetValue(attribute));
  if (mlirAttributeIsAIntegerSet(attribute))
    return visit_set(visitor, mlirIntegerSetAttrGetValue(attribute));
  if (mlirAttributeIsADenseElements(attribute))
    return visit_elements(visitor, attribute);
  if (mlirAttributeIsADenseI64Array(attribute) || mlirAttributeIsADenseI32Array(attribute))
    return visit_dense_array(visitor, attribute);
  if (mlirAttributeIsAType(attribute) && visitor->on_type)
    return mlirTypeAttrGet(visitor->on_type(visitor, mlirTypeAttrGetValue(attribute)));
  if (!mlirAttributeIsAArray(attribute) || mlirArrayAttrGetNumElements(attribute) > MOST_ELEMENTS)
    return attribute;
  MlirAttribute elements[MOST_ELEMENTS];
  intptr_t count = mlirArrayAttrGetNumElements(attribute);
  for (intptr_t i = 0; i < count; i++)
    elements[i] = visit(visitor, mlirArrayAttrGetElement(attribute, i));
  return mlirArrayAttrGet(mlirAttributeGetContext(attribute), count, elements);
}

MlirAttribute numbers_visit(NumberVisitor *visitor, MlirNamedAttribute named) {
  static const char *const layouts[] = {"egment",       "Groups",        "_sizes",
                                        "_offsets",     "reassociation", "permutation_map",
                                        "indexing_maps"};
  const char *name = mlirIdentifierStr(named.name).data;
  for (size_t i = 0; !string_starts_with(name, "static_") && i < COUNT_OF(layouts); i++)
    if (strstr(name, layouts[i]))
      return named.attribute;
  return visit(visitor, named.attribute);
}
