// What code built with -fsanitize-coverage=trace-pc-guard calls. In a file of its own, since AFL++
// has these too.
#include "harness/coverage/sanitizer.h"

void __sanitizer_cov_trace_pc_guard_init(uint32_t *begin, const uint32_t *end);
void __sanitizer_cov_trace_pc_guard(const uint32_t *guard);

static uint8_t edges[SANITIZER_COUNTERS];

void __sanitizer_cov_trace_pc_guard_init(uint32_t *begin, const uint32_t *end) {
  static uint32_t guards;
  sanitizer_add_counters(edges, edges + SANITIZER_COUNTERS);
  for (uint32_t *guard = begin; guard < end && !*guard; guard++)
    *guard = ++guards;
}

void __sanitizer_cov_trace_pc_guard(const uint32_t *guard) {
  edges[*guard % SANITIZER_COUNTERS] = 1;
}
