// Memref descriptors: their cells, and their arithmetic.
#ifndef ORACLE_PROGRAM_DESCRIPTOR_H
#define ORACLE_PROGRAM_DESCRIPTOR_H

#include "oracle/program/type.h"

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

#endif
