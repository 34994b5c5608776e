#include "harness/sandbox/second_compiler.h"

#include "harness/bugs/print.h"
#include "support/json.h"

#include <stdio.h>
#include <string.h>

enum { CASES_A_BUG = 3 };

// A pass that fails is answered by any failure, and a miscompile by one of its own function.
static const Outcome *counterpart(const Reply *theirs, const Outcome *finding) {
  const Outcome *found = reply_pass_failure(theirs);
  for (size_t i = 0; !found && i < theirs->outcomes.count; i++) {
    const Outcome *outcome = &theirs->outcomes.items[i];
    if (finding->pass_failed
            ? verdict_is_finding(outcome->verdict)
            : string_equal(text_string(&outcome->function), text_string(&finding->function)))
      found = outcome;
  }
  return found;
}

static void note_answer(const Reply *theirs, Outcome *finding) {
  const Outcome *answer = counterpart(theirs, finding);
  bool passes_ran = theirs->status == REPLY_DONE && finding->pass_failed;
  const char *detail = text_string(answer ? &answer->detail : &theirs->text);
  finding->baseline.is_known = true;
  finding->baseline.verdict = answer       ? answer->verdict
                              : passes_ran ? VERDICT_OK
                                           : VERDICT_UNSUPPORTED;
  text_append(&finding->baseline.detail, detail, strcspn(detail, "\n"));
}

void second_compiler_compare(Sandbox *sandbox, const Job *job, Reply *reply) {
  Reply theirs = {0};
  Job again = *job;
  again.options.missed = false;
  bool has_run = false;
  for (size_t i = 0; job->options.baseline && i < reply->outcomes.count; i++) {
    if (!verdict_is_finding(reply->outcomes.items[i].verdict))
      continue;
    if (!has_run)
      sandbox_run_in(sandbox, &(OptTool){.path = job->options.baseline}, &again, &theirs);
    has_run = true;
    note_answer(&theirs, &reply->outcomes.items[i]);
  }
  reply_free(&theirs);
}

static bool is_regression(const Outcome *outcome) {
  return outcome->baseline.is_known && outcome->baseline.verdict == VERDICT_OK;
}

void second_compiler_put_text(const Outcome *outcome, Text *out) {
  Verdict verdict = outcome->baseline.verdict;
  if (is_regression(outcome))
    text_puts(out, "regression: the baseline does not fail on this case\n");
  else if (outcome->baseline.is_known)
    text_printf(out, "the baseline %s: %s: %s\n",
                verdict_is_finding(verdict) ? "fails too" : "was not judged", verdict_name(verdict),
                text_string(&outcome->baseline.detail));
}

void second_compiler_put_json(const Outcome *outcome, Text *out) {
  if (!outcome->baseline.is_known)
    return;
  json_string(out, "baseline", verdict_name(outcome->baseline.verdict));
  json_string(out, "baseline_detail", text_string(&outcome->baseline.detail));
  json_bool(out, "regression", is_regression(outcome));
}

// A stored case may be another compiler's, so it must first fail under this one.
static void compare_case(const CampaignState *workshop, Sandbox *sandbox, const StoredCase *found,
                         Reply *reply) {
  const CaseForm *form = store_best_form(found);
  Job job = {.kind = JOB_JUDGE,
             .name = "case.mlir",
             .source = {.data = (char *)form->ir, .length = strlen(form->ir)},
             .pipeline = form->pipeline,
             .options = replay_judge_options(&found->settings)};
  sandbox_run(sandbox, &job, reply);
  job.options.baseline = workshop->schedule->plan->options.baseline;
  second_compiler_compare(sandbox, &job, reply);
}

static int weight_of(const Outcome *outcome) {
  return outcome->baseline.is_known + verdict_is_finding(outcome->baseline.verdict) +
         2 * is_regression(outcome);
}

// One bug may hold cases of several causes, so any case that the baseline passes counts.
static Outcome compare_bug(const CampaignState *workshop, Sandbox *sandbox, const Bug *bug) {
  Arena arena = {0};
  size_t count;
  const StoredCase *cases = store_list_cases(workshop->store, &arena, bug->id, &count);
  Outcome best = {0};
  Reply reply = {0};
  for (size_t i = 0; i < count && i < CASES_A_BUG && !is_regression(&best); i++) {
    compare_case(workshop, sandbox, &cases[i], &reply);
    for (size_t j = 0; j < reply.outcomes.count; j++) {
      Outcome other = reply.outcomes.items[j];
      if (weight_of(&other) <= weight_of(&best))
        continue;
      reply.outcomes.items[j] = best;
      best = other;
    }
  }
  if (!best.baseline.is_known) {
    best.baseline.is_known = true;
    best.baseline.verdict = VERDICT_UNSUPPORTED;
    text_puts(&best.baseline.detail, "no stored case fails again under the compiler under test");
  }
  reply_free(&reply);
  arena_free(&arena);
  return best;
}

static void print_bug(const Bug *bug, const Outcome *outcome, bool json) {
  Text line = {0};
  if (json) {
    json_open(&line, NULL, '{');
    bug_put_json(bug, &line);
    second_compiler_put_json(outcome, &line);
    json_print_line(&line);
    return;
  }
  second_compiler_put_text(outcome, &line);
  bug_print_heading(bug);
  printf("  %s", text_string(&line));
  text_free(&line);
}

void second_compiler_report(const CampaignState *workshop) {
  const Plan *plan = workshop->schedule->plan;
  if (!plan->options.baseline || workshop->console->quiet)
    return;
  Arena arena = {0};
  size_t count, shown = 0;
  const Bug *bugs = store_list_campaign_bugs(workshop->store, &arena, workshop->campaign, &count);
  Sandbox *sandbox = sandbox_create(workshop->context, plan->limits, SANDBOX_FRESH);
  for (size_t i = 0; i < count; i++) {
    if (!verdict_is_finding(bugs[i].verdict))
      continue;
    if (!shown++ && !workshop->console->json)
      printf("\ncompared with %s:\n", plan->options.baseline);
    Outcome outcome = compare_bug(workshop, sandbox, &bugs[i]);
    print_bug(&bugs[i], &outcome, workshop->console->json);
    outcome_free(&outcome);
  }
  sandbox_destroy(sandbox);
  arena_free(&arena);
}
