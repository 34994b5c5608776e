// Most tests of a pass are never run: their loops are long, and their ops may mean nothing.
#include "generators/mutate_ir/mutation.h"
#include "generators/mutate_ir/numbers.h"
#include "generators/mutate_ir/symbols.h"
#include "support/shim.h"

enum { SMALL_SIZE = 10, KEPT_DIVISOR = 4, MOST_RANK = 8, MOST_TYPES = 64 };

// Gathers the large sizes, and once they are sorted, replaces them.
typedef struct {
  NumberVisitor visitor;
  LIST(int64_t) sizes;
  bool is_sorted;
  int64_t largest; // a larger number is no size, but an edge of its type
} Shrinker;

// Sizes keep their order, so that what was in bounds mostly stays so, and their last two bits.
static int64_t shrink_size(NumberVisitor *visitor, int64_t number) {
  Shrinker *shrinker = (Shrinker *)visitor;
  int64_t size = llabs(number), small = SMALL_SIZE, previous = 0;
  if (size <= SMALL_SIZE || size > shrinker->largest)
    return number;
  if (!shrinker->is_sorted) {
    LIST_PUSH(shrinker->sizes, size);
    return number;
  }
  for (size_t i = 0; i < shrinker->sizes.count && previous < size; i++)
    if (shrinker->sizes.items[i] != previous) {
      previous = shrinker->sizes.items[i];
      small += 1 + (previous - small - 1) % KEPT_DIVISOR;
    }
  return number < 0 ? -small : small;
}

static MlirType shrink_type(NumberVisitor *visitor, MlirType type) {
  if (mlirTypeIsAFunction(type)) {
    intptr_t inputs = mlirFunctionTypeGetNumInputs(type);
    intptr_t count = inputs + mlirFunctionTypeGetNumResults(type);
    MlirType types[MOST_TYPES];
    if (count > MOST_TYPES)
      return type;
    for (intptr_t i = 0; i < count; i++)
      types[i] = shrink_type(visitor, i < inputs ? mlirFunctionTypeGetInput(type, i)
                                                 : mlirFunctionTypeGetResult(type, i - inputs));
    return mlirFunctionTypeGet(mlirTypeGetContext(type), inputs, types, count - inputs,
                               types + inputs);
  }
  if (!mlirTypeIsAMemRef(type) || mlirShapedTypeGetRank(type) > MOST_RANK)
    return type;
  int64_t extents[MOST_RANK];
  intptr_t rank = mlirShapedTypeGetRank(type);
  for (intptr_t i = 0; i < rank; i++) {
    extents[i] = mlirShapedTypeGetDimSize(type, i);
    extents[i] = extents[i] < 0 ? extents[i] : shrink_size(visitor, extents[i]);
  }
  return mlirMemRefTypeGet(mlirShapedTypeGetElementType(type), rank, extents,
                           mlirMemRefTypeGetLayout(type), mlirMemRefTypeGetMemorySpace(type));
}

static void shrink_value(NumberVisitor *visitor, MlirValue value) {
  mlirValueSetType(value, shrink_type(visitor, mlirValueGetType(value)));
}

static MlirWalkResult shrink_op(MlirOperation op, void *visitor) {
  AttributeList attributes = {0};
  mutation_list_attributes(op, &attributes);
  for (size_t i = 0; i < attributes.count; i++) {
    MlirAttribute changed = numbers_visit(visitor, attributes.items[i]);
    if (((Shrinker *)visitor)->is_sorted)
      mutation_set_attribute(op, attributes.items[i], changed);
  }
  LIST_FREE(attributes);
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++)
    shrink_value(visitor, mlirOperationGetResult(op, i));
  FOR_EACH_REGION (region, op)
    FOR_EACH_BLOCK (block, region)
      for (intptr_t i = 0; i < mlirBlockGetNumArguments(block); i++)
        shrink_value(visitor, mlirBlockGetArgument(block, i));
  return MlirWalkResultAdvance;
}

