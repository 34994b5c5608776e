// Memref descriptors: their cells, and the rules for making and indexing them.
#ifndef ORACLE_INTERP_VIEW_H
#define ORACLE_INTERP_VIEW_H

#include "oracle/interp/machine.h"

// A descriptor is a base pointer, an offset, the sizes, then the strides. An unranked one has room
// for the highest rank, and its rank in the last cell.
enum {
  VIEW_BASE,
  VIEW_OFFSET,
  VIEW_SIZES,
  VIEW_UNRANKED_RANK = VIEW_SIZES + 2 * MAX_RANK,
  VIEW_CELL_BYTES = 8,
};

typedef struct {
  Cell base;
  unsigned rank;
  int64_t offset, sizes[MAX_RANK], strides[MAX_RANK]; // in elements
} View;

// Returns the descriptor's taint; the view means something only when that is TAINT_NONE.
Taint view_decode(const Type *type, const Cell *cells, View *view);
void view_encode(const Type *type, const View *view, Cell *cells);
// Decodes a descriptor that is about to be accessed, so a poison one stops the run.
View view_require(Machine *machine, const Register *memref);

void view_set_row_major(View *view);
// The element count, saturating.
int64_t view_element_count(const View *view);
// The elements from the base to the highest one reached, saturating; -1 if one lies below the base.
int64_t view_span(const Type *type, const View *view);
bool view_overlaps_itself(const Type *type, const View *view);
// Whether the view agrees with everything that the type states.
bool view_fits_type(const Type *type, const View *view);
// Steps a row-major counter; false once it wraps around.
bool view_next_index(unsigned rank, const int64_t *sizes, int64_t *indices);

// A pointer to one element. An index outside its dimension is UB.
Cell view_element(Machine *machine, const Register *memref, const int64_t *indices);
// A whole element. An `align` of 0 checks no alignment.
void view_load(Machine *machine, const Register *memref, const int64_t *indices, uint64_t align,
               Cell *cells);
void view_store(Machine *machine, const Register *memref, const int64_t *indices, uint64_t align,
                const Cell *cells);
// Reads `count` index operands, which must be defined.
void view_indices(Machine *machine, const Register *operands, unsigned count, int64_t *indices);

#endif
