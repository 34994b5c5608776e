// Slots: which cells are safe to read, and the statements that every memory model shares.
#include "generators/core/core.h"

// These cells hold no poison, provided that the guard (if any) is true.
typedef struct WrittenCells {
  const GenSlot *slot;
  uint64_t cells;
  GenValue guard;
  const struct WrittenCells *next;
} WrittenCells;

typedef struct {
  GenSlot *slot;
  unsigned cell;
} Place;

enum { CANDIDATES = 8 };

static const Feature feature_unset_slots = {
    .name = "unset-slots", .summary = "slots not written where they are allocated", .percent = 55};
static const Feature feature_written_flags = {
    .name = "written-flags",
    .summary = "slots written on some paths only, and read under a flag that says so",
    .percent = 40};
const Feature feature_dead_stores = {
    .name = "dead-stores", .summary = "slots not read at the end of their life", .percent = 30};

static uint64_t cell_bit(unsigned cell) {
  return UINT64_C(1) << cell;
}

uint64_t gen_all_cells(const GenSlot *slot) {
  return slot->cell_count >= 64 ? UINT64_MAX : cell_bit(slot->cell_count) - 1;
}

static const GenType *place_type(const Gen *gen, Place place) {
  return gen->profile->cell_type(place.slot->layout, place.cell);
}

static void record_write(Gen *gen, GenSlot *slot, uint64_t cells, GenValue guard) {
  WrittenCells *fact = ARENA_NEW(&gen->arena, WrittenCells, 1);
  *fact = (WrittenCells){slot, cells, guard, gen->scope.written};
  gen->scope.written = fact;
  slot->stored |= cells;
}

void gen_mark_written(Gen *gen, GenSlot *slot, uint64_t cells) {
  record_write(gen, slot, cells, (GenValue){0});
}

static uint64_t readable_cells(const Gen *gen, const GenSlot *slot) {
  if (slot->origin != ORIGIN_LOCAL)
    return gen_all_cells(slot);
  uint64_t cells = 0;
  for (const WrittenCells *fact = gen->scope.written; fact; fact = fact->next)
    if (fact->slot == slot && !fact->guard.type)
      cells |= fact->cells;
  return cells;
}

bool gen_is_initialized(const Gen *gen, const GenSlot *slot) {
  return readable_cells(gen, slot) == gen_all_cells(slot);
}

bool gen_slot_in_scope(const Gen *gen, const GenSlot *slot) {
  const GenSlot *known = gen->scope.slots;
  while (known && known != slot)
    known = known->next;
  return known != NULL;
}

GenSlot *gen_describe_slot(Gen *gen, GenValue address, const GenType *layout, SlotOrigin origin) {
  GenSlot *slot = ARENA_NEW(&gen->arena, GenSlot, 1);
  *slot = (GenSlot){.address = address,
                    .layout = layout,
                    .origin = origin,
                    .cell_count = gen->profile->cell_count(layout),
                    .lifetime = origin == ORIGIN_OUTSIDE ? 0 : gen->frame.lifetime};
  return slot;
}

GenSlot *gen_hidden_slot(Gen *gen, GenValue initial) {
  const GenType *layout = gen->profile->single_layout(gen, initial.type);
  GenSlot *slot = gen_describe_slot(gen, gen->profile->allocate(gen, layout), layout, ORIGIN_LOCAL);
  gen->profile->store(gen, slot, 0, initial);
  return slot;
}

GenSlot *gen_adopt_slot(Gen *gen, GenValue address, const GenType *layout, SlotOrigin origin) {
  GenSlot *slot = gen_describe_slot(gen, address, layout, origin);
  slot->next = gen->scope.slots;
  gen->scope.slots = slot;
  return slot;
}

static GenSlot *allocate(Gen *gen, const GenType *layout) {
  return gen_adopt_slot(gen, gen->profile->allocate(gen, layout), layout, ORIGIN_LOCAL);
}

static void write_place(Gen *gen, Place place, GenValue value) {
  gen->profile->store(gen, place.slot, place.cell, value);
  if (place.slot->written && place.cell == 0)
    gen->profile->store(gen, place.slot->written, 0, gen_constant(gen, gen->builder.i1, 1));
  gen_mark_written(gen, place.slot, cell_bit(place.cell));
}

static void write_fresh(Gen *gen, void *place) {
  write_place(gen, *(Place *)place, gen_fresh(gen, place_type(gen, *(Place *)place)));
}

void gen_initialize(Gen *gen, GenSlot *slot) {
  if (gen->profile->fill && gen->profile->fill(gen, slot)) {
    gen_mark_written(gen, slot, gen_all_cells(slot));
    return;
  }
  for (unsigned cell = 0; cell < slot->cell_count; cell++)
    write_fresh(gen, &(Place){slot, cell});
}

const GenType *gen_pick_layout(Gen *gen) {
  return gen->layouts.items[gen_below(gen, gen->layouts.count)];
}

