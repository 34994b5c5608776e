#include "harness/bugs/retest.h"

#include "harness/bugs/known.h"
#include "harness/compiler/compiler.h"
#include "harness/input/parse.h"
#include "harness/judge/missed.h"
#include "harness/sandbox/sandbox.h"
#include "triage/group/signature.h"

#include <inttypes.h>
#include <string.h>

// A use after free strikes or not by what the heap holds, so a crash gets several tries.
enum { CRASH_TRIES = 8 };

typedef enum { TODAY_PASSES, TODAY_NOT_JUDGED, TODAY_FAILS } Today; // the worst case decides

// A case whose signature is no longer its row's.
typedef struct {
  int64_t bug, case_id;
  BugName name;
} Stray;

typedef struct {
  MlirContext context;
  const JudgeOptions *options;
  Sandbox *sandbox;
  int64_t campaign;
  Today today; // of the bug in hand
  Text detail; // why, unless it passes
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

static void note(Retest *retest, Today today, const char *label, const Text *detail) {
  if (today <= retest->today)
    return;
  retest->today = today;
  text_clear(&retest->detail);
  text_printf(&retest->detail, "%s: %s", label, text_string(detail));
}

static void judge_form(Retest *retest, const StoredCase *found, const CaseForm *form, unsigned try,
                       Reply *reply) {
  if (stored_case_needs_second(found) && !retest->options->second) {
    reply_refuse(reply, MISTAKE_OTHER);
    text_puts(&reply->text, "it was found against a baseline tool; give --baseline-opt");
    return;
  }
  Case input = stored_case(found, form, retest->options);
  if (!retest->campaign)
    input.options.settings = case_settings_override(found->settings, retest->options->settings);
  // A crash's case need not end, and searching it for inputs would take longer than all else.
  input.options.search = !verdict_same_class(form->verdict, VERDICT_CRASH);
  sandbox_judge(retest->sandbox, &input, try, reply);
}

// The final signature that a campaign would give the case today; null when it has no reduced form.
static BugName name_of(Retest *retest, const StoredCase *found, const Outcome *outcome) {
  BugName name = {0};
  if (!found->reduced.ir || !outcome->symptom.length)
    return name;
  // A stripped compiler's crashes look unlike any other's, and folding cannot be undone.
  if (outcome->verdict == VERDICT_CRASH && retest->options->compiler->stand_in &&
      !string_equal(found->compiler, compiler_version(retest->options->compiler)))
    return name;
  Text source = {0}, error = {0}, signature = {0}, title = {0};
  text_puts(&source, found->reduced.ir);
  MlirModule module = parse_module(retest->context, "case.mlir", &source, &error);
  if (!mlirModuleIsNull(module)) {
    const char *pass = arena_strdup(&retest->arena, text_string(&outcome->pass));
    Evidence evidence = outcome_evidence(outcome);
    signature_of_case(mlirModuleGetOperation(module), &evidence, &signature, &title);
    name = (BugName){arena_strdup(&retest->arena, text_string(&signature)), pass,
                     arena_strdup(&retest->arena, text_string(&title))};
    mlirModuleDestroy(module);
  }
  Text *texts[] = {&source, &error, &signature, &title};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    text_free(texts[i]);
  return name;
}

// A pass that failed has been put right once it gives valid IR, even if the case never ends.
static bool settles(Verdict found, Verdict today) {
  bool pass_failed = found == VERDICT_HANG || verdict_same_class(found, VERDICT_CRASH);
  return verdict_is_judged(today) ||
         (pass_failed && (today == VERDICT_OUT_OF_FUEL || today == VERDICT_SOURCE_UB));
}

// Returns the name of its failure, whose signature is null when it has none.
static BugName try_case(Retest *retest, const StoredCase *found, unsigned try) {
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
  BugName name = {0};
  bool judged = false;
  for (size_t i = 0; i < reply.outcomes.count; i++)
    judged |= settles(form->verdict, reply.outcomes.items[i].verdict);
  for (size_t i = 0; i < reply.outcomes.count; i++) {
    const Outcome *outcome = &reply.outcomes.items[i];
    if (verdict_is_failure(outcome->verdict) || !judged)
      note(retest, judged ? TODAY_FAILS : TODAY_NOT_JUDGED, verdict_name(outcome->verdict),
           &outcome->detail);
    if (verdict_is_failure(outcome->verdict) && !name.signature)
      name = name_of(retest, found, outcome);
  }
  reply_free(&reply);
  return name;
}

// How a use after free shows depends on the heap, so a case keeps its name if any try gives it.
static BugName try_on_heaps(Retest *retest, const Bug *bug, const StoredCase *found) {
  unsigned tries = verdict_same_class(bug->verdict, VERDICT_CRASH) ? CRASH_TRIES : 1;
  BugName first = {0};
  for (unsigned try = 0; try < tries && (bug->reduced || retest->today != TODAY_FAILS); try++) {
    BugName name = try_case(retest, found, try);
    if (name.signature && string_equal(name.signature, bug->signature))
      return name;
    if (!first.signature)
      first = name;
  }
  return first;
}

// The row keeps its name while a case gives it; else the smallest failing case names it. A finer
// signature may set the other cases apart.
static void try_cases(Retest *retest, const Bug *bug, const StoredCase *cases, size_t count) {
  retest->today = TODAY_PASSES;
  text_clear(&retest->detail);
  BugName *names = ARENA_NEW(&retest->arena, BugName, count), chosen = {0};
  for (size_t i = 0; i < count; i++) {
    bool is_settled = bug->verdict == VERDICT_HANG && retest->today == TODAY_FAILS; // and slow
    names[i] = is_settled ? (BugName){0} : try_on_heaps(retest, bug, &cases[i]);
    if (names[i].signature &&
        (!chosen.signature || string_equal(names[i].signature, bug->signature)))
      chosen = names[i];
  }
  if (!chosen.signature)
    return;
  if (!string_equal(chosen.signature, bug->signature))
    LIST_PUSH(retest->renamings, (Renaming){bug->id, chosen});
  for (size_t i = 0; i < count; i++)
    if (names[i].signature && !string_equal(names[i].signature, chosen.signature))
      LIST_PUSH(retest->strays, (Stray){bug->id, cases[i].id, names[i]});
}

// `invalid` and `duplicate` are the user's word on the row, which no run overrules.
static RetestResult result_of(Today today, const Bug *bug) {
  BugStatus status = bug->passes ? STATUS_FIXED : bug->status;
  if (today == TODAY_NOT_JUDGED)
    return RETEST_NOT_JUDGED;
  if (today == TODAY_FAILS)
    return status == STATUS_FIXED ? RETEST_CAME_BACK : RETEST_STILL_FAILS;
  bool is_open = status == STATUS_NEW || status == STATUS_KNOWN || status == STATUS_REPORTED;
  return is_open ? RETEST_NOW_FIXED : RETEST_PASSES;
}

static void retest_bug(Retest *retest, const RetestRequest *request, int64_t id,
                       RetestTotals *totals) {
  Store *store = request->store;
  Bug bug;
  size_t count = 0;
  store_begin(store); // a campaign may have folded the row since it was listed
  const StoredCase *cases = store_find_bug(store, &retest->arena, id, &bug)
                                ? store_list_cases(store, &retest->arena, bug.id, &count)
                                : NULL;
  store_commit(store);
  if (!count)
    return;
  try_cases(retest, &bug, cases, count);
  RetestResult result = result_of(retest->today, &bug);
  if (result == RETEST_CAME_BACK || result == RETEST_NOW_FIXED) {
    bool is_back = result == RETEST_CAME_BACK;
    store_note_change(store, bug.id, is_back ? NEWS_CAME_BACK : NEWS_NOW_FIXED, request->campaign);
    store_find_bug(store, &retest->arena, bug.id, &bug);
  }
  LIST_PUSH(retest->retested, bug.id);
  totals->bugs++;
  totals->results[result]++;
  bool finding = retest->today == TODAY_FAILS && bug.status != STATUS_INVALID &&
                 verdict_is_finding(bug.verdict);
  totals->finding |= finding;
  totals->finding_came_back |= finding && result == RETEST_CAME_BACK;
  if (request->on_result)
    request->on_result(request->listener, &bug, result, text_string(&retest->detail));
}

// All at once, since one row's new name may be another's old one.
static void store_names(Retest *retest, const RetestRequest *request) {
  Store *store = request->store;
  store_begin(store);
  for (size_t i = 0; i < retest->retested.count; i++)
    store_note_retest(store, retest->retested.items[i], request->stamp);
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
    int64_t bug = store_split(store, stray->case_id, &stray->name);
    if (bug)
      notice("bug %" PRId64 " is split from bug %" PRId64 ": %s", bug, stray->bug,
             stray->name.title);
  }
  store_commit(store);
}

