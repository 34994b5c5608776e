#include "harness/sandbox/crash_report.h"

#include "harness/compiler/death.h"
#include "support/arena.h"
#include "support/map.h"
#include "support/shim.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/wait.h>

// dladdr scans every symbol of libMLIR, so the names are kept, and forks inherit them.
static const char *frame_name(void *address) {
  static Map names;
  static Arena arena;
  MapValue *known = map_find(&names, pointer_key(address));
  if (known)
    return known->pointer;
  Dl_info info;
  char *name = NULL;
  // A return address may lie just past a function that ends in a call.
  if (dladdr((char *)address - 1, &info) && info.dli_sname) {
    char *demangled = shim_demangle(info.dli_sname);
    name = arena_strdup(&arena, demangled ? demangled : info.dli_sname);
    free(demangled);
  }
  map_slot(&names, pointer_key(address))->pointer = name;
  return name;
}

void crash_report_examine(const Watchdog *watch, int status, const char *log, Outcome *outcome) {
  const char *names[WATCH_FRAMES];
  Death death = {.phase = watch->phase,
                 .exceeded = watch->exceeded,
                 .limits = watchdog_limits(watch),
                 .signal = watch->signal || !WIFSIGNALED(status) ? watch->signal : WTERMSIG(status),
                 .status = WEXITSTATUS(status),
                 .log = log,
                 .frames = names};
  for (; death.frame_count < WATCH_FRAMES && watch->frames[death.frame_count]; death.frame_count++)
    names[death.frame_count] = frame_name(watch->frames[death.frame_count]);
  death_describe(&death, outcome);
  if (watch->is_lowering || watch->reads_output) {
    Text how = outcome->detail;
    outcome->detail = (Text){0};
    outcome_reset(outcome, VERDICT_UNSUPPORTED);
    outcome->pass_failed = true;
    text_printf(&outcome->detail, "%s: %s",
                watch->is_lowering ? "the lowering fails"
                                   : "the linked MLIR cannot read the output",
                text_string(&how));
    text_free(&how);
  }
  text_puts(&outcome->function, watch->function);
  if (watch->phase >= PHASE_PASS && verdict_is_finding(outcome->verdict))
    text_puts(&outcome->pass, watch->pass);
}
