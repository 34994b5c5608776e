#include "generators/core/builder.h"

#include "support/shim.h"

static const GenType *intern_type(Builder *builder, uint64_t key, GenType type) {
  type.count = 1;
  for (unsigned i = 0; i < type.shape.rank; i++)
    type.count *= (unsigned)type.shape.extents[i];
  if (type.count > MAX_ELEMENTS)
    die_internal("a generator made a type of %u elements", type.count);
  GenType *copy = arena_copy(&builder->arena, &type, sizeof type);
  map_slot(&builder->types, key)->pointer = copy;
  return copy;
}

static const GenType *find_type(const Builder *builder, uint64_t key) {
  const MapValue *found = map_find(&builder->types, key);
  return found ? found->pointer : NULL;
}

void build_init(Builder *builder, MlirContext context) {
  *builder = (Builder){.context = context, .location = mlirLocationUnknownGet(context)};
  builder->i1 = build_integer_type(builder, 1);
  builder->i32 = build_integer_type(builder, 32);
  builder->i64 = build_integer_type(builder, 64);
  GenType index = {.mlir = mlirIndexTypeGet(context), .kind = KIND_INDEX, .width = 64};
  builder->index = intern_type(builder, hash_combine(KIND_INDEX, 0), index);
}

void build_free(Builder *builder) {
  arena_free(&builder->arena);
  map_free(&builder->types);
  map_free(&builder->attributes);
  map_free(&builder->identifiers);
  const Map *blanks = &builder->blanks;
  for (size_t i = 0; i < blanks->capacity; i++)
    if (blanks->entries[i].epoch == blanks->epoch)
      mlirOperationDestroy((MlirOperation){blanks->entries[i].value.pointer});
  map_free(&builder->blanks);
}

const GenType *build_integer_type(Builder *builder, unsigned width) {
  uint64_t key = hash_combine(KIND_INTEGER, width);
  const GenType *known = find_type(builder, key);
  if (known)
    return known;
  MlirType mlir = mlirIntegerTypeGet(builder->context, width);
  return intern_type(builder, key, (GenType){.mlir = mlir, .kind = KIND_INTEGER, .width = width});
}

const GenType *build_float_type(Builder *builder, FloatFormat format) {
  static MlirType (*const getters[FORMAT_COUNT])(MlirContext) = {mlirF32TypeGet, mlirF64TypeGet,
                                                                 mlirF16TypeGet, mlirBF16TypeGet};
  uint64_t key = hash_combine(KIND_FLOAT, format);
  const GenType *known = find_type(builder, key);
  if (known)
    return known;
  MlirType mlir = getters[format](builder->context);
  GenType type = {.mlir = mlir, .kind = KIND_FLOAT, .width = mlirFloatTypeGetWidth(mlir)};
  return intern_type(builder, key, type);
}

static const GenType *shaped_type(Builder *builder, GenKind kind, const GenType *element,
                                  GenShape shape) {
  uint64_t key = hash_combine(hash_combine(kind, pointer_key(element)), shape.dynamic);
  for (unsigned i = 0; i < shape.rank; i++)
    key = hash_combine(key, (uint64_t)shape.extents[i]);
  const GenType *known = find_type(builder, key);
  if (known)
    return known;
  GenType type = {.kind = kind, .element = element, .shape = shape};
  if (shape.dynamic)
    shape.extents[0] = mlirShapedTypeGetDynamicSize();
  type.mlir = kind == KIND_VECTOR
                  ? mlirVectorTypeGet(shape.rank, shape.extents, element->mlir)
                  : mlirMemRefTypeContiguousGet(element->mlir, shape.rank, shape.extents,
                                                mlirAttributeGetNull());
  return intern_type(builder, key, type);
}

const GenType *build_vector_type(Builder *builder, const GenType *element, unsigned lanes) {
  return shaped_type(builder, KIND_VECTOR, element, (GenShape){.rank = 1, .extents = {lanes}});
}

const GenType *build_buffer_type(Builder *builder, const GenType *element, GenShape shape) {
  return shaped_type(builder, KIND_BUFFER, element, shape);
}

const GenType *build_mapped_type(Builder *builder, const GenType *buffer, MlirAttribute layout,
                                 MlirAttribute space) {
  uint64_t key = hash_combine(hash_combine(pointer_key(buffer), pointer_key(layout.ptr)),
                              pointer_key(space.ptr));
  const GenType *known = find_type(builder, key);
  if (known)
    return known;
  GenType type = *buffer;
  int64_t extents[MAX_RANK];
  for (unsigned i = 0; i < type.shape.rank; i++)
    extents[i] = mlirShapedTypeGetDimSize(buffer->mlir, i);
  type.mlir = mlirMemRefTypeGet(type.element->mlir, type.shape.rank, extents, layout, space);
  type.is_mapped = true;
  return intern_type(builder, key, type);
}

