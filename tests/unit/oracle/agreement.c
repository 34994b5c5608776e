#include "tests/unit/oracle/agreement.h"

#include "oracle/compare/prove.h"
#include "oracle/interp/scenario.h"
#include "oracle/smt/counterexample.h"
#include "oracle/smt/write_log.h"
#include "support/ir.h"

#include <math.h>

enum {
  BOUND = 8,
  FUEL = 1000000,
  SECONDS = 20,
  MEGABYTES = 1024,
  MOST_STEPS = 20000,
  SEEN_BYTES = 24
};

typedef struct {
  RunPair pair;
  Attempt attempt;
  Model model;
  Rng rng;
  Text *why;
  LIST(Word) bytes; // SEEN_BYTES for each argument at each return
} Check;

static Bits random_bits(Rng *rng, unsigned width) {
  Bits high = rng_next(rng);
  uint64_t style = rng_below(rng, 8);
  return style < 5    ? rng_below(rng, 6)
         : style == 5 ? bits_sign(width) - rng_below(rng, 2)
                      : high << 64 | rng_next(rng);
}

// Places, and pointers that memory holds, are left to the solver. Null when an op has no one value.
static Term fix_input(Check *check, bool fixes_all) {
  World *world = &check->attempt.world;
  Term goal = bv_and(world->assumed, world->tame);
  uint64_t salt = rng_next(&check->rng);
  for (size_t id = 0, count = world->terms.all.count; id < count; id++) {
    Term term = world->terms.all.items[id];
    UnknownKind kind = (UnknownKind)(term->value >> 64);
    if (term->op == BV_FLOAT) // so that the solver computes it
      goal = bv_and(goal, bv_eq(term, encoder_unknown(&check->attempt.source, UNKNOWN_PLACE, id + 2,
                                                      term->width, NULL)));
    if (term->op != BV_UNKNOWN)
      continue;
    if (kind == UNKNOWN_FLOAT && !(term->value & 0xffff0000))
      return NULL;
    bool is_number = kind == UNKNOWN_ARGUMENT && term->width != 40;
    if (is_number && (fixes_all || term->width > 1))
      goal = bv_and(goal, bv_equals(term, random_bits(&check->rng, term->width)));
    if (kind == UNKNOWN_BYTE && fixes_all && world->entries[0]->body.blocks->argument_count) {
      Term place = bv_add(bv_extract(term->operands[2], 0, 8),
                          bv_times(bv_extract(term->operands[1], 0, 8), 7));
      goal = bv_and(goal, bv_eq(term, bv_plus(bv_times(place, 37), (int64_t)(salt & 0xff))));
    }
    if (kind == UNKNOWN_WROTE)
      goal = bv_but(goal, term);
  }
  for (size_t i = 0; i < world->sizes.count; i++)
    goal = bv_and(goal, fixes_all ? bv_equals(world->sizes.items[i], rng_below(&check->rng, BOUND))
                                  : bv_between(world->sizes.items[i], 0, BOUND));
  return goal;
}

static bool holds(const Check *check, Term term) {
  return model_value(&check->model, term) != 0;
}

// Where the interpreter knows a bit, the encoding must have it, unless that is in doubt.
static bool cell_agrees(const Check *check, const Cell *cell, const Scalar *scalar) {
  const Model *model = &check->model;
  if (holds(check, scalar->doubt) || cell->taint == TAINT_DOUBTFUL)
    return true;
  if (cell->taint == TAINT_POISON || holds(check, scalar->poison))
    return cell->taint == TAINT_POISON && holds(check, scalar->poison);
  if (cell->taint == TAINT_ADDRESS)
    return holds(check, scalar->object) || !bv_is_constant(scalar->bits);
  Bits wrong = (model_value(model, scalar->bits) ^ cell->bits) | model_value(model, scalar->undef) |
               model_value(model, scalar->open);
  return !(wrong & ~cell->unknown);
}

static Agreement disagree(Check *check, const char *what, const Instr *site, const Cell *cell,
                          const Scalar *scalar) {
  text_printf(check->why,
              "%s at line %u: the interpreter has %lx with taint %d, and the encoding %lx, undef "
              "%lx, poison %d",
              what, site ? ir_location_line(site->location) : 0, (uint64_t)cell->bits, cell->taint,
              (uint64_t)model_value(&check->model, scalar->bits),
              (uint64_t)model_value(&check->model, scalar->undef), holds(check, scalar->poison));
  return DISAGREES;
}

static bool is_compared(const char *kind) {
  return string_starts_with(kind, "a call") || string_equal(kind, "the return");
}

static Agreement compare_memory(Check *check, const Word *bytes) {
  const Scenario *scenario = check->pair.input.scenario;
  const Machine *machine = &check->pair.oracle->source;
  uint32_t first = 1 + machine->program->global_count + machine->program->addressed_count;
  for (uint32_t i = 0; i < check->pair.source_entry->body.blocks->argument_count; i++) {
    const Cell *base = scenario->values[i].cells;
    if (!base->object || scenario->objects[base->object - 1].global)
      continue;
    const Object *object =
        memory_object(machine, first + scenario->objects[base->object - 1].buffer);
    for (uint64_t at = 0; at < SEEN_BYTES && base->bits + at < object->bytes.size; at++) {
      Cell cell = bytes_at(&object->bytes, (uint64_t)base->bits + at);
      Scalar scalar = word_to_scalar(&bytes[i * SEEN_BYTES + at]);
      if (scalar.doubt->id < check->model.count && scalar.poison->id < check->model.count &&
          !cell_agrees(check, &cell, &scalar))
        return disagree(check, "an argument's buffer", NULL, &cell, &scalar);
    }
  }
  return AGREES;
}

