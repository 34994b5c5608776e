#include "oracle/program/type.h"

#include "oracle/program/descriptor.h"
#include "oracle/program/dialect.h"

#include <mlir-c/BuiltinTypes.h>

enum { MAX_MAPPED_ELEMENTS = 1 << 22 };

static const Type unsupported = {.kind = TYPE_UNSUPPORTED, .cells = 1, .stride = 1, .align = 1};
const Type type_word = {
    .kind = TYPE_INTEGER, .width = 64, .cells = 1, .size = 8, .stride = 8, .align = 8};

static uint32_t capped_cells(Bits cells) {
  return cells > MAX_VALUE_CELLS ? MAX_VALUE_CELLS + 1 : (uint32_t)cells;
}

Type type_scalar(TypeKind kind, unsigned width, uint64_t align) {
  if (width == 0 || width > MAX_WIDTH)
    return unsupported;
  uint64_t size = (width + 7) / 8;
  return (Type){.kind = kind,
                .width = width,
                .cells = 1,
                .size = size,
                .stride = round_up(size, align),
                .align = align};
}

Type type_array(const Type *element, uint64_t count) {
  if (element->kind == TYPE_UNSUPPORTED || (Bits)element->stride * count > MAX_TYPE_SIZE)
    return unsupported;
  return (Type){.kind = TYPE_ARRAY,
                .cells = capped_cells((Bits)element->cells * count),
                .size = element->stride * count,
                .stride = element->stride * count,
                .align = element->align,
                .element = element,
                .count = count};
}

Type type_struct(Arena *arena, const Type *const *members, size_t count, bool packed) {
  Field *fields = ARENA_NEW(arena, Field, count);
  Type type = {.kind = TYPE_STRUCT, .align = 1, .count = count, .fields = fields};
  for (size_t i = 0; i < count; i++) {
    const Type *member = members[i];
    if (member->kind == TYPE_UNSUPPORTED || type.size > MAX_TYPE_SIZE)
      return unsupported;
    uint64_t align = packed ? 1 : member->align;
    fields[i] = (Field){member, round_up(type.size, align), type.cells};
    type.size = fields[i].offset + member->stride;
    type.cells = capped_cells((Bits)type.cells + member->cells);
    type.align = align > type.align ? align : type.align;
  }
  type.size = type.stride = round_up(type.size, type.align);
  return type;
}

static Type import_real(const TypeTable *table, MlirType source) {
  unsigned width = mlirFloatTypeGetWidth(source);
  Type type = type_scalar(TYPE_REAL, width, data_layout_real_align(&table->layout, width));
  type.format = mlirTypeIsAF64(source)    ? REAL_F64
                : mlirTypeIsAF32(source)  ? REAL_F32
                : mlirTypeIsAF16(source)  ? REAL_F16
                : mlirTypeIsABF16(source) ? REAL_BF16
                                          : REAL_OTHER;
  return type;
}

static bool import_shape(TypeTable *table, MlirType source, Type *type) {
  type->element = type_import(table, mlirShapedTypeGetElementType(source));
  type->unranked = !mlirShapedTypeHasRank(source);
  int64_t rank = type->unranked ? 0 : mlirShapedTypeGetRank(source);
  if (rank > MAX_RANK || type->element->kind == TYPE_UNSUPPORTED)
    return false;
  type->rank = (unsigned)rank;
  for (unsigned i = 0; i < type->rank; i++)
    type->shape[i] = mlirShapedTypeGetDimSize(source, i);
  return true;
}

uint64_t type_row_lanes(const Type *vector) {
  return vector->rank - 1 < MAX_RANK ? (uint64_t)vector->shape[vector->rank - 1] : 1;
}

uint64_t type_row_size(const Type *vector) {
  return (type_row_lanes(vector) * vector->width + 7) / 8;
}

uint64_t type_row_stride(const Type *vector) {
  return round_up(type_row_size(vector), vector->align);
}

