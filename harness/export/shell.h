// Runs the commands and lit tests that an export holds, in a scratch folder, with the stock tools.
#ifndef HARNESS_EXPORT_SHELL_H
#define HARNESS_EXPORT_SHELL_H

#include "harness/process/run_program.h"

// A line of shell that puts the tools on PATH.
void shell_put_path(Text *out);
// Writes the file into the folder, and runs there. A pipeline fails when any of its parts does.
bool shell_run(const char *folder, const char *command, const char *file, const char *contents,
               ProgramRun *run);
// Runs the test's RUN lines as lit would.
bool shell_run_test(const char *folder, const char *test);

#endif
