#include "harness/campaign/console.h"

#include "harness/bugs/changes.h"
#include "harness/bugs/print.h"
#include "harness/compiler/compiler.h"
#include "support/files.h"
#include "support/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { LISTED_SKIPS = 5, LISTED_REGRESSIONS = 20, LISTED_IDS = 20 };

Console console_start(const Schedule *schedule, Store *store, int64_t campaign,
                      const char *database, bool json) {
  const Plan *plan = schedule->plan;
  fprintf(stderr, "fuzzing %s with seed %" PRIu64 " on %u worker%s:",
          compiler_version(plan->options.compiler), plan->seed, plan->jobs,
          plan->jobs == 1 ? "" : "s");
  if (plan->from) {
    size_t counts[] = {plan->from->texts.count, plan->from->files, plan->from->groups.count};
    fprintf(stderr, " %zu function%s of %zu file%s, under %zu pipeline%s", counts[0],
            counts[0] == 1 ? "" : "s", counts[1], counts[1] == 1 ? "" : "s", counts[2],
            counts[2] == 1 ? "" : "s");
  }
  for (size_t i = 0; !plan->from && i < schedule->profiles.count; i++)
    fprintf(stderr, "%s %s", i ? "," : "", profile_name(schedule->profiles.items[i]));
  fputc('\n', stderr);
  return (Console){.schedule = schedule,
                   .store = store,
                   .campaign = campaign,
                   .seed = plan->seed,
                   .database = database,
                   .json = json,
                   .progress = progress_line_start()};
}

void console_free(Console *console) {
  map_free(&console->announced);
}

static double percent(uint64_t part, uint64_t whole) {
  return whole ? 100.0 * (double)part / (double)whole : 0;
}

static void put_counts(const CampaignCounts *counts, Text *out) {
  text_printf(out, "%" PRIu64 " cases in %.1f s (%.0f/s), %.1f%% judged, %.1f%% changed",
              counts->cases, counts->seconds, (double)counts->cases / counts->seconds,
              percent(tally_judged(counts), counts->cases),
              percent(counts->changed, counts->cases));
  text_printf(out, ", %" PRIu64 " bug%s (%" PRIu64 " first seen)", counts->bugs,
              counts->bugs == 1 ? "" : "s", counts->new_bugs);
}

void console_progress(Console *console, const CampaignCounts *counts) {
  if (!progress_line_is_due(&console->progress, counts->seconds))
    return;
  Text line = {0};
  put_counts(counts, &line);
  progress_line_draw(&console->progress, counts->seconds, text_string(&line));
  text_free(&line);
}

static Bug stored_bug(const Console *console, Arena *arena, int64_t id) {
  Bug bug;
  if (!store_find_bug(console->store, arena, id, &bug))
    die_bad_input("bug %" PRId64 " has vanished from %s", id, console->database);
  return bug;
}

static void print_settled(const Bug *bug, int64_t was) {
  Text line = {0};
  json_open(&line, NULL, '{');
  bug_put_json(bug, &line);
  json_number(&line, "was", (uint64_t)was);
  json_print_line(&line);
}

// Until a row is reduced, nobody can tell whether its bug is known.
static bool is_news(const Console *console, const Bug *bug) {
  return bug->reduced && bug->opened_by == console->campaign &&
         (bug->status == STATUS_NEW || bug->regression);
}

bool console_announce(Console *console, int64_t id) {
  Arena arena = {0};
  Bug bug = stored_bug(console, &arena, id);
  if (!console->quiet && (console->json || is_news(console, &bug)) &&
      !map_slot(&console->announced, (uint64_t)bug.id)->number++) {
    progress_line_erase(&console->progress);
    if (!console->json)
      fputs(bug.status == STATUS_NEW ? "new " : "known ", stdout);
    (console->json ? bug_print_json : bug_print_heading)(&bug);
    fflush(stdout);
  }
  arena_free(&arena);
  return bug.reduced;
}

void console_reduced(Console *console, int64_t provisional, int64_t id) {
  if (provisional != id || !console->json)
    console_announce(console, id);
  if (!provisional || !console->json || console->quiet)
    return;
  progress_line_erase(&console->progress);
  Arena arena = {0};
  Bug bug = stored_bug(console, &arena, id);
  print_settled(&bug, provisional);
  fflush(stdout);
  arena_free(&arena);
}

void console_fault(Console *console, const char *command, const char *error) {
  progress_line_erase(&console->progress);
  notice("internal error on the program of '%s': %s", command, error);
}