static int compare_sizes(const void *a, const void *b) {
  return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

// FIR keeps its extents in types of its own, which must agree with the constants.
bool mutate_shrink_sizes(Mutation *mutation) {
  Shrinker shrinker = {.visitor = {.on_size = shrink_size, .on_type = shrink_type},
                       .largest = INT32_MAX / 2};
  for (size_t i = 0; i < mutation->ops.count; i++)
    if (shim_is_loop(mutation->ops.items[i]))
      shrinker.largest = INT64_MAX / 2;
  if (mutation->styles & STYLE_MEMREF)
    mlirOperationWalk(mutation->module, shrink_op, &shrinker, MlirWalkPreOrder);
  shrinker.is_sorted = shrinker.sizes.count;
  if (shrinker.is_sorted) {
    qsort(shrinker.sizes.items, shrinker.sizes.count, sizeof(int64_t), compare_sizes);
    mlirOperationWalk(mutation->module, shrink_op, &shrinker, MlirWalkPreOrder);
  }
  LIST_FREE(shrinker.sizes);
  return shrinker.is_sorted;
}

static MlirOperation create(Mutation *mutation, const char *name, ShimOpParts parts) {
  parts.name = shim_op_name(mutation->context, ir_ref(name));
  parts.location = mlirOperationGetLocation(mutation->function);
  return shim_create_op(&parts);
}

static MlirNamedAttribute named(Mutation *mutation, const char *name, MlirAttribute attribute) {
  return (MlirNamedAttribute){mlirIdentifierGet(mutation->context, ir_ref(name)), attribute};
}

// An external function of that type, named after the op.
static MlirNamedAttribute declare(Mutation *mutation, MlirOperation op, MlirType type) {
  MlirContext context = mutation->context;
  MlirAttribute signature = mlirTypeAttrGet(type);
  Text name = {0};
  MlirOperation present;
  unsigned serial = 0;
  do {
    text_clear(&name);
    text_printf(&name, "%s.%u", ir_op_name(op), serial++);
    present = symbols_find(mutation->module, name.data);
  } while (!mlirOperationIsNull(present) &&
           !mlirAttributeEqual(ir_attr(present, "function_type"), signature));
  MlirNamedAttribute attributes[] = {
      named(mutation, "sym_name", mlirStringAttrGet(context, ir_ref(name.data))),
      named(mutation, "function_type", signature),
      named(mutation, "sym_visibility", mlirStringAttrGet(context, ir_ref("private")))};
  if (mlirOperationIsNull(present))
    mlirBlockInsertOwnedOperation(mutation_entry_block(mutation->module), 0,
                                  create(mutation, "func.func",
                                         (ShimOpParts){.attributes = attributes,
                                                       .attribute_count = COUNT_OF(attributes),
                                                       .region_count = 1}));
  MlirAttribute callee = mlirFlatSymbolRefAttrGet(context, ir_ref(name.data));
  text_free(&name);
  return named(mutation, "callee", callee);
}

static bool call_in_place_of(Mutation *mutation, MlirOperation op) {
  intptr_t inputs = mlirOperationGetNumOperands(op), results = mlirOperationGetNumResults(op);
  if (mutation_is_registered(op) || mlirOperationGetNumRegions(op) ||
      inputs + results > MOST_TYPES || mlirOperationIsNull(mlirOperationGetNextInBlock(op)))
    return false;
  MlirValue values[MOST_TYPES];
  MlirType types[MOST_TYPES];
  for (intptr_t i = 0; i < inputs + results; i++) {
    values[i] =
        i < inputs ? mlirOperationGetOperand(op, i) : mlirOperationGetResult(op, i - inputs);
    types[i] = mlirValueGetType(values[i]);
  }
  MlirNamedAttribute callee = declare(
      mutation, op, mlirFunctionTypeGet(mutation->context, inputs, types, results, types + inputs));
  MlirOperation call = create(mutation, "func.call",
                              (ShimOpParts){.operands = values,
                                            .operand_count = (unsigned)inputs,
                                            .results = types + inputs,
                                            .result_count = (unsigned)results,
                                            .attributes = &callee,
                                            .attribute_count = 1});
  mutation_insert(call, op);
  for (intptr_t i = 0; i < results; i++)
    mlirValueReplaceAllUsesOfWith(values[inputs + i], mlirOperationGetResult(call, i));
  mlirOperationDestroy(op);
  return true;
}

// The oracle observes what an external function is given, and invents what it returns.
bool mutate_call_unknown(Mutation *mutation) {
  bool changed = false;
  for (size_t i = 0; i < mutation->ops.count; i++)
    changed |= call_in_place_of(mutation, mutation->ops.items[i]);
  return changed;
}
