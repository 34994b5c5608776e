#include "harness/judge/judge.h"

#include "harness/compiler/compiler.h"
#include "harness/judge/missed.h"
#include "support/list.h"
#include "triage/group/symptom.h"

typedef struct {
  const Program *program; // in the judge's arena
  const char *pass;       // the one that made it; empty when that is one of several
} Stage;

struct Judge {
  Oracle *oracle;
  Compiler *compiler;
  Watchdog *watch, unwatched;
  Judgement judgement;
  Missed missed;
  // The case in hand:
  Arena arena;
  const Pipeline *pipeline;
  OracleOptions options;
  bool seeks_missed;
  const Program *input;
  MlirOperation module;
  const Program *current; // what `module` holds now; null when that has not been imported
  bool ran_tool, asked_for_echo;
  const Program *echo; // the input as a tool returns it with no pass; may be null
  LIST(Stage) stages;  // the last is the output; the others are kept only to explain
};

Judge *judge_create(MlirContext context, Watchdog *watch) {
  Judge *judge = xcalloc(1, sizeof *judge);
  judge->watch = watch ? watch : &judge->unwatched;
  judge->oracle = oracle_create(context);
  judge->compiler = compiler_create(context, judge->watch);
  judge->missed = (Missed){.oracle = judge->oracle, .arena = &judge->arena, .watch = judge->watch};
  return judge;
}

void judge_destroy(Judge *judge) {
  compiler_destroy(judge->compiler);
  oracle_destroy(judge->oracle);
  judgement_free(&judge->judgement);
  missed_free(&judge->missed);
  arena_free(&judge->arena);
  LIST_FREE(judge->stages);
  free(judge);
}

const Program *judge_begin(Judge *judge, MlirOperation module, const Pipeline *pipeline,
                           const JudgeOptions *options) {
  watchdog_enter(judge->watch, PHASE_IMPORT_INPUT);
  arena_reset(&judge->arena);
  judge->stages.count = 0;
  judge->asked_for_echo = false;
  judge->echo = NULL;
  judge->ran_tool = false;
  judge->pipeline = pipeline;
  judge->options = (OracleOptions){
      .inputs = options->inputs,
      .fuel = options->fuel,
      .explain = options->explain,
      .audit = options->audit,
      .search = options->search,
      .distinct_arguments = options->aliasing == ALIASING_AUTO ? pipeline->distinct_arguments
                                                               : options->aliasing == ALIASING_NO,
  };
  judge->input = oracle_import(judge->oracle, &judge->arena, module);
  judge->module = module;
  // Without passes, a case is a test of the oracle, which gets no short cut.
  judge->current = pipeline->count ? judge->input : NULL;
  judge->seeks_missed = options->missed && (pipeline->count || !compiler_remote(judge->compiler));
  text_clear(&judge->missed.notice);
  if (options->missed)
    missed_begin(&judge->missed, module, pipeline, options->baseline);
  return judge->input;
}

bool judge_give_arguments(Judge *judge, const char *function, const char *given, Text *error) {
  judge->options.given = given;
  return oracle_check_given(judge->oracle, judge->input, function, given, error);
}

// A tool of another version may read the same text as another program, which is no pass's fault.
// Requires a finding in the tool's output, and withdraws it if it also shows with no pass.
static void rule_out_misreading(Judge *judge, const char *function, Outcome *outcome) {
  ExternalCompiler *remote = compiler_remote(judge->compiler);
  MlirModule module = judge->asked_for_echo ? (MlirModule){0} : external_echo(remote);
  judge->asked_for_echo = true;
  watchdog_enter(judge->watch, PHASE_ORACLE);
  if (!mlirModuleIsNull(module)) {
    judge->echo = oracle_import(judge->oracle, &judge->arena, mlirModuleGetOperation(module));
    mlirModuleDestroy(module);
  }
  bool agrees = judge->echo && !program_broken_rule(judge->echo);
  if (agrees && function && (agrees = program_function_index(judge->echo, function) >= 0)) {
    oracle_judge(judge->oracle, judge->input, judge->echo, function, &judge->options,
                 &judge->judgement);
    agrees = judge->judgement.verdict != VERDICT_MISCOMPILE;
  }
  if (agrees)
    return;
  outcome_reset(outcome, VERDICT_UNSUPPORTED);
  outcome->pass_failed = !function;
  text_printf(&outcome->detail, "even with no pass, %s does not give the same program back",
              remote->tool->path);
}

