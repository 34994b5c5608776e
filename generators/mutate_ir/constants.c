// Mutations of constants, bounds and subscripts.
#include "generators/mutate_ir/numbers.h"
#include "generators/mutate_ir/piece.h"
#include "support/shim.h"

#include <math.h>
#include <mlir-c/AffineMap.h>

// Counts the numbers and expressions that it visits, and changes the one at `target`.
typedef struct {
  NumberVisitor visitor;
  Mutation *mutation;
  MlirOperation op;
  size_t seen, target;
} Tweak;

static bool is_target(NumberVisitor *visitor) {
  Tweak *tweak = (Tweak *)visitor;
  return tweak->seen++ == tweak->target;
}

static int64_t tweak_size(NumberVisitor *visitor, int64_t number) {
  return is_target(visitor) ? mutation_number_near(((Tweak *)visitor)->mutation, number) : number;
}

static int64_t tweak_number(NumberVisitor *visitor, int64_t number) {
  static const int64_t edges[] = {INT8_MAX,  INT8_MIN,      UINT8_MAX,  INT16_MAX, INT32_MAX,
                                  INT32_MIN, 1 + INT64_MIN, UINT32_MAX, INT64_MAX, INT64_MIN};
  Tweak *tweak = (Tweak *)visitor;
  if (!is_target(visitor))
    return number;
  return shim_is_constant(tweak->op) && choices_chance(&tweak->mutation->choices, 15)
             ? edges[mutation_below(tweak->mutation, COUNT_OF(edges))]
             : mutation_number_near(tweak->mutation, number);
}

static MlirAttribute tweak_real(NumberVisitor *visitor, MlirAttribute real) {
  static const double usual[] = {0, 1, -1, 2, 0.5, -0.0, 3, 100, INFINITY, NAN};
  Mutation *mutation = ((Tweak *)visitor)->mutation;
  MlirType type = mlirAttributeGetType(real);
  if (!is_target(visitor) || mlirFloatTypeGetWidth(type) < 16) // those may lack infinities
    return real;
  return mlirFloatAttrDoubleGet(mutation->context, type,
                                usual[mutation_below(mutation, COUNT_OF(usual))]);
}

// The extent that the op's subscript must stay below, or 0.
static int64_t extent_at(MlirOperation op, intptr_t position) {
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op) && !shim_is_loop(op); i++) {
    MlirType type = mlirValueGetType(mlirOperationGetOperand(op, i));
    if (mlirTypeIsAMemRef(type) && position < mlirShapedTypeGetRank(type) &&
        !mlirShapedTypeIsDynamicDim(type, position))
      return mlirShapedTypeGetDimSize(type, position);
  }
  return 0;
}

static MlirAffineExpr keep_in_bounds(Mutation *mutation, MlirOperation op, intptr_t position,
                                     MlirAffineExpr subscript) {
  int64_t extent = extent_at(op, position);
  return extent && choices_chance(&mutation->choices, 35)
             ? mlirAffineModExprGet(subscript, mlirAffineConstantExprGet(mutation->context, extent))
             : subscript;
}

static MlirAffineExpr tweak_expression(NumberVisitor *visitor, MlirAffineExpr old,
                                       intptr_t position, intptr_t dims) {
  Tweak *tweak = (Tweak *)visitor;
  if (!is_target(visitor))
    return old;
  Mutation *mutation = tweak->mutation;
  MlirContext context = mutation->context;
  int number = choices_between(&mutation->choices, 1, 3);
  MlirAffineExpr small = mlirAffineConstantExprGet(context, number);
  MlirAffineExpr factor = mlirAffineConstantExprGet(context, number + 1);
  MlirAffineExpr minus = mlirAffineConstantExprGet(context, -1), changed;
  MlirAffineExpr dim =
      dims ? mlirAffineDimExprGet(context, (intptr_t)mutation_below(mutation, (size_t)dims))
           : small;
  int64_t extent = extent_at(tweak->op, position);
  switch (choices_below(&mutation->choices, 10)) {
  case 0: return mlirAffineConstantExprGet(context, number - 1);
  case 1: return mlirAffineModExprGet(old, factor);
  case 2: return mlirAffineFloorDivExprGet(old, factor);
  case 3: return mlirAffineCeilDivExprGet(old, factor);
  case 4:
    return mlirAffineAddExprGet(mlirAffineMulExprGet(old, minus),
                                extent ? mlirAffineConstantExprGet(context, extent - 1) : factor);
  case 5: changed = dim; break;
  case 6: changed = mlirAffineAddExprGet(old, dim); break;
  case 7: changed = mlirAffineMulExprGet(old, factor); break;
  case 8: changed = mlirAffineAddExprGet(old, minus); break;
  default: changed = mlirAffineAddExprGet(old, small); break;
  }
  return keep_in_bounds(mutation, tweak->op, position, changed);
}

