#include "generators/affine/access.h"

#include "generators/memref/buffers.h"

enum { HISTORY = 6, USUAL_LANES = 4, MAX_LANES = 8 };

// A function's latest accesses. GenFunction.model points to it.
typedef struct {
  AffineAccess items[HISTORY];
  unsigned total;
  const AffineAccess *pinned; // what gen_access_around() is about to repeat, or null
} History;

const Feature feature_affine_vectors = {
    .name = "vector-accesses", .summary = "affine.vector_load and vector_store", .percent = 12};
static const Feature feature_near_misses = {
    .name = "near-misses", .summary = "earlier accesses repeated a little off", .percent = 65};
const Feature feature_plain_accesses = {
    .name = "non-affine-accesses", .summary = "memref.load and memref.store", .percent = 30};

// Off unless a pipeline asks, since the stock lowering takes no such access.
const Feature feature_tile_accesses = {
    .name = "tile-accesses", .summary = "vector accesses of two dimensions", .percent = 0};

static History *history_of(Gen *gen) {
  if (!gen->function.model)
    gen->function.model = ARENA_NEW(&gen->arena, History, 1);
  return gen->function.model;
}

static void remember_access(Gen *gen, const AffineAccess *access) {
  History *history = history_of(gen);
  if (gen_slot_in_scope(gen, access->slot) && !access->slot->holds)
    history->items[history->total++ % HISTORY] = *access;
}

static void draft_place(Gen *gen, Draft *draft, const AffineAccess *access) {
  draft_operand(draft, access->slot->address);
  draft_attr(&gen->builder, draft, "map", gen_index_map(gen, &access->subscripts, draft));
  remember_access(gen, access);
}

static const GenType *accessed_type(Gen *gen, const AffineAccess *access) {
  const GenType *element = access->slot->layout->element;
  unsigned count = access->lanes * (access->rows ? access->rows : 1);
  return count ? build_vector_type(&gen->builder, element, count) : element;
}

// The core knows only flat vectors, so a tile is cast at once.
static const GenType *tile_type(Gen *gen, const AffineAccess *access) {
  int64_t extents[] = {access->rows, access->lanes};
  return build_other_type(&gen->builder,
                          mlirVectorTypeGet(2, extents, access->slot->layout->element->mlir));
}

GenValue gen_access_load(Gen *gen, const AffineAccess *access) {
  const GenType *type = accessed_type(gen, access);
  Draft draft;
  draft_begin(&draft, access->lanes ? "affine.vector_load" : "affine.load");
  draft_place(gen, &draft, access);
  if (!access->rows)
    return draft_finish_value(&gen->builder, &draft, type);
  GenValue tile = draft_finish_value(&gen->builder, &draft, tile_type(gen, access));
  return build_unary(&gen->builder, "vector.shape_cast", tile, type);
}

void gen_access_store(Gen *gen, const AffineAccess *access, GenValue value) {
  if (access->rows)
    value = build_unary(&gen->builder, "vector.shape_cast", value, tile_type(gen, access));
  Draft draft;
  draft_begin(&draft, access->lanes ? "affine.vector_store" : "affine.store");
  draft_operand(&draft, value);
  draft_place(gen, &draft, access);
  draft_finish(&gen->builder, &draft);
}

static AffineAccess cell_access(const GenSlot *slot, unsigned cell) {
  AffineAccess access = {.slot = slot, .subscripts.count = slot->layout->shape.rank};
  for (unsigned i = 0; i < access.subscripts.count; i++)
    access.subscripts.items[i].offset = gen_buffer_subscript(slot->layout, cell, i);
  return access;
}

// The digest stays out of the affine passes' sight.
static bool stays_plain(Gen *gen, const GenSlot *slot) {
  return slot == gen->function.digest || gen_uses(gen, &feature_plain_accesses, 50);
}

GenValue gen_access_load_cell(Gen *gen, const GenSlot *slot, unsigned cell) {
  if (stays_plain(gen, slot))
    return gen_buffer_load(gen, slot, cell);
  AffineAccess access = cell_access(slot, cell);
  return gen_access_load(gen, &access);
}

