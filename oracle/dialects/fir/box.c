#include "oracle/dialects/fir/box.h"

#include "oracle/interp/elementwise.h"

enum { HEADER_BYTES = 24, WORD_BYTES = 8, CODE_DERIVED = 42, CODE_OTHER = 255 };

// ISO_Fortran_binding.h's codes, by which flang tells its types apart.
static const struct {
  uint8_t code;
  BoxElement element;
} type_codes[] = {
    {7, {CATEGORY_INTEGER, 1, 0}},
    {8, {CATEGORY_INTEGER, 2, 0}},
    {9, {CATEGORY_INTEGER, 4, 0}},
    {10, {CATEGORY_INTEGER, 8, 0}},
    {11, {CATEGORY_INTEGER, 16, 0}},
    {39, {CATEGORY_LOGICAL, 1, 0}},
    {13, {CATEGORY_LOGICAL, 2, 0}},
    {14, {CATEGORY_LOGICAL, 4, 0}},
    {15, {CATEGORY_LOGICAL, 8, 0}},
    {25, {CATEGORY_REAL, 2, REAL_F16}},
    {26, {CATEGORY_REAL, 2, REAL_BF16}},
    {27, {CATEGORY_REAL, 4, REAL_F32}},
    {28, {CATEGORY_REAL, 8, REAL_F64}},
    {29, {CATEGORY_REAL, 10, REAL_OTHER}},
    {31, {CATEGORY_REAL, 16, REAL_OTHER}},
    {32, {CATEGORY_COMPLEX, 2, REAL_F16}},
    {33, {CATEGORY_COMPLEX, 2, REAL_BF16}},
    {34, {CATEGORY_COMPLEX, 4, REAL_F32}},
    {35, {CATEGORY_COMPLEX, 8, REAL_F64}},
    {36, {CATEGORY_COMPLEX, 10, REAL_OTHER}},
    {38, {CATEGORY_COMPLEX, 16, REAL_OTHER}},
    {40, {CATEGORY_CHARACTER, 1, 0}},
    {43, {CATEGORY_CHARACTER, 2, 0}},
    {44, {CATEGORY_CHARACTER, 4, 0}},
    {45, {CATEGORY_UNSIGNED, 1, 0}},
    {46, {CATEGORY_UNSIGNED, 2, 0}},
    {47, {CATEGORY_UNSIGNED, 4, 0}},
    {48, {CATEGORY_UNSIGNED, 8, 0}},
    {49, {CATEGORY_UNSIGNED, 16, 0}},
    {CODE_DERIVED, {CATEGORY_DERIVED, 0, 0}},
};

BoxElement box_element(const Box *box) {
  for (size_t i = 0; i < COUNT_OF(type_codes); i++)
    if (type_codes[i].code == box->type_code)
      return type_codes[i].element;
  return (BoxElement){0};
}

uint8_t box_type_code(BoxElement element) {
  for (size_t i = 0; i < COUNT_OF(type_codes); i++) {
    const BoxElement *known = &type_codes[i].element;
    if (known->category == element.category && known->bytes == element.bytes &&
        known->format == element.format)
      return type_codes[i].code;
  }
  return CODE_OTHER;
}

static BoxElement element_of_entity(const FirEntity *entity) {
  FirType fir = shim_fir_type(entity->scalar);
  const Type *unit = entity->unit;
  if (fir.kind == FIR_RECORD)
    return (BoxElement){CATEGORY_DERIVED, 0, 0};
  if (fir.kind == FIR_LOGICAL || fir.kind == FIR_CHARACTER)
    return (BoxElement){fir.kind == FIR_LOGICAL ? CATEGORY_LOGICAL : CATEGORY_CHARACTER, fir.bytes,
                        0};
  if (mlirTypeIsAComplex(entity->scalar) && unit->fields)
    return (BoxElement){CATEGORY_COMPLEX, (unsigned)unit->fields->type->size,
                        unit->fields->type->format};
  if (unit->kind == TYPE_REAL)
    return (BoxElement){CATEGORY_REAL, (unsigned)unit->size, unit->format};
  if (unit->kind != TYPE_INTEGER)
    return (BoxElement){0};
  bool is_unsigned =
      mlirTypeIsAInteger(entity->scalar) && mlirIntegerTypeIsUnsigned(entity->scalar);
  return (BoxElement){is_unsigned ? CATEGORY_UNSIGNED : CATEGORY_INTEGER, (unsigned)unit->size, 0};
}

