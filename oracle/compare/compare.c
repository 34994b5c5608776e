// Judges one function over many inputs.
#include "oracle/compare/never_run.h"
#include "oracle/compare/search.h"
#include "oracle/compare/witness.h"

// Boundary inputs often make a loop run for ever. So every input first gets a small share of the
// fuel, and only one that may show more gets all of it.
enum { QUICK_FUEL = 2000000, MAX_STARVED = 8 };
// Work is counted in steps, not seconds, so that a verdict does not depend on the machine.
enum {
  BYTES_A_STEP = 4,
  STEPS_A_RUN = 100,
  MAX_WORK = 50000000, // beyond it, a function gets only MIN_INPUTS: one of each kind
  MIN_INPUTS = 4,
  SEARCH_WORK = 20000000,
  SEARCH_PROPOSALS = 4000,
};

void judgement_free(Judgement *judgement) {
  text_free(&judgement->detail);
  text_free(&judgement->witness);
  text_free(&judgement->symptom);
  LIST_FREE(judgement->never_run);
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
  RunPair pair;
  const OracleOptions *options;
  Judgement *judgement;
  Verdict reason; // why some input was not judged; VERDICT_OK while all were
  Text reason_text;
  uint64_t fuel;       // the most that a run may get
  uint64_t work;       // in steps, for all runs so far
  LIST(Input) starved; // those that the quick fuel was not enough for
  // Only for a search:
  Search search;
  uint8_t *covered; // owned; by block id: what the judged runs reached
} Session;

static bool reached_more(const Session *session) {
  const Machine *source = &session->pair.oracle->source;
  for (size_t i = 0; session->covered && i < source->reached.count; i++)
    if (!session->covered[source->reached.items[i]])
      return true;
  return false;
}

static bool reached_all(const Session *session) {
  const Function *function = session->pair.source_entry;
  return !memchr(session->covered + function->first_block, 0, function->block_count);
}

static void note_run(Session *session) {
  const Machine *source = &session->pair.oracle->source;
  session->work += session->pair.source_steps + source->live_bytes / BYTES_A_STEP + STEPS_A_RUN;
  if (session->options->search)
    search_learn(&session->search, &session->pair.input, source);
}

// Returns whether it found a miscompile.
static bool tally(Session *session, Verdict verdict) {
  session->judgement->inputs_tried++;
  if (verdict_is_judged(verdict)) {
    session->judgement->inputs_judged++;
    const Machine *source = &session->pair.oracle->source;
    for (size_t i = 0; session->covered && i < source->reached.count; i++)
      session->covered[source->reached.items[i]] = 1;
  } else if (session->reason == VERDICT_OK || reason_rank(verdict) > reason_rank(session->reason)) {
    session->reason = verdict;
    text_clear(&session->reason_text);
    run_pair_describe_failure(&session->pair, &session->reason_text);
  }
  return verdict == VERDICT_MISCOMPILE;
}

// Where the source's fault may be the input's, tries again with roomier buffers.
static Verdict run_repairing(Session *session, Verdict (*run)(RunPair *)) {
  RunPair *pair = &session->pair;
  for (;;) {
    Verdict verdict = run(pair);
    note_run(session);
    if (verdict == VERDICT_OUT_OF_FUEL && session->starved.count < MAX_STARVED &&
        pair->fuel <= QUICK_FUEL && (!session->starved.count || reached_more(session)))
      LIST_PUSH(session->starved, pair->input);
    if (verdict != VERDICT_SOURCE_UB || !session->options->search || session->work > MAX_WORK ||
        !search_repair(&session->search, &pair->input, &pair->oracle->source))
      return verdict;
  }
}

static bool depends_on_input(const RunPair *pair) {
  return pair->source_entry->body.blocks->argument_count ||
         pair->oracle->observer.consulted_environment;
}

static Input numbered_input(const Session *session, unsigned number) {
  return (Input){
      .number = number, .model = session->pair.source_entry, .given = session->options->given};
}

static bool try_fixed_inputs(Session *session) {
  unsigned wanted = session->options->inputs, count = wanted ? wanted : ORACLE_INPUTS;
  for (unsigned i = 0; i < count && (i == 0 || depends_on_input(&session->pair)); i++) {
    if (!wanted && i >= MIN_INPUTS && session->work > MAX_WORK)
      break;
    session->pair.input = numbered_input(session, i);
    if (tally(session, run_repairing(session, run_pair_compare)))
      return true;
  }
  return false;
}

// A proposal counts as tried only when the source ends on it and reaches something new.
static bool try_searched_inputs(Session *session) {
  RunPair *pair = &session->pair;
  uint64_t limit = session->work + SEARCH_WORK;
  for (unsigned i = 0; i < SEARCH_PROPOSALS && session->work < limit && !reached_all(session);
       i++) {
    pair->input = search_propose(&session->search);
    Verdict verdict = run_pair_run_source(pair);
    if (verdict != VERDICT_OK && !reached_more(session)) {
      note_run(session);
      continue;
    }
    if (verdict != VERDICT_OK)
      verdict = run_repairing(session, run_pair_run_source);
    else
      note_run(session);
    if (verdict != VERDICT_OK || !reached_more(session))
      continue;
    verdict = run_pair_compare(pair);
    note_run(session);
    if (verdict_is_judged(verdict) && tally(session, verdict))
      return true;
  }
  return false;
}

