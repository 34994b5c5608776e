// From the solver's model to an input that the interpreter can run.
#ifndef ORACLE_SMT_COUNTEREXAMPLE_H
#define ORACLE_SMT_COUNTEREXAMPLE_H

#include "oracle/smt/attempt.h"
#include "oracle/smt/solver.h"

// Completes the wishes for a witness. A model that is to be simplified must be found afterwards.
void counterexample_wish(Attempt *attempt);
// Requires a model of the question, which is exact. Replaces it with one of small and plain
// numbers, as far as there is one and the question's time, for all the asking, lasts.
void counterexample_simplify(Attempt *attempt, Question question, Model *model);
// Requires a model in which the world is `tame`. The input's scenario lives in the arena.
Input counterexample_input(const Attempt *attempt, const Model *model, Arena *arena);

#endif
