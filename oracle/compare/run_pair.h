// One input, run through the source and then through the target.
#ifndef ORACLE_COMPARE_RUN_PAIR_H
#define ORACLE_COMPARE_RUN_PAIR_H

#include "oracle/compare/judgement.h"
#include "oracle/interp/growth.h"
#include "oracle/interp/import.h"
#include "oracle/interp/inputs.h"
#include "oracle/interp/observe.h"
#include "oracle/program/dependence.h"

struct Oracle {
  Importer importer;
  LIST(TypeTable *) tables; // owned; one for each data layout met
  Machine source, target;
  Observer observer;
  Growth growth;
  Arena scenarios; // of the latest proof
};

typedef struct {
  Oracle *oracle;
  const Program *before, *after; // `after` is null for a run of the source alone
  const Function *source_entry, *target_entry;
  bool distinct_arguments;
  unsigned liberties;
  bool is_patient; // an output that seems endless gets more steps
  bool unchanged;  // see OracleOptions
  Input input;
  uint64_t fuel;
  Text *output;             // for a run of the source alone: its prints and results
  bool trace;               // with `output`: list each read and write there too
  bool explain;             // trace a miscompile to where the runs part
  Tracer *tracers;          // null, or one for the source and one for the target
  Dependences *dependences; // for a run of the source alone: replaced by its own; may be null
  // Set by a run.
  uint64_t source_steps;
  uint64_t lost_steps; // of a target that did not end
  bool has_huge_argument;
  uint32_t loosened_math;
  const Machine *stopped; // the machine whose stop explains the verdict; null when none does
} RunPair;

// VERDICT_OK, or why the source's run says nothing.
Verdict run_pair_run_source(RunPair *pair);
// Runs both. After a miscompile, the machines and the observer still hold the evidence.
Verdict run_pair_compare(RunPair *pair);
// Requires a miscompile. Runs it again, traced, and does as explain_parting.
Harm run_pair_explain(RunPair *pair, Text *story, Text *symptom);
// Why the last run was not judged.
void run_pair_describe_failure(const RunPair *pair, Text *out);
// Opens the entry function's frame in either machine, and sets its arguments.
Activation run_pair_enter(Machine *machine, const RunPair *pair);
// Resets the source machine, as a run would first.
void run_pair_prepare_source(RunPair *pair);
// A line for each argument. Overwrites the source machine.
void run_pair_describe_input(RunPair *pair, Text *out);

#endif
