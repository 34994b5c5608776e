// Promotes the scalar slots of a function's first block. Every other block gets an argument for
// each slot, and every edge a block of its own that passes them, so no terminator is rebuilt.
#include "tests/mutants/hosts.h"

typedef struct {
  MlirValue address;
  MlirType type;
  MlirValue at_start, current; // of the block in hand
  Access last_store;           // in the block in hand; its op is null when there is none
} Slot;

typedef struct {
  const Fault *fault;
  LIST(Slot) slots;
  OpList stores; // erased last
  const char *branch;
} Promotion;

static bool is_whole_access(MlirOperation user, MlirRegion body, Access *access) {
  return access_of(user, access) && !access->is_volatile && !access->is_vector &&
         (mlirTypeIsAInteger(access->type) || mlirTypeIsAFloat(access->type)) &&
         mlirRegionEqual(mlirBlockGetParentRegion(mlirOperationGetBlock(user)), body);
}

// Null unless the allocation is one scalar that only `body` itself loads and stores.
static MlirType promotable_type(MlirValue address, MlirRegion body) {
  MlirType type = {0}, memory = mlirValueGetType(address);
  for (intptr_t i = 0; mlirTypeIsAMemRef(memory) && i < mlirShapedTypeGetRank(memory); i++)
    if (mlirShapedTypeGetDimSize(memory, i) != 1)
      return type;
  for (MlirOpOperand use = mlirValueGetFirstUse(address); !mlirOpOperandIsNull(use);
       use = mlirOpOperandGetNextUse(use)) {
    Access access;
    if (!is_whole_access(mlirOpOperandGetOwner(use), body, &access) ||
        (!mlirTypeIsNull(type) && !mlirTypeEqual(type, access.type)))
      return (MlirType){0};
    type = access.type;
  }
  return type;
}

static const char *fresh_contents(MlirOperation allocation) {
  if (ir_op_is(allocation, "llvm.alloca"))
    return "llvm.mlir.undef";
  return ir_op_is(allocation, "fir.alloca") ? "fir.undefined" : "ub.poison";
}

static void find_slots(Promotion *promotion, MlirRegion body) {
  FOR_EACH_OP (op, mlirRegionGetFirstBlock(body)) {
    if (!access_is_allocation(op))
      continue;
    Slot slot = {.address = mlirOperationGetResult(op, 0)};
    slot.type = promotable_type(slot.address, body);
    if (mlirTypeIsNull(slot.type))
      continue;
    slot.at_start = flow_insert(op, fresh_contents(op), slot.type, NULL, 0);
    LIST_PUSH(promotion->slots, slot);
  }
}

static intptr_t own_argument_count(const Promotion *promotion, MlirBlock block) {
  return mlirBlockGetNumArguments(block) - (intptr_t)promotion->slots.count;
}

static void rewrite_access(Promotion *promotion, const Access *access) {
  for (size_t i = 0; i < promotion->slots.count; i++) {
    Slot *slot = &promotion->slots.items[i];
    if (!mlirValueEqual(slot->address, access->address))
      continue;
    if (!access->is_store) {
      access_replace_load(access, slot->current);
      return;
    }
    slot->current = access->value;
    slot->last_store = *access;
    LIST_PUSH(promotion->stores, access->op);
  }
}

static bool errs(const Promotion *promotion, const Slot *slot, Flaw flaw) {
  return !mlirOperationIsNull(slot->last_store.op) &&
         fault_strikes(promotion->fault, flaw, &slot->last_store);
}

// Fills in one value a slot.
static void list_outgoing(const Promotion *promotion, MlirOperation terminator, intptr_t edge,
                          MlirValue *values) {
  bool is_switch = ir_op_is(terminator, "cf.switch") || ir_op_is(terminator, "llvm.switch");
  for (size_t i = 0; i < promotion->slots.count; i++) {
    const Slot *slot = &promotion->slots.items[i];
    bool is_old = is_switch && errs(promotion, slot, FLAW_SWITCH_PASSES_OLD_VALUE);
    values[i] = is_old ? slot->at_start : slot->current;
    if (edge == 1 && i > 0 && mlirTypeEqual(slot[-1].type, slot->type) &&
        errs(promotion, slot, FLAW_BLOCK_ARGUMENTS_SWAPPED)) {
      values[i] = values[i - 1];
      values[i - 1] = slot->current;
    }
  }
}

