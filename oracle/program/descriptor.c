#include "oracle/program/descriptor.h"

enum { MAX_ENUMERATED_ELEMENTS = 1 << 16 };

Taint view_decode(const Type *type, const Cell *cells, View *view) {
  *view = (View){.base = cells[VIEW_BASE], .rank = type->rank};
  Taint taint = view->base.taint == TAINT_ADDRESS ? TAINT_NONE : view->base.taint;
  if (type->unranked) {
    const Cell *rank = &cells[VIEW_UNRANKED_RANK];
    taint = taint_join(taint, rank->bits > MAX_RANK ? TAINT_POISON : rank->taint);
    view->rank = taint == TAINT_NONE ? (unsigned)rank->bits : 0;
  }
  for (unsigned i = VIEW_OFFSET; i < VIEW_SIZES + 2 * view->rank; i++)
    taint = taint_join(taint, cells[i].taint);
  view->offset = (int64_t)cells[VIEW_OFFSET].bits;
  for (unsigned i = 0; i < view->rank; i++) {
    view->sizes[i] = (int64_t)cells[VIEW_SIZES + i].bits;
    view->strides[i] = (int64_t)cells[VIEW_SIZES + view->rank + i].bits;
  }
  return taint;
}

void view_encode(const Type *type, const View *view, Cell *cells) {
  if (type->unranked) {
    type_fill_zero(type, cells);
    cells[VIEW_UNRANKED_RANK] = cell_of(view->rank);
  }
  cells[VIEW_BASE] = view->base;
  cells[VIEW_OFFSET] = cell_index(view->offset);
  for (unsigned i = 0; i < view->rank; i++) {
    cells[VIEW_SIZES + i] = cell_index(view->sizes[i]);
    cells[VIEW_SIZES + view->rank + i] = cell_index(view->strides[i]);
  }
}

static int64_t saturate(SignedBits value) {
  return value > INT64_MAX ? INT64_MAX : value < -INT64_MAX ? -INT64_MAX : (int64_t)value;
}

void view_set_row_major(View *view) {
  int64_t stride = 1;
  for (unsigned i = view->rank; i-- > 0;) {
    view->strides[i] = stride;
    stride = saturate((SignedBits)stride * view->sizes[i]);
  }
  view->offset = 0;
}

int64_t view_element_count(const View *view) {
  int64_t count = 1;
  for (unsigned i = 0; i < view->rank; i++)
    count = saturate((SignedBits)count * view->sizes[i]);
  return count;
}

int64_t view_span(const Type *type, const View *view) {
  if (type->mapped)
    return type->mapped->span;
  if (view_element_count(view) == 0)
    return 0;
  SignedBits lowest = view->offset, highest = view->offset;
  for (unsigned i = 0; i < view->rank; i++)
    *(view->strides[i] < 0 ? &lowest : &highest) +=
        saturate((SignedBits)view->strides[i] * (view->sizes[i] - 1));
  return lowest < 0 ? -1 : saturate(highest + 1);
}

bool view_next_index(unsigned rank, const int64_t *sizes, int64_t *indices) {
  for (unsigned i = rank; i-- > 0;) {
    if (++indices[i] < sizes[i])
      return true;
    indices[i] = 0;
  }
  return false;
}

static Bits magnitude(int64_t value) {
  return value < 0 ? -(Bits)value : (Bits)value;
}

// True when each dimension steps over all that the smaller ones reach.
static bool dimensions_nest(const View *view) {
  for (unsigned i = 0; i < view->rank; i++) {
    Bits stride = magnitude(view->strides[i]), reach = 0;
    for (unsigned j = 0; j < view->rank; j++)
      if (j != i && magnitude(view->strides[j]) <= stride)
        reach += magnitude(view->strides[j]) * (Bits)(view->sizes[j] - 1);
    if (view->sizes[i] > 1 && stride <= reach)
      return false;
  }
  return true;
}

bool view_overlaps_itself(const Type *type, const View *view) {
  if (type->mapped)
    return type->mapped->overlaps;
  int64_t count = view_element_count(view);
  if (count <= 1 || dimensions_nest(view))
    return false;
  // Interleaved dimensions, which may still miss each other.
  if (count > MAX_ENUMERATED_ELEMENTS)
    return true;
  Map taken = {0};
  int64_t indices[MAX_RANK] = {0};
  do {
    uint64_t at = 0;
    for (unsigned i = 0; i < view->rank; i++)
      at += (uint64_t)indices[i] * (uint64_t)view->strides[i];
    map_slot(&taken, at);
  } while (view_next_index(view->rank, view->sizes, indices));
  bool overlaps = taken.count != (size_t)count;
  map_free(&taken);
  return overlaps;
}

static bool agrees(int64_t stated, int64_t actual) {
  return stated == DYNAMIC || stated == actual;
}

bool view_fits_type(const Type *type, const View *view) {
  if (type->unranked)
    return true;
  if (type->rank != view->rank)
    return false;
  bool is_empty = view_element_count(view) == 0;
  View row_major = *view;
  view_set_row_major(&row_major);
  const int64_t *strides = type->layout_map ? type->strides : row_major.strides;
  for (unsigned i = 0; i < view->rank; i++) {
    bool stride_matters = !is_empty && view->sizes[i] != 1;
    if (!agrees(type->shape[i], view->sizes[i]) ||
        (stride_matters && !agrees(strides[i], view->strides[i])))
      return false;
  }
  return is_empty || agrees(type->offset, view->offset);
}
