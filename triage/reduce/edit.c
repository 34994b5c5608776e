#include "triage/reduce/edit.h"

#include "oracle/dialects/all.h"
#include "support/shim.h"
#include "support/shim_fir.h"
#include "support/shim_traits.h"

#include <mlir-c/AffineMap.h>
#include <mlir-c/Dialect/LLVM.h>

static MlirWalkResult push_op(MlirOperation op, void *ops) {
  LIST_PUSH(*(Ops *)ops, op);
  return MlirWalkResultAdvance;
}

void ops_list(MlirOperation root, Ops *ops) {
  ops->count = 0;
  FOR_EACH_REGION (region, root)
    FOR_EACH_BLOCK (block, region)
      FOR_EACH_OP (op, block)
        mlirOperationWalk(op, push_op, ops, MlirWalkPreOrder);
}

bool op_is_terminator(MlirOperation op) {
  return mlirOperationEqual(op, mlirBlockGetTerminator(mlirOperationGetBlock(op))) ||
         mlirOperationGetNumSuccessors(op);
}

MlirOperation block_last_op(MlirBlock block) {
  MlirOperation last = mlirBlockGetTerminator(block);
  if (mlirOperationIsNull(last))
    FOR_EACH_OP (op, block)
      last = op;
  return last;
}

bool op_is_function(MlirOperation op) {
  return ir_op_is(op, "func.func") || ir_op_is(op, "llvm.func");
}

bool op_is_return(MlirOperation op) {
  return !mlirOperationIsNull(op) && (ir_op_is(op, "func.return") || ir_op_is(op, "llvm.return"));
}

MlirOperation op_enclosing_function(MlirOperation op) {
  do
    op = mlirOperationGetParentOperation(op);
  while (!mlirOperationIsNull(op) && (!ir_symbol_name(op) || ir_op_is(op, "builtin.module")));
  return op;
}

bool op_is_in_llvm_function(MlirOperation op) {
  MlirOperation function = op_enclosing_function(op);
  return !mlirOperationIsNull(function) && string_starts_with(ir_op_name(function), "llvm.");
}

bool value_is_used(MlirValue value) {
  return !mlirOpOperandIsNull(mlirValueGetFirstUse(value));
}

bool value_is_index_constant(MlirValue value, int64_t *number) {
  if (!mlirValueIsAOpResult(value) || !mlirTypeIsAIndex(mlirValueGetType(value)) ||
      !ir_op_is(mlirOpResultGetOwner(value), "arith.constant"))
    return false;
  *number = mlirIntegerAttrGetValueInt(ir_attr(mlirOpResultGetOwner(value), "value"));
  return true;
}

bool op_has_constant_map(MlirOperation op, const char *attribute, int64_t *number) {
  MlirAttribute map = ir_attr(op, attribute);
  if (mlirAttributeIsNull(map) || !mlirAttributeIsAAffineMap(map) ||
      !mlirAffineMapIsSingleConstant(mlirAffineMapAttrGetValue(map)))
    return false;
  *number = mlirAffineMapGetSingleConstantResult(mlirAffineMapAttrGetValue(map));
  return true;
}

bool op_is_empty_affine_loop(MlirOperation loop) {
  int64_t lower, upper;
  return op_has_constant_map(loop, "lowerBoundMap", &lower) &&
         op_has_constant_map(loop, "upperBoundMap", &upper) && upper <= lower;
}

const char *op_affine_twin(MlirOperation op) {
  return ir_op_is(op, "memref.load")    ? "affine.load"
         : ir_op_is(op, "memref.store") ? "affine.store"
                                        : NULL;
}

// Not every dialect checks a call's types against its callee or a yield's against its parent, nor
// every access its subscripts against its rank, nor fir.load its result against its address.
bool value_may_replace(MlirValue value, MlirValue old) {
  MlirType type = mlirValueGetType(value), old_type = mlirValueGetType(old);
  if (mlirTypeEqual(type, old_type))
    return true;
  bool keeps_pointee = shim_fir_type(type).element.ptr == shim_fir_type(old_type).element.ptr;
  for (MlirOpOperand use = mlirValueGetFirstUse(old); !mlirOpOperandIsNull(use);
       use = mlirOpOperandGetNextUse(use))
    if (shim_is_call(mlirOpOperandGetOwner(use)) || op_is_terminator(mlirOpOperandGetOwner(use)) ||
        (!keeps_pointee && ir_op_is(mlirOpOperandGetOwner(use), "fir.load")))
      return false;
  return !mlirTypeIsAMemRef(type) || !mlirTypeIsAMemRef(old_type) ||
         mlirShapedTypeGetRank(type) == mlirShapedTypeGetRank(old_type);
}

