// IR as it comes out of an issue or a chat.
#ifndef HARNESS_INPUT_PASTED_H
#define HARNESS_INPUT_PASTED_H

#include "support/text.h"

// Keeps what Markdown's fences hold, a section for each, and outside strings makes every space a
// plain one. Each line keeps its number.
void pasted_clean(Text *text);
// Appends a line that names what pasting did to the line that the parser's `errors` start with, if
// it shows any.
void pasted_put_cause(const char *name, const char *source, const char *errors, Text *out);

#endif