Box box_of_entity(const FirEntity *entity) {
  BoxElement element = element_of_entity(entity);
  Box box = {.type_code = box_type_code(element),
             .rank = entity->rank,
             .attribute = entity->holder == FIR_HEAP  ? BOX_ALLOCATABLE
                          : entity->holder == FIR_PTR ? BOX_POINTER
                                                      : 0,
             .has_addendum =
                 element.category == CATEGORY_DERIVED || mlirTypeIsANone(entity->scalar)};
  if (entity->unit->kind != TYPE_UNSUPPORTED)
    box.element_size = (int64_t)entity->unit->stride;
  return box;
}

int64_t fir_number(const Machine *machine, const Register *value, Taint *taint) {
  const Cell *cell = machine_cells(machine, value);
  *taint = taint_join(*taint, cell->taint);
  return (int64_t)bits_signed(cell->bits, value->type->width);
}

Cell fir_offset(Cell pointer, uint64_t bytes, Taint taint) {
  Cell moved = pointer_offset(pointer, (int64_t)bytes);
  if (taint == TAINT_NONE && (pointer.taint != TAINT_UNDEF || bytes == 0))
    return moved;
  return cell_smeared(moved.bits, taint_join(taint, pointer.taint), 64);
}

// Cells.

static unsigned room_for_dimensions(const Type *type) {
  return (unsigned)(type->fields[BOX_DIMENSIONS].type->count / BOX_DIMENSION_CELLS);
}

static bool has_room_for_addendum(const Type *type) {
  return type->count > BOX_DIMENSIONS + 1;
}

static Box decode(const Cell *cells, unsigned room, bool has_addendum) {
  Box box = {.base = cells[BOX_BASE]};
  box.element_size = fir_word(&cells[BOX_ELEMENT_SIZE], &box.taint);
  box.is_absent = fir_word(&cells[BOX_VERSION], &box.taint) == 0;
  box.rank = (unsigned)fir_word(&cells[BOX_RANK], &box.taint);
  box.rank = box.rank < room ? box.rank : room;
  box.type_code = (uint8_t)fir_word(&cells[BOX_TYPE], &box.taint);
  box.attribute = (uint8_t)fir_word(&cells[BOX_ATTRIBUTE], &box.taint);
  box.has_addendum = has_addendum && (fir_word(&cells[BOX_EXTRA], &box.taint) & BOX_HAS_ADDENDUM);
  const Cell *next = cells + BOX_DIMENSIONS;
  for (BoxDimension *it = box.dimensions; it < box.dimensions + box.rank; it++) {
    it->lower = fir_word(next++, &box.taint);
    it->extent = fir_word(next++, &box.taint);
    it->stride = fir_word(next++, &box.taint);
  }
  if (box.has_addendum)
    box.type_info = cells[BOX_DIMENSIONS + BOX_DIMENSION_CELLS * room];
  return box;
}

Box box_decode(const Type *type, const Cell *cells) {
  return decode(cells, room_for_dimensions(type), has_room_for_addendum(type));
}

static void encode(const Box *box, unsigned room, Cell *cells, bool addendum_fits) {
  bool has_addendum = addendum_fits && box->has_addendum;
  cells[BOX_BASE] = box->base;
  cells[BOX_ELEMENT_SIZE] = cell_smeared((uint64_t)box->element_size, box->taint, 64);
  cells[BOX_VERSION] = cell_of(box->is_absent ? 0 : BOX_CURRENT_VERSION);
  cells[BOX_RANK] = cell_of(box->rank);
  cells[BOX_TYPE] = cell_of(box->type_code);
  cells[BOX_ATTRIBUTE] = cell_of(box->attribute);
  cells[BOX_EXTRA] = cell_of(has_addendum ? BOX_HAS_ADDENDUM : 0);
  Cell *next = cells + BOX_DIMENSIONS;
  for (unsigned i = 0; i < room; i++) {
    BoxDimension it = i < box->rank ? box->dimensions[i] : (BoxDimension){0};
    *next++ = cell_smeared((uint64_t)it.lower, box->taint, 64);
    *next++ = cell_smeared((uint64_t)it.extent, box->taint, 64);
    *next++ = cell_smeared((uint64_t)it.stride, box->taint, 64);
  }
  if (addendum_fits) {
    next[0] = has_addendum ? box->type_info : cell_of(0);
    next[1] = cell_of(0);
  }
}

void box_encode(const Type *type, const Box *box, Cell *cells) {
  encode(box, room_for_dimensions(type), cells, has_room_for_addendum(type));
}

