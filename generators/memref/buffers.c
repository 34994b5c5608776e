#include "generators/memref/buffers.h"

const Feature feature_dynamic_sizes = {
    .name = "dynamic-sizes", .summary = "buffers whose size is a value", .percent = 15};
const Feature feature_buffer_alignment = {
    .name = "alignment", .summary = "allocations that declare an alignment", .percent = 15};

const Feature feature_heap_slots = {
    .name = "heap-slots", .summary = "any slot on the heap, never freed", .percent = 8};
// Off unless a pipeline asks, since the stock lowering cannot allocate such a buffer.
const Feature feature_layout_maps = {.name = "layout-maps",
                                     .summary =
                                         "strided, permuted and tiled layouts; memory spaces",
                                     .percent = 0};

const GenType *gen_buffer_vary_layout(Gen *gen, const GenType *buffer) {
  enum { LAYOUTS = 5 };
  static const char *const layouts[MAX_RANK][LAYOUTS] = {
      {"affine_map<(i) -> (i floordiv 4, i mod 4)>", "affine_map<(i) -> (i + 3)>",
       "affine_map<(i) -> (i * 2)>", "affine_map<(i) -> (i mod 2, i floordiv 2)>",
       "strided<[3], offset: 1>"},
      {"affine_map<(i, j) -> (j, i)>", "affine_map<(i, j) -> (i * 8 + j)>",
       "affine_map<(i, j) -> (i floordiv 2, j floordiv 4, i mod 2, j mod 4)>",
       "affine_map<(i, j) -> (i, i + j)>", "strided<[1, 8]>"},
      {"affine_map<(i, j, k) -> (k, i, j)>", "affine_map<(i, j, k) -> (i, j * 4 + k)>",
       "affine_map<(i, j, k) -> (i, j, k floordiv 2, k mod 2)>",
       "affine_map<(i, j, k) -> (i + 1, j, k * 2)>", "strided<[32, 8, 1], offset: 2>"}};
  Builder *builder = &gen->builder;
  MlirAttribute none = mlirAttributeGetNull();
  if (!gen_uses(gen, &feature_layout_maps, 70))
    return buffer;
  if (!buffer->shape.rank || buffer->shape.dynamic || gen_chance(gen, 15))
    return build_mapped_type(builder, buffer, none, build_number_attr(builder, builder->i64, 1));
  const char *layout = layouts[buffer->shape.rank - 1][gen_below(gen, LAYOUTS)];
  return build_mapped_type(builder, buffer, build_parsed_attr(builder, layout), none);
}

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
  return !layout->shape.dynamic && !layout->element->element && !layout->is_mapped;
}

bool gen_buffer_takes_vectors(const GenType *layout) {
  unsigned width = layout->element->width;
  return layout->shape.rank && width >= 8 && (width & (width - 1)) == 0 &&
         layout->element->kind != KIND_INDEX && !layout->is_mapped;
}

// No larger than the cells, since whatever the buffer escapes to may read all of it.
static GenValue dynamic_size(Gen *gen, const GenType *layout) {
  const GenType *index = gen->builder.index;
  GenValue size = gen_constant(gen, index, layout->shape.extents[0]);
  if (!gen_chance(gen, 50))
    return size;
  GenValue smaller = gen_bounded(gen, index, (unsigned)layout->shape.extents[0]);
  return build_binary(&gen->builder, "arith.maxui", smaller, size);
}

static GenValue allocate_with(Gen *gen, const char *name, const GenType *layout) {
  Builder *builder = &gen->builder;
  Draft draft;
  draft_begin(&draft, name);
  if (layout->shape.dynamic)
    draft_operand(&draft, dynamic_size(gen, layout));
  draft_segments(builder, &draft, 2, (int32_t[]){layout->shape.dynamic, 0});
  if (gen_uses(gen, &feature_buffer_alignment, 50))
    draft_attr(builder, &draft, "alignment",
               build_number_attr(builder, builder->i64, 64 << gen_below(gen, 2)));
  return draft_finish_value(builder, &draft, layout);
}

GenValue gen_buffer_allocate(Gen *gen, const GenType *layout) {
  bool on_heap = gen_uses(gen, &feature_heap_slots, 60);
  return allocate_with(gen, on_heap ? "memref.alloc" : "memref.alloca", layout);
}

GenValue gen_buffer_allocate_on_heap(Gen *gen, const GenType *layout) {
  return allocate_with(gen, "memref.alloc", layout);
}

int64_t gen_buffer_subscript(const GenType *layout, unsigned cell, unsigned dimension) {
  int64_t rest = cell;
  for (unsigned i = dimension + 1; i < layout->shape.rank; i++)
    rest /= layout->shape.extents[i];
  return rest % layout->shape.extents[dimension];
}

