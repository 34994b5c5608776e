#include "generators/core/standard.h"

enum { MAX_TRIPS = 3 };

static GenValue splat(Gen *gen, GenValue scalar, const GenType *vector) {
  return build_unary(&gen->builder, "vector.broadcast", scalar, vector);
}

static GenValue sum_lanes(Gen *gen, GenValue integers) {
  Draft draft;
  draft_begin(&draft, "vector.reduction");
  draft_operand(&draft, integers);
  draft_attr(&gen->builder, &draft, "kind", build_parsed_attr(&gen->builder, "#vector.kind<add>"));
  return draft_finish_value(&gen->builder, &draft, integers.type->element);
}

static MlirOperation function(Gen *gen, const char *name, const GenTypes *parameters,
                              const GenTypes *results, bool is_public) {
  Builder *builder = &gen->builder;
  Draft draft;
  draft_begin(&draft, "func.func");
  draft_attr(builder, &draft, "sym_name", build_string_attr(builder, name));
  draft_attr(builder, &draft, "function_type",
             mlirTypeAttrGet(build_function_type(builder, parameters, results)));
  if (!is_public)
    draft_attr(builder, &draft, "sym_visibility", build_string_attr(builder, "private"));
  draft.region_count = 1;
  return draft_finish(builder, &draft);
}

static MlirOperation call(Gen *gen, const char *name, const GenValues *arguments,
                          const GenTypes *results) {
  Builder *builder = &gen->builder;
  Draft draft;
  draft_begin(&draft, "func.call");
  draft_operands(&draft, arguments);
  draft_attr(builder, &draft, "callee", mlirFlatSymbolRefAttrGet(builder->context, ir_ref(name)));
  draft.results = *results;
  return draft_finish(builder, &draft);
}

const Spelling standard_spelling = {
    .constant = "arith.constant",
    .add = "arith.addi",
    .multiply = "arith.muli",
    .shift_right = "arith.shrui",
    .remainder = "arith.remui",
    .compare = "arith.cmpi",
    .select = "arith.select",
    .extend = "arith.extsi",
    .truncate = "arith.trunci",
    .bitcast = "arith.bitcast",
    .float_add = "arith.addf",
    .float_compare = "arith.cmpf",
    .integer_to_float = "arith.sitofp",
    .index_cast = "arith.index_cast",
    .branch = "cf.br",
    .cond_branch = "cf.cond_br",
    .multiway_branch = "cf.switch",
    .function_return = "func.return",
    .if_op = "scf.if",
    .if_yield = "scf.yield",
    .splat = splat,
    .sum_lanes = sum_lanes,
    .function = function,
    .call = call,
};

static GenTypes with_counter(const GenType *counter, const GenTypes *carried) {
  GenTypes types = {1, {counter}};
  for (unsigned i = 0; i < carried->count; i++)
    build_push_type(&types, carried->items[i]);
  return types;
}

// Returns the counter, which comes first.
static GenValue observe_carried(Gen *gen, const GenValues *values) {
  gen_remember(gen, values->items[0]);
  for (unsigned i = 1; i < values->count; i++)
    gen_observe(gen, values->items[i]);
  return values->items[0];
}

GenLoop gen_open_bare_loop(Gen *gen, Draft *draft, const char *terminator, const GenType *counter,
                           const GenValues *initial, unsigned trips) {
  GenTypes carried = build_types_of(initial);
  draft_operands(draft, initial);
  draft->results = carried;
  draft->region_count = 1;
  MlirOperation op = draft_finish(&gen->builder, draft);
  RegionPlan plan = {.terminator = terminator,
                     .parameters = with_counter(counter, &carried),
                     .yields = carried,
                     .trips = trips};
  GenLoop loop = {.nest = gen_open_region(gen, op, 0, &plan),
                  .results = build_results(op, &carried)};
  loop.counter = loop.nest.arguments.items[0];
  for (unsigned i = 0; i < carried.count; i++)
    build_push_value(&loop.carried, loop.nest.arguments.items[1 + i]);
  return loop;
}

GenLoop gen_open_loop(Gen *gen, Draft *draft, const char *terminator, const GenTypes *carried,
                      unsigned trips) {
  GenValues initial = gen_fresh_all(gen, carried);
  GenLoop loop = gen_open_bare_loop(gen, draft, terminator, gen->builder.index, &initial, trips);
  observe_carried(gen, &loop.nest.arguments);
  return loop;
}

void gen_close_loop(Gen *gen, const GenLoop *loop) {
  gen_close_region(gen, &loop->nest);
  gen_observe_all(gen, &loop->results);
}

