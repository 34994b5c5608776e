// The LLVM dialect's functions, globals and values.
#ifndef GENERATORS_LLVM_SPELLING_H
#define GENERATORS_LLVM_SPELLING_H

#include "generators/llvm_types.h"

extern const Spelling llvm_spelling;

// An op with neither operands nor attributes, such as llvm.mlir.undef.
GenValue llvm_nullary(Gen *gen, const char *name, const GenType *type);
void llvm_draft_number(Gen *gen, Draft *draft, const char *name, int64_t number);
// Between a leaf's cell and its value.
GenValue llvm_from_cell(Gen *gen, const LlvmType *leaf, GenValue cell);
GenValue llvm_to_cell(Gen *gen, const LlvmType *leaf, GenValue value);

// The address of a global of `size` bytes, which is defined when `key` is new. The bytes of a
// public one count up; those of a private one, which external functions leave alone, are zero.
GenValue llvm_global(Gen *gen, const char *prefix, uint64_t key, unsigned size, unsigned align,
                     bool is_public);
// A new public global that the program only writes, so it may be given any bits.
GenValue llvm_sink(Gen *gen, unsigned size, unsigned align);

#endif