void box_require_defined(Machine *machine, const Box *box) {
  if (box->taint != TAINT_NONE)
    machine_stop_tainted(machine, box->taint, "a use of a descriptor that is");
  if (box->is_absent)
    machine_stop(machine, STOP_UB, "a use of an absent descriptor");
}

Box box_require(Machine *machine, const Register *value) {
  if (!fir_is_box(value->type))
    machine_stop(machine, STOP_UNSUPPORTED, "a descriptor that is not a fir.box");
  Box box = box_decode(value->type, machine_cells(machine, value));
  box_require_defined(machine, &box);
  return box;
}

// Bytes.

enum { MOST_CELLS = BOX_DIMENSIONS + BOX_DIMENSION_CELLS * FIR_MAX_RANK + BOX_ADDENDUM_CELLS };

// Moves the cells from `first` up to `end`; `addendum` is the number of the addendum's first cell.
static void transfer(Machine *machine, const Cell *pointer, Cell *cells, unsigned first,
                     unsigned end, unsigned addendum, Access access) {
  static const uint8_t offsets[] = {0, 8, 16, 20, 21, 22, 23, HEADER_BYTES};
  for (unsigned i = first; i < end; i++) {
    bool in_header = i < BOX_DIMENSIONS;
    unsigned bytes = in_header ? offsets[i + 1] - offsets[i] : WORD_BYTES;
    Type type =
        type_scalar(i == BOX_BASE || i == addendum ? TYPE_POINTER : TYPE_INTEGER, 8 * bytes, 1);
    Cell at = fir_offset(*pointer,
                         in_header ? offsets[i] : HEADER_BYTES + WORD_BYTES * (i - BOX_DIMENSIONS),
                         TAINT_NONE);
    Place place = memory_access(machine, &at, bytes, 0, access);
    if (access == ACCESS_READ)
      bytes_read(place.bytes, place.offset, &type, &cells[i]);
    else
      bytes_write(place.bytes, place.offset, &type, &cells[i]);
  }
}

Box box_load(Machine *machine, const Cell *pointer) {
  Cell cells[MOST_CELLS] = {0};
  transfer(machine, pointer, cells, 0, BOX_DIMENSIONS, MOST_CELLS, ACCESS_READ);
  Bits rank = machine_defined(machine, &cells[BOX_RANK], "a use of a descriptor that is");
  if (rank > FIR_MAX_RANK)
    machine_stop(machine, STOP_UB, "a descriptor whose rank is above %d", FIR_MAX_RANK);
  unsigned addendum = BOX_DIMENSIONS + BOX_DIMENSION_CELLS * (unsigned)rank;
  unsigned end = addendum + (cells[BOX_EXTRA].bits & BOX_HAS_ADDENDUM ? 1 : 0);
  transfer(machine, pointer, cells, BOX_DIMENSIONS, end, addendum, ACCESS_READ);
  Box box = decode(cells, (unsigned)rank, true);
  box_require_defined(machine, &box);
  return box;
}

void box_store(Machine *machine, const Cell *pointer, const Box *box) {
  Cell cells[MOST_CELLS];
  unsigned addendum = BOX_DIMENSIONS + BOX_DIMENSION_CELLS * box->rank;
  encode(box, box->rank, cells, true);
  transfer(machine, pointer, cells, 0, addendum + (box->has_addendum ? BOX_ADDENDUM_CELLS : 0),
           addendum, ACCESS_WRITE);
}

// Elements.

int64_t box_element_count(const Box *box) {
  int64_t count = 1;
  for (unsigned i = 0; i < box->rank; i++) {
    if (box->dimensions[i].extent <= 0)
      return 0;
    if (__builtin_mul_overflow(count, box->dimensions[i].extent, &count))
      count = INT64_MAX;
  }
  return count;
}

void box_set_contiguous(Box *box) {
  uint64_t stride = (uint64_t)box->element_size;
  for (unsigned i = 0; i < box->rank; i++) {
    box->dimensions[i].stride = (int64_t)stride;
    stride *= (uint64_t)box->dimensions[i].extent;
  }
}

void box_add_section(Box *box, int64_t stride, int64_t first, int64_t last, int64_t step) {
  if (step == 0 && box->taint == TAINT_NONE)
    box->taint = TAINT_POISON;
  SignedBits extent = step ? ((SignedBits)last - first + step) / step : 0;
  box->dimensions[box->rank++] = (BoxDimension){1, extent > 0 ? (int64_t)extent : 0,
                                                (int64_t)((uint64_t)stride * (uint64_t)step)};
}

