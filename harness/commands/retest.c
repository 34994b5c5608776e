#include "harness/bug_table.h"
#include "harness/commands/command.h"
#include "harness/findings.h"
#include "harness/missed.h"
#include "harness/replay.h"
#include "harness/sandbox.h"
#include "support/hash.h"
#include "support/ir.h"
#include "support/json.h"

#include <inttypes.h>
#include <malloc.h>

// A use after free strikes or not by what the heap holds, so a crash gets several tries.
enum { CRASH_TRIES = 8, JITTER_BLOCKS = 256, JITTER_BYTES = 512 };

typedef enum { TODAY_PASSES, TODAY_NOT_JUDGED, TODAY_FAILS } Today; // the worst case decides
typedef enum {
  RESULT_STILL_FAILS,
  RESULT_CAME_BACK,
  RESULT_NOW_FIXED,
  RESULT_PASSES,
  RESULT_NOT_JUDGED,
  RESULT_COUNT,
} Result;
static const char *const result_names[] = {"still-fails", "came-back", "now-fixed", "passes",
                                           "not-judged"};

typedef struct {
  MlirContext context;
  const Options *options;
  Today today; // of the bug in hand
  Text detail; // why, unless it passes
} Retest;

static void note(Retest *retest, Today today, const char *label, const Text *detail) {
  if (today <= retest->today)
    return;
  retest->today = today;
  text_clear(&retest->detail);
  text_printf(&retest->detail, "%s: %s", label, text_string(detail));
}

// Forks of one process start from one heap, so each try after the first shuffles it, and has
// freed memory overwritten.
static void run_on_heap(Sandbox *sandbox, const Job *job, unsigned try, Reply *reply) {
  void *blocks[JITTER_BLOCKS] = {0};
  Rng rng = {try};
  for (size_t i = 0; try && i < JITTER_BLOCKS; i++)
    blocks[i] = xmalloc(1 + rng_below(&rng, JITTER_BYTES));
  mallopt(M_PERTURB, try % 2 ? (int)try : 0);
  sandbox_run(sandbox, job, reply);
  mallopt(M_PERTURB, 0);
  for (size_t i = 0; i < JITTER_BLOCKS; i++)
    free(blocks[i]);
}

static void judge_form(Retest *retest, const StoredCase *found, const CaseForm *form, unsigned try,
                       Reply *reply) {
  CampaignSettings settings = options_override(retest->options, found->settings);
  Job job = {.kind = JOB_JUDGE,
             .name = "case.mlir",
             .pipeline = form->pipeline,
             .function = form == &found->original ? GENERATED_ENTRY : NULL,
             .options = replay_judge_options(&settings)};
  // A crash's case need not end, and searching it for inputs would take longer than all else.
  job.options.search = !verdict_same_class(form->verdict, VERDICT_CRASH);
  if (!replay_seek_missed(found, retest->options->baseline, &job.options)) {
    reply_refuse(reply, MISTAKE_OTHER);
    text_puts(&reply->text, "it was found against a baseline tool; give --baseline-opt");
    return;
  }
  text_puts(&job.source, form->ir);
  Sandbox *sandbox = sandbox_create(retest->context, replay_limits(&settings), SANDBOX_FRESH);
  run_on_heap(sandbox, &job, try, reply);
  sandbox_destroy(sandbox);
  text_free(&job.source);
}

static void try_case(Retest *retest, const StoredCase *found, unsigned try) {
  // A hang was reduced under a shorter limit than the one that makes it a hang.
  const CaseForm *form =
      found->original.verdict == VERDICT_HANG ? &found->original : store_best_form(found);
  Reply reply = {0};
  judge_form(retest, found, form, try, &reply);
  if (reply.status != REPLY_DONE)
    note(retest, TODAY_NOT_JUDGED, "it cannot be run", &reply.text);
  else if (form->verdict == VERDICT_MISSED &&
           strstr(text_string(&reply.notice), MISSED_NO_BASELINE))
    note(retest, TODAY_NOT_JUDGED, "it cannot be run", &reply.notice);
  bool judged = false;
  for (size_t i = 0; i < reply.outcomes.count; i++)
    judged |= verdict_is_judged(reply.outcomes.items[i].verdict);
  for (size_t i = 0; i < reply.outcomes.count; i++) {
    const Outcome *outcome = &reply.outcomes.items[i];
    if (verdict_is_failure(outcome->verdict) || !judged)
      note(retest, judged ? TODAY_FAILS : TODAY_NOT_JUDGED, verdict_name(outcome->verdict),
           &outcome->detail);
  }
  reply_free(&reply);
}

