// Lists of statements, and the regions that hold them.
#include "generators/core/core.h"

enum { MAX_NESTING = 5, MIN_COMPOUND_BUDGET = 5, MAX_COMPOUND_BUDGET = 120, ATTEMPTS = 3 };

bool gen_has(const Gen *gen, const Feature *feature) {
  for (size_t i = 0; i < gen->enabled.count; i++)
    if (gen->enabled.items[i] == feature)
      return true;
  return false;
}

bool gen_uses(Gen *gen, const Feature *feature, unsigned percent) {
  return gen_has(gen, feature) && gen_chance(gen, percent);
}

static const Feature *pick_statement(Gen *gen) {
  unsigned ticket = gen_below(gen, PICK_BOUND) * gen->total_weight;
  // One byte alone would skip some statements.
  if (gen->total_weight > PICK_BOUND)
    ticket += gen_below(gen, PICK_BOUND / 2) * gen->total_weight / (PICK_BOUND / 2);
  ticket /= PICK_BOUND;
  const Feature **row = gen->statements.items;
  for (; ticket >= (*row)->weight; row++)
    ticket -= (*row)->weight;
  return *row;
}

static void emit_statement(Gen *gen, unsigned budget) {
  for (unsigned i = 0; i < ATTEMPTS; i++)
    if (pick_statement(gen)->emit(gen, budget))
      return;
  gen->profile->basics[0]->emit(gen, budget);
}

void gen_statements(Gen *gen, unsigned budget) {
  size_t end = gen->builder.op_count + budget;
  gen->frame.nesting++;
  if (gen->frame.depth && budget >= MIN_COMPOUND_BUDGET &&
      gen_uses(gen, &feature_late_allocation, 30))
    gen_new_slot(gen);
  for (;;) {
    size_t span = choices_open_span(&gen->choices);
    bool more = choices_more(&gen->choices, gen->builder.op_count < end);
    if (more)
      emit_statement(gen, (unsigned)(end - gen->builder.op_count));
    choices_close_span(&gen->choices, span);
    if (!more)
      break;
  }
  gen->choices.spans.count--; // the list's end is no statement
  gen->frame.nesting--;
}

bool gen_can_nest(const Gen *gen, unsigned budget, unsigned trips) {
  return budget >= MIN_COMPOUND_BUDGET && gen->frame.nesting < MAX_NESTING &&
         (trips <= 1 || gen->frame.trips * trips <= gen->profile->trip_limit);
}

unsigned gen_share(Gen *gen, unsigned budget) {
  if (budget > MAX_COMPOUND_BUDGET)
    budget = MAX_COMPOUND_BUDGET;
  return 1 + budget * (unsigned)gen_between(gen, 1, 6) / 8;
}

GenNest gen_open_region(Gen *gen, MlirOperation op, unsigned index, const RegionPlan *plan) {
  GenNest nest = {
      .outer_block = gen->builder.block, .outer_frame = gen->frame, .outer_scope = gen->scope};
  gen->builder.block = build_block(&gen->builder, &plan->parameters, &nest.arguments);
  mlirRegionAppendOwnedBlock(mlirOperationGetRegion(op, index), gen->builder.block);
  GenFrame *frame = &gen->frame;
  frame->terminator = plan->terminator;
  frame->yields = plan->yields;
  frame->multi_block = plan->multi_block;
  frame->depth++;
  frame->lifetime++;
  frame->trips *= plan->trips ? plan->trips : 1;
  frame->first_pending = gen->pending.count;
  frame->outer_slots = gen->scope.slots;
  return nest;
}

void gen_exit_region(Gen *gen, const GenValues *leading) {
  gen_drain_slots(gen, gen->frame.outer_slots);
  GenValues yielded = gen_fresh_all(gen, &gen->frame.yields);
  gen_flush(gen);
  Draft draft;
  draft_begin(&draft, gen->frame.terminator);
  if (leading)
    draft_operands(&draft, leading);
  if (gen->frame.depth == 0)
    draft_operand(&draft, gen->profile->load(gen, gen->function.digest, 0));
  draft_operands(&draft, &yielded);
  draft_finish(&gen->builder, &draft);
}

void gen_leave_region(Gen *gen, const GenNest *nest) {
  gen->builder.block = nest->outer_block;
  gen->frame = nest->outer_frame;
  gen->scope = nest->outer_scope;
}

void gen_close_region(Gen *gen, const GenNest *nest) {
  gen_exit_region(gen, NULL);
  gen_leave_region(gen, nest);
}

static void fill_alternatives(Gen *gen, Draft *draft, const RegionPlan *plan, unsigned count,
                              unsigned budget) {
  unsigned share = gen_share(gen, budget);
  draft->results = plan->yields;
  MlirOperation op = draft_finish(&gen->builder, draft);
  for (unsigned i = 0; i < count; i++) {
    GenNest nest = gen_open_region(gen, op, i, plan);
    gen_statements(gen, (share + count - 1) / count);
    gen_close_region(gen, &nest);
  }
  GenValues results = build_results(op, &plan->yields);
  gen_observe_all(gen, &results);
}

void gen_fill_regions(Gen *gen, Draft *draft, RegionPlan plan, unsigned budget) {
  plan.yields = gen_pick_carried(gen);
  fill_alternatives(gen, draft, &plan, draft->region_count, budget);
}

void gen_fill_conditional(Gen *gen, Draft *draft, const char *terminator, unsigned budget) {
  RegionPlan plan = {.terminator = terminator, .yields = gen_pick_carried(gen)};
  draft->region_count = 2;
  fill_alternatives(gen, draft, &plan, plan.yields.count || gen_chance(gen, 50) ? 2 : 1, budget);
}

GenValue gen_isolated_statements(Gen *gen, unsigned budget) {
  GenNest outer = {
      .outer_block = gen->builder.block, .outer_frame = gen->frame, .outer_scope = gen->scope};
  GenSlot *outer_digest = gen->function.digest;
  gen->frame.is_isolated = true;
  gen->frame.first_pending = gen->pending.count;
  gen->scope.slots = NULL;
  gen->function.digest = gen_hidden_slot(gen, gen_constant(gen, gen->builder.i64, 0));
  gen_statements(gen, budget);
  gen_drain_slots(gen, NULL);
  gen_flush(gen);
  GenValue word = gen->profile->load(gen, gen->function.digest, 0);
  gen->function.digest = outer_digest;
  gen_leave_region(gen, &outer);
  return word;
}