// Returns how many numbers and expressions it saw, or 0 when the target would not change.
static size_t tweak_op(Mutation *mutation, MlirOperation op, size_t target) {
  Tweak tweak = {
      {tweak_size, tweak_number, tweak_real, tweak_expression, NULL}, mutation, op, 0, target};
  bool failed = false;
  AttributeList attributes = {0};
  mutation_list_attributes(op, &attributes);
  for (size_t i = 0; i < attributes.count && tweak.seen <= target; i++) {
    MlirAttribute changed = numbers_visit(&tweak.visitor, attributes.items[i]);
    failed = tweak.seen > target && !mutation_set_attribute(op, attributes.items[i], changed);
  }
  LIST_FREE(attributes);
  return failed ? 0 : tweak.seen;
}

// FIR's verifiers do not check a field's number, and its printers trust it. What an unknown op has
// beside its operands is mostly an enum, which only its own compiler could verify.
static bool may_tweak(MlirOperation op, bool is_bold) {
  return !string_starts_with(ir_op_name(op), "fir.") &&
         (is_bold || mutation_is_registered(op) || !mlirOperationGetNumOperands(op));
}

bool mutate_attribute(Mutation *mutation) {
  size_t count = mutation->ops.count, first = mutation_below(mutation, count);
  bool is_bold = choices_chance(&mutation->choices, 10);
  for (size_t i = 0; i < count; i++) {
    MlirOperation op = mutation->ops.items[(first + i) % count];
    size_t numbers = may_tweak(op, is_bold) ? tweak_op(mutation, op, SIZE_MAX) : 0;
    if (numbers)
      return tweak_op(mutation, op, mutation_below(mutation, numbers));
  }
  return false;
}

static bool ends_in_map_inputs(MlirOperation op) {
  MlirAttribute map = ir_attr(op, "map");
  return !mlirAttributeIsNull(map) && mlirAttributeIsAAffineMap(map) &&
         mlirAffineMapGetNumResults(mlirAffineMapAttrGetValue(map)) &&
         mlirAffineMapGetNumInputs(mlirAffineMapAttrGetValue(map)) <=
             mlirOperationGetNumOperands(op);
}

// Makes a subscript depend on one more value, such as another loop's variable.
bool mutate_map_input(Mutation *mutation) {
  MlirOperation op = mutation_pick(mutation, ends_in_map_inputs);
  if (mlirOperationIsNull(op))
    return false;
  MlirValue input =
      mutation_pick_value(mutation, op, mlirIndexTypeGet(mutation->context), (MlirValue){0}, false);
  if (mlirValueIsNull(input))
    return false;
  MlirAffineMap map = mlirAffineMapAttrGetValue(ir_attr(op, "map"));
  intptr_t dims = mlirAffineMapGetNumDims(map), symbols = mlirAffineMapGetNumSymbols(map);
  intptr_t count = mlirAffineMapGetNumResults(map), operand_count = mlirOperationGetNumOperands(op);
  MlirAffineExpr *results = xcalloc(count, sizeof *results);
  for (intptr_t i = 0; i < count; i++)
    results[i] = mlirAffineMapGetResult(map, i);
  intptr_t position = (intptr_t)mutation_below(mutation, (size_t)count);
  MlirAffineExpr dim = mlirAffineDimExprGet(mutation->context, dims);
  if (choices_chance(&mutation->choices, 40))
    dim = mlirAffineAddExprGet(results[position], dim);
  results[position] = keep_in_bounds(mutation, op, position, dim);
  map = mlirAffineMapGet(mutation->context, dims + 1, symbols, count, results);
  mlirOperationSetAttributeByName(op, ir_ref("map"), mlirAffineMapAttrGet(map));
  free(results);

  ValueList operands = {0};
  for (intptr_t i = 0; i <= operand_count; i++)
    LIST_PUSH(operands, i == operand_count - symbols
                            ? input
                            : mlirOperationGetOperand(op, i - (i > operand_count - symbols)));
  mlirOperationSetOperands(op, operand_count + 1, operands.items);
  LIST_FREE(operands);
  return true;
}

