#include "harness/bugs/known.h"
#include "harness/bugs/print.h"
#include "harness/bugs/stored_case.h"
#include "harness/cli/commands/command.h"
#include "harness/cli/print_outcome.h"
#include "harness/native/merits.h"
#include "harness/reduce/reduction.h"
#include "harness/sandbox/second_compiler.h"
#include "support/clock.h"
#include "support/files.h"
#include "support/ir.h"
#include "support/json.h"
#include "support/process.h"
#include "triage/store/suspects.h"

#include <inttypes.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted;

static void on_interrupt(int signal) {
  (void)signal;
  interrupted = 1;
}

typedef struct {
  const char *output; // may be null
  bool is_terminal, has_line;
  double shown; // when progress was last
} Listener;

// The best so far is saved too, so that not even kill -9 loses much.
static void show_progress(void *argument, const ReductionProgress *progress) {
  Listener *listener = argument;
  if (clock_seconds() - listener->shown < (listener->is_terminal ? 0.1 : 1))
    return;
  listener->shown = clock_seconds();
  listener->has_line = listener->is_terminal;
  fprintf(stderr, "%s%zu of %zu ops left after %" PRIu64 " candidates%s",
          listener->is_terminal ? "\r\033[K" : "", progress->best_ops, progress->ops,
          progress->candidates, listener->is_terminal ? "" : "\n");
  if (listener->output)
    file_replace_or_die(listener->output, progress->best);
}

static void load_file(const Options *options, Arena *arena, Case *input) {
  Text error = {0};
  // A script needs no pipeline, but the file's own line stays with it.
  if (options->script && !input->pipeline)
    input->pipeline = "";
  if (!findings_prepare_case(input, arena, &error))
    die_bad_input("%s", text_string(&error));
  if (!*input->pipeline)
    input->pipeline = pipeline_in_source(arena, text_string(&input->source));
}

static StoredCase load_bug(const Options *options, Store *store, Arena *arena, uint64_t id,
                           Case *input) {
  Bug bug = bug_find_or_die(store, arena, options->database, id);
  size_t count;
  StoredCase found = store_list_cases(store, arena, bug.id, &count)[0];
  *input = stored_case(&found, store_best_form(&found), &input->options);
  input->name = arena_printf(arena, "bug %" PRId64, bug.id);
  input->function = options->entry;
  input->pipeline = options->pipeline ? options->pipeline : input->pipeline;
  input->options.settings = case_settings_override(found.settings, options_given_settings(options));
  input->options.search = true;
  if (stored_case_needs_second(&found) && !options->second)
    die_bad_input("%s was found against a baseline tool; give --baseline-opt", input->name);
  return found;
}

static void keep_in_store(Store *store, StoredCase *found, const Reduction *reduction) {
  BugName name = reduction_name(reduction);
  Arena arena = {0};
  bool is_regression = reduction->outcome.second.is_known
                           ? second_compiler_passes(&reduction->outcome)
                           : store_is_regression(found->cheap_signature);
  name.signature = store_tag_regression(&arena, name.signature, is_regression);
  found->reduced = reduction_form(reduction);
  store_add_reduced(store, found, &name);
  arena_free(&arena);
}

static const char *string_or_null(const Text *text) {
  return text->length ? text_string(text) : NULL;
}

static void print_json(const Reduction *reduction, double seconds, const char *known) {
  Text line = {0};
  Verdict verdict = reduction->outcome.verdict;
  json_open(&line, NULL, '{');
  json_string(&line, "verdict", verdict_is_failure(verdict) ? verdict_name(verdict) : NULL);
  json_string(&line, "pass",
              verdict_is_failure(verdict) ? text_string(&reduction->outcome.pass) : NULL);
  json_string(&line, "title", string_or_null(&reduction->title));
  json_string(&line, "signature", string_or_null(&reduction->signature));
  json_string(&line, "known", known);
  json_number(&line, "ops_before", reduction->ops_before);
  json_number(&line, "ops", reduction->ops);
  json_number(&line, "candidates", reduction->candidates);
  json_real(&line, "seconds", seconds);
  json_bool(&line, "finished", reduction->status == REDUCTION_DONE);
  suspects_put_json(text_string(&reduction->suspects), &line);
  json_string(&line, "ir", text_string(&reduction->ir));
  json_print_line(&line);
}

