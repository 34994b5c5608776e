#include "harness/native/execute.h"

#include "harness/native/driver.h"
#include "support/files.h"

#include <string.h>
#include <unistd.h>

// make names it when only a versioned file exists.
#ifndef RUNNER_LIBRARY
#define RUNNER_LIBRARY LLVM_LIBDIR "/libmlir_c_runner_utils.so"
#endif

enum { TOOL_SECONDS = 60 };

#define VIEWS "memref.subview", "_shape ", "strided_metadata"

// Every run takes all the flags. A command for people has those whose ops are in the program.
static const struct {
  const char *flag;
  const char *ops[6]; // pieces of names; "" is in every program
} lowerings[] = {
    {"--verify-each=false", {NULL}}, // for speed: the next tool verifies
    {"--lower-affine", {"affine."}}, // first, since folding can leave a loop without bounds
    {"--convert-linalg-to-loops", {"linalg."}},
    {"--expand-realloc", {"memref.realloc"}},
    {"--lower-vector-mask", {"vector.mask "}},
    {"--lower-vector-multi-reduction", {"vector.multi_reduction"}},
    {"--convert-vector-to-scf=full-unroll", {"vector.transfer_", "vector.print"}},
    {"--expand-strided-metadata", {VIEWS}},
    {"--lower-affine", {VIEWS, "linalg.", "vector.transfer_"}},
    {"--arith-expand", {"arith.ceildiv", "arith.floordiv"}},
    {"--convert-math-to-libm", {"math."}},
    {"--convert-scf-to-cf", {"scf.", "affine.", "linalg.", "memref.realloc", "vector."}},
    {"--convert-vector-to-llvm", {"vector.", "affine.vector_"}},
    {"--convert-to-llvm", {""}},
    {"--reconcile-unrealized-casts", {""}},
};
static const char *const fold[] = {"opt", "-O2", "-S", "-unroll-threshold=100000", NULL};
static const char *const optimize[] = {"opt", "-O2", "-S", "-mtriple=x86_64-unknown-linux-gnu",
                                       NULL};

typedef struct {
  const char *words[COUNT_OF(lowerings) + 2];
} Words;

// The pieces end with a null. A null program has them all.
static bool has_any(const char *program, const char *const *pieces) {
  while (program && *pieces && !strstr(program, *pieces))
    pieces++;
  return !program || *pieces;
}

static Words lowering_for(Route route, const char *program) {
  Words lowering = {{"mlir-opt"}};
  for (size_t i = 0, count = 1; i < COUNT_OF(lowerings) && !route.is_fir; i++)
    if (has_any(program, lowerings[i].ops))
      lowering.words[count++] = lowerings[i].flag;
  return route.is_fir ? (Words){{"fir-opt", "--cfg-conversion", "--cg-rewrite",
                                 "--fir-to-llvm-ir=target=x86_64-unknown-linux-gnu"}}
                      : lowering;
}

bool execute_runs_pass(const char *pass) {
  for (size_t i = 0; i < COUNT_OF(lowerings); i++)
    if (strcspn(lowerings[i].flag + 2, "=") == strlen(pass) &&
        string_starts_with(lowerings[i].flag + 2, pass))
      return true;
  return strstr(pass, "-to-llvm") != NULL;
}

// Unlike mlir-runner, this and lli take a module with a data layout. A lowered fir.allocmem keeps
// its FIR type as an attribute.
static Words translation_for(Route route) {
  return (Words){
      {"mlir-translate", "--mlir-to-llvmir", route.is_fir ? "--allow-unregistered-dialect" : NULL}};
}

// lli finds a library that lies beside its own by name alone, on any machine.
static Words runner_for(Route route, const char *program) {
  static const char *const callers[] = {
      "memref.copy", "memref.realloc", "vector.print", "@print", "rtclock", "_Fortran", NULL};
  // At -O0, LLVM cannot copy the mask registers of AVX-512.
  Words runner = {{"lli", "-O0", "-mattr=-avx512f"}};
  const char *library =
      route.is_fir ? "--extra-archive=" FORTRAN_RUNTIME : "--dlopen=" RUNNER_LIBRARY;
  if (access(strchr(library, '=') + 1, R_OK) == 0 && has_any(program, callers))
    runner.words[3] = program && !route.is_fir ? "--dlopen=libmlir_c_runner_utils.so" : library;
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

Stage execute_translate(const Text *module, Route route, ProgramRun *run) {
  if (!program_run(lowering_for(route, NULL).words, module, TOOL_SECONDS, run))
    return STAGE_LOWER;
  return program_run(translation_for(route).words, &run->output, TOOL_SECONDS, run)
             ? STAGE_FOLD
             : STAGE_TRANSLATE;
}

static bool has_wide_integer(const char *module) {
  for (const char *at = module; (at = strchr(at, 'i')); at++)
    if (strtoul(at + 1, NULL, 10) > 64 && at[1] != ' ')
      return true;
  return false;
}

// An lli with assertions takes only its target's data layout, word for word. So one that means the
// same goes, as a comment.
static void drop_native_layout(Text *module) {
  static const char native[] =
      "e,m:e,n8:16:32:64,S128,p270:32:32:32:32,p271:32:32:32:32,p272:64:64:64:64,"
      "p0:64:64:64:64,i1:8,i8:8,i16:16,i32:32,i64:64,i128:128,f16:16,f32:32,f64:64,f80:128,f128:"
      "128";
  static const char label[] = "\ntarget datalayout = \"";
  char *line = module->length ? strstr(module->data, label) : NULL;
  if (!line)
    return;
  Text layout = {0};
  text_append(&layout, line + strlen(label), strcspn(line + strlen(label), "\""));
  bool is_native = strstr(layout.data, "-i64:64") &&
                   (strstr(layout.data, "-i128:128") || !has_wide_integer(line));
  for (char *rest = layout.data; rest && is_native;)
    is_native = string_is_listed(native, strsep(&rest, "-"));
  if (is_native)
    line[1] = ';';
  text_free(&layout);
}

Stage execute_closed(const Text *module, Route route, unsigned cpu_seconds, ProgramRun *run) {
  Stage stage = execute_translate(module, route, run);
  if (stage != STAGE_FOLD)
    return stage;
  if (route.big_endian && !(program_run(fold, &run->output, TOOL_SECONDS, run) && port_folded(run)))
    return STAGE_FOLD;
  drop_native_layout(&run->output);
  for (char *at = run->output.data; route.drops_nuw && at && (at = strstr(at, "inbounds nuw"));)
    memset(at += strlen("inbounds "), ' ', strlen("nuw"));
  program_run(runner_for(route, NULL).words, &run->output, cpu_seconds, run);
  return strstr(text_string(&run->errors), DRIVER_BANNER) ? STAGE_RUN : STAGE_COMPILE;
}

static void put_words(const char *const *words, const char *after, Text *out) {
  for (; *words; words++) {
    shell_quote(out, *words);
    text_puts(out, words[1] ? " " : after);
  }
}

void execute_put_command(Route route, const char *programs, bool optimized, Text *out) {
  put_words(lowering_for(route, programs).words, " | ", out);
  put_words(translation_for(route).words, " | ", out);
  if (optimized)
    put_words(optimize, " | ", out);
  put_words(runner_for(route, programs).words, "", out);
}
