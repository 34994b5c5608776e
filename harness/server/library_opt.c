// slotsmith-opt LIBRARY [flags] [FILE]: an mlir-opt for a shared library that exports MLIR's C API.
#include "harness/server/fork_server.h"
#include "harness/server/library.h"
#include "support/text.h"

#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  const char *pipeline, *input, *output;
  bool generic, located, local_scope, lenient, unverified, ignored;
} Flags;

static Library library;
static bool is_quiet;

static void append(MlirStringRef piece, void *text) {
  text_append(text, piece.data, piece.length);
}

// A location prints as loc("file":1:2).
static MlirLogicalResult print_error(MlirDiagnostic diagnostic, void *unused) {
  (void)unused;
  if (is_quiet || library.DiagnosticGetSeverity(diagnostic) != MlirDiagnosticError)
    return mlirLogicalResultSuccess();
  Text place = {0}, message = {0};
  library.LocationPrint(library.DiagnosticGetLocation(diagnostic), append, &place);
  library.DiagnosticPrint(diagnostic, append, &message);
  const char *file = text_string(&place) + strlen("loc(\""), *line = strstr(file, "\":");
  if (line && file[-1] == '"')
    fprintf(stderr, "%.*s%.*s: ", (int)(line - file), file, (int)strcspn(line + 1, ")"), line + 1);
  fprintf(stderr, "error: %s\n", text_string(&message));
  text_free(&place);
  text_free(&message);
  return mlirLogicalResultSuccess();
}

static Flags read_flags(char **words) {
  Flags flags = {.pipeline = "builtin.module()", .input = "-", .output = "-"};
  const struct {
    const char *start;
    bool *field;
  } switches[] = {{"--mlir-print-op-generic", &flags.generic},
                  {"--mlir-print-debuginfo", &flags.located},
                  {"--mlir-print-local-scope", &flags.local_scope},
                  {"--allow-unregistered-dialect", &flags.lenient},
                  {"--verify-each=false", &flags.unverified},
                  {"--mlir-disable-threading", &flags.ignored},
                  {"--register", &flags.ignored}};
  for (; *words; words++) {
    size_t i = 0;
    while (i < COUNT_OF(switches) && !string_starts_with(*words, switches[i].start))
      i++;
    if (i < COUNT_OF(switches))
      *switches[i].field = true;
    else if (string_starts_with(*words, "--pass-pipeline="))
      flags.pipeline = strchr(*words, '=') + 1;
    else if (string_equal(*words, "-o") && words[1])
      flags.output = *++words;
    else if (**words != '-' || !(*words)[1])
      flags.input = *words;
    else
      die_bad_input("a library takes no flag '%s'", *words);
  }
  return flags;
}

// The last one is kept, since a campaign stays with a pipeline for a while. Null on an error.
static MlirPassManager manager_for(const char *pipeline) {
  static MlirPassManager manager;
  static Text built;
  if (built.length && string_equal(text_string(&built), pipeline))
    return manager;
  if (manager.ptr)
    library.PassManagerDestroy(manager);
  manager = library.PassManagerCreate(library.context);
  Text error = {0};
  text_clear(&built);
  if (mlirLogicalResultIsSuccess(
          library.ParsePassPipeline(library.PassManagerGetAsOpPassManager(manager),
                                    (MlirStringRef){pipeline, strlen(pipeline)}, append, &error)))
    text_puts(&built, pipeline);
  fputs(text_string(&error), stderr);
  text_free(&error);
  return built.length ? manager : (MlirPassManager){0};
}

static void read_input(const char *path, Text *text) {
  char buffer[1 << 16];
  int file = string_equal(path, "-") ? STDIN_FILENO : open(path, O_RDONLY);
  for (ssize_t got; (got = read(file, buffer, sizeof buffer));)
    if (got > 0)
      text_append(text, buffer, (size_t)got);
    else
      die_bad_input("cannot read %s: %s", path, strerror(file < 0 ? ENOENT : errno));
}

static void write_output(const Flags *flags, MlirOperation module, Text *text) {
  MlirOpPrintingFlags printing = library.OpPrintingFlagsCreate();
  library.OpPrintingFlagsEnableDebugInfo(printing, flags->located, false);
  if (flags->generic)
    library.OpPrintingFlagsPrintGenericOpForm(printing);
  if (flags->local_scope)
    library.OpPrintingFlagsUseLocalScope(printing);
  library.OperationPrintWithFlags(module, printing, append, text);
  library.OpPrintingFlagsDestroy(printing);
  text_putc(text, '\n');
  FILE *file = string_equal(flags->output, "-") ? stdout : fopen(flags->output, "w");
  if (!file || !fwrite(text->data, text->length, 1, file) ||
      (file == stdout ? fflush : fclose)(file))
    die_bad_input("cannot write %s: %s", flags->output, strerror(errno));
}

static MlirModule parse(const Text *text) {
  static GenericReader reader = {.mlir = &library.for_reader};
  reader.context = library.context;
  is_quiet = true;
  MlirModule module = generic_reader_read(&reader, text_string(text));
  bool is_valid = module.ptr && library.OperationVerify(library.ModuleGetOperation(module));
  is_quiet = false;
  if (is_valid)
    return module;
  if (module.ptr)
    library.ModuleDestroy(module);
  return library.ModuleCreateParse(library.context,
                                   (MlirStringRef){text_string(text), text->length});
}

// After a failure the process is not used again, so nothing is freed then.
static int run(int argc, char **argv) {
  static Text text;
  if (string_equal(argv[argc - 1], "--version"))
    return puts("MLIR's C API, of an unknown version") < 0 || fflush(stdout);
  Flags flags = read_flags(argv + 2);
  text_clear(&text);
  read_input(flags.input, &text);
  library.ContextSetAllowUnregisteredDialects(library.context, flags.lenient);
  MlirModule module = parse(&text);
  MlirPassManager manager = module.ptr ? manager_for(flags.pipeline) : (MlirPassManager){0};
  if (!manager.ptr)
    return EXIT_FAILURE;
  library.PassManagerEnableVerifier(manager, !flags.unverified);
  if (mlirLogicalResultIsFailure(
          library.PassManagerRunOnOp(manager, library.ModuleGetOperation(module))))
    return EXIT_FAILURE;
  text_clear(&text);
  write_output(&flags, library.ModuleGetOperation(module), &text);
  library.ModuleDestroy(module);
  return EXIT_SUCCESS;
}

static void on_fatal_signal(int number) {
  fork_server_print_frames(backtrace);
  raise(number);
}

// On a stack of its own, so that a stack overflow is caught too.
static void catch_fatal_signals(void) {
  static char stack[1 << 18];
  static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
  backtrace(&(void *){0}, 1); // loads the unwinder, which a broken heap could not
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  for (size_t i = 0; i < COUNT_OF(fatal); i++)
    sigaction(
        fatal[i],
        &(struct sigaction){.sa_handler = on_fatal_signal, .sa_flags = SA_ONSTACK | SA_RESETHAND},
        NULL);
}

int main(int argc, char **argv) {
  if (argc < 2 || *argv[1] == '-')
    die_bad_input("usage: slotsmith-opt LIBRARY [--register=FUNCTION]... [--pass-pipeline=P] [-o "
                  "FILE] [FILE]");
  library = library_load(argv[1], argv + 2);
  library.ContextAttachDiagnosticHandler(library.context, print_error, NULL, NULL);
  catch_fatal_signals();
  fork_server_serve((Served){.main = run, .is_repeatable = true});
  return run(argc, argv);
}
