// Prints which blocks have been reached, by group and function.
#ifndef HARNESS_COVERAGE_PRINT_H
#define HARNESS_COVERAGE_PRINT_H

#include "harness/coverage/breakpoints.h"

typedef struct {
  bool json;
  bool unreached; // also each block that was not reached
} CoverageStyle;

void coverage_print(const Breakpoints *blocks, CoverageStyle style);

#endif
