// Accesses to any slot or view beyond single cells: affine, vector, masked, transfers and copies.
#include "generators/affine/flow.h"
#include "generators/memref/buffers.h"
#include "generators/views/features.h"

enum { MAX_LANES = 4, MAX_VECTOR_RANK = 2, BROADCAST = MAX_RANK };

const Feature feature_no_affine = {
    .name = "no-affine", .summary = "no op of the affine dialect", .percent = 20};
static const Feature feature_matrices = {
    .name = "2d-transfers", .summary = "transfers of two dimensions", .percent = 60};
// The stock tools cannot lower these, so only the pipeline that folds them asks for them.
static const Feature feature_matrix_loads = {
    .name = "2d-loads", .summary = "vector.load and store of two dimensions", .percent = 0};
static const Feature feature_masks = {
    .name = "masks", .summary = "masked loads, stores and transfers", .percent = 35};
static const Feature feature_permuted = {
    .name = "permuted-transfers", .summary = "transfers that permute or broadcast", .percent = 35};
static const Feature feature_overhang = {
    .name = "overhanging-transfers", .summary = "transfers that pass the end", .percent = 35};

static const Feature feature_mask_regions = {
    .name = "mask-regions", .summary = "transfers inside vector.mask", .percent = 0};
static const Feature feature_constant_masks = {
    .name = "constant-masks", .summary = "vector.constant_mask", .percent = 20};
static const Feature feature_gathers = {
    .name = "gathers", .summary = "vector.gather and scatter", .percent = 10};
static const Feature feature_tile_sums = {
    .name = "tile-sums", .summary = "vector.multi_reduction of what was loaded", .percent = 0};

// A vector's place in a slot.
typedef struct {
  const GenSlot *slot;
  bool is_store;
  unsigned rank;
  int64_t lanes[MAX_VECTOR_RANK];
  unsigned along[MAX_VECTOR_RANK]; // the slot's dimension, or BROADCAST
  bool overhangs[MAX_VECTOR_RANK];
  GenValue region_mask; // of a vector.mask around the access; or no value
} Window;

static bool takes_vectors(const Gen *gen, const GenSlot *slot, bool needs_unit_stride) {
  Geometry view = geometry_of(slot);
  if (!view.rank || view.is_mapped || !gen_buffer_takes_vectors(slot->layout))
    return false;
  // Verifiers after 22 refuse a negative stride under a load or store.
  for (unsigned i = 0; needs_unit_stride && gen->version > 1 && i < view.rank; i++)
    if (view.strides[i].actual < 0 && view.strides[i].actual != VIEW_UNKNOWN)
      return false;
  return !needs_unit_stride || measure_spelled(view.strides[view.rank - 1]) == 1;
}

// Often a view made for the occasion, since a pass folds only the view next to an access.
static const GenSlot *pick_vector_slot(Gen *gen, unsigned budget, bool needs_unit_stride) {
  if (gen_chance(gen, 65) && statement_view_chain.emit(gen, budget) &&
      takes_vectors(gen, gen->scope.slots, needs_unit_stride))
    return gen->scope.slots;
  const GenSlot *slot = gen_view_pick(gen);
  return takes_vectors(gen, slot, needs_unit_stride) ? slot : NULL;
}

static int64_t pick_lanes(Gen *gen, int64_t extent) {
  unsigned most = extent < MAX_LANES ? (unsigned)extent : MAX_LANES;
  return gen_chance(gen, 50) ? most - gen_below(gen, most) : most;
}

// Of two dimensions only under `matrices`, which may be null.
static Window pick_window(Gen *gen, const GenSlot *slot, const Feature *matrices) {
  const GenShape *shape = &slot->layout->shape;
  Window window = {.slot = slot, .is_store = gen_chance(gen, 35), .rank = 1};
  if (shape->rank > 1 && gen_uses(gen, matrices, 50))
    window.rank = MAX_VECTOR_RANK;
  for (unsigned i = 0; i < window.rank; i++) {
    window.along[i] = shape->rank - window.rank + i;
    window.lanes[i] = pick_lanes(gen, shape->extents[window.along[i]]);
  }
  return window;
}

