// Between modules and their text.
#ifndef HARNESS_INPUT_PARSE_H
#define HARNESS_INPUT_PARSE_H

#include "oracle/oracle.h"

bool parse_is_bytecode(const Text *source);
// Parses and verifies text or bytecode; ops of unknown dialects are allowed.
// On failure returns a null module, and `error` has the diagnostics.
MlirModule parse_module(MlirContext context, const char *name, const Text *source, Text *error);
bool source_is_defined_function(MlirOperation op);
// Whether the program has the function. If not, `error` says what it has.
bool source_has_function(const Program *program, const char *name, const char *function,
                         Text *error);

#endif
