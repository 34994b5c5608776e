// A counted loop always ends, so a pass may hoist it to where it runs although it did not before.
#ifndef ORACLE_COMPARE_SPECULATION_H
#define ORACLE_COMPARE_SPECULATION_H

#include "oracle/interp/machine.h"

// Whether `site`, an op of `after` or null, is in a counted loop that may have been hoisted. Ops
// from an external tool have no identity, so this goes by how many such loops lie how deep.
bool speculation_may_explain(const Program *before, const Program *after, const Instr *site);

// Whether the run met only counted loops, and none that would outlast both a real run and
// the source's longest.
bool speculation_is_merely_long(const Machine *source, const Machine *target);
// Whether the run reached any loop.
bool speculation_met_loop(const Machine *machine);
// Whether the run stopped in a loop that hands values from one iteration to the next.
bool speculation_carries_values(const Machine *machine);
// Whether no pass may run this op of the target where the source did not: it is one of the
// source's, the oracle has no row for it, and it gives no value, so it is there for its effects.
bool speculation_rules_out(const Program *before, const Program *after, const Instr *site);

#endif
