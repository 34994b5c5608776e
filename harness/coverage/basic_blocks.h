// Splits a loaded function into basic blocks, and tells the pass's logic from its housekeeping.
#ifndef HARNESS_COVERAGE_BASIC_BLOCKS_H
#define HARNESS_COVERAGE_BASIC_BLOCKS_H

#include "harness/coverage/object_file.h"

#include <llvm-c/DisassemblerTypes.h>

// docs/coverage.md states the rule for each.
typedef enum {
  BLOCK_LOGIC,
  BLOCK_CONTAINER,
  BLOCK_GROWTH,
  BLOCK_FAILURE,
  BLOCK_STATIC_INIT,
  BLOCK_KINDS,
} BlockKind;

typedef struct {
  const uint8_t *code;
  BlockKind kind;
  const char **calls; // demangled, in order; "(indirect)" for a call through a pointer
  size_t call_count;
} CodeBlock;

typedef struct {
  CodeBlock *items; // by address; the first is the entry
  size_t count;
  uint64_t
      shape; // a hash of the code, wherever it is linked and whichever lines its assertions name
} CodeBlocks;

// Null where there is no disassembler for this process's code. LLVMDisasmDispose frees it.
LLVMDisasmContextRef basic_blocks_disassembler(void);
// A symbol's name without its parameters.
const char *basic_blocks_name(const char *symbol, Arena *arena);
// Requires a function that is loaded. Empty when it cannot be decoded.
CodeBlocks basic_blocks_find(LLVMDisasmContextRef disassembler, const ObjectFunction *function,
                             Arena *arena);

#endif
