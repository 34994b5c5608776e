// The `views` profile: buffers reached through chains of views, beside plain slots.
#include "generators/affine/nests.h"
#include "generators/core/profiles.h"
#include "generators/core/standard.h"
#include "generators/memref/buffers.h"
#include "generators/views/features.h"

static const Feature feature_heap = {
    .name = "heap", .summary = "buffers from memref.alloc", .percent = 25};
static const Feature feature_wrapped = {
    .name = "wrapped-slots", .summary = "slots used only through whole views", .percent = 25};
// The stock tools cannot lower these, so only the pipeline that is about them asks for them.
static const Feature feature_mapped = {
    .name = "mapped-layouts", .summary = "tiled and permuted layouts", .percent = 0};

static const GenType *with_layout_map(Gen *gen, const GenType *plain) {
  static const char *const maps[MAX_RANK][3] = {
      {"affine_map<(i) -> (i floordiv 2, i mod 2)>", "affine_map<(i) -> (i floordiv 4, i mod 4)>",
       "affine_map<(i) -> (i mod 3, i floordiv 3)>"},
      {"affine_map<(i, j) -> (j, i)>", "affine_map<(i, j) -> (j floordiv 2, i, j mod 2)>",
       "affine_map<(i, j) -> (i floordiv 2, j floordiv 2, i mod 2, j mod 2)>"},
      {"affine_map<(i, j, k) -> (k, i, j)>", "affine_map<(i, j, k) -> (j, i, k)>",
       "affine_map<(i, j, k) -> (i, k floordiv 2, j, k mod 2)>"}};
  const GenShape *shape = &plain->shape;
  const char *map = maps[shape->rank - 1][gen_below(gen, COUNT_OF(maps[0]))];
  MlirType type = mlirMemRefTypeGet(plain->element->mlir, shape->rank, shape->extents,
                                    build_parsed_attr(&gen->builder, map), mlirAttributeGetNull());
  return build_custom_buffer_type(&gen->builder, type, plain->element, *shape);
}

// The first layout is an array, to take views of.
static const GenType *pick_layout(Gen *gen) {
  static const GenShape arrays[] = {
      {1, {4}, false},    {1, {8}, false},       {1, {6}, false},      {1, {2}, false},
      {1, {12}, false},   {2, {2, 2}, false},    {2, {2, 8}, false},   {2, {4, 4}, false},
      {2, {3, 4}, false}, {2, {4, 6}, false},    {2, {4, 1}, false},   {2, {1, 4}, false},
      {2, {5, 3}, false}, {3, {2, 3, 4}, false}, {3, {3, 1, 2}, false}};
  GenShape shape = {.extents = {1, 1, 1}};
  if (gen->layouts.count == 0 || gen_chance(gen, 50))
    shape = arrays[gen_below(gen, COUNT_OF(arrays))];
  else if (gen_chance(gen, 40))
    shape.rank = 1 + gen_below(gen, 2);
  const GenType *plain = build_buffer_type(&gen->builder, gen_pick_type(gen), shape);
  return shape.rank && gen_uses(gen, &feature_mapped, 70) ? with_layout_map(gen, plain) : plain;
}

static bool suits_entry(const GenType *layout) {
  return mlirAffineMapIsIdentity(mlirMemRefTypeGetAffineMap(layout->mlir));
}

static GenValue wrap(Gen *gen, GenValue buffer, unsigned alignment) {
  if (gen_chance(gen, 50)) {
    GenValue source = gen_chance(gen, 50) ? gen_view_unranked(gen, buffer) : buffer;
    return build_unary(&gen->builder, "memref.cast", source, buffer.type);
  }
  Draft draft;
  gen_view_draft_alignment(gen, &draft, buffer, alignment ? alignment : 1);
  return draft_finish_value(&gen->builder, &draft, buffer.type);
}

static GenValue allocate(Gen *gen, const GenType *layout) {
  const char *name = gen_uses(gen, &feature_heap, 50) ? "memref.alloc" : "memref.alloca";
  unsigned alignment = gen_chance(gen, 35) ? 64 : 0;
  GenValue buffer = gen_view_allocate(gen, name, layout, alignment);
  for (unsigned i = 0; i < 3 && suits_entry(layout) && gen_uses(gen, &feature_wrapped, 45); i++)
    buffer = wrap(gen, buffer, alignment);
  return buffer;
}

// A lone element of its own stays within reach of mem2reg, which knows no affine access.
static bool is_accessed_affinely(Gen *gen, const GenSlot *slot) {
  return (slot->cell_count > 1 || slot->origin != ORIGIN_LOCAL) &&
         !gen_has(gen, &feature_no_affine) && gen_chance(gen, 65);
}

static GenValue load(Gen *gen, const GenSlot *slot, unsigned cell) {
  return (is_accessed_affinely(gen, slot) ? gen_access_load_cell : gen_buffer_load)(gen, slot,
                                                                                    cell);
}

static void store(Gen *gen, const GenSlot *slot, unsigned cell, GenValue value) {
  (is_accessed_affinely(gen, slot) ? gen_access_store_cell : gen_buffer_store)(gen, slot, cell,
                                                                               value);
}