GenSlot *gen_new_slot(Gen *gen) {
  GenSlot *slot = allocate(gen, gen_pick_layout(gen));
  if (gen_uses(gen, &feature_written_flags, 40))
    slot->written = gen_hidden_slot(gen, gen_constant(gen, gen->builder.i1, 0));
  else if (!gen_uses(gen, &feature_unset_slots, 60))
    gen_initialize(gen, slot);
  return slot;
}

static GenSlot *pick_among(Gen *gen, bool boxes, SlotFilter *filter, const void *context) {
  GenSlot *candidates[CANDIDATES];
  unsigned count = 0;
  for (GenSlot *slot = gen->scope.slots; slot && count < CANDIDATES; slot = slot->next)
    if ((slot->holds != NULL) == boxes && (!filter || filter(gen, slot, context)))
      candidates[count++] = slot;
  return count ? candidates[gen_below(gen, count)] : NULL;
}

GenSlot *gen_pick_slot(Gen *gen, SlotFilter *filter, const void *context) {
  return pick_among(gen, false, filter, context);
}

static bool is_ready(const Gen *gen, const GenSlot *slot, const void *layout) {
  return (!layout || slot->layout == layout) && gen_is_initialized(gen, slot);
}

GenSlot *gen_ready_slot(Gen *gen, const GenType *layout) {
  GenSlot *slot = gen_pick_slot(gen, is_ready, layout);
  if (!slot) {
    slot = allocate(gen, layout ? layout : gen_pick_layout(gen));
    gen_initialize(gen, slot);
  }
  return slot;
}

const Feature feature_carried_buffers = {
    .name = "carried-buffers",
    .summary = "buffers as block arguments, iter_args and region results",
    .percent = 15};

const Feature feature_fresh_buffers = {
    .name = "fresh-buffers",
    .summary = "carried buffers that are allocated where they are handed on",
    .percent = 25};

static bool is_lasting(const Gen *gen, const GenSlot *slot, const void *layout) {
  return slot->lifetime == 0 && is_ready(gen, slot, layout);
}

GenValue gen_lasting_buffer(Gen *gen, const GenType *layout) {
  if (layout && gen_uses(gen, &feature_fresh_buffers, 50))
    return gen->profile->new_lasting_buffer(gen, layout);
  const GenSlot *slot = gen_pick_slot(gen, is_lasting, layout);
  return slot ? slot->address : (GenValue){0};
}

static Place pick_place(Gen *gen) {
  GenSlot *slot = gen_pick_slot(gen, NULL, NULL);
  if (!slot)
    slot = gen_new_slot(gen);
  return (Place){slot, gen_below(gen, slot->cell_count)};
}

static bool is_readable(const Gen *gen, Place place) {
  return readable_cells(gen, place.slot) & cell_bit(place.cell);
}

static void read_and_observe(Gen *gen, void *context) {
  const Place *place = context;
  gen_observe(gen, gen->profile->load(gen, place->slot, place->cell));
}

// A condition under which the place holds no poison, or no value.
static GenValue find_guard(Gen *gen, Place place) {
  if (place.slot->written && place.cell == 0)
    return gen->profile->load(gen, place.slot->written, 0);
  for (const WrittenCells *fact = gen->scope.written; fact; fact = fact->next)
    if (fact->slot == place.slot && fact->cells & cell_bit(place.cell))
      return fact->guard;
  return (GenValue){0};
}

static void read_through_select(Gen *gen, Place place, GenValue guard) {
  GenValue loaded = gen->profile->load(gen, place.slot, place.cell);
  GenValue fallback = gen_fresh(gen, loaded.type);
  gen_observe(gen, gen_select(gen, guard, loaded, fallback));
}

// Returns false if the place may hold poison and nothing tells when.
static bool observe_place(Gen *gen, Place place) {
  if (is_readable(gen, place)) {
    read_and_observe(gen, &place);
    return true;
  }
  GenValue guard = find_guard(gen, place);
  if (!guard.type)
    return false;
  if (gen_chance(gen, 40) && gen_can_guard(gen))
    gen_guarded(gen, guard, read_and_observe, &place);
  else
    read_through_select(gen, place, guard);
  return true;
}

void gen_drain_slots(Gen *gen, const GenSlot *outer) {
  for (GenSlot *slot = gen->scope.slots; slot != outer; slot = slot->next) {
    if (slot->origin != ORIGIN_LOCAL || slot->holds || gen_uses(gen, &feature_dead_stores, 50))
      continue;
    if (gen->profile->drain && gen_is_initialized(gen, slot) && gen->profile->drain(gen, slot))
      continue;
    for (unsigned cell = 0; cell < slot->cell_count; cell++)
      if (slot->stored & cell_bit(cell))
        observe_place(gen, (Place){slot, cell});
  }
}

static bool emit_store(Gen *gen, unsigned budget) {
  (void)budget;
  Place place = pick_place(gen);
  write_fresh(gen, &place);
  return true;
}
const Feature statement_store = {.weight = 12, .emit = emit_store};

static bool emit_load(Gen *gen, unsigned budget) {
  (void)budget;
  return observe_place(gen, pick_place(gen));
}
const Feature statement_load = {.weight = 12, .emit = emit_load};