static int by_falling_count(const void *left, const void *right) {
  const SkipReason *first = left, *second = right;
  if (first->count != second->count)
    return first->count > second->count ? -1 : 1;
  return strcmp(first->reason, second->reason);
}

static void print_skips(const Tally *tally, FILE *stream) {
  size_t count = tally->skips.count;
  if (!count)
    return;
  Arena arena = {0};
  SkipReason *skips = arena_copy(&arena, tally->skips.items, count * sizeof(SkipReason));
  qsort(skips, count, sizeof(SkipReason), by_falling_count);
  fputs("\nnot judged, or not believed:\n", stream);
  for (size_t i = 0; i < count && i < LISTED_SKIPS; i++)
    fprintf(stream, "%8" PRIu64 "  %s: %s\n%8s  such as: %s\n", skips[i].count, skips[i].label,
            skips[i].reason, "", skips[i].example);
  if (count > LISTED_SKIPS)
    fprintf(stream, "%8s  and %zu rarer reasons\n", "", count - LISTED_SKIPS);
  arena_free(&arena);
}

static void print_unknown(const Bug *bugs, size_t count) {
  size_t known = 0, unknown = 0, unreduced = 0;
  Text ids = {0};
  for (const Bug *bug = bugs; bug < bugs + count; bug++)
    if (bug->status != STATUS_NEW)
      known++;
    else if (!bug->reduced)
      unreduced++;
    else if (unknown++ < LISTED_IDS)
      text_printf(&ids, "%s%" PRId64, ids.length ? ", " : ": ", bug->id);
  printf("%zu known, %zu not%s%s\n", known, unknown, text_string(&ids),
         unknown > LISTED_IDS ? ", ..." : "");
  if (unreduced)
    printf("%zu not reduced yet, and so perhaps known; the next campaign reduces them\n",
           unreduced);
  text_free(&ids);
}

// Requires the regressions first.
static void print_regressions(const Console *console, const Bug *bugs, size_t count) {
  const Compiler *second = console->schedule->plan->options.second;
  size_t regressions = 0;
  while (regressions < count && bugs[regressions].regression)
    regressions++;
  if (!second)
    return;
  printf("%zu regression%s against %s\n", regressions, regressions == 1 ? "" : "s", second->name);
  if (regressions)
    bug_print(bugs, regressions < LISTED_REGRESSIONS ? regressions : LISTED_REGRESSIONS);
}

static void print_bugs(const Console *console) {
  Arena arena = {0};
  size_t count;
  const Bug *bugs = store_list_campaign_bugs(console->store, &arena, console->campaign, &count);
  bugs = bugs_regressions_first(&arena, bugs, count);
  if (count) {
    const Bug *shown = bugs;
    while (!bugs->regression && shown->status != STATUS_NEW && shown + 1 < bugs + count)
      shown++;
    putchar('\n');
    print_regressions(console, bugs, count);
    print_unknown(bugs, count);
    Text database = {0};
    shell_quote(&database, console->database);
    printf("To see one: slotsmith show %" PRId64 " --db %s; all: slotsmith bugs --db %s\n",
           (shown->status == STATUS_NEW ? shown : bugs)->id, text_string(&database),
           text_string(&database));
    text_free(&database);
  }
  arena_free(&arena);
}

// A known bug is no news to the reader, even where the database has not had it before.
static void print_changes(const Console *console, int64_t since) {
  Arena arena = {0};
  size_t count, kept = 0;
  const Bug *bugs = store_list_bugs(console->store, &arena, &count);
  Bug *changed = ARENA_NEW(&arena, Bug, count);
  for (size_t i = 0; i < count; i++)
    if (store_news(console->store, bugs[i].id, since) != NEWS_NEW ||
        (bugs[i].reduced && bugs[i].status == STATUS_NEW))
      changed[kept++] = bugs[i];
  putchar('\n');
  changes_print_of(console->store, since, changed, kept, NEWS_CAME_BACK);
  arena_free(&arena);
}

static void print_counts(const CampaignCounts *counts, bool interrupted) {
  Text line = {0};
  put_counts(counts, &line);
  const char *separator = "\nverdicts: ";
  for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
    if (!counts->verdicts[verdict])
      continue;
    text_printf(&line, "%s%" PRIu64 " %s", separator, counts->verdicts[verdict],
                verdict_name((Verdict)verdict));
    separator = ", ";
  }
  if (counts->unconfirmed)
    text_printf(&line, "\nfailures that no fresh worker repeated: %" PRIu64, counts->unconfirmed);
  if (counts->faults)
    text_printf(&line, "\nfaults of slotsmith itself: %" PRIu64, counts->faults);
  printf("\n%s%s\n", interrupted ? "interrupted after " : "", text_string(&line));
  text_free(&line);
}

