// Changes to a memref type wherever it stands, along with the ops that index and allocate it.
#include "triage/reduce/flow.h"
#include "triage/reduce/function_type.h"

#include <mlir-c/AffineMap.h>

enum { MAX_RANK = 8, USUAL_EXTENT = 4 };

typedef struct {
  MlirType from, to;
} Retyping;

// A memref type, taken apart.
typedef struct {
  MlirType element;
  intptr_t rank;
  int64_t shape[MAX_RANK];
  MlirAttribute layout, space; // may be null
} Memref;

static Memref memref_of(MlirType type) {
  Memref memref = {.element = mlirShapedTypeGetElementType(type),
                   .rank = mlirShapedTypeGetRank(type),
                   .space = mlirMemRefTypeGetMemorySpace(type)};
  for (intptr_t i = 0; i < memref.rank; i++)
    memref.shape[i] = mlirShapedTypeGetDimSize(type, i);
  MlirAttribute layout = mlirMemRefTypeGetLayout(type);
  if (!mlirAttributeIsAAffineMap(layout) ||
      !mlirAffineMapIsIdentity(mlirAffineMapAttrGetValue(layout)))
    memref.layout = layout;
  return memref;
}

static MlirType type_of(const Memref *memref) {
  return mlirMemRefTypeGet(memref->element, memref->rank, memref->shape, memref->layout,
                           memref->space);
}

static bool is_small_memref(MlirType type) {
  return mlirTypeIsAMemRef(type) && mlirShapedTypeGetRank(type) <= MAX_RANK;
}

static MlirType retyped(const Retyping *retyping, MlirType type);

static MlirType retyped_function(const Retyping *retyping, MlirType type) {
  FunctionType function = function_type_open(type);
  Types *lists[] = {&function.arguments, &function.results};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    for (size_t j = 0; j < lists[i]->count; j++)
      lists[i]->items[j] = retyped(retyping, lists[i]->items[j]);
  return function_type_close(&function);
}

static MlirType retyped(const Retyping *retyping, MlirType type) {
  if (mlirTypeEqual(type, retyping->from))
    return retyping->to;
  if (mlirTypeIsAFunction(type))
    return retyped_function(retyping, type);
  if (!is_small_memref(type))
    return type;
  Memref holder = memref_of(type);
  holder.element = retyped(retyping, holder.element);
  return type_of(&holder);
}

static void retype_value(const Retyping *retyping, MlirValue value) {
  mlirValueSetType(value, retyped(retyping, mlirValueGetType(value)));
}

// Only one value throughout fits another shape.
static void reshape_initial_value(MlirOperation global, MlirType type) {
  MlirAttribute old = ir_attr(global, "initial_value");
  if (mlirAttributeIsNull(old) || !mlirAttributeIsADenseElements(old) ||
      !mlirDenseElementsAttrIsSplat(old) || !is_small_memref(type) ||
      !mlirShapedTypeHasStaticShape(type))
    return;
  Memref memref = memref_of(type);
  MlirType tensor =
      mlirRankedTensorTypeGet(memref.rank, memref.shape, memref.element, mlirAttributeGetNull());
  mlirOperationSetAttributeByName(
      global, ir_ref("initial_value"),
      mlirDenseElementsAttrSplatGet(tensor, mlirDenseElementsAttrGetSplatValue(old)));
}

static void retype_op(const Retyping *retyping, MlirOperation op) {
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++)
    retype_value(retyping, mlirOperationGetResult(op, i));
  FOR_EACH_REGION (region, op)
    FOR_EACH_BLOCK (block, region)
      for (intptr_t i = 0; i < mlirBlockGetNumArguments(block); i++)
        retype_value(retyping, mlirBlockGetArgument(block, i));
  const char *name = op_is_function(op) ? "function_type" : "type";
  MlirAttribute declared = ir_attr(op, name);
  if (mlirAttributeIsNull(declared) || !mlirAttributeIsAType(declared))
    return;
  MlirType type = retyped(retyping, mlirTypeAttrGetValue(declared));
  mlirOperationSetAttributeByName(op, ir_ref(name), mlirTypeAttrGet(type));
  reshape_initial_value(op, type);
}