static const GenType *flat_type(Gen *gen, const Window *window) {
  int64_t lanes = window->lanes[0] * (window->rank > 1 ? window->lanes[1] : 1);
  return build_vector_type(&gen->builder, window->slot->layout->element, (unsigned)lanes);
}

static const GenType *shaped_vector(Gen *gen, const GenType *lane, unsigned rank,
                                    const int64_t *lanes) {
  if (rank == 1)
    return build_vector_type(&gen->builder, lane, (unsigned)lanes[0]);
  return build_other_type(&gen->builder, mlirVectorTypeGet(rank, lanes, lane->mlir));
}

static const GenType *window_type(Gen *gen, const Window *window) {
  return shaped_vector(gen, window->slot->layout->element, window->rank, window->lanes);
}

static GenValue reshape(Gen *gen, GenValue vector, const GenType *type) {
  return vector.type == type ? vector
                             : build_unary(&gen->builder, "vector.shape_cast", vector, type);
}

static GenValue fresh_vector(Gen *gen, const Window *window) {
  return reshape(gen, gen_fresh(gen, flat_type(gen, window)), window_type(gen, window));
}

static GenValues finish_in_mask_region(Gen *gen, const Draft *access, GenValue mask) {
  Draft draft;
  draft_begin(&draft, "vector.mask");
  draft_operand(&draft, mask);
  draft.results = access->results;
  draft.region_count = 1;
  MlirOperation op = draft_finish(&gen->builder, &draft);
  GenNest nest = gen_open_region(gen, op, 0, &(RegionPlan){.terminator = "vector.yield"});
  GenValues inner = build_results(draft_finish(&gen->builder, access), &access->results);
  gen_yield(gen, &nest, &inner);
  return build_results(op, &access->results);
}

static GenValue sum_along_one_dimension(Gen *gen, GenValue tile, const Window *window) {
  Builder *builder = &gen->builder;
  int64_t summed = gen_below(gen, MAX_VECTOR_RANK);
  const GenType *type =
      shaped_vector(gen, window->slot->layout->element, 1, &window->lanes[!summed]);
  Draft draft;
  draft_begin(&draft, "vector.multi_reduction");
  draft_operands(&draft, &(GenValues){2, {tile, gen_fresh(gen, type)}});
  draft_attr(builder, &draft, "kind", build_parsed_attr(builder, "#vector.kind<add>"));
  draft_numbers(builder, &draft, "reduction_dims", 1, &summed);
  return draft_finish_value(builder, &draft, type);
}

// The core observes the sum of a vector, so a single lane is what shows a wrong order.
static void finish_access(Gen *gen, Draft *draft, const Window *window) {
  Builder *builder = &gen->builder;
  draft->results = (GenTypes){!window->is_store, {window_type(gen, window)}};
  GenValues results = window->region_mask.type
                          ? finish_in_mask_region(gen, draft, window->region_mask)
                          : build_results(draft_finish(builder, draft), &draft->results);
  if (window->is_store)
    return;
  bool is_summed = window->rank > 1 && window->slot->layout->element->kind == KIND_INTEGER &&
                   gen_uses(gen, &feature_tile_sums, 70);
  GenValue loaded = is_summed ? sum_along_one_dimension(gen, results.items[0], window)
                              : reshape(gen, results.items[0], flat_type(gen, window));
  if (gen_chance(gen, 40)) {
    int64_t lane = gen_below(gen, loaded.type->count);
    Draft extract;
    draft_begin(&extract, "vector.extract");
    draft_operand(&extract, loaded);
    draft_attr(builder, &extract, "static_position",
               mlirDenseI64ArrayGet(builder->context, 1, &lane));
    loaded = draft_finish_value(builder, &extract, loaded.type->element);
  }
  gen_observe(gen, loaded);
}

static GenValue index_below(Gen *gen, unsigned bound) {
  if (bound > 1 && gen_chance(gen, 25))
    return gen_bounded(gen, gen->builder.index, bound);
  return gen_constant(gen, gen->builder.index, gen_below(gen, bound));
}

