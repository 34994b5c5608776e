// The vector dialect's loads, stores and transfers.
#include "oracle/dialects/vector_memory.h"

#include "oracle/dialects/vector_lane.h"
#include "oracle/interp/elementwise.h"
#include "oracle/interp/memory.h"
#include "oracle/interp/observe.h"
#include "oracle/interp/view.h"

static void access_element(Machine *machine, const Register *memref, const int64_t *indices,
                           Cell *cells, uint64_t align, Access access) {
  if (access == ACCESS_READ)
    view_load(machine, memref, indices, align, cells);
  else
    view_store(machine, memref, indices, align, cells);
}

// Lanes past the end of a dimension are target-specific, and the lowering finds them by the
// strides. The source must not rely on that. The target may, as it does once a collapse_shape is
// folded.
static void access_lane(Machine *machine, const Register *memref, const int64_t *indices,
                        Cell *cells, uint64_t align, Access access) {
  const Type *type = memref->type;
  if (!machine->is_target || type->rank < 2 || type->mapped || type->strides[type->rank - 1] != 1) {
    access_element(machine, memref, indices, cells, align, access);
    return;
  }
  View view = view_require(machine, memref);
  int64_t inside[MAX_RANK] = {0};
  uint64_t beyond = 0;
  for (unsigned i = 0; i < type->rank; i++)
    if ((uint64_t)indices[i] < (uint64_t)view.sizes[i])
      inside[i] = indices[i];
    else
      beyond += (uint64_t)indices[i] * (uint64_t)view.strides[i];
  Cell pointer = pointer_offset(view_element(machine, memref, inside),
                                (int64_t)(beyond * type->element->stride));
  if (access == ACCESS_READ)
    memory_load(machine, &pointer, type->element, align, cells);
  else
    memory_store(machine, &pointer, type->element, align, cells);
}

static int64_t wrapping_sum(int64_t a, int64_t b) {
  return (int64_t)((uint64_t)a + (uint64_t)b);
}

// The vector's dimensions that step over elements, when those are vectors themselves.
static unsigned outer_rank(const Type *vector, const Type *element) {
  return element->kind == TYPE_VECTOR ? vector->rank - element->rank : vector->rank;
}

// Lanes that do not fill their elements are packed when lowered, but not when read one by one.
// That matters only to a run that is compared with another.
static void require_plain_lanes(Machine *machine, const Type *memref, const Type *vector) {
  const Type *element = memref->element;
  if (element->width != vector->width ||
      (element->kind == TYPE_VECTOR && element->rank > vector->rank))
    machine_stop(machine, STOP_UNSUPPORTED, "a vector access with another element type");
  if (element->kind != TYPE_VECTOR && vector->count > 1 && element->width != element->stride * 8 &&
      !observe_output(machine))
    machine_stop(machine, STOP_UNSUPPORTED, "a vector access to elements that are not whole bytes");
}

// The target's plain load may run past the end of a row, as long as it stays in the allocation.
static bool reads_past_end(Machine *machine, const Register *memref, const int64_t *start,
                           int64_t index, Cell *cells) {
  const Type *type = memref->type;
  if (!machine->is_target || type->rank != 1 || type->mapped)
    return false;
  View view = view_require(machine, memref);
  if (index < view.sizes[0] || (uint64_t)start[0] >= (uint64_t)view.sizes[0])
    return false;
  Cell pointer = pointer_offset(view_element(machine, memref, start),
                                (index - start[0]) * (int64_t)type->element->stride);
  const Object *object = memory_object(machine, pointer.object);
  if (pointer.bits + type->element->size > object->address + object->size)
    return false;
  type_fill(type->element, TAINT_UNDEF, cells);
  return true;
}

// The slice of the lanes for which `mask` is null or set.
static void access_slice(Machine *machine, const Register *memref, const int64_t *start,
                         const Type *type, Cell *cells, const Cell *mask, uint64_t align,
                         Access access) {
  require_plain_lanes(machine, memref->type, type);
  unsigned rank = outer_rank(type, memref->type->element), memref_rank = memref->type->rank;
  int64_t position[MAX_RANK] = {0}, indices[MAX_RANK] = {0};
  do {
    memcpy(indices, start, memref_rank * sizeof *indices);
    for (unsigned i = 1; i <= rank; i++) {
      if (i <= memref_rank)
        indices[memref_rank - i] = wrapping_sum(indices[memref_rank - i], position[rank - i]);
      else if (position[rank - i])
        machine_stop(machine, STOP_UB, "a vector with more dimensions than its memref");
    }
    if (mask ? machine_defined(machine, mask, "a mask that is") != 0
             : access != ACCESS_READ || !reads_past_end(machine, memref, start, indices[0], cells))
      access_lane(machine, memref, indices, cells, align, access);
    cells += memref->type->element->cells;
    mask = mask ? mask + 1 : NULL;
    align = 0;
  } while (view_next_index(rank, type->shape, position));
}

