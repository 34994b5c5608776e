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

static void add_siblings(MlirBlock block, bool is_in_loop, IrFeatures found) {
  Buffers buffers = {0};
  unsigned nests = 0, busy = 0;
  uint64_t only_read = 0;
  bool has_called = false, is_in_place = false;
  FOR_EACH_OP (op, block) {
    has_called |= busy && ir_op_is(op, "func.call");
    if (!ir_op_is(op, "affine.for"))
      continue;
    Footprint nest = {.buffers = &buffers};
    mlirOperationWalk(op, note_access, &nest, MlirWalkPreOrder);
    nests++;
    busy += nest.read || nest.written;
    found[HAS_CALL_BETWEEN_NESTS] |= has_called;
    found[HAS_OVERWRITTEN_INPUT] |= (nest.written & only_read) != 0;
    is_in_place |= (nest.read & nest.written) || nest.written_twice;
    only_read |= nest.read & ~nest.written;
  }
  LIST_FREE(buffers);
  found[HAS_IN_PLACE_NEST] |= nests > 1 && is_in_place;
  found[HAS_ONE_BUSY_NEST] |= nests > 1 && busy < 2;
  found[HAS_SHARED_LOOP] |= busy > 1 && is_in_loop;
}

// The operands that it does not carry are those of its bounds.
static bool has_varying_bound(MlirOperation loop) {
  return mlirOperationGetNumOperands(loop) > mlirOperationGetNumResults(loop);
}

static void add_loop(MlirOperation loop, IrFeatures found) {
  found[HAS_STEP] |= mlirIntegerAttrGetValueInt(ir_attr(loop, "step")) != 1;
  found[HAS_EMPTY_LOOP] |= op_is_empty_affine_loop(loop);
  found[HAS_VARYING_BOUND] |= has_varying_bound(loop);
  for (intptr_t i = 0; i < mlirOperationGetNumResults(loop); i++) {
    found[HAS_CARRIED_VALUE] = true;
    found[HAS_USED_RESULT] |=
        !mlirOpOperandIsNull(mlirValueGetFirstUse(mlirOperationGetResult(loop, i)));
  }
}

void ir_features_add_loops(MlirOperation op, IrFeatures found) {
  bool is_loop = ir_op_is(op, "affine.for");
  if (is_loop)
    add_loop(op, found);
  FOR_EACH_REGION (region, op) {
    FOR_EACH_BLOCK (block, region) {
      add_siblings(block, is_loop, found);
    }
  }
}
