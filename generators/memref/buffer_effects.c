#include "generators/memref/buffer_effects.h"

#include "generators/memref/parallel.h"

enum { ATOMIC_ADDI = 1 };

static void add_atomically(Gen *gen, const GenValues *place, GenValue addend) {
  Builder *builder = &gen->builder;
  Draft draft;
  draft_begin(&draft, "memref.atomic_rmw");
  draft_attr(builder, &draft, "kind", build_number_attr(builder, builder->i64, ATOMIC_ADDI));
  draft_operand(&draft, addend);
  draft_operands(&draft, place);
  gen_observe(gen, draft_finish_value(builder, &draft, addend.type));
}

static void add_in_atomic_region(Gen *gen, const GenValues *place, GenValue addend) {
  Draft draft;
  draft_begin(&draft, "memref.generic_atomic_rmw");
  draft_operands(&draft, place);
  draft.region_count = 1;
  GenValue result = draft_finish_value(&gen->builder, &draft, addend.type);
  RegionPlan plan = {.terminator = "memref.atomic_yield", .parameters = {1, {addend.type}}};
  GenNest nest = gen_open_region(gen, mlirOpResultGetOwner(result.mlir), 0, &plan);
  gen_exit_region(gen, &(GenValues){1, {gen_add(gen, nest.arguments.items[0], addend)}});
  gen_leave_region(gen, &nest);
}

static void prefetch(Gen *gen, const GenValues *place) {
  Builder *builder = &gen->builder;
  Draft draft;
  draft_begin(&draft, "memref.prefetch");
  draft_operands(&draft, place);
  draft_attr(builder, &draft, "isWrite",
             build_number_attr(builder, builder->i1, gen_below(gen, 2)));
  draft_attr(builder, &draft, "localityHint", build_number_attr(builder, builder->i32, 3));
  draft_attr(builder, &draft, "isDataCache", build_number_attr(builder, builder->i1, 1));
  draft_finish(builder, &draft);
}

static bool suits_atomics(const GenType *type) {
  return type->kind == KIND_INTEGER && type->width >= 8 && type->width <= 64 &&
         __builtin_popcount(type->width) == 1;
}

static bool emit_atomic(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *slot = gen_ready_slot(gen, NULL);
  const GenType *element = slot->layout->element;
  GenValues place = gen_buffer_place(gen, slot, gen_below(gen, slot->cell_count));
  if (!suits_atomics(element) || gen_chance(gen, 20))
    prefetch(gen, &place);
  else if (gen_chance(gen, 40))
    add_in_atomic_region(gen, &place, gen_fresh(gen, element));
  else
    add_atomically(gen, &place, gen_fresh(gen, element));
  return true;
}

// The cell is overwritten before any other statement can read it.
static bool emit_poison_store(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *slot = gen_ready_slot(gen, NULL);
  const GenType *element = slot->layout->element;
  unsigned cell = gen_below(gen, slot->cell_count);
  GenValue kept =
      gen_chance(gen, 50) ? gen->profile->load(gen, slot, cell) : gen_fresh(gen, element);
  Draft draft;
  draft_begin(&draft, "ub.poison");
  gen->profile->store(gen, slot, cell, draft_finish_value(&gen->builder, &draft, element));
  if (gen_chance(gen, 50)) {
    GenValue poison = gen->profile->load(gen, slot, cell);
    kept = gen_select(gen, gen_constant(gen, gen->builder.i1, 0), poison, kept);
  }
  gen->profile->store(gen, slot, cell, kept);
  return true;
}

