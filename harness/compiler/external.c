// A compiler in another process. What either side cannot read is `unsupported`, and no finding.
#include "harness/compiler/compiler.h"
#include "harness/compiler/death.h"
#include "harness/compiler/external_batch.h"
#include "harness/input/parse.h"
#include "support/ir.h"
#include "triage/group/symptom.h"

enum {
  NAMED_FRAMES = 64,
  WITNESS_LINES = 24,
  WITNESS_COLUMNS = 200,
  BATCH_SIZE = 96,
  SLOWNESS = 10
};

typedef struct {
  PassRunner base;
  const OptTool *tool;
  Watchdog *watch;
  MlirContext context;
  Text usual, generic; // the loaded module
  bool is_generic;     // the form of the last run
  ProgramRun run;
  Batch batch;
  size_t next;
} ExternalCompiler;

// With locations, so that a witness speaks of the user's lines.
static void print_located(MlirOperation module, bool generic, Text *out) {
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsEnableDebugInfo(flags, true, false);
  if (generic)
    mlirOpPrintingFlagsPrintGenericOpForm(flags);
  text_clear(out);
  mlirOperationPrintWithFlags(module, flags, ir_append_to_text, out);
  mlirOpPrintingFlagsDestroy(flags);
}

static void external_load(ExternalCompiler *remote, MlirOperation module) {
  watchdog_enter(remote->watch, PHASE_IMPORT_INPUT);
  remote->context = mlirOperationGetContext(module);
  remote->is_generic = false;
  print_located(module, false, &remote->usual);
  print_located(module, true, &remote->generic);
}

// In the generic form a dialect that the tool lacks would pass for opaque ops, so none is allowed.
static bool run_tool(const ExternalCompiler *remote, const char *pipeline, const char *flag,
                     ProgramRun *run) {
  const char *flags[] = {
      "--mlir-disable-threading", "--mlir-print-debuginfo",
      remote->is_generic ? "--mlir-print-op-generic" : "--allow-unregistered-dialect", flag, NULL};
  return opt_tool_run(remote->tool, pipeline, flags,
                      remote->is_generic ? &remote->generic : &remote->usual, remote->watch->limits,
                      run);
}

// Null for an empty text too, which MLIR would take for an empty module.
static MlirModule read_text(const ExternalCompiler *remote, const Text *text, Text *error) {
  watchdog_enter(remote->watch, PHASE_PARSE);
  if (strstr(text_string(text), "module"))
    return parse_module(remote->context, "output", text, error);
  text_puts(error, text->length ? "it is no module" : "it is empty");
  return (MlirModule){0};
}

static MlirModule external_echo(ExternalCompiler *remote) {
  Text error = {0};
  MlirModule echo = run_tool(remote, PIPELINE_NO_PASSES, NULL, &remote->run)
                        ? read_text(remote, &remote->run.output, &error)
                        : (MlirModule){0};
  text_free(&error);
  return echo;
}

static void replace_contents(MlirOperation module, MlirOperation output) {
  mlirRegionTakeBody(mlirOperationGetRegion(module, 0), mlirOperationGetRegion(output, 0));
  while (mlirOperationGetNumDiscardableAttributes(module))
    mlirOperationRemoveDiscardableAttributeByName(
        module, mlirIdentifierStr(mlirOperationGetDiscardableAttribute(module, 0).name));
  for (intptr_t i = 0; i < mlirOperationGetNumDiscardableAttributes(output); i++) {
    MlirNamedAttribute named = mlirOperationGetDiscardableAttribute(output, i);
    mlirOperationSetDiscardableAttributeByName(module, mlirIdentifierStr(named.name),
                                               named.attribute);
  }
}