static void put_unknown_json(const Console *console, Text *out) {
  Arena arena = {0};
  size_t count;
  const Bug *bugs = store_list_campaign_bugs(console->store, &arena, console->campaign, &count);
  json_open(out, "unknown", '[');
  for (size_t i = 0; i < count; i++)
    if (bugs[i].status == STATUS_NEW)
      json_number(out, NULL, (uint64_t)bugs[i].id);
  json_close(out, ']');
  arena_free(&arena);
}

static void put_proofs_json(const ProofCounts *proofs, Text *line) {
  json_open(line, "proofs", '{');
  for (ProofKind kind = PROOF_FULL; kind >= PROOF_NONE; kind--)
    json_number(line, proof_name(kind), proofs->kinds[kind]);
  json_number(line, "refuted", proofs->refuted);
  json_number(line, "not_replayed", proofs->not_replayed);
  json_close(line, '}');
}

static void print_proofs(const ProofCounts *proofs) {
  printf("proofs: %" PRIu64 " full, %" PRIu64 " bounded, %" PRIu64 " refuted, %" PRIu64
         " none, of which %" PRIu64 " had a counterexample that did not replay\n",
         proofs->kinds[PROOF_FULL], proofs->kinds[PROOF_BOUNDED], proofs->refuted,
         proofs->kinds[PROOF_NONE], proofs->not_replayed);
}

static void print_json(const Console *console, const CampaignCounts *counts, const Tally *tally,
                       bool interrupted) {
  const EngineTotals *engines = &tally->engines;
  Text line = {0};
  json_open(&line, NULL, '{');
  json_number(&line, "cases", counts->cases);
  json_real(&line, "seconds", counts->seconds);
  json_number(&line, "changed", counts->changed);
  json_open(&line, "verdicts", '{');
  for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
    json_number(&line, verdict_name((Verdict)verdict), counts->verdicts[verdict]);
  json_close(&line, '}');
  json_number(&line, "bugs", counts->bugs);
  json_number(&line, "new_bugs", counts->new_bugs);
  json_number(&line, "unconfirmed", counts->unconfirmed);
  json_number(&line, "faults", counts->faults);
  json_number(&line, "campaign", (uint64_t)console->campaign);
  json_number(&line, "retested", console->retested);
  changes_put_json(console->store, store_campaign_before(console->store, console->campaign), &line);
  put_unknown_json(console, &line);
  json_number(&line, "seed", console->seed);
  if (console->schedule->plan->from)
    json_number(&line, "invalid_mutants", tally->invalid_mutants);
  if (console->schedule->plan->options.proof.mode)
    put_proofs_json(&tally->proofs, &line);
  if (console->schedule->plan->corpus)
    json_number(&line, "corpus", engines->inputs);
  if (engines->stability > 0)
    json_real(&line, "stability", engines->stability);
  json_bool(&line, "interrupted", interrupted);
  json_print_line(&line);
}

void console_summary(Console *console, const CampaignCounts *counts, const Tally *tally,
                     bool interrupted) {
  progress_line_erase(&console->progress);
  if (console->quiet)
    return;
  if (counts->verdicts[VERDICT_OK] && !counts->changed && !counts->bugs)
    notice("warning: the passes changed no memory access in any case, so little was tested; "
           "see whether the pipeline suits the programs");
  if (console->json) {
    print_skips(tally, stderr);
    print_json(console, counts, tally, interrupted);
    return;
  }
  print_counts(counts, interrupted);
  if (console->schedule->plan->from)
    printf("invalid mutants, which were dropped: %" PRIu64 "\n", tally->invalid_mutants);
  if (console->schedule->plan->options.proof.mode)
    print_proofs(&tally->proofs);
  if (console->schedule->plan->corpus)
    printf("corpus: %zu inputs in %s\n", tally->engines.inputs, console->schedule->plan->corpus);
  if (tally->engines.stability > 0)
    printf("AFL++'s stability: %.1f%%\n", tally->engines.stability);
  print_skips(tally, stdout);
  print_bugs(console);
  int64_t since = store_campaign_before(console->store, console->campaign);
  if (since)
    print_changes(console, since);
}
