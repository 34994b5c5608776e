// FIR's allocations, addresses, loads and stores.
#ifndef GENERATORS_FIR_MEMORY_H
#define GENERATORS_FIR_MEMORY_H

#include "generators/fir/layout.h"

extern const Feature feature_allocas_in_place;
extern const Feature *const fir_memory_features[];

// Callbacks for a Profile.
GenValue gen_fir_allocate(Gen *gen, const GenType *layout);
GenValue gen_fir_load(Gen *gen, const GenSlot *slot, unsigned cell);
void gen_fir_store(Gen *gen, const GenSlot *slot, unsigned cell, GenValue value);
GenValue gen_fir_open_digest(Gen *gen);

// No op when the value has the type.
GenValue gen_fir_convert(Gen *gen, GenValue value, const GenType *type);
// A fir.shape, or a fir.shape_shift when the lower bound is not 1.
GenValue gen_fir_shape(Gen *gen, const GenShape *shape, int lower);
// A fir.declare of the address, or conversions that end in its own type.
GenValue gen_fir_rename(Gen *gen, GenValue address, const Entity *entity);
// The address of a field or element. `is_computed` lets one subscript of an element be any.
GenValue gen_fir_part_address(Gen *gen, GenValue address, const Entity *whole, unsigned position,
                              bool is_computed);
// Both move a whole entity, as its FIR type.
GenValue gen_fir_load_at(Gen *gen, GenValue address, const Entity *entity);
void gen_fir_store_at(Gen *gen, GenValue address, const Entity *entity, GenValue value);
// The zeroed global that the prefix, entity and number name.
GenValue gen_fir_global(Gen *gen, const char *prefix, const Entity *entity, unsigned number);

#endif