static bool take_output(const ExternalCompiler *remote, MlirOperation module, Outcome *failure) {
  Text error = {0};
  MlirModule output = read_text(remote, &remote->run.output, &error);
  if (mlirModuleIsNull(output)) {
    const char *why = text_string(&error), *label = strstr(why, "error: ");
    why = label ? label + strlen("error: ") : why;
    size_t length = strcspn(why, "\n");
    outcome_reset(failure, VERDICT_UNSUPPORTED);
    text_printf(&failure->detail, "the linked MLIR cannot read the output of %s: %.*s",
                remote->tool->path, length < WITNESS_COLUMNS ? (int)length : WITNESS_COLUMNS, why);
  } else {
    replace_contents(module, mlirModuleGetOperation(output));
    mlirModuleDestroy(output);
  }
  text_free(&error);
  return !mlirModuleIsNull(output);
}

static const char *next_line(const char *line) {
  line = strchrnul(line, '\n');
  return line + (*line != '\0');
}

// LLVM writes "4  libMLIR.so 0x7f00 name + 63", or like a sanitizer "#4 0x7f00 [in] name place".
static const char *frame_on_line(Arena *arena, const char *line) {
  line += strspn(line, " #");
  char *copy = arena_strndup(arena, line, strcspn(line, "\n")), *name = strstr(copy, " 0x");
  if (!strspn(copy, "0123456789") || !name || !(name = strchr(name + 1, ' ')))
    return NULL;
  name += string_starts_with(name, " in ") ? strlen(" in ") : 1;
  static const char *const tails[] = {" + ", " (/", " /"};
  for (size_t i = 0; i < COUNT_OF(tails); i++) {
    char *tail = strstr(name, tails[i]);
    if (tail)
      *tail = '\0';
  }
  return *name ? name : NULL;
}

static void describe_death(const ProgramRun *run, Limits limits, Outcome *failure) {
  Arena arena = {0};
  const char *frames[NAMED_FRAMES], *log = text_string(&run->errors);
  size_t count = 0;
  for (const char *line = log; *line && count < NAMED_FRAMES; line = next_line(line))
    count += (frames[count] = frame_on_line(&arena, line)) != NULL;
  Text error = {0};
  symptom_fatal_error(log, &error);
  death_describe(&(Death){run->tool, strstr(log, " mlir::verify(") ? PHASE_VERIFY : PHASE_PASS,
                          run->exceeded, limits_or_default(limits),
                          run->end == PROGRAM_FAILED ? 0 : run->code, run->code,
                          text_string(&error), frames, count},
                 failure);
  text_free(&error);
  arena_free(&arena);
}

static void describe_diagnostic(const char *log, Outcome *failure) {
  const char *first = log;
  while (*first && !memmem(first, strcspn(first, "\n"), "error: ", strlen("error: ")))
    first = next_line(first);
  first = *first ? first : *log ? log : "no diagnostic";
  symptom_of_diagnostic(first, &failure->symptom);
  size_t lines = 0;
  for (const char *line = first; *line && lines <= WITNESS_LINES; line = next_line(line)) {
    size_t length = strcspn(line, "\n"), most = lines ? WITNESS_COLUMNS : 4 * WITNESS_COLUMNS;
    text_printf(lines ? &failure->witness : &failure->detail, "%.*s%s",
                (int)(length < most ? length : most), line, lines ? "\n" : "");
    lines++;
  }
}

// Requires a tool that reads the input, and fails with the passes.
static void describe_failure(const ProgramRun *run, Limits limits, bool is_invalid,
                             Outcome *failure) {
  if (run->end == PROGRAM_TIMED_OUT || program_run_has_crashed(run)) {
    describe_death(run, limits, failure);
  } else {
    outcome_reset(failure, is_invalid ? VERDICT_INVALID_IR : VERDICT_DECLINED);
    describe_diagnostic(text_string(&run->errors), failure);
  }
}

