// A census as text, fit to commit and review. docs/gate.md has the format.
#ifndef HARNESS_GATE_BASELINE_FILE_H
#define HARNESS_GATE_BASELINE_FILE_H

#include "harness/gate/results.h"
#include "support/text.h"

#define BASELINE_MAGIC "slotsmith-baseline"

// Requires a sorted census.
void baseline_print(const GateResults *census, Text *out);
// On failure `error` names the file, the line and the cause. Free the census either way.
bool baseline_parse(const char *path, const char *text, GateResults *census, Text *error);
bool baseline_read(const char *path, GateResults *census, Text *error);

#endif
