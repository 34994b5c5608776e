// Shapes and slices, and the ops that turn them into addresses and boxes. All of it is address
// arithmetic: bounds are checked where memory is accessed.
#include "oracle/dialects/fir/address.h"
#include "oracle/dialects/fir/derived.h"
#include "oracle/interp/attributes.h"
#include "oracle/interp/integer.h"

static Cell as_word(const Machine *machine, const Register *value) {
  return integer_resize(machine_cells(machine, value), value->type->width, 64, true, 0);
}

static void run_shape(Machine *machine, const Instr *instr) {
  for (uint32_t i = 0; i < instr->operand_count; i++)
    result(machine, instr, 0)[i] = as_word(machine, &instr->operands[i]);
}

static bool is_undefined(MlirValue value) {
  return mlirValueIsAOpResult(value) && ir_op_is(mlirOpResultGetOwner(value), "fir.undefined");
}

// flags: the dropped dimensions; immediate: the length of the path.
static void import_slice(Importer *importer, MlirOperation op, Instr *instr) {
  IntegerList sizes = attribute_integers(importer->arena, ir_attr(op, "operandSegmentSizes"));
  for (intptr_t i = 0; i < sizes.items[0] / 3; i++)
    instr->flags |= (uint32_t)is_undefined(mlirOperationGetOperand(op, 3 * i + 1)) << i;
  instr->immediate = sizes.items[1];
  if (instr->immediate > FIR_MAX_PATH)
    import_refuse(importer, instr, "with a path of more than %d steps", FIR_MAX_PATH);
}

static void run_slice(Machine *machine, const Instr *instr) {
  Cell *cells = result(machine, instr, 0);
  const Register *next = instr->operands;
  type_fill_zero(instr->results->type, cells);
  cells[SLICE_DROPPED] = cell_of(instr->flags);
  cells[SLICE_PATH_LENGTH] = cell_index(instr->immediate);
  for (uint32_t i = SLICE_TRIPLES; i < instr->results->type->cells; i++)
    cells[i] = as_word(machine, next++);
  for (int64_t i = 0; i < instr->immediate; i++)
    cells[SLICE_PATH + i] = as_word(machine, next++);
  if (next + 2 == instr->operands + instr->operand_count) {
    cells[SLICE_HAS_SUBSTRING] = cell_of(1);
    cells[SLICE_SUBSTRING_OFFSET] = as_word(machine, next);
    cells[SLICE_SUBSTRING_LENGTH] = as_word(machine, next + 1);
  }
}

static const Register *take(const Register **next, int64_t count) {
  *next += count;
  return count ? *next - count : NULL;
}

static void read_operands(Importer *importer, MlirOperation op, const Instr *instr,
                          Addressing *it) {
  IntegerList sizes = attribute_integers(importer->arena, ir_attr(op, "operandSegmentSizes"));
  const Register *next = instr->operands + 1;
  it->shape = take(&next, sizes.items[1]);
  it->slice = take(&next, sizes.items[2]);
  if (instr->variant == ARRAY_COOR) {
    it->index_count = (unsigned)sizes.items[3];
    it->indices = take(&next, sizes.items[3]);
    it->length = take(&next, sizes.items[4]);
  } else if (instr->variant == EMBOX) {
    it->length = take(&next, sizes.items[3]);
    it->source_box = take(&next, sizes.items[4]);
  }
}

