// One source file's functions in a linked file, in the form that an archive's member has them.
#ifndef HARNESS_COVERAGE_LOADED_CODE_H
#define HARNESS_COVERAGE_LOADED_CODE_H

#include "harness/coverage/elf_symbols.h"
#include "harness/coverage/object_file.h"

#include <llvm-c/DisassemblerTypes.h>

// `source` is as in "Mem2Reg.cpp"; several files may have that name. Each function's `bytes` and
// `loaded` point into the mapped file, and `address` is its own.
ObjectFile loaded_code_read(const ElfSymbols *elf, const char *source,
                            LLVMDisasmContextRef disassembler, Arena *arena);

#endif
