// Asks Z3 whether a term can be true. Z3 runs in a child process, which its limits or the death of
// its parent end at once, and which takes its threads and its memory with it.
#ifndef ORACLE_SMT_SOLVER_H
#define ORACLE_SMT_SOLVER_H

#include "oracle/smt/bv.h"

typedef enum {
  SOLVER_NEVER,
  SOLVER_FOUND,
  SOLVER_OUT_OF_TIME,
  SOLVER_OUT_OF_MEMORY,
  SOLVER_FAILED,
} SolverAnswer;

typedef struct {
  Term goal;
  // Products, quotients and float ops become unknown functions. Then SOLVER_NEVER still holds of
  // the goal itself, and comes much sooner where both versions compute alike.
  bool abstracts;
  double seconds; // of CPU time
  uint64_t megabytes;
} Question;

// A value for every term that existed when it was found. What the goal leaves free is zero.
typedef LIST(Bits) Model;

// `model` may be null.
SolverAnswer solver_ask(const Question *question, Model *model);
// Whether abstraction would change the goal.
bool solver_can_abstract(Term goal);

static inline Bits model_value(const Model *model, Term term) {
  return bv_is_constant(term) ? term->value : model->items[term->id];
}

#endif