void op_operands(MlirOperation op, Values *values) {
  values->count = 0;
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); i++)
    LIST_PUSH(*values, mlirOperationGetOperand(op, i));
}

const char *op_used_symbol(MlirOperation op) {
  static const char *const attributes[] = {"callee", "name", "global_name", "symbol", "value"};
  for (size_t i = 0; i < COUNT_OF(attributes); i++) {
    MlirAttribute reference = ir_attr(op, attributes[i]);
    if (!mlirAttributeIsNull(reference) && mlirAttributeIsASymbolRef(reference))
      return mlirSymbolRefAttrGetRootReference(reference).data;
  }
  return NULL;
}

static MlirWalkResult note_symbol_use(MlirOperation op, void *names) {
  const char *name = op_used_symbol(op);
  if (name)
    map_slot(names, pointer_key(name));
  return MlirWalkResultAdvance;
}

// A context interns its strings, so the names are kept by address.
static Map used_symbols(MlirOperation module) {
  Map names = {0};
  mlirOperationWalk(module, note_symbol_use, &names, MlirWalkPreOrder);
  return names;
}

bool symbol_is_used(MlirOperation module, MlirOperation op) {
  Map names = used_symbols(module);
  bool is_used = map_find(&names, pointer_key(ir_symbol_name(op))) != NULL;
  map_free(&names);
  return is_used;
}

// Unused loads and unknown ops may be just what the pass trips over, so they are not dead.
static bool is_dead(MlirOperation op, const Map *symbols) {
  if (ir_symbol_name(op))
    return !ir_op_is(op, "builtin.module") && !map_find(symbols, pointer_key(ir_symbol_name(op)));
  intptr_t count = mlirOperationGetNumResults(op);
  for (intptr_t i = 0; i < count; i++)
    if (value_is_used(mlirOperationGetResult(op, i)))
      return false;
  if (!count || mlirOperationGetNumRegions(op) || shim_is_call(op))
    return false;
  const OpDef *row = dialect_find_op(all_dialects, ir_op_name(op));
  return row && !(row->traits & (TRAIT_READS | TRAIT_WRITES));
}

Edit edit_begin(MlirOperation module) {
  Edit edit = {.module = mlirOperationClone(module), .number = 1, .numbers_differ = true};
  ops_list(edit.module, &edit.ops);
  Map symbols = used_symbols(edit.module);
  for (size_t i = 0; i < edit.ops.count; i++)
    if (is_dead(edit.ops.items[i], &symbols))
      map_slot(&edit.was_dead, pointer_key(edit.ops.items[i].ptr));
  map_free(&symbols);
  return edit;
}

void edit_sweep(Edit *edit) {
  Ops ops = {0};
  for (bool erased = true; erased;) {
    erased = false;
    Map symbols = used_symbols(edit->module);
    ops_list(edit->module, &ops);
    for (size_t i = ops.count; i-- > 0;) {
      if (!map_find(&edit->was_dead, pointer_key(ops.items[i].ptr)) &&
          is_dead(ops.items[i], &symbols)) {
        edit_erase(edit, ops.items[i]);
        erased = true;
      }
    }
    map_free(&symbols);
  }
  LIST_FREE(ops);
}

void edit_end(Edit *edit) {
  mlirOperationDestroy(edit->module);
  for (size_t i = 0; i < edit->discarded.count; i++)
    mlirOperationDestroy(edit->discarded.items[i]);
  LIST_FREE(edit->discarded);
  LIST_FREE(edit->ops);
  map_free(&edit->gone);
  map_free(&edit->was_dead);
}

static MlirAttribute number_attribute(MlirType type, int64_t number) {
  if (mlirTypeIsAVector(type)) {
    MlirAttribute lane = number_attribute(mlirShapedTypeGetElementType(type), number);
    return mlirAttributeIsNull(lane) ? lane : mlirDenseElementsAttrSplatGet(type, lane);
  }
  if (mlirTypeIsAFloat(type))
    return mlirFloatAttrDoubleGet(mlirTypeGetContext(type), type, (double)number);
  if (mlirTypeIsAIndex(type))
    return mlirIntegerAttrGet(type, number);
  if (!mlirTypeIsAInteger(type) || !mlirIntegerTypeIsSignless(type))
    return mlirAttributeGetNull();
  unsigned width = mlirIntegerTypeGetWidth(type);
  uint64_t bits = width < 64 ? (uint64_t)number & ((1ULL << width) - 1) : (uint64_t)number;
  return shim_scalar_attr(type, (ShimBits){bits, 0});
}

