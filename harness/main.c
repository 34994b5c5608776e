#include "harness/cli/commands/command.h"
#include "harness/cli/outputs.h"
#include "harness/cli/version.h"
#include "harness/compiler/compiler.h"
#include "support/ir.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

static const Command *const commands[] = {
    &command_fuzz,   &command_gate,    &command_bugs,     &command_show,   &command_mark,
    &command_retest, &command_merge,   &command_export,   &command_report, &command_check,
    &command_reduce, &command_confirm, &command_equiv,    &command_run,    &command_deps,
    &command_opt,    &command_gen,     &command_features, &command_passes, &command_coverage,
};

static void print_overview(FILE *stream) {
  fputs("slotsmith finds bugs in MLIR's memory promotion passes.\n\n"
        "usage: slotsmith COMMAND [options]\n\n",
        stream);
  for (size_t i = 0; i < COUNT_OF(commands); i++)
    fprintf(stream, "  %-8s %-19s %s\n", commands[i]->name, commands[i]->operands,
            commands[i]->summary);
  fputs("\n'slotsmith COMMAND --help' lists a command's options; --version names the linked MLIR.\n"
        "Exit status: 0 nothing found, 1 a finding, 2 wrong usage or unreadable input,\n"
        "3 nothing could be judged, 4 a fault of slotsmith itself.\n",
        stream);
}

static ExitStatus print_help(const Command *command) {
  printf("usage: slotsmith %s [options] %s\n\n%s\n\n", command->name, command->operands,
         command->summary);
  options_print_help(command->options, command->helps, stdout);
  return EXIT_CLEAN;
}

static const Command *find_command(const char *name) {
  for (size_t i = 0; i < COUNT_OF(commands); i++)
    if (string_equal(commands[i]->name, name))
      return commands[i];
  die_bad_input("unknown command '%s'; see 'slotsmith --help'", name);
}

static void check_pipeline(const Compiler *compiler, const char *source) {
  MlirContext context = ir_context_create();
  Arena arena = {0};
  const char *spelt = pipeline_spell_or_die(compiler, context, &arena, source);
  const char *refusal = compiler->refusal ? compiler->refusal(compiler, spelt) : NULL;
  if (refusal)
    die_bad_input("bad pipeline '%s': %s", source, refusal);
  arena_free(&arena);
  mlirContextDestroy(context);
}

static void open_compilers(Options *options) {
  if (options->opt_arguments.count && !options->opt)
    die_bad_input("--opt-arg needs --opt");
  if (options->baseline_opt)
    options->second = external_compiler_open(options->baseline_opt, NULL, 0);
  if (!options->opt)
    return;
  options->compiler = external_compiler_open(options->opt, options->opt_arguments.items,
                                             options->opt_arguments.count);
  opt_tool_greet_or_die(options->compiler->tool, options->settings.limits);
  if (options->pipeline && !options->script)
    check_pipeline(options->compiler, options->pipeline);
}

static ExitStatus run_command(const Command *command, int argc, char **argv) {
  Options options = options_parse(command->options, argc, argv);
  if (options.help)
    return print_help(command);
  if (options.operand_count < command->least_operands)
    die_bad_input("%s needs %s; see 'slotsmith %s --help'", command->name, command->operands,
                  command->name);
  if (options.operand_count > command->most_operands)
    die_bad_input("%s does not expect '%s'; see 'slotsmith %s --help'", command->name,
                  options.operands[command->most_operands], command->name);
  outputs_protect_inputs(&options);
  outputs_check_or_die(&options, command->options);
  open_compilers(&options);
  if (options.lower)
    check_pipeline(options.compiler, options.lower);
  return command->run(&options);
}

static ExitStatus dispatch(int argc, char **argv) {
  if (argc == 0) {
    print_overview(stderr);
    return EXIT_BAD_INPUT;
  }
  if (string_equal(argv[0], "help") && argc > 1)
    return print_help(find_command(argv[1]));
  if (string_equal(argv[0], "--help") || string_equal(argv[0], "-h") ||
      string_equal(argv[0], "help"))
    print_overview(stdout);
  else if (string_equal(argv[0], "--version"))
    printf("slotsmith " SLOTSMITH_VERSION ", linked with %s\n", compiler_version(&linked_compiler));
  else
    return run_command(find_command(argv[0]), argc, argv);
  return EXIT_CLEAN;
}

// The write then fails, and its caller names the file. Unlike SIG_IGN, tools do not inherit this.
static void on_file_too_large(int number) {
  (void)number;
}

int main(int argc, char **argv) {
  signal(SIGCHLD, SIG_DFL); // were it inherited as ignored, a worker's status would be lost
  signal(SIGXFSZ, on_file_too_large);
  watchdog_own_faults();
  ExitStatus status = dispatch(argc - 1, argv + 1);
  if (fflush(stdout) != 0 || ferror(stdout))
    die_bad_input("cannot write to standard output: %s", strerror(errno));
  return (int)status;
}
