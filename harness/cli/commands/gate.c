#include "harness/cli/commands/command.h"
#include "harness/cli/launch.h"
#include "harness/gate/baseline_file.h"
#include "harness/gate/baseline_v1.h"
#include "harness/gate/print.h"
#include "harness/gate/run.h"
#include "support/clock.h"
#include "support/files.h"
#include "support/ir.h"
#include "support/json.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_SEED = 1, RECORDED_SWEEPS = 3 };

// Before the sweeps, so that neither a mistyped name nor a missing folder costs anything.
static void check_record_target(const char *path) {
  Text text = {0}, error = {0};
  struct stat status;
  bool has_contents = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size;
  if (has_contents && !(file_read(path, &text, &error) && file_decode_text(path, &text, &error) &&
                        strstr(text_string(&text), BASELINE_MAGIC)))
    die_bad_input("%s is not a baseline, and is not overwritten", path);
  int obstacle = access(path, W_OK) == 0 ? 0 : folder_obstacle_beside(path);
  if (obstacle)
    die_bad_input("cannot write %s: %s", path, strerror(obstacle));
  text_free(&text);
  text_free(&error);
}

static void print_recorded(const Options *options, const GateResults *today, size_t intermittent) {
  if (!options->json) {
    printf("recorded in %s: %" PRIu64 " cases, %" PRIu64
           " judged; %zu fail, %zu of them only sometimes\n",
           options->record, today->cases, today->judged, today->failures.count, intermittent);
    return;
  }
  Text line = {0};
  json_open(&line, NULL, '{');
  json_string(&line, "type", "record");
  json_number(&line, "cases", today->cases);
  json_number(&line, "judged", today->judged);
  json_number(&line, "known", today->failures.count);
  json_number(&line, "intermittent", intermittent);
  json_print_line(&line);
}

static ExitStatus record(const Options *options, Suite *suite, GateResults *today,
                         GateResults *unjudged) {
  const char *path = options->record;
  check_record_target(path);
  for (unsigned heap = 0; heap < RECORDED_SWEEPS; heap++) {
    fprintf(stderr, "recording %s: run %u of %d\n", today->compiler, heap + 1, RECORDED_SWEEPS);
    gate_run(suite, heap, today, unjudged);
    const char *shortfall = gate_verdict_shortfall(suite, &(GateResults){0}, today, unjudged);
    if (shortfall) {
      notice("nothing is recorded: %s", shortfall);
      return EXIT_NOT_JUDGED;
    }
  }
  size_t intermittent = 0;
  for (size_t i = 0; i < today->failures.count; i++) {
    Failure *failure = &today->failures.items[i];
    intermittent += failure->sometimes = failure->sightings < RECORDED_SWEEPS;
  }
  Text text = {0};
  baseline_print(today, &text);
  file_replace_or_die(path, text_string(&text));
  text_free(&text);
  print_recorded(options, today, intermittent);
  return EXIT_CLEAN;
}

static void load_baseline(Suite *suite, const GateResults *today, GateResults *baseline) {
  const char *path = suite->request->baseline;
  Text error = {0};
  if (!baseline_read(path, baseline, &error))
    die_bad_input("%s", text_string(&error));
  if (!string_equal(baseline->options, today->options))
    die_bad_input("%s was recorded with other options. Give the same, or record it again.\n  "
                  "recorded: %s\n  now:      %s",
                  path, baseline->options, today->options);
  if (suite->own_corpus)
    baseline_v1_migrate(baseline, today->programs);
  if (baseline->programs != today->programs)
    die_bad_input("%s was recorded with other generators, so its cases are not "
                  "today's. Record it again, on a compiler without your change.",
                  path);
  if (suite->own_corpus)
    suite_narrow(suite, today, baseline, path);
}

static void save_cases(Suite *suite, const GateVerdict *ruling, const char *folder) {
  if (ruling->regressions.count && mkdir(folder, 0777) != 0 && errno != EEXIST)
    die_bad_input("cannot create %s: %s", folder, strerror(errno));
  for (size_t i = 0; i < ruling->regressions.count; i++) {
    const Regression *regression = &ruling->regressions.items[i];
    const char *stem = arena_printf(&suite->arena, "%s/regression-%zu", folder, i + 1);
    if (regression->reduction.ir.length)
      file_replace_or_die(arena_printf(&suite->arena, "%s.mlir", stem),
                          text_string(&regression->reduction.ir));
    if (regression->original)
      file_replace_or_die(arena_printf(&suite->arena, "%s-original.mlir", stem),
                          regression->original);
  }
}

static void announce(const Options *options, const GateReport *news) {
  (options->json ? gate_print_json : gate_print_plain)(news);
  const char *github = getenv("GITHUB_ACTIONS");
  if (github && string_equal(github, "true"))
    gate_print_to_github(news);
  fflush(stdout);
  if (options->output)
    save_cases(news->suite, news->ruling, options->output);
  if (!options->junit)
    return;
  Text junit = {0};
  gate_print_junit(news, &junit);
  file_replace_or_die(options->junit, text_string(&junit));
  text_free(&junit);
}

static ExitStatus compare(const Options *options, Suite *suite, GateResults *today,
                          GateResults *unjudged, double start) {
  GateResults baseline = {0};
  if (options->gate_baseline)
    load_baseline(suite, today, &baseline);
  else
    notice("without --baseline, every failure counts as a regression");
  gate_results_sort(&baseline);
  gate_run(suite, 0, today, unjudged);
  GateVerdict ruling = gate_verdict_make(suite, &baseline, today, unjudged);
  announce(options, &(GateReport){suite, today, &ruling, clock_seconds() - start});
  ExitStatus status = ruling.regressions.count ? EXIT_FINDING
                      : ruling.shortfall       ? EXIT_NOT_JUDGED
                                               : EXIT_CLEAN;
  gate_verdict_free(&ruling);
  gate_results_free(&baseline);
  return status;
}

static ExitStatus gate(const Options *options) {
  if (options->record && options->given & (OPTION(BASELINE) | OPTION(JUNIT) | OPTION(OUTPUT)))
    die_bad_input("--record takes none of --baseline, --junit and -o");
  double start = clock_seconds();
  MlirContext context = ir_context_create();
  Suite suite;
  GateResults today = {0}, unjudged = {0};
  static const char *const passes[] = {NULL, "neighbours", "all"};
  GateRequest request = {launch_plan(options),   options_for_judge(options), options->operands,
                         options->operand_count, passes[options->passes],    options->gate_baseline,
                         options->json};
  if (!(options->given & OPTION(SEED)))
    request.plan.seed = DEFAULT_SEED;
  suite_open(&suite, context, &request);
  suite_describe(&suite, &today);
  ExitStatus status = options->record ? record(options, &suite, &today, &unjudged)
                                      : compare(options, &suite, &today, &unjudged, start);
  gate_results_free(&today);
  gate_results_free(&unjudged);
  suite_close(&suite);
  mlirContextDestroy(context);
  return status;
}

const Command command_gate = {
    .name = "gate",
    .operands = "[PATH...]",
    .most_operands = SIZE_MAX,
    .summary = "Run a fixed set of cases, and fail for those that a baseline does not list.",
    .options = OPTION(LOWER) | OPTION(RECORD) | OPTION(BASELINE) | OPTION(JUNIT) | OPTION(OUTPUT) |
               CASE_OPTIONS | OPTION(CASES) | OPTION(SEED) | OPTION(JOBS) | LIMIT_OPTIONS |
               OPTION(JSON),
    .run = gate,
};
