// The `memref` profile: small memref.alloca slots under every kind of control flow.
#include "generators/core/arithmetic.h"
#include "generators/core/loops.h"
#include "generators/core/profiles.h"
#include "generators/memref/buffer_effects.h"
#include "generators/memref/heap.h"
#include "generators/memref/parallel.h"
#include "generators/memref/transfers.h"

static const Feature feature_unit_shapes = {
    .name = "unit-shapes", .summary = "slots of one element and of rank 1 to 3", .percent = 35};
static const Feature feature_arrays = {
    .name = "arrays", .summary = "slots of several elements, for sroa to split", .percent = 30};
static const Feature feature_long_arrays = {
    .name = "long-arrays", .summary = "slots of 9 to 18 elements", .percent = 2};

static const GenType *pick_layout(Gen *gen) {
  static const GenShape arrays[] = {{1, {2}, false},    {1, {3}, false},    {2, {2, 2}, false},
                                    {2, {1, 2}, false}, {2, {3, 1}, false}, {3, {2, 1, 2}, false}};
  static const GenShape long_arrays[] = {
      {1, {9}, false}, {2, {4, 4}, false}, {1, {17}, false}, {3, {3, 2, 3}, false}};
  GenShape shape = {.extents = {1, 1, 1}};
  // The first layout is usually one that mem2reg can promote.
  bool is_first = gen->layouts.count == 0;
  if (gen_uses(gen, &feature_long_arrays, is_first ? 25 : 50))
    shape = long_arrays[gen_below(gen, COUNT_OF(long_arrays))];
  else if (gen_uses(gen, &feature_arrays, is_first ? 25 : 70))
    shape = arrays[gen_below(gen, COUNT_OF(arrays))];
  else if (gen_uses(gen, &feature_unit_shapes, 50))
    shape.rank = 1 + gen_below(gen, MAX_RANK);
  if (gen_uses(gen, &feature_dynamic_sizes, is_first ? 5 : 40)) {
    shape.dynamic = true;
    shape.rank += !shape.rank;
  }
  return gen_buffer_vary_layout(gen, build_buffer_type(&gen->builder, gen_pick_type(gen), shape));
}

// A global, so that promoting the digest never counts as the pass's work.
static GenValue open_digest(Gen *gen) {
  return gen_buffer_global(gen, "digest", gen_buffer_single_layout(gen, gen->builder.i64), 0);
}

static const Feature *const own_features[] = {
    &feature_vectors,     &feature_unit_shapes,   &feature_arrays,     &feature_wild_accesses,
    &feature_long_arrays, &feature_empty_buffers, &feature_high_ranks, NULL};

// The bounds are constants and the accesses are not affine, so the loop may stand anywhere.
static bool emit_affine_regions(Gen *gen, unsigned budget) {
  static const char *const bounds[] = {"affine_map<() -> (0)>", "affine_map<() -> (1)>",
                                       "affine_map<() -> (2)>", "affine_map<() -> (3)>"};
  Builder *builder = &gen->builder;
  unsigned trips = gen_below(gen, COUNT_OF(bounds));
  if (!gen_can_nest(gen, budget, trips))
    return false;
  GenTypes carried = gen_pick_carried(gen);
  Draft draft;
  draft_begin(&draft, "affine.for");
  draft_attr(builder, &draft, "lowerBoundMap", build_parsed_attr(builder, bounds[0]));
  draft_attr(builder, &draft, "upperBoundMap", build_parsed_attr(builder, bounds[trips]));
  draft_attr(builder, &draft, "step", build_number_attr(builder, builder->index, 1));
  draft_segments(builder, &draft, 3, (int32_t[]){0, 0, (int32_t)carried.count});
  GenLoop loop = gen_open_loop(gen, &draft, "affine.yield", &carried, trips);
  if (gen_chance(gen, 25)) {
    draft_begin(&draft, "affine.if");
    draft_operand(&draft, loop.counter);
    draft_attr(builder, &draft, "condition",
               build_parsed_attr(builder, "affine_set<(i) : (i - 1 >= 0)>"));
    gen_fill_conditional(gen, &draft, "affine.yield", budget / 2);
  }
  gen_statements(gen, gen_share(gen, budget));
  gen_close_loop(gen, &loop);
  return true;
}
static const Feature feature_affine_regions = {
    "affine-regions", "affine.for and affine.if around any statements", 6, 3, emit_affine_regions};

