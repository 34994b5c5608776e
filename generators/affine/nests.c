#include "generators/affine/nests.h"

#include "generators/memref/buffers.h"

// All of [0, extent) about half the time, and otherwise a part.
static LoopBounds bounds_within(Gen *gen, int64_t extent) {
  LoopBounds bounds = gen_bounds_constant(gen_chance(gen, 20), extent);
  if (gen_uses(gen, &feature_loop_strides, 30))
    bounds.step = gen_between(gen, 2, 3);
  if (gen_chance(gen, 30)) {
    IndexForms *upper = &bounds.upper;
    upper->count += gen_uses(gen, &feature_min_max_bounds, 50);
    upper->items[upper->count - 1] = gen_index_invent(gen);
    gen_index_confine(gen, &upper->items[upper->count - 1], extent);
  }
  return bounds;
}

// Unless the walk is whole, it may leave elements out and take the dimensions in another order.
static void walk(Gen *gen, const GenSlot *slot, bool is_whole, SweepBody *body,
                 const void *context) {
  const GenShape *shape = &slot->layout->shape;
  AffineAccess element = {.slot = slot, .subscripts.count = shape->rank};
  GenLoop loops[MAX_RANK];
  unsigned rotation = !is_whole && gen_chance(gen, 25), depth = 0;
  for (; depth < shape->rank; depth++) {
    unsigned dimension = (depth + rotation) % shape->rank;
    int64_t extent = shape->extents[dimension];
    LoopBounds bounds = is_whole ? gen_bounds_constant(0, extent) : bounds_within(gen, extent);
    loops[depth] = gen_affine_open_for(gen, &bounds, &(GenTypes){0}, gen_bounds_trips(&bounds));
    element.subscripts.items[dimension] = gen_index_plus(gen->scope.model, 0);
  }
  body(gen, &element, context);
  while (depth)
    gen_close_loop(gen, &loops[--depth]);
}

void gen_affine_sweep(Gen *gen, const GenSlot *slot, SweepBody *body, const void *context) {
  walk(gen, slot, true, body, context);
}

// Whether `to` can be computed from `from` while either is walked in any order.
static bool can_feed(const GenSlot *from, const GenSlot *to) {
  const GenType *element = from->layout->element;
  return gen_buffers_are_disjoint(from, to) &&
         (element->kind != KIND_VECTOR || element == to->layout->element);
}

static bool is_source_of(const Gen *gen, const GenSlot *slot, const void *target) {
  return can_feed(slot, target) && gen_is_initialized(gen, slot);
}

static bool is_target_of(const Gen *gen, const GenSlot *slot, const void *source) {
  return slot->layout->shape.rank && gen_is_initialized(gen, slot) &&
         (!source || can_feed(source, slot));
}

// Reads the element or its neighbours in a buffer of the same shape, and anywhere in another.
static GenValue read_near(Gen *gen, const GenSlot *source, const AffineAccess *element) {
  if (source->layout != element->slot->layout || gen_chance(gen, 20)) {
    AffineAccess anywhere = gen_access_invent(gen, source);
    return gen_access_load(gen, &anywhere);
  }
  AffineAccess near = *element;
  near.slot = source;
  if (near.subscripts.count && gen_chance(gen, 30))
    near.subscripts.items[0].offset += gen_between(gen, -1, 1);
  gen_access_confine(gen, &near);
  return gen_access_load(gen, &near);
}

// Writes the element from itself and from a source (or null), and touches nothing else.
static void compute_element(Gen *gen, const AffineAccess *element, const void *source) {
  const GenType *type = element->slot->layout->element;
  GenValue value = gen_chance(gen, 35) ? gen_access_load(gen, element) : gen_fresh(gen, type);
  for (int left = source ? gen_between(gen, 1, 2) : 0; left > 0; left--)
    value = gen_add(gen, value, gen_convert(gen, read_near(gen, source, element), type));
  gen_access_store(gen, element, value);
}

