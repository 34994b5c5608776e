// IR for people and their own tools, which read the custom syntax of their own version only.
#ifndef HARNESS_COMPILER_SYNTAX_H
#define HARNESS_COMPILER_SYNTAX_H

#include "harness/compiler/compiler.h"

// Both append. The source is in the syntax of `compiler` or of the linked MLIR, and is appended as
// it is where neither reads it.

// The module as `printer` prints it, without comments.
void syntax_reprint(const Compiler *compiler, const Compiler *printer, MlirContext context,
                    const char *source, Text *out);
// Text that the compiler's tool reads: the source itself if it can, and else that under its
// pipeline line.
void syntax_make_own(const Compiler *compiler, MlirContext context, const char *source, Text *out);

#endif