// In memory an n-D vector is an array of 1-D vectors, whose lanes are packed bit to bit.
static Type import_vector(TypeTable *table, MlirType source) {
  Type type = {.kind = TYPE_VECTOR, .count = 1};
  if (!import_shape(table, source, &type) || !type_is_scalar(type.element))
    return unsupported;
  uint64_t rows = 1;
  for (unsigned i = 0; i < type.rank; i++) {
    if (mlirVectorTypeIsDimScalable(source, i) && type.shape[i] <= MAX_VALUE_CELLS) {
      type.scalable |= 1U << i;
      type.shape[i] *= VSCALE;
      type.since = 2;
    }
    rows = type.count;
    type.count = capped_cells((Bits)type.count * (uint64_t)type.shape[i]);
  }
  if (type.count > MAX_VALUE_CELLS)
    return unsupported;
  type.cells = (uint32_t)type.count;
  type.width = type.element->width;
  type.format = type.element->format;
  type.align = power_of_two_ceiling(type_row_size(&type) / (type.scalable ? VSCALE : 1));
  type.stride = rows * type_row_stride(&type);
  type.size = type.rank > 1 ? type.stride : type_row_size(&type);
  return type;
}

// Raises `extents` to cover the element, and marks it in `taken`. False when the map misbehaves.
static bool place_element(MappedLayout *layout, const int64_t *indices, int64_t *extents,
                          Map *taken) {
  AffineFault fault = AFFINE_FINE;
  uint64_t key = 0;
  for (unsigned i = 0; i < layout->map->result_count; i++) {
    int64_t at = affine_evaluate(&layout->map->results[i], indices, &fault);
    if (fault != AFFINE_FINE || at < 0 || at >= INT32_MAX)
      return false;
    extents[i] = at >= extents[i] ? at + 1 : extents[i];
    key = hash_combine(key, (uint64_t)at);
  }
  layout->overlaps |= map_slot(taken, key)->number++ != 0;
  return true;
}

static const MappedLayout *import_mapped_layout(TypeTable *table, const Type *type) {
  MappedLayout layout = {.map = type->layout_map, .span = 1};
  View view = {.rank = type->rank};
  for (unsigned i = 0; i < type->rank; i++)
    if ((view.sizes[i] = type->shape[i]) == DYNAMIC)
      return NULL;
  int64_t count = view_element_count(&view);
  if (layout.map->input_count != type->rank || count > MAX_MAPPED_ELEMENTS ||
      layout.map->result_count > COUNT_OF(layout.strides))
    return NULL;
  int64_t indices[MAX_RANK] = {0}, extents[COUNT_OF(layout.strides)] = {0};
  Map taken = {0};
  bool fine = true;
  for (int64_t i = 0; fine && i < count; i++) {
    fine = place_element(&layout, indices, extents, &taken);
    view_next_index(type->rank, type->shape, indices);
  }
  map_free(&taken);
  for (unsigned i = layout.map->result_count; fine && i-- > 0;) {
    layout.strides[i] = layout.span;
    fine = !__builtin_mul_overflow(layout.span, extents[i], &layout.span);
  }
  return fine ? arena_copy(&table->arena, &layout, sizeof layout) : NULL;
}

static Type import_memref(TypeTable *table, MlirType source) {
  Type type = {.kind = TYPE_MEMREF, .align = VIEW_CELL_BYTES};
  if (!import_shape(table, source, &type))
    return unsupported;
  type.cells = type.unranked ? VIEW_UNRANKED_RANK + 1 : VIEW_SIZES + 2 * type.rank;
  type.size = type.stride = (uint64_t)type.cells * VIEW_CELL_BYTES;
  if (type.unranked)
    return type;
  MlirAffineMap map = mlirMemRefTypeGetAffineMap(source);
  if (!mlirAffineMapIsIdentity(map) && !(type.layout_map = type_table_map(table, map)))
    return unsupported;
  if (mlirLogicalResultIsSuccess(
          mlirMemRefTypeGetStridesAndOffset(source, type.strides, &type.offset)))
    return type;
  if (!type.layout_map || !(type.mapped = import_mapped_layout(table, &type)))
    return unsupported;
  type.offset = 0;
  for (unsigned i = 0; i < type.rank; i++)
    type.strides[i] = 0;
  return type;
}

