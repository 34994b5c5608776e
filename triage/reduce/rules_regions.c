// Changes to structured control flow: loops, conditionals and scopes.
#include "triage/reduce/flow.h"

enum { INDEX_CHOICES = 4 };

static bool has_code_regions(MlirOperation op) {
  return mlirOperationGetNumRegions(op) && !ir_symbol_name(op) && !op_is_terminator(op) &&
         !ir_op_is(op, "builtin.module");
}

// Null unless the region has exactly one block.
static MlirBlock only_block(MlirOperation op, intptr_t region) {
  MlirBlock block = mlirRegionGetFirstBlock(mlirOperationGetRegion(op, region));
  return mlirBlockIsNull(block) || mlirBlockIsNull(mlirBlockGetNextInRegion(block))
             ? block
             : (MlirBlock){0};
}

static unsigned unwrap_variants(MlirOperation op) {
  return has_code_regions(op) ? (unsigned)mlirOperationGetNumRegions(op) * INDEX_CHOICES : 0;
}

// Loop-carried values, which come last in both lists, start as the op's operands. Indices become
// constants.
static void bind_arguments(Edit *edit, MlirOperation op, MlirBlock block, int64_t index) {
  intptr_t count = mlirBlockGetNumArguments(block), operands = mlirOperationGetNumOperands(op);
  intptr_t carried = ir_op_is(op, "scf.while") ? operands : mlirOperationGetNumResults(op);
  for (intptr_t i = 0; i < count; i++) {
    MlirValue argument = mlirBlockGetArgument(block, i), value = {0};
    MlirType type = mlirValueGetType(argument);
    if (count - i <= carried && count - i <= operands)
      value = mlirOperationGetOperand(op, operands - (count - i));
    if (!value_is_used(argument))
      continue;
    if (mlirValueIsNull(value) || !mlirTypeEqual(mlirValueGetType(value), type))
      value = edit_constant(op, type, index);
    mlirValueReplaceAllUsesOfWith(argument,
                                  mlirValueIsNull(value) ? edit_stand_in(edit, op, type) : value);
  }
}

bool edit_unwrap(Edit *edit, MlirOperation op, intptr_t region, unsigned round) {
  MlirBlock block = only_block(op, region);
  if (mlirBlockIsNull(block) || (round && !mlirBlockGetNumArguments(block)))
    return false;
  int64_t start;
  bind_arguments(edit, op, block,
                 (op_has_constant_map(op, "lowerBoundMap", &start) ? start : 0) + round);
  MlirOperation yield = mlirBlockGetTerminator(block);
  edit_move_ops(block, op);
  if (!mlirOperationIsNull(yield)) {
    intptr_t results = mlirOperationGetNumResults(op),
             skipped = mlirOperationGetNumOperands(yield) - results;
    for (intptr_t i = 0; skipped >= 0 && i < results; i++)
      mlirValueReplaceAllUsesOfWith(mlirOperationGetResult(op, i),
                                    mlirOperationGetOperand(yield, skipped + i));
    edit_erase(edit, yield);
  }
  edit_erase(edit, op);
  return true;
}

static bool unwrap(Edit *edit, MlirOperation op, unsigned variant) {
  return edit_unwrap(edit, op, variant / INDEX_CHOICES, variant % INDEX_CHOICES);
}

const Rule rule_unwrap = {.variants = unwrap_variants, .apply = unwrap};

static unsigned result_variants(MlirOperation op) {
  return has_code_regions(op) ? (unsigned)mlirOperationGetNumResults(op) : 0;
}

