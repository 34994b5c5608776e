#include "support/generic_reader.h"

#include "support/text.h"

#include <ctype.h>
#include <string.h>

enum { MOST_SHAPES = 1 << 14, MOST_PARTS = 32 };

// An op but for its values, successors and regions.
typedef struct {
  MlirNamedAttribute *attributes; // the properties come first
  intptr_t attribute_count, discardable_count, operand_count, result_count;
  MlirType *types;     // of the operands, then of the results
  MlirOperation model; // if there is one, ops are its clones
  bool is_usable;
} Shape;

typedef struct {
  GenericReader *reader;
  const GenericReaderCalls *mlir;
  const char *at;
  MlirLocation location;
  MlirBlock stand_ins; // its arguments stand for values that are used before they are defined
  size_t undefined;
  bool has_failed;
} Reading;

typedef struct {
  uint64_t number;
  MlirBlock block;
  bool is_placed;
} Label;

typedef LIST(Label) Labels;

static void fail(Reading *reading) {
  reading->has_failed = true;
  reading->at = "";
}

static bool accept(Reading *reading, const char *token) {
  size_t length = 0;
  while (token[length] && reading->at[length] == token[length])
    length++;
  reading->at += token[length] ? 0 : length;
  return !token[length];
}

static void expect(Reading *reading, const char *token) {
  if (!accept(reading, token))
    fail(reading);
}

static MlirStringRef take_until(Reading *reading, char end) {
  MlirStringRef taken = {reading->at, (size_t)(strchrnul(reading->at, end) - reading->at)};
  reading->at += taken.length;
  return taken;
}

static uint64_t read_number(Reading *reading) {
  uint32_t number = 0;
  if (!isdigit((unsigned char)*reading->at))
    fail(reading);
  while (isdigit((unsigned char)*reading->at))
    number = number * 10 + (uint32_t)(*reading->at++ - '0');
  return number;
}

// The generic form uses no name twice. A result's index is added to its key.
static uint64_t read_value_key(Reading *reading) {
  expect(reading, "%");
  uint64_t key = (uint64_t)accept(reading, "arg") << 31;
  key += read_number(reading) << 32;
  return key + (accept(reading, "#") ? read_number(reading) : 0);
}

// A stand-in is stored with its lowest bit set.
static MlirValue value_in(const MapValue *slot) {
  return (MlirValue){(char *)slot->pointer - (slot->number & 1)};
}

static MlirValue use_value(Reading *reading, uint64_t key, MlirType type) {
  MapValue *slot = map_slot(&reading->reader->values, key);
  if (!slot->pointer) {
    reading->undefined++;
    slot->pointer =
        (char *)reading->mlir->BlockAddArgument(reading->stand_ins, type, reading->location).ptr +
        1;
  }
  if (reading->mlir->ValueGetType(value_in(slot)).ptr != type.ptr)
    fail(reading);
  return value_in(slot);
}

static void define_value(Reading *reading, uint64_t key, MlirValue value) {
  MapValue *slot = map_slot(&reading->reader->values, key);
  if (slot->number & 1) {
    reading->undefined--;
    reading->mlir->ValueReplaceAllUsesOfWith(
        use_value(reading, key, reading->mlir->ValueGetType(value)), value);
  } else if (slot->pointer) {
    fail(reading);
  }
  map_slot(&reading->reader->values, key)->pointer = (void *)value.ptr;
}

static Label *read_label(Reading *reading, Labels *labels) {
  expect(reading, "^bb");
  uint64_t number = read_number(reading);
  for (size_t i = labels->count; i-- > 0;)
    if (labels->items[i].number == number)
      return &labels->items[i];
  LIST_PUSH(*labels, (Label){number, reading->mlir->BlockCreate(0, NULL, NULL), false});
  return &labels->items[labels->count - 1];
}

// The first of `ends` that is outside strings and brackets. Neither -> nor >= is a bracket.
static const char *find_outside(const char *at, const char *ends) {
  for (int depth = 0; *at && *at != '\n' && (depth || !strchr(ends, *at)); at++) {
    depth += !!strchr("([{<", *at) - (strchr(")]}>", *at) && at[-1] != '-' && at[1] != '=');
    for (bool is_quoted = *at == '"'; is_quoted && at[1]; at += *at == '\\' && at[1])
      is_quoted = *++at != '"';
  }
  return at;
}