void gen_access_store_cell(Gen *gen, const GenSlot *slot, unsigned cell, GenValue value) {
  AffineAccess access = cell_access(slot, cell);
  if (stays_plain(gen, slot))
    gen_buffer_store(gen, slot, cell, value);
  else
    gen_access_store(gen, &access, value);
}

void gen_access_confine(Gen *gen, AffineAccess *access) {
  const GenShape *shape = &access->slot->layout->shape;
  for (unsigned i = 0; i < shape->rank && i < MAX_RANK; i++) {
    int64_t width = access->lanes && i + 1 == shape->rank ? access->lanes : 1;
    if (access->rows && i + 2 == shape->rank)
      width = access->rows;
    gen_index_confine(gen, &access->subscripts.items[i], shape->extents[i] - width);
  }
}

AffineAccess gen_access_invent(Gen *gen, const GenSlot *slot) {
  AffineAccess access = {.slot = slot, .subscripts.count = slot->layout->shape.rank};
  for (unsigned i = 0; i < access.subscripts.count; i++)
    access.subscripts.items[i] = gen_index_invent(gen);
  gen_access_confine(gen, &access);
  return access;
}

static unsigned pick_length(Gen *gen, int64_t room, unsigned most) {
  return 1 + gen_below(gen, room < most ? (unsigned)room : most);
}

static void pick_width(Gen *gen, AffineAccess *access) {
  const GenType *layout = access->slot->layout;
  const GenShape *shape = &layout->shape;
  access->lanes = access->rows = 0;
  if (!shape->rank || !gen_buffer_takes_vectors(layout) ||
      !gen_uses(gen, &feature_affine_vectors, 50))
    return;
  access->lanes = pick_length(gen, shape->extents[shape->rank - 1],
                              gen_chance(gen, 25) ? MAX_LANES : USUAL_LANES);
  if (shape->rank > 1 && gen_uses(gen, &feature_tile_accesses, 60))
    access->rows = pick_length(gen, shape->extents[shape->rank - 2], USUAL_LANES);
}

static void perturb(Gen *gen, AffineAccess *access) {
  enum {
    NEXT,
    PREVIOUS,
    FURTHER,
    REPLACED,
    INNERMOST,
    ALSO_INNERMOST,
    TRANSPOSED,
    OTHER_BUFFER,
    CHANGES
  };
  IndexForms *subscripts = &access->subscripts;
  unsigned change = gen_below(gen, CHANGES);
  if (change == OTHER_BUFFER || !subscripts->count) {
    access->slot = gen_ready_slot(gen, access->slot->layout);
    return;
  }
  IndexForm *form = &subscripts->items[subscripts->count - 1 - gen_below(gen, subscripts->count)];
  IndexForm old = *form;
  switch (change) {
  case NEXT: form->offset++; break;
  case PREVIOUS: form->offset--; break;
  case FURTHER: form->offset += gen_between(gen, -USUAL_LANES, USUAL_LANES); break;
  case REPLACED: *form = gen_index_invent(gen); break;
  case INNERMOST:
  case ALSO_INNERMOST: *form = gen_index_plus(gen->scope.model, 0); break;
  default: *form = subscripts->items[0], subscripts->items[0] = old;
  }
}

static bool repeat_access(Gen *gen, AffineAccess *access) {
  const History *history = history_of(gen);
  if (!history->total || !gen_chance(gen, 78))
    return false;
  unsigned kept = history->total < HISTORY ? history->total : HISTORY;
  unsigned age = gen_chance(gen, 70) ? gen_below(gen, kept) : 0;
  *access = history->items[(history->total - 1 - age) % HISTORY];
  if (history->pinned && gen_chance(gen, 70))
    *access = *history->pinned;
  if (!gen_slot_in_scope(gen, access->slot) || !gen_is_initialized(gen, access->slot))
    return false;
  for (unsigned i = 0; i < access->subscripts.count; i++)
    gen_index_rebind(gen, &access->subscripts.items[i]);
  if (gen_uses(gen, &feature_near_misses, 45))
    perturb(gen, access);
  return true;
}

