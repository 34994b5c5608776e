// What a worker of `check` does for a file, in a process that ends by itself, and so can be
// measured.
#include "harness/cli/options.h"
#include "harness/input/ir_file.h"
#include "harness/sandbox/job.h"
#include "support/ir.h"
#include "tools/bench/bench.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void judge_file(MlirContext context, const char *path) {
  IrFile document = ir_file_read_or_die(path);
  Text error = {0};
  if (!ir_file_require_pipeline(&document, &error))
    die_bad_input("%s", text_string(&error));
  Case input = {.name = path,
                .source = document.text,
                .pipeline = document.pipelines.items[0],
                .options = options_for_judge(&(Options){.compiler = &linked_compiler})};
  Watchdog watch = {0};
  Judge *judge = judge_create(context, &watch);
  Reply reply = {0};
  job_perform(JOB_JUDGE, &input, context, judge, &watch, &reply);
  if (reply.status != REPLY_DONE)
    die_bad_input("%s", text_string(&reply.text));
  for (size_t i = 0; i < reply.outcomes.count; i++)
    if (reply.outcomes.items[i].verdict != VERDICT_OK)
      die_bad_input("%s is not ok: %s", path, text_string(&reply.outcomes.items[i].detail));
  reply_free(&reply);
  judge_destroy(judge);
  ir_file_free(&document);
}

// The first file is judged before any fork, so that the others do not pay for first uses.
void bench_files(char **paths, int count) {
  MlirContext context = ir_context_create();
  judge_file(context, paths[0]);
  for (int i = 1; i < count; i++) {
    pid_t child = fork();
    if (child == 0) {
      judge_file(context, paths[i]);
      _exit(EXIT_CLEAN);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) != child || status != 0)
      die_bad_input("%s could not be measured", paths[i]);
    printf("%s: process %ld, peak %ld kB\n", paths[i], (long)child, usage.ru_maxrss);
  }
  mlirContextDestroy(context);
}
