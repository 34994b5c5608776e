// Changes to a graph of blocks. Each rule is tried on terminators.
#include "triage/reduce/edit.h"

// The branches of cf and llvm list their successors' arguments in order, after any condition.
static bool is_plain_branch(MlirOperation op) {
  return mlirOperationGetNumSuccessors(op) && !mlirOperationGetNumResults(op) &&
         (string_starts_with(ir_op_name(op), "cf.") || string_starts_with(ir_op_name(op), "llvm."));
}

static bool is_jump(MlirOperation op) {
  return ir_op_is(op, "cf.br") || ir_op_is(op, "llvm.br");
}

static intptr_t first_argument(MlirOperation branch, intptr_t successor) {
  intptr_t first = mlirOperationGetNumOperands(branch);
  for (intptr_t i = successor; i < mlirOperationGetNumSuccessors(branch); i++)
    first -= mlirBlockGetNumArguments(mlirOperationGetSuccessor(branch, i));
  return first;
}

static void remove_edge_operand(MlirOperation branch, intptr_t successor, intptr_t argument) {
  edit_remove_operand(branch, first_argument(branch, successor) + argument);
  bool is_case = successor > 0 && !mlirAttributeIsNull(ir_attr(branch, "case_operand_segments"));
  edit_adjust_segment(branch, "operandSegmentSizes", is_case ? 2 : 1 + successor, -1);
  if (is_case)
    edit_adjust_segment(branch, "case_operand_segments", successor - 1, -1);
}

static void mark_reachable(MlirBlock entry, Map *reached) {
  LIST(MlirBlock) work = {0};
  LIST_PUSH(work, entry);
  while (work.count) {
    MlirBlock block = work.items[--work.count];
    if (map_slot(reached, pointer_key(block.ptr))->number++)
      continue;
    for (intptr_t i = 0; i < mlirBlockGetNumSuccessors(block); i++)
      LIST_PUSH(work, mlirBlockGetSuccessor(block, i));
  }
  LIST_FREE(work);
}

void edit_erase_unreachable(Edit *edit, MlirRegion region) {
  Map reached = {0};
  mark_reachable(mlirRegionGetFirstBlock(region), &reached);
  LIST(MlirBlock) dead = {0};
  FOR_EACH_BLOCK (block, region)
    if (!map_find(&reached, pointer_key(block.ptr)))
      LIST_PUSH(dead, block);
  for (size_t i = 0; i < dead.count; i++)
    if (mlirBlockGetNumSuccessors(dead.items[i]))
      edit_erase(edit, block_last_op(dead.items[i]));
  for (size_t i = 0; i < dead.count; i++)
    edit_erase_block(edit, dead.items[i]);
  LIST_FREE(dead);
  map_free(&reached);
}

// The variant's lowest bit keeps the blocks that can no longer be reached.
static unsigned branch_variants(MlirOperation op) {
  return is_plain_branch(op) && !is_jump(op) ? 2 * (unsigned)mlirOperationGetNumSuccessors(op) : 0;
}

bool edit_take_branch(Edit *edit, MlirOperation branch, intptr_t successor) {
  if (!is_plain_branch(branch))
    return false;
  MlirBlock target = mlirOperationGetSuccessor(branch, successor);
  Values arguments = {0};
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(target); i++)
    LIST_PUSH(arguments, mlirOperationGetOperand(branch, first_argument(branch, successor) + i));
  edit_insert(branch, string_starts_with(ir_op_name(branch), "cf.") ? "cf.br" : "llvm.br",
              &arguments, &target);
  LIST_FREE(arguments);
  edit_erase(edit, branch);
  return true;
}

static bool take_branch(Edit *edit, MlirOperation op, unsigned variant) {
  MlirRegion region = mlirBlockGetParentRegion(mlirOperationGetBlock(op));
  edit_take_branch(edit, op, variant / 2);
  if (variant % 2 == 0)
    edit_erase_unreachable(edit, region);
  return true;
}

const Rule rule_take_branch = {.variants = branch_variants, .apply = take_branch};

static unsigned merge_variants(MlirOperation op) {
  return is_jump(op) && mlirBlockGetNumPredecessors(mlirOperationGetSuccessor(op, 0)) == 1 &&
         !mlirBlockEqual(mlirOperationGetSuccessor(op, 0), mlirOperationGetBlock(op));
}

static bool merge_blocks(Edit *edit, MlirOperation op, unsigned variant) {
  (void)variant;
  MlirBlock next = mlirOperationGetSuccessor(op, 0);
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(next); i++)
    if (!mlirValueEqual(mlirBlockGetArgument(next, i), mlirOperationGetOperand(op, i)))
      mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(next, i), mlirOperationGetOperand(op, i));
  edit_move_ops(next, op);
  edit_erase(edit, op);
  edit_erase_block(edit, next);
  return true;
}

