#include "generators/core/loops.h"

#include <mlir-c/AffineExpr.h>
#include <mlir-c/AffineMap.h>

enum { MAX_TRIPS = 4, MAX_DEPTH = 2 };

static const Feature feature_steps = {
    .name = "loop-steps", .summary = "scf loops with steps above one", .percent = 50};
static const Feature feature_negative = {
    .name = "negative-ranges", .summary = "scf loops that start below zero", .percent = 40};
static const Feature feature_symbolic = {
    .name = "symbolic-ranges", .summary = "scf loops whose range depends on data", .percent = 50};
static const Feature feature_empty = {
    .name = "empty-ranges", .summary = "scf loops that end before they start", .percent = 30};
static const Feature feature_narrow = {
    .name = "integer-counters", .summary = "counters of 8, 32 and 64 bits", .percent = 30};
static const Feature feature_scaled = {.name = "scaled-counters",
                                       .summary = "counters used only in one sum or product",
                                       .percent = 30};
static const Feature feature_tiled = {
    .name = "tiled-ranges", .summary = "scf loops that end at an affine.min", .percent = 20};
const Feature *const loop_switch_features[] = {
    &feature_steps,  &feature_negative, &feature_symbolic, &feature_empty,
    &feature_narrow, &feature_scaled,   &feature_tiled,    NULL};

// The least of the constant and the first operand, less the second if there is one.
static GenValue minimum(Gen *gen, int64_t constant, const GenValues *operands) {
  MlirContext context = gen->builder.context;
  MlirAffineExpr results[] = {mlirAffineConstantExprGet(context, constant),
                              mlirAffineDimExprGet(context, 0)};
  if (operands->count > 1)
    results[1] = mlirAffineAddExprGet(results[1],
                                      mlirAffineMulExprGet(mlirAffineDimExprGet(context, 1),
                                                           mlirAffineConstantExprGet(context, -1)));
  Draft draft;
  draft_begin(&draft, "affine.min");
  draft_operands(&draft, operands);
  draft_attr(&gen->builder, &draft, "map",
             mlirAffineMapAttrGet(mlirAffineMapGet(context, operands->count, 0, 2, results)));
  return draft_finish_value(&gen->builder, &draft, gen->builder.index);
}

// A value from `least` to `least + more`.
static void set_part(Gen *gen, GenRange *range, unsigned part, const GenType *type, int least,
                     unsigned more) {
  range->stated[part] = more ? mlirShapedTypeGetDynamicSize() : least;
  range->values[part] = more ? gen_bounded(gen, type, more + 1) : gen_constant(gen, type, least);
  if (more && least)
    range->values[part] = gen_add(gen, range->values[part], gen_constant(gen, type, least));
}

GenRange gen_pick_range(Gen *gen, const GenType *type, unsigned most_trips) {
  int step = gen_uses(gen, &feature_steps, 55) ? gen_between(gen, 2, 4) : 1;
  int most = step * (int)most_trips < RANGE_SPAN ? step * (int)most_trips : RANGE_SPAN;
  int span = most - (int)gen_below(gen, (unsigned)most);
  GenRange range = {.trips = (unsigned)((span + step - 1) / step)};
  if (gen_uses(gen, &feature_negative, 40))
    range.first = -gen_between(gen, 1, 5);
  else if (gen_chance(gen, 25))
    range.first = gen_between(gen, 1, 3);
  set_part(gen, &range, RANGE_LOWER, type, range.first, gen_uses(gen, &feature_symbolic, 12));
  if (gen_uses(gen, &feature_empty, 15)) {
    set_part(gen, &range, RANGE_UPPER, type, range.first - (int)gen_below(gen, 3), 0);
  } else if (type->kind == KIND_INDEX && gen_uses(gen, &feature_tiled, 35)) {
    set_part(gen, &range, RANGE_UPPER, type, range.first, (unsigned)span + 2);
    range.values[RANGE_UPPER] =
        minimum(gen, range.first + span, &(GenValues){1, {range.values[RANGE_UPPER]}});
  } else {
    int slack = gen_uses(gen, &feature_symbolic, 35) ? span : 0;
    set_part(gen, &range, RANGE_UPPER, type, range.first + span - slack, (unsigned)slack);
  }
  set_part(gen, &range, RANGE_STEP, type, step, gen_uses(gen, &feature_symbolic, 10));
  return range;
}

static const GenType *pick_counter_type(Gen *gen) {
  static const unsigned widths[] = {32, 64, 8};
  return gen_uses(gen, &feature_narrow, 45)
             ? build_integer_type(&gen->builder, widths[gen_below(gen, COUNT_OF(widths))])
             : gen->builder.index;
}

static GenLoop open_for(Gen *gen, const GenRange *range, const GenValues *initial) {
  Draft draft;
  draft_begin(&draft, "scf.for");
  for (unsigned part = 0; part < RANGE_PARTS; part++)
    draft_operand(&draft, range->values[part]);
  return gen_open_bare_loop(gen, &draft, "scf.yield", range->values[RANGE_STEP].type, initial,
                            range->trips);
}

