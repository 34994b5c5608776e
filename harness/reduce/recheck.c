#include "harness/reduce/recheck.h"

#include "harness/reduce/regression.h"
#include "triage/group/signature.h"

#include <math.h>

#define LEAST_SECONDS 1.0

// Only a hang needs the whole limit. A candidate that damages the heap may also spin, and would
// cost that much at each step back.
static double settling_seconds(const Session *session) {
  return session->same.wanted.verdict == VERDICT_HANG
             ? session_full_limits(session).cpu_seconds
             : fmax(session->job.options.settings.limits.cpu_seconds, LEAST_SECONDS);
}

bool recheck_judge(Session *session) {
  session_limit(session, settling_seconds(session), SANDBOX_FRESH);
  Case job = session->job;
  job.name = CASE_NAME;
  job.options.explain = true;
  job.options.audit = false;
  const SameFailure *same = &session->same;
  const Reply *reply = session_try(session, &job, &session->result->ir);
  Outcome *outcome = same_failure_find(same, reply);
  // A hang may have been a slow way to a crash, which the smaller case reaches in time.
  if (!outcome && (same->is_unsteady || same->wanted.verdict == VERDICT_HANG))
    outcome = same_failure_find_any_crash(same, reply);
  if (!outcome || !regression_holds(session, &job, &session->result->ir, outcome))
    return false;
  outcome_move(&session->result->outcome, outcome);
  return true;
}

// Makes the program the result. The usual form may lose what the failure needs, such as an
// operand that an affine map does not use.
static bool settle_on(Session *session, const Text *program) {
  Text error = {0};
  MlirModule module = session_parse(session, "case.mlir", program, &error);
  text_free(&error);
  if (mlirModuleIsNull(module))
    return false;
  session_keep(session, mlirModuleGetOperation(module));
  bool fails = recheck_judge(session);
  if (!fails)
    session_keep_generic(session, mlirModuleGetOperation(module));
  mlirModuleDestroy(module);
  return fails || recheck_judge(session);
}

bool recheck_retreat(Session *session) {
  size_t last = session->trail.count;
  for (; session->trail.count; text_free(&session->trail.items[--session->trail.count])) {
    const Text *candidate = &session->trail.items[session->trail.count - 1];
    if (settle_on(session, candidate)) {
      session_set_source(session, candidate);
      return session->trail.count == last;
    }
  }
  settle_on(session, &session->source);
  return false;
}

void recheck_name(Session *session) {
  Reduction *result = session->result;
  const Outcome *outcome = &result->outcome;
  MlirModule module = session_parse(session, "case.mlir", &result->ir, &result->error);
  if (mlirModuleIsNull(module))
    die_internal("the reduced case does not parse: %s", text_string(&result->error));
  Evidence evidence = outcome_evidence(outcome);
  signature_of_case(mlirModuleGetOperation(module), &evidence, &result->signature, &result->title);
  mlirModuleDestroy(module);
}