// Requires a run that failed.
static void explain_failure(const ExternalCompiler *remote, const char *pipeline,
                            Outcome *failure) {
  ProgramRun again = {0};
  // What fails only under the verifier left invalid IR, which may not even print.
  bool gave_error = remote->run.end == PROGRAM_FAILED && !program_run_has_crashed(&remote->run);
  bool ends_unverified = gave_error && run_tool(remote, pipeline, "--verify-each=false", &again);
  bool is_invalid = ends_unverified || program_run_has_crashed(&again);
  if (ends_unverified || run_tool(remote, PIPELINE_NO_PASSES, NULL, &again)) {
    describe_failure(&remote->run, remote->watch->limits, is_invalid, failure);
  } else {
    text_puts(&failure->detail, "the tool cannot read the input: with no pass, ");
    program_run_describe(&again, &failure->detail);
  }
  program_run_free(&again);
}

// The usual form changes least between versions, but MLIR cannot read back all that it prints so.
static bool usual_form_is_broken(const ExternalCompiler *remote) {
  Text error = {0};
  MlirModule module = read_text(remote, &remote->usual, &error);
  text_free(&error);
  if (!mlirModuleIsNull(module))
    mlirModuleDestroy(module);
  return mlirModuleIsNull(module);
}

typedef enum { ATTEMPT_DONE, ATTEMPT_FAILED, ATTEMPT_WANTS_GENERIC } Attempt;

static Attempt attempt(ExternalCompiler *remote, const char *pipeline, MlirOperation module,
                       Outcome *failure) {
  if (run_tool(remote, pipeline, NULL, &remote->run))
    return take_output(remote, module, failure) ? ATTEMPT_DONE : ATTEMPT_WANTS_GENERIC;
  outcome_reset(failure, VERDICT_UNSUPPORTED);
  if (remote->run.end == PROGRAM_MISSING || program_run_refuses_pipeline(&remote->run)) {
    text_puts(&failure->detail, "the passes cannot be run: ");
    program_run_describe(&remote->run, &failure->detail);
    return ATTEMPT_FAILED;
  }
  explain_failure(remote, pipeline, failure);
  return ATTEMPT_FAILED;
}

static bool retry_generic(ExternalCompiler *remote, const char *pipeline, MlirOperation module) {
  Outcome failure = {0};
  remote->is_generic = true;
  remote->is_generic =
      run_tool(remote, pipeline, NULL, &remote->run) && take_output(remote, module, &failure);
  outcome_free(&failure);
  return remote->is_generic;
}

static bool external_run(ExternalCompiler *remote, const Pipeline *pipeline, MlirOperation module,
                         Outcome *failure) {
  Text passes = {0};
  pipeline_print(pipeline, &passes);
  remote->is_generic = usual_form_is_broken(remote);
  Attempt end = attempt(remote, text_string(&passes), module, failure);
  bool done = end == ATTEMPT_DONE || (end == ATTEMPT_WANTS_GENERIC && !remote->is_generic &&
                                      retry_generic(remote, text_string(&passes), module));
  text_free(&passes);
  if (done)
    return true;
  failure->pass_failed = true;
  text_puts(&failure->function, remote->watch->function);
  if (failure->verdict != VERDICT_UNSUPPORTED && pipeline->count)
    text_puts(&failure->pass, pipeline->steps[pipeline->count - 1].pass);
  return false;
}

static void prepare(PassRunner *runner, const Upcoming *upcoming, size_t count) {
  ExternalCompiler *remote = (ExternalCompiler *)runner;
  batch_free(&remote->batch);
  remote->next = 0;
  for (size_t i = 0; i < count; i++)
    batch_add(&remote->batch, upcoming[i].module, upcoming[i].pipeline);
  (count && !upcoming->pipeline->count ? batch_echo : batch_run)(&remote->batch, remote->tool,
                                                                 runner->watch->limits);
}

static bool is_prepared(const ExternalCompiler *remote, MlirOperation module) {
  return remote->next < remote->batch.count &&
         mlirOperationEqual(remote->batch.items[remote->next].module, module);
}

static MlirModule round_trip(PassRunner *runner, MlirOperation module) {
  ExternalCompiler *remote = (ExternalCompiler *)runner;
  if (is_prepared(remote, module))
    return batch_output(&remote->batch, remote->next++, runner->context);
  if (!mlirOperationIsNull(module))
    external_load(remote, module);
  return external_echo(remote);
}

