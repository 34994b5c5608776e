#include "tests/mutants/flow.h"

bool flow_op_is_any(MlirOperation op, const char *const *names) {
  const char *name = ir_op_name(op);
  for (; *names; names++)
    if (string_equal(name, *names))
      return true;
  return false;
}

bool flow_is_function(MlirOperation op) {
  return ir_op_is(op, "func.func") || ir_op_is(op, "llvm.func");
}

static bool is_conditional(MlirOperation op) {
  static const char *const names[] = {"scf.if", "affine.if", "fir.if", "scf.index_switch", NULL};
  return flow_op_is_any(op, names);
}

bool flow_repeats(MlirOperation op) {
  static const char *const scopes[] = {"scf.execute_region", "memref.alloca_scope", NULL};
  return !is_conditional(op) && !flow_op_is_any(op, scopes) && !flow_is_function(op);
}

// Gives each block that `block` leads to, itself included, its place in post-order, from 1.
static void number_blocks(MlirBlock block, Map *order, uint64_t *finished) {
  if (map_find(order, pointer_key(block.ptr)))
    return;
  map_slot(order, pointer_key(block.ptr));
  for (intptr_t i = 0; i < mlirBlockGetNumSuccessors(block); i++)
    number_blocks(mlirBlockGetSuccessor(block, i), order, finished);
  map_slot(order, pointer_key(block.ptr))->number = ++*finished;
}

static Map post_order(MlirRegion region) {
  Map order = {0};
  uint64_t finished = 0;
  if (!mlirBlockIsNull(mlirRegionGetFirstBlock(region)))
    number_blocks(mlirRegionGetFirstBlock(region), &order, &finished);
  return order;
}

// 0 for a block that was not reached.
static uint64_t place_in(const Map *order, MlirBlock block) {
  const MapValue *place = map_find(order, pointer_key(block.ptr));
  return place ? place->number : 0;
}

static bool lies_on_cycle(MlirBlock block) {
  Map order = {0};
  uint64_t finished = 0;
  for (intptr_t i = 0; i < mlirBlockGetNumSuccessors(block); i++)
    number_blocks(mlirBlockGetSuccessor(block, i), &order, &finished);
  bool returns_to_it = place_in(&order, block);
  map_free(&order);
  return returns_to_it;
}

bool flow_in_loop(MlirOperation op) {
  MlirOperation parent = mlirOperationGetParentOperation(op);
  if (mlirOperationIsNull(parent) || flow_is_function(op))
    return false;
  return flow_repeats(parent) || lies_on_cycle(mlirOperationGetBlock(op)) || flow_in_loop(parent);
}

bool flow_in_branch(MlirOperation op) {
  MlirOperation parent = mlirOperationGetParentOperation(op);
  if (mlirOperationIsNull(parent) || flow_is_function(op))
    return false;
  return is_conditional(parent) || mlirBlockGetNumPredecessors(mlirOperationGetBlock(op)) ||
         flow_in_branch(parent);
}

bool flow_is_back_edge(MlirBlock from, MlirBlock to) {
  Map order = post_order(mlirBlockGetParentRegion(to));
  bool is_back = place_in(&order, from) <= place_in(&order, to);
  map_free(&order);
  return is_back;
}

void flow_list_reachable(MlirOperation root, OpList *ops) {
  FOR_EACH_REGION (region, root) {
    Map order = post_order(region);
    FOR_EACH_BLOCK (block, region) {
      if (!place_in(&order, block))
        continue;
      FOR_EACH_OP (op, block) {
        LIST_PUSH(*ops, op);
        flow_list_reachable(op, ops);
      }
    }
    map_free(&order);
  }
}

MlirValue flow_insert(MlirOperation before, const char *name, MlirType type,
                      const MlirValue *operands, intptr_t operand_count) {
  mlirContextGetOrLoadDialect(mlirOperationGetContext(before),
                              (MlirStringRef){name, strcspn(name, ".")});
  MlirOperationState state = mlirOperationStateGet(ir_ref(name), mlirOperationGetLocation(before));
  mlirOperationStateAddResults(&state, 1, &type);
  if (operand_count)
    mlirOperationStateAddOperands(&state, operand_count, operands);
  MlirOperation op = mlirOperationCreate(&state);
  mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(before), before, op);
  return mlirOperationGetResult(op, 0);
}

MlirValue flow_insert_constant(MlirOperation before, const char *name, MlirType type,
                               int64_t number) {
  MlirValue constant = flow_insert(before, name, type, NULL, 0);
  mlirOperationSetAttributeByName(mlirOpResultGetOwner(constant), ir_ref("value"),
                                  mlirIntegerAttrGet(type, number));
  return constant;
}
