// Views that travel as values: through block arguments, region results, iter_args and calls. What
// arrives is one of two views of a type, and only that type tells where its elements lie.
#include "generators/views/features.h"

enum { MAX_SWAPS = 3 };

static GenValues pick_pair(Gen *gen) {
  const GenSlot *first = gen_view_pick(gen);
  return (GenValues){2, {first->address, gen_ready_slot(gen, first->layout)->address}};
}

static void adopt_arrival(Gen *gen, GenValue view) {
  gen_adopt_slot(gen, view, view.type, ORIGIN_ALIAS);
}

static bool emit_block_argument(Gen *gen, unsigned budget) {
  (void)budget;
  if (!gen->frame.multi_block)
    return false;
  Builder *builder = &gen->builder;
  GenValues pair = pick_pair(gen), arguments;
  MlirBlock join = build_block(builder, &(GenTypes){1, {pair.items[0].type}}, &arguments);
  mlirRegionInsertOwnedBlockAfter(mlirBlockGetParentRegion(builder->block), builder->block, join);
  bool is_conditional = gen_chance(gen, 65);
  Draft draft;
  draft_begin(&draft, is_conditional ? "cf.cond_br" : "cf.br");
  if (is_conditional) {
    draft_operand(&draft, gen_condition(gen));
    draft_successor(&draft, join, &(GenValues){1, {pair.items[1]}});
    draft_segments(builder, &draft, 3, (int32_t[]){1, 1, 1});
  }
  draft_successor(&draft, join, &(GenValues){1, {pair.items[0]}});
  draft_finish(builder, &draft);
  builder->block = join;
  adopt_arrival(gen, arguments.items[0]);
  return true;
}

static bool emit_region_result(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget, 1))
    return false;
  GenValues pair = pick_pair(gen);
  Draft draft;
  draft_begin(&draft, "scf.if");
  draft_operand(&draft, gen_condition(gen));
  draft.region_count = 2;
  GenValue result = draft_finish_value(&gen->builder, &draft, pair.items[0].type);
  for (unsigned i = 0; i < 2; i++) {
    GenNest nest = gen_open_region(gen, mlirOpResultGetOwner(result.mlir), i,
                                   &(RegionPlan){.terminator = "scf.yield"});
    gen_statements(gen, gen_share(gen, budget) / 4);
    gen_yield(gen, &nest, &(GenValues){1, {pair.items[i]}});
  }
  adopt_arrival(gen, result);
  return true;
}

// The two views trade places in each iteration.
static bool emit_carried_views(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget, MAX_SWAPS))
    return false;
  const GenType *index = gen->builder.index;
  GenValues pair = pick_pair(gen);
  Draft draft;
  draft_begin(&draft, "scf.for");
  draft_operand(&draft, gen_constant(gen, index, 0));
  draft_operand(&draft, gen_bounded(gen, index, MAX_SWAPS + 1));
  draft_operand(&draft, gen_constant(gen, index, 1));
  draft_operands(&draft, &pair);
  draft.results = build_types_of(&pair);
  draft.region_count = 1;
  MlirOperation loop = draft_finish(&gen->builder, &draft);
  RegionPlan plan = {.terminator = "scf.yield",
                     .parameters = {3, {index, pair.items[0].type, pair.items[1].type}},
                     .trips = MAX_SWAPS};
  GenNest nest = gen_open_region(gen, loop, 0, &plan);
  const GenValue *arguments = nest.arguments.items;
  gen_remember(gen, arguments[0]);
  adopt_arrival(gen, arguments[1]);
  adopt_arrival(gen, arguments[2]);
  gen_statements(gen, gen_share(gen, budget));
  gen_yield(gen, &nest, &(GenValues){2, {arguments[2], arguments[1]}});
  adopt_arrival(gen, build_results(loop, &draft.results).items[0]);
  return true;
}

static void define_swap(Gen *gen, const char *name, const GenTypes *types) {
  Builder *builder = &gen->builder;
  MlirBlock block = builder->block;
  builder->block = gen->module_body;
  MlirOperation function = gen->spelling->function(gen, name, types, types, false);
  GenValues arguments;
  builder->block = build_block(builder, types, &arguments);
  mlirRegionAppendOwnedBlock(mlirOperationGetRegion(function, 0), builder->block);
  build_plain(builder, "func.return", &(GenValues){2, {arguments.items[1], arguments.items[0]}});
  builder->block = block;
}

static bool emit_returned_view(Gen *gen, unsigned budget) {
  (void)budget;
  GenValues pair = pick_pair(gen);
  GenTypes types = build_types_of(&pair);
  char name[NAME_SIZE];
  if (gen_symbol(gen, "swap", pointer_key(types.items[0]), name))
    define_swap(gen, name, &types);
  GenValues results = gen_call(gen, name, &pair, &types);
  adopt_arrival(gen, results.items[gen_below(gen, 2)]);
  return true;
}

static bool emit_region_route(Gen *gen, unsigned budget) {
  return gen_chance(gen, 50) ? emit_carried_views(gen, budget) : emit_region_result(gen, budget);
}

static const Feature feature_block_views = {"block-views", "views as block arguments", 25, 3,
                                            emit_block_argument};
static const Feature feature_region_views = {
    "region-views", "views as region results and iter_args", 25, 4, emit_region_route};
static const Feature feature_returned_views = {"returned-views", "views that a call returns", 15, 2,
                                               emit_returned_view};
const Feature *const view_route_features[] = {&feature_block_views, &feature_region_views,
                                              &feature_returned_views, NULL};