static const Feature *const old_regions[] = {&feature_alloca_scope, NULL};
static const Feature *const new_regions[] = {&feature_affine_regions, NULL};

#define EVERY_REGION                                                                               \
  "small-regions,scf-if,scf-for,scf-while,scf-execute-region,scf-index-switch,counted-whiles,"     \
  "parallel-chains,lone-iterations,affine-regions"

const Profile memref_profile = {
    .name = "memref",
    .spelling = &standard_spelling,
    .dialects = (const char *const[]){"func", "arith", "cf", "scf", "memref", "vector", "ub",
                                      "affine", NULL},
    .pipelines =
        (const PipelineRow[]){
            {.passes = "mem2reg", .weight = 8},
            {.passes = "sroa,mem2reg", .weight = 4, .likely = "arrays"},
            // An alloca_scope takes one block only, so nothing in it can be lowered to branches.
            {.passes = "convert-scf-to-cf,sroa,mem2reg", .weight = 1, .unsuited = "alloca-scope"},
            {.passes = "inline,sroa,mem2reg", .weight = 1},
            {.passes = "canonicalize,sroa,mem2reg", .weight = 1},
            {.passes = "cse,mem2reg,canonicalize", .weight = 1},
            {.passes = "promote-buffers-to-stack",
             .weight = 2,
             .set = PIPELINES_NEIGHBOURS,
             .likely = "heap-slots,heap"},
            {.passes = "normalize-memrefs",
             .weight = 1,
             .set = PIPELINES_NEIGHBOURS,
             .likely = "layout-maps,arrays",
             .unsuited = "escapes"},
            {.passes = "func.func(sroa,mem2reg{region-simplify=false})",
             .weight = 1,
             .likely = "arrays"},
            {.passes = "convert-scf-to-cf,sroa,mem2reg",
             .weight = 1,
             .unsuited = "alloca-scope,affine-regions",
             .since = 2},
            // For what mem2reg has learnt since 22.
            {.passes = "func.func(mem2reg)",
             .weight = 3,
             .likely = EVERY_REGION ",unreachable-blocks,carried-values",
             .since = 2},
            {.passes = "mem2reg,cse",
             .weight = 1,
             .likely = "whole-transfers,sliced-accesses,arrays,small-regions",
             .since = 2},
            {0}},
    .basics = (const Feature *const[]){&statement_store, &statement_load, NULL},
    .features = {FEATURE_GROUPS(value_features, cfg_features, scf_features, uninitialized_features,
                                buffer_features, buffer_effect_features, own_features),
                 FEATURE_GROUPS(region_features, loop_features, loop_switch_features,
                                parallel_features, new_regions, transfer_features, heap_features,
                                call_features, arithmetic_features)},
    .regions =
        FEATURE_GROUPS(scf_features, loop_features, parallel_features, new_regions, old_regions),
    .optional = (const OptionalDialect[]){{"vector", "vectors,whole-transfers"},
                                          {"ub", "poison-stores"},
                                          {"affine", "affine-regions,tiled-ranges"},
                                          {0}},
    .trip_limit = 64,
    .overhead = 21,
    .pick_layout = pick_layout,
    .single_layout = gen_buffer_single_layout,
    .address_type = gen_buffer_address_type,
    .cell_count = gen_buffer_cell_count,
    .cell_type = gen_buffer_cell_type,
    .suits_entry = gen_buffer_is_plain,
    .allocate = gen_buffer_allocate,
    .load = gen_transfer_load,
    .store = gen_transfer_store,
    .fill = gen_transfer_fill,
    .new_lasting_buffer = gen_heap_lasting_buffer,
    .open_digest = open_digest,
};
