// A function that nothing calls, for slots that the oracle cannot run or that hold nothing.
#ifndef GENERATORS_LLVM_UNCALLED_H
#define GENERATORS_LLVM_UNCALLED_H

#include "generators/core/core.h"

extern const Feature llvm_feature_scalable;

// Requires that no other function is open.
void llvm_define_uncalled_function(Gen *gen);

#endif
