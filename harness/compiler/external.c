#include "harness/compiler/external.h"

#include "harness/input/parse.h"
#include "support/ir.h"
#include "triage/group/symptom.h"

enum { NAMED_FRAMES = 64, WITNESS_LINES = 24, WITNESS_COLUMNS = 200 };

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

void external_load(ExternalCompiler *remote, MlirOperation module) {
  watchdog_enter(remote->watch, PHASE_IMPORT_INPUT);
  remote->context = mlirOperationGetContext(module);
  remote->is_generic = false;
  print_located(module, false, &remote->usual);
  print_located(module, true, &remote->generic);
}

void external_free(ExternalCompiler *remote) {
  text_free(&remote->usual);
  text_free(&remote->generic);
  program_run_free(&remote->run);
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

MlirModule external_echo(ExternalCompiler *remote) {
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

// Addresses and the command line are left out of the witness: they differ from run to run.
static void describe_crash(const char *log, Outcome *failure) {
  Arena arena = {0};
  const char *frames[NAMED_FRAMES];
  size_t count = 0;
  for (const char *line = log; *line && count < NAMED_FRAMES; line = next_line(line))
    count += (frames[count] = frame_on_line(&arena, line)) != NULL;
  // As for the linked MLIR: where the verifier first touches a broken module is chance.
  if (strstr(log, " mlir::verify("))
    text_puts(&failure->symptom, "the output is corrupt");
  else
    symptom_of_crash(log, frames, count, &failure->symptom);
  if (!failure->symptom.length)
    text_puts(&failure->symptom, "dies with no named frame");
  symptom_fatal_error(log, &failure->witness);
  text_printf(&failure->witness, "%s%s", failure->witness.length ? "\n" : "",
              count ? "backtrace (named functions only):\n" : "");
  for (size_t i = 0; i < count && i < WITNESS_LINES; i++)
    text_printf(&failure->witness, "  #%zu %.*s\n", i, WITNESS_COLUMNS, frames[i]);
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
static void describe_failure(const ProgramRun *run, bool is_invalid, Outcome *failure) {
  if (run->end == PROGRAM_TIMED_OUT) {
    outcome_reset(failure, VERDICT_HANG);
    program_run_describe(run, &failure->detail);
    text_puts(&failure->symptom, "the pass exceeds its time or memory");
  } else if (program_run_has_crashed(run)) {
    outcome_reset(failure, VERDICT_CRASH);
    program_run_describe(run, &failure->detail);
    describe_crash(text_string(&run->errors), failure);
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
    describe_failure(&remote->run, is_invalid, failure);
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

bool external_run(ExternalCompiler *remote, const Pipeline *pipeline, MlirOperation module,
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
