// A counted loop always ends, so a pass may hoist it to where it runs although it did not before.
#ifndef ORACLE_COMPARE_SPECULATION_H
#define ORACLE_COMPARE_SPECULATION_H

#include "oracle/interp/machine.h"

// Whether `site`, an op of `after` or null, is in a counted loop that may have been hoisted. Ops
// from an external tool have no identity, so this goes by how many such loops lie how deep.
bool speculation_may_explain(const Program *before, const Program *after, const Instr *site);

// Whether the run met only counted loops, and none that would outlast a real run.
bool speculation_is_merely_long(const Machine *target);

#endif
