#include "harness/coverage_files.h"

#include "generators/input.h"
#include "harness/findings.h"
#include "support/files.h"

#include <errno.h>
#include <fts.h>
#include <string.h>

typedef struct {
  const Options *options;
  Sandbox *sandbox;
  Findings findings;
  size_t files, pass_failures;
} Walk;

static bool is_mlir(const char *path) {
  const char *extension = strrchr(path, '.');
  return extension && (string_equal(extension, ".mlir") || string_equal(extension, ".mlirbc"));
}

static void run_engine_input(Walk *walk, const char *path, Reply *reply) {
  Text input = {0};
  if (file_read(path, &input, &reply->text)) {
    Job job = {.kind = JOB_GENERATE,
               .name = path,
               .pipeline = walk->options->pipeline,
               .recipe = input_decode((const uint8_t *)text_string(&input), input.length)};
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
  if (is_mlir(path) || string_equal(path, "-"))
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

static int by_name(const FTSENT **left, const FTSENT **right) {
  return strcmp((*left)->fts_name, (*right)->fts_name);
}

static void run_path(Walk *walk, char *path) {
  if (string_equal(path, "-")) {
    run_file(walk, path);
    return;
  }
  FTS *tree = fts_open((char *[]){path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
  if (!tree)
    die_bad_input("'%s': %s", path, strerror(errno));
  for (FTSENT *entry; (entry = fts_read(tree));) {
    bool named = entry->fts_level == FTS_ROOTLEVEL;
    int kind = entry->fts_info;
    if (!named && entry->fts_name[0] == '.') {
      fts_set(tree, entry, FTS_SKIP);
    } else if (kind == FTS_F || kind == FTS_SLNONE || (named && kind == FTS_DEFAULT)) {
      run_file(walk, entry->fts_path);
    } else if (kind == FTS_DNR || kind == FTS_NS || kind == FTS_ERR) {
      notice("%s: %s", entry->fts_path, strerror(entry->fts_errno));
      walk->findings.bad_input = true;
    }
  }
  fts_close(tree);
}

ExitStatus coverage_files_run(MlirContext context, Blocks *blocks, const Options *options) {
  Arena arena = {0};
  if (options->pipeline)
    pipeline_parse_or_die(context, &arena, options->pipeline);
  arena_free(&arena);
  Walk walk = {.options = options,
               .sandbox = sandbox_create(context, options->limits, SANDBOX_PERSISTENT)};
  sandbox_cover(walk.sandbox, blocks);
  for (size_t i = 0; i < options->operand_count; i++)
    run_path(&walk, options->operands[i]);
  sandbox_destroy(walk.sandbox);
  notice("files run: %zu; a pass failed or declined on %zu", walk.files, walk.pass_failures);
  walk.findings.judged = walk.files > 0;
  return findings_status(&walk.findings);
}
