// What the stock tools make of a failing case, which a maintainer will try first.
#ifndef HARNESS_NATIVE_MERITS_H
#define HARNESS_NATIVE_MERITS_H

#include "harness/judge/case.h"

enum {
  MERIT_LLVM_ACCEPTS = 1, // it lowers to LLVM IR that verifies
  MERIT_CONFIRMED = 2,    // a miscompile that native code shows
};

// Those of the wanted ones that it has.
unsigned native_merits(MlirContext context, const Case *input, Verdict verdict, unsigned wanted);

#endif
