// Feedback from code that was built with -fsanitize-coverage: a user's MLIR, or a pass.
#ifndef HARNESS_COVERAGE_SANITIZER_H
#define HARNESS_COVERAGE_SANITIZER_H

#include "harness/coverage/signals.h"

#include <stddef.h>

// For the hooks. Counters that an engine's own runtime takes never get here.
void sanitizer_add_counters(uint8_t *begin, const uint8_t *end);

void sanitizer_clear(void);
// Raises a counter for each edge that ran since the last clearing.
void sanitizer_raise(Signals *signals);

#endif