bool box_is_contiguous(const Box *box, unsigned rank) {
  uint64_t size = (uint64_t)box->element_size;
  bool has_gap = false;
  for (const BoxDimension *it = box->dimensions; it < box->dimensions + rank; it++) {
    has_gap |= it->extent != 1 && (uint64_t)it->stride != size;
    size *= (uint64_t)it->extent;
  }
  return !has_gap || size == 0;
}

Cell box_element_at(const Box *box, int64_t number) {
  uint64_t offset = 0;
  for (const BoxDimension *it = box->dimensions; it < box->dimensions + box->rank; it++) {
    int64_t extent = it->extent > 0 ? it->extent : 1;
    offset += (uint64_t)(number % extent) * (uint64_t)it->stride;
    number /= extent;
  }
  return fir_offset(box->base, offset, TAINT_NONE);
}

// The ops that read a box.

static bool require_present(Machine *machine, const Instr *instr) {
  const Cell *version = operand(machine, instr, 0) + BOX_VERSION;
  bool is_absent = version->taint == TAINT_NONE && version->bits == 0;
  if (is_absent)
    machine_break_pure_rule(machine, instr, "a use of an absent descriptor");
  return !is_absent;
}

static void set_number(Machine *machine, const Instr *instr, unsigned index, Cell word) {
  *result(machine, instr, index) =
      integer_resize(&word, 64, instr->results[index].type->width, true, 0);
}

static void run_box_field(Machine *machine, const Instr *instr) {
  if (!require_present(machine, instr))
    return;
  const Cell *cells = operand(machine, instr, 0);
  if (instr->variant == BOX_BASE)
    *result(machine, instr, 0) = cells[BOX_BASE];
  else
    set_number(machine, instr, 0, cells[instr->variant]);
}

static void import_box_addr(Importer *importer, MlirOperation op, Instr *instr) {
  (void)importer, (void)op;
  if (!fir_is_box(instr->operands->type))
    instr->run = run_identity;
}

static void run_stored_rank(Machine *machine, const Instr *instr) {
  set_number(machine, instr, 0, cell_of(box_load(machine, operand(machine, instr, 0)).rank));
}

static void import_box_rank(Importer *importer, MlirOperation op, Instr *instr) {
  (void)importer, (void)op;
  if (instr->operands->type->kind == TYPE_POINTER)
    instr->run = run_stored_rank;
}

static void run_box_dims(Machine *machine, const Instr *instr) {
  if (!require_present(machine, instr))
    return;
  const Cell *cells = operand(machine, instr, 0);
  Taint taint = cells[BOX_RANK].taint;
  uint64_t dimension = (uint64_t)fir_number(machine, &instr->operands[1], &taint);
  if (taint != TAINT_NONE)
    machine_fill_results(machine, instr, taint_join(taint, TAINT_UNSPECIFIED));
  else if (dimension >= cells[BOX_RANK].bits ||
           dimension >= room_for_dimensions(instr->operands->type))
    machine_break_pure_rule(machine, instr, "a dimension that the descriptor lacks");
  else
    for (unsigned i = 0; i < BOX_DIMENSION_CELLS; i++)
      set_number(machine, instr, i, cells[BOX_DIMENSIONS + BOX_DIMENSION_CELLS * dimension + i]);
}

typedef enum {
  ASK_ALLOCATABLE,
  ASK_POINTER,
  ASK_ARRAY,
  ASK_ASSUMED_SIZE,
  ASK_CONTIGUOUS,
  ASK_CONTIGUOUS_COLUMNS,
  ASK_COUNT
} Question;

static int64_t answer(const Box *box, Question question) {
  switch (question) {
  case ASK_ALLOCATABLE: return box->attribute == BOX_ALLOCATABLE;
  case ASK_POINTER: return box->attribute == BOX_POINTER;
  case ASK_ARRAY: return box->rank != 0;
  case ASK_ASSUMED_SIZE: return box->rank && box->dimensions[box->rank - 1].extent == -1;
  case ASK_CONTIGUOUS: return box_is_contiguous(box, box->rank);
  case ASK_CONTIGUOUS_COLUMNS: return box_is_contiguous(box, box->rank ? 1 : 0);
  default: return box_element_count(box);
  }
}

static void run_question(Machine *machine, const Instr *instr) {
  if (!require_present(machine, instr))
    return;
  const Cell *cells = operand(machine, instr, 0);
  Box box = box_decode(instr->operands->type, cells);
  set_number(machine, instr, 0,
             cell_smeared((uint64_t)answer(&box, instr->variant), box.taint, 64));
}

