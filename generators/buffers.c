#include "generators/buffers.h"

const Feature feature_dynamic_sizes = {
    .name = "dynamic-sizes", .summary = "buffers whose size is a value", .percent = 15};
static const Feature feature_alignment = {
    .name = "alignment", .summary = "allocations that declare an alignment", .percent = 15};

const GenType *gen_buffer_single_layout(Gen *gen, const GenType *cell) {
  return build_buffer_type(&gen->builder, cell, (GenShape){0});
}

const GenType *gen_buffer_address_type(Gen *gen, const GenType *layout) {
  (void)gen;
  return layout;
}

unsigned gen_buffer_cell_count(const GenType *layout) {
  return layout->count;
}

const GenType *gen_buffer_cell_type(const GenType *layout, unsigned cell) {
  (void)cell;
  return layout->element;
}

bool gen_buffer_is_plain(const GenType *layout) {
  return !layout->shape.dynamic && !layout->element->element;
}

static GenValue allocate_with(Gen *gen, const char *name, const GenType *layout) {
  Builder *builder = &gen->builder;
  Draft draft;
  draft_begin(&draft, name);
  // No larger than its cells, since whatever it escapes to may read all of it.
  if (layout->shape.dynamic)
    draft_operand(&draft, gen_constant(gen, builder->index, layout->shape.extents[0]));
  draft_segments(builder, &draft, 2, (int32_t[]){layout->shape.dynamic, 0});
  if (gen_uses(gen, &feature_alignment, 50))
    draft_attr(builder, &draft, "alignment",
               build_number_attr(builder, builder->i64, 64 << gen_below(gen, 2)));
  return draft_finish_value(builder, &draft, layout);
}

GenValue gen_buffer_allocate(Gen *gen, const GenType *layout) {
  return allocate_with(gen, "memref.alloca", layout);
}

int64_t gen_buffer_subscript(const GenType *layout, unsigned cell, unsigned dimension) {
  int64_t rest = cell;
  for (unsigned i = dimension + 1; i < layout->shape.rank; i++)
    rest /= layout->shape.extents[i];
  return rest % layout->shape.extents[dimension];
}

static GenValues cell_operands(Gen *gen, const GenSlot *slot, unsigned cell) {
  GenValues operands = {1, {slot->address}};
  for (unsigned i = 0; i < slot->layout->shape.rank; i++)
    build_push_value(&operands, gen_constant(gen, gen->builder.index,
                                             gen_buffer_subscript(slot->layout, cell, i)));
  return operands;
}

GenValue gen_buffer_load_at(Gen *gen, const GenValues *place) {
  Draft draft;
  draft_begin(&draft, "memref.load");
  draft_operands(&draft, place);
  return draft_finish_value(&gen->builder, &draft, place->items[0].type->element);
}

void gen_buffer_store_at(Gen *gen, const GenValues *place, GenValue value) {
  Draft draft;
  draft_begin(&draft, "memref.store");
  draft_operand(&draft, value);
  draft_operands(&draft, place);
  draft_finish(&gen->builder, &draft);
}

GenValue gen_buffer_load(Gen *gen, const GenSlot *slot, unsigned cell) {
  GenValues place = cell_operands(gen, slot, cell);
  return gen_buffer_load_at(gen, &place);
}

void gen_buffer_store(Gen *gen, const GenSlot *slot, unsigned cell, GenValue value) {
  GenValues place = cell_operands(gen, slot, cell);
  gen_buffer_store_at(gen, &place, value);
}

static void define_global(Gen *gen, const char *name, const GenType *layout, unsigned number) {
  Builder *builder = &gen->builder;
  Draft draft;
  draft_begin(&draft, "memref.global");
  draft_attr(builder, &draft, "sym_name", build_string_attr(builder, name));
  draft_attr(builder, &draft, "sym_visibility", build_string_attr(builder, "private"));
  draft_attr(builder, &draft, "type", mlirTypeAttrGet(layout->mlir));
  draft_attr(builder, &draft, "initial_value",
             build_number_attr(builder, layout, -100 + 40 * (int)(number % 4)));
  MlirBlock block = builder->block;
  builder->block = gen->module_body;
  draft_finish(builder, &draft);
  builder->block = block;
}

GenValue gen_buffer_global(Gen *gen, const char *prefix, const GenType *layout, unsigned number) {
  Builder *builder = &gen->builder;
  char name[NAME_SIZE];
  if (gen_symbol(gen, prefix, hash_combine(pointer_key(layout), number), name))
    define_global(gen, name, layout, number);
  Draft draft;
  draft_begin(&draft, "memref.get_global");
  draft_attr(builder, &draft, "name", mlirFlatSymbolRefAttrGet(builder->context, ir_ref(name)));
  return draft_finish_value(builder, &draft, layout);
}

