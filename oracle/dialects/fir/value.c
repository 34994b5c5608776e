// FIR's constants, aggregates and conversions.
#include "oracle/dialects/fir/box.h"
#include "oracle/interp/elementwise.h"
#include "oracle/interp/memory.h"
#include "oracle/interp/view.h"

static void run_number(Machine *machine, const Instr *instr) {
  *result(machine, instr, 0) = cell_index(instr->immediate);
}

static void import_assumed_size_extent(Importer *importer, MlirOperation op, Instr *instr) {
  (void)importer, (void)op;
  instr->immediate = -1;
}

static void import_field_index(Importer *importer, MlirOperation op, Instr *instr) {
  (void)importer;
  instr->immediate = (int64_t)fir_field_number(mlirTypeAttrGetValue(ir_attr(op, "on_type")),
                                               mlirStringAttrGetValue(ir_attr(op, "field_id")));
}

static void import_string(Importer *importer, MlirOperation op, Instr *instr) {
  const Type *type = instr->results->type;
  MlirAttribute codes = ir_attr(op, attribute_present(op, "value") ? "value" : "xlist");
  Cell *cells = ARENA_NEW(importer->arena, Cell, type->cells);
  instr->data = cells;
  if (mlirAttributeIsNull(codes) || !attribute_value(codes, 0, type, cells))
    import_refuse(importer, instr, "with this kind of value");
}

// Aggregates.

// The part that the op's `coor` names, in which a field goes by its number or by its name.
static FirPart stated_part(Importer *importer, MlirOperation op, const Type *whole) {
  MlirAttribute list = ir_attr(op, "coor");
  intptr_t length = mlirArrayAttrGetNumElements(list);
  int64_t *coordinates = ARENA_NEW(importer->arena, int64_t, length);
  size_t count = 0;
  for (intptr_t i = 0; i < length; i++) {
    MlirAttribute item = mlirArrayAttrGetElement(list, i);
    if (mlirAttributeIsAInteger(item)) {
      Cell number = {0};
      attribute_cell(item, 0, &type_word, &number);
      coordinates[count++] = (int64_t)number.bits;
    } else if (mlirAttributeIsAString(item)) {
      const Type *record = fir_part(whole, coordinates, count).type;
      if (!record || fir_kind(record) != FIR_RECORD)
        return (FirPart){0};
      coordinates[count++] =
          (int64_t)fir_field_number(record->source, mlirStringAttrGetValue(item));
    }
  }
  return fir_part(whole, coordinates, count);
}

// FIR's verifier does not ask this.
static bool fits_part(const Type *part, const Type *value) {
  return part->cells == value->cells &&
         (!type_is_scalar(part) || !type_is_scalar(value) || part->width == value->width);
}

// immediate: the part's first cell.
static void import_part(Importer *importer, MlirOperation op, Instr *instr) {
  FirPart part = stated_part(importer, op, instr->operands->type);
  const Type *value = instr->operand_count > 1 ? instr->operands[1].type : instr->results->type;
  instr->immediate = (int64_t)part.cell;
  if (!part.type || !part.is_inside || !fits_part(part.type, value))
    import_refuse(importer, instr, "with coordinates that do not fit its types");
}

static void run_extract(Machine *machine, const Instr *instr) {
  cells_copy(result(machine, instr, 0), operand(machine, instr, 0) + instr->immediate,
             instr->results->type->cells);
}

// Overwrites `count` parts in a row.
static void insert(Machine *machine, const Instr *instr, uint64_t count) {
  Cell *cells = result(machine, instr, 0);
  uint32_t size = instr->operands[1].type->cells;
  machine_spend(machine, instr->results->type->cells / 64);
  cells_copy(cells, operand(machine, instr, 0), instr->results->type->cells);
  for (uint64_t i = 0; i < count; i++)
    cells_copy(cells + instr->immediate + i * size, operand(machine, instr, 1), size);
}

static void run_insert(Machine *machine, const Instr *instr) {
  insert(machine, instr, 1);
}