void vector_access(Machine *machine, const Register *memref, const int64_t *indices,
                   const Register *vector, uint64_t align, Access access) {
  access_slice(machine, memref, indices, vector->type, machine_cells(machine, vector), NULL, align,
               access);
}

static void run_load_or_store(Machine *machine, const Instr *instr) {
  bool is_store = instr->variant == ACCESS_WRITE;
  const Register *memref = &instr->operands[is_store];
  int64_t indices[MAX_RANK];
  view_indices(machine, memref + 1, memref->type->rank, indices);
  vector_access(machine, memref, indices, is_store ? instr->operands : instr->results,
                (uint64_t)instr->immediate, (Access)instr->variant);
}

// The masked ops end in a mask and a vector: the one to store, or the lanes that a load keeps.
static Cell *masked_lanes(Machine *machine, const Instr *instr, int64_t *indices) {
  const Register *vector = &instr->operands[instr->operand_count - 1];
  view_indices(machine, instr->operands + 1, instr->operands->type->rank, indices);
  if (instr->variant == ACCESS_WRITE)
    return machine_cells(machine, vector);
  machine_assign(machine, instr->results, vector, 1);
  return result(machine, instr, 0);
}

static void run_masked(Machine *machine, const Instr *instr) {
  int64_t indices[MAX_RANK];
  Cell *lanes = masked_lanes(machine, instr, indices);
  access_slice(machine, instr->operands, indices, instr->operands[instr->operand_count - 1].type,
               lanes, operand(machine, instr, instr->operand_count - 2), (uint64_t)instr->immediate,
               (Access)instr->variant);
}

static void require_distinct_lanes(Machine *machine, const Cell *mask, const Cell *offsets,
                                   uint32_t lane) {
  for (uint32_t i = 0; i < lane; i++) {
    if (mask[i].bits && offsets[i].bits == offsets[lane].bits) {
      machine_since(machine, 2);
      machine_stop(machine, STOP_UB, "a scatter with two equal indices");
    }
  }
}

// Gather and scatter add an offset of their own to each lane; expand and compress count up.
static void run_lane_by_lane(Machine *machine, const Instr *instr) {
  unsigned rank = instr->operands->type->rank;
  int64_t indices[MAX_RANK] = {0};
  Cell *lanes = masked_lanes(machine, instr, indices);
  const Register *mask = &instr->operands[instr->operand_count - 2];
  const Register *offsets = instr->operand_count == rank + 4 ? mask - 1 : NULL;
  int64_t *last = &indices[rank ? rank - 1 : 0], start = *last, taken = 0;
  for (uint32_t i = 0; i < mask->type->cells; i++) {
    // Of a gather: vector.mask does not say what such a lane holds.
    if (!lane_is_set(machine, vector_outer_mask(machine, instr), i)) {
      lanes[i] = cell_unknown(TAINT_DOUBTFUL, instr->results->type->width);
      continue;
    }
    if (!lane_is_set(machine, machine_cells(machine, mask), i))
      continue;
    int64_t offset = taken++;
    if (offsets)
      offset = (int64_t)bits_signed(
          machine_defined(machine, &machine_cells(machine, offsets)[i], "an index that is"),
          offsets->type->width);
    *last = wrapping_sum(start, offset);
    if (offsets && instr->variant == ACCESS_WRITE)
      require_distinct_lanes(machine, machine_cells(machine, mask), machine_cells(machine, offsets),
                             i);
    access_lane(machine, instr->operands, indices, &lanes[i],
                offsets || taken == 1 ? (uint64_t)instr->immediate : 0, (Access)instr->variant);
  }
}

static void import_lane_by_lane(Importer *importer, MlirOperation op, Instr *instr) {
  import_alignment(importer, op, instr);
  if (instr->immediate)
    import_since(importer, 2);
  if (instr->operands->type->element->cells != 1)
    import_refuse(importer, instr, "on a memref of vectors");
}

static void import_transfer(Importer *importer, MlirOperation op, Instr *instr) {
  const AffineMap *map = attribute_map(importer, op, instr, "permutation_map");
  if (!map)
    return;
  IntegerList in_bounds = attribute_integers(importer->arena, ir_attr(op, "in_bounds"));
  VectorTransfer *transfer = ARENA_NEW(importer->arena, VectorTransfer, 1);
  transfer->rank = map->result_count;
  for (unsigned i = 0; i < map->result_count; i++) {
    transfer->memref_dimension[i] =
        map->results[i].coefficient ? (int)map->results[i].input : BROADCAST;
    transfer->in_bounds[i] = i < in_bounds.count && in_bounds.items[i];
  }
  instr->data = transfer;
}