static void try_cases(Retest *retest, const Bug *bug, const StoredCase *cases, size_t count) {
  retest->today = TODAY_PASSES;
  text_clear(&retest->detail);
  unsigned tries = verdict_same_class(bug->verdict, VERDICT_CRASH) ? CRASH_TRIES : 1;
  for (unsigned try = 0; try < tries; try++)
    for (size_t i = 0; i < count && retest->today != TODAY_FAILS; i++)
      try_case(retest, &cases[i], try);
}

// `invalid` and `duplicate` are the user's word on the row, which no run overrules.
static Result result_of(Today today, BugStatus status) {
  if (today == TODAY_NOT_JUDGED)
    return RESULT_NOT_JUDGED;
  if (today == TODAY_FAILS)
    return status == STATUS_FIXED ? RESULT_CAME_BACK : RESULT_STILL_FAILS;
  bool is_open = status == STATUS_NEW || status == STATUS_KNOWN || status == STATUS_REPORTED;
  return is_open ? RESULT_NOW_FIXED : RESULT_PASSES;
}

static void print_result(const Retest *retest, const Bug *bug, Result result) {
  if (retest->options->json) {
    Text line = {0};
    json_open(&line, NULL, '{');
    bug_table_put_json(bug, &line);
    json_string(&line, "result", result_names[result]);
    json_string(&line, "detail", text_string(&retest->detail));
    json_print_line(&line);
  } else {
    printf("%-11s  ", result_names[result]);
    bug_table_print_heading(bug);
    if (result == RESULT_NOT_JUDGED)
      findings_print_indented(text_string(&retest->detail), stdout);
  }
  fflush(stdout);
}

static Result retest_bug(Retest *retest, Store *store, Arena *arena, Bug *bug) {
  size_t count;
  store_begin(store); // a campaign may have folded the row since it was listed
  store_find_bug(store, arena, bug->id, bug);
  const StoredCase *cases = store_list_cases(store, arena, bug->id, &count);
  store_commit(store);
  try_cases(retest, bug, cases, count);
  Result result = result_of(retest->today, bug->status);
  if (result == RESULT_CAME_BACK || result == RESULT_NOW_FIXED) {
    bug->status = result == RESULT_CAME_BACK ? STATUS_NEW : STATUS_FIXED;
    store_mark(store, bug->id, bug->status, NULL, 0);
  }
  print_result(retest, bug, result);
  return result;
}

static void print_totals(const uint64_t *totals, size_t count, FILE *stream) {
  fprintf(stream, "%zu bug%s retested", count, count == 1 ? "" : "s");
  const char *separator = ": ";
  for (size_t i = 0; i < RESULT_COUNT; i++)
    if (totals[i]) {
      fprintf(stream, "%s%" PRIu64 " %s", separator, totals[i], result_names[i]);
      separator = ", ";
    }
  fputc('\n', stream);
}

static ExitStatus retest_all(const Options *options) {
  Store *store = store_open_or_die(options->database, STORE_UPDATE);
  Retest retest = {.context = ir_context_create(), .options = options};
  Arena arena = {0};
  size_t count;
  const Bug *bugs = store_list_bugs(store, &arena, &count);
  uint64_t totals[RESULT_COUNT] = {0};
  Findings findings = {.judged = count == 0};
  for (size_t i = 0; i < count; i++) {
    Bug bug = bugs[i];
    totals[retest_bug(&retest, store, &arena, &bug)]++;
    findings.finding |= retest.today == TODAY_FAILS && bug.status != STATUS_INVALID &&
                        verdict_is_finding(bug.verdict);
    findings.judged |= retest.today != TODAY_NOT_JUDGED;
  }
  print_totals(totals, count, options->json ? stderr : stdout);
  text_free(&retest.detail);
  arena_free(&arena);
  mlirContextDestroy(retest.context);
  store_close(store);
  return findings_status(&findings);
}

const Command command_retest = {
    .name = "retest",
    .operands = "",
    .summary = "Run every stored bug on today's compiler, and update what is fixed or back.",
    .options = OPTION(DB) | ORACLE_OPTIONS | OPTION(BASELINE_OPT) | LIMIT_OPTIONS | OPTION(JSON),
    .run = retest_all,
};
