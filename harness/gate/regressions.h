// What a gate makes of a run and a baseline: regressions, confirmed and reduced, and fixes.
#ifndef HARNESS_GATE_REGRESSIONS_H
#define HARNESS_GATE_REGRESSIONS_H

#include "harness/gate/suite.h"
#include "harness/reduce/reduction.h"

enum { SHOWN_REGRESSIONS = 5 };

typedef struct {
  const char *name;     // "case 12", or the file's case
  const char *command;  // that prints a generated case; else null
  const char *path;     // of a file's case; else null
  const char *original; // null for a file's case
  Outcome outcome;      // of the case as it is, in a fresh worker
  Reduction reduction;  // its `ir` is empty when it could not be reduced
} Regression;

typedef LIST(const Failure *) FailureList;

typedef struct {
  LIST(Regression) regressions; // the first few, of distinct kinds as far as there are any
  size_t unexamined;            // further cases that newly fail
  size_t known;                 // failures that the baseline lists, or the second compiler has too
  size_t unconfirmed;           // newly failing, but in no fresh worker
  FailureList intermittent;     // newly failing only sometimes, as others of that pass are known to
  FailureList edited;           // failing as they did before their section was edited
  FailureList newer;            // failing in a way that the baseline's oracle could not see
  FailureList uncompared;       // failing, and not judged on the second compiler
  FailureList fixed;            // the baseline's
  const char *shortfall;        // why too little was judged; else null
} GateVerdict;

// Borrows from all its arguments.
GateVerdict gate_verdict_make(Suite *suite, const GateResults *baseline, const GateResults *today,
                              const GateResults *unjudged);
void gate_verdict_free(GateVerdict *decision);
// Null unless too little was judged to say anything. The baseline may be empty.
const char *gate_verdict_shortfall(Suite *suite, const GateResults *baseline,
                                   const GateResults *today, const GateResults *unjudged);
// In the suite's arena.
const char *gate_verdict_case_name(Suite *suite, const Failure *failure);

#endif
