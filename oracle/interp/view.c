#include "oracle/interp/view.h"

#include "oracle/interp/memory.h"

#include <inttypes.h>

View view_require(Machine *machine, const Register *memref) {
  View view;
  Taint taint = view_decode(memref->type, machine_cells(machine, memref), &view);
  if (taint != TAINT_NONE)
    machine_stop_tainted(machine, taint, "an access through");
  return view;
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
  if (unusual || type->mapped || machine->races || machine->tracer || machine->scope ||
      element->cells != 1 || (element->width != 32 && element->width != 64))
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
