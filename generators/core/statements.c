// Lists of statements, and the regions that hold them.
#include "generators/core/core.h"

enum { MAX_NESTING = 5, MIN_COMPOUND_BUDGET = 5, MAX_COMPOUND_BUDGET = 120, ATTEMPTS = 3 };

enum { SMALL_REGION_BUDGET = 12 };

const Feature feature_swapped_carries = {
    .name = "swapped-carries",
    .summary = "carried values handed on unchanged: swapped, kept or forwarded twice",
    .percent = 20};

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
  frame->arguments = gen_has(gen, &feature_swapped_carries)
                         ? arena_copy(&gen->arena, &nest.arguments, sizeof nest.arguments)
                         : NULL;
  return nest;
}

static GenValue pick_yield(Gen *gen, const GenType *type) {
  const GenValues *arguments = gen->frame.arguments;
  GenValues alike = {0};
  for (unsigned i = 0; arguments && i < arguments->count; i++)
    if (arguments->items[i].type == type)
      build_push_value(&alike, arguments->items[i]);
  return alike.count && gen_chance(gen, 50) ? alike.items[gen_below(gen, alike.count)]
                                            : gen_fresh(gen, type);
}

void gen_exit_region(Gen *gen, const GenValues *leading) {
  gen_drain_slots(gen, gen->frame.outer_slots);
  GenValues yielded = {0};
  for (unsigned i = 0; i < gen->frame.yields.count; i++)
    build_push_value(&yielded, pick_yield(gen, gen->frame.yields.items[i]));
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

void gen_yield(Gen *gen, const GenNest *nest, const GenValues *values) {
  gen->frame.yields.count = 0;
  gen_exit_region(gen, values);
  gen_leave_region(gen, nest);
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

// Other compound statements need a budget that a block of a graph, or a region, rarely has.
static bool emit_small_region(Gen *gen, unsigned budget) {
  (void)budget;
  const Feature *kinds[FEATURE_BITS];
  unsigned count = 0;
  for (const Feature *const *const *group = gen->profile->regions; *group; group++)
    for (const Feature *const *kind = *group; *kind; kind++)
      if (gen_has(gen, *kind))
        kinds[count++] = *kind;
  return count && kinds[gen_below(gen, count)]->emit(gen, SMALL_REGION_BUDGET);
}
static const Feature feature_small_regions = {
    "small-regions", "the program's kinds of region in any block, and in each other", 15, 6,
    emit_small_region};

const Feature *const region_features[] = {&feature_swapped_carries, &feature_many_results,
                                          &feature_small_regions, NULL};
