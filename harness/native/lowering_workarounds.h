// Respells what the stock tools of LLVM 22 lower wrongly or not at all. The meaning stays the same.
#ifndef HARNESS_NATIVE_LOWERING_WORKAROUNDS_H
#define HARNESS_NATIVE_LOWERING_WORKAROUNDS_H

#include <mlir-c/IR.h>

void lowering_workarounds_apply(MlirOperation module);

#endif
