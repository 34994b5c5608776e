// Erasing many ops at once. A miscompile shows only through memory that is initialized and a result
// that is returned, so a chunk that took those along would always be in vain.
#include "triage/reduce/flow.h"

static void keep(Map *kept, MlirOperation op) {
  while (!mlirOperationIsNull(op) && !map_slot(kept, pointer_key(op.ptr))->number++)
    op = mlirOperationGetParentOperation(op);
}

static bool is_only_written(MlirValue address) {
  for (MlirOpOperand use = mlirValueGetFirstUse(address); !mlirOpOperandIsNull(use);
       use = mlirOpOperandGetNextUse(use))
    if (op_written_address(mlirOpOperandGetOwner(use)).ptr != address.ptr)
      return false;
  return true;
}

// Writes before the first read of their address, and what a function returns.
static Map find_kept(const Edit *edit) {
  Map kept = {0}, was_read = {0};
  for (size_t i = 0; i < edit->ops.count; i++) {
    MlirOperation op = edit->ops.items[i];
    MlirValue address = op_written_address(op);
    if (!mlirValueIsNull(address) && mlirValueIsAOpResult(address) &&
        !map_find(&was_read, pointer_key(address.ptr)) && !is_only_written(address))
      keep(&kept, op);
    if (op_reads(op) && mlirOperationGetNumOperands(op))
      map_slot(&was_read, pointer_key(mlirOperationGetOperand(op, 0).ptr));
    if (op_reads(op) && op_is_returned(op))
      keep(&kept, op);
  }
  map_free(&was_read);
  return kept;
}

// Slots, constants and arithmetic go by themselves, once they are unused.
static bool is_source(MlirOperation op) {
  return mlirOperationGetNumResults(op) == 1 && value_is_used(mlirOperationGetResult(op, 0)) &&
         !mlirOperationGetNumRegions(op) && !op_reads(op) && !shim_is_call(op);
}

static bool decide_branches(Edit *edit, size_t begin, size_t end) {
  Ops branches = {0};
  for (size_t i = begin; i < end && i < edit->ops.count; i++)
    if (!edit_is_gone(edit, edit->ops.items[i]) &&
        mlirOperationGetNumSuccessors(edit->ops.items[i]) > 1)
      LIST_PUSH(branches, edit->ops.items[i]);
  bool any = edit_route_out(edit, &branches);
  LIST_FREE(branches);
  return any;
}

bool edit_erase_chunk(Edit *edit, size_t begin, size_t end, bool with_branches) {
  Map kept = find_kept(edit);
  // What holds the next op reaches past the chunk.
  if (end < edit->ops.count)
    keep(&kept, edit->ops.items[end]);
  Ops chosen = {0};
  for (size_t i = begin; i < end && i < edit->ops.count; i++) {
    MlirOperation op = edit->ops.items[i];
    bool stays = ir_symbol_name(op) ? symbol_is_used(edit->module, op) ||
                                          (end < edit->ops.count && i + ir_count_ops(op) > end)
                                    : map_find(&kept, pointer_key(op.ptr)) || is_source(op);
    if (!stays && !op_is_terminator(op))
      LIST_PUSH(chosen, op);
  }
  bool any = chosen.count > 0;
  while (chosen.count)
    edit_erase(edit, chosen.items[--chosen.count]);
  LIST_FREE(chosen);
  map_free(&kept);
  return with_branches ? decide_branches(edit, begin, end) : any;
}
