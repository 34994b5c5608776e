#include "oracle/dialects/fir/type.h"

#include "support/ir.h"

// A pointee is imported after whatever holds the pointer, since it may contain that by value.
struct PendingPointee {
  Type *pointer;
  MlirType pointee;
  struct PendingPointee *next;
};

static const Type *keep(TypeTable *table, Type type) {
  return arena_copy(&table->arena, &type, sizeof type);
}

static Type integer_of(const TypeTable *table, unsigned bytes) {
  return type_scalar(TYPE_INTEGER, 8 * bytes, data_layout_integer_align(&table->layout, 8 * bytes));
}

static Type bare_pointer(void) {
  return type_scalar(TYPE_POINTER, 64, 8);
}

static void link_later(TypeTable *table, Type *pointer, MlirType pointee) {
  struct PendingPointee pending = {pointer, pointee, table->pending_pointees};
  table->pending_pointees = arena_copy(&table->arena, &pending, sizeof pending);
}

static const Type *pointer_to(TypeTable *table, MlirType pointee) {
  Type *pointer = ARENA_NEW(&table->arena, Type, 1);
  *pointer = bare_pointer();
  link_later(table, pointer, pointee);
  return pointer;
}

void fir_type_link(TypeTable *table) {
  while (table->pending_pointees) {
    const struct PendingPointee *pending = table->pending_pointees;
    table->pending_pointees = pending->next;
    const Type *pointee = type_import(table, pending->pointee);
    pending->pointer->unranked = pointee->kind == TYPE_UNSUPPORTED;
    if (pending->pointer->unranked)
      pointee = fir_stored_entity(table, pending->pointee).unit;
    pending->pointer->element = pointee->kind == TYPE_UNSUPPORTED ? NULL : pointee;
  }
}

static bool describe_array(TypeTable *table, const FirType *fir, Type *type) {
  if (fir->count == 0 || fir->count > FIR_MAX_RANK)
    return false;
  const Type *nest = type_import(table, fir->element);
  for (int64_t i = 0; i < fir->count; i++) {
    if (fir->extents[i] < 0)
      return false;
    nest = keep(table, type_array(nest, (uint64_t)fir->extents[i]));
  }
  *type = *nest;
  type->rank = (unsigned)fir->count;
  return true;
}

static Type describe_members(TypeTable *table, MlirType source, size_t count, bool is_packed) {
  const Type **members = ARENA_NEW(&table->arena, const Type *, count);
  for (size_t i = 0; i < count; i++)
    members[i] =
        type_import(table, mlirTypeIsATuple(source) ? mlirTupleTypeGetType(source, (intptr_t)i)
                                                    : shim_fir_field(source, i).type);
  return type_struct(&table->arena, members, count, is_packed);
}

static MlirType without_holder(MlirType boxed) {
  FirType fir = shim_fir_type(boxed);
  return fir.kind == FIR_HEAP || fir.kind == FIR_PTR || fir.kind == FIR_REF ? fir.element : boxed;
}

static Type describe_box(TypeTable *table, const FirType *box) {
  MlirType contents = without_holder(box->element);
  FirType array = shim_fir_type(contents);
  bool is_array = array.kind == FIR_ARRAY;
  MlirType scalar = is_array ? array.element : contents;
  // The runtime's functions take boxes of any rank as box<none>.
  bool any_rank = is_array ? array.count == 0 || array.count > FIR_MAX_RANK
                           : box->kind == FIR_BOX && mlirTypeIsANone(box->element);
  uint64_t rank = any_rank ? FIR_MAX_RANK : is_array ? (uint64_t)array.count : 0;
  bool has_addendum = mlirTypeIsANone(scalar) || shim_fir_type(scalar).kind == FIR_RECORD;
  const Type *byte = keep(table, integer_of(table, 1));
  const Type *word = &type_word;
  const Type *members[] = {pointer_to(table, contents),
                           word,
                           keep(table, integer_of(table, 4)),
                           byte,
                           byte,
                           byte,
                           byte,
                           keep(table, type_array(word, BOX_DIMENSION_CELLS * rank)),
                           keep(table, bare_pointer()),
                           word};
  size_t count = COUNT_OF(members) - (has_addendum ? 0 : BOX_ADDENDUM_CELLS);
  return type_struct(&table->arena, members, count, false);
}

static Type words(TypeTable *table, int64_t count) {
  return type_array(keep(table, integer_of(table, 8)), (uint64_t)count);
}