static void split_edge(const Promotion *promotion, MlirOperation terminator, intptr_t edge) {
  MlirBlock target = mlirOperationGetSuccessor(terminator, edge);
  MlirBlock middle = mlirBlockCreate(0, NULL, NULL);
  MlirLocation location = mlirOperationGetLocation(terminator);
  intptr_t own = own_argument_count(promotion, target), count = mlirBlockGetNumArguments(target);
  MlirValue *values = xcalloc((size_t)count, sizeof(MlirValue));
  for (intptr_t i = 0; i < own; i++)
    values[i] =
        mlirBlockAddArgument(middle, mlirValueGetType(mlirBlockGetArgument(target, i)), location);
  list_outgoing(promotion, terminator, edge, values + own);
  MlirOperationState state = mlirOperationStateGet(ir_ref(promotion->branch), location);
  mlirOperationStateAddOperands(&state, count, values);
  mlirOperationStateAddSuccessors(&state, 1, &target);
  mlirBlockAppendOwnedOperation(middle, mlirOperationCreate(&state));
  mlirRegionAppendOwnedBlock(mlirBlockGetParentRegion(target), middle);
  mlirOperationSetSuccessor(terminator, edge, middle);
  free(values);
}

static void rewrite_block(Promotion *promotion, MlirBlock block, bool is_first) {
  for (size_t i = 0; i < promotion->slots.count; i++) {
    Slot *slot = &promotion->slots.items[i];
    if (!is_first)
      slot->at_start =
          mlirBlockGetArgument(block, own_argument_count(promotion, block) + (intptr_t)i);
    slot->current = slot->at_start;
    slot->last_store = (Access){0};
  }
  MlirOperation terminator = mlirBlockGetTerminator(block);
  for (MlirOperation op = mlirBlockGetFirstOperation(block), next;
       !mlirOperationEqual(op, terminator); op = next) {
    next = mlirOperationGetNextInBlock(op);
    Access access;
    if (access_of(op, &access))
      rewrite_access(promotion, &access);
  }
  for (intptr_t edge = 0; edge < mlirOperationGetNumSuccessors(terminator); edge++)
    split_edge(promotion, terminator, edge);
}

static void rewrite_body(Promotion *promotion, MlirRegion body, MlirLocation location) {
  size_t block_count = 0;
  FOR_EACH_BLOCK (block, body) {
    for (size_t i = 0; block_count && i < promotion->slots.count; i++)
      mlirBlockAddArgument(block, promotion->slots.items[i].type, location);
    block_count++;
  }
  MlirBlock block = mlirRegionGetFirstBlock(body);
  for (size_t i = 0; i < block_count; i++, block = mlirBlockGetNextInRegion(block))
    rewrite_block(promotion, block, i == 0);
}

void promote_slots_of(const Fault *fault, MlirOperation function) {
  MlirRegion body = mlirOperationGetRegion(function, 0);
  if (mlirBlockIsNull(mlirRegionGetFirstBlock(body)))
    return;
  Promotion promotion = {.fault = fault,
                         .branch = ir_op_is(function, "llvm.func") ? "llvm.br" : "cf.br"};
  find_slots(&promotion, body);
  if (promotion.slots.count)
    rewrite_body(&promotion, body, mlirOperationGetLocation(function));
  for (size_t i = 0; i < promotion.stores.count; i++)
    mlirOperationDestroy(promotion.stores.items[i]);
  for (size_t i = 0; i < promotion.slots.count; i++)
    mlirOperationDestroy(mlirOpResultGetOwner(promotion.slots.items[i].address));
  LIST_FREE(promotion.stores);
  LIST_FREE(promotion.slots);
}
