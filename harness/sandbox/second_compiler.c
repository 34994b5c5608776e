#include "harness/sandbox/second_compiler.h"

#include "support/json.h"

#include <string.h>

// A pass that fails is answered by any failure, and a miscompile by one of its own function.
static const Outcome *counterpart(const Reply *theirs, const Outcome *finding) {
  const Outcome *found = reply_pass_failure(theirs);
  for (size_t i = 0; !found && i < theirs->outcomes.count; i++) {
    const Outcome *outcome = &theirs->outcomes.items[i];
    if (finding->pass_failed
            ? verdict_is_finding(outcome->verdict)
            : string_equal(text_string(&outcome->function), text_string(&finding->function)))
      found = outcome;
  }
  return found;
}

Verdict second_compiler_verdict(Verdict finding, const Outcome *theirs) {
  // The input on which its output could not be judged may be the witness.
  if (finding == VERDICT_MISCOMPILE && theirs->verdict == VERDICT_OK && theirs->output_unjudged)
    return VERDICT_UNSUPPORTED;
  // Valid output answers a pass that failed, even where the oracle cannot judge it.
  bool has_output = finding != VERDICT_MISCOMPILE && !theirs->pass_failed;
  return has_output && !verdict_is_finding(theirs->verdict) ? VERDICT_OK : theirs->verdict;
}

static void note_answer(const Reply *theirs, Outcome *finding) {
  const Outcome *answer = counterpart(theirs, finding);
  bool passes_ran = theirs->status == REPLY_DONE && finding->pass_failed;
  const char *detail = text_string(answer ? &answer->detail : &theirs->text);
  finding->second.is_known = true;
  finding->second.verdict = answer       ? second_compiler_verdict(finding->verdict, answer)
                            : passes_ran ? VERDICT_OK
                                         : VERDICT_UNSUPPORTED;
  text_clear(&finding->second.detail);
  text_append(&finding->second.detail, detail, strcspn(detail, "\n"));
}

void second_compiler_ask(Sandbox *sandbox, const Case *input, unsigned heap, Outcome *findings,
                         size_t count) {
  Reply theirs = {0};
  Case again = *input;
  again.options.compiler = input->options.second;
  again.options.missed = again.options.explain = false;
  bool has_run = false;
  for (Outcome *finding = findings; input->options.second && count--; finding++) {
    if (!verdict_is_finding(finding->verdict) || finding->second.verdict != VERDICT_OK)
      continue;
    if (!has_run)
      sandbox_judge(sandbox, &again, heap, &theirs);
    has_run = true;
    note_answer(&theirs, finding);
  }
  reply_free(&theirs);
}

void second_compiler_compare(Sandbox *sandbox, const Case *input, Reply *reply) {
  for (unsigned heap = 0; heap < SECOND_HEAPS; heap++)
    second_compiler_ask(sandbox, input, heap, reply->outcomes.items, reply->outcomes.count);
}

bool second_compiler_passes(const Outcome *outcome) {
  return outcome->second.is_known && outcome->second.verdict == VERDICT_OK;
}

void second_compiler_put_text(const Outcome *outcome, Text *out) {
  Verdict verdict = outcome->second.verdict;
  if (second_compiler_passes(outcome))
    text_puts(out, "regression: the baseline does not fail on this case\n");
  else if (outcome->second.is_known)
    text_printf(out, "the baseline %s: %s: %s\n",
                verdict_is_finding(verdict) ? "fails too" : "was not judged", verdict_name(verdict),
                text_string(&outcome->second.detail));
}

void second_compiler_put_json(const Outcome *outcome, Text *out) {
  if (!outcome->second.is_known)
    return;
  json_string(out, "baseline", verdict_name(outcome->second.verdict));
  json_string(out, "baseline_detail", text_string(&outcome->second.detail));
  json_bool(out, "regression", second_compiler_passes(outcome));
}
