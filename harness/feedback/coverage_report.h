// Prints which blocks have been reached, by group and function.
#ifndef HARNESS_FEEDBACK_COVERAGE_REPORT_H
#define HARNESS_FEEDBACK_COVERAGE_REPORT_H

#include "harness/feedback/blocks.h"

typedef struct {
  bool json;
  bool unreached; // also each block that was not reached
} CoverageStyle;

void coverage_report(const Blocks *blocks, CoverageStyle style);

#endif
