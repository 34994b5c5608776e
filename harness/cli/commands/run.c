#include "harness/cli/commands/command.h"
#include "harness/cli/lone_run.h"
#include "harness/input/ir_file.h"
#include "support/ir.h"

static ExitStatus interpret(Oracle *oracle, const Program *program, const Options *options) {
  const char *entry = lone_run_entry_or_die(oracle, program, options);
  Text output = {0}, remarks = {0};
  OracleOptions oracle_options = lone_run_options(options);
  Verdict verdict = oracle_run(oracle, program, entry, &oracle_options, &output, &remarks);
  fputs(text_string(&output), stdout);
  ExitStatus status = lone_run_finish(options, entry, verdict, &remarks);
  text_free(&output);
  text_free(&remarks);
  return status;
}

static ExitStatus run(const Options *options) {
  MlirContext context = ir_context_create();
  Text source = {0};
  IrFile file = ir_file_read_or_die(options->operands[0]);
  MlirModule module =
      ir_file_pick_or_die(&file, context, options->entry ? options->entry : "main", &source);
  ir_file_free(&file);
  Oracle *oracle = oracle_create(context);
  Arena arena = {0};
  const Program *program = oracle_import(oracle, &arena, mlirModuleGetOperation(module));
  ExitStatus status = interpret(oracle, program, options);
  arena_free(&arena);
  oracle_destroy(oracle);
  mlirModuleDestroy(module);
  text_free(&source);
  mlirContextDestroy(context);
  return status;
}

const Command command_run = {
    .name = "run",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Interpret @main, or the only public function, and print its results.",
    .options = OPTION(ENTRY) | OPTION(ARG) | OPTION(FUEL) | OPTION(TRACE),
    .run = run,
};
