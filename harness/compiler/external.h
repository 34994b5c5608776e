// Runs passes on one module through a tool, and tells the passes' failures from misunderstandings:
// what either side cannot read is `unsupported`.
#ifndef HARNESS_COMPILER_EXTERNAL_H
#define HARNESS_COMPILER_EXTERNAL_H

#include "harness/compiler/opt_tool.h"
#include "harness/compiler/outcome.h"
#include "harness/compiler/pipeline.h"

// The first two fields are the owner's to set, and must outlive it.
typedef struct {
  const OptTool *tool;
  Watchdog *watch;
  MlirContext context;
  Text usual, generic; // the loaded module
  bool is_generic;     // the form of the last run
  ProgramRun run;
} ExternalCompiler;

// Makes the module, as it now stands, the input of the runs that follow.
void external_load(ExternalCompiler *remote, MlirOperation module);
// Runs the whole pipeline in one process, and replaces the module's contents with the output.
// A failure is laid to the last pass.
bool external_run(ExternalCompiler *remote, const Pipeline *pipeline, MlirOperation module,
                  Outcome *failure);
// What the tool makes of the input with no pass, which the caller destroys; null if nothing.
MlirModule external_echo(ExternalCompiler *remote);
void external_free(ExternalCompiler *remote);

#endif