static Type describe(TypeTable *table, MlirType source) {
  if (mlirTypeIsAInteger(source) || mlirTypeIsAIndex(source)) {
    unsigned width = mlirTypeIsAIndex(source) ? 64 : mlirIntegerTypeGetWidth(source);
    return type_scalar(TYPE_INTEGER, width, data_layout_integer_align(&table->layout, width));
  }
  if (mlirTypeIsAFloat(source))
    return import_real(table, source);
  if (mlirTypeIsAVector(source))
    return import_vector(table, source);
  if (mlirTypeIsAMemRef(source) || mlirTypeIsAUnrankedMemRef(source))
    return import_memref(table, source);
  if (mlirTypeIsAFunction(source))
    return type_scalar(TYPE_POINTER, 64, 8);
  if (mlirTypeIsAComplex(source)) {
    const Type *part = type_import(table, mlirComplexTypeGetElementType(source));
    return type_struct(&table->arena, (const Type *[]){part, part}, 2, false);
  }
  for (const Dialect *dialect = table->dialects; dialect->ops; dialect++) {
    Type type;
    if (dialect->describe_type && dialect->describe_type(table, source, &type)) {
      type.dialect = dialect;
      return type;
    }
  }
  return unsupported;
}

static const Type *note_since(TypeTable *table, const Type *type) {
  table->since = type->since > table->since ? type->since : table->since;
  return type;
}

const Type *type_import(TypeTable *table, MlirType source) {
  MapValue *known = map_find(&table->types, pointer_key(source.ptr));
  if (known)
    return note_since(table, known->pointer);
  // Entered first, so that a type that contains itself finds an unsupported part.
  Type *type = arena_copy(&table->arena, &unsupported, sizeof unsupported);
  map_slot(&table->types, pointer_key(source.ptr))->pointer = type;
  table->depth++;
  uint8_t outer_since = table->since;
  table->since = 0;
  *type = describe(table, source);
  note_since(table, type);
  type->since = table->since;
  table->since = outer_since;
  type->source = source;
  for (const Dialect *dialect = table->dialects; table->depth == 1 && dialect->ops; dialect++)
    if (dialect->link_types)
      dialect->link_types(table);
  table->depth--;
  return note_since(table, type);
}

const AffineMap *type_table_map(TypeTable *table, MlirAffineMap source) {
  MapValue *slot = map_slot(&table->maps, pointer_key(source.ptr));
  if (!slot->pointer)
    slot->pointer = (void *)affine_compile_map(&table->arena, source);
  return slot->pointer;
}

const AffineMap *type_table_set(TypeTable *table, MlirIntegerSet source) {
  MapValue *slot = map_slot(&table->maps, pointer_key(source.ptr));
  if (!slot->pointer)
    slot->pointer = (void *)affine_compile_set(&table->arena, source);
  return slot->pointer;
}

void type_table_free(TypeTable *table) {
  arena_free(&table->arena);
  map_free(&table->types);
  map_free(&table->maps);
}

static const Field *field_of_cell(const Type *type, uint32_t cell) {
  size_t low = 0, high = type->count;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    *(type->fields[middle].cell <= cell ? &low : &high) = middle;
  }
  return &type->fields[low];
}

const Type *type_of_cell(const Type *type, uint32_t cell) {
  switch (type->kind) {
  case TYPE_VECTOR: return type->element;
  case TYPE_ARRAY: return type_of_cell(type->element, cell % type->element->cells);
  case TYPE_STRUCT: {
    const Field *field = field_of_cell(type, cell);
    return type_of_cell(field->type, cell - field->cell);
  }
  case TYPE_MEMREF: return &type_word;
  default: return type;
  }
}

void type_fill(const Type *type, Taint taint, Cell *cells) {
  for (uint32_t i = 0; i < type->cells; i++)
    cells[i] = cell_unknown(taint, type_of_cell(type, i)->width);
}

void type_fill_zero(const Type *type, Cell *cells) {
  for (uint32_t i = 0; i < type->cells; i++)
    cells[i] = cell_of(0);
}