// Rows from before a release that knows their bugs, and those that have just been split.
static void recognize_rows(Retest *retest, Store *store) {
  KnownBugs *known = known_bugs_load(retest->context, retest->options);
  size_t count;
  const Bug *bugs = store_list_bugs(store, &retest->arena, &count);
  for (size_t i = 0; i < count; i++)
    known_bugs_mark(known, store, bugs[i].id);
  known_bugs_destroy(known);
}

RetestTotals retest_run(const RetestRequest *request) {
  Retest retest = {.context = request->context,
                   .options = &request->options,
                   .sandbox = sandbox_create(request->context, SANDBOX_FRESH),
                   .campaign = request->campaign};
  RetestTotals totals = {0};
  size_t count;
  const Bug *bugs = store_list_bugs(request->store, &retest.arena, &count);
  for (size_t i = 0; i < count; i++)
    if (!request->only_due || store_retest_is_due(request->store, bugs[i].id, request->stamp))
      retest_bug(&retest, request, bugs[i].id, &totals);
  store_names(&retest, request);
  if (totals.bugs)
    recognize_rows(&retest, request->store);
  sandbox_destroy(retest.sandbox);
  text_free(&retest.detail);
  LIST_FREE(retest.retested);
  LIST_FREE(retest.renamings);
  LIST_FREE(retest.strays);
  arena_free(&retest.arena);
  return totals;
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
