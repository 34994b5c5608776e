// FIR's structured control flow.
#include "generators/core/standard.h"
#include "generators/fir/features.h"

enum { MAX_TRIPS = 3 };

static bool emit_if(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget, 1))
    return false;
  Draft draft;
  draft_begin(&draft, "fir.if");
  draft_operand(&draft, gen_condition(gen));
  gen_fill_conditional(gen, &draft, "fir.result", budget);
  return true;
}

// Both bounds are inclusive, so an end of 0 makes the loop empty.
static void draft_bounds(Gen *gen, Draft *draft) {
  const GenType *index = gen->builder.index;
  GenValue one = gen_constant(gen, index, 1);
  GenValue end = gen_chance(gen, 40) ? gen_bounded(gen, index, MAX_TRIPS + 1)
                                     : gen_constant(gen, index, gen_below(gen, MAX_TRIPS + 1));
  int step = gen_chance(gen, 20) ? 2 : 1;
  bool descends = gen_chance(gen, 20);
  draft_operand(draft, descends ? end : one);
  draft_operand(draft, descends ? one : end);
  draft_operand(draft, gen_constant(gen, index, descends ? -step : step));
}

static bool emit_do_loop(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget, MAX_TRIPS))
    return false;
  Draft draft;
  draft_begin(&draft, "fir.do_loop");
  draft_bounds(gen, &draft);
  GenTypes carried = gen_pick_carried(gen);
  draft_segments(&gen->builder, &draft, 5, (int32_t[]){1, 1, 1, 0, (int32_t)carried.count});
  GenLoop loop = gen_open_loop(gen, &draft, "fir.result", &carried, MAX_TRIPS);
  gen_statements(gen, gen_share(gen, budget));
  gen_close_loop(gen, &loop);
  return true;
}

// The first carried value says whether to go on.
static bool emit_iterate_while(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget, MAX_TRIPS))
    return false;
  Draft draft;
  draft_begin(&draft, "fir.iterate_while");
  draft_bounds(gen, &draft);
  GenTypes carried = {1, {gen->builder.i1}}, others = gen_pick_carried(gen);
  for (unsigned i = 0; i < others.count; i++)
    build_push_type(&carried, others.items[i]);
  GenLoop loop = gen_open_loop(gen, &draft, "fir.result", &carried, MAX_TRIPS);
  gen_statements(gen, gen_share(gen, budget));
  gen_close_loop(gen, &loop);
  return true;
}

static const Feature feature_if = {"fir-if", "fir.if, with and without else", 35, 4, emit_if};
static const Feature feature_do_loop = {"fir-do-loop", "fir.do_loop, perhaps empty or descending",
                                        30, 4, emit_do_loop};
static const Feature feature_iterate_while = {"fir-iterate-while", "fir.iterate_while", 15, 3,
                                              emit_iterate_while};
const Feature *const fir_flow_features[] = {&feature_if, &feature_do_loop, &feature_iterate_while,
                                            NULL};