bool fir_type_describe(TypeTable *table, MlirType source, Type *type) {
  FirType fir = shim_fir_type(source);
  switch (fir.kind) {
  case FIR_NONE:
    if (!mlirTypeIsATuple(source))
      return false;
    *type = describe_members(table, source, (size_t)mlirTupleTypeGetNumTypes(source), false);
    return true;
  case FIR_REF:
  case FIR_HEAP:
  case FIR_PTR:
    link_later(table, map_find(&table->types, pointer_key(source.ptr))->pointer, fir.element);
    *type = bare_pointer();
    type->is_unaliased = fir.kind != FIR_PTR;
    return true;
  case FIR_BOXPROC:
  case FIR_TYPE_DESCRIPTOR: *type = bare_pointer(); return true;
  case FIR_ARRAY: return describe_array(table, &fir, type);
  case FIR_RECORD:
    *type = describe_members(table, source, (size_t)fir.count, fir.is_packed);
    return !fir.has_length_parameters;
  case FIR_LOGICAL:
  case FIR_INTEGER:
    *type = integer_of(table, fir.bytes);
    type->is_logical = fir.kind == FIR_LOGICAL;
    return true;
  case FIR_CHARACTER:
    *type = type_array(keep(table, integer_of(table, fir.bytes)), (uint64_t)fir.count);
    return fir.count >= 0;
  case FIR_BOX:
  case FIR_CLASS:
  case FIR_EXPRESSION:
    *type = describe_box(table, &fir);
    type->is_unaliased = shim_fir_type(fir.element).kind != FIR_PTR;
    type->is_descriptor = true;
    type->since = fir.kind == FIR_EXPRESSION ? 2 : 0;
    return true;
  case FIR_BOXCHAR: {
    const Type *members[] = {pointer_to(table, fir.element), keep(table, integer_of(table, 8))};
    *type = type_struct(&table->arena, members, COUNT_OF(members), false);
    type->is_descriptor = true;
    return true;
  }
  case FIR_SHAPE:
  case FIR_SHIFT: *type = words(table, fir.count); return fir.count <= FIR_MAX_RANK;
  case FIR_SHAPE_SHIFT: *type = words(table, 2 * fir.count); return fir.count <= FIR_MAX_RANK;
  case FIR_SLICE:
    *type = words(table, SLICE_TRIPLES + 3 * fir.count);
    return fir.count <= FIR_MAX_RANK;
  case FIR_FIELD:
  case FIR_DUMMY_SCOPE: *type = integer_of(table, 8); return true;
  }
  return false;
}

FirKind fir_kind(const Type *type) {
  return mlirTypeIsNull(type->source) ? FIR_NONE : shim_fir_type(type->source).kind;
}

bool fir_is_box(const Type *type) {
  FirKind kind = type->kind == TYPE_STRUCT ? fir_kind(type) : FIR_NONE;
  return kind == FIR_BOX || kind == FIR_CLASS;
}

uint64_t fir_field_number(MlirType record, MlirStringRef name) {
  FirType fir = shim_fir_type(record);
  uint64_t number = 0, count = fir.kind == FIR_RECORD ? (uint64_t)fir.count : 0;
  while (number < count && !mlirStringRefEqual(shim_fir_field(record, number).name, name))
    number++;
  return number;
}

FirEntity fir_stored_entity(TypeTable *table, MlirType source) {
  FirEntity entity = {.scalar = source};
  FirType fir = shim_fir_type(source);
  if (fir.kind == FIR_ARRAY) {
    entity.has_open_rank = fir.count == 0 || fir.count > FIR_MAX_RANK;
    entity.rank = entity.has_open_rank ? 0 : (unsigned)fir.count;
    entity.extents = fir.extents;
    entity.scalar = fir.element;
    fir = shim_fir_type(entity.scalar);
  }
  entity.has_open_length = fir.kind == FIR_CHARACTER && fir.count < 0;
  if (table)
    entity.unit =
        type_import(table, entity.has_open_length
                               ? mlirIntegerTypeGet(mlirTypeGetContext(source), 8 * fir.bytes)
                               : entity.scalar);
  return entity;
}

FirEntity fir_entity(TypeTable *table, MlirType source) {
  FirType fir = shim_fir_type(source);
  if (fir.kind != FIR_BOX && fir.kind != FIR_CLASS && fir.kind != FIR_EXPRESSION)
    return fir_stored_entity(table, fir.kind == FIR_BOXCHAR ? fir.element : without_holder(source));
  FirEntity entity = fir_stored_entity(table, without_holder(fir.element));
  FirKind holder = shim_fir_type(fir.element).kind;
  entity.holder = holder == FIR_HEAP || holder == FIR_PTR ? holder : FIR_NONE;
  entity.has_open_rank |= fir.kind == FIR_BOX && mlirTypeIsANone(fir.element);
  return entity;
}

static void enter_element(FirPart *part, int64_t subscript) {
  part->is_inside &= (uint64_t)subscript < part->type->count;
  part->type = part->type->element;
  part->offset += (uint64_t)subscript * part->type->stride;
  part->cell += (uint64_t)subscript * part->type->cells;
}

FirPart fir_part(const Type *whole, const int64_t *coordinates, size_t count) {
  FirPart part = {.type = whole, .is_inside = true};
  for (size_t at = 0; at < count;) {
    const Type *type = part.type;
    if (type->kind == TYPE_STRUCT && (uint64_t)coordinates[at] < type->count) {
      const Field *field = &type->fields[coordinates[at++]];
      part.type = field->type;
      part.offset += field->offset;
      part.cell += field->cell;
      continue;
    }
    size_t rank = type->rank ? type->rank : 1;
    if (type->kind != TYPE_ARRAY || rank > count - at)
      return (FirPart){0};
    for (size_t i = rank; i-- > 0;)
      enter_element(&part, coordinates[at + i]);
    at += rank;
  }
  return part;
}