static void import_addressing(Importer *importer, MlirOperation op, Instr *instr) {
  Addressing *it = ARENA_NEW(importer->arena, Addressing, 1);
  instr->data = it;
  read_operands(importer, op, instr, it);
  it->from = fir_entity(importer->types, instr->operands->type->source);
  it->to = fir_entity(importer->types, instr->results->type->source);
  it->from_box = fir_is_box(instr->operands->type);
  it->is_polymorphic =
      fir_kind(instr->results->type) == FIR_CLASS || mlirTypeIsANone(it->to.scalar);
  it->template = box_of_entity(mlirTypeIsANone(it->to.scalar) ? &it->from : &it->to);
  it->template.attribute = box_of_entity(&it->to).attribute;
  it->template.has_addendum |= it->is_polymorphic;
  it->shape_kind = it->shape ? fir_kind(it->shape->type) : FIR_NONE;
  it->rank = it->shape ? (unsigned)shim_fir_type(it->shape->type->source).count : it->from.rank;
  bool keeps_type = it->is_polymorphic && !it->from_box && !it->slice;
  it->type_info = derived_import(importer, keeps_type ? it->from.unit : it->to.unit);
  if (it->from.unit->kind == TYPE_UNSUPPORTED && !mlirTypeIsANone(it->from.scalar))
    import_refuse(importer, instr, "on elements of this type");
  else if (attribute_present(op, "accessMap"))
    import_refuse(importer, instr, "with an access map");
  else if (it->slice && it->slice->type->cells != SLICE_TRIPLES + 3 * it->rank)
    import_refuse(importer, instr, "with a slice of another rank");
  else if (instr->variant == ARRAY_COOR && it->index_count != it->rank)
    import_refuse(importer, instr, "without one index for each dimension");
}

// Lower bounds are the shape's or 1, never those of a box.
static void apply_shape(const Machine *machine, const Addressing *it, Box *box) {
  const Cell *next = it->shape ? machine_cells(machine, it->shape) : NULL;
  bool has_lower = it->shape_kind == FIR_SHAPE_SHIFT || it->shape_kind == FIR_SHIFT;
  bool has_extent = it->shape_kind == FIR_SHAPE_SHIFT || it->shape_kind == FIR_SHAPE;
  if (it->shape || !it->from_box)
    box->rank = it->rank;
  for (unsigned i = 0; i < box->rank; i++) {
    BoxDimension *dimension = &box->dimensions[i];
    dimension->lower = it->shape && has_lower ? fir_word(next++, &box->taint) : 1;
    if (it->shape && has_extent)
      dimension->extent = fir_word(next++, &box->taint);
    else if (!it->from_box && i < it->from.rank)
      dimension->extent = it->from.extents[i] == DYNAMIC ? -1 : it->from.extents[i];
  }
}

static void take_dynamic_type(Box *box, const Box *source) {
  box->element_size = source->element_size;
  box->type_code = source->type_code;
  box->type_info = source->type_info;
  box->taint = taint_join(box->taint, source->taint);
}

// The whole of operand 0, before any slice.
static Box whole_entity(Machine *machine, const Instr *instr) {
  const Addressing *it = instr->data;
  Box box;
  if (it->from_box) {
    box = box_decode(instr->operands->type, operand(machine, instr, 0));
    apply_shape(machine, it, &box);
    return box;
  }
  box = (Box){.base = *operand(machine, instr, 0),
              .type_code = it->template.type_code,
              .type_info = derived_address(machine, it->type_info)};
  uint64_t units = !it->from.has_open_length ? it->from.unit->kind != TYPE_UNSUPPORTED
                   : it->length              ? (uint64_t)fir_number(machine, it->length, &box.taint)
                                             : 0;
  box.element_size = (int64_t)(units * it->from.unit->stride);
  if (it->source_box) {
    Box source = box_decode(it->source_box->type, machine_cells(machine, it->source_box));
    take_dynamic_type(&box, &source);
  }
  apply_shape(machine, it, &box);
  box_set_contiguous(&box);
  return box;
}

static _Noreturn void refuse_coordinates(Machine *machine) {
  machine_stop(machine, STOP_UNSUPPORTED, "coordinates that the oracle cannot fit to their type");
}

// Narrows each element to a component or a substring, and returns its offset.
static uint64_t apply_path(Machine *machine, const Addressing *it, const Cell *slice, Box *box) {
  int64_t path[FIR_MAX_PATH];
  uint64_t count = (uint64_t)fir_word(&slice[SLICE_PATH_LENGTH], &box->taint), offset = 0;
  if (count > FIR_MAX_PATH)
    refuse_coordinates(machine);
  for (uint64_t i = 0; i < count; i++)
    path[i] = fir_word(&slice[SLICE_PATH + i], &box->taint);
  FirPart part = fir_part(it->from.unit, path, count);
  if (!part.type)
    refuse_coordinates(machine);
  if (count) {
    offset = part.offset;
    box->element_size = (int64_t)part.type->stride;
    box->type_code = it->template.type_code;
    box->type_info = derived_address(machine, it->type_info);
  }
  if (slice[SLICE_HAS_SUBSTRING].bits) {
    uint64_t code = part.type->kind == TYPE_ARRAY ? part.type->element->stride : part.type->stride;
    offset += code * (uint64_t)fir_word(&slice[SLICE_SUBSTRING_OFFSET], &box->taint);
    box->element_size =
        (int64_t)(code * (uint64_t)fir_word(&slice[SLICE_SUBSTRING_LENGTH], &box->taint));
  }
  return offset;
}

