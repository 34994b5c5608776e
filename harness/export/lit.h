// The pieces of a lit test. Each function appends to `out`; RUN lines must come first.
#ifndef HARNESS_EXPORT_LIT_H
#define HARNESS_EXPORT_LIT_H

#include "support/text.h"

// In a command these stand for lit's %s and %t, so that any other percent sign stays one.
#define LIT_SOURCE "\001s"
#define LIT_TEMPORARY "\001t"

void lit_put_run(const char *command, Text *out);
// Ends the RUN lines, and adds the lines of `comment`.
void lit_put_comment(const char *comment, Text *out);
// CHECK lines for a transcript's pattern.
void lit_put_pattern(const char *pattern, Text *out);
// WRONG lines that match this text and no other.
void lit_put_wrong(const char *text, Text *out);
// WRONG lines that match its lines in any order, whatever the values are called.
void lit_put_wrong_unordered(const char *text, Text *out);

#endif
