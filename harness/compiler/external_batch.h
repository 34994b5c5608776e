// Many modules through one run of a tool, which costs as much as twenty of them before the first.
#ifndef HARNESS_COMPILER_EXTERNAL_BATCH_H
#define HARNESS_COMPILER_EXTERNAL_BATCH_H

#include "harness/compiler/exchange.h"
#include "harness/compiler/opt_tool.h"
#include "harness/compiler/pipeline.h"
#include "support/map.h"

// Beyond this, running the others again after a failure costs more than the runs that are saved.
enum { BATCH_LIMIT = 96 };

typedef struct {
  MlirOperation module;
  const Pipeline *pipeline; // borrowed; the same passes make the same run
  bool lenient;             // it has ops of a dialect that the linked MLIR lacks
  Text input, output;       // the output is empty when the tool gave none
} BatchCase;

// The first two fields are the owner's to set.
typedef struct {
  const OptTool *tool;
  Era era;
  LIST(BatchCase) cases;
  size_t taken;
  Map troubles; // by pipeline: how many of its last runs failed
} Batch;

// Prints the module. One with locations is left to be run alone.
void batch_add(Batch *batch, MlirOperation module, const Pipeline *pipeline);
// A case that fails is left without an output, and the others are run again. Nothing here is a
// verdict: that takes a run of the case alone.
void batch_run(Batch *batch, Limits limits);
// The next case, if it is this module's; else null.
BatchCase *batch_take(Batch *batch, MlirOperation module);
void batch_clear(Batch *batch);
void batch_free(Batch *batch);

#endif
