// Changes to the affine maps of accesses and loop bounds, and to the integer sets of conditionals.
#include "support/shim.h"
#include "triage/reduce/edit.h"

#include <mlir-c/AffineExpr.h>
#include <mlir-c/AffineMap.h>
#include <mlir-c/IntegerSet.h>

enum { MAX_FORMULA_SIZE = 16 }; // inputs or results; a larger one is left alone

// One of an op's maps or its set, taken apart, and where its operands lie.
typedef struct {
  const char *attribute;
  intptr_t first_operand, segment;
  intptr_t dims, inputs; // the symbols come after the dimensions
  intptr_t count;
  MlirAffineExpr results[MAX_FORMULA_SIZE]; // or constraints
  bool is_set, is_equality[MAX_FORMULA_SIZE];
} Formula;

static bool read_map(MlirAffineMap map, Formula *formula) {
  formula->dims = mlirAffineMapGetNumDims(map);
  formula->inputs = mlirAffineMapGetNumInputs(map);
  formula->count = mlirAffineMapGetNumResults(map);
  for (intptr_t i = 0; i < formula->count && i < MAX_FORMULA_SIZE; i++)
    formula->results[i] = mlirAffineMapGetResult(map, i);
  return formula->inputs <= MAX_FORMULA_SIZE && formula->count <= MAX_FORMULA_SIZE;
}

static bool read_set(MlirIntegerSet set, Formula *formula) {
  formula->is_set = true;
  formula->dims = mlirIntegerSetGetNumDims(set);
  formula->inputs = mlirIntegerSetGetNumInputs(set);
  formula->count = mlirIntegerSetGetNumConstraints(set);
  for (intptr_t i = 0; i < formula->count && i < MAX_FORMULA_SIZE; i++) {
    formula->results[i] = mlirIntegerSetGetConstraint(set, i);
    formula->is_equality[i] = mlirIntegerSetIsConstraintEq(set, i);
  }
  return formula->inputs <= MAX_FORMULA_SIZE && formula->count <= MAX_FORMULA_SIZE;
}

// A loop's operands start with those of its bounds; any other op's end with its formula's.
static unsigned find_formulas(MlirOperation op, Formula formulas[2]) {
  static const char *const names[] = {"map", "condition", "lowerBoundMap", "upperBoundMap"};
  enum { FIRST_BOUND = 2 };
  unsigned count = 0;
  for (size_t i = 0;
       i < COUNT_OF(names) && count < 2 && string_starts_with(ir_op_name(op), "affine."); i++) {
    MlirAttribute attribute = ir_attr(op, names[i]);
    if (mlirAttributeIsNull(attribute))
      continue;
    Formula *formula = &formulas[count];
    *formula = (Formula){.attribute = names[i], .segment = count};
    if (mlirAttributeIsAAffineMap(attribute)
            ? !read_map(mlirAffineMapAttrGetValue(attribute), formula)
            : !mlirAttributeIsAIntegerSet(attribute) ||
                  !read_set(mlirIntegerSetAttrGetValue(attribute), formula))
      break;
    formula->first_operand = i < FIRST_BOUND ? mlirOperationGetNumOperands(op) - formula->inputs
                             : count         ? formulas[0].inputs
                                             : 0;
    count++;
  }
  return count;
}

// Requires a dimension or a symbol.
static intptr_t input_index(MlirAffineExpr expr, intptr_t dims) {
  return mlirAffineExprIsADim(expr) ? mlirAffineDimExprGetPosition(expr)
                                    : dims + mlirAffineSymbolExprGetPosition(expr);
}

// Puts the number in the place of one input, and renumbers the inputs after it.
static MlirAffineExpr substitute(MlirAffineExpr expr, intptr_t dims, intptr_t input,
                                 int64_t number) {
  MlirContext context = mlirAffineExprGetContext(expr);
  if (mlirAffineExprIsAConstant(expr))
    return expr;
  if (!mlirAffineExprIsABinary(expr)) {
    bool is_dim = mlirAffineExprIsADim(expr);
    intptr_t own = input_index(expr, dims);
    if (own == input)
      return mlirAffineConstantExprGet(context, number);
    if (own < input || is_dim != (input < dims))
      return expr;
    return is_dim ? mlirAffineDimExprGet(context, own - 1)
                  : mlirAffineSymbolExprGet(context, own - dims - 1);
  }
  MlirAffineExpr (*combine)(MlirAffineExpr, MlirAffineExpr) =
      mlirAffineExprIsAAdd(expr)        ? mlirAffineAddExprGet
      : mlirAffineExprIsAMul(expr)      ? mlirAffineMulExprGet
      : mlirAffineExprIsAMod(expr)      ? mlirAffineModExprGet
      : mlirAffineExprIsAFloorDiv(expr) ? mlirAffineFloorDivExprGet
                                        : mlirAffineCeilDivExprGet;
  return combine(substitute(mlirAffineBinaryOpExprGetLHS(expr), dims, input, number),
                 substitute(mlirAffineBinaryOpExprGetRHS(expr), dims, input, number));
}

