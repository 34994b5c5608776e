// Changes to the affine maps of accesses and loop bounds.
#include "triage/reduce/edit.h"

#include <mlir-c/AffineExpr.h>
#include <mlir-c/AffineMap.h>

enum { MAX_MAP_SIZE = 16 }; // inputs or results; a larger map is left alone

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
    if (mlirAffineMapGetNumInputs(map) > MAX_MAP_SIZE ||
        mlirAffineMapGetNumResults(map) > MAX_MAP_SIZE)
      break;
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

// Puts numbers in place of the inputs: dimensions first, then symbols.
static MlirAffineExpr substitute(MlirAffineExpr expr, const int64_t *numbers, intptr_t dims) {
  if (mlirAffineExprIsAConstant(expr))
    return expr;
  if (!mlirAffineExprIsABinary(expr))
    return mlirAffineConstantExprGet(
        mlirAffineExprGetContext(expr),
        numbers[mlirAffineExprIsADim(expr) ? mlirAffineDimExprGetPosition(expr)
                                           : dims + mlirAffineSymbolExprGetPosition(expr)]);
  MlirAffineExpr (*combine)(MlirAffineExpr, MlirAffineExpr) =
      mlirAffineExprIsAAdd(expr)        ? mlirAffineAddExprGet
      : mlirAffineExprIsAMul(expr)      ? mlirAffineMulExprGet
      : mlirAffineExprIsAMod(expr)      ? mlirAffineModExprGet
      : mlirAffineExprIsAFloorDiv(expr) ? mlirAffineFloorDivExprGet
                                        : mlirAffineCeilDivExprGet;
  return combine(substitute(mlirAffineBinaryOpExprGetLHS(expr), numbers, dims),
                 substitute(mlirAffineBinaryOpExprGetRHS(expr), numbers, dims));
}

// Gives the op a map with these results. Unless they use the inputs, those go.
static void set_results(MlirOperation op, const MapSite *site, MlirAffineExpr *results,
                        intptr_t count, bool keeps_inputs) {
  intptr_t dropped = keeps_inputs ? 0 : mlirAffineMapGetNumInputs(site->map);
  for (intptr_t i = 0; i < dropped; i++)
    edit_remove_operand(op, site->first_operand);
  edit_adjust_segment(op, "operandSegmentSizes", site->segment, (int32_t)-dropped);
  MlirAffineMap map = mlirAffineMapGet(
      mlirOperationGetContext(op), keeps_inputs ? mlirAffineMapGetNumDims(site->map) : 0,
      keeps_inputs ? mlirAffineMapGetNumSymbols(site->map) : 0, count, results);
  mlirOperationSetAttributeByName(op, ir_ref(site->attribute), mlirAffineMapAttrGet(map));
}

static void set_inputs(MlirOperation op, const MapSite *site, const int64_t *numbers) {
  MlirAffineExpr results[MAX_MAP_SIZE];
  for (intptr_t i = 0; i < mlirAffineMapGetNumResults(site->map); i++)
    results[i] = substitute(mlirAffineMapGetResult(site->map, i), numbers,
                            mlirAffineMapGetNumDims(site->map));
  set_results(op, site, results, mlirAffineMapGetNumResults(site->map), false);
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
  intptr_t count = mlirAffineMapGetNumResults(site->map);
  int64_t numbers[MAX_MAP_SIZE];
  MlirAffineExpr results[MAX_MAP_SIZE];
  for (intptr_t i = 0; i < MAX_MAP_SIZE; i++) {
    numbers[i] = choice % MAP_NUMBERS;
    results[i] = i < count && choice >= 2 * MAP_NUMBERS
                     ? mlirAffineMapGetResult(site->map, i)
                     : mlirAffineConstantExprGet(mlirOperationGetContext(op), numbers[i]);
  }
  intptr_t index = ((intptr_t)choice - 2 * MAP_NUMBERS) / RESULT_CHOICES;
  if (choice < 2 * MAP_NUMBERS ? !mlirAffineMapGetNumInputs(site->map) : index >= count)
    return false;
  if (choice < MAP_NUMBERS)
    set_inputs(op, site, numbers);
  else if (choice < 2 * MAP_NUMBERS)
    set_results(op, site, results, count, false);
  else
    set_results(op, site, results, change_result(results, count, index, choice % RESULT_CHOICES),
                true);
  return true;
}

const Rule rule_simplify_map = {map_variants, simplify_map};

static bool fold_constant_inputs(MlirOperation op, const MapSite *site) {
  int64_t numbers[MAX_MAP_SIZE];
  intptr_t count = mlirAffineMapGetNumInputs(site->map);
  for (intptr_t i = 0; i < count; i++) {
    MlirValue input = mlirOperationGetOperand(op, site->first_operand + i);
    if (!mlirValueIsAOpResult(input) || !ir_op_is(mlirOpResultGetOwner(input), "arith.constant"))
      return false;
    numbers[i] = mlirIntegerAttrGetValueInt(ir_attr(mlirOpResultGetOwner(input), "value"));
  }
  if (count)
    set_inputs(op, site, numbers);
  return count > 0;
}

static unsigned fold_variants(MlirOperation op) {
  return op_is_function(op);
}

// In the whole function at once, since a pass may need two accesses to be spelled alike.
static bool fold_into_maps(Edit *edit, MlirOperation function, unsigned variant) {
  (void)edit;
  (void)variant;
  Ops ops = {0};
  ops_list(function, &ops);
  bool folded = false;
  for (size_t i = 0; i < ops.count; i++) {
    MapSite sites[2];
    for (unsigned site = find_maps(ops.items[i], sites); site-- > 0;)
      folded |= fold_constant_inputs(ops.items[i], &sites[site]);
  }
  LIST_FREE(ops);
  return folded;
}

const Rule rule_fold_into_maps = {fold_variants, fold_into_maps};