static GenValue trip_count(Gen *gen, const GenType *type) {
  if (gen_chance(gen, 40))
    return gen_bounded(gen, type, MAX_TRIPS + 1);
  return gen_constant(gen, type, gen_below(gen, MAX_TRIPS + 1));
}

static bool emit_if(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget, 1))
    return false;
  Draft draft;
  draft_begin(&draft, "scf.if");
  draft_operand(&draft, gen_condition(gen));
  gen_fill_conditional(gen, &draft, "scf.yield", budget);
  return true;
}

static bool emit_for(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget, MAX_TRIPS))
    return false;
  const GenType *index = gen->builder.index;
  Draft draft;
  draft_begin(&draft, "scf.for");
  draft_operand(&draft, gen_constant(gen, index, 0));
  draft_operand(&draft, trip_count(gen, index));
  draft_operand(&draft, gen_constant(gen, index, gen_chance(gen, 20) ? 2 : 1));
  GenTypes carried = gen_pick_carried(gen);
  GenLoop loop = gen_open_loop(gen, &draft, "scf.yield", &carried, MAX_TRIPS);
  gen_statements(gen, gen_share(gen, budget));
  gen_close_loop(gen, &loop);
  return true;
}

// The first region tests the counter, and the second lowers it.
static void fill_while_region(Gen *gen, MlirOperation op, unsigned index, RegionPlan plan,
                              unsigned budget) {
  const GenType *i32 = gen->builder.i32;
  plan.terminator = index ? "scf.yield" : "scf.condition";
  GenNest nest = gen_open_region(gen, op, index, &plan);
  GenValue counter = observe_carried(gen, &nest.arguments);
  gen_statements(gen, budget);
  GenValues leading = {0};
  if (index)
    counter = build_binary(&gen->builder, "arith.addi", counter, gen_constant(gen, i32, -1));
  else
    build_push_value(&leading, gen_compare(gen, COMPARE_SGT, counter, gen_constant(gen, i32, 0)));
  build_push_value(&leading, counter);
  gen_exit_region(gen, &leading);
  gen_leave_region(gen, &nest);
}

static bool emit_while(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget / 2, MAX_TRIPS + 1))
    return false;
  RegionPlan plan = {.yields = gen_pick_carried(gen), .trips = MAX_TRIPS + 1};
  plan.parameters = with_counter(gen->builder.i32, &plan.yields);
  Draft draft;
  draft_begin(&draft, "scf.while");
  draft_operand(&draft, trip_count(gen, gen->builder.i32));
  GenValues initial = gen_fresh_all(gen, &plan.yields);
  draft_operands(&draft, &initial);
  draft.results = plan.parameters;
  draft.region_count = 2;
  MlirOperation op = draft_finish(&gen->builder, &draft);
  for (unsigned i = 0; i < 2; i++)
    fill_while_region(gen, op, i, plan, gen_share(gen, budget / 2));
  GenValues results = build_results(op, &plan.parameters);
  observe_carried(gen, &results);
  return true;
}

static bool emit_execute_region(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget, 1))
    return false;
  Draft draft;
  draft_begin(&draft, "scf.execute_region");
  draft.region_count = 1;
  gen_fill_regions(gen, &draft, (RegionPlan){.terminator = "scf.yield", .multi_block = true},
                   budget);
  return true;
}

static bool emit_index_switch(Gen *gen, unsigned budget) {
  static const int64_t cases[] = {1, 0, 3};
  if (!gen_can_nest(gen, budget, 1))
    return false;
  Builder *builder = &gen->builder;
  unsigned count = gen_below(gen, COUNT_OF(cases) + 1);
  Draft draft;
  draft_begin(&draft, "scf.index_switch");
  draft_operand(&draft, gen_bounded(gen, builder->index, count + 2));
  draft_attr(builder, &draft, "cases", mlirDenseI64ArrayGet(builder->context, count, cases));
  draft.region_count = count + 1;
  gen_fill_regions(gen, &draft, (RegionPlan){.terminator = "scf.yield"}, budget);
  return true;
}

static const Feature feature_if = {"scf-if", "scf.if, with and without else", 30, 3, emit_if};
static const Feature feature_for = {"scf-for", "scf.for, perhaps empty", 25, 3, emit_for};
static const Feature feature_while = {"scf-while", "scf.while", 15, 2, emit_while};
static const Feature feature_execute_region = {
    "scf-execute-region", "scf.execute_region, which may hold a graph of blocks", 20, 3,
    emit_execute_region};
static const Feature feature_index_switch = {"scf-index-switch", "scf.index_switch", 15, 2,
                                             emit_index_switch};
const Feature *const scf_features[] = {&feature_if,           &feature_for,
                                       &feature_while,        &feature_execute_region,
                                       &feature_index_switch, NULL};