// The range runs from one element to another in array element order. flags: its length.
static void import_range(Importer *importer, MlirOperation op, Instr *instr) {
  IntegerList bounds = attribute_integers(importer->arena, ir_attr(op, "coor"));
  FirPart ends[2];
  size_t rank = bounds.count / 2;
  int64_t *coordinates = ARENA_NEW(importer->arena, int64_t, rank);
  for (size_t end = 0; end < COUNT_OF(ends); end++) {
    for (size_t i = 0; i < rank; i++)
      coordinates[i] = bounds.items[2 * i + end];
    ends[end] = fir_part(instr->results->type, coordinates, rank);
  }
  uint32_t size = instr->operands[1].type->cells;
  instr->immediate = (int64_t)ends[0].cell;
  if (!ends[0].is_inside || !ends[1].is_inside || ends[0].cell > ends[1].cell ||
      !fits_part(ends[0].type, instr->operands[1].type))
    import_refuse(importer, instr, "with a range that does not fit its types");
  else if (size)
    instr->flags = (uint32_t)((ends[1].cell - ends[0].cell) / size) + 1;
}

static void run_insert_on_range(Machine *machine, const Instr *instr) {
  insert(machine, instr, instr->flags);
}

// Conversions.

enum { FROM_UNSIGNED = 1, TO_UNSIGNED = 2 };

Cell fir_real_to_integer(const Cell *cell, RealFormat format, unsigned width, bool is_signed) {
  Cell whole = floating_to_integer(cell, format, width, is_signed);
  return whole.taint >= TAINT_DOUBTFUL && cell->taint < TAINT_DOUBTFUL
             ? cell_unknown(TAINT_UNSPECIFIED, width)
             : whole;
}

static Cell convert_number(Machine *machine, const Cell *cell, const Type *from, const Type *to,
                           uint32_t flags) {
  if (from->kind != TYPE_REAL && to->kind != TYPE_REAL)
    return from->width == to->width
               ? *cell
               : integer_resize(cell, from->width, to->width, !(flags & FROM_UNSIGNED), 0);
  if (from->kind != TYPE_REAL)
    return floating_from_integer(cell, from->width, !(flags & FROM_UNSIGNED), to->format);
  if (to->kind == TYPE_REAL)
    return from == to ? *cell : floating_resize(machine, cell, from->format, to->format, 0);
  return fir_real_to_integer(cell, from->format, to->width, !(flags & TO_UNSIGNED));
}

static void run_convert_numbers(Machine *machine, const Instr *instr) {
  const Type *from = instr->operands->type, *to = instr->results->type;
  for (uint32_t i = 0; i < to->cells; i++)
    result(machine, instr, 0)[i] =
        convert_number(machine, operand(machine, instr, 0) + i, type_of_cell(from, i),
                       type_of_cell(to, i), instr->flags);
}

enum { FROM_LOGICAL = 1, TO_LOGICAL = 2 };

// Flang folds a conversion from a logical and back, since it takes a logical to be 0 or 1. What any
// other converts to is thus open, in every bit of a logical.
static void run_convert_logical(Machine *machine, const Instr *instr) {
  const Cell *value = operand(machine, instr, 0);
  Cell zero = cell_of(0);
  Cell truth = integer_compare(machine, CMP_NE, instr->operands->type->width, value, &zero);
  if (instr->flags & FROM_LOGICAL && (value->bits | value->unknown) > 1)
    truth = cell_smeared(truth.bits, taint_join(truth.taint, TAINT_UNSPECIFIED), 1);
  unsigned width = instr->results->type->width;
  *result(machine, instr, 0) = instr->flags & TO_LOGICAL
                                   ? cell_smeared(truth.bits, truth.taint, width)
                                   : integer_resize(&truth, 1, width, false, 0);
}

static void run_convert_box(Machine *machine, const Instr *instr) {
  Box box = box_decode(instr->operands->type, operand(machine, instr, 0));
  box_encode(instr->results->type, &box, result(machine, instr, 0));
}

static bool is_unsigned(const Type *type) {
  return type->width == 1 || type->kind == TYPE_POINTER ||
         (mlirTypeIsAInteger(type->source) && mlirIntegerTypeIsUnsigned(type->source));
}

