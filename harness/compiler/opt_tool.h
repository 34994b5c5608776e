// A tool like mlir-opt that the user names, run on text with limits and without a shell. A shared
// library is one too, through slotsmith-opt.
#ifndef HARNESS_COMPILER_OPT_TOOL_H
#define HARNESS_COMPILER_OPT_TOOL_H

#include "harness/compiler/served.h"

// Everything is borrowed. A path alone makes one that is started afresh for each run.
typedef struct {
  const char *path, *file;      // as it is shown, and where it was found
  const char *const *arguments; // come before all others
  size_t argument_count;
  const char *loader;  // the program that runs a library; null for a program
  const char *preload; // "LD_PRELOAD=..." if the program takes slotsmith-preload.so; else null
  ForkServer *server;  // null when each run is a plain start
} OptTool;

// A path is taken as it is; a bare name is looked for among the linked LLVM's tools, then on PATH.
// A missing tool is the user's mistake. What it points to lasts as long as the process.
OptTool opt_tool_open_or_die(const char *name, const char *const *arguments, size_t argument_count);
// Ends the process unless the tool takes its arguments and gives an empty module back.
void opt_tool_greet_or_die(const OptTool *tool, Limits limits);

// Gives the tool the source on standard input. `flags` ends with a null, and may be null. On true
// the run's output is the transformed IR; on false program_run_describe says why there is none.
// The limits are for the passes: the tool gets more, to start and to read.
bool opt_tool_run(const OptTool *tool, const char *pipeline, const char *const *flags,
                  const Text *source, Limits limits, ProgramRun *run);
// Null when the tool can build the pipeline, else why not. Answers are kept for the process's life.
const char *opt_tool_refusal(const OptTool *tool, const char *pipeline);
// Appends the tool and its arguments, quoted for a shell.
void opt_tool_put_command(const OptTool *tool, Text *out);
// Appends its path and arguments, and in parentheses the version that it gives.
void opt_tool_put_version(const OptTool *tool, Text *out);

#endif
