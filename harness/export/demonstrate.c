// Finds the plainest way in which the stock tools show a failure. A way counts only if its lit test
// fails with the passes and passes without them.
#include "harness/compiler/stock_tool.h"
#include "harness/export/export.h"
#include "harness/export/lit.h"
#include "harness/export/shell.h"
#include "support/files.h"
#include "support/folder.h"

#include <string.h>

enum { ORDER_REPEATS = 16 }; // sroa orders new slots by address
enum { REPEATS = 3 };        // a use after free may strike only now and then

// What goes around the tool's command.
typedef struct {
  const char *prefix, *suffix;
  const char *remark;
} Wrapping;

typedef const char *TestWriter(Export *export, const Wrapping *wrapping, const char *pipeline);

static const char *keep(Export *export, Text *text) {
  const char *kept = arena_strdup(&export->arena, text_string(text));
  text_free(text);
  return kept;
}

static const char *command_on(Export *export, const Wrapping *wrapping, const char *pipeline,
                              const char *file) {
  Text command = {0};
  text_printf(&command, "%s%s --pass-pipeline=", wrapping->prefix, export->tool);
  shell_quote(&command, pipeline);
  text_printf(&command, " %s%s", file, wrapping->suffix);
  return keep(export, &command);
}

static const char *input_body(const Export *export) {
  return strchr(text_string(&export->input), '\n') + 1;
}

static bool tells_apart(Export *export, TestWriter *writer, const Wrapping *wrapping,
                        unsigned repeats) {
  const char *test = writer(export, wrapping, export->pipeline);
  for (unsigned i = 0; i < repeats; i++)
    if (shell_run_test(export->scratch, test))
      return false;
  if (!shell_run_test(export->scratch, writer(export, wrapping, PIPELINE_NO_PASSES)))
    return false;
  export->test = test;
  export->remark = wrapping->remark;
  return true;
}

// Crashes, hangs and invalid IR.

static const char *write_success_test(Export *export, const Wrapping *wrapping,
                                      const char *pipeline) {
  Text test = {0};
  lit_put_run(command_on(export, wrapping, pipeline, LIT_SOURCE), &test);
  lit_put_comment("The passes must end, and leave valid IR.", &test);
  text_puts(&test, input_body(export));
  return keep(export, &test);
}

static bool try_failing(Export *export, const Wrapping *wrapping, unsigned repeats) {
  if (!tells_apart(export, write_success_test, wrapping, repeats))
    return false;
  ProgramRun run = {0};
  export->shown = SHOWN_BY_FAILING;
  export->command = command_on(export, wrapping, export->pipeline, EXPORT_INPUT);
  // A hang says nothing, and takes long to say it.
  if (export->outcome->verdict != VERDICT_HANG)
    shell_run(export->scratch, export->command, EXPORT_INPUT, text_string(&export->input), &run);
  export->errors = arena_strdup(&export->arena, text_string(&run.errors));
  program_run_free(&run);
  return true;
}

static bool show_broken_rule(Export *export) {
  static const char remark[] = "MLIR's verifier accepts the output; LLVM's does not.";
  static const Wrapping ways[] = {
      {"", " | mlir-translate --mlir-to-llvmir", remark},
      {"", " | mlir-opt --convert-scf-to-cf --convert-to-llvm | mlir-translate --mlir-to-llvmir",
       remark},
  };
  for (size_t i = 0; i < COUNT_OF(ways); i++)
    if (try_failing(export, &ways[i], 1))
      return true;
  return false;
}

static const Wrapping plain = {"", "", NULL};

static bool show_pass_failure(Export *export) {
  static const Wrapping perturbed = {
      "env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 ", "",
      "The plain command does not always fail. It does once glibc overwrites freed memory, which "
      "points to a use after free."};
  static const Wrapping checked = {
      "valgrind -q --error-exitcode=1 --exit-on-first-error=yes --undef-value-errors=no ", "",
      "The plain command does not always fail; valgrind shows the memory error."};
  if (export->outcome->verdict == VERDICT_HANG) {
    Wrapping timed = {arena_printf(&export->arena, "timeout %g ", export->cpu_seconds), "", NULL};
    return try_failing(export, &timed, 1);
  }
  return try_failing(export, &plain, REPEATS) || (export->output && show_broken_rule(export)) ||
         try_failing(export, &perturbed, REPEATS) || try_failing(export, &checked, 1);
}

// Miscompiles.

