// The pipelines that lit tests and crash reproducers carry.
#ifndef HARNESS_INPUT_RUN_LINES_H
#define HARNESS_INPUT_RUN_LINES_H

#include "support/arena.h"
#include "support/list.h"
#include "support/text.h"

typedef LIST(const char *) Strings;

typedef struct {
  Strings pipelines;    // owned; one for each RUN line that runs passes, without repeats
  bool runs_whole_file; // some line runs an opt tool, and none has it split its input
} RunLines;

// The strings live in the arena.
RunLines run_lines_read(Arena *arena, const char *source);
// From the `mlir_reproducer` resource; null when there is none.
const char *reproducer_pipeline(Arena *arena, const char *source);

#define PIPELINE_LABEL "// pipeline:"
// What follows the label on the first line of the source that starts with it; null when none does.
const char *pipeline_in_source(Arena *arena, const char *source);

#endif
