// What a comparison is asked, and what it answers.
#ifndef ORACLE_COMPARE_JUDGEMENT_H
#define ORACLE_COMPARE_JUDGEMENT_H

#include "oracle/program/input.h"
#include "oracle/program/proof.h"
#include "oracle/program/query.h"
#include "oracle/program/verdict.h"
#include "support/list.h"
#include "support/text.h"

// Grows with each release whose oracle sees miscompiles that the last one did not.
enum { ORACLE_VERSION = 2 };

// Caches and scratch memory for one context, which must outlive it.
typedef struct Oracle Oracle;

// Zero means the default in every field.
typedef struct {
  unsigned inputs;         // inputs to try on a function with arguments; default ORACLE_INPUTS
  uint64_t fuel;           // steps that one run of the source may take; default ORACLE_FUEL
  bool distinct_arguments; // the passes may assume that buffers passed to a function never overlap
  unsigned liberties;      // what else they may assume: Liberty flags
  bool explain;            // trace a miscompile to where the runs part; costs two slower runs
  bool trace;              // for oracle_run: list each read and write in the output
  bool search;             // look for inputs that reach what the fixed ones do not; slower
  bool audit;              // after a miscompile, look for blemishes, and do not shrink the witness
  bool settings;           // try unusual settings, as a search does
  const char *given;       // argument values by hand, a line each as for --arg; may be null
  bool unchanged;     // the two programs are known to be one, so a second run could show nothing
  ProofOptions proof; // requires programs that were imported for proofs
} OracleOptions;

// What makes a miscompile's source a worse reproducer, although the witness itself is sound.
typedef enum {
  BLEMISH_UB = 1,               // on another input
  BLEMISH_UNDEFINED_RESULT = 2, // a result holds poison or uninitialized bits
  BLEMISH_HIDDEN = 4,           // the difference is one that native code need not show
} Blemish;

// Reusable: a zeroed one is ready, and each use overwrites it.
typedef struct {
  Verdict verdict; // ok, miscompile, source-ub, unsupported or out-of-fuel
  unsigned inputs_tried, inputs_judged;
  bool output_unjudged; // on some input the source ran to its end, and the output could not be
                        // judged
  Text detail;          // one line; empty when every input was judged and agreed
  Text witness;   // for a miscompile, lines: the inputs, what was observed, expected and actual
  Text symptom;   // for a miscompile, its kind without names, values or lines, fit for a signature
  Harm harm;      // for a miscompile
  Input input;    // for a miscompile, the one that shows it
  unsigned since; // for a miscompile, the oldest ORACLE_VERSION that is sure to see it
  unsigned blemishes; // with `audit`
  // With `search`: the lines, in order, of accesses that changed and that no judged run reached.
  LIST(unsigned) never_run;
  Proof proof;
  Text proof_reason; // why there is none, or what its bound limits
} Judgement;
void judgement_free(Judgement *judgement);

// Input k depends on the source function alone, so asking for more inputs repeats the earlier ones.
void oracle_judge(Oracle *oracle, const Program *before, const Program *after, const char *function,
                  const OracleOptions *options, Judgement *judgement);

#endif
