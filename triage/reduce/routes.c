// Deciding many branches at once, so that one path is left of a graph of blocks.
#include "triage/reduce/edit.h"

typedef struct {
  MlirBlock block;
  intptr_t first_step;
} Visit;

// The successor on a shortest path to one of the goals, or without any to an exit; -1 for none.
static intptr_t step_towards(MlirBlock from, const Map *goals, const Map *avoided) {
  LIST(Visit) queue = {0};
  Map seen = {0};
  intptr_t step = -1;
  LIST_PUSH(queue, (Visit){from, -1});
  map_slot(&seen, pointer_key(from.ptr))->number++;
  for (size_t head = 0; head < queue.count && step < 0; head++) {
    Visit visit = queue.items[head];
    if (goals ? map_find(goals, pointer_key(visit.block.ptr)) != NULL
              : op_is_return(mlirBlockGetTerminator(visit.block)) ||
                    (!mlirBlockGetNumSuccessors(visit.block) &&
                     !op_is_function(mlirBlockGetParentOperation(visit.block))))
      step = visit.first_step;
    for (intptr_t i = 0; i < mlirBlockGetNumSuccessors(visit.block); i++) {
      MlirBlock next = mlirBlockGetSuccessor(visit.block, i);
      if (!map_find(avoided, pointer_key(next.ptr)) &&
          !map_slot(&seen, pointer_key(next.ptr))->number++)
        LIST_PUSH(queue, (Visit){next, head ? visit.first_step : i});
    }
  }
  LIST_FREE(queue);
  map_free(&seen);
  return step;
}

static void tidy_region(Edit *edit, MlirRegion region) {
  edit_erase_unreachable(edit, region);
  FOR_EACH_BLOCK (block, region)
    while (mlirBlockGetNumSuccessors(block) && rule_merge_blocks.variants(block_last_op(block)))
      rule_merge_blocks.apply(edit, block_last_op(block), 0);
}

// Null if the op lies outside the region.
static MlirBlock block_around(MlirRegion region, MlirOperation op) {
  for (; !mlirBlockIsNull(mlirOperationGetBlock(op)); op = mlirOperationGetParentOperation(op))
    if (mlirRegionEqual(mlirBlockGetParentRegion(mlirOperationGetBlock(op)), region))
      return mlirOperationGetBlock(op);
  return (MlirBlock){0};
}

bool edit_route_through(Edit *edit, MlirRegion region, const Ops *stops) {
  Map goals = {0}, passed = {0};
  for (size_t i = 0; i < stops->count; i++)
    map_slot(&goals, pointer_key(block_around(region, stops->items[i]).ptr));
  bool is_routed = true;
  for (MlirBlock block = mlirRegionGetFirstBlock(region); mlirBlockGetNumSuccessors(block);) {
    map_slot(&passed, pointer_key(block.ptr));
    intptr_t step = step_towards(block, &goals, &passed);
    step = step < 0 ? step_towards(block, NULL, &passed) : step;
    MlirOperation branch = block_last_op(block);
    // The only way on may lead back through a loop's header.
    if (step < 0 && op_is_function(mlirBlockGetParentOperation(block)))
      edit_return_constants(edit, branch);
    else
      is_routed = step >= 0 && edit_take_branch(edit, branch, step);
    if (step < 0 || !is_routed)
      break;
    block = mlirBlockGetSuccessor(block, 0);
  }
  tidy_region(edit, region);
  map_free(&goals);
  map_free(&passed);
  return is_routed;
}

bool edit_route_out(Edit *edit, const Ops *branches) {
  LIST(MlirRegion) regions = {0};
  for (size_t i = 0; i < branches->count; i++) {
    MlirBlock block = mlirOperationGetBlock(branches->items[i]);
    MlirRegion region = mlirBlockGetParentRegion(block);
    intptr_t step = step_towards(block, NULL, &(Map){0});
    if (step >= 0 && edit_take_branch(edit, branches->items[i], step) &&
        (!regions.count || !mlirRegionEqual(regions.items[regions.count - 1], region)))
      LIST_PUSH(regions, region);
  }
  // An erased op is only freed when the edit ends, so its regions can still be read.
  for (size_t i = 0; i < regions.count; i++)
    if (!edit_is_gone(edit, mlirBlockGetParentOperation(mlirRegionGetFirstBlock(regions.items[i]))))
      tidy_region(edit, regions.items[i]);
  bool any = regions.count > 0;
  LIST_FREE(regions);
  return any;
}
