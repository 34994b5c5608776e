// The `affine` profile: small buffers, wholly initialized, under affine loops and conditions.
#include "generators/affine/nests.h"
#include "generators/core/profiles.h"
#include "generators/core/standard.h"
#include "generators/memref/buffer_effects.h"

enum { FEW_CELLS = 2 };

static const GenType *pick_layout(Gen *gen) {
  static const GenShape shapes[] = {{1, {4}, false},    {1, {8}, false},    {1, {6}, false},
                                    {1, {12}, false},   {1, {2}, false},    {1, {1}, false},
                                    {0, {0}, false},    {1, {5}, false},    {2, {4, 4}, false},
                                    {2, {2, 6}, false}, {2, {5, 3}, false}, {3, {2, 3, 4}, false}};
  GenShape shape = shapes[gen_below(gen, COUNT_OF(shapes))];
  shape.dynamic = shape.rank && gen_uses(gen, &feature_dynamic_sizes, 40);
  return gen_buffer_vary_layout(gen, build_buffer_type(&gen->builder, gen_pick_type(gen), shape));
}

// A local, which alias analysis can tell from every other buffer: a global would stand in the way
// of forwarding.
static GenValue open_digest(Gen *gen) {
  GenValue zero = gen_constant(gen, gen->builder.i64, 0);
  GenValue address = gen_buffer_allocate(gen, gen_buffer_single_layout(gen, zero.type));
  gen_buffer_store_at(gen, &(GenValues){1, {address}}, zero);
  return address;
}

static void fill_element(Gen *gen, const AffineAccess *element, const void *context) {
  (void)context;
  gen_access_store(gen, element, gen_fresh(gen, element->slot->layout->element));
}

static bool fill(Gen *gen, GenSlot *slot) {
  if (slot->cell_count <= FEW_CELLS)
    return false;
  if (gen_buffer_is_plain(slot->layout) && !gen_chance(gen, 20))
    gen_buffer_copy(gen, gen_buffer_global(gen, "table", slot->layout, gen_below(gen, 3)),
                    slot->address);
  else
    gen_affine_sweep(gen, slot, fill_element, NULL);
  return true;
}

static void drain_element(Gen *gen, const AffineAccess *element, const void *context) {
  (void)context;
  gen_observe(gen, gen_access_load(gen, element));
}

// A copy to a global shows only the last run of its block, so it is kept out of loops.
static bool drain(Gen *gen, GenSlot *slot) {
  if (slot->cell_count <= FEW_CELLS)
    return false;
  if (gen_buffer_is_plain(slot->layout) && gen->frame.trips == 1 && !gen->frame.is_isolated &&
      !gen_chance(gen, 20))
    gen_buffer_copy(gen, slot->address,
                    gen_buffer_global(gen, "output", slot->layout, gen->serial++));
  else
    gen_affine_sweep(gen, slot, drain_element, NULL);
  return true;
}

static const Feature *const own_features[] = {&feature_vectors, NULL};
// The affine passes never look at these, and a profile has room for 64 features.
static const Feature *const omitted[] = {&feature_wide_integers,    &feature_half_floats,
                                         &feature_copies,           &feature_external_values,
                                         &feature_buffer_alignment, NULL};

// Nothing is forwarded across a call.
static const Feature *const calls[] = {&feature_observer_calls, &feature_helpers, NULL};
static const Feature *const for_inlining[] = {&feature_helpers, NULL};
static const Feature *const for_vectors[] = {&feature_affine_vectors, &feature_tile_accesses, NULL};
static const Feature *const for_fusion[] = {&feature_nest_chains, &feature_slot_arguments, NULL};
static const Feature *const for_sibling_fusion[] = {&feature_nest_chains, &feature_slot_arguments,
                                                    &feature_reduction_loops, NULL};
static const Feature *const for_hoisting[] = {&feature_empty_loops, NULL};
static const Feature *const for_normalizing[] = {&feature_layout_maps, NULL};
static const Feature *const for_stack[] = {&feature_heap_slots, &feature_heap_buffers, NULL};
// The loop passes stumble over these at once, which would hide everything else.
static const Feature *const beyond_loop_passes[] = {&feature_block_graphs,
                                                    &feature_boxes,
                                                    &feature_selected_slots,
                                                    &feature_carried_buffers,
                                                    &feature_affine_vectors,
                                                    &feature_semi_affine,
                                                    NULL};

#define NEIGHBOUR(list, share, wanted)                                                             \
  {.passes = (list),                                                                               \
   .weight = (share),                                                                              \
   .set = PIPELINES_NEIGHBOURS,                                                                    \
   .likely = (wanted),                                                                             \
   .unlikely = beyond_loop_passes}

static const PipelineRow pipelines[] = {
    {.passes = "affine-scalrep", .weight = 12, .unlikely = calls},
    {.passes = "canonicalize,affine-scalrep", .weight = 1, .unlikely = calls},
    {.passes = "affine-scalrep,cse,affine-scalrep", .weight = 1, .unlikely = calls},
    {.passes = "inline,affine-scalrep",
     .weight = 1,
     .likely = for_inlining,
     .unsuited = &feature_observer_calls},
    {.passes = "affine-scalrep,lower-affine,sroa,mem2reg", .weight = 1, .unlikely = calls},
    NEIGHBOUR("affine-loop-fusion", 4, for_fusion),
    NEIGHBOUR("affine-loop-fusion{mode=producer maximal}", 1, for_fusion),
    NEIGHBOUR("affine-loop-fusion{mode=sibling maximal}", 2, for_sibling_fusion),
    NEIGHBOUR("affine-loop-invariant-code-motion", 3, for_hoisting),
    NEIGHBOUR("affine-data-copy-generate{generate-dma=false fast-mem-space=0}", 3, NULL),
    NEIGHBOUR("affine-data-copy-generate{generate-dma=false}", 1, for_vectors),
    // It changes the types of external functions, as it is meant to.
    {.passes = "normalize-memrefs",
     .weight = 2,
     .set = PIPELINES_NEIGHBOURS,
     .likely = for_normalizing,
     .unsuited = &feature_escapes},
    NEIGHBOUR("promote-buffers-to-stack", 1, for_stack),
    {0}};

const Model affine_model = {
    .name = "affine",
    .spelling = &standard_spelling,
    .dialects = (const char *const[]){"func", "arith", "cf", "scf", "memref", "vector", "affine",
                                      "ub", NULL},
    .pipelines = pipelines,
    .basics = (const Feature *const[]){&statement_affine_store, &statement_affine_load,
                                       &statement_affine_for, &statement_access_pair, NULL},
    .features = (const Feature *const *const[]){value_features, cfg_features, scf_features,
                                                buffer_features, affine_access_features,
                                                affine_flow_features, affine_nest_features,
                                                buffer_effect_features, own_features, NULL},
    .omitted = omitted,
    .trip_limit = 128,
    .usual_size = 75,
    .most_first_slots = 2,
    .overhead = 23,
    .pick_layout = pick_layout,
    .single_layout = gen_buffer_single_layout,
    .address_type = gen_buffer_address_type,
    .cell_count = gen_buffer_cell_count,
    .cell_type = gen_buffer_cell_type,
    .suits_entry = gen_buffer_is_plain,
    .allocate = gen_buffer_allocate,
    .load = gen_access_load_cell,
    .store = gen_access_store_cell,
    .open_digest = open_digest,
    .fill = fill,
    .drain = drain,
    .extra_parameter = gen_affine_extra_parameter,
    .begin_function = gen_affine_begin_function,
};