// Each run starts from the input, since printing between passes would forget the order of uses.
static bool run_first_steps(ExternalCompiler *remote, const Pipeline *pipeline, size_t count,
                            MlirOperation module, Outcome *failure) {
  Pipeline first = pipeline_slice(pipeline, 0, count);
  remote->base.changed = true;
  return external_run(remote, &first, module, failure);
}

static bool run(PassRunner *runner, const Pipeline *pipeline, MlirOperation module,
                const Stages *stages, Outcome *failure) {
  ExternalCompiler *remote = (ExternalCompiler *)runner;
  external_load(remote, module);
  MlirModule output = is_prepared(remote, module)
                          ? batch_output(&remote->batch, remote->next++, runner->context)
                          : (MlirModule){0};
  if (!mlirModuleIsNull(output)) {
    replace_contents(module, mlirModuleGetOperation(output));
    mlirModuleDestroy(output);
    runner->changed = true;
    return true;
  }
  for (size_t i = 0; stages && i < pipeline->count; i++)
    if (!run_first_steps(remote, pipeline, i + 1, module, failure) ||
        !stages->after_step(stages->owner, &pipeline->steps[i], module))
      return false;
  if ((stages && pipeline->count) ||
      run_first_steps(remote, pipeline, pipeline->count, module, failure))
    return true;
  Outcome earlier = {0};
  for (size_t count = 1; count < pipeline->count && failure->pass.length; count++) {
    if (run_first_steps(remote, pipeline, count, module, &earlier) || !earlier.pass.length)
      continue;
    outcome_move(failure, &earlier);
    break;
  }
  outcome_free(&earlier);
  return false;
}

static PassRunner *open_runner(const Compiler *compiler, MlirContext context, Watchdog *watch) {
  ExternalCompiler *remote = xcalloc(1, sizeof *remote);
  *remote = (ExternalCompiler){.base = {.compiler = compiler, .context = context, .watch = watch},
                               .tool = compiler->tool,
                               .watch = watch,
                               .context = context};
  return &remote->base;
}

static void close_runner(PassRunner *runner) {
  ExternalCompiler *remote = (ExternalCompiler *)runner;
  text_free(&remote->usual);
  text_free(&remote->generic);
  program_run_free(&remote->run);
  batch_free(&remote->batch);
  free(remote);
}

typedef struct {
  Compiler compiler;
  OptTool tool;
  Text version;
} External;

static const char *version(const Compiler *compiler) {
  External *external = (External *)compiler;
  if (!external->version.length)
    opt_tool_put_version(compiler->tool, &external->version);
  return text_string(&external->version);
}

static const char *refusal(const Compiler *compiler, const char *pipeline) {
  return opt_tool_refusal(compiler->tool, pipeline);
}

static bool respell(const Compiler *compiler, bool generic, Limits limits, Text *source) {
  ProgramRun run = {0};
  bool is_read = opt_tool_run(compiler->tool, PIPELINE_NO_PASSES,
                              (const char *[]){"--allow-unregistered-dialect",
                                               generic ? "--mlir-print-op-generic" : NULL, NULL},
                              source, limits, &run);
  if (is_read)
    text_set(source, &run.output);
  program_run_free(&run);
  return is_read;
}

const Compiler *external_compiler_open(const char *name, const char *const *arguments,
                                       size_t argument_count) {
  static Arena lasting;
  static LIST(External *) all;
  External *external = ARENA_NEW(&lasting, External, 1);
  LIST_PUSH(all, external);
  external->tool = opt_tool_find_or_die(name);
  external->tool.arguments = arguments;
  external->tool.argument_count = argument_count;
  external->compiler = (Compiler){external->tool.path,
                                  BATCH_SIZE,
                                  SLOWNESS,
                                  &linked_compiler,
                                  &external->tool,
                                  version,
                                  refusal,
                                  open_runner,
                                  close_runner,
                                  run,
                                  prepare,
                                  round_trip,
                                  respell};
  return &external->compiler;
}
