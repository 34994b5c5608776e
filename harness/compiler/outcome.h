// What became of one function, or of the whole module when a pass failed.
#ifndef HARNESS_COMPILER_OUTCOME_H
#define HARNESS_COMPILER_OUTCOME_H

#include "oracle/program/proof.h"
#include "oracle/program/verdict.h"
#include "support/list.h"
#include "support/message.h"
#include "triage/group/signature.h"

// Reusable: a zeroed one is ready.
typedef struct {
  Verdict verdict;
  bool changed;
  bool pass_failed; // no output to judge: the verdict is on the module, whatever function it names
  Text function;    // empty when unknown
  Text pass;        // the guilty one; empty when unknown
  Text detail;      // one line
  Text witness;     // lines: a counterexample, diagnostics or a backtrace
  Text symptom;     // the finding's kind, fit for a signature
  Harm harm;        // as in a Judgement
  Breakdown breakdown;       // of a crash
  unsigned since, blemishes; // as in a Judgement
  unsigned inputs_tried, inputs_judged;
  bool output_unjudged;     // as in a Judgement
  LIST(unsigned) never_run; // as in a Judgement
  Proof proof;              // likewise
  Text proof_reason;
  // For a file in several sections or with several pipelines; else 0 and empty.
  unsigned section; // its first line
  Text pipeline;
  // What the second compiler makes of a finding's case.
  struct {
    bool is_known;
    Verdict verdict;
    Text detail;
  } second;
} Outcome;

void outcome_reset(Outcome *outcome, Verdict verdict);
void outcome_free(Outcome *outcome);
// Borrows from the outcome.
Evidence outcome_evidence(const Outcome *outcome);
// Frees `to`, and leaves `from` zeroed.
void outcome_move(Outcome *to, Outcome *from);
void outcome_put(const Outcome *outcome, Message *message);
void outcome_get(Outcome *outcome, Message *message);
// Appends the signature of a finding.
void outcome_signature(const Outcome *outcome, Text *out);

#endif
