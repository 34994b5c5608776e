// Many modules through one process of a tool, whose start costs as much as forty of them.
#ifndef HARNESS_COMPILER_EXTERNAL_BATCH_H
#define HARNESS_COMPILER_EXTERNAL_BATCH_H

#include "harness/compiler/opt_tool.h"
#include "harness/compiler/pipeline.h"
#include "support/list.h"

typedef struct {
  MlirOperation module;
  const Pipeline *pipeline; // borrowed; the same passes make the same process
  Text input, output;       // the output is empty when the tool gave none
} BatchCase;
typedef LIST(BatchCase) Batch;

// Prints the module, and does not keep it.
void batch_add(Batch *batch, MlirOperation module, const Pipeline *pipeline);
// Replaces the outputs. A case that fails is left without one, and the others are run again.
// Nothing here is a verdict: that takes a run of the case alone.
void batch_run(Batch *batch, const OptTool *tool, Limits limits);
// The same with no pass. Slower, but a case that the tool cannot read costs no second process.
void batch_echo(Batch *batch, const OptTool *tool, Limits limits);
// The caller destroys it. Null when there is none, or the linked MLIR cannot read it.
MlirModule batch_output(const Batch *batch, size_t index, MlirContext context);
// Leaves it empty.
void batch_free(Batch *batch);

#endif
