// Runs the passes on every section of a file, under each of its pipelines.
#ifndef HARNESS_SANDBOX_FILE_JOBS_H
#define HARNESS_SANDBOX_FILE_JOBS_H

#include "harness/input/ir_file.h"
#include "harness/sandbox/sandbox.h"

// Joins the replies for the parts of one file. A zeroed one is ready.
typedef struct {
  Reply reply;
  bool has_result; // some part was readable, or was meant not to be
  Text errors;     // of the other parts
  Text absence;    // why a part lacks the function that was asked for
} FileReply;

// Takes over the part. `pipeline` is null unless the file has several.
void file_reply_add(FileReply *whole, Reply *part, const IrFile *file, size_t section,
                    const char *pipeline);
// Parts that could not be read are outcomes, unless no part could: then the file is bad input.
Reply file_reply_finish(FileReply *whole);

// Runs the file that `like` names, under its pipeline or else the file's own;
// JOB_TRANSFORM takes only the first of those.
// When a pass fails on a module of several functions, tries each of them alone.
void file_jobs_run(Sandbox *sandbox, JobKind kind, const Case *like, Reply *reply);

#endif
