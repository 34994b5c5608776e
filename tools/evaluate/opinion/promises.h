// Scatters attributes and metadata over a program in the LLVM dialect. Some of them are false, and
// the oracle must then find the input at fault before LLVM can rely on them.
#ifndef TOOLS_EVALUATE_OPINION_PROMISES_H
#define TOOLS_EVALUATE_OPINION_PROMISES_H

#include <mlir-c/IR.h>

void promises_scatter(MlirOperation module, uint64_t seed);

#endif
