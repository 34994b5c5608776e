// Other names for FIR memory: chains, parts, EQUIVALENCE, globals, and copies of whole entities.
#include "generators/fir/features.h"

enum { MAX_LINKS = 4, STORAGE_BYTES = 8 };

static bool emit_chain(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *slot = gen_ready_slot(gen, NULL);
  GenValue address = slot->address;
  for (int left = gen_between(gen, 1, MAX_LINKS); left > 0; left--)
    address = gen_fir_rename(gen, address, entity_of(slot->layout));
  gen_adopt_slot(gen, address, slot->layout, ORIGIN_ALIAS);
  return true;
}

static bool is_aggregate(const Gen *gen, const GenSlot *slot, const void *context) {
  (void)context;
  return entity_of(slot->layout)->kind != ENTITY_SCALAR && gen_is_initialized(gen, slot);
}

static bool emit_part(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *slot = gen_pick_slot(gen, is_aggregate, NULL);
  if (!slot)
    return false;
  const Entity *whole = entity_of(slot->layout);
  unsigned cell = gen_below(gen, slot->cell_count), position;
  const Entity *part = entity_part(whole, &cell, &position);
  GenValue address = gen_fir_part_address(gen, slot->address, whole, position, gen_chance(gen, 40));
  gen_adopt_slot(gen, address, &part->layout, ORIGIN_ALIAS);
  return true;
}

static const Entity *byte_array(Gen *gen, unsigned bytes) {
  return entity_array(gen, entity_scalar(gen, build_integer_type(&gen->builder, 8)),
                      (GenShape){.rank = 1, .extents = {bytes}});
}

static bool is_dense(const Gen *gen, const GenSlot *slot, const void *context) {
  (void)context;
  return entity_of(slot->layout)->bytes && gen_is_initialized(gen, slot);
}

// Often the widest integer that fits.
static const GenType *pick_integer_within(Gen *gen, unsigned bytes) {
  unsigned size = STORAGE_BYTES;
  while (size > bytes || (size > 1 && gen_chance(gen, 35)))
    size /= 2;
  return build_integer_type(&gen->builder, 8 * size);
}

// The address of an overlay that lies in the slot, at a multiple of `unit` bytes.
static GenValue overlay_address(Gen *gen, const GenSlot *slot, const Entity *overlay,
                                unsigned unit) {
  unsigned bytes = entity_of(slot->layout)->bytes;
  unsigned offset = unit * gen_below(gen, 1 + (bytes - overlay->bytes) / unit);
  GenValue address = slot->address;
  if (offset || gen_chance(gen, 25)) {
    const Entity *storage = byte_array(gen, bytes);
    address = gen_fir_convert(gen, address, fir_reference_type(gen, storage));
    address = gen_fir_part_address(gen, address, storage, offset, false);
    address = gen_fir_convert(gen, address, fir_spell_type(gen, "!fir.ptr<", overlay->stored, ">"));
  }
  address = gen_fir_convert(gen, address, fir_reference_type(gen, overlay));
  return gen_chance(gen, 40) ? gen_fir_rename(gen, address, overlay) : address;
}

// Flang keeps equivalenced variables in one array of bytes.
static const GenSlot *new_byte_storage(Gen *gen) {
  const Entity *storage = byte_array(gen, STORAGE_BYTES);
  const Entity *word = entity_scalar(gen, gen->builder.i64);
  GenValue address = gen_fir_allocate(gen, &storage->layout);
  GenValue whole = gen_fir_convert(gen, address, fir_reference_type(gen, word));
  gen_fir_store_at(gen, whole, word, gen_fresh(gen, word->value));
  gen_adopt_slot(gen, whole, &word->layout, ORIGIN_ALIAS);
  return gen_adopt_slot(gen, address, &storage->layout, ORIGIN_ALIAS);
}

