// Between modules and their text.
#ifndef HARNESS_INPUT_PARSE_H
#define HARNESS_INPUT_PARSE_H

#include "oracle/oracle.h"

// The name for a compiler's output, whose locations point into its input and must stay so.
#define PARSE_OUTPUT "output"

bool parse_is_bytecode(const Text *source);
// Parses and verifies text or bytecode; ops of unknown dialects are allowed. An op that the text
// gives a location has its place in the text put before that.
// On failure returns a null module, and `error` has the diagnostics.
MlirModule parse_module(MlirContext context, const char *name, const Text *source, Text *error);
bool source_is_defined_function(MlirOperation op);
// Whether the program has the function. If not, `error` says what it has.
bool source_has_function(const Program *program, const char *name, const char *function,
                         Text *error);

#endif