static MlirType parse_type(GenericReader *reader, const char *text, size_t length) {
  MapValue *known = map_slot(&reader->types, hash_bytes(text, length));
  if (!known->pointer) {
    MlirStringRef copy = {arena_strndup(&reader->arena, text, length), length};
    known->pointer = (void *)reader->mlir->TypeParseGet(reader->context, copy).ptr;
  }
  return (MlirType){known->pointer};
}

// Takes a dictionary off the text, if that starts with `opening`. Returns its size, or -1.
static intptr_t parse_dictionary(GenericReader *reader, const char **text, const char *opening,
                                 MlirAttribute *dictionary) {
  if (!string_starts_with(*text, opening))
    return 0;
  const char *start = strchr(*text, '{');
  size_t length = (size_t)(find_outside(start, " >") - start);
  *text = start + length + (start[length] == '>');
  *dictionary = reader->mlir->AttributeParseGet(
      reader->context, (MlirStringRef){arena_strndup(&reader->arena, start, length), length});
  return dictionary->ptr ? reader->mlir->DictionaryAttrGetNumElements(*dictionary) : -1;
}

// The C API can set only the properties that are attributes, and does not say when it cannot.
static bool can_create(const GenericReader *reader, MlirStringRef name, const Shape *shape) {
  const GenericReaderCalls *mlir = reader->mlir;
  if (!shape->attribute_count)
    return true;
  MlirOperationState state =
      mlir->OperationStateGet(name, mlir->LocationUnknownGet(reader->context));
  mlir->OperationStateAddAttributes(&state, shape->attribute_count, shape->attributes);
  MlirOperation op = mlir->OperationCreate(&state);
  bool can = mlir->OperationGetNumDiscardableAttributes(op) == shape->discardable_count;
  for (const MlirNamedAttribute *named = shape->attributes;
       named < shape->attributes + shape->attribute_count; named++)
    can &= named->attribute.ptr ==
           mlir->OperationGetAttributeByName(op, mlir->IdentifierStr(named->name)).ptr;
  mlir->OperationDestroy(op);
  return can;
}

// Null unless the op is valid on its own. `type` is where its type starts in the text.
static MlirOperation parse_model(GenericReader *reader, MlirStringRef name, const char *text,
                                 const char *type, const Shape *shape) {
  const GenericReaderCalls *mlir = reader->mlir;
  Text source = {0};
  text_printf(&source, "%%0:%d = \"builtin.unrealized_conversion_cast\"() : () -> %.*s\n\"%.*s\"(",
              (int)shape->operand_count, (int)(find_outside(type, " ") - type), type,
              (int)name.length, name.data);
  for (int i = 0; i < shape->operand_count; i++)
    text_printf(&source, "%s%%0#%d", i ? ", " : "", i);
  text_printf(&source, ")%s loc(unknown)", text);
  MlirModule module =
      mlir->ModuleCreateParse(reader->context, (MlirStringRef){source.data, source.length});
  text_free(&source);
  if (!module.ptr)
    return (MlirOperation){0};
  LIST_PUSH(reader->models, module);
  return mlir->OperationGetNextInBlock(mlir->BlockGetFirstOperation(mlir->ModuleGetBody(module)));
}

// The text is ` <{properties}> {attributes} : type`. A distinct attribute cannot be used again.
static void parse_shape(GenericReader *reader, MlirStringRef name, const char *whole,
                        Shape *shape) {
  const char *text = whole;
  const GenericReaderCalls *mlir = reader->mlir;
  if (strstr(text, "distinct[") || strstr(text, "dense_resource<"))
    return;
  MlirAttribute properties = {0}, attributes = {0};
  intptr_t own = parse_dictionary(reader, &text, " <{", &properties);
  intptr_t others = parse_dictionary(reader, &text, " {", &attributes);
  if (own < 0 || others < 0 || !string_starts_with(text, " : ("))
    return;
  MlirType type = parse_type(reader, text + strlen(" : "), strlen(text) - strlen(" : "));
  if (!type.ptr)
    return;
  intptr_t operands = mlir->FunctionTypeGetNumInputs(type),
           results = mlir->FunctionTypeGetNumResults(type);
  *shape = (Shape){.attributes = ARENA_NEW(&reader->arena, MlirNamedAttribute, own + others),
                   .attribute_count = own + others,
                   .discardable_count = others,
                   .operand_count = operands,
                   .result_count = results,
                   .types = ARENA_NEW(&reader->arena, MlirType, operands + results)};
  for (intptr_t i = 0; i < own + others; i++)
    shape->attributes[i] = i < own ? mlir->DictionaryAttrGetElement(properties, i)
                                   : mlir->DictionaryAttrGetElement(attributes, i - own);
  for (intptr_t i = 0; i < operands + results; i++)
    shape->types[i] = i < operands ? mlir->FunctionTypeGetInput(type, i)
                                   : mlir->FunctionTypeGetResult(type, i - operands);
  shape->is_usable =
      can_create(reader, name, shape) ||
      (shape->model = parse_model(reader, name, whole, text + strlen(" : "), shape)).ptr;
}

