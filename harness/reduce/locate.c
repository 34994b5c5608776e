#include "harness/reduce/locate.h"

#include "harness/compiler/syntax.h"
#include "harness/reduce/spectrum.h"
#include "triage/group/symptom.h"
#include "triage/store/suspects.h"

#include <string.h>

enum { MOST_PATTERN_TRIES = 1 << 24, SUSPECT_FRAMES = 3 };

#define ACTION "apply-pattern pattern: "

typedef struct {
  Session *session;
  Sandbox *sandbox;
  const Text *program;
  ProgramRun logged; // by a tool, which cannot log its actions and count them in one run
} Bisection;

// The passes' output when they stop short of a pattern.
typedef struct {
  bool fails, is_right;
  const char *refused; // null when they never got to it
} Prefix;

static void log_actions(Bisection *bisection) {
  const Session *session = bisection->session;
  const Compiler *compiler = session->job.options.compiler;
  const char *const flags[] = {"--log-actions-to=-", "--mlir-disable-threading",
                               "--allow-unregistered-dialect", "-o=/dev/null", NULL};
  Text own = {0};
  syntax_make_own(compiler, session->request->context, text_string(bisection->program), &own);
  opt_tool_run(compiler->tool, session->job.pipeline, flags, &own, session_full_limits(session),
               &bisection->logged);
  text_free(&own);
}

// The name in the log's nth action, counting from 1; or null. A tool puts the op after it, in
// parentheses.
static const char *pattern_in(Arena *arena, const char *log, unsigned nth) {
  for (; nth; nth--, log += strlen(ACTION))
    if (!(log = strstr(log, ACTION)))
      return NULL;
  size_t length = 0;
  for (int depth = 0;
       log[length] && log[length] != '\n' && (depth || !string_starts_with(log + length, " ("));
       length++)
    depth += (log[length] == '<') - (log[length] == '>');
  return arena_strndup(arena, log, length);
}

static Prefix try_prefix(Bisection *bisection, unsigned first_refused) {
  Session *session = bisection->session;
  Case input = session->job;
  input.source = *bisection->program;
  input.first_refused = first_refused;
  input.options.explain = input.options.audit = false;
  Reply reply = {0};
  sandbox_judge(bisection->sandbox, &input, 0, &reply);
  const Outcome *finding = reply_first_finding(&reply);
  Prefix prefix = {
      .fails = finding && verdict_same_class(finding->verdict, session->same.wanted.verdict),
      .is_right = reply.status == REPLY_DONE && !reply_pass_failure(&reply),
      .refused =
          input.options.compiler->tool
              ? pattern_in(&session->arena, text_string(&bisection->logged.output), first_refused)
              : pattern_in(&session->arena, text_string(&reply.pattern), 1)};
  for (size_t i = 0; i < reply.outcomes.count && !session->same.wanted.pass_failed; i++)
    prefix.is_right &= reply.outcomes.items[i].verdict != VERDICT_UNSUPPORTED;
  reply_free(&reply);
  return prefix;
}

// Doubles the number of tries until the output is wrong, and then bisects. A conversion that is cut
// short has no output, and so no pattern is named for it.
static const char *bisect(Bisection *bisection) {
  unsigned low = 1, high = 0;
  Prefix right = try_prefix(bisection, low);
  while (!right.fails && right.refused && low + 1 != high && low < MOST_PATTERN_TRIES) {
    unsigned middle = high ? (low + high) / 2 : 2 * low;
    Prefix prefix = try_prefix(bisection, middle);
    *(prefix.fails ? &high : &low) = middle;
    right = prefix.fails ? right : prefix;
  }
  return high && right.is_right && right.refused && *right.refused ? right.refused : NULL;
}

const char *locate_pattern(Session *session, const Text *program) {
  const OptTool *tool = session->job.options.compiler->tool;
  // Patterns that undo each other make a hang together, and each try would take its whole limit.
  // The C API of a library has no actions.
  if (session->same.wanted.verdict == VERDICT_HANG || (tool && tool->loader))
    return NULL;
  Bisection bisection = {
      session, sandbox_create(session->request->context, SANDBOX_PERSISTENT), program, {0}};
  if (tool)
    log_actions(&bisection);
  const char *pattern =
      !tool || strstr(text_string(&bisection.logged.output), ACTION) ? bisect(&bisection) : NULL;
  sandbox_destroy(bisection.sandbox);
  program_run_free(&bisection.logged);
  return pattern;
}

// A witness has a line such as "  #3 mlir::f" for each. Those of corrupt output are the verifier's.
static void add_frames(const Outcome *outcome, Text *suspects) {
  if (outcome->verdict != VERDICT_CRASH || outcome->breakdown == BREAKDOWN_CORRUPT_OUTPUT)
    return;
  Arena arena = {0};
  char *lines = arena_strdup(&arena, text_string(&outcome->witness));
  unsigned taken = 0;
  for (char *line; taken < SUSPECT_FRAMES && (line = strsep(&lines, "\n")) &&
                   !strstr(line, "OpToOpPassAdaptor");) {
    const char *name = string_starts_with(line, "  #") ? strchr(line + strlen("  #"), ' ') : NULL;
    if (!name || !symptom_frame_is_telling(name + 1))
      continue;
    suspects_add(suspects, SUSPECT_FRAME, name + 1);
    taken++;
  }
  arena_free(&arena);
}

void locate_suspects(Session *session) {
  Reduction *result = session->result;
  if (!verdict_is_finding(result->outcome.verdict))
    return;
  // Experiments take a moment, which only someone who waits for the result would mind.
  bool has_time = !session->request->abort || !session_should_stop(session);
  const char *pattern = has_time ? locate_pattern(session, &result->ir) : NULL;
  if (pattern)
    suspects_add(&result->suspects, SUSPECT_PATTERN, pattern);
  Spectrum spectrum = has_time ? spectrum_take(session) : (Spectrum){0};
  for (size_t i = 0; i < spectrum.count; i++)
    if (spectrum.items[i].is_changed)
      suspects_add(&result->suspects, SUSPECT_CHANGED, spectrum.items[i].name);
  add_frames(&result->outcome, &result->suspects);
  for (size_t i = 0; i < spectrum.count; i++)
    if (spectrum.items[i].is_telling)
      suspects_add(&result->suspects, SUSPECT_COVERAGE, spectrum.items[i].name);
}
