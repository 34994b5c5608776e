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

static void run_engine_input(Walk *walk, Case input, Reply *reply) {
  Text bytes = {0};
  if (file_read(input.name, &bytes, &reply->text)) {
    Recipe recipe = engine_input_decode((const uint8_t *)text_string(&bytes), bytes.length);
    input.recipe = &recipe;
    sandbox_transform(walk->sandbox, &input, reply);
  } else {
    reply->status = REPLY_BAD_INPUT;
  }
  text_free(&bytes);
}

static void run_file(Walk *walk, const char *path) {
  Reply reply = {0};
  Case input = options_case(walk->options, path);
  if (path_is_mlir(path) || string_equal(path, "-"))
    file_jobs_run(walk->sandbox, JOB_JUDGE, &input, &reply);
  else
    run_engine_input(walk, input, &reply);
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
  Walk walk = {.options = options, .sandbox = sandbox_create(context, SANDBOX_PERSISTENT)};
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
