// Affine loads and stores, always in bounds, that often coincide, overlap or just miss.
#ifndef GENERATORS_AFFINE_ACCESS_H
#define GENERATORS_AFFINE_ACCESS_H

#include "generators/affine/index.h"

extern const Feature statement_affine_store, statement_affine_load, feature_plain_accesses,
    feature_affine_vectors, feature_tile_accesses;
extern const Feature *const affine_access_features[];

typedef struct {
  const GenSlot *slot;
  IndexForms subscripts;
  unsigned lanes; // along the last dimension; 0 for a scalar access
  unsigned rows;  // along the one before it; 0 for a vector of one dimension
} AffineAccess;

// A scalar access to somewhere in the slot.
AffineAccess gen_access_invent(Gen *gen, const GenSlot *slot);
// Keeps every subscript, and every lane, in bounds.
void gen_access_confine(Gen *gen, AffineAccess *access);
GenValue gen_access_load(Gen *gen, const AffineAccess *access);
void gen_access_store(Gen *gen, const AffineAccess *access, GenValue value);
// An access, then the statement, whose own accesses stay near that one, then the same place again.
void gen_access_around(Gen *gen, const Feature *statement, unsigned budget);

// Callbacks for a Profile.
GenValue gen_access_load_cell(Gen *gen, const GenSlot *slot, unsigned cell);
void gen_access_store_cell(Gen *gen, const GenSlot *slot, unsigned cell, GenValue value);

#endif