// Null for an op that is not registered, or whose dialect MLIR's parser has yet to load.
static Shape *find_shape(GenericReader *reader, MlirStringRef name, MlirStringRef head,
                         MlirStringRef tail) {
  uint64_t key =
      hash_combine(hash_bytes(name.data, name.length), hash_bytes(head.data, head.length));
  MapValue *known =
      map_slot(&reader->shapes, hash_combine(key, hash_bytes(tail.data, tail.length)));
  if (!known->pointer && reader->mlir->ContextIsRegisteredOperation(reader->context, name))
    parse_shape(reader, name,
                arena_printf(&reader->arena, "%.*s%.*s", (int)head.length, head.data,
                             (int)tail.length, tail.data),
                known->pointer = ARENA_NEW(&reader->arena, Shape, 1));
  return known->pointer;
}

static MlirBlock read_block_start(Reading *reading, Labels *labels) {
  Label *label = read_label(reading, labels);
  if (label->is_placed) {
    fail(reading);
    return (MlirBlock){0};
  }
  label->is_placed = true;
  for (bool more = accept(reading, "("); more; more = accept(reading, ", ")) {
    uint64_t key = read_value_key(reading);
    expect(reading, ": ");
    const char *end = find_outside(reading->at, ",)");
    MlirType type = parse_type(reading->reader, reading->at, (size_t)(end - reading->at));
    reading->at = end;
    if (type.ptr)
      define_value(reading, key,
                   reading->mlir->BlockAddArgument(label->block, type, reading->location));
    else
      fail(reading);
  }
  take_until(reading, '\n');
  expect(reading, "\n");
  return label->block;
}

static MlirOperation read_op(Reading *reading, Labels *labels);

static MlirRegion read_region(Reading *reading) {
  const GenericReaderCalls *mlir = reading->mlir;
  MlirRegion region = mlir->RegionCreate();
  Labels labels = {0};
  for (MlirBlock block = {0}; *reading->at && *reading->at != '}';) {
    bool is_labelled = *reading->at == '^';
    if ((is_labelled || !block.ptr) && (block = is_labelled ? read_block_start(reading, &labels)
                                                            : mlir->BlockCreate(0, NULL, NULL))
                                           .ptr)
      mlir->RegionAppendOwnedBlock(region, block);
    if (!is_labelled)
      mlir->BlockAppendOwnedOperation(block, read_op(reading, &labels));
  }
  for (size_t i = 0; i < labels.count; i++)
    if (!labels.items[i].is_placed) {
      mlir->RegionAppendOwnedBlock(region, labels.items[i].block);
      fail(reading);
    }
  LIST_FREE(labels);
  expect(reading, "}");
  return region;
}

typedef struct {
  uint64_t operands[MOST_PARTS];
  MlirBlock successors[MOST_PARTS];
  MlirRegion regions[MOST_PARTS];
  intptr_t operand_count, successor_count, region_count;
} Parts;

