#include "oracle/program/verdict.h"

#include "support/text.h"

static const char *const names[VERDICT_COUNT] = {
    "ok",     "miscompile", "invalid-ir",  "crash",       "hang",
    "missed", "source-ub",  "unsupported", "out-of-fuel", "declined",
};

const char *verdict_name(Verdict verdict) {
  return names[verdict];
}

bool verdict_parse(const char *name, Verdict *verdict) {
  for (int i = 0; i < VERDICT_COUNT; i++) {
    if (string_equal(name, names[i])) {
      *verdict = (Verdict)i;
      return true;
    }
  }
  return false;
}

bool verdict_is_finding(Verdict verdict) {
  return verdict >= VERDICT_MISCOMPILE && verdict <= VERDICT_HANG;
}

bool verdict_is_failure(Verdict verdict) {
  return verdict_is_finding(verdict) || verdict == VERDICT_MISSED;
}

bool verdict_is_judged(Verdict verdict) {
  return verdict <= VERDICT_MISSED;
}

static Verdict class_of(Verdict verdict) {
  return verdict == VERDICT_INVALID_IR ? VERDICT_CRASH : verdict;
}

bool verdict_same_class(Verdict a, Verdict b) {
  return class_of(a) == class_of(b);
}
