#include "harness/cli/commands/command.h"
#include "harness/input/ir_file.h"
#include "harness/input/parse.h"
#include "support/ir.h"

// Null unless there is exactly one.
static const char *only_public_function(const Program *program) {
  const char *found = NULL;
  for (size_t i = 0; i < program_function_count(program); i++) {
    if (!program_function_is_public(program, i))
      continue;
    if (found)
      return NULL;
    found = program_function_name(program, i);
  }
  return found;
}

static const char *choose_entry(const Program *program, const char *path, const char *requested) {
  const char *entry = requested ? requested : "main";
  if (!requested && program_function_index(program, entry) < 0 && only_public_function(program))
    return only_public_function(program);
  Text error = {0};
  if (!source_has_function(program, path, entry, &error))
    die_bad_input("%s%s", text_string(&error),
                  requested || !program_function_count(program) ? "" : "; pick one with --entry");
  return entry;
}

static ExitStatus interpret(Oracle *oracle, const Program *program, const Options *options) {
  const char *path = options->operands[0], *entry = choose_entry(program, path, options->entry);
  if (program_notice(program))
    notice("%s: %s", path, program_notice(program));
  Text output = {0}, remarks = {0};
  if (options->arguments &&
      !oracle_check_given(oracle, program, entry, options->arguments, &remarks))
    die_bad_input("%s: %s", path, text_string(&remarks));
  OracleOptions oracle_options = {
      .given = options->arguments, .fuel = options->settings.fuel, .trace = options->trace};
  Verdict verdict = oracle_run(oracle, program, entry, &oracle_options, &output, &remarks);
  fputs(text_string(&output), stdout);
  fflush(stdout);
  // The last remark of a run that stopped is the cause.
  const char *lines = text_string(&remarks), *cause = lines + remarks.length;
  if (verdict != VERDICT_OK)
    for (cause--; cause > lines && cause[-1] != '\n';)
      cause--;
  fwrite(lines, 1, (size_t)(cause - lines), stderr);
  if (verdict != VERDICT_OK)
    notice("%s: @%s: %s: %.*s", path, entry, verdict_name(verdict), (int)strlen(cause) - 1, cause);
  text_free(&output);
  text_free(&remarks);
  return verdict == VERDICT_OK ? EXIT_CLEAN : EXIT_NOT_JUDGED;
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
