#include "harness/reduce/regression.h"

#include "harness/sandbox/second_compiler.h"

static bool passes(Session *session, const Case *job, const Text *program, Outcome *failure,
                   unsigned heaps) {
  Case input = *job;
  input.source = *program;
  input.options.audit = false;
  // The job of a pass that fails has no oracle, but the second compiler's output may be wrong.
  if (failure->pass_failed) {
    input.options.search = false;
    input.options.settings = session->request->input.options.settings;
    input.options.settings.fuel = QUICK_FUEL;
  }
  input.options.settings.limits = session_full_limits(session);
  for (unsigned heap = 0; heap < heaps; heap++)
    second_compiler_ask(session->second.sandbox, &input, heap, failure, 1);
  return second_compiler_passes(failure);
}

void regression_begin(Session *session) {
  Outcome *wanted = &session->same.wanted;
  if (!session->job.options.second || !verdict_is_finding(wanted->verdict))
    return;
  session->second.sandbox = sandbox_create(session->request->context, SANDBOX_PERSISTENT);
  session->second.passes = passes(session, &session->job, &session->source, wanted, SECOND_HEAPS);
  session->second.has_side = verdict_is_judged(wanted->second.verdict);
  session->second.is_asked = session->second.passes;
}

bool regression_is_kept(Session *session, const Case *job, const Text *program, Outcome *failure) {
  return !session->second.is_asked ||
         passes(session, job, program, failure, 1) == session->second.passes;
}

// A case that fails on both seldom stops doing so, so its steps are asked about only after it has.
bool regression_holds(Session *session, const Case *job, const Text *program, Outcome *failure) {
  bool holds = !session->second.sandbox ||
               passes(session, job, program, failure, SECOND_HEAPS) == session->second.passes ||
               !session->second.has_side;
  session->second.is_asked |= !holds;
  return holds;
}
