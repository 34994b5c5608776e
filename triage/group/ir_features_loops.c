#include "triage/group/ir_features_loops.h"

#include "support/ir.h"
#include "support/list.h"
#include "triage/reduce/edit.h"

// Buffers are numbered as they are met. A reduced case has few, so the rest share the last bit.
typedef LIST(const void *) Buffers;
typedef struct {
  Buffers *buffers;
  uint64_t read, written, written_twice;
} Footprint;

static uint64_t bit_of(Buffers *buffers, MlirValue buffer) {
  size_t number = 0;
  while (number < buffers->count && buffers->items[number] != buffer.ptr && number < 63)
    number++;
  if (number == buffers->count)
    LIST_PUSH(*buffers, buffer.ptr);
  return (uint64_t)1 << number;
}

static MlirWalkResult note_access(MlirOperation op, void *argument) {
  Footprint *footprint = argument;
  if (ir_op_is(op, "affine.load") || ir_op_is(op, "affine.vector_load"))
    footprint->read |= bit_of(footprint->buffers, mlirOperationGetOperand(op, 0));
  if (ir_op_is(op, "affine.store") || ir_op_is(op, "affine.vector_store")) {
    uint64_t bit = bit_of(footprint->buffers, mlirOperationGetOperand(op, 1));
    footprint->written_twice |= footprint->written & bit;
    footprint->written |= bit;
  }
  return MlirWalkResultAdvance;
}

static IrFeatures of_siblings(MlirBlock block, bool is_in_loop) {
  Buffers buffers = {0};
  IrFeatures found = 0;
  unsigned nests = 0, busy = 0;
  uint64_t only_read = 0;
  bool has_called = false;
  FOR_EACH_OP (op, block) {
    has_called |= busy && ir_op_is(op, "func.call");
    if (!ir_op_is(op, "affine.for"))
      continue;
    Footprint nest = {.buffers = &buffers};
    mlirOperationWalk(op, note_access, &nest, MlirWalkPreOrder);
    nests++;
    busy += nest.read || nest.written;
    found |= has_called ? HAS(CALL_BETWEEN_NESTS) : 0;
    found |= nest.written & only_read ? HAS(OVERWRITTEN_INPUT) : 0;
    found |= (nest.read & nest.written) || nest.written_twice ? HAS(IN_PLACE_NEST) : 0;
    only_read |= nest.read & ~nest.written;
  }
  LIST_FREE(buffers);
  if (nests < 2)
    return 0;
  return found | (busy < 2 ? HAS(ONE_BUSY_NEST) : is_in_loop ? HAS(SHARED_LOOP) : 0);
}

// The operands that it does not carry are those of its bounds.
static bool has_varying_bound(MlirOperation loop) {
  return mlirOperationGetNumOperands(loop) > mlirOperationGetNumResults(loop);
}

static IrFeatures of_loop(MlirOperation loop) {
  IrFeatures found = mlirIntegerAttrGetValueInt(ir_attr(loop, "step")) != 1 ? HAS(STEP) : 0;
  found |= op_is_empty_affine_loop(loop) ? HAS(EMPTY_LOOP) : 0;
  found |= has_varying_bound(loop) ? HAS(VARYING_BOUND) : 0;
  for (intptr_t i = 0; i < mlirOperationGetNumResults(loop); i++) {
    bool is_used = !mlirOpOperandIsNull(mlirValueGetFirstUse(mlirOperationGetResult(loop, i)));
    found |= HAS(CARRIED_VALUE) | (is_used ? HAS(USED_RESULT) : 0);
  }
  return found;
}

IrFeatures ir_features_of_loops(MlirOperation op) {
  bool is_loop = ir_op_is(op, "affine.for");
  IrFeatures found = is_loop ? of_loop(op) : 0;
  FOR_EACH_REGION (region, op) {
    FOR_EACH_BLOCK (block, region) {
      found |= of_siblings(block, is_loop);
    }
  }
  return found;
}