uint64_t transfer_mask_lane(const VectorTransfer *transfer, const Type *vector,
                            const int64_t *position) {
  uint64_t lane = 0;
  for (int dimension = 0; dimension < MAX_RANK; dimension++)
    for (unsigned i = 0; i < transfer->rank; i++)
      if (transfer->memref_dimension[i] == dimension)
        lane = lane * (uint64_t)vector->shape[i] + (uint64_t)position[i];
  return lane;
}

// Moves `indices` to the lane's element. False when that is past an end that may be passed.
static bool locate_lane(const VectorTransfer *transfer, const View *view, const int64_t *position,
                        int64_t *indices) {
  bool inside = true;
  for (unsigned i = 0; i < transfer->rank; i++) {
    int dimension = transfer->memref_dimension[i];
    if (dimension == BROADCAST)
      continue;
    indices[dimension] = wrapping_sum(indices[dimension], position[i]);
    inside &= transfer->in_bounds[i] || indices[dimension] < view->sizes[dimension];
  }
  return inside;
}

static void run_transfer(Machine *machine, const Instr *instr) {
  const VectorTransfer *transfer = instr->data;
  bool is_read = instr->variant == ACCESS_READ;
  const Register *memref = &instr->operands[!is_read];
  const Register *vector = is_read ? instr->results : instr->operands;
  const Register *padding = memref + 1 + memref->type->rank, *mask = padding + is_read;
  const Cell *masks[] = {
      mask < instr->operands + instr->operand_count ? machine_cells(machine, mask) : NULL,
      vector_outer_mask(machine, instr)};
  require_plain_lanes(machine, memref->type, vector->type);
  View view = view_require(machine, memref);
  int64_t start[MAX_RANK] = {0}, position[MAX_RANK] = {0}, indices[MAX_RANK];
  view_indices(machine, memref + 1, view.rank, start);
  Cell *cells = machine_cells(machine, vector);
  do {
    memcpy(indices, start, sizeof indices);
    bool is_active = locate_lane(transfer, &view, position, indices);
    for (size_t i = 0; is_active && i < COUNT_OF(masks); i++)
      is_active = !masks[i] || lane_is_set(machine, masks[i],
                                           transfer_mask_lane(transfer, vector->type, position));
    if (is_active)
      access_element(machine, memref, indices, cells, 0, (Access)instr->variant);
    else if (is_read)
      cells_copy(cells, machine_cells(machine, padding), padding->type->cells);
    cells += memref->type->element->cells;
  } while (view_next_index(transfer->rank, vector->type->shape, position));
}

static void run_type_cast(Machine *machine, const Instr *instr) {
  View view = view_require(machine, instr->operands);
  const Type *from = instr->operands->type->element, *to = instr->results->type->element;
  View cast = {.base = pointer_offset(view.base, (int64_t)((uint64_t)view.offset * from->stride)),
               .rank = instr->results->type->rank};
  for (unsigned i = 0; i < cast.rank; i++)
    cast.sizes[i] = instr->results->type->shape[i];
  view_set_row_major(&cast);
  if ((uint64_t)view_element_count(&cast) * to->stride !=
      (uint64_t)view_element_count(&view) * from->stride)
    machine_stop(machine, STOP_UNSUPPORTED, "a type cast to a vector with padding");
  view_encode(instr->results->type, &cast, result(machine, instr, 0));
}

const OpDef vector_memory_ops[] = {
    {"vector.load", run_load_or_store, import_alignment, ACCESS_READ, TRAIT_READS},
    {"vector.store", run_load_or_store, import_alignment, ACCESS_WRITE, TRAIT_STORES},
    {"vector.maskedload", run_masked, import_alignment, ACCESS_READ, TRAIT_READS},
    {"vector.maskedstore", run_masked, import_alignment, ACCESS_WRITE, TRAIT_WRITES},
    {"vector.gather", run_lane_by_lane, import_lane_by_lane, ACCESS_READ, TRAIT_READS},
    {"vector.scatter", run_lane_by_lane, import_lane_by_lane, ACCESS_WRITE, TRAIT_WRITES},
    {"vector.expandload", run_lane_by_lane, import_lane_by_lane, ACCESS_READ, TRAIT_READS},
    {"vector.compressstore", run_lane_by_lane, import_lane_by_lane, ACCESS_WRITE, TRAIT_WRITES},
    {"vector.transfer_read", run_transfer, import_transfer, ACCESS_READ, TRAIT_READS},
    {"vector.transfer_write", run_transfer, import_transfer, ACCESS_WRITE, TRAIT_STORES},
    {"vector.type_cast", run_type_cast, NULL, 0, 0},
    {0},
};