// The same, at times under a condition or in an inner loop.
static void compute_under_control(Gen *gen, const AffineAccess *element, const void *source) {
  if (gen_chance(gen, 15)) {
    Draft draft;
    gen_affine_draft_if(gen, &draft);
    MlirOperation op = draft_finish(&gen->builder, &draft);
    for (unsigned arm = 0, arms = 1 + gen_below(gen, 2); arm < arms; arm++) {
      GenNest nest = gen_open_region(gen, op, arm, &(RegionPlan){.terminator = "affine.yield"});
      compute_element(gen, element, source);
      gen_close_region(gen, &nest);
    }
  } else if (gen_chance(gen, 15)) {
    LoopBounds bounds = gen_bounds_pick(gen);
    GenLoop loop = gen_affine_open_for(gen, &bounds, &(GenTypes){0}, gen_bounds_trips(&bounds));
    compute_element(gen, element, source);
    gen_close_loop(gen, &loop);
  } else {
    compute_element(gen, element, source);
  }
}

static void compute_in_order(Gen *gen, const AffineAccess *element, const void *source) {
  AffineAccess own = *element;
  gen_access_confine(gen, &own); // a loop that never runs may start beyond the end
  compute_under_control(gen, &own, gen_chance(gen, 15) ? own.slot : source);
  if (gen_chance(gen, 15))
    gen_statements(gen, 3);
}

// Sibling nests, each of which reads what the one before it wrote or read.
static bool emit_nest_chain(Gen *gen, unsigned budget) {
  const GenSlot *source = NULL;
  for (int i = 0, count = gen_between(gen, 2, 3); i < count; i++) {
    const GenSlot *target = gen_pick_slot(gen, is_target_of, source);
    if (!target && gen_can_nest(gen, budget / 2, 1)) {
      gen_new_slot(gen);
      target = gen_pick_slot(gen, is_target_of, source);
    }
    if (!target || !gen_can_nest(gen, budget / 2, target->cell_count))
      return i > 0;
    if (!source)
      source = gen_pick_slot(gen, is_source_of, target);
    walk(gen, target, !gen_chance(gen, 50), compute_in_order, source);
    if (!gen_chance(gen, 25))
      source = target;
  }
  return true;
}

// Sums along one dimension, in a loop that does nothing else.
static void reduce_slot(Gen *gen, const GenSlot *slot) {
  const GenShape *shape = &slot->layout->shape;
  AffineAccess element = gen_access_invent(gen, slot);
  unsigned dimension = gen_below(gen, shape->rank);
  LoopBounds bounds = bounds_within(gen, shape->extents[dimension]);
  GenTypes carried = {1, {slot->layout->element}};
  GenLoop loop = gen_affine_open_for(gen, &bounds, &carried, gen_bounds_trips(&bounds));
  element.subscripts.items[dimension] = gen_index_plus(gen->scope.model, 0);
  GenValue sum = gen_add(gen, loop.nest.arguments.items[1], gen_access_load(gen, &element));
  gen->pending.count = gen->frame.first_pending;
  gen_yield(gen, &loop.nest, &(GenValues){1, {sum}});
  gen_observe_all(gen, &loop.results);
}

static bool emit_reductions(Gen *gen, unsigned budget) {
  const GenSlot *slot = gen_pick_slot(gen, is_target_of, NULL);
  if (!slot || !gen_can_nest(gen, budget, slot->cell_count))
    return false;
  for (int left = gen_between(gen, 1, 2); left > 0; left--)
    reduce_slot(gen, slot);
  return true;
}

// Each dimension takes the extreme of a group of the map's results.
static void draft_parallel_bound(Gen *gen, Draft *draft, const LoopBounds *bounds, unsigned count,
                                 bool is_upper) {
  Builder *builder = &gen->builder;
  IndexForms all = {0};
  int32_t sizes[MAX_RANK];
  for (unsigned i = 0; i < count; i++) {
    const IndexForms *group = is_upper ? &bounds[i].upper : &bounds[i].lower;
    sizes[i] = (int32_t)group->count;
    for (unsigned k = 0; k < group->count; k++)
      all.items[all.count++] = group->items[k];
  }
  MlirType type =
      mlirRankedTensorTypeGet(1, (int64_t[]){count}, builder->i32->mlir, mlirAttributeGetNull());
  draft_attr(builder, draft, is_upper ? "upperBoundsMap" : "lowerBoundsMap",
             gen_index_map(gen, &all, draft));
  draft_attr(builder, draft, is_upper ? "upperBoundsGroups" : "lowerBoundsGroups",
             mlirDenseElementsAttrInt32Get(type, count, sizes));
}