#define ARITH(op) "%n = arith.constant $P : $T\n" PIECE_EARLY "%r0 = arith." op " %v0, %n : $T"
#define LLVM(op) "%n = llvm.mlir.constant($P : $T) : $T\n%r0 = llvm." op " %v0, %n : $T"
static const Piece offsets[] = {
    {STYLE_MEMREF | STYLE_FIR, ARITH("addi"), 0},
    {STYLE_MEMREF | STYLE_FIR, ARITH("subi"), 0},
    {STYLE_MEMREF | STYLE_FIR, ARITH("muli"), 0},
    {STYLE_MEMREF | STYLE_FIR, ARITH("divsi"), 0},
    {STYLE_MEMREF | STYLE_FIR, ARITH("remui"), 0},
    {STYLE_MEMREF | STYLE_FIR, "%r0 = arith.addi %v0, %other : $T", 0},
    {STYLE_MEMREF | STYLE_FIR, "%r0 = arith.minui %v0, %other : $T", 0},
    {STYLE_LLVM, LLVM("add"), 0},
    {STYLE_LLVM, LLVM("urem"), 0},
};
static const Piece affine_offsets[] = {
    {STYLE_AFFINE, "%r0 = affine.apply affine_map<(d0) -> (d0 + $P)>(%v0)", 0},
    {STYLE_AFFINE, "%r0 = affine.apply affine_map<(d0) -> (d0 floordiv $P)>(%v0)", 0},
    {STYLE_AFFINE, "%r0 = affine.apply affine_map<(d0) -> (d0 mod $P)>(%v0)", 0},
};

static bool has_integer_operand(MlirOperation op) {
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); i++)
    if (mutation_is_integer(mlirValueGetType(mlirOperationGetOperand(op, i))))
      return mutation_is_place(op);
  return false;
}

// For one user alone, as when a loop's bound changes and not the size that it shares.
bool mutate_integer_operand(Mutation *mutation) {
  MlirOperation op = mutation_pick(mutation, has_integer_operand);
  if (mlirOperationIsNull(op))
    return false;
  intptr_t count = mlirOperationGetNumOperands(op);
  intptr_t index = (intptr_t)mutation_below(mutation, (size_t)count);
  while (!mutation_is_integer(mlirValueGetType(mlirOperationGetOperand(op, index))))
    index = (index + 1) % count;
  PieceUse use = {.count = 1, .values = {mlirOperationGetOperand(op, index)}};
  MlirType type = mlirValueGetType(use.values[0]);
  MlirAttribute constant = {0};
  if (mlirValueIsAOpResult(use.values[0]) && shim_is_constant(mlirOpResultGetOwner(use.values[0])))
    constant = ir_attr(mlirOpResultGetOwner(use.values[0]), "value");
  if (!mlirAttributeIsNull(constant) && mlirAttributeIsAInteger(constant) &&
      !choices_chance(&mutation->choices, 20))
    use.results[0] = mutation_constant(
        mutation, type, mutation_number_near(mutation, (int64_t)shim_scalar_bits(constant).low));
  else if (mlirTypeIsAIndex(type) && string_starts_with(ir_op_name(op), "affine."))
    piece_insert(mutation, affine_offsets, COUNT_OF(affine_offsets), op, &use);
  else
    piece_insert(mutation, offsets, COUNT_OF(offsets), op, &use);
  if (!mlirValueIsNull(use.results[0]))
    mlirOperationSetOperand(op, index, use.results[0]);
  return !mlirValueIsNull(use.results[0]);
}
