// Between modules and their text.
#ifndef HARNESS_INPUT_PARSE_H
#define HARNESS_INPUT_PARSE_H

#include "generators/generator.h"
#include "harness/compiler/pipeline.h"
#include "oracle/oracle.h"

bool parse_is_bytecode(const Text *source);
// Parses and verifies text or bytecode; ops of unknown dialects are allowed.
// On failure returns a null module, and `error` has the diagnostics.
MlirModule parse_module(MlirContext context, const char *name, const Text *source, Text *error);
// Reads the file into `source` and parses it; a failure is the user's mistake.
MlirModule source_load_or_die(MlirContext context, const char *path, Text *source);
bool source_is_defined_function(MlirOperation op);
// Whether the program has the function. If not, `error` says what it has.
bool source_has_function(const Program *program, const char *name, const char *function,
                         Text *error);

// Appends a generated program under its pipeline line, with `pipeline` in place of its own unless
// that is null. When it does not verify, returns false with the reason in `error`.
bool source_generate(MlirContext context, const Recipe *recipe, const char *pipeline, Text *source,
                     Text *error);

#endif
