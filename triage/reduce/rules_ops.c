// Changes to one op: erasing or bypassing it, and simplifying its operands and attributes.
#include "triage/reduce/edit.h"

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

const Rule rule_erase = {.variants = erase_variants, .apply = erase};

// An op with up to this many of those that follow it.
enum { MAX_FOLLOWERS = 3 };

static unsigned run_variants(MlirOperation op) {
  unsigned followers = 0;
  while (followers < MAX_FOLLOWERS && !op_is_terminator(op) &&
         !mlirOperationIsNull(op = mlirOperationGetNextInBlock(op)) && !op_is_terminator(op))
    followers++;
  return followers;
}

// A pass that walks a hash table of ops may fail only with certain numbers of them before.
static bool erase_run(Edit *edit, MlirOperation op, unsigned variant) {
  MlirOperation run[1 + MAX_FOLLOWERS] = {op};
  size_t count = 1;
  for (; count < variant + 2 && count < COUNT_OF(run); count++)
    run[count] = mlirOperationGetNextInBlock(run[count - 1]);
  while (count)
    edit_erase(edit, run[--count]);
  return true;
}

const Rule rule_erase_run = {.variants = run_variants, .apply = erase_run};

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
  bool changes_type = !mlirTypeEqual(mlirValueGetType(value), mlirValueGetType(result));
  if (mlirValueEqual(value, result) || (changes_type && variant) ||
      !value_may_replace(value, result))
    return false;
  replace(edit, op, value);
  return true;
}

const Rule rule_bypass = {.variants = bypass_variants, .apply = bypass, .retypes = true};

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

const Rule rule_reuse = {.variants = reuse_variants, .apply = reuse};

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

const Rule rule_constant_operand = {.variants = operand_variants, .apply = change_operand};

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
                                         "dlti.dl_spec",  "callee",    NULL};
  MlirStringRef name = mlirIdentifierStr(mlirOperationGetAttribute(op, variant).name);
  return !is_among(name, required) && mlirOperationRemoveAttributeByName(op, name);
}

const Rule rule_drop_attribute = {.variants = attribute_variants, .apply = drop_attribute};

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

const Rule rule_splat = {.variants = splat_variants, .apply = splat};
