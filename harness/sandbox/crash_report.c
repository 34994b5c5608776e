#include "harness/sandbox/crash_report.h"

#include "support/shim.h"
#include "triage/group/symptom.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

enum { SHOWN_FRAMES = 16, SHOWN_NAME_LENGTH = 160 };

// Cached, because dladdr scans every symbol of libMLIR.
static const char *frame_name(CrashReport *autopsy, void *address) {
  MapValue *known = map_find(&autopsy->names, pointer_key(address));
  if (known)
    return known->pointer;
  Dl_info info;
  char *name = NULL;
  // A return address may lie just past a function that ends in a call.
  if (dladdr((char *)address - 1, &info) && info.dli_sname) {
    char *demangled = shim_demangle(info.dli_sname);
    name = arena_strdup(&autopsy->arena, demangled ? demangled : info.dli_sname);
    free(demangled);
  }
  map_slot(&autopsy->names, pointer_key(address))->pointer = name;
  return name;
}

static size_t name_frames(CrashReport *autopsy, const Watchdog *watch, const char **names) {
  size_t count = 0;
  while (count < WATCH_FRAMES && watch->frames[count]) {
    names[count] = frame_name(autopsy, watch->frames[count]);
    count++;
  }
  return count;
}

static void put_backtrace(const char *const *names, size_t count, Text *out) {
  for (size_t i = 0, shown = 0; i < count && shown < SHOWN_FRAMES; i++) {
    if (!names[i])
      continue;
    if (!shown++)
      text_puts(out, "backtrace (exported functions only):\n");
    text_printf(out, "  #%zu %.*s\n", i, SHOWN_NAME_LENGTH, names[i]);
  }
}

static void put_subject(const Watchdog *watch, Text *out) {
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
  text_puts(out, subjects[watch->phase]);
}

static void put_ending(const Watchdog *watch, int status, Text *out) {
  int signal = watch->signal || !WIFSIGNALED(status) ? watch->signal : WTERMSIG(status);
  if (watch->exceeded == EXCEEDED_CPU)
    text_printf(out, " exceeds %g s of CPU time", watchdog_limits(watch).cpu_seconds);
  else if (watch->exceeded == EXCEEDED_MEMORY)
    text_printf(out, " exceeds %" PRIu64 " MB of memory", watchdog_limits(watch).megabytes);
  else if (signal)
    text_printf(out, " dies with signal %d (%s)", signal, strsignal(signal));
  else
    text_printf(out, " exits with status %d", WEXITSTATUS(status));
}

// Where a hang is stopped, or a broken module is first touched, is chance: no frames for those.
static void put_symptom(const Watchdog *watch, const char *log, const char *const *names,
                        size_t count, Text *out) {
  if (watch->exceeded) {
    put_subject(watch, out);
    text_puts(out, " exceeds its time or memory");
  } else if (watch->phase >= PHASE_VERIFY && watch->phase != PHASE_ORACLE) {
    text_puts(out, "the output is corrupt");
  } else {
    symptom_of_crash(log, names, count, out);
  }
  if (!out->length)
    text_puts(out, "dies with no named frame");
}

void crash_report_examine(CrashReport *autopsy, const Watchdog *watch, int status, const char *log,
                          Outcome *outcome) {
  const char *names[WATCH_FRAMES];
  size_t count = name_frames(autopsy, watch, names);
  outcome_reset(outcome, watch->exceeded ? VERDICT_HANG : VERDICT_CRASH);
  outcome->pass_failed = true;
  text_puts(&outcome->function, watch->function);
  if (watch->phase >= PHASE_PASS)
    text_puts(&outcome->pass, watch->pass);
  put_symptom(watch, log, names, count, &outcome->symptom);

  put_subject(watch, &outcome->detail);
  put_ending(watch, status, &outcome->detail);
  Text error = {0};
  symptom_fatal_error(log, &error);
  if (error.length)
    text_printf(&outcome->detail, ": %s", text_string(&error));
  text_free(&error);

  if (*log)
    text_printf(&outcome->witness, "%s%s", log, log[strlen(log) - 1] == '\n' ? "" : "\n");
  put_backtrace(names, count, &outcome->witness);
}

void crash_report_free(CrashReport *autopsy) {
  map_free(&autopsy->names);
  arena_free(&autopsy->arena);
}
