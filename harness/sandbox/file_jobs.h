// Runs the passes on every section of a file, under each of its pipelines.
#ifndef HARNESS_SANDBOX_FILE_JOBS_H
#define HARNESS_SANDBOX_FILE_JOBS_H

#include "harness/input/ir_file.h"
#include "harness/sandbox/sandbox.h"

// Hears of a file's outcomes, notices and errors as soon as they stand, each once.
typedef struct {
  void (*hear)(void *owner, const Reply *news);
  void *owner;
  Sandbox *spare; // for the second compiler, while the other one is busy
} FileListener;

// Joins the replies for the parts of one file. A zeroed one is ready.
typedef struct {
  Reply reply;
  bool has_result;              // some part was readable, or was meant not to be
  Text errors;                  // of the other parts
  Text absence;                 // why a part lacks the function that was asked for
  const FileListener *listener; // may be null
  size_t notice_told;           // its length
  bool is_salvaged;             // a part was judged without the functions that cannot be read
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
// The same for JOB_JUDGE, on the case's `jobs` cores. Where a function cannot be read, the others
// are still judged.
void file_jobs_stream(Sandbox *sandbox, const Case *like, const FileListener *listener);

#endif