// Reuses an equal constant among those that open the function. Not so for an op without a value,
// which may be the very one that needs a stand-in.
static MlirValue source_op(MlirOperation user, const char *name, MlirType type,
                           MlirAttribute value) {
  MlirOperation function = op_enclosing_function(user);
  MlirBlock entry = mlirOperationIsNull(function)
                        ? mlirOperationGetBlock(user)
                        : mlirRegionGetFirstBlock(mlirOperationGetRegion(function, 0));
  FOR_EACH_OP (op, entry) {
    if (mlirAttributeIsNull(value) || mlirOperationEqual(op, user) || !shim_is_constant(op))
      break;
    if (ir_op_is(op, name) && ir_attr(op, "value").ptr == value.ptr &&
        mlirTypeEqual(mlirValueGetType(mlirOperationGetResult(op, 0)), type))
      return mlirOperationGetResult(op, 0);
  }
  MlirContext context = mlirTypeGetContext(type);
  MlirNamedAttribute named = {mlirIdentifierGet(context, ir_ref("value")), value};
  MlirOperation op = shim_create_op(&(ShimOpParts){.name = shim_op_name(context, ir_ref(name)),
                                                   .location = mlirLocationUnknownGet(context),
                                                   .results = &type,
                                                   .result_count = 1,
                                                   .attributes = &named,
                                                   .attribute_count = !mlirAttributeIsNull(value)});
  mlirBlockInsertOwnedOperation(entry, 0, op);
  return mlirOperationGetResult(op, 0);
}

MlirValue edit_constant(MlirOperation user, MlirType type, int64_t number) {
  MlirAttribute value = number_attribute(type, number);
  bool is_llvm = op_is_in_llvm_function(user);
  if (!mlirAttributeIsNull(value))
    return source_op(user, is_llvm ? "llvm.mlir.constant" : "arith.constant", type, value);
  if (is_llvm && !mlirTypeIsALLVMPointerType(type))
    return source_op(user, "llvm.mlir.zero", type, value);
  return (MlirValue){0};
}

// An index is most likely in bounds as 0.
static MlirValue next_constant(Edit *edit, MlirOperation user, MlirType type) {
  if (!edit->numbers_differ)
    return edit_constant(user, type, edit->number);
  return edit_constant(user, type, mlirTypeIsAIndex(type) ? 0 : edit->number++ % 100);
}

MlirValue edit_stand_in(Edit *edit, MlirOperation user, MlirType type) {
  MlirValue constant = next_constant(edit, user, type);
  if (!mlirValueIsNull(constant))
    return constant;
  return source_op(user, op_is_in_llvm_function(user) ? "llvm.mlir.poison" : "ub.poison", type,
                   mlirAttributeGetNull());
}

bool edit_is_gone(const Edit *edit, MlirOperation op) {
  return map_find(&edit->gone, pointer_key(op.ptr)) != NULL;
}

void edit_drop_uses(Edit *edit, MlirValue value) {
  if (!value_is_used(value))
    return;
  MlirType type = mlirValueGetType(value);
  // Asked for at the definition, so that a constant never stands in for itself.
  MlirOperation place = mlirValueIsAOpResult(value)
                            ? mlirOpResultGetOwner(value)
                            : mlirOpOperandGetOwner(mlirValueGetFirstUse(value));
  MlirValue constant = next_constant(edit, place, type);
  if (!mlirValueIsNull(constant))
    mlirValueReplaceAllUsesOfWith(value, constant);
  while (value_is_used(value)) {
    MlirOpOperand use = mlirValueGetFirstUse(value);
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (op_is_terminator(user) || edit_is_gone(edit, user))
      mlirOperationSetOperand(user, mlirOpOperandGetOperandNumber(use),
                              edit_stand_in(edit, user, type));
    else
      edit_erase(edit, user);
  }
}

static MlirWalkResult cut_loose(MlirOperation op, void *edit) {
  map_slot(&((Edit *)edit)->gone, pointer_key(op.ptr));
  if (mlirOperationGetNumOperands(op))
    mlirOperationSetOperands(op, 0, NULL);
  return MlirWalkResultAdvance;
}

