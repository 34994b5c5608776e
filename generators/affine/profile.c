// The `affine` profile: small buffers, wholly initialized, under affine loops and conditions.
#include "generators/affine/kernels.h"
#include "generators/affine/nests.h"
#include "generators/core/arithmetic.h"
#include "generators/core/loops.h"
#include "generators/core/profiles.h"
#include "generators/memref/buffer_effects.h"
#include "generators/memref/heap.h"
#include "generators/memref/parallel.h"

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

static bool prefers_sweep(Gen *gen) {
  return !gen_has(gen, &feature_no_stray_loops) && gen_chance(gen, 20);
}

static bool fill(Gen *gen, GenSlot *slot) {
  if (slot->cell_count <= FEW_CELLS)
    return false;
  if (gen_buffer_is_plain(slot->layout) && !prefers_sweep(gen))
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
      !prefers_sweep(gen))
    gen_buffer_copy(gen, slot->address,
                    gen_buffer_global(gen, "output", slot->layout, gen->serial++));
  else
    gen_affine_sweep(gen, slot, drain_element, NULL);
  return true;
}

static const Feature *const own_features[] = {&feature_vectors, NULL};
static const Feature *const own_regions[] = {&feature_affine_if, &feature_alloca_scope, NULL};

// Nothing is forwarded across a call.
#define CALLS "observer-calls,helpers"
// The loop passes stumble over these at once, which would hide everything else.
#define BEYOND_LOOP_PASSES "cfg,boxes,selected-slots,carried-buffers,vector-accesses,semi-affine"
#define FOR_FUSION "nest-chains,slot-arguments"

#define NEIGHBOUR(list, share, wanted)                                                             \
  {.passes = (list),                                                                               \
   .weight = (share),                                                                              \
   .set = PIPELINES_NEIGHBOURS,                                                                    \
   .likely = (wanted),                                                                             \
   .unlikely = BEYOND_LOOP_PASSES}

static const PipelineRow pipelines[] = {
    {.passes = "affine-scalrep", .weight = 12, .unlikely = CALLS},
    {.passes = "canonicalize,affine-scalrep", .weight = 1, .unlikely = CALLS},
    {.passes = "affine-scalrep,cse,affine-scalrep", .weight = 1, .unlikely = CALLS},
    {.passes = "inline,affine-scalrep",
     .weight = 1,
     .likely = "helpers",
     .unsuited = "observer-calls"},
    {.passes = "affine-scalrep,lower-affine,sroa,mem2reg", .weight = 1, .unlikely = CALLS},
    NEIGHBOUR("affine-loop-fusion", 4, FOR_FUSION),
    NEIGHBOUR("affine-loop-fusion{mode=producer maximal}", 1, FOR_FUSION),
    NEIGHBOUR("affine-loop-fusion{mode=sibling maximal}", 2, FOR_FUSION ",reduction-loops"),
    NEIGHBOUR("affine-loop-invariant-code-motion", 3, "empty-loops"),
    NEIGHBOUR("affine-data-copy-generate{generate-dma=false fast-mem-space=0}", 3, NULL),
    NEIGHBOUR("affine-data-copy-generate{generate-dma=false}", 1, "vector-accesses,tile-accesses"),
    // It changes the types of external functions, as it is meant to.
    {.passes = "normalize-memrefs",
     .weight = 2,
     .set = PIPELINES_NEIGHBOURS,
     .likely = "layout-maps",
     .unsuited = "escapes"},
    NEIGHBOUR("promote-buffers-to-stack", 1, "heap-slots,heap"),
    {0}};

const Profile affine_profile = {
    .name = "affine",
    .spelling = &standard_spelling,
    .dialects = (const char *const[]){"func", "arith", "cf", "scf", "memref", "vector", "affine",
                                      "ub", NULL},
    .pipelines = pipelines,
    .basics = (const Feature *const[]){&statement_affine_store, &statement_affine_load,
                                       &statement_affine_for, &statement_access_pair, NULL},
    .features = {FEATURE_GROUPS(value_features, cfg_features, scf_features, buffer_features,
                                affine_access_features, affine_flow_features, affine_nest_features,
                                buffer_effect_features, own_features),
                 FEATURE_GROUPS(region_features, loop_features, loop_switch_features,
                                parallel_features, affine_kernel_features, heap_features,
                                call_features, arithmetic_features)},
    .regions = FEATURE_GROUPS(scf_features, loop_features, parallel_features, own_regions),
    .optional = (const OptionalDialect[]){{"vector", "vectors,vector-accesses,tile-accesses"},
                                          {"ub", "poison-stores"},
                                          {0}},
    // The affine passes never look at these.
    .omitted = "wide-integers,half-floats,cell-copies,external-values,alignment,wide-buffers,wide-"
               "arithmetic",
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
    .new_lasting_buffer = gen_heap_lasting_buffer,
    .extra_parameter = gen_affine_extra_parameter,
    .begin_function = gen_affine_begin_function,
};