static void import_question(Importer *importer, MlirOperation op, Instr *instr) {
  if (!fir_is_box(instr->operands->type))
    import_refuse(importer, instr, "on this kind of box");
  if (attribute_present(op, "innermost"))
    instr->variant = ASK_CONTIGUOUS_COLUMNS;
}

// immediate: what becomes of the lower bounds.
static void import_any_rank(Importer *importer, MlirOperation op, Instr *instr) {
  instr->immediate = attribute_integer(op, "lbs_modifier", 0);
  FirEntity entity = fir_entity(importer->types, instr->results->type->source);
  instr->flags = box_of_entity(&entity).attribute;
}

static void run_rebox_any_rank(Machine *machine, const Instr *instr) {
  enum { PRESERVE, SET_TO_ONES, SET_TO_ZEROES };
  Box box = instr->operands->type->kind == TYPE_POINTER
                ? box_load(machine, operand(machine, instr, 0))
                : box_require(machine, instr->operands);
  for (unsigned i = 0; instr->immediate != PRESERVE && i < box.rank; i++)
    box.dimensions[i].lower = instr->immediate == SET_TO_ONES;
  box.attribute = (uint8_t)instr->flags;
  box_encode(instr->results->type, &box, result(machine, instr, 0));
}

static void run_box_tdesc(Machine *machine, const Instr *instr) {
  *result(machine, instr, 0) = box_require(machine, instr->operands).type_info;
}

static void run_is_present(Machine *machine, const Instr *instr) {
  const Cell *cell = operand(machine, instr, 0) + instr->immediate, zero = cell_of(0);
  *result(machine, instr, 0) = integer_compare(machine, CMP_NE, 64, cell, &zero);
}

static void import_is_present(Importer *importer, MlirOperation op, Instr *instr) {
  (void)importer, (void)op;
  instr->immediate = fir_is_box(instr->operands->type) ? BOX_VERSION : 0;
}

static void run_emboxchar(Machine *machine, const Instr *instr) {
  Cell *cells = result(machine, instr, 0);
  cells[BOXCHAR_BASE] = *operand(machine, instr, 0);
  cells[BOXCHAR_LENGTH] =
      integer_resize(operand(machine, instr, 1), instr->operands[1].type->width, 64, true, 0);
}

// The length is the last result.
static void run_unboxchar(Machine *machine, const Instr *instr) {
  const Cell *cells = operand(machine, instr, 0);
  *result(machine, instr, 0) = cells[BOXCHAR_BASE];
  set_number(machine, instr, instr->result_count - 1, cells[BOXCHAR_LENGTH]);
}

static void import_emboxproc(Importer *importer, MlirOperation op, Instr *instr) {
  (void)op;
  if (instr->operand_count > 1)
    import_refuse(importer, instr, "with a host");
}

const OpDef fir_box_ops[] = {
    {"fir.box_addr", run_box_field, import_box_addr, BOX_BASE, 0},
    {"fir.box_elesize", run_box_field, NULL, BOX_ELEMENT_SIZE, 0},
    {"fir.box_typecode", run_box_field, NULL, BOX_TYPE, 0},
    {"fir.box_rank", run_box_field, import_box_rank, BOX_RANK, 0},
    {"fir.box_dims", run_box_dims, NULL, 0, 0},
    {"fir.rebox_assumed_rank", run_rebox_any_rank, import_any_rank, 0, 0},
    {"fir.box_tdesc", run_box_tdesc, NULL, 0, 0},
    {"fir.box_isalloc", run_question, import_question, ASK_ALLOCATABLE, 0},
    {"fir.box_isptr", run_question, import_question, ASK_POINTER, 0},
    {"fir.box_isarray", run_question, import_question, ASK_ARRAY, 0},
    {"fir.box_total_elements", run_question, import_question, ASK_COUNT, 0},
    {"fir.is_assumed_size", run_question, import_question, ASK_ASSUMED_SIZE, 0},
    {"fir.is_contiguous_box", run_question, import_question, ASK_CONTIGUOUS, 0},
    {"fir.is_present", run_is_present, import_is_present, 0, 0},
    {"fir.emboxchar", run_emboxchar, NULL, 0, 0},
    {"fir.unboxchar", run_unboxchar, NULL, 0, 0},
    {"fir.boxchar_len", run_unboxchar, NULL, 0, 0},
    {"fir.emboxproc", run_identity, import_emboxproc, 0, 0},
    {0},
};
