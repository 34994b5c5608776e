// What the commands that work on files share: reading a case, printing its reply, the exit status.
#ifndef HARNESS_CLI_PRINT_OUTCOME_H
#define HARNESS_CLI_PRINT_OUTCOME_H

#include "harness/sandbox/file_jobs.h"

// A zeroed one has seen nothing.
typedef struct {
  bool own_fault, bad_input, finding, judged;
} Findings;

// For a command that takes one module: reads the named file into the case, as ir_file_pick_or_die
// picks, and takes the file's first pipeline unless the case has one.
bool findings_prepare_case(Case *input, Arena *arena, Text *error);
// Prints the outcomes to the stream, or as JSON to standard output, and errors to standard error.
void findings_report(Findings *findings, const char *path, const Reply *reply, bool json,
                     FILE *stream);
ExitStatus findings_status(const Findings *findings);

#endif