GenValues gen_buffer_place(Gen *gen, const GenSlot *slot, unsigned cell) {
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

// The first cell of an allocation is as aligned as that declares, and an access may say so.
static void promise_alignment(Gen *gen, const GenSlot *slot, unsigned cell) {
  if (cell || slot->layout->is_mapped || !gen_uses(gen, &feature_buffer_alignment, 50) ||
      !mlirValueIsAOpResult(slot->address.mlir))
    return;
  MlirAttribute alignment = ir_attr(mlirOpResultGetOwner(slot->address.mlir), "alignment");
  if (slot->origin == ORIGIN_LOCAL && !mlirAttributeIsNull(alignment))
    mlirOperationSetInherentAttributeByName(gen->builder.latest, ir_ref("alignment"), alignment);
}

GenValue gen_buffer_load(Gen *gen, const GenSlot *slot, unsigned cell) {
  GenValues place = gen_buffer_place(gen, slot, cell);
  GenValue loaded = gen_buffer_load_at(gen, &place);
  promise_alignment(gen, slot, cell);
  return loaded;
}

void gen_buffer_store(Gen *gen, const GenSlot *slot, unsigned cell, GenValue value) {
  GenValues place = gen_buffer_place(gen, slot, cell);
  gen_buffer_store_at(gen, &place, value);
  promise_alignment(gen, slot, cell);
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
  GenValues place = gen_buffer_place(gen, slot, gen_below(gen, slot->cell_count));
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
  if (!gen->function.is_entry || gen->frame.is_isolated || !gen_buffer_is_plain(layout))
    return false;
  GenValue address = gen_buffer_global(gen, "global", layout, gen_below(gen, 2));
  gen_adopt_slot(gen, address, layout, ORIGIN_OUTSIDE);
  return true;
}

// Ends the life of the slot, and of every later one, which may be another name for it.
static GenSlot *reallocate(Gen *gen, const GenSlot *slot) {
  gen_drain_slots(gen, slot);
  Draft draft;
  draft_begin(&draft, "memref.realloc");
  draft_operand(&draft, slot->address);
  if (slot->layout->shape.dynamic)
    draft_operand(&draft, dynamic_size(gen, slot->layout));
  GenValue address = draft_finish_value(&gen->builder, &draft, slot->layout);
  gen->scope.slots = slot->next;
  GenSlot *moved = gen_adopt_slot(gen, address, slot->layout, ORIGIN_LOCAL);
  gen_mark_written(gen, moved, gen_all_cells(moved));
  return moved;
}

static bool use_heap_buffer(Gen *gen, unsigned budget, bool is_moved) {
  const GenType *layout = gen_pick_layout(gen);
  if (!gen_can_nest(gen, budget, 1) || (is_moved && (layout->shape.rank != 1 || layout->is_mapped)))
    return false;
  bool is_freed = is_moved || gen_chance(gen, 60);
  GenValue address = gen_buffer_allocate_on_heap(gen, layout);
  gen->frame.lifetime += is_freed;
  GenSlot *slot = gen_adopt_slot(gen, address, layout, ORIGIN_LOCAL);
  gen_initialize(gen, slot);
  if (!is_freed) {
    slot->lifetime = 0;
    return true;
  }
  gen_statements(gen, gen_share(gen, budget));
  if (is_moved) {
    slot = reallocate(gen, slot);
    gen_statements(gen, gen_share(gen, budget) / 2);
  }
  gen_drain_slots(gen, slot->next);
  build_plain(&gen->builder, "memref.dealloc", &(GenValues){1, {slot->address}});
  gen->scope.slots = slot->next;
  gen->frame.lifetime--;
  return true;
}

static bool emit_heap_buffer(Gen *gen, unsigned budget) {
  return use_heap_buffer(gen, budget, false);
}

static bool emit_moved_buffer(Gen *gen, unsigned budget) {
  return use_heap_buffer(gen, budget, true);
}
const Feature feature_reallocs = {"reallocs", "heap buffers moved by memref.realloc", 6, 2,
                                  emit_moved_buffer};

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
  GenSlot *to = from->layout->shape.dynamic || from->layout->is_mapped
                    ? NULL
                    : gen_pick_slot(gen, can_receive_copy, from);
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
const Feature feature_heap_buffers = {"heap", "memref.alloc, freed or not", 20, 2,
                                      emit_heap_buffer};
static const Feature feature_buffer_copies = {"buffer-copies", "memref.copy", 15, 2,
                                              emit_buffer_copy};
const Feature *const buffer_features[] = {
    &feature_late_allocation, &feature_dead_stores,   &feature_stored_back,
    &feature_copies,          &feature_boxes,         &feature_selected_slots,
    &feature_escapes,         &feature_helpers,       &feature_external_values,
    &feature_slot_arguments,  &feature_dynamic_sizes, &feature_buffer_alignment,
    &feature_alloca_scope,    &feature_indexed,       &feature_globals,
    &feature_heap_buffers,    &feature_buffer_copies, NULL};