// What belongs to a result lies equally far from the end of each list.
static bool drop_region_result(Edit *edit, MlirOperation op, unsigned variant) {
  intptr_t from_end = mlirOperationGetNumResults(op) - variant,
           initial = mlirOperationGetNumOperands(op) - from_end;
  bool is_carried = false;
  FOR_EACH_REGION (region, op) {
    MlirBlock entry = mlirRegionGetFirstBlock(region);
    intptr_t argument = mlirBlockIsNull(entry) ? -1 : mlirBlockGetNumArguments(entry) - from_end;
    if (argument >= 0 && initial >= 0) {
      is_carried = true;
      mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(entry, argument),
                                    mlirOperationGetOperand(op, initial));
      mlirBlockEraseArgument(entry, (unsigned)argument);
    }
    FOR_EACH_BLOCK (block, region) {
      MlirOperation yield = mlirBlockGetTerminator(block);
      if (!mlirOperationIsNull(yield) && !mlirOperationGetNumSuccessors(yield))
        edit_remove_operand(yield, mlirOperationGetNumOperands(yield) - from_end);
    }
  }
  if (is_carried) {
    edit_remove_operand(op, initial);
    MlirAttribute segments = ir_attr(op, "operandSegmentSizes");
    if (!mlirAttributeIsNull(segments))
      edit_adjust_segment(op, "operandSegmentSizes", mlirDenseArrayGetNumElements(segments) - 1,
                          -1);
  }
  edit_remove_result(edit, op, variant);
  return true;
}

const Rule rule_drop_region_result = {.variants = result_variants, .apply = drop_region_result};

static unsigned else_variants(MlirOperation op) {
  return op_is_conditional(op) && !mlirOperationGetNumResults(op) &&
                 !mlirBlockIsNull(only_block(op, 1))
             ? 2
             : 0;
}

// Keeps one arm, as the only one.
static bool drop_else(Edit *edit, MlirOperation op, unsigned variant) {
  MlirBlock dropped = only_block(op, !variant);
  if (mlirBlockIsNull(dropped))
    return false;
  edit_erase_block(edit, dropped);
  if (variant)
    mlirRegionTakeBody(mlirOperationGetRegion(op, 0), mlirOperationGetRegion(op, 1));
  return true;
}

const Rule rule_drop_else = {.variants = else_variants, .apply = drop_else};

static unsigned lift_variants(MlirOperation op) {
  return has_code_regions(op) && ir_op_is(mlirOperationGetParentOperation(op), "func.func") &&
         !mlirBlockIsNull(mlirRegionGetFirstBlock(mlirOperationGetRegion(op, 0))) &&
         mlirBlockIsNull(only_block(op, 0));
}

// Splices a region of several blocks into the function's own.
static bool lift_graph(Edit *edit, MlirOperation op, unsigned variant) {
  (void)variant;
  MlirBlock head = mlirOperationGetBlock(op), rest = mlirBlockCreate(0, NULL, NULL);
  MlirRegion outer = mlirBlockGetParentRegion(head), inner = mlirOperationGetRegion(op, 0);
  mlirRegionInsertOwnedBlockAfter(outer, head, rest);
  for (MlirOperation next; !mlirOperationIsNull(next = mlirOperationGetNextInBlock(op));) {
    mlirOperationRemoveFromParent(next);
    mlirBlockAppendOwnedOperation(rest, next);
  }
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++) {
    MlirValue result = mlirOperationGetResult(op, i);
    mlirValueReplaceAllUsesOfWith(
        result, mlirBlockAddArgument(rest, mlirValueGetType(result), mlirOperationGetLocation(op)));
  }
  MlirBlock entry = mlirRegionGetFirstBlock(inner);
  Values operands = {0};
  edit_insert(op, "cf.br", &operands, &entry);
  for (MlirBlock block; !mlirBlockIsNull(block = mlirRegionGetFirstBlock(inner));) {
    mlirBlockDetach(block);
    mlirRegionInsertOwnedBlockBefore(outer, rest, block);
    MlirOperation yield = mlirBlockGetTerminator(block);
    if (mlirOperationIsNull(yield) || mlirOperationGetNumSuccessors(yield))
      continue;
    op_operands(yield, &operands);
    edit_insert(yield, "cf.br", &operands, &rest);
    edit_erase(edit, yield);
  }
  LIST_FREE(operands);
  edit_erase(edit, op);
  return true;
}

const Rule rule_lift_graph = {.variants = lift_variants, .apply = lift_graph};
