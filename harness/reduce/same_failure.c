#include "harness/reduce/same_failure.h"

#include "harness/sandbox/sandbox.h"

#include <string.h>

enum { OTHER_HEAPS = 3, LEAST_LEAD = -2 };

void same_failure_free(SameFailure *same) {
  outcome_free(&same->wanted);
  map_free(&same->unsteady);
  map_free(&same->steady);
}

static bool is_about_stores(Harm harm) {
  return harm == HARM_LOST_STORE || harm == HARM_STALE_VALUE;
}

// A shallow bug is one edit away from many cases, and would hide theirs.
static bool is_other_harm(Harm before, Harm after) {
  return before != after && (before == HARM_MISALIGNED || after == HARM_MISALIGNED ||
                             (is_about_stores(before) && is_about_stores(after)));
}

static uint64_t text_hash(const Text *text) {
  return hash_bytes(text_string(text), text->length);
}

// A miscompile's symptom changes as its case shrinks, so only its kind must stay.
static bool fails_alike(const SameFailure *same, const Outcome *outcome) {
  const Outcome *wanted = &same->wanted;
  if (!verdict_same_class(wanted->verdict, outcome->verdict))
    return false;
  // A span of passes may narrow, as more of its middle can be judged.
  if (wanted->verdict == VERDICT_MISCOMPILE)
    return strstr(text_string(&wanted->pass), text_string(&outcome->pass)) &&
           !(outcome->blemishes & ~wanted->blemishes) &&
           !is_other_harm(wanted->harm, outcome->harm);
  return string_equal(text_string(&wanted->symptom), text_string(&outcome->symptom)) ||
         (same->is_unsteady && map_find(&same->unsteady, text_hash(&outcome->symptom)));
}

Outcome *same_failure_find(const SameFailure *same, const Reply *reply) {
  for (size_t i = 0; reply->status == REPLY_DONE && i < reply->outcomes.count; i++)
    if (fails_alike(same, &reply->outcomes.items[i]))
      return &reply->outcomes.items[i];
  return NULL;
}

Outcome *same_failure_find_any_crash(const SameFailure *same, const Reply *reply) {
  Outcome *failure = reply->outcomes.items;
  return reply->status == REPLY_DONE && reply_pass_failure(reply) &&
                 verdict_same_class(failure->verdict, VERDICT_CRASH) &&
                 string_equal(text_string(&failure->pass), text_string(&same->wanted.pass))
             ? failure
             : NULL;
}

// Whether the program fails in more than one way, or only at times. `symptom` may be null, and is
// else what it showed before.
static bool varies_with_heap(const SameFailure *same, const Rerun *rerun, const Text *program,
                             const Text *symptom) {
  Sandbox *sandbox = sandbox_create(rerun->context, SANDBOX_FRESH);
  Case input = rerun->input;
  input.source = *program;
  Reply reply = {0};
  uint64_t first = symptom ? text_hash(symptom) : 0;
  bool fails = false, varies = false;
  for (unsigned number = symptom != NULL; number <= OTHER_HEAPS && !(fails && varies); number++) {
    sandbox_judge(sandbox, &input, number, &reply);
    const Outcome *failure = same_failure_find_any_crash(same, &reply);
    uint64_t shown = failure ? text_hash(&failure->symptom) : 0;
    first = number ? first : shown;
    fails |= failure != NULL;
    varies |= shown != first;
  }
  reply_free(&reply);
  sandbox_destroy(sandbox);
  return fails && varies;
}

void same_failure_widen(SameFailure *same, const Rerun *rerun, const Text *best,
                        const Text *candidate, const Reply *reply) {
  const Outcome *failure = same_failure_find_any_crash(same, reply);
  if (!failure || !verdict_same_class(same->wanted.verdict, VERDICT_CRASH))
    return;
  bool is_alike = fails_alike(same, failure);
  same->lead += is_alike ? 1 : -1;
  if (is_alike || (same->lead >= LEAST_LEAD && !same->is_unsteady))
    return;
  uint64_t symptom = text_hash(&failure->symptom);
  if (!map_find(&same->unsteady, symptom)) {
    // One that was steady so far is likely another bug's, and is tried ever more seldom.
    uint64_t times = ++map_slot(&same->steady, symptom)->number;
    if ((times & (times - 1)) || !varies_with_heap(same, rerun, candidate, &failure->symptom))
      return;
    map_slot(&same->unsteady, symptom);
  }
  if (same->is_unsteady || same->last_steady == text_hash(best))
    return;
  same->is_unsteady = varies_with_heap(same, rerun, best, NULL);
  same->last_steady = text_hash(best);
}
