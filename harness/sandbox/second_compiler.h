// Whether the second compiler fails where the one under test does.
#ifndef HARNESS_SANDBOX_SECOND_COMPILER_H
#define HARNESS_SANDBOX_SECOND_COMPILER_H

#include "harness/sandbox/sandbox.h"

// Fills in `second` for each finding in the case's reply, if its options name a second compiler.
void second_compiler_compare(Sandbox *sandbox, const Case *input, Reply *reply);
bool second_compiler_passes(const Outcome *outcome);
// These append nothing for an outcome that was not compared.
void second_compiler_put_text(const Outcome *outcome, Text *out);
void second_compiler_put_json(const Outcome *outcome, Text *out);

#endif
