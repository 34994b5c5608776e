// Statements that see a slot as bytes: punned and whole accesses, and the memory intrinsics.
#ifndef GENERATORS_LLVM_BYTES_H
#define GENERATORS_LLVM_BYTES_H

#include "generators/llvm/address.h"

extern const Feature llvm_feature_wild_accesses;
extern const Feature *const llvm_byte_features[];

// One intrinsic of any fitting form. Neither records what it writes.
void llvm_set(Gen *gen, LlvmPointer target, unsigned size);
void llvm_copy(Gen *gen, LlvmPointer target, LlvmPointer source, unsigned size, bool may_overlap);

// A model's `fill` and `drain`.
bool llvm_fill(Gen *gen, GenSlot *slot);
bool llvm_drain(Gen *gen, GenSlot *slot);

#endif