// A lasting overlay is of integers on integers, as an open NaN payload must not reach a branch.
static bool emit_equivalence(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *slot = gen_chance(gen, 20) ? NULL : gen_pick_slot(gen, is_dense, NULL);
  if (!slot || entity_of(slot->layout)->has_floats)
    slot = new_byte_storage(gen);
  unsigned bytes = entity_of(slot->layout)->bytes;
  const Entity *overlay = entity_scalar(gen, pick_integer_within(gen, bytes));
  unsigned unit = overlay->bytes;
  if (2 * unit <= bytes && gen_chance(gen, 30))
    overlay = entity_array(gen, overlay, (GenShape){.rank = 1, .extents = {2}});
  gen_adopt_slot(gen, overlay_address(gen, slot, overlay, unit), &overlay->layout, ORIGIN_ALIAS);
  return true;
}

// One access at another type. A float that is stored is a constant, and so has no open bits.
static bool emit_pun(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *slot = gen_pick_slot(gen, is_dense, NULL);
  if (!slot)
    return false;
  const Entity *host = entity_of(slot->layout);
  const GenType *type = pick_integer_within(gen, host->bytes);
  if (type->width >= 32 && gen_chance(gen, host->has_floats ? 20 : 70))
    type = build_float_type(&gen->builder, type->width == 32 ? FORMAT_F32 : FORMAT_F64);
  const Entity *overlay = entity_scalar(gen, type);
  GenValue address = overlay_address(gen, slot, overlay, overlay->bytes);
  bool is_whole = overlay->bytes == host->bytes;
  if ((host->has_floats && !is_whole) || gen_chance(gen, 55))
    gen_digest(gen, gen_to_word(gen, gen_fir_load_at(gen, address, overlay)));
  else if (overlay->has_floats)
    gen_fir_store_at(gen, address, overlay, gen_constant(gen, type, gen_between(gen, 1, 100)));
  else
    gen_fir_store_at(gen, address, overlay, gen_fresh(gen, type));
  return true;
}

// Only in the entry, so that a helper's dummy argument never aliases a global that it names.
static bool emit_global(Gen *gen, unsigned budget) {
  (void)budget;
  if (!gen->function.is_entry)
    return false;
  const GenType *layout = gen_pick_layout(gen);
  GenValue address = gen_fir_global(gen, "global", entity_of(layout), gen_below(gen, 2));
  gen_adopt_slot(gen, address, layout, ORIGIN_OUTSIDE);
  return true;
}

static bool has_layout(const Gen *gen, const GenSlot *slot, const void *layout) {
  (void)gen;
  return slot->layout == layout;
}

static bool emit_whole_copy(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *from = gen_ready_slot(gen, NULL);
  const Entity *entity = entity_of(from->layout);
  GenSlot *to = gen_pick_slot(gen, has_layout, from->layout);
  if (!to || to == from)
    to = gen_adopt_slot(gen, gen_fir_allocate(gen, from->layout), from->layout, ORIGIN_LOCAL);
  if (entity->kind != ENTITY_SCALAR && gen_chance(gen, 40))
    build_plain(&gen->builder, "fir.copy", &(GenValues){2, {from->address, to->address}});
  else
    gen_fir_store_at(gen, to->address, entity, gen_fir_load_at(gen, from->address, entity));
  gen_mark_written(gen, to, gen_all_cells(to));
  return true;
}

static const Feature feature_chains = {"chains", "second names by fir.declare and fir.convert", 40,
                                       4, emit_chain};
static const Feature feature_parts = {"parts", "names for a field or an element", 30, 4, emit_part};
static const Feature feature_equivalence = {
    "equivalence", "variables of several types in one storage", 25, 4, emit_equivalence};
static const Feature feature_puns = {"puns", "single accesses at another type", 25, 4, emit_pun};
static const Feature feature_globals = {"globals", "fir.global", 20, 1, emit_global};
static const Feature feature_whole_copies = {"whole-copies", "entities copied at once", 25, 3,
                                             emit_whole_copy};
const Feature *const fir_alias_features[] = {&feature_chains,
                                             &feature_parts,
                                             &feature_equivalence,
                                             &feature_puns,
                                             &feature_globals,
                                             &feature_whole_copies,
                                             NULL};