// No array is so long that the way to an element overflows, and passes compute it with nsw.
static void require_near(const Machine *machine, int64_t index, const BoxDimension *dimension,
                         Taint *taint) {
  int64_t bytes;
  if (!machine->is_target && (__builtin_sub_overflow(index, dimension->lower, &bytes) ||
                              __builtin_mul_overflow(bytes, dimension->stride, &bytes)))
    *taint = TAINT_POISON;
}

static void apply_slice(Machine *machine, const Addressing *it, Box *box) {
  const Cell *slice = machine_cells(machine, it->slice), *triple = slice + SLICE_TRIPLES;
  uint64_t offset = apply_path(machine, it, slice, box);
  box->rank = 0;
  for (unsigned i = 0; i < it->rank; i++, triple += 3) {
    BoxDimension whole = box->dimensions[i];
    int64_t first = fir_word(&triple[0], &box->taint);
    offset += ((uint64_t)first - (uint64_t)whole.lower) * (uint64_t)whole.stride;
    require_near(machine, first, &whole, &box->taint);
    if (slice[SLICE_DROPPED].bits >> i & 1)
      continue;
    int64_t last = fir_word(&triple[1], &box->taint), step = fir_word(&triple[2], &box->taint);
    box_add_section(box, whole.stride, first, last, step);
  }
  box->base = fir_offset(box->base, offset, box->taint);
}

// A new shape keeps the distance between neighbours.
static void reshape(const Addressing *it, Box *box) {
  int64_t element_size = box->element_size;
  box->element_size = it->from.rank ? box->dimensions[0].stride : element_size;
  box_set_contiguous(box);
  box->element_size = element_size;
}

static bool refuse_absent(Machine *machine, const Instr *instr, const Box *box) {
  bool is_absent = box->is_absent && box->taint == TAINT_NONE;
  if (is_absent)
    machine_break_pure_rule(machine, instr, "a use of an absent descriptor");
  return is_absent;
}

static void run_make_box(Machine *machine, const Instr *instr) {
  const Addressing *it = instr->data;
  Box box = whole_entity(machine, instr);
  if (refuse_absent(machine, instr, &box))
    return;
  if (it->slice)
    apply_slice(machine, it, &box);
  else if (it->from_box && it->shape && it->shape_kind != FIR_SHIFT)
    reshape(it, &box);
  if (!it->is_polymorphic) {
    box.element_size = it->to.has_open_length ? box.element_size : it->template.element_size;
    box.type_code = it->template.type_code;
    box.type_info = derived_address(machine, it->type_info);
  }
  box.attribute = it->template.attribute;
  box.has_addendum = it->template.has_addendum;
  for (unsigned i = 0; i < box.rank; i++)
    if (box.dimensions[i].extent == 0)
      box.dimensions[i].lower = 1;
  box_encode(instr->results->type, &box, result(machine, instr, 0));
}

static void run_array_coor(Machine *machine, const Instr *instr) {
  const Addressing *it = instr->data;
  Box box = whole_entity(machine, instr);
  if (refuse_absent(machine, instr, &box))
    return;
  const Cell *slice = it->slice ? machine_cells(machine, it->slice) : NULL;
  uint64_t offset = it->slice ? apply_path(machine, it, slice, &box) : 0;
  for (size_t i = 0; i < it->rank; i++) {
    uint64_t lower = (uint64_t)box.dimensions[i].lower;
    int64_t index = fir_number(machine, &it->indices[i], &box.taint);
    uint64_t steps = (uint64_t)index - lower;
    require_near(machine, index, &box.dimensions[i], &box.taint);
    if (it->slice && !(slice[SLICE_DROPPED].bits >> i & 1)) {
      const Cell *triple = slice + SLICE_TRIPLES + 3 * i;
      steps *= (uint64_t)fir_word(&triple[2], &box.taint);
      steps += (uint64_t)fir_word(&triple[0], &box.taint) - lower;
    }
    offset += steps * (uint64_t)box.dimensions[i].stride;
  }
  *result(machine, instr, 0) = fir_offset(box.base, offset, box.taint);
}