void gen_buffer_copy(Gen *gen, GenValue from, GenValue to) {
  build_plain(&gen->builder, "memref.copy", &(GenValues){2, {from, to}});
}

static bool emit_indexed_access(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *slot = gen_ready_slot(gen, NULL);
  const GenShape *shape = &slot->layout->shape;
  if (!shape->rank)
    return false;
  GenValues place = cell_operands(gen, slot, gen_below(gen, slot->cell_count));
  unsigned dimension = gen_below(gen, shape->rank);
  place.items[1 + dimension] =
      gen_bounded(gen, gen->builder.index, (unsigned)shape->extents[dimension]);
  if (gen_chance(gen, 50))
    gen_buffer_store_at(gen, &place, gen_fresh(gen, slot->layout->element));
  else
    gen_observe(gen, gen_buffer_load_at(gen, &place));
  return true;
}

// Only in the entry, so that a helper's argument never aliases a global that the helper names.
static bool emit_global(Gen *gen, unsigned budget) {
  (void)budget;
  const GenType *layout = gen_pick_layout(gen);
  if (!gen->function.is_entry || !gen_buffer_is_plain(layout))
    return false;
  GenValue address = gen_buffer_global(gen, "global", layout, gen_below(gen, 2));
  gen_adopt_slot(gen, address, layout, ORIGIN_OUTSIDE);
  return true;
}

static bool emit_heap_buffer(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget, 1))
    return false;
  GenSlot *outer = gen->scope.slots;
  const GenType *layout = gen_pick_layout(gen);
  bool is_freed = gen_chance(gen, 60);
  GenValue address = allocate_with(gen, "memref.alloc", layout);
  gen->frame.lifetime += is_freed;
  gen_initialize(gen, gen_adopt_slot(gen, address, layout, ORIGIN_LOCAL));
  if (!is_freed)
    return true;
  gen_statements(gen, gen_share(gen, budget));
  gen_drain_slots(gen, outer);
  build_plain(&gen->builder, "memref.dealloc", &(GenValues){1, {address}});
  gen->scope.slots = outer;
  gen->frame.lifetime--;
  return true;
}

bool gen_buffers_are_disjoint(const GenSlot *first, const GenSlot *second) {
  return first != second && first->origin != ORIGIN_ALIAS && second->origin != ORIGIN_ALIAS &&
         (first->origin == ORIGIN_LOCAL || second->origin == ORIGIN_LOCAL);
}

static bool can_receive_copy(const Gen *gen, const GenSlot *slot, const void *context) {
  (void)gen;
  const GenSlot *from = context;
  return slot->layout == from->layout && gen_buffers_are_disjoint(slot, from);
}

static bool emit_buffer_copy(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *from = gen_ready_slot(gen, NULL);
  GenSlot *to = from->layout->shape.dynamic ? NULL : gen_pick_slot(gen, can_receive_copy, from);
  if (!to)
    return false;
  gen_buffer_copy(gen, from->address, to->address);
  gen_mark_written(gen, to, gen_all_cells(to));
  return true;
}

static bool emit_alloca_scope(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget, 1))
    return false;
  Draft draft;
  draft_begin(&draft, "memref.alloca_scope");
  draft.region_count = 1;
  gen_fill_regions(gen, &draft, (RegionPlan){.terminator = "memref.alloca_scope.return"}, budget);
  return true;
}

const Feature feature_alloca_scope = {"alloca-scope", "memref.alloca_scope", 12, 2,
                                      emit_alloca_scope};
static const Feature feature_indexed = {"computed-indices", "memref accesses at computed indices",
                                        20, 2, emit_indexed_access};
static const Feature feature_globals = {"globals", "global buffers", 20, 1, emit_global};
static const Feature feature_heap = {"heap", "memref.alloc, freed or not", 20, 2, emit_heap_buffer};
static const Feature feature_buffer_copies = {"buffer-copies", "memref.copy", 15, 2,
                                              emit_buffer_copy};
const Feature *const buffer_features[] = {&feature_late_allocation, &feature_dead_stores,
                                          &feature_stored_back,     &feature_copies,
                                          &feature_boxes,           &feature_selected_slots,
                                          &feature_escapes,         &feature_helpers,
                                          &feature_external_values, &feature_slot_arguments,
                                          &feature_dynamic_sizes,   &feature_alignment,
                                          &feature_alloca_scope,    &feature_indexed,
                                          &feature_globals,         &feature_heap,
                                          &feature_buffer_copies,   NULL};
