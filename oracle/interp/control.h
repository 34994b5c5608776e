// Control flow that several dialects share.
#ifndef ORACLE_INTERP_CONTROL_H
#define ORACLE_INTERP_CONTROL_H

#include "oracle/interp/attributes.h"
#include "oracle/interp/machine.h"

Semantics run_branch;
Semantics run_conditional_branch;
Semantics run_switch; // successor 0 is the default
Semantics run_if;     // operand 0 picks the first region or the second, which may be empty
Semantics run_unreachable;
OpImport import_switch;

// Runs one of the op's regions, and makes what it yields the op's results.
void control_run_for_results(Machine *machine, const Instr *instr, uint32_t region);

// The iterations of a parallel loop.
typedef struct {
  unsigned rank;
  int64_t lower[MAX_RANK], upper[MAX_RANK], step[MAX_RANK];
} IterationSpace;
typedef void IterationEnd(Machine *machine, const Instr *loop, const Instr *terminator);
// Runs the op's first region once for each point, in order, while watching for races.
void control_run_parallel(Machine *machine, const Instr *instr, const IterationSpace *space,
                          IterationEnd *after_each);

// Whether the combiner is one associative and commutative op on its two arguments.
bool control_ignores_order(const Block *combiner);
// Notes a value that another order of a parallel loop's iterations could change, and makes it
// unknown in a run that allows for that.
void control_depend_on_order(Machine *machine, const Type *type, Cell *cells);

#endif
