#include "harness/compiler/outcome.h"

#include "triage/group/symptom.h"

#define OUTCOME_TEXTS(outcome)                                                                     \
  {                                                                                                \
      &(outcome)->function,      &(outcome)->pass,        &(outcome)->detail,                      \
      &(outcome)->witness,       &(outcome)->symptom,     &(outcome)->pipeline,                    \
      &(outcome)->second.detail, &(outcome)->proof_reason}

void outcome_reset(Outcome *outcome, Verdict verdict) {
  outcome->verdict = verdict;
  outcome->harm = HARM_UNKNOWN;
  outcome->changed = outcome->pass_failed = outcome->second.is_known = false;
  outcome->never_run.count = outcome->section = outcome->since = outcome->blemishes = 0;
  outcome->inputs_tried = outcome->inputs_judged = 0;
  outcome->output_unjudged = false;
  outcome->breakdown = BREAKDOWN_OTHER;
  outcome->second.verdict = VERDICT_OK;
  outcome->proof = (Proof){0};
  Text *texts[] = OUTCOME_TEXTS(outcome);
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    text_clear(texts[i]);
}

void outcome_free(Outcome *outcome) {
  Text *texts[] = OUTCOME_TEXTS(outcome);
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    text_free(texts[i]);
  LIST_FREE(outcome->never_run);
}

void outcome_move(Outcome *to, Outcome *from) {
  outcome_free(to);
  *to = *from;
  *from = (Outcome){0};
}

void outcome_put(const Outcome *outcome, Message *message) {
  message_put_number(message, outcome->verdict);
  message_put_number(message, outcome->changed);
  message_put_number(message, outcome->harm);
  message_put_number(message, outcome->breakdown);
  message_put_number(message, outcome->since);
  message_put_number(message, outcome->blemishes);
  message_put_number(message, outcome->inputs_tried);
  message_put_number(message, outcome->inputs_judged);
  message_put_number(message, outcome->output_unjudged);
  message_put_number(message, outcome->pass_failed);
  message_put_number(message, outcome->second.is_known);
  message_put_number(message, outcome->second.verdict);
  message_put_bytes(message, &outcome->proof, sizeof outcome->proof);
  const Text *texts[] = OUTCOME_TEXTS(outcome);
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    message_put_text(message, texts[i]);
  message_put_number(message, outcome->never_run.count);
  for (size_t i = 0; i < outcome->never_run.count; i++)
    message_put_number(message, outcome->never_run.items[i]);
}

void outcome_get(Outcome *outcome, Message *message) {
  outcome->verdict = (Verdict)message_get_number(message);
  outcome->changed = message_get_number(message);
  outcome->harm = (Harm)message_get_number(message);
  outcome->breakdown = (Breakdown)message_get_number(message);
  outcome->since = (unsigned)message_get_number(message);
  outcome->blemishes = (unsigned)message_get_number(message);
  outcome->inputs_tried = (unsigned)message_get_number(message);
  outcome->inputs_judged = (unsigned)message_get_number(message);
  outcome->output_unjudged = message_get_number(message);
  outcome->pass_failed = message_get_number(message);
  outcome->second.is_known = message_get_number(message);
  outcome->second.verdict = (Verdict)message_get_number(message);
  message_get_bytes(message, &outcome->proof, sizeof outcome->proof);
  Text *texts[] = OUTCOME_TEXTS(outcome);
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    message_get_text(message, texts[i]);
  outcome->never_run.count = 0;
  for (uint64_t left = message_get_number(message); left > 0; left--)
    LIST_PUSH(outcome->never_run, (unsigned)message_get_number(message));
}

void outcome_signature(const Outcome *outcome, Text *out) {
  symptom_signature(outcome->verdict, text_string(&outcome->pass), text_string(&outcome->symptom),
                    out);
}

Evidence outcome_evidence(const Outcome *outcome) {
  return (Evidence){outcome->verdict,
                    outcome->harm,
                    text_string(&outcome->pass),
                    text_string(&outcome->symptom),
                    text_string(&outcome->detail),
                    outcome->breakdown};
}
