#include "harness/bugs/retest_case.h"

#include "harness/input/parse.h"
#include "harness/judge/missed.h"
#include "harness/sandbox/second_compiler.h"
#include "triage/group/signature.h"

#include <string.h>

// A use after free strikes or not by what the heap holds, so a crash gets several tries.
enum { CRASH_TRIES = 8 };

// The final signature that a campaign would give the case today; null when it has no reduced form.
static BugName name_of(const CaseRetester *retester, const StoredCase *found,
                       const Outcome *outcome) {
  BugName name = {0};
  if (!found->reduced.ir || !outcome->symptom.length)
    return name;
  Text source = {0}, error = {0}, signature = {0}, title = {0};
  text_puts(&source, found->reduced.ir);
  MlirModule module = parse_module(retester->context, "case.mlir", &source, &error);
  if (!mlirModuleIsNull(module)) {
    const char *pass = arena_strdup(retester->arena, text_string(&outcome->pass));
    Evidence evidence = outcome_evidence(outcome);
    signature_of_case(mlirModuleGetOperation(module), &evidence, &signature, &title);
    name = (BugName){arena_strdup(retester->arena, text_string(&signature)), pass,
                     arena_strdup(retester->arena, text_string(&title))};
    mlirModuleDestroy(module);
  }
  Text *texts[] = {&source, &error, &signature, &title};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    text_free(texts[i]);
  return name;
}

// A pass that failed has been put right once it gives valid IR, even where the oracle cannot judge
// that. A solver that met its limit may have been the only one to see the bug.
static bool settles(Verdict found, const Outcome *today) {
  bool pass_failed = found == VERDICT_HANG || verdict_same_class(found, VERDICT_CRASH);
  if (!pass_failed && today->proof.kind == PROOF_NONE &&
      string_starts_with(text_string(&today->proof_reason), "out of "))
    return false;
  return verdict_is_judged(today->verdict) || (pass_failed && !today->pass_failed);
}

static void note(Arena *arena, CaseResult *result, Today today, Verdict verdict, const char *label,
                 const char *detail) {
  if (today <= result->today)
    return;
  result->today = today;
  result->verdict = verdict;
  result->detail = arena_printf(arena, "%s: %s", label, detail);
}

// How a use after free shows depends on the heap, so a case keeps its name if any try gives it.
// Returns whether this one did.
static bool try_on_heap(const CaseRetester *retester, const Case *input, unsigned heap,
                        const char *signature, CaseResult *result) {
  Verdict stored = store_best_form(result->found)->verdict;
  Reply reply = {0};
  sandbox_judge(retester->sandbox, input, heap, &reply);
  if (reply.status != REPLY_DONE ||
      (stored == VERDICT_MISSED && strstr(text_string(&reply.notice), MISSED_NO_BASELINE)))
    note(retester->arena, result, TODAY_NOT_JUDGED, VERDICT_UNSUPPORTED, "it cannot be run",
         text_string(reply.status != REPLY_DONE ? &reply.text : &reply.notice));
  bool judged = false, keeps_name = false;
  for (size_t i = 0; i < reply.outcomes.count; i++)
    judged |= settles(stored, &reply.outcomes.items[i]);
  for (size_t i = 0; i < reply.outcomes.count && !keeps_name; i++) {
    Outcome *outcome = &reply.outcomes.items[i];
    bool fails = verdict_is_failure(outcome->verdict);
    if (fails && result->today != TODAY_FAILS) {
      for (unsigned other = 0; other < SECOND_HEAPS; other++)
        second_compiler_ask(retester->sandbox, input, other, outcome, 1);
      result->is_compared = outcome->second.is_known;
      result->second = outcome->second.verdict;
    }
    if (fails || !judged)
      note(retester->arena, result, fails ? TODAY_FAILS : TODAY_NOT_JUDGED, outcome->verdict,
           verdict_name(outcome->verdict),
           text_string(outcome->verdict == VERDICT_OK ? &outcome->proof_reason : &outcome->detail));
    BugName name = fails ? name_of(retester, result->found, outcome) : (BugName){0};
    keeps_name = fails && (!name.signature || string_equal(name.signature, signature));
    if (keeps_name || !result->name.signature)
      result->name = name;
  }
  reply_free(&reply);
  return keeps_name;
}

static CaseResult try_under(const CaseRetester *retester, const Bug *bug, const StoredCase *found,
                            CaseSettings settings) {
  CaseResult result = {.found = found, .detail = ""};
  if (stored_case_needs_second(found) && !retester->options->second) {
    note(retester->arena, &result, TODAY_NOT_JUDGED, VERDICT_UNSUPPORTED, "it cannot be run",
         "it was found against a baseline tool; give --baseline-opt");
    return result;
  }
  // A hang was reduced under a shorter limit than the one that makes it a hang.
  const CaseForm *form =
      found->original.verdict == VERDICT_HANG ? &found->original : store_best_form(found);
  bool crashed = verdict_same_class(form->verdict, VERDICT_CRASH);
  Case input = stored_case(found, form, retester->options);
  input.options.settings = settings;
  // A crash's case need not end, and searching it for inputs would take longer than all else.
  input.options.search = !crashed;
  const char *signature = store_untagged(retester->arena, bug->signature);
  for (unsigned heap = 0; heap < (crashed ? CRASH_TRIES : 1); heap++)
    if (try_on_heap(retester, &input, heap, signature, &result))
      break;
  return result;
}

// Other settings may show more than a case's own, but never make it pass.
CaseResult retest_case(const CaseRetester *retester, const Bug *bug, const StoredCase *found) {
  CaseSettings given = case_settings_override(found->settings, retester->options->settings);
  CaseResult own = try_under(retester, bug, found, found->settings);
  Text flags[2] = {0};
  case_settings_put_flags(&found->settings, &flags[0]);
  case_settings_put_flags(&given, &flags[1]);
  bool differs =
      retester->overrides && !string_equal(text_string(&flags[0]), text_string(&flags[1]));
  text_free(&flags[0]);
  text_free(&flags[1]);
  if (!differs || own.today == TODAY_FAILS)
    return own;
  CaseResult other = try_under(retester, bug, found, given);
  other.is_overridden = other.today == TODAY_FAILS;
  return other.today == TODAY_NOT_JUDGED ? own : other;
}
