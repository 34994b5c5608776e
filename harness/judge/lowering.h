// Turns a module into ops that the oracle knows, by the user's pipeline in the user's compiler.
#ifndef HARNESS_JUDGE_LOWERING_H
#define HARNESS_JUDGE_LOWERING_H

#include "harness/compiler/compiler.h"

typedef struct Lowering Lowering;

// The context and the watch must outlive it. A pipeline that is wrong makes every module fail.
Lowering *lowering_create(const Compiler *compiler, MlirContext context, Watchdog *watch,
                          const char *pipeline);
// It may be null.
void lowering_destroy(Lowering *lowering);
bool lowering_is(const Lowering *lowering, const Compiler *compiler, const char *pipeline);
// As a PassRunner's.
bool lowering_is_spoiled(const Lowering *lowering);

// Says which cases come next, so that their inputs and outputs may all be lowered at once.
void lowering_prepare(Lowering *lowering, const Upcoming *upcoming, size_t count);
// Call before each case. Ends the life of the last one's results.
void lowering_begin_case(Lowering *lowering);

typedef struct {
  MlirOperation module; // borrowed; null when the lowering fails
  const char *error;    // then, one line
} Lowered;
// Leaves the module as it is.
Lowered lowering_apply(Lowering *lowering, MlirOperation module);

#endif