static bool may_show_more(Session *session) {
  if (!session->options->search)
    return !session->judgement->inputs_judged;
  run_pair_run_source(&session->pair);
  return reached_more(session);
}

// Gives all the fuel to inputs that may show more, until it is not enough for one. When every input
// was starved, that holds for one of each kind.
static bool feed_starved(Session *session) {
  RunPair *pair = &session->pair;
  Judgement *judgement = session->judgement;
  uint64_t quick = pair->fuel, limit = session->work + session->fuel / 2;
  size_t owed = judgement->inputs_judged || !session->options->search ? 0 : MIN_INPUTS;
  for (size_t i = 0; i < session->starved.count && quick < session->fuel && session->work < limit;
       i++) {
    pair->input = session->starved.items[i];
    pair->fuel = quick;
    if (i >= owed && !may_show_more(session))
      continue;
    pair->fuel = session->fuel;
    Verdict verdict = run_repairing(session, run_pair_compare);
    if (verdict == VERDICT_OUT_OF_FUEL)
      break;
    // As a rule it was tried before, and is not to count twice.
    if (judgement->inputs_tried > judgement->inputs_judged)
      judgement->inputs_tried--;
    if (!judgement->inputs_judged && verdict == VERDICT_SOURCE_UB &&
        session->reason == VERDICT_OUT_OF_FUEL)
      session->reason = VERDICT_OK;
    if (tally(session, verdict))
      return true;
  }
  return false;
}

// Small sizes leave most of a static array untouched.
static bool try_full_size(Session *session) {
  RunPair *pair = &session->pair;
  pair->input = numbered_input(session, 0);
  pair->fuel = session->fuel / 2;
  if (!search_full_size(&session->search, &pair->input))
    return false;
  Verdict verdict = run_pair_compare(pair);
  return verdict_is_judged(verdict) && tally(session, verdict);
}

static bool find_miscompile(Session *session) {
  session->pair.fuel = session->fuel < QUICK_FUEL ? session->fuel : QUICK_FUEL;
  if (try_fixed_inputs(session))
    return true;
  bool searches = session->options->search && depends_on_input(&session->pair);
  return (searches && try_searched_inputs(session)) || feed_starved(session) ||
         (searches && try_full_size(session));
}

static unsigned result_blemishes(const Observer *observer) {
  const Event *end = &observer->events.items[observer->events.count - 1];
  for (const Value *value = end->values; value < end->values + end->value_count; value++)
    for (uint32_t i = 0; i < value->type->cells; i++)
      if (value->cells[i].taint == TAINT_UNDEF || value->cells[i].taint >= TAINT_DOUBTFUL)
        return BLEMISH_UNDEFINED_RESULT;
  return 0;
}

static unsigned find_blemishes(Session *session) {
  unsigned blemishes =
      session->pair.oracle->observer.refinement.lost_undef ? BLEMISH_UNDEFINED_RESULT : 0;
  session->pair.fuel = session->fuel < QUICK_FUEL ? session->fuel : QUICK_FUEL;
  for (unsigned i = 0; i < ORACLE_INPUTS && (i == 0 || depends_on_input(&session->pair)); i++) {
    session->pair.input = numbered_input(session, i);
    Verdict verdict = run_pair_run_source(&session->pair);
    if (verdict == VERDICT_OK)
      blemishes |= result_blemishes(&session->pair.oracle->observer);
    blemishes |= verdict == VERDICT_SOURCE_UB ? BLEMISH_UB : 0;
  }
  return blemishes;
}

static void begin_search(Session *session) {
  const RunPair *pair = &session->pair;
  session->search = search_begin(pair->before, pair->source_entry);
  session->covered = xcalloc(pair->before->block_count, 1);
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
  judgement->harm = HARM_UNKNOWN;
  judgement->never_run.count = 0;
  Session session = {.judgement = judgement,
                     .options = options,
                     .fuel = options->fuel ? options->fuel : ORACLE_FUEL,
                     .pair = {.oracle = oracle,
                              .before = before,
                              .after = after,
                              .source_entry = program_find_function(before, function),
                              .target_entry = program_find_function(after, function),
                              .distinct_arguments = options->distinct_arguments,
                              .unchanged = options->unchanged,
                              .explain = options->explain}};
  const char *obstacle = why_incomparable(session.pair.source_entry, session.pair.target_entry);
  if (obstacle) {
    judgement->verdict = VERDICT_UNSUPPORTED;
    text_puts(&judgement->detail, obstacle);
    return;
  }
  if (options->search)
    begin_search(&session);
  if (find_miscompile(&session)) {
    judgement->verdict = VERDICT_MISCOMPILE;
    judgement->input = session.pair.input;
    witness_write(&session.pair, judgement);
    judgement->blemishes = options->audit ? find_blemishes(&session) : 0;
  } else {
    sum_up(&session, judgement);
  }
  if (options->search && judgement->verdict == VERDICT_OK && !reached_all(&session) &&
      program_changed(before, after, function))
    never_run_list(session.pair.source_entry, session.pair.target_entry, session.covered,
                   judgement);
  search_free(&session.search);
  free(session.covered);
  LIST_FREE(session.starved);
  text_free(&session.reason_text);
}