const Rule rule_merge_blocks = {.variants = merge_variants, .apply = merge_blocks};

// Each edge may go to where one of its target's edges goes.
enum { ONWARD_EDGES = 2 };

static unsigned skip_variants(MlirOperation op) {
  return is_plain_branch(op) ? ONWARD_EDGES * (unsigned)mlirOperationGetNumSuccessors(op) : 0;
}

static bool skip_block(Edit *edit, MlirOperation op, unsigned variant) {
  MlirBlock skipped = mlirOperationGetSuccessor(op, variant / ONWARD_EDGES);
  if ((intptr_t)(variant % ONWARD_EDGES) >= mlirBlockGetNumSuccessors(skipped))
    return false;
  MlirBlock target = mlirBlockGetSuccessor(skipped, variant % ONWARD_EDGES);
  if (mlirBlockGetNumArguments(target) != mlirBlockGetNumArguments(skipped))
    return false;
  // The verifier reports arguments of the wrong type.
  mlirOperationSetSuccessor(op, variant / ONWARD_EDGES, target);
  edit_erase_unreachable(edit, mlirBlockGetParentRegion(target));
  return true;
}

const Rule rule_skip_block = {.variants = skip_variants, .apply = skip_block};

static bool is_entry(MlirBlock block) {
  return mlirBlockEqual(block, mlirRegionGetFirstBlock(mlirBlockGetParentRegion(block)));
}

// What takes the argument's place: a constant, or what its first or second edge passes.
enum { ARGUMENT_CHOICES = 4 };

static unsigned argument_variants(MlirOperation op) {
  MlirBlock block = mlirOperationGetBlock(op);
  return op_is_terminator(op) && !is_entry(block)
             ? ARGUMENT_CHOICES * (unsigned)mlirBlockGetNumArguments(block)
             : 0;
}

static bool drop_block_argument(Edit *edit, MlirOperation op, unsigned variant) {
  MlirBlock block = mlirOperationGetBlock(op);
  unsigned index = variant / ARGUMENT_CHOICES, choice = variant % ARGUMENT_CHOICES, edges = 0;
  MlirValue argument = mlirBlockGetArgument(block, index), passed = {0};
  FOR_EACH_BLOCK (from, mlirBlockGetParentRegion(block)) {
    MlirOperation branch = block_last_op(from);
    // In this order, the edges that are already shorter lie before the one in hand.
    for (intptr_t i = 0; i < mlirBlockGetNumSuccessors(from); i++) {
      if (!mlirBlockEqual(mlirBlockGetSuccessor(from, i), block))
        continue;
      if (!is_plain_branch(branch))
        return false;
      if (2 + edges++ == choice)
        passed = mlirOperationGetOperand(branch, first_argument(branch, i) + index);
      remove_edge_operand(branch, i, index);
    }
  }
  if (!mlirValueIsNull(passed) && !mlirValueEqual(passed, argument))
    mlirValueReplaceAllUsesOfWith(argument, passed);
  edit->numbers_differ = false;
  edit->number = choice % 2;
  edit_drop_uses(edit, argument);
  mlirBlockEraseArgument(block, index);
  return true;
}

const Rule rule_drop_block_argument = {.variants = argument_variants, .apply = drop_block_argument};

static unsigned erase_variants(MlirOperation op) {
  MlirBlock block = mlirOperationGetBlock(op);
  if (!op_is_terminator(op))
    return 0;
  return is_entry(block) ? !mlirBlockIsNull(mlirBlockGetNextInRegion(block))
                         : !mlirBlockGetNumPredecessors(block);
}

// At an entry block, erases all of the region's unreachable blocks at once.
static bool erase_block(Edit *edit, MlirOperation op, unsigned variant) {
  (void)variant;
  MlirBlock block = mlirOperationGetBlock(op);
  if (is_entry(block))
    edit_erase_unreachable(edit, mlirBlockGetParentRegion(block));
  else
    edit_erase_block(edit, block);
  return true;
}

const Rule rule_erase_block = {.variants = erase_variants, .apply = erase_block};

static unsigned return_variants(MlirOperation op) {
  return is_plain_branch(op) && op_is_function(mlirOperationGetParentOperation(op));
}

static bool return_instead(Edit *edit, MlirOperation op, unsigned variant) {
  (void)variant;
  MlirRegion region = mlirBlockGetParentRegion(mlirOperationGetBlock(op));
  edit_return_constants(edit, op);
  edit_erase_unreachable(edit, region);
  return true;
}

const Rule rule_return_instead = {.variants = return_variants, .apply = return_instead};
