// Missed promotions: evidence that a correct output could have had fewer accesses or slots.
#ifndef HARNESS_JUDGE_MISSED_H
#define HARNESS_JUDGE_MISSED_H

#include "harness/compiler/compiler.h"
#include "harness/judge/unpromoted.h"
#include "oracle/oracle.h"

#define MISSED_BY_BASELINE "the baseline tool leaves fewer accesses"
#define MISSED_NO_BASELINE "not compared with the baseline"

// Another output for the same input.
typedef struct {
  const Program *program; // null unless it has fewer accesses in some function
  UnpromotedSlots unpromoted;
} Rival;

// Reusable. The first three fields are the owner's to set, and must outlive it.
typedef struct {
  Oracle *oracle;
  Arena *arena; // of the case in hand
  Watchdog *watch;
  const Pipeline *pipeline;
  const Compiler *compiler, *second; // the latter may be null
  const PipelineStep *promoter;      // the pipeline's last; may be null
  MlirOperation input;               // owned; a copy for the second compiler, or null
  UnpromotedSlots promoted, output;  // after the promoter, and at the end
  Rival by_second, second_run;
  Text notice; // why the second compiler gave nothing to compare
} Missed;

// Call with the input, then after each step, then with the output, which must have verified.
void missed_begin(Missed *missed, MlirOperation module, const Pipeline *pipeline,
                  const Compiler *compiler, const Compiler *second);
void missed_after_step(Missed *missed, MlirOperation module, const PipelineStep *step);
void missed_finish(Missed *missed, MlirOperation module);
// Requires an `ok` outcome, and makes it `missed` if there is evidence.
void missed_judge(Missed *missed, const Program *input, const char *function,
                  const OracleOptions *options, Outcome *outcome);
void missed_free(Missed *missed);

#endif
