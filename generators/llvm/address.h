// The many ways from a slot's address to one of its bytes, and single accesses there.
#ifndef GENERATORS_LLVM_ADDRESS_H
#define GENERATORS_LLVM_ADDRESS_H

#include "generators/llvm/spelling.h"

typedef struct {
  GenValue value;
  unsigned align; // that is known to hold
  bool is_plain;  // accesses are never volatile or atomic
} LlvmPointer;

enum { LLVM_MONOTONIC = 2, LLVM_SEQUENTIAL = 7 }; // atomic orderings

extern const Feature llvm_feature_volatile, llvm_feature_known_alignments, llvm_feature_odd_counts;
extern const Feature *const llvm_address_features[];

// Requires an offset of at most the slot's size. May end the current block.
LlvmPointer llvm_address(Gen *gen, const GenSlot *slot, unsigned offset);
// In the slot, at its end or far outside it. Only for code that never runs.
LlvmPointer llvm_wild_address(Gen *gen, const GenSlot *slot);
// An integer type for a length or an index, which holds any up to 127.
const GenType *llvm_pick_count_type(Gen *gen);
GenValue llvm_byte_offset(Gen *gen, GenValue base, int offset);
// Over `count` values of the type, with no promise to stay in bounds.
GenValue llvm_step(Gen *gen, GenValue base, const GenType *type, int count);
// The element of an array at `base` that `index` picks.
GenValue llvm_element_address(Gen *gen, GenValue base, const LlvmType *array, GenValue index);

bool llvm_can_be_atomic(LlvmPointer pointer, const LlvmType *type);
GenValue llvm_load(Gen *gen, LlvmPointer pointer, const LlvmType *type);
void llvm_store(Gen *gen, LlvmPointer pointer, const LlvmType *type, GenValue value);
// Makes each bit of a value observable without computing with it, so it may be undef or poison.
void llvm_expose(Gen *gen, const LlvmType *type, GenValue value);
GenValue llvm_alloca(Gen *gen, const GenType *element, GenValue count, unsigned space,
                     unsigned stated_align);

#endif
