#include "harness/campaign/engine_command.h"

#include "support/installation.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LIBFUZZER_TARGET "slotsmith-libfuzzer"
#define AFL_TARGET "slotsmith-afl"
#define AFL_MUTATOR "slotsmith-afl-mutator.so"

const char *engine_command_name(EngineKind kind) {
  return kind == ENGINE_AFL ? "AFL++" : "libFuzzer";
}

void engine_command_check_or_die(EngineKind kind) {
  Arena arena = {0};
  const char *target =
      installation_program_file(&arena, kind == ENGINE_AFL ? AFL_TARGET : LIBFUZZER_TARGET);
  if (access(target, X_OK) != 0)
    die_bad_input("cannot run %s: %s. make builds it once %s is installed (Debian: %s)", target,
                  strerror(errno), engine_command_name(kind),
                  kind == ENGINE_AFL ? "afl++" : "libclang-rt-22-dev");
  arena_free(&arena);
}

static _Noreturn void execute(const char *const *words) {
  execvp(words[0], (char *const *)words);
  die_bad_input("cannot run %s: %s", words[0], strerror(errno));
}

// The worker has the limits on time and memory, so the engine needs none.
static _Noreturn void execute_libfuzzer(Arena *arena, const char *corpus, unsigned seed) {
  execute((const char *[]){
      installation_program_file(arena, LIBFUZZER_TARGET), arena_printf(arena, "-seed=%u", seed),
      arena_printf(arena, "-max_len=%d", ENGINE_INPUT_LIMIT), "-len_control=0", "-reduce_inputs=0",
      "-reload=10", "-timeout=0", "-rss_limit_mb=0", "-report_slow_units=1000000", "-verbosity=0",
      "-print_funcs=0", "-exact_artifact_path=/dev/null", corpus, NULL});
}

// It gets no seed, since with one it stops weighing inputs by their speed.
static _Noreturn void execute_afl(Arena *arena, const EngineCommand *command, const char *corpus) {
  // Trimming would cut bytes out of statements. The target itself never crashes.
  static const char *const switches[] = {"AFL_CUSTOM_MUTATOR_ONLY",
                                         "AFL_DISABLE_TRIM",
                                         "AFL_FAST_CAL",
                                         "AFL_AUTORESUME",
                                         "AFL_NO_UI",
                                         "AFL_NO_AFFINITY",
                                         "AFL_SKIP_CPUFREQ",
                                         "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES"};
  for (size_t i = 0; i < COUNT_OF(switches); i++)
    setenv(switches[i], "1", true);
  setenv("AFL_CUSTOM_MUTATOR_LIBRARY", installation_program_file(arena, AFL_MUTATOR), true);
  // AFL++ refuses sanitizer settings other than its own, and the target has no sanitizer.
  unsetenv("ASAN_OPTIONS");
  unsetenv("LSAN_OPTIONS");
  execute((const char *[]){"afl-fuzz", "-i", corpus, "-o", command->output, "-S",
                           arena_printf(arena, "%u", command->index), "-t", "600000", "-m", "none",
                           "--", installation_program_file(arena, AFL_TARGET), NULL});
}

void engine_command_execute(const EngineCommand *command) {
  Arena arena = {0};
  // So that no folder's name passes for a flag.
  const char *corpus =
      arena_printf(&arena, "%s%s", *command->corpus == '/' ? "" : "./", command->corpus);
  unsigned seed = 1 + (unsigned)(command->seed % (INT32_MAX - 1));
  if (command->kind == ENGINE_AFL)
    execute_afl(&arena, command, corpus);
  execute_libfuzzer(&arena, corpus, seed);
}
