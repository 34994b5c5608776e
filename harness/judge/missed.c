#include "harness/judge/missed.h"

#include "harness/input/parse.h"
#include "support/ir.h"
#include "support/process.h"

#include <unistd.h>

static void forget_input(Missed *missed) {
  if (!mlirOperationIsNull(missed->input))
    mlirOperationDestroy(missed->input);
  missed->input = (MlirOperation){0};
}

void missed_begin(Missed *missed, MlirOperation module, const Pipeline *pipeline,
                  const Compiler *compiler, const Compiler *second) {
  missed->pipeline = pipeline;
  missed->compiler = compiler;
  missed->second = second;
  missed->promoter = NULL;
  for (size_t i = 0; i < pipeline->count; i++)
    if (unpromoted_is_promoter(&pipeline->steps[i]))
      missed->promoter = &pipeline->steps[i];
  missed->promoted.count = missed->output.count = 0;
  missed->by_second.program = missed->second_run.program = NULL;
  forget_input(missed);
  if (second)
    missed->input = mlirOperationClone(module);
}

void missed_after_step(Missed *missed, MlirOperation module, const PipelineStep *step) {
  if (step == missed->promoter)
    unpromoted_survey(module, step, missed->arena, &missed->promoted);
}

static const PipelineStep *last_step(const Missed *missed) {
  return &missed->pipeline->steps[missed->pipeline->count - 1];
}

// The rival's entry for the function, if it has fewer accesses there; else null.
static const UnpromotedSlot *better_entry(const Rival *rival, const UnpromotedSlot *own) {
  const UnpromotedSlot *other = unpromoted_find(&rival->unpromoted, own->function);
  return other && other->accesses < own->accesses ? other : NULL;
}

static bool is_better_somewhere(Missed *missed, MlirOperation module, Rival *rival) {
  unpromoted_survey(module, NULL, missed->arena, &rival->unpromoted);
  for (size_t i = 0; i < missed->output.count; i++)
    if (better_entry(rival, &missed->output.items[i]))
      return true;
  return false;
}

static void take_rival(Missed *missed, MlirOperation module, Rival *rival) {
  if (is_better_somewhere(missed, module, rival))
    rival->program = oracle_import(missed->oracle, missed->arena, module);
}

static void ask_second(Missed *missed) {
  const Compiler *second = missed->second;
  PassRunner *runner = second->open(second, mlirOperationGetContext(missed->input), missed->watch);
  Outcome failure = {0};
  if (second->run(runner, missed->pipeline, missed->input, NULL, &failure))
    take_rival(missed, missed->input, &missed->by_second);
  else
    text_printf(&missed->notice, MISSED_NO_BASELINE ": %s", text_string(&failure.detail));
  outcome_free(&failure);
  second->close(runner);
}

typedef struct {
  Missed *missed;
  MlirOperation module;
} Rerun;

// Sends the output if it is better. The parent's watch is shared, so this process has its own.
static void rerun_last_step(int socket, void *argument) {
  const Rerun *rerun = argument;
  Missed *missed = rerun->missed;
  Watchdog watch = {.limits = missed->watch->limits};
  watchdog_arm(&watch);
  const Compiler *compiler = missed->compiler;
  PassRunner *runner = compiler->open(compiler, mlirOperationGetContext(rerun->module), &watch);
  Pipeline last = pipeline_slice(missed->pipeline, missed->pipeline->count - 1, 1);
  Outcome failure = {0};
  if (compiler->run(runner, &last, rerun->module, NULL, &failure) &&
      is_better_somewhere(missed, rerun->module, &missed->second_run)) {
    Text output = {0};
    Message message = {0};
    ir_print_generic(rerun->module, &output);
    message_put_text(&message, &output);
    message_send(&message, socket);
  }
  _exit(EXIT_CLEAN);
}

// In a fork: a failure of a run that the user did not ask for is no verdict on their pipeline.
static void run_again(Missed *missed, MlirOperation module) {
  Process process = {0};
  Message message = {0};
  Text output = {0}, error = {0};
  process_start(&process, rerun_last_step, &(Rerun){missed, module});
  if (message_receive(&message, process.socket)) {
    message_get_text(&message, &output);
    watchdog_enter(missed->watch, PHASE_PARSE);
    MlirModule rival = parse_module(mlirOperationGetContext(module), "output", &output, &error);
    if (!mlirModuleIsNull(rival)) {
      take_rival(missed, mlirModuleGetOperation(rival), &missed->second_run);
      mlirModuleDestroy(rival);
    }
  }
  process_kill(&process);
  message_free(&message);
  text_free(&output);
  text_free(&error);
}

void missed_finish(Missed *missed, MlirOperation module) {
  unpromoted_survey(module, missed->promoter, missed->arena, &missed->output);
  size_t accesses = 0;
  for (size_t i = 0; i < missed->output.count; i++)
    accesses += missed->output.items[i].accesses;
  if (!accesses)
    return;
  if (missed->second)
    ask_second(missed);
  run_again(missed, module);
}

typedef struct {
  Missed *missed;
  const Program *input;
  const OracleOptions *options;
  const UnpromotedSlot *own;
  Outcome *outcome;
} Inquiry;

static void conclude(Outcome *outcome, const PipelineStep *step, const char *symptom,
                     const char *detail) {
  outcome->verdict = VERDICT_MISSED;
  text_puts(&outcome->pass, step->pass);
  text_puts(&outcome->symptom, symptom);
  text_clear(&outcome->detail);
  text_puts(&outcome->detail, detail);
}

// Fewer accesses prove nothing unless the rival is correct too.
static bool is_beaten(const Inquiry *inquiry, const Rival *rival, const char *symptom) {
  Missed *missed = inquiry->missed;
  const UnpromotedSlot *own = inquiry->own,
                       *other = rival->program ? better_entry(rival, own) : NULL;
  if (!other || program_broken_rule(rival->program))
    return false;
  Judgement judgement = {0};
  oracle_judge(missed->oracle, inquiry->input, rival->program, own->function, inquiry->options,
               &judgement);
  bool is_correct = judgement.verdict == VERDICT_OK;
  judgement_free(&judgement);
  if (is_correct)
    conclude(
        inquiry->outcome, last_step(missed), symptom,
        arena_printf(missed->arena, "%s: %zu, not %zu", symptom, other->accesses, own->accesses));
  return is_correct;
}

void missed_judge(Missed *missed, const Program *input, const char *function,
                  const OracleOptions *options, Outcome *outcome) {
  const UnpromotedSlot *own = unpromoted_find(&missed->output, function);
  Inquiry inquiry = {missed, input, options, own, outcome};
  if (!own || is_beaten(&inquiry, &missed->by_second, MISSED_BY_BASELINE) ||
      is_beaten(&inquiry, &missed->second_run, "a second run leaves fewer accesses"))
    return;
  // A later pass may have removed the slot, or only then made it promotable.
  const UnpromotedSlot *promoted = unpromoted_find(&missed->promoted, function);
  if (own->symptom && promoted && promoted->symptom)
    conclude(outcome, missed->promoter, promoted->symptom, promoted->detail);
}

void missed_free(Missed *missed) {
  forget_input(missed);
  text_free(&missed->notice);
  LIST_FREE(missed->promoted);
  LIST_FREE(missed->output);
  LIST_FREE(missed->by_second.unpromoted);
  LIST_FREE(missed->second_run.unpromoted);
}
