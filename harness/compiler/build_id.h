// Tells whether anything has changed that could give a stored bug another result or name.
#ifndef HARNESS_COMPILER_BUILD_ID_H
#define HARNESS_COMPILER_BUILD_ID_H

#include "harness/compiler/compiler.h"

// Differs when the compiler is rebuilt, even under the same version. The signatures are made by
// this program, so it differs when that is rebuilt too.
const char *build_id_of(const Compiler *compiler, Arena *arena);

#endif