void edit_erase(Edit *edit, MlirOperation op) {
  if (edit_is_gone(edit, op))
    return;
  bool is_branch = mlirOperationGetNumSuccessors(op) > 0;
  if (!is_branch)
    mlirOperationWalk(op, cut_loose, edit, MlirWalkPreOrder);
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++)
    edit_drop_uses(edit, mlirOperationGetResult(op, i));
  // A branch must stop counting as a predecessor at once.
  if (is_branch) {
    mlirOperationDestroy(op);
    return;
  }
  mlirOperationRemoveFromParent(op);
  LIST_PUSH(edit->discarded, op);
}

void edit_erase_block(Edit *edit, MlirBlock block) {
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(block); i++)
    edit_drop_uses(edit, mlirBlockGetArgument(block, i));
  while (!mlirOperationIsNull(mlirBlockGetFirstOperation(block)))
    edit_erase(edit, mlirBlockGetFirstOperation(block));
  mlirBlockDetach(block);
  mlirBlockDestroy(block);
}

MlirOperation edit_insert(MlirOperation before, const char *name, const Values *operands,
                          const MlirBlock *successor) {
  MlirOperation op = shim_create_op(
      &(ShimOpParts){.name = shim_op_name(mlirOperationGetContext(before), ir_ref(name)),
                     .location = mlirOperationGetLocation(before),
                     .operands = operands->items,
                     .operand_count = (unsigned)operands->count,
                     .successors = successor,
                     .successor_count = successor != NULL});
  mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(before), before, op);
  return op;
}

void edit_move_ops(MlirBlock from, MlirOperation before) {
  while (!mlirOperationIsNull(mlirBlockGetFirstOperation(from)))
    mlirOperationMoveBefore(mlirBlockGetFirstOperation(from), before);
}

void edit_remove_operand(MlirOperation op, intptr_t index) {
  Values kept = {0};
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); i++)
    if (i != index)
      LIST_PUSH(kept, mlirOperationGetOperand(op, i));
  mlirOperationSetOperands(op, (intptr_t)kept.count, kept.items);
  LIST_FREE(kept);
}

void edit_adjust_segment(MlirOperation op, const char *attribute, intptr_t segment,
                         int32_t change) {
  MlirAttribute old = ir_attr(op, attribute);
  if (mlirAttributeIsNull(old))
    return;
  intptr_t count = mlirDenseArrayGetNumElements(old);
  int32_t *sizes = xcalloc((size_t)count, sizeof *sizes);
  for (intptr_t i = 0; i < count; i++)
    sizes[i] = mlirDenseI32ArrayGetElement(old, i) + (i == segment ? change : 0);
  mlirOperationSetAttributeByName(op, ir_ref(attribute),
                                  mlirDenseI32ArrayGet(mlirOperationGetContext(op), count, sizes));
  free(sizes);
}

void edit_remove_result(Edit *edit, MlirOperation op, intptr_t dropped) {
  LIST(MlirType) types = {0};
  LIST(MlirNamedAttribute) attributes = {0};
  Values operands = {0};
  op_operands(op, &operands);
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++)
    if (i != dropped)
      LIST_PUSH(types, mlirValueGetType(mlirOperationGetResult(op, i)));
  for (intptr_t i = 0; i < mlirOperationGetNumAttributes(op); i++)
    LIST_PUSH(attributes, mlirOperationGetAttribute(op, i));
  MlirOperation copy = shim_create_op(
      &(ShimOpParts){shim_op_name(mlirOperationGetContext(op), ir_ref(ir_op_name(op))),
                     mlirOperationGetLocation(op), types.items, operands.items, attributes.items,
                     NULL, (unsigned)types.count, (unsigned)operands.count,
                     (unsigned)attributes.count, 0, (unsigned)mlirOperationGetNumRegions(op)});
  mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(op), op, copy);
  for (intptr_t i = 0; i < mlirOperationGetNumRegions(op); i++)
    mlirRegionTakeBody(mlirOperationGetRegion(copy, i), mlirOperationGetRegion(op, i));
  for (intptr_t i = 0; i < (intptr_t)types.count; i++)
    mlirValueReplaceAllUsesOfWith(mlirOperationGetResult(op, i + (i >= dropped)),
                                  mlirOperationGetResult(copy, i));
  edit_erase(edit, op);
  LIST_FREE(types);
  LIST_FREE(attributes);
  LIST_FREE(operands);
}