// On the heap: mem2reg leaves it alone, and alias analysis can tell it from every other buffer.
static GenValue open_digest(Gen *gen) {
  GenValue zero = gen_constant(gen, gen->builder.i64, 0);
  GenValue address =
      gen_view_allocate(gen, "memref.alloc", gen_buffer_single_layout(gen, zero.type), 0);
  gen_buffer_store_at(gen, &(GenValues){1, {address}}, zero);
  return address;
}

enum { FEW_CELLS = 4 };

static void fill_element(Gen *gen, const AffineAccess *element, const void *context) {
  GenValue value =
      gen_access_load(gen, &(AffineAccess){.slot = context, .subscripts = element->subscripts});
  gen_access_store(gen, element, value);
}

// From a table, so that the cells differ from each other and a wrong index shows.
static bool fill(Gen *gen, GenSlot *slot) {
  if (slot->cell_count <= FEW_CELLS)
    return false;
  const GenType *plain =
      build_buffer_type(&gen->builder, slot->layout->element, slot->layout->shape);
  GenValue table = gen_buffer_global(gen, "table", plain, gen_below(gen, 3));
  if (slot->layout == plain)
    gen_buffer_copy(gen, table, slot->address);
  else
    gen_affine_sweep(gen, slot, fill_element, gen_describe_slot(gen, table, plain, ORIGIN_OUTSIDE));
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
  if (suits_entry(slot->layout) && gen->frame.trips == 1)
    gen_buffer_copy(gen, slot->address,
                    gen_buffer_global(gen, "output", slot->layout, gen->serial++));
  else
    gen_affine_sweep(gen, slot, drain_element, NULL);
  return true;
}

// MLIR 22 promotes no slot that has a view, so the entry starts with one that may have none.
static void begin_function(Gen *gen) {
  gen_affine_begin_function(gen);
  if (!gen->function.is_entry)
    return;
  const GenType *layout = gen_buffer_single_layout(gen, gen_pick_type(gen));
  GenValue address = gen_view_allocate(gen, "memref.alloca", layout, 0);
  gen_initialize(gen, gen_adopt_slot(gen, address, layout, ORIGIN_LOCAL));
}

static const Feature *const own_features[] = {&feature_odd_integers,
                                              &feature_index_values,
                                              &feature_floats,
                                              &feature_observer_calls,
                                              &feature_carried_values,
                                              &feature_late_allocation,
                                              &feature_dead_stores,
                                              &feature_copies,
                                              &feature_boxes,
                                              &feature_selected_slots,
                                              &feature_escapes,
                                              &feature_helpers,
                                              &feature_slot_arguments,
                                              &feature_heap,
                                              &feature_wrapped,
                                              &feature_mapped,
                                              NULL};

const Profile views_profile = {
    .name = "views",
    .spelling = &standard_spelling,
    .dialects =
        (const char *const[]){"func", "arith", "cf", "scf", "memref", "vector", "affine", NULL},
    .pipelines =
        (const PipelineRow[]){
            {.passes = "mem2reg", .weight = 2},
            {.passes = "affine-scalrep", .weight = 7, .unsuited = "no-affine"},
            {.passes = "sroa,mem2reg", .weight = 2},
            {.passes = "canonicalize,sroa,mem2reg", .weight = 1},
            {.passes = "fold-memref-alias-ops,sroa,mem2reg", .weight = 1},
            {.passes = "cse,affine-scalrep", .weight = 1, .unsuited = "no-affine"},
            {.passes = "canonicalize,affine-scalrep", .weight = 1, .unsuited = "no-affine"},
            {.passes = "fold-memref-alias-ops,affine-scalrep", .weight = 1},
            {.passes = "fold-memref-alias-ops",
             .weight = 4,
             .set = PIPELINES_NEIGHBOURS,
             .likely = "overhanging-transfers,2d-transfers,2d-loads,vector-accesses,transfers"},
            {.passes = "canonicalize,fold-memref-alias-ops",
             .weight = 1,
             .set = PIPELINES_NEIGHBOURS},
            // It rightly changes the type of what an external function is passed.
            {.passes = "normalize-memrefs",
             .unsuited = "escapes",
             .weight = 2,
             .set = PIPELINES_NEIGHBOURS,
             .likely = "mapped-layouts"},
            {.passes = "promote-buffers-to-stack",
             .weight = 2,
             .set = PIPELINES_NEIGHBOURS,
             .likely = "heap"},
            {.passes = "promote-views,mem2reg", .weight = 1},
            {.passes = "fold-memref-alias-ops,promote-views,sroa,mem2reg", .weight = 1},
            {0}},
    .basics =
        (const Feature *const[]){&statement_store, &statement_load, &statement_view_chain, NULL},
    .features = {FEATURE_GROUPS(own_features, cfg_features, scf_features, view_chain_features,
                                view_route_features, view_access_features),
                 FEATURE_GROUPS(region_features, view_mask_features)},
    .regions = FEATURE_GROUPS(scf_features),
    .optional = (const OptionalDialect[]){{"vector", "vector-accesses,transfers"}, {0}},
    .trip_limit = 64,
    .overhead = 21,
    .pick_layout = pick_layout,
    .single_layout = gen_buffer_single_layout,
    .address_type = gen_buffer_address_type,
    .cell_count = gen_buffer_cell_count,
    .cell_type = gen_buffer_cell_type,
    .suits_entry = suits_entry,
    .allocate = allocate,
    .load = load,
    .store = store,
    .open_digest = open_digest,
    .fill = fill,
    .drain = drain,
    .begin_function = begin_function,
};
