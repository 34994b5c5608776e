#include "harness/cli/check_summary.h"
#include "harness/cli/commands/command.h"
#include "harness/cli/print_outcome.h"
#include "support/folder.h"
#include "support/ir.h"
#include "support/process.h"

#include <sys/stat.h>

typedef struct {
  bool json;
  Paths paths;
  size_t current;
  Findings findings;
  CheckSummary summary;
} Check;

static bool is_ir(const char *path) {
  const char *extension = strrchr(path, '.');
  return path_is_mlir(path) || (extension && string_equal(extension, ".fir"));
}

// A file that is named is taken whatever its extension.
static void add_paths(Check *check, Arena *arena, const char *path) {
  struct stat status;
  if (string_equal(path, "-") || stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
    LIST_PUSH(check->paths, path);
    return;
  }
  Paths found = {0};
  size_t before = check->paths.count;
  check->findings.bad_input |= !folder_list(arena, path, &found);
  for (size_t i = 0; i < found.count; i++)
    if (is_ir(found.items[i]))
      LIST_PUSH(check->paths, found.items[i]);
  if (check->paths.count == before) {
    notice("%s holds no .mlir, .mlirbc or .fir file", path);
    check->findings.bad_input = true;
  }
  LIST_FREE(found);
}

static void hear(void *owner, const Reply *news) {
  Check *check = owner;
  const char *path = check->paths.items[check->current];
  if (news->outcomes.count || news->notice.length || news->status != REPLY_DONE)
    progress_line_erase(&check->summary.line);
  findings_report(&check->findings, path, news, check->json, stdout);
  check_summary_add(&check->summary, path, news);
  check_summary_show_progress(&check->summary, path, check->current + 1, check->paths.count,
                              news->progress);
}

static ExitStatus check(const Options *options) {
  MlirContext context = ir_context_create();
  Arena arena = {0};
  if (options->pipeline) // so that a mistake is reported once, not for each file
    pipeline_parse_or_die(options->compiler, context, &arena, options->pipeline);
  Check check = {.json = options->json, .summary = check_summary_start()};
  for (size_t i = 0; i < options->operand_count; i++)
    add_paths(&check, &arena, options->operands[i]);
  Sandbox *sandbox = sandbox_create(context, SANDBOX_FRESH);
  FileListener listener = {hear, &check, sandbox_create(context, SANDBOX_FRESH)};
  for (; check.current < check.paths.count; check.current++) {
    Case input = options_case(options, check.paths.items[check.current]);
    input.jobs = options->jobs ? (unsigned)options->jobs : process_core_count();
    file_jobs_stream(sandbox, &input, &listener);
  }
  check_summary_finish(&check.summary);
  LIST_FREE(check.paths);
  arena_free(&arena);
  sandbox_destroy(listener.spare);
  sandbox_destroy(sandbox);
  mlirContextDestroy(context);
  return findings_status(&check.findings);
}

const Command command_check = {
    .name = "check",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Run the passes and judge every function of these files and folders.",
    .options = OPTION(LOWER) | OPTION(PIPELINE) | OPTION(ENTRY) | OPTION(ARG) | ORACLE_OPTIONS |
               PROOF_OPTIONS | OPTION(PROVE_ONLY) | MISSED_OPTIONS | LIMIT_OPTIONS | OPTION(JOBS) |
               OPTION(JSON),
    .run = check,
};
