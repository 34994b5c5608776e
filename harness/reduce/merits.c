#include "harness/reduce/merits.h"

#include "harness/reduce/locate.h"

#include <limits.h>

static unsigned merits_of(const Session *session, const Text *program, unsigned wanted) {
  Case input = session->job;
  input.source = *program;
  input.options.audit = false;
  input.options.settings.limits = session_full_limits(session);
  return wanted ? wanted & session->request->merits(session->request->context, &input,
                                                    session->same.wanted.verdict, wanted)
                : 0;
}

static bool fails_in_pattern(Session *session, const Text *program, const char *wanted) {
  const char *pattern = wanted ? locate_pattern(session, program) : NULL;
  return !wanted || (pattern && string_equal(pattern, wanted));
}

bool merits_are_kept(Session *session, const Text *candidate) {
  return fails_in_pattern(session, candidate, session->pattern) &&
         merits_of(session, candidate, session->merits) == session->merits;
}

bool merits_retreat(Session *session, const Text *input) {
  const Text *result = &session->result->ir;
  if (!session->request->merits || session_should_stop(session))
    return false;
  const char *pattern = locate_pattern(session, input);
  session->pattern = fails_in_pattern(session, result, pattern) ? NULL : pattern;
  session->merits = merits_of(session, input, ~merits_of(session, result, UINT_MAX));
  if (!session->merits && !session->pattern)
    return false;
  size_t *steps = &session->trail.count;
  while (*steps && !merits_are_kept(session, &session->trail.items[*steps - 1]))
    text_free(&session->trail.items[--*steps]);
  session_set_source(session, *steps ? &session->trail.items[*steps - 1] : input);
  session->lines.count = 0;
  // What the listener last heard of lacks the merit, and would stand if time ran out now.
  Text error = {0};
  session->parsed = session_parse(session, session->job.name, &session->source, &error);
  text_free(&error);
  session->told = 0;
  if (!mlirModuleIsNull(session->parsed))
    session_tell(session, mlirModuleGetOperation(session->parsed));
  session_limit(session, session->job.options.settings.limits.cpu_seconds, SANDBOX_PERSISTENT);
  return true;
}
