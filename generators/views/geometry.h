// Where a view's elements lie in its root, and how much of that its type states.
#ifndef GENERATORS_VIEWS_GEOMETRY_H
#define GENERATORS_VIEWS_GEOMETRY_H

#include "generators/core/core.h"

// MLIR's mark for a dynamic size, stride or offset.
#define VIEW_UNKNOWN INT64_MIN

typedef struct {
  int64_t actual; // when the program runs; VIEW_UNKNOWN if that depends on its input
  bool is_stated; // by the type
} Measure;

// Element i is cell offset + sum(i[d] * strides[d]) from the base. Sizes are always known.
typedef struct {
  const GenType *element;
  unsigned rank;
  Measure sizes[MAX_RANK], strides[MAX_RANK], offset;
  bool is_identity;    // the type has no layout
  bool is_mapped;      // the layout is an affine map, so strides and offset are unknown
  unsigned space;      // the memory space
  const GenSlot *root; // the slot that the chain starts from
  unsigned room;       // cells from the base that are known to exist
  unsigned alignment;  // of the base, in bytes
} Geometry;

static inline Measure measure_stated(int64_t number) {
  return (Measure){number, number != VIEW_UNKNOWN};
}

// The number as a type or attribute gives it.
static inline int64_t measure_spelled(Measure measure) {
  return measure.is_stated ? measure.actual : VIEW_UNKNOWN;
}

Measure measure_sum(Measure left, Measure right);
Measure measure_product(Measure left, Measure right);

// Of any slot. For one that no view op made, it is what the type says.
Geometry geometry_of(const GenSlot *slot);
GenShape geometry_shape(const Geometry *geometry);
// Gives it the identity layout of its sizes.
void geometry_make_identity(Geometry *geometry);
const GenType *geometry_type(Gen *gen, const Geometry *geometry);
// Finishes an op whose result is a view of that geometry, and puts the view in scope.
GenSlot *geometry_finish_view(Gen *gen, Draft *draft, const Geometry *geometry);

#endif
