#include "support/shim_walk.h"

#include <mlir/CAPI/IR.h>

using namespace mlir;

void shim_view_op(MlirOperation source, ShimOpView *view) {
  Operation *op = unwrap(source);
  view->name = wrap(op->getName().getIdentifier());
  view->location = wrap(op->getLoc());
  auto next = std::next(op->getIterator());
  view->next = wrap(next == op->getBlock()->end() ? nullptr : &*next);
  MutableArrayRef<OpOperand> operands = op->getOpOperands();
  view->operand_count = operands.size();
  view->result_count = op->getNumResults();
  view->region_count = op->getNumRegions();
  view->has_dictionary = !op->getRawDictionaryAttrs().empty();
  for (size_t i = 0; i < operands.size() && i < SHIM_NEAR_OPERANDS; i++)
    view->operands[i] = wrap(operands[i].get());
  if (view->result_count) {
    view->first_result = wrap(Value(op->getResult(0)));
    view->first_result_type = wrap(op->getResult(0).getType());
  }
}

uint32_t shim_block_op_count(MlirBlock block) {
  return unwrap(block)->getOperations().size();
}

static uint64_t word(const void *pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

// In what follows, `put` takes the image's next word and returns whether to go on.
template <typename Put> static bool putOp(Operation &op, Put &put);

template <typename Put> static bool putBlock(Block &block, Put &put) {
  if (!put(word(&block)) || !put(block.getNumArguments()))
    return false;
  for (BlockArgument argument : block.getArguments())
    if (!put(word(argument.getAsOpaquePointer())) ||
        !put(word(argument.getType().getAsOpaquePointer())) ||
        !put(word(argument.getLoc().getAsOpaquePointer())))
      return false;
  for (Operation &op : block)
    if (!putOp(op, put))
      return false;
  return put(0);
}

template <typename Put> static bool putValues(Operation &op, Put &put) {
  for (OpOperand &operand : op.getOpOperands())
    if (!put(word(operand.get().getAsOpaquePointer())))
      return false;
  for (unsigned i = 0; i < op.getNumResults(); i++)
    if (!put(word(op.getResult(i).getType().getAsOpaquePointer())))
      return false;
  for (BlockOperand &successor : op.getBlockOperands())
    if (!put(word(successor.get())))
      return false;
  return true;
}

// Properties may own memory elsewhere, so their own hash stands for them rather than their bytes.
template <typename Put> static bool putOp(Operation &op, Put &put) {
  if (!put(word(&op)) || !put(word(op.getName().getAsOpaquePointer())) ||
      !put(uint64_t{op.getNumOperands()} << 32 | op.getNumResults()) ||
      !put(uint64_t{op.getNumSuccessors()} << 32 | op.getNumRegions()) ||
      !put(word(op.getLoc().getAsOpaquePointer())) ||
      !put(word(op.getRawDictionaryAttrs().getAsOpaquePointer())) || !putValues(op, put) ||
      (op.getPropertiesStorageSize() && !put(op.hashProperties())))
    return false;
  for (Region &region : op.getRegions()) {
    for (Block &block : region)
      if (!putBlock(block, put))
        return false;
    if (!put(0))
      return false;
  }
  return true;
}

size_t shim_image_take(MlirOperation op, uint64_t *words, size_t capacity) {
  size_t count = 0;
  auto put = [&](uint64_t next) {
    if (count < capacity)
      words[count] = next;
    count++;
    return true;
  };
  putOp(*unwrap(op), put);
  return count;
}

bool shim_image_matches(MlirOperation op, const uint64_t *words, size_t count) {
  const uint64_t *end = words + count;
  auto put = [&](uint64_t next) { return words == end ? false : *words++ == next; };
  bool matches = putOp(*unwrap(op), put);
  return matches && words == end;
}
