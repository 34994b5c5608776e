#include "harness/compiler/death.h"

#include "triage/group/symptom.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

enum { SHOWN_FRAMES = 16, SHOWN_NAME_LENGTH = 160 };

static bool is_limited(int resource) {
  struct rlimit limit;
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

bool death_came_from_outside(const Death *death) {
  bool lacked_memory = strstr(death->log, "out of memory") || strstr(death->log, "bad_alloc");
  return !death->exceeded &&
         (death->signal == SIGKILL || death->signal == SIGXCPU || death->signal == SIGXFSZ ||
          (lacked_memory && (is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA))));
}

static const char *subject_in(Phase phase) {
  static const char *const subjects[] = {
      [PHASE_IDLE] = "an idle worker",
      [PHASE_GENERATE] = "the generator",
      [PHASE_PARSE] = "MLIR's parser",
      [PHASE_IMPORT_INPUT] = "importing the input",
      [PHASE_PASS] = "the pass",
      [PHASE_VERIFY] = "verifying the output",
      [PHASE_IMPORT_OUTPUT] = "importing the output",
      [PHASE_ORACLE] = "the oracle",
      [PHASE_PRINT] = "printing the output",
      [PHASE_DESTROY] = "destroying the output",
  };
  return subjects[phase];
}

static void put_detail(const Death *death, Text *out) {
  text_puts(out, death->program ? death->program : subject_in(death->phase));
  if (death->exceeded == EXCEEDED_TIME)
    text_printf(out, " exceeds %g s of CPU time", death->limits.cpu_seconds);
  else if (death->exceeded == EXCEEDED_MEMORY)
    text_printf(out, " exceeds %" PRIu64 " MB of memory", death->limits.megabytes);
  else if (death->exceeded)
    text_puts(out, " passes its output limit");
  else if (death->signal)
    text_printf(out, " dies with signal %d (%s)", death->signal, strsignal(death->signal));
  else
    text_printf(out, " exits with status %d", death->status);
  Text error = {0};
  symptom_fatal_error(death->log, &error);
  if (error.length)
    text_printf(out, ": %s", text_string(&error));
  text_free(&error);
}

// Where a hang is stopped, or a broken module is first touched, is chance: no frames for those.
static void name_symptom(const Death *death, Outcome *outcome) {
  Text *symptom = &outcome->symptom;
  if (death->exceeded) {
    text_printf(symptom, "%s exceeds its time or memory", subject_in(death->phase));
  } else if (death->phase >= PHASE_VERIFY && death->phase != PHASE_ORACLE) {
    outcome->breakdown = BREAKDOWN_CORRUPT_OUTPUT;
    text_puts(symptom, "the output is corrupt");
  } else {
    symptom_of_crash(death->log, death->frames, death->frame_count, symptom);
  }
  if (symptom->length)
    return;
  outcome->breakdown = BREAKDOWN_NAMELESS;
  text_puts(symptom, "dies with no named frame");
}

static void put_witness(const Death *death, Text *out) {
  const char *log = death->log;
  if (*log)
    text_printf(out, "%s%s", log, log[strlen(log) - 1] == '\n' ? "" : "\n");
  for (size_t i = 0, shown = 0; i < death->frame_count && shown < SHOWN_FRAMES; i++) {
    const char *name = death->frames[i];
    if (name)
      text_printf(out, "%s  #%zu %.*s\n", shown++ ? "" : "backtrace (named functions only):\n", i,
                  SHOWN_NAME_LENGTH, name);
    if (name && strstr(name, "OpToOpPassAdaptor")) // the pass manager: the rest is always the same
      break;
  }
}

void death_describe(const Death *death, Outcome *outcome) {
  bool is_outside = death_came_from_outside(death);
  outcome_reset(outcome, is_outside        ? VERDICT_UNSUPPORTED
                         : death->exceeded ? VERDICT_HANG
                                           : VERDICT_CRASH);
  outcome->pass_failed = true;
  text_puts(&outcome->detail, is_outside ? "stopped from outside, as by ulimit: " : "");
  put_detail(death, &outcome->detail);
  if (is_outside)
    return;
  name_symptom(death, outcome);
  put_witness(death, &outcome->witness);
}