// Sums and products with constants of either sign, or with a value from outside the loop.
static GenValue scale(Gen *gen, GenValue counter, GenValue outside) {
  for (int left = gen_between(gen, 1, 2); left > 0; left--) {
    GenValue other =
        gen_chance(gen, 20) ? outside : gen_constant(gen, counter.type, gen_between(gen, -3, 5));
    const char *name = gen_chance(gen, 50) ? "arith.muli" : "arith.addi";
    counter = gen_chance(gen, 25) ? build_binary(&gen->builder, name, other, counter)
                                  : build_binary(&gen->builder, name, counter, other);
  }
  return counter;
}

// What is left of a tile, as tiling computes it. The tile is nearly always as long as the step.
static GenValue tile_length(Gen *gen, GenValue counter, const GenRange *range) {
  int64_t step = range->stated[RANGE_STEP];
  return minimum(gen, step > 0 && !gen_chance(gen, 15) ? step : gen_between(gen, 1, 4),
                 &(GenValues){2, {range->values[RANGE_UPPER], counter}});
}

static void use_counter(Gen *gen, GenValue counter, const GenRange *range) {
  if (gen_uses(gen, &feature_scaled, 70))
    counter = scale(gen, counter, range->values[RANGE_UPPER]);
  else if (counter.type->kind == KIND_INDEX && gen_uses(gen, &feature_tiled, 70))
    counter = tile_length(gen, counter, range);
  gen_observe(gen, counter);
}

// One loop, or a perfect nest whose inner loop carries what the outer one does.
static bool emit_ranged_loops(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget, MAX_TRIPS))
    return false;
  unsigned depth = 1;
  if (gen_can_nest(gen, budget, MAX_TRIPS * MAX_TRIPS) && gen_chance(gen, 30))
    depth = MAX_DEPTH;
  const GenType *type = pick_counter_type(gen);
  GenRange ranges[MAX_DEPTH];
  GenLoop loops[MAX_DEPTH];
  for (unsigned i = 0; i < depth; i++)
    ranges[i] = gen_pick_range(gen, type, MAX_TRIPS);
  GenTypes carried = gen_pick_carried(gen);
  GenValues values = gen_fresh_all(gen, &carried);
  for (unsigned i = 0; i < depth; i++) {
    loops[i] = open_for(gen, &ranges[i], &values);
    values = loops[i].carried;
  }
  for (unsigned i = 0; i < depth; i++)
    use_counter(gen, loops[i].counter, &ranges[i]);
  gen_observe_all(gen, &values);
  gen_statements(gen, gen_share(gen, budget / 2));
  gen_close_region(gen, &loops[depth - 1].nest);
  for (unsigned i = depth - 1; i > 0; i--)
    gen_yield(gen, &loops[i - 1].nest, &loops[i].results);
  gen_observe_all(gen, &loops[0].results);
  return true;
}

// The first region only tests the counter, as in what a front end makes of a `for`.
static bool emit_counted_while(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget, MAX_TRIPS))
    return false;
  GenRange range = gen_pick_range(gen, pick_counter_type(gen), MAX_TRIPS);
  RegionPlan plan = {.yields = gen_pick_carried(gen), .trips = range.trips};
  GenValues initial = {1, {range.values[RANGE_LOWER]}};
  for (unsigned i = 0; i < plan.yields.count; i++)
    build_push_value(&initial, gen_fresh(gen, plan.yields.items[i]));
  Draft draft;
  draft_begin(&draft, "scf.while");
  draft_operands(&draft, &initial);
  draft.results = plan.parameters = build_types_of(&initial);
  draft.region_count = 2;
  MlirOperation op = draft_finish(&gen->builder, &draft);

  plan.terminator = "scf.condition";
  GenNest nest = gen_open_region(gen, op, 0, &plan);
  GenValue counter = nest.arguments.items[0], upper = range.values[RANGE_UPPER];
  GenValues values = {1,
                      {gen_chance(gen, 30) ? gen_compare(gen, COMPARE_SGT, upper, counter)
                                           : gen_compare(gen, COMPARE_SLT, counter, upper)}};
  for (unsigned i = 0; i < nest.arguments.count; i++)
    build_push_value(&values, nest.arguments.items[i]);
  gen_yield(gen, &nest, &values);

  plan.terminator = "scf.yield";
  nest = gen_open_region(gen, op, 1, &plan);
  gen_observe_all(gen, &nest.arguments);
  gen_statements(gen, gen_share(gen, budget / 2));
  counter = gen_add(gen, nest.arguments.items[0], range.values[RANGE_STEP]);
  gen_exit_region(gen, &(GenValues){1, {counter}});
  gen_leave_region(gen, &nest);
  values = build_results(op, &plan.parameters);
  for (unsigned i = gen_chance(gen, 50); i < values.count; i++)
    gen_observe(gen, values.items[i]);
  return true;
}

static const Feature feature_ranged = {"ranged-loops", "scf.for over any range, and nests of it", 8,
                                       8, emit_ranged_loops};
static const Feature feature_whiles = {"counted-whiles", "scf.while that counts to a bound", 5, 6,
                                       emit_counted_while};
const Feature *const loop_features[] = {&feature_ranged, &feature_whiles, NULL};
