// Calling a function whose type a lowering has respelt.
#ifndef ORACLE_COMPARE_SIGNATURE_H
#define ORACLE_COMPARE_SIGNATURE_H

#include "oracle/program/program.h"

// A function that takes and gives what `source` does, and does what `target` does: that itself, or
// a wrapper in the arena. Null when the two types are not forms of each other.
const Function *signature_adapt(Arena *arena, const Function *source, const Function *target);

#endif
