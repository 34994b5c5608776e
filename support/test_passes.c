#include "support/test_passes.h"

// No header declares these C++ functions. mk/link.mk reads the symbols from this file.
#define REGISTER(function, symbol)                                                                 \
  extern void function(void) __asm__(symbol) __attribute__((weak));                                \
  if (function)                                                                                    \
  function()

void test_passes_register(void) {
  REGISTER(uplifting, "_ZN4mlir4test31registerTestSCFUpliftWhileToForEv");
  REGISTER(zero_trip_check, "_ZN4mlir4test40registerTestSCFWrapInZeroTripCheckPassesEv");
  REGISTER(unrolling, "_ZN4mlir4test29registerTestLoopUnrollingPassEv");
  REGISTER(parallel_unrolling, "_ZN4mlir4test37registerTestParallelLoopUnrollingPassEv");
  REGISTER(permutation, "_ZN4mlir31registerTestLoopPermutationPassEv");
  REGISTER(unswitching, "_ZN4mlir37registerTestAffineLoopUnswitchingPassEv");
  REGISTER(subview_composition, "_ZN4mlir4test26registerTestComposeSubViewEv");
  REGISTER(vector_patterns, "_ZN4mlir4test27registerTestVectorLoweringsEv");
}