const GenType *build_other_type(Builder *builder, MlirType type) {
  uint64_t key = hash_combine(KIND_OTHER, pointer_key(type.ptr));
  const GenType *known = find_type(builder, key);
  return known ? known : intern_type(builder, key, (GenType){.mlir = type, .kind = KIND_OTHER});
}

const GenType *build_custom_buffer_type(Builder *builder, MlirType type, const GenType *element,
                                        GenShape shape) {
  uint64_t key = hash_combine(hash_bytes(shape.extents, shape.rank * sizeof *shape.extents),
                              pointer_key(type.ptr));
  const GenType *known = find_type(builder, key);
  GenType made = {.mlir = type, .kind = KIND_BUFFER, .element = element, .shape = shape};
  return known ? known : intern_type(builder, key, made);
}

static void unwrap_types(const GenTypes *types, MlirType *out) {
  for (unsigned i = 0; i < types->count; i++)
    out[i] = types->items[i]->mlir;
}

MlirType build_function_type(Builder *builder, const GenTypes *parameters,
                             const GenTypes *results) {
  MlirType inputs[MAX_LIST], outputs[MAX_LIST];
  unwrap_types(parameters, inputs);
  unwrap_types(results, outputs);
  return mlirFunctionTypeGet(builder->context, parameters->count, inputs, results->count, outputs);
}

static unsigned claim(unsigned *count, unsigned limit) {
  if (*count >= limit)
    die_internal("a generator overran a list of %u items", limit);
  return (*count)++;
}

void build_push_type(GenTypes *types, const GenType *type) {
  types->items[claim(&types->count, MAX_LIST)] = type;
}

void build_push_value(GenValues *values, GenValue value) {
  values->items[claim(&values->count, MAX_LIST)] = value;
}

GenTypes build_types_of(const GenValues *values) {
  GenTypes types = {0};
  for (unsigned i = 0; i < values->count; i++)
    build_push_type(&types, values->items[i].type);
  return types;
}

static bool find_attr(const Builder *builder, uint64_t key, MlirAttribute *attribute) {
  const MapValue *found = map_find(&builder->attributes, key);
  *attribute = (MlirAttribute){found ? found->pointer : NULL};
  return found != NULL;
}

static MlirAttribute keep_attr(Builder *builder, uint64_t key, MlirAttribute attribute) {
  map_slot(&builder->attributes, key)->pointer = (void *)attribute.ptr;
  return attribute;
}

static MlirAttribute make_number_attr(Builder *builder, const GenType *type, int64_t number) {
  if (type->kind == KIND_FLOAT)
    return mlirFloatAttrDoubleGet(builder->context, type->mlir, (double)number);
  if (!type->element)
    return shim_scalar_attr(type->mlir, (ShimBits){(uint64_t)number, number < 0 ? UINT64_MAX : 0});
  MlirAttribute elements[MAX_ELEMENTS];
  for (unsigned i = 0; i < type->count; i++)
    elements[i] = build_number_attr(builder, type->element, number + i);
  MlirType shaped = type->mlir;
  if (type->kind == KIND_BUFFER)
    shaped = mlirRankedTensorTypeGet(type->shape.rank, type->shape.extents, type->element->mlir,
                                     mlirAttributeGetNull());
  return mlirDenseElementsAttrGet(shaped, type->count, elements);
}

MlirAttribute build_number_attr(Builder *builder, const GenType *type, int64_t number) {
  uint64_t key = hash_combine(hash_scramble(pointer_key(type)), (uint64_t)number);
  MlirAttribute known;
  if (find_attr(builder, key, &known))
    return known;
  return keep_attr(builder, key, make_number_attr(builder, type, number));
}

MlirAttribute build_string_attr(Builder *builder, const char *string) {
  return mlirStringAttrGet(builder->context, ir_ref(string));
}

MlirAttribute build_i32_array_attr(Builder *builder, unsigned count, const int32_t *numbers) {
  uint64_t key = hash_bytes(numbers, count * sizeof *numbers);
  MlirAttribute known;
  if (find_attr(builder, key, &known))
    return known;
  return keep_attr(builder, key, mlirDenseI32ArrayGet(builder->context, count, numbers));
}

MlirAttribute build_parsed_attr(Builder *builder, const char *literal) {
  MlirAttribute attribute;
  if (find_attr(builder, pointer_key(literal), &attribute))
    return attribute;
  attribute = mlirAttributeParseGet(builder->context, ir_ref(literal));
  if (mlirAttributeIsNull(attribute))
    die_internal("this MLIR cannot parse the attribute %s", literal);
  return keep_attr(builder, pointer_key(literal), attribute);
}

