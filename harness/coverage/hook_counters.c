// What code built with -fsanitize-coverage=inline-8bit-counters calls. In a file of its own, since
// libFuzzer has these too.
#include "harness/coverage/sanitizer.h"

void __sanitizer_cov_8bit_counters_init(uint8_t *begin, uint8_t *end);
void __sanitizer_cov_pcs_init(const uintptr_t *begin, const uintptr_t *end);

void __sanitizer_cov_8bit_counters_init(uint8_t *begin, uint8_t *end) {
  sanitizer_add_counters(begin, end);
}

void __sanitizer_cov_pcs_init(const uintptr_t *begin, const uintptr_t *end) {
  (void)begin, (void)end;
}