static bool add_stage(Judge *judge, MlirOperation module, const char *pass, Outcome *failure) {
  watchdog_enter(judge->watch, PHASE_IMPORT_OUTPUT);
  if (!judge->current || !mlirOperationEqual(module, judge->module))
    judge->current = oracle_import(judge->oracle, &judge->arena, module);
  judge->module = module;
  const Program *program = judge->current;
  LIST_PUSH(judge->stages, (Stage){program, pass});
  const char *rule = program_broken_rule(program);
  if (!rule || program_broken_rule(judge->input))
    return true;
  outcome_reset(failure, VERDICT_INVALID_IR);
  failure->pass_failed = true;
  text_puts(&failure->function, judge->watch->function);
  text_puts(&failure->pass, pass);
  text_puts(&failure->detail, rule);
  symptom_of_diagnostic(rule, &failure->symptom);
  if (judge->ran_tool)
    rule_out_misreading(judge, NULL, failure);
  return false;
}

bool judge_accept_output(Judge *judge, MlirOperation module, Outcome *failure) {
  return add_stage(judge, module, "", failure);
}

static bool run_step(Judge *judge, const PipelineStep *step, MlirOperation module,
                     Outcome *failure) {
  bool succeeded = compiler_run_step(judge->compiler, step, module, failure);
  if (compiler_changed_module(judge->compiler))
    judge->current = NULL;
  return succeeded;
}

// Each run starts from the input, since printing between passes would forget the order of uses.
static bool run_first_steps(Judge *judge, const Pipeline *pipeline, size_t count,
                            MlirOperation module, Outcome *failure) {
  Pipeline first = pipeline_slice(pipeline, 0, count);
  judge->current = NULL;
  judge->ran_tool = true;
  return external_run(compiler_remote(judge->compiler), &first, module, failure);
}

static bool run_passes_in_tool(Judge *judge, MlirOperation module, const Pipeline *pipeline,
                               Outcome *failure) {
  external_load(compiler_remote(judge->compiler), module);
  if (run_first_steps(judge, pipeline, pipeline->count, module, failure))
    return true;
  Outcome earlier = {0};
  for (size_t count = 1; count < pipeline->count && failure->pass.length; count++) {
    if (run_first_steps(judge, pipeline, count, module, &earlier) || !earlier.pass.length)
      continue;
    Outcome later = *failure;
    *failure = earlier;
    earlier = later;
    break;
  }
  outcome_free(&earlier);
  return false;
}

bool judge_run_passes(Judge *judge, MlirOperation module, const Pipeline *pipeline,
                      Outcome *failure) {
  if (compiler_remote(judge->compiler))
    return run_passes_in_tool(judge, module, pipeline, failure);
  for (size_t i = 0; i < pipeline->count; i++)
    if (!run_step(judge, &pipeline->steps[i], module, failure))
      return false;
  return true;
}

bool judge_transform(Judge *judge, MlirOperation module, Outcome *failure) {
  const Pipeline *pipeline = judge->pipeline;
  bool keeps_stages = pipeline->count == 1 || (pipeline->count && judge->options.explain);
  ExternalCompiler *remote = compiler_remote(judge->compiler);
  if (remote && (!pipeline->count || (!keeps_stages && !judge->seeks_missed)))
    return run_passes_in_tool(judge, module, pipeline, failure) &&
           judge_accept_output(judge, module, failure);
  if (remote)
    external_load(remote, module);
  for (size_t i = 0; i < pipeline->count; i++) {
    const PipelineStep *step = &pipeline->steps[i];
    if (!(remote ? run_first_steps(judge, pipeline, i + 1, module, failure)
                 : run_step(judge, step, module, failure)) ||
        (keeps_stages && !add_stage(judge, module, step->pass, failure)))
      return false;
    if (judge->seeks_missed)
      missed_after_step(&judge->missed, module, step);
  }
  if (!keeps_stages && !judge_accept_output(judge, module, failure))
    return false;
  if (judge->seeks_missed)
    missed_finish(&judge->missed, module);
  return true;
}

