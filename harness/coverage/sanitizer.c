#include "harness/coverage/sanitizer.h"

#include "support/list.h"

#include <string.h>

typedef struct {
  uint8_t *counters;
  size_t count;
} Range;

// One for each instrumented library. The hooks run before main, and have no other place for them.
static LIST(Range) ranges;

void sanitizer_add_counters(uint8_t *begin, const uint8_t *end) {
  for (size_t i = 0; i < ranges.count; i++)
    if (ranges.items[i].counters == begin)
      return;
  LIST_PUSH(ranges, (Range){begin, (size_t)(end - begin)});
}

void sanitizer_clear(void) {
  for (size_t i = 0; i < ranges.count; i++)
    memset(ranges.items[i].counters, 0, ranges.items[i].count);
}

// A whole MLIR has a million counters, and nearly all are zero.
static size_t skip_zeros(const Range *range, size_t at) {
  for (uint64_t word; at + sizeof word <= range->count; at += sizeof word) {
    memcpy(&word, range->counters + at, sizeof word);
    if (word)
      break;
  }
  return at;
}

void sanitizer_raise(Signals *signals) {
  size_t first = 0;
  for (const Range *range = ranges.items; range && range < ranges.items + ranges.count; range++) {
    for (size_t i = 0; (i = skip_zeros(range, i)) < range->count; i++)
      if (range->counters[i])
        signals_raise(signals, FIRST_SANITIZER_COUNTER + (first + i) % SANITIZER_COUNTERS);
    first += range->count;
  }
}
