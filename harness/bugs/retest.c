#include "harness/bugs/retest.h"

#include "harness/bugs/builds.h"
#include "harness/bugs/known.h"
#include "harness/bugs/retest_case.h"
#include "harness/compiler/build_id.h"
#include "support/hash.h"

#include <inttypes.h>
#include <string.h>

// A case whose signature is no longer its row's.
typedef struct {
  int64_t bug;
  CaseResult result; // with its tagged name
} Stray;

typedef struct {
  const RetestRequest *request;
  CaseRetester retester;
  const char *compiler, *build, *second_build;
  const char *stamp; // of both compilers
  RetestTotals totals;
  LIST(int64_t) retested;
  LIST(Renaming) renamings;
  LIST(Stray) strays;
  Arena arena;
} Retest;

const char *retest_result_name(RetestResult result) {
  static const char *const names[] = {"still-fails", "came-back", "now-fixed", "passes",
                                      "not-judged"};
  return names[result];
}

// Today's name if a compiler that found the bug gives one, with the row's tags, but for what a
// second compiler says. Another compiler's failure may look like any bug, and folding cannot be
// undone.
static BugName tagged_name(Retest *retest, const Bug *bug, const CaseResult *result,
                           bool is_finder) {
  Arena *arena = &retest->arena;
  BugName name = {bug->signature, bug->pass, bug->title};
  if (is_finder && result->name.signature) {
    name = result->name;
    name.signature = arena_printf(arena, "%s%s", name.signature,
                                  bug->signature + strlen(store_untagged(arena, bug->signature)));
  }
  if (result->is_compared && verdict_is_judged(result->second))
    name.signature = store_tag_regression(arena, name.signature, result->second == VERDICT_OK);
  return name;
}

// The row keeps its name while a case gives it; else the smallest failing case names it. A finer
// signature, or the second compiler, may set the other cases apart. Returns the case that names it.
static const CaseResult *choose_names(Retest *retest, const Bug *bug, CaseResult *results,
                                      size_t count, bool is_finder) {
  const CaseResult *chosen = NULL;
  for (CaseResult *result = results; bug->reduced && result < results + count; result++) {
    bool counts = result->today == TODAY_FAILS && !result->is_overridden;
    result->name = counts ? tagged_name(retest, bug, result, is_finder) : (BugName){0};
    if (counts && (!chosen || (!string_equal(chosen->name.signature, bug->signature) &&
                               string_equal(result->name.signature, bug->signature))))
      chosen = result;
  }
  if (chosen && !string_equal(chosen->name.signature, bug->signature))
    LIST_PUSH(retest->renamings, (Renaming){bug->id, chosen->name});
  else if (chosen && !string_equal(chosen->name.title, bug->title))
    store_rename(retest->request->store, &(Renaming){bug->id, chosen->name}, 1);
  for (const CaseResult *result = results; chosen && result < results + count; result++)
    if (result->name.signature && !string_equal(result->name.signature, chosen->name.signature))
      LIST_PUSH(retest->strays, (Stray){bug->id, *result});
  return chosen;
}

static void store_results(const Retest *retest, int64_t bug, const CaseResult *result) {
  const RetestRequest *request = retest->request;
  if (result->is_compared)
    store_note_result(request->store, bug,
                      &(BuildResult){.build = retest->second_build,
                                     .compiler = compiler_version(request->options.second),
                                     .verdict = result->second});
  store_note_result(request->store, bug,
                    &(BuildResult){.build = retest->build,
                                   .compiler = retest->compiler,
                                   .verdict = result->verdict});
}

// Only a compiler that found a bug can fix it or bring it back. `invalid` and `duplicate` are the
// user's word on the row.
static RetestResult result_of(const Bug *bug, const CaseResult *worst, const Standing *standing) {
  bool is_fixed = bug->passes || bug->status == STATUS_FIXED;
  if (worst->today == TODAY_NOT_JUDGED)
    return RETEST_NOT_JUDGED;
  if (worst->today == TODAY_FAILS)
    return is_fixed && standing->is_finder && !worst->is_overridden ? RETEST_CAME_BACK
                                                                    : RETEST_STILL_FAILS;
  bool is_open = !is_fixed && bug->status != STATUS_INVALID && bug->status != STATUS_DUPLICATE;
  return is_open && standing->is_finder && !standing->still_failing ? RETEST_NOW_FIXED
                                                                    : RETEST_PASSES;
}