static void retype(Edit *edit, MlirType from, const Memref *to) {
  Retyping retyping = {from, type_of(to)};
  for (size_t i = 0; i < edit->ops.count; i++)
    retype_op(&retyping, edit->ops.items[i]);
}

static bool allocates(MlirOperation op, MlirType type) {
  return mlirOperationGetNumResults(op) == 1 &&
         mlirTypeEqual(mlirValueGetType(mlirOperationGetResult(op, 0)), type) &&
         op_has_effect(op, SHIM_ALLOCATE, mlirOperationGetResult(op, 0));
}

// Takes a dynamic dimension's size from each allocation. Returns the largest constant among them.
static int64_t drop_size_operands(Edit *edit, MlirType type, intptr_t dimension) {
  intptr_t operand = 0;
  for (intptr_t i = 0; i < dimension; i++)
    operand += mlirShapedTypeIsDynamicDim(type, i);
  int64_t largest = 0, size;
  for (size_t i = 0; i < edit->ops.count; i++) {
    MlirOperation op = edit->ops.items[i];
    if (!allocates(op, type) || operand >= mlirOperationGetNumOperands(op))
      continue;
    if (value_is_index_constant(mlirOperationGetOperand(op, operand), &size) && size > largest)
      largest = size;
    edit_remove_operand(op, operand);
    edit_adjust_segment(op, "operandSegmentSizes", 0, -1);
  }
  return largest;
}

// The operand at which the op reads or writes a memref of this type; -1 for none.
static intptr_t accessed_operand(MlirOperation op, MlirType type) {
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); i++) {
    MlirValue operand = mlirOperationGetOperand(op, i);
    if (mlirTypeEqual(mlirValueGetType(operand), type) &&
        (op_has_effect(op, SHIM_READ, operand) || op_has_effect(op, SHIM_WRITE, operand)))
      return i;
  }
  return -1;
}

// A vector transfer's lanes stay along the last dimensions.
static void narrow_permutation(MlirOperation op) {
  MlirAttribute old = ir_attr(op, "permutation_map");
  if (mlirAttributeIsNull(old))
    return;
  MlirAffineMap map = mlirAffineMapAttrGetValue(old);
  intptr_t dims = mlirAffineMapGetNumDims(map) - 1, lanes = mlirAffineMapGetNumResults(map);
  if (lanes <= dims)
    mlirOperationSetAttributeByName(op, ir_ref("permutation_map"),
                                    mlirAffineMapAttrGet(mlirAffineMapMinorIdentityGet(
                                        mlirOperationGetContext(op), dims, lanes)));
}

// Where no map holds the subscripts, they follow the memref.
static void drop_subscript(MlirOperation op, MlirType type, intptr_t dimension) {
  intptr_t base = accessed_operand(op, type), subscript = base + 1 + dimension;
  if (base < 0 || edit_drop_subscript(op, dimension) ||
      subscript >= mlirOperationGetNumOperands(op) ||
      !mlirTypeIsAIndex(mlirValueGetType(mlirOperationGetOperand(op, subscript))))
    return;
  edit_remove_operand(op, subscript);
  edit_adjust_segment(op, "operandSegmentSizes", base + 1, -1);
  narrow_permutation(op);
}

static MlirAttribute without_stride(MlirAttribute layout, intptr_t dimension) {
  int64_t strides[MAX_RANK];
  intptr_t count = 0;
  for (intptr_t i = 0; i < mlirStridedLayoutAttrGetNumStrides(layout); i++)
    if (i != dimension)
      strides[count++] = mlirStridedLayoutAttrGetStride(layout, i);
  return mlirStridedLayoutAttrGet(mlirAttributeGetContext(layout),
                                  mlirStridedLayoutAttrGetOffset(layout), count, strides);
}

