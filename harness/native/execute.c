#include "harness/native/execute.h"

#include "harness/native/driver.h"
#include "support/files.h"

#include <string.h>
#include <unistd.h>

// make names it when only a versioned file exists.
#ifndef RUNNER_LIBRARY
#define RUNNER_LIBRARY LLVM_LIBDIR "/libmlir_c_runner_utils.so"
#endif

enum { TOOL_SECONDS = 60, MOST_RUNNER_WORDS = 5 };

static const char *const lower_standard[] = {
    "mlir-opt",
    "--verify-each=false", // for speed: the next tool verifies
    "--lower-affine",      // first, since folding can leave a loop without bounds
    "--convert-linalg-to-loops",
    "--expand-realloc",
    "--lower-vector-mask",
    "--lower-vector-multi-reduction",
    "--convert-vector-to-scf=full-unroll",
    "--expand-strided-metadata",
    "--lower-affine",
    "--arith-expand",
    "--convert-math-to-libm",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
    NULL,
};
static const char *const lower_fir[] = {"fir-opt", "--cfg-conversion", "--cg-rewrite",
                                        "--fir-to-llvm-ir=target=x86_64-unknown-linux-gnu", NULL};
// Unlike mlir-runner, these two take a module with a data layout.
static const char *const translate[] = {"mlir-translate", "--mlir-to-llvmir", NULL};
static const char *const fold[] = {"opt", "-O2", "-S", "-unroll-threshold=100000", NULL};
static const char *const optimize[] = {"opt", "-O2", "-S", "-mtriple=x86_64-unknown-linux-gnu",
                                       NULL};

typedef struct {
  const char *words[MOST_RUNNER_WORDS];
} Runner;

static Runner runner_for(Route route) {
  Runner runner = {{"lli", "-O0"}};
  const char *library =
      route.is_fir ? "--extra-archive=" FORTRAN_RUNTIME : "--dlopen=" RUNNER_LIBRARY;
  if (access(strchr(library, '=') + 1, R_OK) == 0)
    runner.words[2] = library;
  return runner;
}

// Code that reads no memory and reinterprets no vector means the same in either byte order.
static bool port_folded(ProgramRun *run) {
  Text ported = {0};
  bool portable = true;
  for (const char *line = text_string(&run->output); *line;) {
    size_t length = strcspn(line, "\n");
    length += line[length] == '\n';
    portable &= !memmem(line, length, "= load ", strlen("= load ")) &&
                !memmem(line, length, "= bitcast ", strlen("= bitcast "));
    if (!string_starts_with(line, "target "))
      text_append(&ported, line, length);
    line += length;
  }
  text_free(&run->output);
  run->output = ported;
  if (!portable) {
    run->end = PROGRAM_FAILED;
    text_clear(&run->errors);
    text_puts(&run->errors, "the module is big-endian, and -O2 does not fold it to its answer");
  }
  return portable;
}

Stage execute_closed(const Text *module, Route route, unsigned cpu_seconds, ProgramRun *run) {
  if (!program_run(route.is_fir ? lower_fir : lower_standard, module, TOOL_SECONDS, run))
    return STAGE_LOWER;
  if (!program_run(translate, &run->output, TOOL_SECONDS, run))
    return STAGE_TRANSLATE;
  if (route.big_endian && !(program_run(fold, &run->output, TOOL_SECONDS, run) && port_folded(run)))
    return STAGE_FOLD;
  Runner runner = runner_for(route);
  program_run(runner.words, &run->output, cpu_seconds, run);
  return strstr(text_string(&run->errors), DRIVER_BANNER) ? STAGE_RUN : STAGE_COMPILE;
}

static void put_words(const char *const *words, const char *after, Text *out) {
  for (; *words; words++) {
    shell_quote(out, *words);
    text_puts(out, words[1] ? " " : after);
  }
}

static void put_command(Route route, bool optimized, Text *out) {
  Runner runner = runner_for(route);
  put_words(route.is_fir ? lower_fir : lower_standard, " | ", out);
  put_words(translate, " | ", out);
  if (optimized)
    put_words(optimize, " | ", out);
  put_words(runner.words, "", out);
}

void execute_put_command(Route route, Text *out) {
  put_command(route, false, out);
}

void execute_put_optimized_command(Route route, Text *out) {
  put_command(route, true, out);
}