static void conclude(Retest *retest, int64_t id, CaseResult *results, size_t count) {
  const RetestRequest *request = retest->request;
  Store *store = request->store;
  Bug bug;
  store_begin(store);
  if (!store_find_bug(store, &retest->arena, id, &bug)) {
    store_commit(store);
    return;
  }
  Standing standing =
      builds_standing(store, &retest->arena, bug.id, retest->compiler, retest->build);
  const CaseResult *worst = choose_names(retest, &bug, results, count, standing.is_finder);
  for (size_t i = 0; i < count; i++)
    worst = !worst || results[i].today > worst->today ? &results[i] : worst;
  RetestResult result = result_of(&bug, worst, &standing);
  if (!worst->is_overridden)
    store_results(retest, bug.id, worst);
  if (result == RETEST_CAME_BACK || result == RETEST_NOW_FIXED)
    store_note_change(store, bug.id, result == RETEST_CAME_BACK ? NEWS_CAME_BACK : NEWS_NOW_FIXED,
                      request->campaign);
  store_find_bug(store, &retest->arena, bug.id, &bug);
  store_commit(store);
  LIST_PUSH(retest->retested, bug.id);
  if (worst->name.signature)
    bug.regression = store_is_regression(worst->name.signature);

  RetestTotals *totals = &retest->totals;
  totals->bugs++;
  totals->results[result]++;
  bool fails = worst->today == TODAY_FAILS;
  bool finding = fails && bug.status != STATUS_INVALID && verdict_is_finding(bug.verdict);
  totals->finding |= finding;
  totals->finding_came_back |= finding && result == RETEST_CAME_BACK;
  for (size_t i = 0; i < count; i++)
    totals->regression |= finding && results[i].is_compared && results[i].second == VERDICT_OK;
  const char *detail =
      result == RETEST_PASSES && standing.still_failing
          ? arena_printf(&retest->arena, "not fixed: it was found with %s", standing.still_failing)
          : worst->detail;
  if (request->on_result)
    request->on_result(request->listener, &bug, result, detail, fails ? worst->found : NULL);
}

// Cases that a build tells apart have different causes, so those that pass get a row of their own.
// On a build that found the bug, a passing case only shows that the failure comes and goes.
// Returns how many results stay, at the front.
static size_t split_off_passing(Retest *retest, const Bug *bug, CaseResult *results, size_t count) {
  Store *store = retest->request->store;
  Arena *arena = &retest->arena;
  CaseResult *passing = ARENA_NEW(arena, CaseResult, count);
  size_t passed = 0, kept = 0;
  bool fails = false;
  for (size_t i = 0; i < count; i++) {
    fails |= results[i].today == TODAY_FAILS && !results[i].is_overridden;
    if (results[i].today == TODAY_PASSES)
      passing[passed++] = results[i];
  }
  if (!bug->reduced || !fails || !passed ||
      builds_standing(store, arena, bug->id, retest->compiler, retest->build).is_finding_build)
    return count;
  for (size_t i = 0; i < count; i++)
    if (results[i].today != TODAY_PASSES)
      results[kept++] = results[i];
  const char *ir = passing->found->reduced.ir; // the same in every copy of the database
  const char *signature =
      arena_printf(arena, "%s" STORE_APART "%" PRIx64, store_untagged(arena, bug->signature),
                   hash_bytes(ir, strlen(ir)));
  BugName name = {store_tag_regression(arena, signature, bug->regression), bug->pass, bug->title};
  int64_t row = 0;
  store_begin(store);
  for (size_t i = 0; i < passed; i++)
    row = store_split(store, passing[i].found->id, &name);
  store_commit(store);
  if (row) {
    notice("bug %" PRId64 " is split from bug %" PRId64 ": its cases pass, and the others fail",
           row, bug->id);
    conclude(retest, row, passing, passed);
  }
  return kept;
}

