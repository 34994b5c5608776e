// Changes to one op: erasing or bypassing it, and simplifying its operands and attributes.
#include "triage/reduce/edit.h"

#include <mlir-c/AffineExpr.h>
#include <mlir-c/AffineMap.h>

enum { MAX_REUSED = 12 };

static bool has_used_result(MlirOperation op) {
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++)
    if (value_is_used(mlirOperationGetResult(op, i)))
      return true;
  return false;
}

// What stands in for the results: distinct numbers, or 0, 1 or 2 throughout.
static unsigned erase_variants(MlirOperation op) {
  return op_is_terminator(op) ? 0 : has_used_result(op) ? 4 : 1;
}

static bool erase(Edit *edit, MlirOperation op, unsigned variant) {
  edit->numbers_differ = variant == 0;
  edit->number = variant ? variant - 1 : 7;
  edit_erase(edit, op);
  return true;
}

const Rule rule_erase = {erase_variants, erase};

static bool has_one_used_result(MlirOperation op) {
  return mlirOperationGetNumResults(op) == 1 && has_used_result(op);
}

static void replace(Edit *edit, MlirOperation op, MlirValue value) {
  mlirValueReplaceAllUsesOfWith(mlirOperationGetResult(op, 0), value);
  edit_erase(edit, op);
}

static unsigned bypass_variants(MlirOperation op) {
  return has_one_used_result(op) ? (unsigned)mlirOperationGetNumOperands(op) : 0;
}

// The operand may have another type: that is how a view or a cast goes. Users that cannot take it
// fail to verify.
static bool bypass(Edit *edit, MlirOperation op, unsigned variant) {
  MlirValue value = mlirOperationGetOperand(op, variant), result = mlirOperationGetResult(op, 0);
  if (mlirValueEqual(value, result) ||
      (variant && !mlirTypeEqual(mlirValueGetType(value), mlirValueGetType(result))))
    return false;
  replace(edit, op, value);
  return true;
}

const Rule rule_bypass = {bypass_variants, bypass};

static void push_if_typed(Values *values, MlirValue value, MlirType type) {
  if (mlirTypeEqual(mlirValueGetType(value), type))
    LIST_PUSH(*values, value);
}

static void push_block_values(MlirBlock block, MlirOperation until, MlirType type, Values *values) {
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(block); i++)
    push_if_typed(values, mlirBlockGetArgument(block, i), type);
  FOR_EACH_OP (op, block) {
    if (mlirOperationEqual(op, until))
      break;
    for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++)
      push_if_typed(values, mlirOperationGetResult(op, i), type);
  }
}

// Values of the type that surely dominate the op, outermost first.
static void push_earlier_values(MlirOperation op, MlirType type, Values *values) {
  MlirOperation parent = mlirOperationGetParentOperation(op);
  if (!ir_symbol_name(parent) && !ir_op_is(parent, "builtin.module"))
    push_earlier_values(parent, type, values);
  MlirBlock block = mlirOperationGetBlock(op);
  MlirBlock entry = mlirRegionGetFirstBlock(mlirBlockGetParentRegion(block));
  if (!mlirBlockEqual(block, entry))
    push_block_values(entry, op, type, values);
  push_block_values(block, op, type, values);
}

static Values earlier_values(MlirOperation op) {
  Values values = {0};
  if (has_one_used_result(op))
    push_earlier_values(op, mlirValueGetType(mlirOperationGetResult(op, 0)), &values);
  return values;
}

static unsigned reuse_variants(MlirOperation op) {
  Values values = earlier_values(op);
  unsigned count = values.count < MAX_REUSED ? (unsigned)values.count : MAX_REUSED;
  LIST_FREE(values);
  return count;
}

static bool reuse(Edit *edit, MlirOperation op, unsigned variant) {
  Values values = earlier_values(op);
  if (variant < values.count)
    replace(edit, op, values.items[values.count - 1 - variant]);
  LIST_FREE(values);
  return true;
}

const Rule rule_reuse = {reuse_variants, reuse};

// For each operand: 0, 1, or one of the earlier values.
enum { OPERAND_CHOICES = 2 + 4 };

static unsigned operand_variants(MlirOperation op) {
  return (unsigned)mlirOperationGetNumOperands(op) * OPERAND_CHOICES;
}