static void fix_input(MlirOperation op, Formula *formula, intptr_t input, int64_t number) {
  for (intptr_t i = 0; i < formula->count; i++)
    formula->results[i] = substitute(formula->results[i], formula->dims, input, number);
  formula->dims -= input < formula->dims;
  formula->inputs--;
  edit_remove_operand(op, formula->first_operand + input);
  edit_adjust_segment(op, "operandSegmentSizes", formula->segment, -1);
}

static bool mentions(MlirAffineExpr expr, intptr_t dims, intptr_t input) {
  if (mlirAffineExprIsABinary(expr))
    return mentions(mlirAffineBinaryOpExprGetLHS(expr), dims, input) ||
           mentions(mlirAffineBinaryOpExprGetRHS(expr), dims, input);
  return !mlirAffineExprIsAConstant(expr) && input_index(expr, dims) == input;
}

static bool uses_input(const Formula *formula, intptr_t input) {
  for (intptr_t i = 0; i < formula->count; i++)
    if (mentions(formula->results[i], formula->dims, input))
      return true;
  return false;
}

// Unused inputs go, since an access's usual form cannot spell them.
static void write_formula(MlirOperation op, Formula *formula) {
  MlirContext context = mlirOperationGetContext(op);
  for (intptr_t i = formula->inputs; i-- > 0;)
    if (!uses_input(formula, i))
      fix_input(op, formula, i, 0);
  intptr_t symbols = formula->inputs - formula->dims;
  mlirOperationSetAttributeByName(
      op, ir_ref(formula->attribute),
      formula->is_set
          ? mlirIntegerSetAttrGet(mlirIntegerSetGet(context, formula->dims, symbols, formula->count,
                                                    formula->results, formula->is_equality))
          : mlirAffineMapAttrGet(mlirAffineMapGet(context, formula->dims, symbols, formula->count,
                                                  formula->results)));
}

static void drop_result(Formula *formula, intptr_t index) {
  for (formula->count--; index < formula->count; index++) {
    formula->results[index] = formula->results[index + 1];
    formula->is_equality[index] = formula->is_equality[index + 1];
  }
}

// The choices for a formula, in this order: every input as 0 to 3, every result as 0 to 3, then for
// each result one of the following, and for each input 0 or 1.
enum { TO_LEFT_PART, TO_RIGHT_PART, TO_ZERO, TO_NOTHING, RESULT_CHOICES };
enum { NUMBERS = 4, WHOLE_CHOICES = 2 * NUMBERS, INPUT_CHOICES = 2 };

static unsigned choice_count(const Formula *formula) {
  return (unsigned)(WHOLE_CHOICES + formula->count * RESULT_CHOICES +
                    formula->inputs * INPUT_CHOICES);
}

static unsigned formula_variants(MlirOperation op) {
  Formula formulas[2];
  unsigned variants = 0;
  for (unsigned i = find_formulas(op, formulas); i-- > 0;)
    variants += choice_count(&formulas[i]);
  return variants;
}

static bool change_whole(MlirOperation op, Formula *formula, unsigned choice) {
  bool has_inputs = formula->inputs > 0;
  while (formula->inputs)
    fix_input(op, formula, 0, choice % NUMBERS);
  for (intptr_t i = 0; choice >= NUMBERS && i < formula->count; i++)
    formula->results[i] = mlirAffineConstantExprGet(mlirOperationGetContext(op), choice % NUMBERS);
  return has_inputs;
}

static bool change_result(Formula *formula, intptr_t index, unsigned choice) {
  MlirAffineExpr *result = &formula->results[index];
  if (choice == TO_NOTHING)
    drop_result(formula, index);
  else if (choice == TO_ZERO)
    *result = mlirAffineConstantExprGet(mlirAffineExprGetContext(*result), 0);
  else if (!mlirAffineExprIsABinary(*result))
    return false;
  else
    *result = choice == TO_LEFT_PART ? mlirAffineBinaryOpExprGetLHS(*result)
                                     : mlirAffineBinaryOpExprGetRHS(*result);
  return formula->count > 0;
}