static AffineAccess pick_access(Gen *gen) {
  AffineAccess access;
  bool is_repeated = repeat_access(gen, &access);
  if (!is_repeated)
    access = gen_access_invent(gen, gen_ready_slot(gen, NULL));
  if (!is_repeated || gen_uses(gen, &feature_affine_vectors, 40))
    pick_width(gen, &access);
  gen_access_confine(gen, &access);
  return access;
}

// The same place, with each subscript computed by an affine.apply.
static GenValues plain_place(Gen *gen, const AffineAccess *access) {
  GenValues place = {1, {access->slot->address}};
  for (unsigned i = 0; i < access->subscripts.count; i++)
    build_push_value(&place, gen_index_evaluate(gen, "affine.apply",
                                                &(IndexForms){1, {access->subscripts.items[i]}}));
  return place;
}

static void store_somehow(Gen *gen, const AffineAccess *access, GenValue value) {
  if (access->lanes || !gen_uses(gen, &feature_plain_accesses, 25)) {
    gen_access_store(gen, access, value);
    return;
  }
  GenValues place = plain_place(gen, access);
  gen_buffer_store_at(gen, &place, value);
}

static bool emit_store(Gen *gen, unsigned budget) {
  (void)budget;
  AffineAccess access = pick_access(gen);
  store_somehow(gen, &access, gen_fresh(gen, accessed_type(gen, &access)));
  return true;
}
const Feature statement_affine_store = {.weight = 12, .emit = emit_store};

static bool emit_load(Gen *gen, unsigned budget) {
  (void)budget;
  AffineAccess access = pick_access(gen);
  if (access.lanes || !gen_uses(gen, &feature_plain_accesses, 15)) {
    gen_observe(gen, gen_access_load(gen, &access));
    return true;
  }
  GenValues place = plain_place(gen, &access);
  gen_observe(gen, gen_buffer_load_at(gen, &place));
  return true;
}
const Feature statement_affine_load = {.weight = 12, .emit = emit_load};

static void load_or_store(Gen *gen, const AffineAccess *access, unsigned store_percent) {
  if (gen_chance(gen, store_percent))
    gen_access_store(gen, access, gen_fresh(gen, accessed_type(gen, access)));
  else
    gen_observe(gen, gen_access_load(gen, access));
}

void gen_access_around(Gen *gen, const Feature *statement, unsigned budget) {
  AffineAccess access = pick_access(gen);
  load_or_store(gen, &access, 55);
  History *history = history_of(gen);
  const AffineAccess *outer = history->pinned;
  history->pinned = &access;
  if (!statement->emit(gen, budget))
    emit_store(gen, budget);
  history->pinned = outer;
  load_or_store(gen, &access, 25);
}

static bool emit_update(Gen *gen, unsigned budget) {
  (void)budget;
  AffineAccess access = pick_access(gen);
  GenValue loaded = gen_access_load(gen, &access);
  store_somehow(gen, &access, gen_add(gen, loaded, gen_fresh(gen, loaded.type)));
  return true;
}
static const Feature feature_updates = {"updates", "a load, a sum and a store to the same place",
                                        50, 4, emit_update};

static bool emit_move(Gen *gen, unsigned budget) {
  (void)budget;
  AffineAccess from = pick_access(gen);
  GenValue loaded = gen_access_load(gen, &from);
  AffineAccess to = pick_access(gen);
  if (accessed_type(gen, &to) == loaded.type)
    store_somehow(gen, &to, loaded);
  else
    gen_observe(gen, loaded);
  return true;
}
static const Feature feature_moves = {"moves", "affine loads stored unchanged", 40, 4, emit_move};

const Feature *const affine_access_features[] = {&feature_affine_vectors,
                                                 &feature_near_misses,
                                                 &feature_plain_accesses,
                                                 &feature_updates,
                                                 &feature_moves,
                                                 &feature_tile_accesses,
                                                 NULL};