static void retest_bug(Retest *retest, int64_t id) {
  Store *store = retest->request->store;
  Bug bug;
  size_t count = 0, tried = 0;
  store_begin(store); // a campaign may have folded the row since it was listed
  const StoredCase *cases = store_find_bug(store, &retest->arena, id, &bug)
                                ? store_list_cases(store, &retest->arena, bug.id, &count)
                                : NULL;
  store_commit(store);
  CaseResult *results = ARENA_NEW(&retest->arena, CaseResult, count);
  while (tried < count) {
    results[tried] = retest_case(&retest->retester, &bug, &cases[tried]);
    if (results[tried++].verdict == VERDICT_HANG) // each takes the whole limit
      break;
  }
  if (tried)
    conclude(retest, bug.id, results, split_off_passing(retest, &bug, results, tried));
}

// All at once, since one row's new name may be another's old one.
static void store_names(Retest *retest) {
  Store *store = retest->request->store;
  store_begin(store);
  for (size_t i = 0; i < retest->retested.count; i++)
    store_note_retest(store, retest->retested.items[i], retest->stamp);
  store_rename(store, retest->renamings.items, retest->renamings.count);
  for (size_t i = 0; i < retest->renamings.count; i++) {
    int64_t id = retest->renamings.items[i].bug;
    Bug bug;
    if (!store_find_bug(store, &retest->arena, id, &bug))
      continue;
    if (bug.id == id)
      notice("bug %" PRId64 " is renamed: %s", id, bug.title);
    else
      notice("bug %" PRId64 " is folded into bug %" PRId64 ": %s", id, bug.id, bug.title);
  }
  for (size_t i = 0; i < retest->strays.count; i++) {
    const Stray *stray = &retest->strays.items[i];
    int64_t bug = store_split(store, stray->result.found->id, &stray->result.name);
    if (!bug)
      continue;
    store_results(retest, bug, &stray->result);
    notice("bug %" PRId64 " is split from bug %" PRId64 ": %s", bug, stray->bug,
           stray->result.name.title);
  }
  store_commit(store);
}

// Rows from before a release that knows their bugs, and those that have just been split.
static void recognize_rows(Retest *retest, Store *store) {
  KnownBugs *known = known_bugs_load(retest->request->context, &retest->request->options);
  size_t count;
  const Bug *bugs = store_list_bugs(store, &retest->arena, &count);
  for (size_t i = 0; i < count; i++)
    known_bugs_mark(known, store, bugs[i].id, NULL);
  known_bugs_destroy(known);
}

RetestTotals retest_run(const RetestRequest *request) {
  const JudgeOptions *options = &request->options;
  Retest retest = {.request = request, .compiler = compiler_version(options->compiler)};
  retest.retester =
      (CaseRetester){request->context, sandbox_create(request->context, SANDBOX_FRESH), options,
                     !request->campaign, &retest.arena};
  retest.stamp = retest.build = build_id_of(options->compiler, &retest.arena);
  if (options->second) {
    retest.second_build = build_id_of(options->second, &retest.arena);
    retest.stamp = arena_printf(&retest.arena, "%s against %s", retest.build, retest.second_build);
  }
  size_t count;
  const Bug *bugs = store_list_bugs(request->store, &retest.arena, &count);
  for (size_t i = 0; i < count; i++)
    if (!request->only_due || store_retest_is_due(request->store, bugs[i].id, retest.stamp))
      retest_bug(&retest, bugs[i].id);
  store_names(&retest);
  if (retest.totals.bugs)
    recognize_rows(&retest, request->store);
  sandbox_destroy(retest.retester.sandbox);
  LIST_FREE(retest.retested);
  LIST_FREE(retest.renamings);
  LIST_FREE(retest.strays);
  arena_free(&retest.arena);
  return retest.totals;
}

void retest_print_totals(const RetestTotals *totals, FILE *stream) {
  fprintf(stream, "%" PRIu64 " bug%s retested", totals->bugs, totals->bugs == 1 ? "" : "s");
  const char *separator = ": ";
  for (int i = 0; i < RETEST_RESULT_COUNT; i++)
    if (totals->results[i]) {
      fprintf(stream, "%s%" PRIu64 " %s", separator, totals->results[i],
              retest_result_name((RetestResult)i));
      separator = ", ";
    }
  fputc('\n', stream);
}