static bool simplify_formula(Edit *edit, MlirOperation op, unsigned choice) {
  (void)edit;
  Formula formulas[2] = {0}, *formula = formulas;
  find_formulas(op, formulas);
  if (choice >= choice_count(formula))
    choice -= choice_count(formula++);
  unsigned first_for_inputs = WHOLE_CHOICES + (unsigned)formula->count * RESULT_CHOICES;
  bool applies = true;
  if (choice < WHOLE_CHOICES)
    applies = change_whole(op, formula, choice);
  else if (choice < first_for_inputs)
    applies = change_result(formula, (choice - WHOLE_CHOICES) / RESULT_CHOICES,
                            (choice - WHOLE_CHOICES) % RESULT_CHOICES);
  else
    fix_input(op, formula, (choice - first_for_inputs) / INPUT_CHOICES,
              (choice - first_for_inputs) % INPUT_CHOICES);
  if (applies)
    write_formula(op, formula);
  return applies;
}

const Rule rule_simplify_map = {.variants = formula_variants, .apply = simplify_formula};

bool edit_drop_subscript(MlirOperation access, intptr_t dimension) {
  Formula formulas[2];
  if (find_formulas(access, formulas) != 1 || formulas->is_set || dimension >= formulas->count)
    return false;
  drop_result(formulas, dimension);
  write_formula(access, formulas);
  return true;
}

static bool fold_constant_inputs(MlirOperation op, Formula *formula) {
  intptr_t before = formula->inputs;
  int64_t number;
  for (intptr_t i = before; i-- > 0;)
    if (value_is_index_constant(mlirOperationGetOperand(op, formula->first_operand + i), &number))
      fix_input(op, formula, i, number);
  if (formula->inputs == before)
    return false;
  write_formula(op, formula);
  return true;
}

static bool fold_constant_apply(Edit *edit, MlirOperation op) {
  int64_t number;
  if (!ir_op_is(op, "affine.apply") || !op_has_constant_map(op, "map", &number))
    return false;
  MlirValue result = mlirOperationGetResult(op, 0);
  mlirValueReplaceAllUsesOfWith(result, edit_constant(op, mlirValueGetType(result), number));
  edit_erase(edit, op);
  return true;
}

static unsigned fold_variants(MlirOperation op) {
  return op_is_function(op);
}

// In the whole function at once, since a pass may need two accesses to be spelled alike.
static bool fold_into_maps(Edit *edit, MlirOperation function, unsigned variant) {
  (void)variant;
  Ops ops = {0};
  ops_list(function, &ops);
  bool folded = false;
  for (size_t i = 0; i < ops.count; i++) {
    Formula formulas[2];
    for (unsigned j = find_formulas(ops.items[i], formulas); j-- > 0;)
      folded |= fold_constant_inputs(ops.items[i], &formulas[j]);
    folded |= fold_constant_apply(edit, ops.items[i]);
  }
  LIST_FREE(ops);
  return folded;
}

const Rule rule_fold_into_maps = {.variants = fold_variants, .apply = fold_into_maps};

static unsigned affine_variants(MlirOperation op) {
  return op_affine_twin(op) != NULL;
}

static bool make_affine(Edit *edit, MlirOperation op, unsigned variant) {
  (void)variant;
  MlirContext context = mlirOperationGetContext(op);
  Values operands = {0};
  op_operands(op, &operands);
  bool is_load = mlirOperationGetNumResults(op) > 0;
  MlirType type = is_load ? mlirValueGetType(mlirOperationGetResult(op, 0)) : (MlirType){0};
  MlirAffineMap identity =
      mlirAffineMapMultiDimIdentityGet(context, (intptr_t)operands.count - (is_load ? 1 : 2));
  MlirNamedAttribute map = {mlirIdentifierGet(context, ir_ref("map")),
                            mlirAffineMapAttrGet(identity)};
  MlirOperation twin =
      shim_create_op(&(ShimOpParts){.name = shim_op_name(context, ir_ref(op_affine_twin(op))),
                                    .location = mlirOperationGetLocation(op),
                                    .results = &type,
                                    .result_count = is_load,
                                    .operands = operands.items,
                                    .operand_count = (unsigned)operands.count,
                                    .attributes = &map,
                                    .attribute_count = 1});
  LIST_FREE(operands);
  mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(op), op, twin);
  if (is_load)
    mlirValueReplaceAllUsesOfWith(mlirOperationGetResult(op, 0), mlirOperationGetResult(twin, 0));
  edit_erase(edit, op);
  return true;
}

const Rule rule_make_affine = {.variants = affine_variants, .apply = make_affine};
