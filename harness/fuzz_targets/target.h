// What the targets of libFuzzer and AFL++ do with an input. Under a campaign they hand it to a
// worker. By hand they judge it themselves, and abort on a finding.
#ifndef HARNESS_FUZZ_TARGETS_TARGET_H
#define HARNESS_FUZZ_TARGETS_TARGET_H

#include "harness/coverage/signals.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct Target Target;

// Lasts as long as the process. To minimize a corpus, every input must show all the blocks that it
// reaches, and not only those that it reaches first; that is much slower.
Target *target_create(bool shows_all_blocks);
// The signals are valid until the next call, and empty for an input that is not worth keeping.
const Signals *target_run(Target *target, const uint8_t *input, size_t size);

#endif
