// Statements that see a slot as bytes: punned and whole accesses, and the memory intrinsics.
#ifndef GENERATORS_LLVM_BYTES_H
#define GENERATORS_LLVM_BYTES_H

#include "generators/llvm_address.h"

extern const Feature llvm_feature_wild_accesses;
extern const Feature *const llvm_byte_features[];

// A model's `fill` and `drain`.
bool llvm_fill(Gen *gen, GenSlot *slot);
bool llvm_drain(Gen *gen, GenSlot *slot);

#endif