// The slot, and the indices of the window's first lane.
static GenValues window_place(Gen *gen, const Window *window) {
  const GenShape *shape = &window->slot->layout->shape;
  GenValues place = {1, {window->slot->address}};
  for (unsigned dimension = 0; dimension < shape->rank; dimension++) {
    int64_t starts = shape->extents[dimension];
    for (unsigned i = 0; i < window->rank; i++)
      if (window->along[i] == dimension && !window->overhangs[i])
        starts -= window->lanes[i] - 1;
    build_push_value(&place, index_below(gen, (unsigned)starts));
  }
  return place;
}

static void draft_place(Gen *gen, Draft *draft, const Window *window) {
  GenValues place = window_place(gen, window);
  draft_operands(draft, &place);
}

// A mask has the slot's order of dimensions, and none that is broadcast.
static GenValue make_mask(Gen *gen, const Window *window) {
  int64_t lanes[MAX_VECTOR_RANK] = {0}, set[MAX_VECTOR_RANK] = {0};
  unsigned rank = 0;
  for (unsigned dimension = 0; dimension < MAX_RANK; dimension++)
    for (unsigned i = 0; i < window->rank && rank < MAX_VECTOR_RANK; i++)
      if (window->along[i] == dimension)
        lanes[rank++] = window->lanes[i];
  bool is_constant = gen_uses(gen, &feature_constant_masks, 50);
  Draft draft;
  draft_begin(&draft, is_constant ? "vector.constant_mask" : "vector.create_mask");
  for (unsigned i = 0; i < rank; i++)
    if (is_constant)
      set[i] = 1 + gen_below(gen, (unsigned)lanes[i]);
    else
      draft_operand(&draft, index_below(gen, (unsigned)lanes[i] + 2));
  if (is_constant)
    draft_numbers(&gen->builder, &draft, "mask_dim_sizes", rank, set);
  return draft_finish_value(&gen->builder, &draft,
                            shaped_vector(gen, gen->builder.i1, rank, lanes));
}

// The lanes are the window's own, in a rotated order.
static void access_scattered(Gen *gen, const GenSlot *slot) {
  Builder *builder = &gen->builder;
  Window window = pick_window(gen, slot, NULL);
  unsigned lanes = (unsigned)window.lanes[0];
  const GenType *type = build_vector_type(builder, builder->i32, lanes);
  GenValue divisor = gen->spelling->splat(gen, gen_constant(gen, builder->i32, lanes), type);
  Draft draft;
  draft_begin(&draft, window.is_store ? "vector.scatter" : "vector.gather");
  draft_place(gen, &draft, &window);
  draft_operand(&draft, build_binary(builder, "arith.remui",
                                     gen_constant(gen, type, gen_below(gen, lanes)), divisor));
  draft_operand(&draft, make_mask(gen, &window));
  draft_operand(&draft, fresh_vector(gen, &window));
  finish_access(gen, &draft, &window);
}

static void access_masked(Gen *gen, const GenSlot *slot) {
  static const char *const names[2][2] = {{"vector.maskedload", "vector.maskedstore"},
                                          {"vector.expandload", "vector.compressstore"}};
  Window window = pick_window(gen, slot, NULL);
  Draft draft;
  draft_begin(&draft, names[gen_chance(gen, 20)][window.is_store]);
  draft_place(gen, &draft, &window);
  draft_operand(&draft, make_mask(gen, &window));
  draft_operand(&draft, fresh_vector(gen, &window));
  finish_access(gen, &draft, &window);
}

static void access_affine_vector(Gen *gen, const GenSlot *slot) {
  Window window = pick_window(gen, slot, NULL);
  AffineAccess access = gen_access_invent(gen, slot);
  access.lanes = (unsigned)window.lanes[0];
  gen_access_confine(gen, &access);
  if (window.is_store)
    gen_access_store(gen, &access, fresh_vector(gen, &window));
  else
    gen_observe(gen, gen_access_load(gen, &access));
}

static void access_vector(Gen *gen, const GenSlot *slot) {
  Window window = pick_window(gen, slot, &feature_matrix_loads);
  Draft draft;
  draft_begin(&draft, window.is_store ? "vector.store" : "vector.load");
  if (window.is_store)
    draft_operand(&draft, fresh_vector(gen, &window));
  draft_place(gen, &draft, &window);
  finish_access(gen, &draft, &window);
}

