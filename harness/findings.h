// What the commands that work on files share: reading a job, printing its reply, the exit status.
#ifndef HARNESS_FINDINGS_H
#define HARNESS_FINDINGS_H

#include "harness/options.h"
#include "harness/sandbox.h"

// A zeroed one has seen nothing.
typedef struct {
  bool own_fault, bad_input, finding, judged;
} Findings;

// Reads the named file into the job, and takes its pipeline line unless the job has a pipeline.
bool findings_prepare_job(Job *job, Arena *arena, Text *error);
// Runs the file under --pipeline or its own pipeline line. When a pass fails on a module of several
// functions, looks for one that fails alone.
void findings_run_file(Sandbox *sandbox, JobKind kind, const char *path, const Options *options,
                       Reply *reply);
// Prints the outcomes to the stream, or as JSON to standard output, and errors to standard error.
void findings_report(Findings *findings, const char *path, const Reply *reply, bool json,
                     FILE *stream);
ExitStatus findings_status(const Findings *findings);
void findings_print_indented(const char *lines, FILE *stream);

#endif
