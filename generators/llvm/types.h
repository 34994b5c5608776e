// LLVM types with their sizes by LLVM's rules, and the byte-level description of a slot.
#ifndef GENERATORS_LLVM_TYPES_H
#define GENERATORS_LLVM_TYPES_H

#include "generators/core/core.h"

enum { LLVM_MAX_BYTES = 64, LLVM_MAX_MEMBERS = 20 };

typedef uint64_t ByteSet;

// Lives as long as the program.
typedef struct LlvmType LlvmType;
struct LlvmType {
  const GenType *value; // what a load gives
  const GenType *cell;  // the number or vector that the core sees instead; null for an aggregate
  bool is_pointer, is_array;
  unsigned size, stride, align;
  unsigned cell_count, member_count;
  const LlvmType **members;
  unsigned *offsets;
};

typedef struct {
  const LlvmType *type;
  unsigned offset;
} LlvmPart;

// What holds of every slot of one layout.
typedef struct {
  GenType base; // what the core passes around
  const LlvmType *type;
  unsigned align, space;
  bool states_align; // on the alloca
  bool is_counted;   // an array that is allocated as a number of elements
  bool is_marked;    // by lifetime intrinsics
  bool is_plain;     // the generator's own bookkeeping, always accessed directly
  bool is_raw;       // may hold any bits, even poison, so nothing is computed from it
  bool suits_entry;
  ByteSet rigid; // in cells with spare bits, which only a store of their own type may write
  ByteSet exact; // in cells whose every bit is known: no padding, spare bit or NaN payload
  LlvmPart *cells;
} LlvmLayout;

extern const Feature *const llvm_type_features[];

static inline const LlvmLayout *llvm_layout(const GenType *layout) {
  return (const LlvmLayout *)layout;
}

static inline ByteSet llvm_bytes(unsigned offset, unsigned size) {
  return size ? UINT64_MAX >> (LLVM_MAX_BYTES - size) << offset : 0;
}

// The alignment of an address `offset` bytes after one aligned to `align`.
static inline unsigned llvm_align_at(unsigned align, unsigned offset) {
  return 1U << __builtin_ctz(align | offset);
}

extern const Feature llvm_feature_data_layout;
void llvm_set_data_layout(Gen *gen);
const GenType *llvm_pointer_type(Gen *gen, unsigned space);
// From a number, a vector or a 64-bit pointer.
const LlvmType *llvm_leaf_type(Gen *gen, const GenType *value);
const LlvmType *llvm_pick_leaf_type(Gen *gen);
const LlvmType *llvm_array_type(Gen *gen, const LlvmType *element, unsigned count);
bool llvm_has_spare_bits(const LlvmType *leaf);
// The member that holds the byte, or else the last one before it. Requires a member.
unsigned llvm_member_at(const LlvmType *type, unsigned offset);
// The whole, or a member at any depth.
LlvmPart llvm_pick_part(Gen *gen, const LlvmType *type);

const GenType *llvm_pick_layout(Gen *gen);
const GenType *llvm_single_layout(Gen *gen, const GenType *cell);
// Requires a part with a cell.
const GenType *llvm_part_layout(Gen *gen, const LlvmLayout *whole, LlvmPart part, unsigned align);

#endif
