// A gate's results as text, fit to commit and review. docs/gate.md has the format.
#ifndef HARNESS_GATE_BASELINE_FILE_H
#define HARNESS_GATE_BASELINE_FILE_H

#include "harness/gate/results.h"
#include "support/text.h"

#define BASELINE_MAGIC "slotsmith-baseline"
enum { BASELINE_FORMAT = 3 };

// Requires sorted results.
void baseline_print(const GateResults *results, Text *out);
// On failure `error` names the file, the line and the cause. Free the results either way.
bool baseline_parse(const char *path, const char *text, GateResults *results, Text *error);
bool baseline_read(const char *path, GateResults *results, Text *error);
// That format does not list the shipped files that it ran.
void baseline_add_shipped_of_format_1(GateResults *baseline);

#endif
