// The memref dialect's buffers, for the models that use them. A layout is a buffer type, and its
// cells are its elements in row-major order.
#ifndef GENERATORS_MEMREF_BUFFERS_H
#define GENERATORS_MEMREF_BUFFERS_H

#include "generators/core/core.h"

extern const Feature feature_dynamic_sizes, feature_alloca_scope;
extern const Feature *const buffer_features[];
extern const Feature feature_buffer_alignment, feature_heap_buffers;
// Features that a model lists for itself.
extern const Feature feature_heap_slots, feature_reallocs, feature_layout_maps;

// The buffer, or under `layout-maps` perhaps one like it with a layout or a memory space.
const GenType *gen_buffer_vary_layout(Gen *gen, const GenType *buffer);

// Callbacks for a Profile.
const GenType *gen_buffer_single_layout(Gen *gen, const GenType *cell);
const GenType *gen_buffer_address_type(Gen *gen, const GenType *layout);
unsigned gen_buffer_cell_count(const GenType *layout);
const GenType *gen_buffer_cell_type(const GenType *layout, unsigned cell);
// Whether the buffer has a static shape, scalar elements and the default layout.
bool gen_buffer_is_plain(const GenType *layout);
GenValue gen_buffer_allocate(Gen *gen, const GenType *layout);
GenValue gen_buffer_load(Gen *gen, const GenSlot *slot, unsigned cell);
void gen_buffer_store(Gen *gen, const GenSlot *slot, unsigned cell, GenValue value);

GenValue gen_buffer_allocate_on_heap(Gen *gen, const GenType *layout);
// Whether vectors may access it: in a vector, narrow or odd integers are packed more tightly.
bool gen_buffer_takes_vectors(const GenType *layout);

// A place is a buffer and then its indices.
GenValues gen_buffer_place(Gen *gen, const GenSlot *slot, unsigned cell);
GenValue gen_buffer_load_at(Gen *gen, const GenValues *place);
void gen_buffer_store_at(Gen *gen, const GenValues *place, GenValue value);
// The subscript of a cell in one dimension.
int64_t gen_buffer_subscript(const GenType *layout, unsigned cell, unsigned dimension);
// The initialized global that the prefix, layout and number name. Requires a plain layout.
GenValue gen_buffer_global(Gen *gen, const char *prefix, const GenType *layout, unsigned number);
void gen_buffer_copy(Gen *gen, GenValue from, GenValue to);
// Whether the two can never share memory.
bool gen_buffers_are_disjoint(const GenSlot *first, const GenSlot *second);

#endif