static bool emit_vector_access(Gen *gen, unsigned budget) {
  const GenSlot *slot = pick_vector_slot(gen, budget, true);
  if (!slot)
    return false;
  if (gen_uses(gen, &feature_gathers, 40))
    access_scattered(gen, slot);
  else if (gen_uses(gen, &feature_masks, 40))
    access_masked(gen, slot);
  else if (gen_chance(gen, 30) && !gen_has(gen, &feature_no_affine))
    access_affine_vector(gen, slot);
  else
    access_vector(gen, slot);
  return true;
}

static void permute_window(Gen *gen, Window *window) {
  const GenShape *shape = &window->slot->layout->shape;
  unsigned dimension = gen_below(gen, shape->rank);
  for (unsigned i = 0; i < window->rank; i++) {
    window->along[i] = dimension;
    window->lanes[i] = pick_lanes(gen, shape->extents[dimension]);
    if (shape->rank > 1)
      dimension = (dimension + 1 + gen_below(gen, shape->rank - 1)) % shape->rank;
  }
  if (window->rank > 1 && !window->is_store && gen_chance(gen, 25))
    window->along[gen_below(gen, window->rank)] = BROADCAST;
}

static void draft_transfer_attributes(Gen *gen, Draft *draft, const Window *window) {
  MlirContext context = gen->builder.context;
  MlirAffineExpr results[MAX_VECTOR_RANK];
  MlirAttribute in_bounds[MAX_VECTOR_RANK];
  for (unsigned i = 0; i < window->rank; i++) {
    results[i] = window->along[i] == BROADCAST ? mlirAffineConstantExprGet(context, 0)
                                               : mlirAffineDimExprGet(context, window->along[i]);
    in_bounds[i] = mlirBoolAttrGet(context, !window->overhangs[i]);
  }
  MlirAffineMap map =
      mlirAffineMapGet(context, window->slot->layout->shape.rank, 0, window->rank, results);
  draft_attr(&gen->builder, draft, "permutation_map", mlirAffineMapAttrGet(map));
  draft_attr(&gen->builder, draft, "in_bounds", mlirArrayAttrGet(context, window->rank, in_bounds));
}

static bool emit_transfer(Gen *gen, unsigned budget) {
  const GenSlot *slot = pick_vector_slot(gen, budget, false);
  if (!slot)
    return false;
  Window window = pick_window(gen, slot, &feature_matrices);
  if (gen_uses(gen, &feature_permuted, 60))
    permute_window(gen, &window);
  for (unsigned i = 0; i < window.rank; i++) {
    window.overhangs[i] = window.along[i] != BROADCAST && gen_uses(gen, &feature_overhang, 40);
    if (window.overhangs[i])
      window.lanes[i] = pick_lanes(gen, MAX_LANES);
  }
  Draft draft;
  draft_begin(&draft, window.is_store ? "vector.transfer_write" : "vector.transfer_read");
  if (window.is_store)
    draft_operand(&draft, fresh_vector(gen, &window));
  draft_place(gen, &draft, &window);
  if (!window.is_store)
    draft_operand(&draft, gen_fresh(gen, slot->layout->element));
  bool is_masked = gen_uses(gen, &feature_masks, 40);
  if (is_masked)
    draft_operand(&draft, make_mask(gen, &window));
  int32_t rank = (int32_t)slot->layout->shape.rank;
  draft_segments(&gen->builder, &draft, 4,
                 window.is_store ? (int32_t[]){1, 1, rank, is_masked}
                                 : (int32_t[]){1, rank, 1, is_masked});
  draft_transfer_attributes(gen, &draft, &window);
  if (gen_uses(gen, &feature_mask_regions, 60))
    window.region_mask = make_mask(gen, &window);
  finish_access(gen, &draft, &window);
  return true;
}

static bool emit_indexed_access(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *slot = gen_view_pick(gen);
  GenValues place = window_place(gen, &(Window){.slot = slot});
  if (gen_chance(gen, 50))
    gen_buffer_store_at(gen, &place, gen_fresh(gen, slot->layout->element));
  else
    gen_observe(gen, gen_buffer_load_at(gen, &place));
  return true;
}