static void print_result(const Options *options, const Reduction *reduction, double seconds,
                         const char *known) {
  Text error = {0};
  if (options->output &&
      !file_replace(options->output, text_string(&reduction->ir), reduction->ir.length, &error))
    die_bad_input("%s", text_string(&error));
  if (options->json)
    print_json(reduction, seconds, known);
  else if (!options->output)
    fwrite(text_string(&reduction->ir), 1, reduction->ir.length, stdout);
  fflush(stdout);
  if (!reduction->ops_before) {
    fputs("stopped early, with the best so far: the input, which was not yet seen to fail\n",
          stderr);
    return;
  }
  fprintf(stderr, "%zu ops to %zu in %.2f s, after %" PRIu64 " candidates%s\n",
          reduction->ops_before, reduction->ops, seconds, reduction->candidates,
          reduction->status == REDUCTION_DONE ? "" : "; stopped early, with the best so far");
  if (options->script)
    return;
  const Outcome *outcome = &reduction->outcome;
  fprintf(stderr, "%s in %s: %s\n", verdict_name(outcome->verdict), text_string(&outcome->pass),
          text_string(&outcome->detail));
  // Without a title, the outcome is still the input's, and so are its lines.
  if (outcome->verdict == VERDICT_MISCOMPILE && reduction->title.length)
    print_indented(text_string(&outcome->witness), stderr);
  suspects_print(text_string(&reduction->suspects), stderr);
  if (known)
    fprintf(stderr, "It looks like a known bug: %s\n", known);
}

static ExitStatus reduce(const Options *options) {
  Listener listener = {
      .output = options->output, .is_terminal = isatty(STDERR_FILENO), .shown = clock_seconds()};
  ReductionRequest request = {.input = options_case(options, options->operands[0]),
                              .script = options->script,
                              .is_entry_named = options->entry != NULL,
                              .merits = native_merits,
                              .wants_suspects = true,
                              .jobs =
                                  options->jobs ? (unsigned)options->jobs : process_core_count(),
                              .seconds = (options->given & OPTION(TIME)) ? options->seconds : 0,
                              .abort = &interrupted,
                              .on_progress = show_progress,
                              .listener = &listener};
  Arena arena = {0};
  uint64_t id;
  bool is_bug = string_to_number(request.input.name, &id) && access(request.input.name, F_OK) != 0;
  Store *store = is_bug ? store_open_or_die(options->database, STORE_UPDATE) : NULL;
  StoredCase found = {0};
  if (is_bug)
    found = load_bug(options, store, &arena, id, &request.input);
  else
    load_file(options, &arena, &request.input);
  request.wants_own_syntax = !is_bug;
  request.context = ir_context_create();
  sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
  sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
  double start = clock_seconds();
  Reduction reduction = reduction_run_on_time(&request);
  fputs(listener.has_line ? "\r\033[K" : "", stderr);
  if (reduction.status == REDUCTION_NOT_FAILING)
    die_bad_input("%s does not fail, so there is nothing to reduce: %s", request.input.name,
                  text_string(&reduction.error));
  if (reduction.status == REDUCTION_BAD_INPUT)
    die_bad_input("%s", text_string(&reduction.error));
  double seconds = clock_seconds() - start;
  KnownBugs *known = known_bugs_load(request.context, &request.input.options);
  print_result(options, &reduction, seconds,
               known_bugs_find(known, text_string(&reduction.signature)));
  known_bugs_destroy(known);
  if (store && reduction.status == REDUCTION_DONE && !options->script && !options->pipeline)
    keep_in_store(store, &found, &reduction);
  if (store)
    store_close(store);
  reduction_free(&reduction);
  if (!is_bug)
    text_free(&request.input.source);
  mlirContextDestroy(request.context);
  arena_free(&arena);
  return EXIT_CLEAN;
}

static const OptionHelp helps[] = {
    {OPTION_TIME, "stop after this long, with the best case so far (default: no limit)"},
    {0},
};

const Command command_reduce = {
    .name = "reduce",
    .operands = "FILE|ID",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Shrink a failing file or a stored bug.",
    .options = OPTION(LOWER) | OPTION(PIPELINE) | OPTION(ENTRY) | OPTION(OUTPUT) | OPTION(FORCE) |
               OPTION(TEST) | OPTION(JOBS) | OPTION(TIME) | OPTION(DB) | ORACLE_OPTIONS |
               PROOF_OPTIONS | MISSED_OPTIONS | LIMIT_OPTIONS | OPTION(JSON),
    .helps = helps,
    .run = reduce,
};