void draft_begin(Draft *draft, const char *name) {
  draft->name = name;
  draft->operand_count = draft->attribute_count = draft->successor_count = 0;
  draft->region_count = draft->results.count = 0;
}

void draft_operand(Draft *draft, GenValue value) {
  draft->operands[claim(&draft->operand_count, MAX_OPERANDS)] = value.mlir;
}

void draft_operands(Draft *draft, const GenValues *values) {
  for (unsigned i = 0; i < values->count; i++)
    draft_operand(draft, values->items[i]);
}

void draft_successor(Draft *draft, MlirBlock block, const GenValues *arguments) {
  draft->successors[claim(&draft->successor_count, MAX_LIST)] = block;
  draft_operands(draft, arguments);
}

void draft_attr(Builder *builder, Draft *draft, const char *name, MlirAttribute value) {
  MapValue *identifier = map_slot(&builder->identifiers, pointer_key(name));
  if (!identifier->pointer)
    identifier->pointer = (void *)mlirIdentifierGet(builder->context, ir_ref(name)).ptr;
  draft->attributes[claim(&draft->attribute_count, MAX_ATTRIBUTES)] =
      (MlirNamedAttribute){{identifier->pointer}, value};
}

void draft_numbers(Builder *builder, Draft *draft, const char *name, unsigned count,
                   const int64_t *numbers) {
  draft_attr(builder, draft, name, mlirDenseI64ArrayGet(builder->context, count, numbers));
}

void draft_segments(Builder *builder, Draft *draft, unsigned count, const int32_t *sizes) {
  draft_attr(builder, draft, "operandSegmentSizes", build_i32_array_attr(builder, count, sizes));
}

static MlirOperation blank_op(Builder *builder, const char *name) {
  MapValue *blank = map_slot(&builder->blanks, pointer_key(name));
  if (!blank->pointer) {
    ShimOpParts parts = {.name = shim_op_name(builder->context, ir_ref(name)),
                         .location = builder->location};
    blank->pointer = shim_create_op(&parts).ptr;
  }
  return (MlirOperation){blank->pointer};
}

MlirOperation draft_finish(Builder *builder, const Draft *draft) {
  MlirType results[MAX_LIST];
  unwrap_types(&draft->results, results);
  ShimOpParts parts = {.results = results,
                       .operands = draft->operands,
                       .attributes = draft->attributes,
                       .successors = draft->successors,
                       .result_count = draft->results.count,
                       .operand_count = draft->operand_count,
                       .attribute_count = draft->attribute_count,
                       .successor_count = draft->successor_count,
                       .region_count = draft->region_count};
  MlirOperation op = shim_create_like(blank_op(builder, draft->name), &parts);
  if (builder->prepend)
    mlirBlockInsertOwnedOperation(builder->block, 0, op);
  else
    mlirBlockAppendOwnedOperation(builder->block, op);
  builder->op_count++;
  builder->latest = op;
  return op;
}

GenValue draft_finish_value(Builder *builder, Draft *draft, const GenType *result) {
  build_push_type(&draft->results, result);
  return (GenValue){mlirOperationGetResult(draft_finish(builder, draft), 0), result};
}

GenValue build_unary(Builder *builder, const char *name, GenValue operand, const GenType *result) {
  Draft draft;
  draft_begin(&draft, name);
  draft_operand(&draft, operand);
  return draft_finish_value(builder, &draft, result);
}

GenValue build_binary(Builder *builder, const char *name, GenValue left, GenValue right) {
  Draft draft;
  draft_begin(&draft, name);
  draft_operand(&draft, left);
  draft_operand(&draft, right);
  return draft_finish_value(builder, &draft, left.type);
}

void build_plain(Builder *builder, const char *name, const GenValues *operands) {
  Draft draft;
  draft_begin(&draft, name);
  draft_operands(&draft, operands);
  draft_finish(builder, &draft);
}

GenValues build_results(MlirOperation op, const GenTypes *types) {
  GenValues results = {0};
  for (unsigned i = 0; i < types->count; i++)
    build_push_value(&results, (GenValue){mlirOperationGetResult(op, i), types->items[i]});
  return results;
}

MlirBlock build_block(Builder *builder, const GenTypes *types, GenValues *arguments) {
  MlirBlock block = mlirBlockCreate(0, NULL, NULL);
  arguments->count = 0;
  for (unsigned i = 0; i < types->count; i++) {
    MlirValue argument = mlirBlockAddArgument(block, types->items[i]->mlir, builder->location);
    build_push_value(arguments, (GenValue){argument, types->items[i]});
  }
  return block;
}
