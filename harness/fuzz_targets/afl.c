// slotsmith-afl: the functions that AFL++'s driver calls, in persistent mode.
#include "harness/fuzz_targets/target.h"

#include <stdlib.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size);
void __sanitizer_cov_trace_pc_guard_init(uint32_t *begin, uint32_t *end);
void __sanitizer_cov_trace_pc_guard(uint32_t *guard);

// To AFL++'s runtime, each counter is an edge of an instrumented library.
static uint32_t guards[COUNTERS];
static Target *target;

// Before the runtime maps its counters, as the compiler's own constructors are.
__attribute__((constructor(101))) static void declare_guards(void) {
  __sanitizer_cov_trace_pc_guard_init(guards, guards + COUNTERS);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  (void)argc, (void)argv;
  // afl-fuzz sets this, and afl-showmap, afl-cmin and afl-tmin do not.
  target = target_create(!getenv("__AFL_OUT_DIR"));
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
  const Signals *signals = target_run(target, input, size);
  for (uint32_t i = 0; i < signals->count; i++)
    __sanitizer_cov_trace_pc_guard(&guards[signals->counters[i]]);
  return 0;
}
