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

static void note_answer(const Reply *theirs, Outcome *finding) {
  const Outcome *answer = counterpart(theirs, finding);
  bool passes_ran = theirs->status == REPLY_DONE && finding->pass_failed;
  const char *detail = text_string(answer ? &answer->detail : &theirs->text);
  finding->second.is_known = true;
  finding->second.verdict = answer       ? answer->verdict
                            : passes_ran ? VERDICT_OK
                                         : VERDICT_UNSUPPORTED;
  text_append(&finding->second.detail, detail, strcspn(detail, "\n"));
}

void second_compiler_compare(Sandbox *sandbox, const Case *input, Reply *reply) {
  Reply theirs = {0};
  Case again = *input;
  again.options.compiler = input->options.second;
  again.options.missed = false;
  bool has_run = false;
  for (size_t i = 0; input->options.second && i < reply->outcomes.count; i++) {
    if (!verdict_is_finding(reply->outcomes.items[i].verdict))
      continue;
    if (!has_run)
      sandbox_judge(sandbox, &again, 0, &theirs);
    has_run = true;
    note_answer(&theirs, &reply->outcomes.items[i]);
  }
  reply_free(&theirs);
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
