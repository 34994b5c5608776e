// Missed promotions: evidence that a correct output could have had fewer accesses or slots.
#ifndef HARNESS_JUDGE_MISSED_H
#define HARNESS_JUDGE_MISSED_H

#include "harness/compiler/outcome.h"
#include "harness/judge/unpromoted.h"
#include "harness/process/watchdog.h"
#include "oracle/oracle.h"

#define MISSED_BY_BASELINE "the baseline tool leaves fewer accesses"
#define MISSED_NO_BASELINE "not compared with the baseline"

// Another output for the same input.
typedef struct {
  const Program *program; // null unless it has fewer accesses in some function
  UnpromotedSlots leftovers;
} Rival;

// Reusable. The first three fields are the owner's to set, and must outlive it.
typedef struct {
  Oracle *oracle;
  Arena *arena; // of the case in hand
  Watchdog *watch;
  const Pipeline *pipeline;
  const char *tool;                 // the baseline; may be null
  const PipelineStep *promoter;     // the pipeline's last; may be null
  Text source;                      // the input, kept only for the tool
  UnpromotedSlots promoted, output; // after the promoter, and at the end
  Rival baseline, second_run;
  Text notice; // why the baseline gave nothing to compare
} Missed;

// Call with the input, then after each step, then with the output, which must have verified.
void missed_begin(Missed *missed, MlirOperation module, const Pipeline *pipeline, const char *tool);
void missed_after_step(Missed *missed, MlirOperation module, const PipelineStep *step);
void missed_finish(Missed *missed, MlirOperation module);
// Requires an `ok` outcome, and makes it `missed` if there is evidence.
void missed_judge(Missed *missed, const Program *input, const char *function,
                  const OracleOptions *options, Outcome *outcome);
void missed_free(Missed *missed);

#endif
