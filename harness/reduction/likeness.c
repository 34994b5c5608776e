#include "harness/reduction/likeness.h"

void likeness_free(Likeness *likeness) {
  outcome_free(&likeness->wanted);
}

static bool is_about_stores(Harm harm) {
  return harm == HARM_LOST_STORE || harm == HARM_STALE_VALUE;
}

// A shallow bug is one edit away from many cases, and would hide theirs.
static bool is_other_harm(Harm before, Harm after) {
  return before != after && (before == HARM_MISALIGNED || after == HARM_MISALIGNED ||
                             (is_about_stores(before) && is_about_stores(after)));
}

// A miscompile's symptom changes as its case shrinks, so only its kind must stay.
static bool fails_alike(const Outcome *wanted, const Outcome *outcome) {
  if (!verdict_same_class(wanted->verdict, outcome->verdict))
    return false;
  if (wanted->verdict == VERDICT_MISCOMPILE)
    return !(outcome->blemishes & ~wanted->blemishes) &&
           !is_other_harm(wanted->harm, outcome->harm);
  return string_equal(text_string(&wanted->symptom), text_string(&outcome->symptom));
}

Outcome *likeness_find(const Likeness *likeness, const Reply *reply) {
  for (size_t i = 0; reply->status == REPLY_DONE && i < reply->outcomes.count; i++)
    if (fails_alike(&likeness->wanted, &reply->outcomes.items[i]))
      return &reply->outcomes.items[i];
  return NULL;
}
