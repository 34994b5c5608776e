#include "harness/campaign/second_compiler_report.h"

#include "harness/bugs/print.h"
#include "harness/bugs/stored_case.h"
#include "harness/sandbox/second_compiler.h"
#include "support/json.h"

#include <stdio.h>

enum { CASES_A_BUG = 3 };

// A stored case may be another compiler's, so it must first fail under this one.
static void compare_case(const CampaignState *state, Sandbox *sandbox, const StoredCase *found,
                         Reply *reply) {
  const JudgeOptions *options = &state->schedule->plan->options;
  Case input = stored_case(found, store_best_form(found), options);
  input.options.second = options->second;
  sandbox_judge(sandbox, &input, 0, reply);
  second_compiler_compare(sandbox, &input, reply);
}

static int weight_of(const Outcome *outcome) {
  return outcome->second.is_known + verdict_is_finding(outcome->second.verdict) +
         2 * second_compiler_passes(outcome);
}

// One bug may hold cases of several causes, so any case that the second compiler passes counts.
static Outcome compare_bug(const CampaignState *state, Sandbox *sandbox, const Bug *bug) {
  Arena arena = {0};
  size_t count;
  const StoredCase *cases = store_list_cases(state->store, &arena, bug->id, &count);
  Outcome best = {0};
  Reply reply = {0};
  for (size_t i = 0; i < count && i < CASES_A_BUG && !second_compiler_passes(&best); i++) {
    compare_case(state, sandbox, &cases[i], &reply);
    for (size_t j = 0; j < reply.outcomes.count; j++) {
      Outcome other = reply.outcomes.items[j];
      if (weight_of(&other) <= weight_of(&best))
        continue;
      reply.outcomes.items[j] = best;
      best = other;
    }
  }
  if (!best.second.is_known) {
    best.second.is_known = true;
    best.second.verdict = VERDICT_UNSUPPORTED;
    text_puts(&best.second.detail, "no stored case fails again under the compiler under test");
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

void second_compiler_report(const CampaignState *state) {
  const Plan *plan = state->schedule->plan;
  if (!plan->options.second || state->console->quiet)
    return;
  Arena arena = {0};
  size_t count, shown = 0;
  const Bug *bugs = store_list_campaign_bugs(state->store, &arena, state->campaign, &count);
  Sandbox *sandbox = sandbox_create(state->context, SANDBOX_FRESH);
  for (size_t i = 0; i < count; i++) {
    if (!verdict_is_finding(bugs[i].verdict))
      continue;
    if (!shown++ && !state->console->json)
      printf("\ncompared with %s:\n", plan->options.second->name);
    Outcome outcome = compare_bug(state, sandbox, &bugs[i]);
    print_bug(&bugs[i], &outcome, state->console->json);
    outcome_free(&outcome);
  }
  sandbox_destroy(sandbox);
  arena_free(&arena);
}
