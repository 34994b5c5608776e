// Heap buffers that outlive the region or function that makes them.
#ifndef GENERATORS_MEMREF_HEAP_H
#define GENERATORS_MEMREF_HEAP_H

#include "generators/memref/buffers.h"

extern const Feature *const heap_features[];

// A callback for a Profile.
GenValue gen_heap_lasting_buffer(Gen *gen, const GenType *layout);

#endif