const Program *judge_before(const Judge *judge) {
  return judge->input;
}

const Program *judge_after(const Judge *judge) {
  return judge->stages.items[judge->stages.count - 1].program;
}

const char *judge_notice(const Judge *judge) {
  return text_string(&judge->missed.notice);
}

static void compare(Judge *judge, const Stage *stage, const char *function, Outcome *outcome) {
  Judgement *judgement = &judge->judgement;
  OracleOptions options = judge->options;
  options.unchanged = stage->program == judge->input;
  oracle_judge(judge->oracle, judge->input, stage->program, function, &options, judgement);
  outcome_reset(outcome, judgement->verdict);
  text_puts(&outcome->detail, text_string(&judgement->detail));
  for (size_t i = 0; i < judgement->never_run.count; i++)
    LIST_PUSH(outcome->never_run, judgement->never_run.items[i]);
  if (judgement->verdict != VERDICT_MISCOMPILE)
    return;
  outcome->harm = judgement->harm;
  outcome->blemishes = judgement->blemishes;
  text_puts(&outcome->pass, stage->pass);
  text_puts(&outcome->witness, text_string(&judgement->witness));
  text_puts(&outcome->symptom, text_string(&judgement->symptom));
}

// Requires a miscompile in the last stage. Ends with the outcome of the first stage that has one.
static void blame(Judge *judge, const char *function, Outcome *outcome) {
  for (size_t i = 0; i < judge->stages.count; i++) {
    compare(judge, &judge->stages.items[i], function, outcome);
    if (outcome->verdict == VERDICT_MISCOMPILE)
      return;
  }
}

static bool cannot_compare(const Judge *judge, const Program *output, const char *function,
                           Outcome *outcome) {
  const char *rule = program_broken_rule(judge->input);
  outcome_reset(outcome, rule ? VERDICT_SOURCE_UB : VERDICT_UNSUPPORTED);
  if (rule)
    text_printf(&outcome->detail, "the input is invalid: %s", rule);
  else if (program_function_index(output, function) < 0)
    text_puts(&outcome->detail, "the output has no such function");
  else if (judge->pipeline->interprocedural &&
           !program_function_is_public(judge->input,
                                       (size_t)program_function_index(judge->input, function)))
    text_puts(&outcome->detail, "the passes may specialize a private function to its callers");
  return outcome->detail.length;
}

void judge_function(Judge *judge, const char *function, Outcome *outcome) {
  watchdog_enter(judge->watch, PHASE_ORACLE);
  const Stage *output = &judge->stages.items[judge->stages.count - 1];
  if (!cannot_compare(judge, output->program, function, outcome))
    compare(judge, output, function, outcome);
  if (outcome->verdict == VERDICT_MISCOMPILE && judge->stages.count > 1)
    blame(judge, function, outcome);
  if (outcome->verdict == VERDICT_MISCOMPILE && judge->ran_tool)
    rule_out_misreading(judge, function, outcome);
  if (outcome->verdict == VERDICT_OK && judge->seeks_missed)
    missed_judge(&judge->missed, judge->input, function, &judge->options, outcome);
  outcome->changed = program_changed(judge->input, output->program, function);
  text_puts(&outcome->function, function);
}

void judge_case(Judge *judge, MlirOperation module, const Pipeline *pipeline, const char *function,
                const JudgeOptions *options, Outcome *outcome) {
  judge_begin(judge, module, pipeline, options);
  if (judge_transform(judge, module, outcome))
    judge_function(judge, function, outcome);
}
