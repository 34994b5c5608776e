// The tool of LLVM's own that stands for the linked MLIR in commands that others run.
#ifndef HARNESS_COMPILER_STOCK_TOOL_H
#define HARNESS_COMPILER_STOCK_TOOL_H

#include "harness/compiler/compiler.h"

// The compiler's own tool if it has one; else fir-opt for FIR, and mlir-opt for the rest. Null,
// with the reason appended, when the pipeline has a pass of slotsmith's own.
const OptTool *stock_tool_for(const Compiler *compiler, const Text *source, const char *pipeline,
                              Text *why_not);

#endif