static bool change_operand(Edit *edit, MlirOperation op, unsigned variant) {
  (void)edit;
  unsigned index = variant / OPERAND_CHOICES, choice = variant % OPERAND_CHOICES;
  MlirValue old = mlirOperationGetOperand(op, index), value = {0};
  Values earlier = {0};
  if (choice < 2)
    value = edit_constant(op, mlirValueGetType(old), choice);
  else
    push_earlier_values(op, mlirValueGetType(old), &earlier);
  // Only a value from before the old one, so that operands drift towards the function's start.
  for (size_t i = 0; i < earlier.count && !mlirValueEqual(earlier.items[i], old); i++)
    value = i + 2 == choice ? earlier.items[i] : value;
  LIST_FREE(earlier);
  if (!mlirValueIsNull(value))
    mlirOperationSetOperand(op, index, value);
  return !mlirValueIsNull(value);
}

const Rule rule_constant_operand = {operand_variants, change_operand};

static unsigned attribute_variants(MlirOperation op) {
  return (unsigned)mlirOperationGetNumAttributes(op);
}

static bool is_among(MlirStringRef name, const char *const *names) {
  while (*names && !ir_ref_is(name, *names))
    names++;
  return *names != NULL;
}

static bool drop_attribute(Edit *edit, MlirOperation op, unsigned variant) {
  (void)edit;
  static const char *const required[] = {"value",         "map",       "sym_name",
                                         "function_type", "elem_type", "operandSegmentSizes",
                                         "dlti.dl_spec",  NULL};
  MlirStringRef name = mlirIdentifierStr(mlirOperationGetAttribute(op, variant).name);
  return !is_among(name, required) && mlirOperationRemoveAttributeByName(op, name);
}

const Rule rule_drop_attribute = {attribute_variants, drop_attribute};

static const char *dense_attribute_name(MlirOperation op) {
  static const char *const names[] = {"value", "initial_value", "initVal"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    MlirAttribute value = ir_attr(op, names[i]);
    if (!mlirAttributeIsNull(value) && mlirAttributeIsADenseElements(value) &&
        !mlirDenseElementsAttrIsSplat(value))
      return names[i];
  }
  return NULL;
}

static unsigned splat_variants(MlirOperation op) {
  return dense_attribute_name(op) ? 2 : 0;
}

// One value throughout lets the shape change later.
static bool splat(Edit *edit, MlirOperation op, unsigned variant) {
  (void)edit;
  const char *name = dense_attribute_name(op);
  MlirType type = mlirAttributeGetType(ir_attr(op, name)),
           element = mlirShapedTypeGetElementType(type);
  int64_t number = variant ? 0 : 9;
  MlirAttribute lane;
  if (mlirTypeIsAFloat(element))
    lane = mlirFloatAttrDoubleGet(mlirTypeGetContext(type), element, (double)number);
  else if (mlirTypeIsAIndex(element) ||
           (mlirTypeIsAInteger(element) && mlirIntegerTypeGetWidth(element) > 4))
    lane = mlirIntegerAttrGet(element, number);
  else
    return false;
  mlirOperationSetAttributeByName(op, ir_ref(name), mlirDenseElementsAttrSplatGet(type, lane));
  return true;
}

const Rule rule_splat = {splat_variants, splat};

// One of an op's affine maps, and where its operands lie.
typedef struct {
  const char *attribute;
  MlirAffineMap map;
  intptr_t first_operand, segment;
} MapSite;

static unsigned find_maps(MlirOperation op, MapSite sites[2]) {
  static const char *const names[] = {"map", "lowerBoundMap", "upperBoundMap"};
  unsigned count = 0;
  for (size_t i = 0;
       i < COUNT_OF(names) && count < 2 && string_starts_with(ir_op_name(op), "affine."); i++) {
    MlirAttribute attribute = ir_attr(op, names[i]);
    if (mlirAttributeIsNull(attribute) || !mlirAttributeIsAAffineMap(attribute))
      continue;
    MlirAffineMap map = mlirAffineMapAttrGetValue(attribute);
    intptr_t first = i == 0  ? mlirOperationGetNumOperands(op) - mlirAffineMapGetNumInputs(map)
                     : count ? mlirAffineMapGetNumInputs(sites[0].map)
                             : 0;
    sites[count] = (MapSite){names[i], map, first, count};
    count++;
  }
  return count;
}