static bool have_same_cells(const Type *from, const Type *to) {
  bool same = from->cells == to->cells && from->kind == to->kind && from->kind != TYPE_MEMREF;
  for (uint32_t i = 0; same && i < to->cells; i++) {
    const Type *before = type_of_cell(from, i), *after = type_of_cell(to, i);
    same = before->kind == after->kind && before->width == after->width &&
           before->format == after->format;
  }
  return same;
}

// A size that the type leaves open reaches to the end of the allocation.
static void run_convert_to_memref(Machine *machine, const Instr *instr) {
  const Type *type = instr->results->type;
  View view = {.base = *operand(machine, instr, 0), .rank = type->rank};
  const Object *object = memory_object(machine, memory_provenance(machine, &view.base));
  uint64_t offset = (uint64_t)view.base.bits - object->address;
  memcpy(view.sizes, type->shape, sizeof view.sizes);
  if (view.rank && view.sizes[0] == DYNAMIC)
    view.sizes[0] =
        offset < object->size ? (int64_t)((object->size - offset) / type->element->stride) : 0;
  view_set_row_major(&view);
  view_encode(type, &view, result(machine, instr, 0));
}

static void run_convert_from_memref(Machine *machine, const Instr *instr) {
  *result(machine, instr, 0) = operand(machine, instr, 0)[VIEW_BASE];
}

static bool is_flat_memref(const Type *type) {
  return type->kind == TYPE_MEMREF && !type->unranked && !type->layout_map && type->rank <= 1 &&
         type->element->stride;
}

static void import_convert(Importer *importer, MlirOperation op, Instr *instr) {
  const Type *from = instr->operands->type, *to = instr->results->type;
  bool has_logical = fir_kind(from) == FIR_LOGICAL || fir_kind(to) == FIR_LOGICAL;
  if (from != to && has_logical && from->kind == TYPE_INTEGER && to->kind == TYPE_INTEGER) {
    instr->run = run_convert_logical;
    instr->flags = (fir_kind(from) == FIR_LOGICAL ? FROM_LOGICAL : 0) |
                   (fir_kind(to) == FIR_LOGICAL ? TO_LOGICAL : 0);
  } else if (from == to || have_same_cells(from, to)) {
    instr->run = run_identity;
  } else if ((from->kind == TYPE_POINTER && is_flat_memref(to)) ||
             (is_flat_memref(from) && to->kind == TYPE_POINTER)) {
    instr->run = to->kind == TYPE_POINTER ? run_convert_from_memref : run_convert_to_memref;
    import_since(importer, 2);
  } else if (fir_is_box(from) && fir_is_box(to)) {
    instr->run = run_convert_box;
  } else if ((type_is_scalar(from) && type_is_scalar(to)) ||
             (mlirTypeIsAComplex(from->source) && mlirTypeIsAComplex(to->source))) {
    import_float(importer, op, instr);
    instr->flags = (is_unsigned(from) ? FROM_UNSIGNED : 0) | (is_unsigned(to) ? TO_UNSIGNED : 0);
    if (from->fields && (!from->fields->type->format || !to->fields->type->format))
      import_refuse(importer, instr, "on complex numbers of this format");
  } else {
    import_refuse(importer, instr, "between these types");
  }
}

const OpDef fir_value_ops[] = {
    {"fir.undefined", run_unknown, NULL, TAINT_UNDEF, 0},
    {"fir.zero_bits", run_zero, NULL, 0, 0},
    {"fir.absent", run_zero, NULL, 0, 0},
    {"fir.dummy_scope", run_zero, NULL, 0, 0},
    {"fir.use_stmt", run_nothing, NULL, 0, 0},
    {"fir.assumed_size_extent", run_number, import_assumed_size_extent, 0, 0},
    {"fir.field_index", run_number, import_field_index, 0, 0},
    {"fir.string_lit", run_constant, import_string, 0, 0},
    {"fir.extract_value", run_extract, import_part, 0, 0},
    {"fir.insert_value", run_insert, import_part, 0, 0},
    {"fir.insert_on_range", run_insert_on_range, import_range, 0, 0},
    {"fir.no_reassoc", run_identity, NULL, 0, 0},
    {"fir.convert", run_convert_numbers, import_convert, 0, 0},
    {0},
};