static bool has_known_strides(const FirEntity *entity) {
  for (unsigned i = 0; i + 1 < entity->rank; i++)
    if (entity->extents[i] == DYNAMIC)
      return false;
  return !entity->has_open_length || entity->rank == 0;
}

static void import_coordinate_of(Importer *importer, MlirOperation op, Instr *instr) {
  Coordinates *it = ARENA_NEW(importer->arena, Coordinates, 1);
  instr->data = it;
  it->entity = fir_entity(importer->types, instr->operands->type->source);
  it->from_box = fir_is_box(instr->operands->type);
  it->stated = attribute_integers(importer->arena, ir_attr(op, "field_indices"));
  it->count = it->stated.count ? it->stated.count : instr->operand_count - 1;
  uint32_t open = it->count;
  for (uint32_t i = 0; i < it->stated.count; i++)
    open -= it->stated.items[i] != INT32_MIN;
  if (!it->count || it->count > MAX_COORDINATES || it->count < it->entity.rank ||
      open >= instr->operand_count)
    import_refuse(importer, instr, "with this number of coordinates");
  else if (it->entity.unit->kind == TYPE_UNSUPPORTED &&
           (!it->from_box || it->count > it->entity.rank))
    import_refuse(importer, instr, "on elements of this type");
  else if (it->entity.has_open_rank || (!it->from_box && !has_known_strides(&it->entity)))
    import_refuse(importer, instr, "on an array whose strides its type does not state");
}

static void run_coordinate_of(Machine *machine, const Instr *instr) {
  const Coordinates *it = instr->data;
  const FirEntity *entity = &it->entity;
  Box box = it->from_box ? box_decode(instr->operands->type, operand(machine, instr, 0))
                         : (Box){.base = *operand(machine, instr, 0)};
  if (refuse_absent(machine, instr, &box))
    return;
  int64_t coordinates[MAX_COORDINATES] = {0};
  const Register *next = instr->operands + 1;
  for (uint32_t i = 0; i < it->count; i++)
    coordinates[i] = it->stated.count && it->stated.items[i] != INT32_MIN
                         ? it->stated.items[i]
                         : fir_number(machine, next++, &box.taint);
  uint64_t offset = 0, stride = entity->unit->stride;
  for (unsigned i = 0; i < entity->rank; i++) {
    offset +=
        (uint64_t)coordinates[i] * (it->from_box ? (uint64_t)box.dimensions[i].stride : stride);
    stride *= (uint64_t)entity->extents[i];
  }
  uint32_t rest = it->count - entity->rank;
  FirPart part = fir_part(entity->unit, coordinates + entity->rank, rest);
  if (rest == 1 && type_is_scalar(entity->unit))
    part.offset = (uint64_t)coordinates[entity->rank] * entity->unit->stride;
  else if (!part.type && box.taint == TAINT_NONE)
    refuse_coordinates(machine);
  *result(machine, instr, 0) = fir_offset(box.base, offset + part.offset, box.taint);
}

const OpDef fir_address_ops[] = {
    {"fir.shape", run_shape, NULL, 0, 0},
    {"fir.shape_shift", run_shape, NULL, 0, 0},
    {"fir.shift", run_shape, NULL, 0, 0},
    {"fir.slice", run_slice, import_slice, 0, 0},
    {"fir.embox", run_make_box, import_addressing, EMBOX, 0},
    {"fir.rebox", run_make_box, import_addressing, REBOX, 0},
    {"fir.array_coor", run_array_coor, import_addressing, ARRAY_COOR, 0},
    {"fir.coordinate_of", run_coordinate_of, import_coordinate_of, 0, 0},
    {0},
};
