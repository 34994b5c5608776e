// A compiler in another process. What either side cannot read is `unsupported`, and no finding.
#include "harness/compiler/compiler.h"
#include "harness/compiler/external_batch.h"
#include "harness/compiler/external_failure.h"
#include "support/ir.h"

#include <stdio.h>

enum { SLOWNESS = 10 };
#define LENIENT "--allow-unregistered-dialect"
#define COUNTER "--mlir-debug-counter=apply-pattern-skip=0,apply-pattern-count="
#define GENERIC "--mlir-print-op-generic"

typedef struct {
  Compiler compiler;
  OptTool tool;
  Era era;
  Text version;
} External;

typedef struct {
  PassRunner base;
  const External *external;
  Text input;
  bool located, lenient;
  ProgramRun run;
  Batch batch;
  GenericReader reader;
} Runner;

static void load(Runner *runner, MlirOperation module) {
  watchdog_enter(runner->base.watch, PHASE_IMPORT_INPUT);
  runner->located = exchange_has_locations(module);
  // Else a dialect that only this compiler lacks would pass for opaque ops.
  runner->lenient = exchange_has_opaque(module);
  text_clear(&runner->input);
  exchange_print(module, runner->external->era, runner->located, &runner->input);
  exchange_unindent(&runner->input);
}

