// What is known about a failure that is being exported, and the steps that find it out.
#ifndef HARNESS_EXPORT_EXPORT_H
#define HARNESS_EXPORT_EXPORT_H

#include "harness/native/confirm.h"
#include "triage/store/store.h"

#define EXPORT_INPUT "input.mlir"
#define EXPORT_MAIN "main.mlir"
#define EXPORT_MAIN_AFTER "main-after.mlir"
#define EXPORT_POLICY                                                                              \
  "Nothing has been filed: LLVM's policy asks that a person does that. Read and check the draft, " \
  "try trunk, and look for an earlier report."
#define LENIENT_FLAG "--allow-unregistered-dialect"

// How the stock tools show the failure.
typedef enum {
  SHOWN_NOT,
  SHOWN_BY_FAILING,  // `command` fails
  SHOWN_BY_RUNNING,  // the runnable form prints something else once the passes have run on it
  SHOWN_BY_TWO_RUNS, // likewise, but only when the driver is added after the passes
  SHOWN_BY_OUTPUT,   // `command` prints IR that the oracle finds wrong
} Shown;

// Strings live in the arena, and are null where they do not apply.
typedef struct {
  Arena arena;
  MlirContext context;
  const Compiler *compiler; // from which these come:
  Text input;               // under its pipeline line, without other comments
  const char *pipeline;     // as mlir-opt takes it
  const Outcome *outcome;
  const char *output;
  const Confirmation *confirmation;
  double cpu_seconds;       // after which a pass is a hang
  const char *suspects;     // see triage/store/suspects.h
  LIST(BuildResult) builds; // that it was tried on, the compiler's first
  bool is_upstream;         // it needs no pass or dialect of the user's
  // From the stock tools:
  char *scratch; // the folder in which they run, while they do
  Shown shown;
  bool output_varies;  // from run to run, in the order of its ops
  const char *tool;    // with the flags that it needs to read the input
  const char *command; // for a shell, on EXPORT_INPUT
  const char *errors;  // what that command says when it fails
  const char *remark;  // what a reader must know about how it shows, or why it does not
  const char *main;    // the closed form, as the first tool that runs on it reads it
  const char *run_before, *run_after; // commands for the runnable form
  const char *right, *wrong;          // what they print
  const char *test;                   // for lit
  const char *test_remark;            // null when it fails today and passes without the passes
} Export;

// Overwrites `input`. Requires source text.
void export_set_input(Export *export, const char *source);
// Text of the linked MLIR, as the compiler prints it. Lives in the arena.
const char *export_reprint(Export *export, const char *module);
// Tries the stock tools, and fills in the second half.
void export_demonstrate(Export *export);
// Unless the list has that compiler already.
void export_add_build(Export *export, const char *compiler, Verdict verdict);
// Appends a link that opens the input in Compiler Explorer. False where that site lacks the tool.
bool export_put_explorer_link(const Export *export, Text *out);
void export_put_issue(const Export *export, Text *out);

#endif