// After a failure, a module keeps the regions, so that all of it can be destroyed at once.
static MlirOperation create_op(Reading *reading, MlirStringRef name, const Shape *shape,
                               const Parts *parts) {
  const GenericReaderCalls *mlir = reading->mlir;
  MlirValue operands[MOST_PARTS];
  for (intptr_t i = 0; !reading->has_failed && i < parts->operand_count; i++)
    operands[i] = use_value(reading, parts->operands[i], shape->types[i]);
  if (!reading->has_failed && shape->model.ptr) {
    MlirOperation op = mlir->OperationClone(shape->model);
    mlir->OperationSetOperands(op, parts->operand_count, operands);
    return op;
  }
  MlirOperationState state = mlir->OperationStateGet(
      reading->has_failed ? mlirStringRefCreate("builtin.module", strlen("builtin.module")) : name,
      reading->location);
  if (parts->region_count)
    mlir->OperationStateAddOwnedRegions(&state, parts->region_count, parts->regions);
  if (reading->has_failed)
    return mlir->OperationCreate(&state);
  if (parts->operand_count)
    mlir->OperationStateAddOperands(&state, parts->operand_count, operands);
  if (parts->successor_count)
    mlir->OperationStateAddSuccessors(&state, parts->successor_count, parts->successors);
  if (shape->result_count)
    mlir->OperationStateAddResults(&state, shape->result_count,
                                   shape->types + shape->operand_count);
  if (shape->attribute_count)
    mlir->OperationStateAddAttributes(&state, shape->attribute_count, shape->attributes);
  return mlir->OperationCreate(&state);
}

// `%results = "name"(operands)[successors] <{properties}> (regions) {attributes} : type`
static MlirOperation read_op(Reading *reading, Labels *labels) {
  uint64_t results = 0, result_count = 0;
  if (*reading->at == '%') {
    results = read_value_key(reading);
    result_count = accept(reading, ":") ? read_number(reading) : 1;
    expect(reading, " = ");
  }
  expect(reading, "\"");
  MlirStringRef name = take_until(reading, '"'), tail = {"", 0};
  expect(reading, "\"(");
  Parts parts;
  parts.operand_count = parts.successor_count = parts.region_count = 0;
  for (bool more = *reading->at == '%'; more && parts.operand_count < MOST_PARTS;
       more = accept(reading, ", "))
    parts.operands[parts.operand_count++] = read_value_key(reading);
  expect(reading, ")");
  for (bool more = labels && accept(reading, "["); more && parts.successor_count < MOST_PARTS;
       more = accept(reading, ", "))
    parts.successors[parts.successor_count++] = read_label(reading, labels)->block;
  expect(reading, parts.successor_count ? "]" : "");
  MlirStringRef head = take_until(reading, '\n');
  if (head.length >= strlen(" ({") && reading->at[-1] == '{') {
    head.length -= strlen(" ({");
    for (bool more = accept(reading, "\n"); more && parts.region_count < MOST_PARTS;
         more = accept(reading, ", {\n"))
      parts.regions[parts.region_count++] = read_region(reading);
    expect(reading, ")");
    tail = take_until(reading, '\n');
  }
  accept(reading, "\n");
  Shape *shape = reading->has_failed ? NULL : find_shape(reading->reader, name, head, tail);
  if (!shape || !shape->is_usable || shape->operand_count != parts.operand_count ||
      (uint64_t)shape->result_count != result_count ||
      (shape->model.ptr && parts.region_count + parts.successor_count))
    fail(reading);
  MlirOperation op = create_op(reading, name, shape, &parts);
  for (uint64_t i = 0; !reading->has_failed && i < result_count; i++)
    define_value(reading, results + i, reading->mlir->OperationGetResult(op, (intptr_t)i));
  return op;
}

static void forget_shapes(GenericReader *reader) {
  for (size_t i = 0; i < reader->models.count; i++)
    reader->mlir->ModuleDestroy(reader->models.items[i]);
  LIST_FREE(reader->models);
  map_free(&reader->shapes);
  map_free(&reader->types);
  arena_free(&reader->arena);
}

MlirModule generic_reader_read(GenericReader *reader, const char *source) {
  const GenericReaderCalls *mlir = reader->mlir;
  if (!string_starts_with(source, "\"builtin.module\"() "))
    return (MlirModule){0};
  if (reader->shapes.count > MOST_SHAPES)
    forget_shapes(reader);
  map_clear(&reader->values);
  Reading reading = {.reader = reader,
                     .mlir = mlir,
                     .at = source,
                     .location = mlir->LocationUnknownGet(reader->context),
                     .stand_ins = mlir->BlockCreate(0, NULL, NULL)};
  MlirOperation module = read_op(&reading, NULL);
  bool is_whole =
      !reading.has_failed && !reading.undefined && !reading.at[strspn(reading.at, "\n")];
  if (!is_whole)
    mlir->OperationDestroy(module);
  mlir->BlockDestroy(reading.stand_ins);
  return is_whole ? mlir->ModuleFromOperation(module) : (MlirModule){0};
}

void generic_reader_free(GenericReader *reader) {
  forget_shapes(reader);
  map_free(&reader->values);
}
