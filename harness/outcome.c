#include "harness/outcome.h"

#include "triage/signature.h"

#define OUTCOME_TEXTS(outcome)                                                                     \
  {&(outcome)->function, &(outcome)->pass, &(outcome)->detail, &(outcome)->witness,                \
   &(outcome)->symptom}

void outcome_reset(Outcome *outcome, Verdict verdict) {
  outcome->verdict = verdict;
  outcome->changed = outcome->pass_failed = false;
  Text *texts[] = OUTCOME_TEXTS(outcome);
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    text_clear(texts[i]);
}

void outcome_free(Outcome *outcome) {
  Text *texts[] = OUTCOME_TEXTS(outcome);
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    text_free(texts[i]);
}

void outcome_put(const Outcome *outcome, Message *message) {
  message_put_number(message, outcome->verdict);
  message_put_number(message, outcome->changed);
  message_put_number(message, outcome->pass_failed);
  const Text *texts[] = OUTCOME_TEXTS(outcome);
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    message_put_text(message, texts[i]);
}

void outcome_get(Outcome *outcome, Message *message) {
  outcome->verdict = (Verdict)message_get_number(message);
  outcome->changed = message_get_number(message);
  outcome->pass_failed = message_get_number(message);
  Text *texts[] = OUTCOME_TEXTS(outcome);
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    message_get_text(message, texts[i]);
}

void outcome_signature(const Outcome *outcome, Text *out) {
  signature_build(outcome->verdict, text_string(&outcome->pass), text_string(&outcome->symptom),
                  out);
}
