// Cells reached as newer mem2reg can follow: through a subview, or as a lane of the whole buffer.
#ifndef GENERATORS_MEMREF_TRANSFERS_H
#define GENERATORS_MEMREF_TRANSFERS_H

#include "generators/memref/buffers.h"

extern const Feature *const transfer_features[];

// Callbacks for a Profile. Without the features, they are gen_buffer_load and gen_buffer_store.
GenValue gen_transfer_load(Gen *gen, const GenSlot *slot, unsigned cell);
void gen_transfer_store(Gen *gen, const GenSlot *slot, unsigned cell, GenValue value);
bool gen_transfer_fill(Gen *gen, GenSlot *slot);

#endif