static void access_wildly(Gen *gen, void *context) {
  static const int64_t beyond[] = {0, 1, -1 - MAX_ELEMENTS, INT32_MAX};
  const GenSlot *slot = context;
  const GenShape *shape = &slot->layout->shape;
  GenValues place = {1, {slot->address}};
  while (place.count <= shape->rank)
    build_push_value(&place, gen_constant(gen, gen->builder.index, 0));
  unsigned dimension = gen_below(gen, shape->rank);
  int64_t index = shape->extents[dimension] + beyond[gen_below(gen, COUNT_OF(beyond))];
  place.items[1 + dimension] = gen_constant(gen, gen->builder.index, index);
  if (gen_chance(gen, 50))
    gen_buffer_store_at(gen, &place, gen_fresh(gen, slot->layout->element));
  else
    gen_observe(gen, gen_buffer_load_at(gen, &place));
}

static bool emit_wild_access(Gen *gen, unsigned budget) {
  (void)budget;
  GenSlot *slot = gen_pick_slot(gen, NULL, NULL);
  if (!slot || !slot->layout->shape.rank)
    return false;
  gen_guarded(gen, gen_constant(gen, gen->builder.i1, 0), access_wildly, slot);
  return true;
}

static bool emit_empty_buffer(Gen *gen, unsigned budget) {
  (void)budget;
  GenShape shape = {.rank = 1 + gen_below(gen, MAX_RANK), .extents = {1, 2, 1}};
  shape.extents[gen_below(gen, shape.rank)] = 0;
  const GenType *layout = build_buffer_type(&gen->builder, gen_pick_type(gen), shape);
  GenSlot *slot = gen_describe_slot(gen, gen_buffer_allocate(gen, layout), layout, ORIGIN_LOCAL);
  if (gen_chance(gen, 70))
    gen_guarded(gen, gen_constant(gen, gen->builder.i1, 0), access_wildly, slot);
  return true;
}

// Too many dimensions for a GenShape, so the buffer is no slot: one element is written and read.
static bool emit_high_rank(Gen *gen, unsigned budget) {
  (void)budget;
  Builder *builder = &gen->builder;
  unsigned rank = (unsigned)gen_between(gen, 2, MAX_LIST - 1), long_one = gen_below(gen, 2 * rank);
  int64_t extents[MAX_LIST];
  GenValues place = {.count = 1};
  Draft draft;
  draft_begin(&draft, "memref.alloca");
  for (unsigned i = 0; i < rank; i++) {
    extents[i] = i == long_one ? 2 : 1;
    build_push_value(&place, gen_constant(gen, builder->index, extents[i] - 1));
    if (gen_chance(gen, 8)) {
      draft_operand(&draft, gen_constant(gen, builder->index, extents[i]));
      extents[i] = mlirShapedTypeGetDynamicSize();
    }
  }
  draft_segments(builder, &draft, 2, (int32_t[]){(int32_t)draft.operand_count, 0});
  const GenType *element = gen_pick_type(gen);
  MlirType type = mlirMemRefTypeContiguousGet(element->mlir, rank, extents, mlirAttributeGetNull());
  place.items[0] = draft_finish_value(
      builder, &draft, build_custom_buffer_type(builder, type, element, (GenShape){0}));
  gen_buffer_store_at(gen, &place, gen_fresh(gen, element));
  gen_observe(gen, gen_buffer_load_at(gen, &place));
  return true;
}

const Feature feature_wild_accesses = {
    "wild-accesses", "indices out of bounds, in code that never runs", 10, 1, emit_wild_access};
const Feature feature_empty_buffers = {"empty-buffers",
                                       "buffers of no elements, accessed in code that never runs",
                                       3, 1, emit_empty_buffer};
const Feature feature_high_ranks = {
    "high-ranks", "buffers of rank up to 7, with any extent dynamic", 3, 1, emit_high_rank};
static const Feature feature_atomics = {"atomics", "atomic updates and prefetches", 10, 2,
                                        emit_atomic};
static const Feature feature_poison = {"poison-stores", "poison stored, then overwritten", 10, 2,
                                       emit_poison_store};
const Feature *const buffer_effect_features[] = {
    &feature_atomics,    &feature_poison,   &feature_scf_parallel, &feature_carried_buffers,
    &feature_heap_slots, &feature_reallocs, &feature_layout_maps,  NULL};