static bool spans_every_dimension(MlirValue value, MlirType memref) {
  MlirType type = mlirValueGetType(value);
  return mlirTypeIsAVector(type) && !mlirTypeEqual(type, mlirShapedTypeGetElementType(memref)) &&
         mlirShapedTypeGetRank(type) >= mlirShapedTypeGetRank(memref);
}

// The verifier lets an affine vector access outrank its memref, but nothing can lower that.
static bool needs_every_dimension(const Edit *edit, MlirType type) {
  for (size_t i = 0; i < edit->ops.count; i++) {
    MlirOperation op = edit->ops.items[i];
    if (accessed_operand(op, type) >= 0 &&
        spans_every_dimension(mlirOperationGetNumResults(op) ? mlirOperationGetResult(op, 0)
                                                             : mlirOperationGetOperand(op, 0),
                              type))
      return true;
  }
  return false;
}

static bool drop_dimension(Edit *edit, MlirType type, intptr_t dimension) {
  if (needs_every_dimension(edit, type))
    return false;
  Memref memref = memref_of(type);
  if (!mlirAttributeIsNull(memref.layout)) {
    if (!mlirAttributeIsAStridedLayout(memref.layout))
      return false;
    memref.layout = without_stride(memref.layout, dimension);
  }
  for (size_t i = 0; i < edit->ops.count; i++)
    drop_subscript(edit->ops.items[i], type, dimension);
  if (mlirShapedTypeIsDynamicDim(type, dimension))
    drop_size_operands(edit, type, dimension);
  for (memref.rank--; dimension < memref.rank; dimension++)
    memref.shape[dimension] = memref.shape[dimension + 1];
  retype(edit, type, &memref);
  return true;
}

static bool fix_dimension(Edit *edit, MlirType type, intptr_t dimension) {
  if (!mlirShapedTypeIsDynamicDim(type, dimension))
    return false;
  Memref memref = memref_of(type);
  int64_t size = drop_size_operands(edit, type, dimension);
  memref.shape[dimension] = size ? size : USUAL_EXTENT;
  retype(edit, type, &memref);
  return true;
}

static bool make_plain(Edit *edit, MlirType type, bool of_layout) {
  Memref memref = memref_of(type);
  MlirAttribute *dropped = of_layout ? &memref.layout : &memref.space;
  if (mlirAttributeIsNull(*dropped))
    return false;
  *dropped = mlirAttributeGetNull();
  retype(edit, type, &memref);
  return true;
}

// Drop the layout, or the memory space; then for each dimension drop it, or make it static.
static unsigned choice_count(MlirType type) {
  return is_small_memref(type) ? 2 + 2 * (unsigned)mlirShapedTypeGetRank(type) : 0;
}

// A function's arguments, or any other op's results.
static Types defined_types(MlirOperation op) {
  Types types = {0};
  if (ir_op_is(op, "func.func")) {
    FunctionType function = function_type_open(mlirTypeAttrGetValue(ir_attr(op, "function_type")));
    LIST_FREE(function.results);
    types = function.arguments;
  }
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++)
    LIST_PUSH(types, mlirValueGetType(mlirOperationGetResult(op, i)));
  return types;
}

static unsigned memref_variants(MlirOperation op) {
  Types types = defined_types(op);
  unsigned variants = 0;
  for (size_t i = 0; i < types.count; i++)
    variants += choice_count(types.items[i]);
  LIST_FREE(types);
  return variants;
}

static bool simplify_memref(Edit *edit, MlirOperation op, unsigned choice) {
  Types types = defined_types(op);
  MlirType type = {0};
  for (size_t i = 0; i < types.count && choice >= choice_count(type = types.items[i]); i++)
    choice -= choice_count(type);
  LIST_FREE(types);
  if (choice < 2)
    return make_plain(edit, type, choice == 0);
  return (choice % 2 ? fix_dimension : drop_dimension)(edit, type, choice / 2 - 1);
}

const Rule rule_simplify_memref = {
    .variants = memref_variants, .apply = simplify_memref, .retypes = true};
