#include "harness/cli/coverage_files.h"

#include "generators/engine_input.h"
#include "harness/cli/print_outcome.h"
#include "support/files.h"
#include "support/folder.h"

#include <string.h>

typedef struct {
  const Options *options;
  Sandbox *sandbox;
  Findings findings;
  size_t files, pass_failures;
} Walk;

static void run_engine_input(Walk *walk, const char *path, Reply *reply) {
  Text input = {0};
  if (file_read(path, &input, &reply->text)) {
    Job job = {.kind = JOB_GENERATE,
               .name = path,
               .pipeline = walk->options->pipeline,
               .recipe = engine_input_decode((const uint8_t *)text_string(&input), input.length)};
    sandbox_run(walk->sandbox, &job, reply);
  } else {
    reply->status = REPLY_BAD_INPUT;
  }
  text_free(&input);
  if (reply->status != REPLY_DONE)
    return;
  Arena arena = {0};
  Job job = {.kind = JOB_TRANSFORM,
             .name = path,
             .source = reply->text,
             .pipeline = pipeline_in_source(&arena, text_string(&reply->text))};
  reply->text = (Text){0};
  sandbox_run(walk->sandbox, &job, reply);
  text_free(&job.source);
  arena_free(&arena);
}

static void run_file(Walk *walk, const char *path) {
  Reply reply = {0};
  if (path_is_mlir(path) || string_equal(path, "-"))
    file_jobs_run(walk->sandbox, JOB_JUDGE, path, walk->options, &reply);
  else
    run_engine_input(walk, path, &reply);
  if (reply.status != REPLY_DONE)
    notice("%s", text_string(&reply.text));
  walk->findings.bad_input |= reply.status == REPLY_BAD_INPUT;
  walk->findings.own_fault |= reply.status == REPLY_OWN_FAULT;
  walk->files += reply.status == REPLY_DONE;
  bool failed = false;
  for (size_t i = 0; i < reply.outcomes.count; i++)
    failed |= reply.outcomes.items[i].pass_failed;
  walk->pass_failures += failed;
  reply_free(&reply);
}

ExitStatus coverage_files_run(MlirContext context, Breakpoints *blocks, const Options *options) {
  Arena arena = {0};
  if (options->pipeline)
    pipeline_parse_or_die(context, &arena, options->pipeline);
  Walk walk = {.options = options,
               .sandbox = sandbox_create(context, options->limits, SANDBOX_PERSISTENT)};
  sandbox_cover(walk.sandbox, blocks);
  Paths paths = {0};
  for (size_t i = 0; i < options->operand_count; i++)
    walk.findings.bad_input |= !folder_list(&arena, options->operands[i], &paths);
  for (size_t i = 0; i < paths.count; i++)
    run_file(&walk, paths.items[i]);
  LIST_FREE(paths);
  arena_free(&arena);
  sandbox_destroy(walk.sandbox);
  notice("files run: %zu; a pass failed or declined on %zu", walk.files, walk.pass_failures);
  walk.findings.judged = walk.files > 0;
  return findings_status(&walk.findings);
}