// For each map: every input as 0 to 3, or every result as 0 to 3; then each result's parts.
enum {
  MAP_NUMBERS = 4,
  MAP_RESULTS = 3,
  RESULT_CHOICES = 4,
  MAP_CHOICES = 2 * MAP_NUMBERS + MAP_RESULTS * RESULT_CHOICES
};

static unsigned map_variants(MlirOperation op) {
  MapSite sites[2];
  return find_maps(op, sites) * MAP_CHOICES;
}

static MlirAffineExpr substitute(MlirAffineExpr expr, int64_t number) {
  if (mlirAffineExprIsAConstant(expr))
    return expr;
  if (!mlirAffineExprIsABinary(expr))
    return mlirAffineConstantExprGet(mlirAffineExprGetContext(expr), number);
  MlirAffineExpr (*combine)(MlirAffineExpr, MlirAffineExpr) =
      mlirAffineExprIsAAdd(expr)        ? mlirAffineAddExprGet
      : mlirAffineExprIsAMul(expr)      ? mlirAffineMulExprGet
      : mlirAffineExprIsAMod(expr)      ? mlirAffineModExprGet
      : mlirAffineExprIsAFloorDiv(expr) ? mlirAffineFloorDivExprGet
                                        : mlirAffineCeilDivExprGet;
  return combine(substitute(mlirAffineBinaryOpExprGetLHS(expr), number),
                 substitute(mlirAffineBinaryOpExprGetRHS(expr), number));
}

// Changes one result: to its left or right part, to 0, or by dropping it. Returns the new count.
static intptr_t change_result(MlirAffineExpr *results, intptr_t count, intptr_t index,
                              unsigned choice) {
  MlirAffineExpr *result = &results[index];
  if (choice == 3) {
    *result = results[count - 1];
    return count - 1;
  }
  if (choice == 2)
    *result = mlirAffineConstantExprGet(mlirAffineExprGetContext(*result), 0);
  else if (mlirAffineExprIsABinary(*result))
    *result =
        choice ? mlirAffineBinaryOpExprGetRHS(*result) : mlirAffineBinaryOpExprGetLHS(*result);
  return count;
}

static bool simplify_map(Edit *edit, MlirOperation op, unsigned variant) {
  (void)edit;
  MapSite sites[2] = {0};
  find_maps(op, sites);
  const MapSite *site = &sites[variant / MAP_CHOICES];
  unsigned choice = variant % MAP_CHOICES;
  MlirAffineExpr results[8];
  intptr_t count = mlirAffineMapGetNumResults(site->map),
           inputs = mlirAffineMapGetNumInputs(site->map);
  bool to_constants = choice < 2 * MAP_NUMBERS;
  intptr_t index = to_constants ? 0 : (choice - 2 * MAP_NUMBERS) / RESULT_CHOICES;
  if (count > (intptr_t)COUNT_OF(results) || (to_constants ? !inputs : index >= count))
    return false;
  MlirContext context = mlirOperationGetContext(op);
  for (intptr_t i = 0; i < count; i++) {
    results[i] = mlirAffineMapGetResult(site->map, i);
    if (to_constants)
      results[i] = choice < MAP_NUMBERS ? substitute(results[i], choice)
                                        : mlirAffineConstantExprGet(context, choice - MAP_NUMBERS);
  }
  if (!to_constants)
    count = change_result(results, count, index, choice % RESULT_CHOICES);
  for (intptr_t i = 0; to_constants && i < inputs; i++)
    edit_remove_operand(op, site->first_operand);
  if (to_constants)
    edit_adjust_segment(op, "operandSegmentSizes", site->segment, (int32_t)-inputs);
  MlirAffineMap map =
      mlirAffineMapGet(context, to_constants ? 0 : mlirAffineMapGetNumDims(site->map),
                       to_constants ? 0 : mlirAffineMapGetNumSymbols(site->map), count, results);
  mlirOperationSetAttributeByName(op, ir_ref(site->attribute), mlirAffineMapAttrGet(map));
  return !mlirAffineMapEqual(map, site->map);
}

const Rule rule_simplify_map = {map_variants, simplify_map};
