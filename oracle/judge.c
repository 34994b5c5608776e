// Judges one function over many inputs.
#include "oracle/witness.h"

// Boundary inputs often make a loop run for ever. So every input first gets a small share of the
// fuel, and only when none ends does one get all of it.
enum { QUICK_FUEL = 2000000 };

void judgement_free(Judgement *judgement) {
  text_free(&judgement->detail);
  text_free(&judgement->witness);
  text_free(&judgement->symptom);
}

static bool same_argument_type(const Type *a, const Type *b) {
  return a->source.ptr == b->source.ptr ||
         (a->kind != TYPE_POINTER && type_is_scalar(a) && a->kind == b->kind &&
          a->width == b->width && a->format == b->format);
}

// A lowering may respell a function's type, but both versions must take the same inputs.
static bool take_same_inputs(const Function *before, const Function *after) {
  const Block *a = before->body.blocks, *b = after->body.blocks;
  if (a->argument_count != b->argument_count)
    return false;
  for (uint32_t i = 0; i < a->argument_count; i++)
    if (!same_argument_type(a->arguments[i].type, b->arguments[i].type))
      return false;
  return true;
}

static bool give_same_results(const Function *before, const Function *after) {
  const Instr *a = function_find_return(before), *b = function_find_return(after);
  if (!a || !b || a->operand_count != b->operand_count)
    return !a && !b;
  for (uint32_t i = 0; i < a->operand_count; i++)
    if (!same_argument_type(a->operands[i].type, b->operands[i].type))
      return false;
  return true;
}

static const char *why_incomparable(const Function *before, const Function *after) {
  if (!before)
    return "the input has no such function";
  if (!after)
    return "the output has no such function";
  if (before->signature.ptr != after->signature.ptr &&
      !(take_same_inputs(before, after) && give_same_results(before, after)))
    return "the function's type changed";
  return NULL;
}

// What the oracle lacks is the most useful thing to hear, and the source's UB the least.
static int reason_rank(Verdict verdict) {
  return verdict == VERDICT_UNSUPPORTED ? 3 : verdict == VERDICT_OUT_OF_FUEL ? 2 : 1;
}

typedef struct {
  Trial trial;
  Judgement *judgement;
  Verdict reason; // why some input was not judged; VERDICT_OK while all were
  Text reason_text;
  uint64_t steps;
} Session;

static Verdict try_input(Session *session) {
  Verdict verdict = trial_compare(&session->trial);
  session->steps += session->trial.source_steps;
  if (verdict_is_judged(verdict)) {
    session->judgement->inputs_judged++;
  } else if (session->reason == VERDICT_OK || reason_rank(verdict) > reason_rank(session->reason)) {
    session->reason = verdict;
    text_clear(&session->reason_text);
    trial_describe_failure(&session->trial, &session->reason_text);
  }
  return verdict;
}

static bool depends_on_input(const Trial *trial) {
  return trial->source_entry->body.blocks->argument_count ||
         trial->oracle->observer.consulted_environment;
}

static bool find_miscompile(Session *session, unsigned input_count, uint64_t fuel) {
  Trial *trial = &session->trial;
  unsigned starved = input_count;
  trial->fuel = fuel < QUICK_FUEL ? fuel : QUICK_FUEL;
  for (unsigned i = 0; i < input_count && (i == 0 || depends_on_input(trial)); i++) {
    trial->input.number = i;
    session->judgement->inputs_tried++;
    Verdict verdict = try_input(session);
    if (verdict == VERDICT_MISCOMPILE)
      return true;
    if (verdict == VERDICT_OUT_OF_FUEL && i < starved)
      starved = i;
  }
  if (starved == input_count || fuel == trial->fuel || session->judgement->inputs_judged)
    return false;
  session->reason = VERDICT_OK;
  trial->input.number = starved;
  trial->fuel = fuel;
  return try_input(session) == VERDICT_MISCOMPILE;
}

static void sum_up(const Session *session, Judgement *judgement) {
  unsigned skipped = judgement->inputs_tried - judgement->inputs_judged;
  judgement->verdict = judgement->inputs_judged ? VERDICT_OK : session->reason;
  if (judgement->inputs_judged && skipped)
    text_printf(&judgement->detail, "%u of %u inputs not judged", skipped, judgement->inputs_tried);
  if (judgement->inputs_judged && skipped && session->reason != VERDICT_OK)
    text_printf(&judgement->detail, " (%s: %s)", verdict_name(session->reason),
                text_string(&session->reason_text));
  if (!judgement->inputs_judged)
    text_puts(&judgement->detail, text_string(&session->reason_text));
}

void oracle_judge(Oracle *oracle, const Program *before, const Program *after, const char *function,
                  const OracleOptions *options, Judgement *judgement) {
  judgement->inputs_tried = judgement->inputs_judged = 0;
  text_clear(&judgement->detail);
  text_clear(&judgement->witness);
  text_clear(&judgement->symptom);
  Session session = {.judgement = judgement,
                     .trial = {.oracle = oracle,
                               .before = before,
                               .after = after,
                               .source_entry = program_find_function(before, function),
                               .target_entry = program_find_function(after, function),
                               .distinct_arguments = options->distinct_arguments,
                               .explain = options->explain}};
  const char *obstacle = why_incomparable(session.trial.source_entry, session.trial.target_entry);
  if (obstacle) {
    judgement->verdict = VERDICT_UNSUPPORTED;
    text_puts(&judgement->detail, obstacle);
  } else if (find_miscompile(&session, options->inputs ? options->inputs : ORACLE_INPUTS,
                             options->fuel ? options->fuel : ORACLE_FUEL)) {
    judgement->verdict = VERDICT_MISCOMPILE;
    judgement->input = session.trial.input;
    witness_write(&session.trial, judgement);
  } else {
    sum_up(&session, judgement);
  }
  text_free(&session.reason_text);
}