static const char *write_running_test(Export *export, const Wrapping *wrapping,
                                      const char *pipeline) {
  Text test = {0};
  lit_put_run(arena_printf(&export->arena, "%s > " LIT_TEMPORARY ".out 2> " LIT_TEMPORARY ".err",
                           command_on(export, wrapping, pipeline, LIT_SOURCE)),
              &test);
  lit_put_run("cat " LIT_TEMPORARY ".out " LIT_TEMPORARY ".err | FileCheck --match-full-lines " //
              LIT_SOURCE,
              &test);
  lit_put_comment("The program must print what it prints without the passes.", &test);
  lit_put_pattern(text_string(&export->confirmation->pattern), &test);
  text_printf(&test, "\n%s", export->main);
  return keep(export, &test);
}

static const char *printed_by(Export *export, const char *command, const char *file,
                              const char *module) {
  ProgramRun run = {0};
  Text printed = {0};
  bool succeeded = shell_run(export->scratch, command, file, module, &run);
  // What follows that line is the runner's report of a crash, which is not the program's.
  const char *errors = text_string(&run.errors), *report = strstr(errors, "PLEASE submit");
  text_puts(&printed, text_string(&run.output));
  text_append(&printed, errors, report ? (size_t)(report - errors) : strlen(errors));
  if (!succeeded)
    text_printf(&printed, "(exit status %d)\n", run.code);
  program_run_free(&run);
  return keep(export, &printed);
}

// The tools that lower may be of another version than the compiler, whose output then reaches them
// in the generic form.
static bool try_running(Export *export, const char *runner, bool is_generic, const char *remark) {
  Wrapping wrapping = {
      "",
      arena_printf(&export->arena, "%s | %s", is_generic ? " --mlir-print-op-generic" : "", runner),
      remark};
  if (!tells_apart(export, write_running_test, &wrapping, 1))
    return false;
  export->shown = SHOWN_BY_RUNNING;
  export->run_before = export->compiler->tool
                           ? command_on(export, &wrapping, PIPELINE_NO_PASSES, EXPORT_MAIN)
                           : arena_printf(&export->arena, "cat " EXPORT_MAIN " | %s", runner);
  export->right = printed_by(export, export->run_before, EXPORT_MAIN, export->main);
  export->run_after = command_on(export, &wrapping, export->pipeline, EXPORT_MAIN);
  export->wrong = printed_by(export, export->run_after, EXPORT_MAIN, export->main);
  return true;
}

static bool show_by_running(Export *export) {
  static const char *const remarks[] = {
      NULL, "Unoptimized native code hides the difference, so both runs go through `opt -O2`."};
  const Confirmation *confirmation = export->confirmation;
  if (!confirmation->command.length || !confirmation->pattern.length)
    return false;
  const char *closed = text_string(&confirmation->closed_before);
  const char *programs =
      arena_printf(&export->arena, "%s%s", closed, text_string(&confirmation->closed_after));
  export->main = export_reprint(export, closed);
  for (int optimized = 0; optimized < 2; optimized++) {
    for (int is_full = 0; is_full < 2; is_full++) {
      Text command = {0};
      execute_put_command(confirmation->route, is_full ? NULL : programs, optimized, &command);
      const char *runner = keep(export, &command);
      if (try_running(export, runner, false, remarks[optimized]) ||
          (export->compiler->tool && try_running(export, runner, true, remarks[optimized])))
        return true;
    }
  }
  return false;
}

static void show_by_two_runs(Export *export) {
  const Confirmation *confirmation = export->confirmation;
  const char *runner = text_string(&confirmation->command);
  export->shown = SHOWN_BY_TWO_RUNS;
  export->remark =
      "The difference does not show when the passes run on " EXPORT_MAIN ". " EXPORT_MAIN_AFTER
      " is their output on " EXPORT_INPUT ", with the same driver added afterwards.";
  export->main = text_string(&confirmation->closed_before);
  export->run_before = arena_printf(&export->arena, "cat " EXPORT_MAIN " | %s", runner);
  export->right = printed_by(export, export->run_before, EXPORT_MAIN, export->main);
  export->run_after = arena_printf(&export->arena, "cat " EXPORT_MAIN_AFTER " | %s", runner);
  export->wrong = printed_by(export, export->run_after, EXPORT_MAIN_AFTER,
                             text_string(&confirmation->closed_after));
}

