// The LLVM dialect's functions, globals and values.
#ifndef GENERATORS_LLVM_SPELLING_H
#define GENERATORS_LLVM_SPELLING_H

#include "generators/llvm/types.h"

extern const Spelling llvm_spelling;

// An op with neither operands nor attributes, such as llvm.mlir.undef.
GenValue llvm_nullary(Gen *gen, const char *name, const GenType *type);
void llvm_draft_number(Gen *gen, Draft *draft, const char *name, int64_t number);
// Between a leaf's cell and its value.
GenValue llvm_from_cell(Gen *gen, const LlvmType *leaf, GenValue cell);
GenValue llvm_to_cell(Gen *gen, const LlvmType *leaf, GenValue value);

// The addresses of globals. External functions leave the first two kinds alone.
GenValue llvm_private_word(Gen *gen, const char *name);
// Its bytes all differ.
GenValue llvm_table(Gen *gen, unsigned size, unsigned align);
// A new public global that the program only writes, so it may be given any bits.
GenValue llvm_sink(Gen *gen, unsigned size, unsigned align);

#endif
