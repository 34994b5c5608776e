#include "oracle/interp/view.h"

#include "oracle/interp/memory.h"

#include <inttypes.h>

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

View view_require(Machine *machine, const Register *memref) {
  View view;
  Taint taint = view_decode(memref->type, machine_cells(machine, memref), &view);
  if (taint != TAINT_NONE)
    machine_stop_tainted(machine, taint, "an access through");
  return view;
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

static uint64_t mapped_position(const MappedLayout *layout, const int64_t *indices) {
  AffineFault fault = AFFINE_FINE; // importing the type tried every index
  uint64_t position = 0;
  for (unsigned i = 0; i < layout->map->result_count; i++)
    position +=
        (uint64_t)(affine_evaluate(&layout->map->results[i], indices, &fault) * layout->strides[i]);
  return position;
}

Cell view_element(Machine *machine, const Register *memref, const int64_t *indices) {
  const Type *type = memref->type;
  const Cell *cells = machine_cells(machine, memref), *sizes = cells + VIEW_SIZES;
  if (cells[VIEW_BASE].taint != TAINT_ADDRESS || cells[VIEW_OFFSET].taint != TAINT_NONE)
    view_require(machine, memref);
  uint64_t position = (uint64_t)cells[VIEW_OFFSET].bits;
  for (unsigned i = 0; i < type->rank; i++) {
    const Cell *stride = &sizes[type->rank + i];
    if (sizes[i].taint || stride->taint)
      view_require(machine, memref);
    if ((uint64_t)indices[i] >= (uint64_t)sizes[i].bits)
      machine_stop(machine, STOP_UB,
                   "index %" PRId64 " is outside dimension %u, whose size is %" PRId64, indices[i],
                   i, (int64_t)sizes[i].bits);
    position += (uint64_t)indices[i] * (uint64_t)stride->bits;
  }
  if (type->mapped)
    position = mapped_position(type->mapped, indices);
  return pointer_offset(cells[VIEW_BASE], (int64_t)(position * type->element->stride));
}

// The common case: a defined i32, i64 or float in bounds, with nobody watching. Null otherwise,
// and then the general path decides.
static inline Bytes *plain_element(const Machine *machine, const Register *memref,
                                   const int64_t *indices, uint64_t *offset) {
  const Type *type = memref->type, *element = type->element;
  const Cell *cells = machine_cells(machine, memref), *sizes = cells + VIEW_SIZES,
             *strides = sizes + type->rank;
  unsigned unusual = cells[VIEW_OFFSET].taint | (cells[VIEW_BASE].taint ^ TAINT_ADDRESS);
  uint64_t position = (uint64_t)cells[VIEW_OFFSET].bits;
  for (unsigned i = 0; i < type->rank; i++) {
    unusual |=
        sizes[i].taint | strides[i].taint | ((uint64_t)indices[i] >= (uint64_t)sizes[i].bits);
    position += (uint64_t)indices[i] * (uint64_t)strides[i].bits;
  }
  if (unusual || type->mapped || machine->races || machine->tracer || element->cells != 1 ||
      (element->width != 32 && element->width != 64))
    return NULL;
  Object *object = memory_object(machine, cells[VIEW_BASE].object);
  *offset = (uint64_t)cells[VIEW_BASE].bits - object->address + position * element->stride;
  bool is_plain = object->state == OBJECT_LIVE && !object->read_only && !object->invariant_size &&
                  !object->bytes.big_endian && *offset < object->size &&
                  element->size <= object->size - *offset;
  return is_plain ? &object->bytes : NULL;
}

void view_load(Machine *machine, const Register *memref, const int64_t *indices, uint64_t align,
               Cell *cells) {
  const Type *element = memref->type->element;
  uint64_t offset;
  const Bytes *bytes = align ? NULL : plain_element(machine, memref, indices, &offset);
  if (bytes && (element->width == 64 ? bytes_read_defined(bytes, offset, 8, cells)
                                     : bytes_read_defined(bytes, offset, 4, cells)))
    return;
  Cell pointer = view_element(machine, memref, indices);
  memory_load(machine, &pointer, element, align, cells);
}

void view_store(Machine *machine, const Register *memref, const int64_t *indices, uint64_t align,
                const Cell *cells) {
  const Type *element = memref->type->element;
  uint64_t offset;
  Bytes *bytes = align ? NULL : plain_element(machine, memref, indices, &offset);
  if (!bytes || cells->taint) {
    Cell pointer = view_element(machine, memref, indices);
    memory_store(machine, &pointer, element, align, cells);
  } else if (element->width == 64) {
    bytes_write_defined(bytes, offset, 8, (uint64_t)cells->bits);
  } else {
    bytes_write_defined(bytes, offset, 4, (uint64_t)cells->bits);
  }
}

void view_indices(Machine *machine, const Register *operands, unsigned count, int64_t *indices) {
  for (unsigned i = 0; i < count; i++)
    indices[i] = machine_integer(machine, &operands[i], "an index that is");
}