static bool emit_allocation(Gen *gen, unsigned budget) {
  (void)budget;
  gen_new_slot(gen);
  return true;
}
const Feature feature_late_allocation = {
    "late-allocation", "slots allocated in any block, region or loop", 60, 4, emit_allocation};

static bool emit_guarded_store(Gen *gen, unsigned budget) {
  (void)budget;
  if (!gen_can_guard(gen))
    return false;
  Place place =
      gen_chance(gen, 40) ? (Place){allocate(gen, gen_pick_layout(gen)), 0} : pick_place(gen);
  GenValue guard = gen_condition(gen);
  gen_guarded(gen, guard, write_fresh, &place);
  record_write(gen, place.slot, cell_bit(place.cell), guard);
  return true;
}
static const Feature feature_guarded_stores = {
    "guarded-stores", "slots written under a condition and read under the same", 40, 3,
    emit_guarded_store};

static bool emit_discarded_load(Gen *gen, unsigned budget) {
  (void)budget;
  Place place = pick_place(gen);
  if (gen_chance(gen, 50))
    read_through_select(gen, place, gen_constant(gen, gen->builder.i1, 0));
  else
    gen->profile->load(gen, place.slot, place.cell);
  return true;
}
static const Feature feature_discarded_loads = {
    "discarded-loads", "loads, even of unwritten slots, whose value is dropped", 30, 2,
    emit_discarded_load};

const Feature *const uninitialized_features[] = {&feature_unset_slots, &feature_written_flags,
                                                 &feature_guarded_stores, &feature_discarded_loads,
                                                 NULL};

static bool emit_stored_back(Gen *gen, unsigned budget) {
  Place place = pick_place(gen);
  GenValue loaded = gen->profile->load(gen, place.slot, place.cell);
  // Poison must go back at once, or it could replace something written meanwhile.
  if (is_readable(gen, place) && gen_chance(gen, 30) && gen_can_nest(gen, budget, 1))
    gen_statements(gen, gen_share(gen, budget) / 2);
  gen->profile->store(gen, place.slot, place.cell, loaded);
  return true;
}
const Feature feature_stored_back = {"stored-back", "loads stored back to where they came from", 35,
                                     3, emit_stored_back};

static bool emit_copy(Gen *gen, unsigned budget) {
  (void)budget;
  Place from = pick_place(gen);
  Place to = pick_place(gen);
  if (!is_readable(gen, from) || place_type(gen, from) != place_type(gen, to))
    return false;
  write_place(gen, to, gen->profile->load(gen, from.slot, from.cell));
  return true;
}
const Feature feature_copies = {"cell-copies", "loads stored unchanged to another place", 45, 4,
                                emit_copy};

// Passes may lengthen the life of an inner slot, and an external function would see that.
static bool can_escape(const Gen *gen, const GenSlot *slot, const void *context) {
  (void)context;
  return gen->function.is_entry && !gen->frame.is_isolated && is_lasting(gen, slot, NULL) &&
         (!gen->profile->suits_escape || gen->profile->suits_escape(slot->layout));
}

static bool emit_escape(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *slot = gen_pick_slot(gen, can_escape, NULL);
  if (slot)
    gen_call_external(gen, "escape", slot->address, NULL);
  return slot != NULL;
}
const Feature feature_escapes = {"escapes", "slots passed to external functions", 20, 1,
                                 emit_escape};

static bool emit_selected_slot(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *first = gen_ready_slot(gen, NULL);
  const GenSlot *second = gen_ready_slot(gen, first->layout);
  GenValue address = gen_select(gen, gen_condition(gen), first->address, second->address);
  gen_adopt_slot(gen, address, first->layout, ORIGIN_ALIAS);
  return true;
}
const Feature feature_selected_slots = {"selected-slots", "a select between two slots", 15, 1,
                                        emit_selected_slot};

static bool fits_box(const Gen *gen, const GenSlot *slot, const void *context) {
  const GenSlot *box = context;
  return slot->lifetime <= box->lifetime && is_ready(gen, slot, box->holds);
}

static void new_box(Gen *gen) {
  const GenSlot *content = gen_ready_slot(gen, NULL);
  GenSlot *box = allocate(gen, gen->profile->single_layout(gen, content->address.type));
  box->holds = content->layout;
  gen->profile->store(gen, box, 0, content->address);
}

static bool emit_box_access(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *box = pick_among(gen, true, NULL, NULL);
  if (!box || gen_chance(gen, 10)) {
    new_box(gen);
  } else if (gen_chance(gen, 50)) {
    const GenSlot *content = gen_pick_slot(gen, fits_box, box);
    if (!content)
      return false;
    gen->profile->store(gen, box, 0, content->address);
  } else {
    GenSlot *alias = gen_adopt_slot(gen, gen->profile->load(gen, box, 0), box->holds, ORIGIN_ALIAS);
    alias->lifetime = box->lifetime;
    read_and_observe(gen, &(Place){alias, gen_below(gen, alias->cell_count)});
  }
  return true;
}
const Feature feature_boxes = {"boxes", "slots that hold the address of other slots", 20, 6,
                               emit_box_access};