static Agreement compare_effects(Check *check) {
  const Encoder *source = &check->attempt.source;
  const Observer *observer = &check->pair.oracle->observer;
  const Event *event = observer->events.items, *end = event + observer->events.count;
  for (size_t i = 0; i < source->effects.count; i++) {
    const Effect *effect = &source->effects.items[i];
    if (!holds(check, effect->state.guard) || !is_compared(effect->kind))
      continue;
    while (event < end && !is_compared(event->kind))
      event++;
    if (event == end || !string_starts_with(event->kind, effect->kind)) {
      text_printf(check->why, "only the encoding has %s", effect->kind);
      return DISAGREES;
    }
    for (uint32_t j = 0; j < effect->value_count && j < event->value_count; j++)
      for (uint32_t k = 0; k < effect->registers[j].type->cells &&
                           event->values[j].type == effect->registers[j].type &&
                           event->values[j].type->kind != TYPE_MEMREF;
           k++)
        if (!cell_agrees(check, &event->values[j].cells[k], &effect->values[j][k]))
          return disagree(check, effect->kind, effect->site, &event->values[j].cells[k],
                          &effect->values[j][k]);
    event++;
    if (i + 1 == source->effects.count)
      return compare_memory(check, check->bytes.items);
  }
  return AGREES;
}

static void read_buffers(Check *check) {
  Encoder *source = &check->attempt.source;
  const WriteLog *memory = source->effects.items[source->effects.count - 1].state.memory;
  const Block *entry = check->pair.source_entry->body.blocks;
  for (uint32_t i = 0; i < entry->argument_count; i++) {
    Scalars base = source->arguments[i];
    bool has_buffer = entry->arguments[i].type->cells && !bv_never(base->object);
    for (unsigned at = 0; at < SEEN_BYTES; at++) {
      Word byte = has_buffer ? write_log_read(source, memory,
                                              (Spot){base->object, bv_plus(base->bits, at), 1}, 1)
                             : word_of(encoder_word(source, 0));
      word_to_scalar(&byte); // its terms must be older than the model
      LIST_PUSH(check->bytes, byte);
    }
  }
}

static Agreement compare_run(Check *check) {
  const Encoder *source = &check->attempt.source;
  attempt_encode(&check->attempt, (Bounds){BOUND, BOUND, false});
  read_buffers(check);
  SolverAnswer answer = SOLVER_NEVER;
  for (int fixes_all = true; fixes_all >= 0 && answer == SOLVER_NEVER; fixes_all--) {
    Term goal = fix_input(check, fixes_all);
    answer = goal ? solver_ask(&(Question){goal, false, SECONDS, MEGABYTES}, &check->model)
                  : SOLVER_FAILED;
  }
  if (answer != SOLVER_FOUND || holds(check, source->lost) || holds(check, source->cut))
    return NOT_COMPARED;
  arena_reset(&check->pair.oracle->scenarios);
  check->pair.input =
      counterexample_input(&check->attempt, &check->model, &check->pair.oracle->scenarios);
  Verdict verdict = run_pair_run_source(&check->pair);
  if (verdict != VERDICT_OK && verdict != VERDICT_SOURCE_UB)
    return NOT_COMPARED;
  if (holds(check, source->undefined) == (verdict == VERDICT_SOURCE_UB))
    return verdict == VERDICT_OK ? compare_effects(check) : AGREES;
  text_printf(check->why, "only the %s has undefined behaviour ",
              verdict == VERDICT_OK ? "encoding" : "interpreter");
  if (verdict != VERDICT_OK)
    run_pair_describe_failure(&check->pair, check->why);
  return DISAGREES;
}

static Agreement compare_verdict(Check *check) {
  Attempt *attempt = &check->attempt;
  attempt_encode(attempt, (Bounds){BOUND, BOUND, false});
  Term is_unproved = bv_or(bv_or(attempt->inexact, attempt->source.cut), attempt->wrong);
  SolverAnswer answer = solver_ask(
      &(Question){bv_and(attempt->defined, is_unproved), true, SECONDS, MEGABYTES}, NULL);
  return answer == SOLVER_NEVER ? DISAGREES : answer == SOLVER_FOUND ? AGREES : NOT_COMPARED;
}

static Agreement protect(Check *check, Agreement (*compare)(Check *)) {
  if (setjmp(check->attempt.world.on_stop))
    return NOT_COMPARED;
  return compare(check);
}

static Agreement perform(Check *check, const char *function, Agreement (*compare)(Check *)) {
  RunPair *pair = &check->pair;
  pair->fuel = FUEL;
  pair->source_entry = program_find_function(pair->before, function);
  pair->target_entry = program_find_function(pair->after, function);
  if (pair->source_entry->signature.ptr != pair->target_entry->signature.ptr)
    return NOT_COMPARED;
  check->attempt = prove_attempt(pair);
  attempt_begin(&check->attempt, pair->distinct_arguments, INFINITY, MEGABYTES);
  check->attempt.world.terms.most = MOST_STEPS;
  Agreement agreement = protect(check, compare);
  attempt_free(&check->attempt);
  LIST_FREE(check->model);
  LIST_FREE(check->bytes);
  return agreement;
}

Agreement agreement_on_run(Oracle *oracle, const Program *program, const char *function,
                           uint64_t seed, Text *why) {
  Check check = {
      .pair = {.oracle = oracle, .before = program, .after = program}, .rng = {seed}, .why = why};
  return perform(&check, function, compare_run);
}

Agreement agreement_on_miscompile(Oracle *oracle, const Program *before, const Program *after,
                                  const char *function, bool distinct_arguments) {
  Check check = {.pair = {.oracle = oracle,
                          .before = before,
                          .after = after,
                          .distinct_arguments = distinct_arguments}};
  return perform(&check, function, compare_verdict);
}
