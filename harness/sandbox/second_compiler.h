// Whether the second compiler fails where the one under test does.
#ifndef HARNESS_SANDBOX_SECOND_COMPILER_H
#define HARNESS_SANDBOX_SECOND_COMPILER_H

#include "harness/sandbox/sandbox.h"

// Fills in `second` for each finding in the case's reply, if its options name a second compiler.
void second_compiler_compare(Sandbox *sandbox, const Case *input, Reply *reply);
// One step of that, for the findings that have passed so far. A use after free that both compilers
// have may strike in only one, so what passes is asked again with freed memory overwritten.
enum { SECOND_HEAPS = 2 };
void second_compiler_ask(Sandbox *sandbox, const Case *input, unsigned heap, Outcome *findings,
                         size_t count);
// For a case of one function.
Verdict second_compiler_verdict(Verdict finding, const Outcome *theirs);
bool second_compiler_passes(const Outcome *outcome);
// These append nothing for an outcome that was not compared.
void second_compiler_put_text(const Outcome *outcome, Text *out);
void second_compiler_put_json(const Outcome *outcome, Text *out);

#endif