static bool run_tool(const Runner *runner, const char *pipeline, const char *flag,
                     ProgramRun *run) {
  const char *flags[7] = {"--mlir-disable-threading",
                          runner->located ? "--mlir-print-debuginfo" : "--mlir-print-local-scope"};
  size_t count = 2;
  if (runner->external->era != ERA_EARLIER)
    flags[count++] = GENERIC;
  if (runner->lenient)
    flags[count++] = LENIENT;
  const Watchdog *watch = runner->base.watch;
  char counter[sizeof COUNTER + sizeof "4294967295"];
  snprintf(counter, sizeof counter, COUNTER "%u", watch->first_refused - 1);
  if (watch->first_refused && !watch->is_lowering)
    flags[count++] = counter;
  flags[count] = flag;
  watchdog_enter(runner->base.watch, PHASE_PARSE); // the tool has limits of its own
  return opt_tool_run(&runner->external->tool, pipeline, flags, &runner->input,
                      runner->base.watch->limits, run);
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

static bool is_echo(const Text *input, const Text *output) {
  return output->length >= input->length && !memcmp(output->data, input->data, input->length) &&
         !output->data[input->length + strspn(output->data + input->length, "\n")];
}

// Requires that the module is the input, unless the runner has changed it.
static bool take_output(Runner *runner, Text *text, MlirOperation module, Outcome *failure) {
  exchange_unindent(text);
  if (!runner->base.changed && is_echo(&runner->input, text))
    return true;
  Text error = {0};
  watchdog_enter(runner->base.watch, PHASE_PARSE);
  runner->base.watch->reads_output = true;
  MlirModule output = exchange_read(&runner->reader, text, &error);
  runner->base.watch->reads_output = false;
  if (mlirModuleIsNull(output)) {
    outcome_reset(failure, VERDICT_UNSUPPORTED);
    text_printf(&failure->detail, "the linked MLIR cannot read the output of %s: %s",
                runner->base.compiler->name, text_string(&error));
  } else {
    replace_contents(module, mlirModuleGetOperation(output));
    mlirModuleDestroy(output);
    runner->base.changed = true;
  }
  text_free(&error);
  return !mlirModuleIsNull(output);
}

// Requires a run that failed.
static void explain_failure(const Runner *runner, const char *pipeline, Outcome *failure) {
  const ProgramRun *run = &runner->run;
  outcome_reset(failure, VERDICT_UNSUPPORTED);
  if (run->end == PROGRAM_MISSING || program_run_refuses_pipeline(run)) {
    text_puts(&failure->detail, "the passes cannot be run: ");
    program_run_describe(run, &failure->detail);
    return;
  }
  ProgramRun again = {0};
  // What fails only under the verifier left invalid IR, which may not even print.
  bool gave_error = run->end == PROGRAM_FAILED && !program_run_has_crashed(run);
  bool ends_unverified = gave_error && run_tool(runner, pipeline, "--verify-each=false", &again);
  bool is_invalid = ends_unverified || program_run_has_crashed(&again);
  if (ends_unverified || run_tool(runner, PIPELINE_NO_PASSES, NULL, &again)) {
    external_failure_describe(run, runner->base.watch->limits, is_invalid, failure);
  } else {
    text_puts(&failure->detail, "the tool cannot read the input: with no pass, ");
    program_run_describe(&again, &failure->detail);
  }
  program_run_free(&again);
}

// Each run starts from the input, since printing between passes would forget the order of uses.
// A failure is laid to the last pass. With no module, the output is not read.
static bool run_first_steps(Runner *runner, const Pipeline *pipeline, size_t count,
                            MlirOperation module, Outcome *failure) {
  Pipeline first = pipeline_slice(pipeline, 0, count);
  Text passes = {0};
  pipeline_print(&first, &passes);
  bool ran = run_tool(runner, text_string(&passes), NULL, &runner->run);
  if (!ran)
    explain_failure(runner, text_string(&passes), failure);
  text_free(&passes);
  if (ran &&
      (mlirOperationIsNull(module) || take_output(runner, &runner->run.output, module, failure)))
    return true;
  failure->pass_failed = true;
  text_puts(&failure->function, runner->base.watch->function);
  if (failure->verdict != VERDICT_UNSUPPORTED && count)
    text_puts(&failure->pass, pipeline->steps[count - 1].pass);
  return false;
}

static void blame_first_failing(Runner *runner, const Pipeline *pipeline, Outcome *failure) {
  Outcome earlier = {0};
  for (size_t count = 1; count < pipeline->count && failure->pass.length; count++)
    if (!run_first_steps(runner, pipeline, count, (MlirOperation){0}, &earlier) &&
        earlier.pass.length) {
      outcome_move(failure, &earlier);
      break;
    }
  outcome_free(&earlier);
}

// A batch gives only outputs: any failure comes from a run of that module alone.
static bool take_prepared(Runner *runner, MlirOperation module, Outcome *failure) {
  BatchCase *prepared = batch_take(&runner->batch, module);
  if (!prepared || !prepared->output.length)
    return false;
  runner->located = false;
  runner->lenient = prepared->lenient;
  text_set(&runner->input, &prepared->input);
  return take_output(runner, &prepared->output, module, failure);
}

static bool run(PassRunner *base, const Pipeline *pipeline, MlirOperation module,
                const Stages *stages, Outcome *failure) {
  Runner *runner = (Runner *)base;
  base->changed = false;
  if (!stages && take_prepared(runner, module, failure))
    return true;
  load(runner, module);
  for (size_t i = 0; stages && i < pipeline->count; i++) {
    base->changed = i > 0; // an earlier step may have, and this one may undo that
    if (!run_first_steps(runner, pipeline, i + 1, module, failure) ||
        !stages->after_step(stages->owner, &pipeline->steps[i], module))
      return false;
  }
  if ((stages && pipeline->count) ||
      run_first_steps(runner, pipeline, pipeline->count, module, failure))
    return true;
  blame_first_failing(runner, pipeline, failure);
  return false;
}

static void prepare(PassRunner *base, const Upcoming *upcoming, size_t count) {
  Runner *runner = (Runner *)base;
  Batch *batch = &runner->batch;
  batch_clear(batch);
  for (size_t i = 0; i < count && base->compiler->batch_size > 1; i++)
    batch_add(batch, upcoming[i].module, upcoming[i].pipeline);
  batch_run(batch, base->watch->limits);
}

static MlirModule round_trip(PassRunner *base, MlirOperation module) {
  Runner *runner = (Runner *)base;
  const BatchCase *prepared = batch_take(&runner->batch, module);
  if (!prepared && !mlirOperationIsNull(module))
    load(runner, module);
  Text error = {0};
  MlirModule echo = prepared || run_tool(runner, PIPELINE_NO_PASSES, NULL, &runner->run)
                        ? exchange_read(&runner->reader,
                                        prepared ? &prepared->output : &runner->run.output, &error)
                        : (MlirModule){0};
  text_free(&error);
  return echo;
}

static PassRunner *open_runner(const Compiler *compiler, MlirContext context, Watchdog *watch) {
  const External *external = (const External *)compiler;
  Runner *runner = xmalloc(sizeof *runner);
  *runner = (Runner){.base = {.compiler = compiler, .context = context, .watch = watch},
                     .external = external,
                     .reader = exchange_reader(context),
                     .batch = {.tool = &external->tool, .era = external->era}};
  return &runner->base;
}

static void close_runner(PassRunner *base) {
  Runner *runner = (Runner *)base;
  text_free(&runner->input);
  program_run_free(&runner->run);
  batch_free(&runner->batch);
  generic_reader_free(&runner->reader);
  free(runner);
}

static const char *version(const Compiler *compiler) {
  External *external = (External *)compiler;
  if (!external->version.length)
    opt_tool_put_version(compiler->tool, &external->version);
  return text_string(&external->version);
}

static const char *refusal(const Compiler *compiler, const char *pipeline) {
  return opt_tool_refusal(compiler->tool, pipeline);
}

static Breakpoints *cover(const Compiler *compiler, const char *passes, Text *why_not) {
  const ForkServer *server = compiler->tool->server;
  if (server)
    return breakpoints_create_in(passes, server->pid, server->images.items, server->images.count,
                                 why_not);
  text_printf(why_not,
              "block coverage needs a library, or a program that is neither a script nor static, "
              "and %s is none",
              compiler->name);
  return NULL;
}

// The compiler names standard input in its own way, and a witness must name the user's file.
static void name_locations(const char *text, const char *name, Text *out) {
  static const char *const unnamed[] = {"loc(\"<stdin>\":", "loc(\"-\":"};
  for (const char *at; (at = strstr(text, "loc(\"")); text = at) {
    size_t i = 0;
    while (i < COUNT_OF(unnamed) && !string_starts_with(at, unnamed[i]))
      i++;
    text_append(out, text, (size_t)(at - text) + strlen("loc(\""));
    at += i < COUNT_OF(unnamed) ? strlen(unnamed[i]) - strlen("\":") : strlen("loc(\"");
    for (const char *letter = name; i < COUNT_OF(unnamed) && *letter; letter++)
      text_printf(out, "\\%02X", (unsigned char)*letter);
  }
  text_puts(out, text);
}

static MlirModule read_text(const Compiler *compiler, MlirContext context, const char *name,
                            const Text *source) {
  ProgramRun run = {0};
  Text named = {0}, error = {0};
  if (opt_tool_run(compiler->tool, PIPELINE_NO_PASSES,
                   (const char *[]){LENIENT, GENERIC, "--mlir-print-debuginfo", NULL}, source,
                   (Limits){0}, &run))
    name_locations(text_string(&run.output), name, &named);
  GenericReader reader = exchange_reader(context);
  MlirModule module = exchange_read(&reader, &named, &error);
  generic_reader_free(&reader);
  text_free(&named);
  text_free(&error);
  program_run_free(&run);
  return module;
}

// In the generic form if it cannot read back what it prints.
static void print(const Compiler *compiler, MlirOperation module, Text *out) {
  ProgramRun own = {0}, again = {0};
  Text sent = {0};
  const char *const flags[] = {LENIENT, NULL};
  compiler_adapt(compiler, module);
  exchange_print(module, ((const External *)compiler)->era, false, &sent);
  if (opt_tool_run(compiler->tool, PIPELINE_NO_PASSES, flags, &sent, (Limits){0}, &own) &&
      opt_tool_run(compiler->tool, PIPELINE_NO_PASSES, flags, &own.output, (Limits){0}, &again))
    text_set(&sent, &own.output);
  while (sent.length && sent.data[sent.length - 1] == '\n')
    text_truncate(&sent, sent.length - 1);
  text_printf(out, "%s\n", text_string(&sent));
  text_free(&sent);
  program_run_free(&own);
  program_run_free(&again);
}

static bool complains_of(const OptTool *tool, const char *sample, const char *words) {
  ProgramRun run = {0};
  bool complains = !opt_tool_run(tool, PIPELINE_NO_PASSES, NULL,
                                 &(Text){.data = (char *)sample, .length = strlen(sample)},
                                 (Limits){.cpu_seconds = 1}, &run) &&
                   strstr(text_string(&run.errors), words);
  program_run_free(&run);
  return complains;
}

const Compiler *external_compiler_open(const char *name, const char *const *arguments,
                                       size_t argument_count) {
  static const char layout[] =
      "\"builtin.module\"() ({ ^bb0: }) {dlti.dl_spec = #dlti.dl_spec<>} : () -> ()";
  static const char flags[] = "%0 = \"llvm.mlir.zero\"() : () -> i8\n\"llvm.add\"(%0, %0) "
                              "<{overflowFlags = 0 : i32}> : (i8, i8) -> i8";
  static const char constant[] = "\"llvm.mlir.constant\"() <{value = 1 : i16}> : () -> i8";
  static LIST(External *) all; // never freed
  External *external = xcalloc(1, sizeof *external);
  LIST_PUSH(all, external);
  const OptTool *tool = &external->tool;
  external->tool = opt_tool_open_or_die(name, arguments, argument_count);
  external->era = complains_of(tool, constant, "different integer types") ? ERA_LATER
                  : complains_of(tool, flags, "overflowFlags`")           ? ERA_EARLIER
                                                                          : ERA_SAME;
  external->compiler =
      (Compiler){.name = tool->path,
                 .batch_size = tool->loader ? 1 : BATCH_LIMIT,
                 .slowness = tool->loader ? 1 : SLOWNESS,
                 .stand_in = &linked_compiler,
                 .has_layouts = !complains_of(tool, layout, "unregistered dialect"),
                 .tool = tool,
                 .version = version,
                 .refusal = refusal,
                 .cover = cover,
                 .open = open_runner,
                 .close = close_runner,
                 .run = run,
                 .prepare = prepare,
                 .round_trip = round_trip,
                 .read = read_text,
                 .print = print};
  return &external->compiler;
}