static const char *write_output_test(Export *export, const Wrapping *wrapping,
                                     const char *pipeline) {
  Text test = {0};
  lit_put_run(arena_printf(&export->arena, "%s -o " LIT_TEMPORARY,
                           command_on(export, wrapping, pipeline, LIT_SOURCE)),
              &test);
  lit_put_run("not FileCheck --check-prefix=WRONG --input-file=" LIT_TEMPORARY " " LIT_SOURCE,
              &test);
  lit_put_comment("A weak test: it runs no code. It rejects the wrong output below, and accepts\n"
                  "any other, right or not. Once the bug is fixed, check for the right output.",
                  &test);
  (export->output_varies ? lit_put_wrong_unordered : lit_put_wrong)(export->output, &test);
  text_printf(&test, "\n%s", input_body(export));
  return keep(export, &test);
}

static bool show_miscompile(Export *export) {
  if (show_by_running(export))
    return true;
  export->output_varies = !tells_apart(export, write_output_test, &plain, ORDER_REPEATS);
  if (export->output_varies && !tells_apart(export, write_output_test, &plain, REPEATS))
    return false;
  export->test_remark = "it only rejects today's wrong IR";
  export->shown = SHOWN_BY_OUTPUT;
  export->remark = "No native run here shows the difference, so the evidence is the output IR.";
  if (export->confirmation->opinion == OPINION_CONFIRMED && export->confirmation->command.length)
    show_by_two_runs(export);
  return true;
}

// LLVM folds a cast of a constant, however invalid, before its verifier sees it.
static bool show_invalid_output(Export *export) {
  if (!export->output || !tells_apart(export, write_output_test, &plain, REPEATS))
    return false;
  export->test_remark = "it only rejects today's wrong IR";
  export->shown = SHOWN_BY_OUTPUT;
  export->remark = "MLIR's verifier accepts the output, and LLVM folds the invalid op away, so the "
                   "evidence is the output IR.";
  return true;
}

// Sets the tool, and returns why it cannot do the job, or null.
static const char *choose_tool(Export *export) {
  const char *const lenient[] = {LENIENT_FLAG, NULL};
  const Limits limits = {DEFAULT_CPU_SECONDS, DEFAULT_MEGABYTES};
  Text obstacle = {0}, command = {0};
  const OptTool *tool =
      stock_tool_for(export->compiler, &export->input, export->pipeline, &obstacle);
  opt_tool_put_command(tool ? tool : &(OptTool){.path = "mlir-opt"}, &command);
  export->tool = keep(export, &command);
  if (!tool)
    return keep(export, &obstacle);
  ProgramRun run = {0};
  if (!opt_tool_run(tool, PIPELINE_NO_PASSES, NULL, &export->input, limits, &run) &&
      opt_tool_run(tool, PIPELINE_NO_PASSES, lenient, &export->input, limits, &run))
    export->tool = arena_printf(&export->arena, "%s %s", export->tool, *lenient);
  if (run.end != PROGRAM_DONE || (!opt_tool_run(tool, export->pipeline, NULL, NULL, limits, &run) &&
                                  program_run_lacks_pass(&run)))
    program_run_describe(&run, &obstacle);
  program_run_free(&run);
  return obstacle.length ? keep(export, &obstacle) : NULL;
}

static void demonstrate(Export *export) {
  const char *obstacle = choose_tool(export);
  bool is_miscompile = export->outcome->verdict == VERDICT_MISCOMPILE && export->output;
  export->command = command_on(export, &plain, export->pipeline, EXPORT_INPUT);
  if (!obstacle && (is_miscompile ? show_miscompile(export)
                                  : show_pass_failure(export) || show_invalid_output(export)))
    return;
  export->test =
      (is_miscompile ? write_output_test : write_success_test)(export, &plain, export->pipeline);
  export->test_remark = "it was not seen to fail because of this bug";
  const char *otherwise =
      is_miscompile ? "the tool's output is not the linked MLIR's, or FileCheck is missing"
                    : "the tool does not fail every time. A use after free may need "
                      "valgrind, MALLOC_PERTURB_=165 or a build with AddressSanitizer";
  export->remark = arena_printf(&export->arena, "The stock tools do not show this failure: %s.",
                                obstacle ? obstacle : otherwise);
}

void export_demonstrate(Export *export) {
  export->scratch = folder_make_temporary_or_die();
  demonstrate(export);
  folder_remove(export->scratch);
  free(export->scratch);
  export->scratch = NULL;
}
