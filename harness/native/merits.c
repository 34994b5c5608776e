#include "harness/native/merits.h"

#include "harness/native/confirm.h"

#include <string.h>

static bool is_confirmed(MlirContext context, const Case *input) {
  Sandbox *sandbox = sandbox_create(context, SANDBOX_FRESH);
  Confirmations found = {.run_seconds = 1}; // every candidate may loop for ever
  confirm_case(context, sandbox, input, &found);
  bool is_seen = false;
  for (size_t i = 0; i < found.list.count; i++)
    is_seen |= found.list.items[i].opinion == OPINION_CONFIRMED;
  confirm_free(&found);
  sandbox_destroy(sandbox);
  return is_seen;
}

// Only the LLVM dialect can say what MLIR's verifier takes and LLVM's does not.
static bool is_accepted(const Text *source) {
  ProgramRun run = {0};
  bool is_taken = !strstr(text_string(source), "llvm.") ||
                  execute_translate(source, (Route){0}, &run) == STAGE_FOLD;
  program_run_free(&run);
  return is_taken;
}

unsigned native_merits(MlirContext context, const Case *input, Verdict verdict, unsigned wanted) {
  if (wanted & MERIT_CONFIRMED && verdict == VERDICT_MISCOMPILE && is_confirmed(context, input))
    return MERIT_CONFIRMED | MERIT_LLVM_ACCEPTS;
  return wanted & MERIT_LLVM_ACCEPTS && is_accepted(&input->source) ? MERIT_LLVM_ACCEPTS : 0;
}
