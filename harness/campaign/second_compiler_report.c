#include "harness/campaign/second_compiler_report.h"

#include "harness/bugs/print.h"
#include "harness/compiler/build_id.h"
#include "support/json.h"

void second_compiler_note(const CampaignState *state, int64_t bug, Verdict verdict,
                          const char *detail) {
  const Compiler *second = state->schedule->plan->options.second;
  Arena arena = {0};
  Bug row;
  // A failure is first only taken for a bug, and may lie on the other side than that bug's cases.
  if (second && store_find_bug(state->store, &arena, bug, &row) &&
      row.regression == (verdict == VERDICT_OK))
    store_note_result(state->store, bug,
                      &(BuildResult){.build = build_id_of(second, &arena),
                                     .compiler = compiler_version(second),
                                     .verdict = verdict});
  if (*detail)
    map_slot(&state->tally->second_details, (uint64_t)bug)->pointer =
        arena_strdup(&state->tally->arena, detail);
  arena_free(&arena);
}

static Verdict stored_verdict(Store *store, Arena *arena, int64_t bug, const char *build) {
  size_t count;
  const BuildResult *results = store_list_results(store, arena, bug, &count);
  for (size_t i = 0; i < count; i++)
    if (string_equal(results[i].build, build))
      return results[i].verdict;
  return VERDICT_UNSUPPORTED;
}

void second_compiler_report(const CampaignState *state) {
  const Compiler *second = state->schedule->plan->options.second;
  if (!second || state->console->quiet)
    return;
  Arena arena = {0};
  size_t count;
  const Bug *bugs = store_list_campaign_bugs(state->store, &arena, state->campaign, &count);
  const char *build = build_id_of(second, &arena);
  for (size_t i = 0; i < count; i++) {
    if (!verdict_is_finding(bugs[i].verdict))
      continue;
    const MapValue *detail = map_find(&state->tally->second_details, (uint64_t)bugs[i].id);
    Text line = {0};
    json_open(&line, NULL, '{');
    bug_put_json(&bugs[i], &line);
    json_string(&line, "baseline",
                verdict_name(stored_verdict(state->store, &arena, bugs[i].id, build)));
    json_string(&line, "baseline_detail", detail ? detail->pointer : "");
    json_print_line(&line);
  }
  arena_free(&arena);
}