static const GenType *plain_type_of(Builder *builder, const GenSlot *slot) {
  return build_buffer_type(builder, slot->layout->element, slot->layout->shape);
}

static bool can_be_copied(const Geometry *view) {
  return !view->is_mapped && !view->space;
}

static bool is_copy_partner(const Gen *gen, const GenSlot *slot, const void *context) {
  const GenSlot *other = context;
  Geometry view = geometry_of(slot);
  bool is_alike =
      slot->layout->element == other->layout->element && view.rank == other->layout->shape.rank;
  for (unsigned i = 0; is_alike && i < view.rank; i++)
    is_alike = view.sizes[i].actual == other->layout->shape.extents[i];
  return is_alike && can_be_copied(&view) && gen_is_initialized(gen, slot) &&
         gen_buffers_are_disjoint(view.root, geometry_of(other).root);
}

static bool emit_copy(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *slot = gen_view_pick(gen);
  Geometry view = geometry_of(slot);
  if (!can_be_copied(&view))
    return false;
  const GenType *plain = plain_type_of(&gen->builder, slot);
  const GenSlot *partner = gen_pick_slot(gen, is_copy_partner, slot);
  if (partner) {
    gen_buffer_copy(gen, partner->address, slot->address);
  } else if (gen_chance(gen, 50)) {
    gen_buffer_copy(gen, gen_buffer_global(gen, "table", plain, gen_below(gen, 3)), slot->address);
  } else {
    GenSlot *copy = gen_adopt_slot(gen, gen->profile->allocate(gen, plain), plain, ORIGIN_LOCAL);
    gen_buffer_copy(gen, slot->address, copy->address);
    gen_mark_written(gen, copy, gen_all_cells(copy));
  }
  return true;
}

static bool emit_affine_access(Gen *gen, unsigned budget) {
  if (gen_has(gen, &feature_no_affine))
    return false;
  AffineAccess access = gen_access_invent(gen, gen_view_pick(gen));
  const GenType *element = access.slot->layout->element;
  bool is_read_back = gen_chance(gen, 60);
  if (gen_chance(gen, 35))
    gen_observe(gen, gen_access_load(gen, &access));
  else
    gen_access_store(gen, &access, gen_fresh(gen, element));
  if (!is_read_back)
    return true;
  if (gen_can_nest(gen, budget, 1))
    gen_statements(gen, gen_share(gen, budget) / 3);
  gen_observe(gen, gen_access_load(gen, &access));
  return true;
}

static bool emit_affine_loop(Gen *gen, unsigned budget) {
  return !gen_has(gen, &feature_no_affine) && statement_affine_for.emit(gen, budget);
}

static const Feature feature_vector_loads = {
    "vector-accesses", "vector loads and stores, affine or not", 35, 10, emit_vector_access};
static const Feature feature_transfers = {"transfers", "vector.transfer_read and transfer_write",
                                          40, 16, emit_transfer};
static const Feature feature_indexed = {"computed-indices", "memref accesses at computed indices",
                                        35, 5, emit_indexed_access};
static const Feature feature_view_copies = {"view-copies", "memref.copy to and from views", 25, 3,
                                            emit_copy};
static const Feature feature_affine_accesses = {"affine-accesses",
                                                "affine accesses, often read again a little later",
                                                90, 10, emit_affine_access};
static const Feature feature_affine_loops = {"affine-loops", "affine.for", 35, 4, emit_affine_loop};
const Feature *const view_access_features[] = {&feature_matrix_loads,
                                               &feature_vector_loads,
                                               &feature_transfers,
                                               &feature_matrices,
                                               &feature_masks,
                                               &feature_permuted,
                                               &feature_overhang,
                                               &feature_indexed,
                                               &feature_view_copies,
                                               &feature_affine_accesses,
                                               &feature_affine_loops,
                                               &feature_no_affine,
                                               NULL};
const Feature *const view_mask_features[] = {&feature_mask_regions, &feature_constant_masks,
                                             &feature_gathers, &feature_tile_sums, NULL};