static void draft_parallel(Gen *gen, Draft *draft, const LoopBounds *bounds, unsigned count,
                           bool reduces) {
  enum { REDUCE_BY_ADDI = 1 };
  Builder *builder = &gen->builder;
  MlirAttribute steps[MAX_RANK];
  for (unsigned i = 0; i < count; i++)
    steps[i] = build_number_attr(builder, builder->i64, bounds[i].step);
  MlirAttribute reduction = build_number_attr(builder, builder->i64, REDUCE_BY_ADDI);
  draft_begin(draft, "affine.parallel");
  draft_parallel_bound(gen, draft, bounds, count, false);
  draft_parallel_bound(gen, draft, bounds, count, true);
  draft_attr(builder, draft, "steps", mlirArrayAttrGet(builder->context, count, steps));
  draft_attr(builder, draft, "reductions", mlirArrayAttrGet(builder->context, reduces, &reduction));
  draft->results = (GenTypes){reduces, {builder->i64}};
  draft->region_count = 1;
}

// There is no race: an iteration writes only its own element, and reads only that or the source.
static void fill_parallel(Gen *gen, const AffineAccess *element, bool reduces, unsigned budget) {
  const GenSlot *source = gen_pick_slot(gen, is_source_of, element->slot);
  for (int left = gen_between(gen, 1, 3); left > 0; left--)
    compute_under_control(gen, element, source);
  GenValues yielded = {0};
  if (reduces && gen_chance(gen, 50))
    build_push_value(&yielded, gen_isolated_statements(gen, gen_share(gen, budget / 2)));
  else if (reduces)
    build_push_value(&yielded, gen_to_word(gen, gen_access_load(gen, element)));
  gen_exit_region(gen, &yielded);
}

static bool emit_parallel(Gen *gen, unsigned budget) {
  const GenSlot *target = gen_pick_slot(gen, is_target_of, NULL);
  if (!target || !gen_can_nest(gen, budget, target->cell_count))
    return false;
  const GenShape *shape = &target->layout->shape;
  AffineAccess element = gen_access_invent(gen, target);
  RegionPlan plan = {.terminator = "affine.yield", .trips = target->cell_count};
  LoopBounds bounds[MAX_RANK];
  unsigned count = 1 + gen_below(gen, shape->rank);
  for (unsigned i = 0; i < count; i++) {
    bounds[i] = bounds_within(gen, shape->extents[i]);
    build_push_type(&plan.parameters, gen->builder.index);
  }
  bool reduces = gen_chance(gen, 45);
  Draft draft;
  draft_parallel(gen, &draft, bounds, count, reduces);
  MlirOperation op = draft_finish(&gen->builder, &draft);
  GenNest nest = gen_open_region(gen, op, 0, &plan);
  for (unsigned i = 0; i < count; i++) {
    GenValue counter = nest.arguments.items[i];
    gen_remember(gen, counter);
    element.subscripts.items[i] =
        gen_index_plus(gen_index_declare(gen, counter, gen_bounds_range(&bounds[i]), false), 0);
  }
  fill_parallel(gen, &element, reduces, budget);
  gen_leave_region(gen, &nest);
  if (reduces)
    gen_digest(gen, build_results(op, &draft.results).items[0]);
  return true;
}

const Feature feature_nest_chains = {"nest-chains", "sibling producer and consumer nests", 8, 16,
                                     emit_nest_chain};
const Feature feature_reduction_loops = {"reduction-loops", "sibling loops that sum a buffer", 8, 6,
                                         emit_reductions};
static const Feature feature_affine_parallel = {"affine-parallel", "affine.parallel, free of races",
                                                15, 3, emit_parallel};
const Feature *const affine_nest_features[] = {&feature_nest_chains, &feature_reduction_loops,
                                               &feature_affine_parallel, NULL};
