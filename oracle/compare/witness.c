#include "oracle/compare/witness.h"

#include <inttypes.h>

// A message's format is its kind: drop all from the first particular on.
static void append_stop_kind(const Machine *target, Text *out) {
  size_t fixed = strcspn(target->stop_kind, "%:");
  if (fixed)
    text_append(out, target->stop_kind, fixed);
  else
    text_puts(out, text_string(&target->stop_message));
}

static void describe_difference(const RunPair *pair, Judgement *judgement, Text *lines) {
  const Machine *target = &pair->oracle->target;
  const Mismatch *mismatch = &pair->oracle->observer.mismatch;
  Text *detail = &judgement->detail;
  if (target->stop == STOP_MISMATCH) {
    const char *subject = text_string(&mismatch->subject);
    const char *expected = text_string(&mismatch->expected);
    const char *actual = text_string(&mismatch->actual);
    text_printf(detail, "%s: expected %s, got %s", subject, expected, actual);
    text_printf(lines, "observed: %s\nexpected: %s\nactual:   %s\n", subject, expected, actual);
    text_puts(&judgement->symptom, mismatch->kind);
    judgement->harm = mismatch->harm;
    return;
  }
  if (target->stop == STOP_UB) {
    text_puts(detail, "new undefined behaviour: ");
    machine_describe_stop(target, detail);
    text_puts(&judgement->symptom, "new UB: ");
    append_stop_kind(target, &judgement->symptom);
    judgement->harm = target->met_misalignment ? HARM_MISALIGNED : HARM_UNKNOWN;
  } else {
    text_puts(detail, "still running after 1,000 times the input's steps");
    text_puts(&judgement->symptom, "never ends");
  }
  text_printf(lines,
              "observed: how the run ends\nexpected: a return after %" PRIu64 " steps\n"
              "actual:   %s\n",
              pair->source_steps, text_string(detail));
}

// Where the runs part says more about the cause than how the difference came to light.
static void describe_parting(RunPair *pair, Judgement *judgement, Text *lines) {
  Text story = {0}, symptom = {0};
  Harm harm = run_pair_explain(pair, &story, &symptom);
  if (story.length) {
    text_printf(lines, "cause:    %s\n", text_string(&story));
    text_clear(&judgement->symptom);
    text_puts(&judgement->symptom, text_string(&symptom));
    judgement->harm = harm;
  }
  text_free(&story);
  text_free(&symptom);
}

void witness_write(RunPair *pair, Judgement *judgement) {
  Text difference = {0};
  text_clear(&judgement->detail);
  describe_difference(pair, judgement, &difference);
  if (pair->explain)
    describe_parting(pair, judgement, &difference);
  bool has_arguments = pair->source_entry->body.blocks->argument_count > 0;
  text_puts(&judgement->witness, has_arguments ? "inputs:\n" : "inputs:   none\n");
  run_pair_describe_input(pair, &judgement->witness);
  text_puts(&judgement->witness, text_string(&difference));
  text_free(&difference);
}
