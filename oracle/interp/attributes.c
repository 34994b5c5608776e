#include "oracle/interp/attributes.h"

#include "support/shim.h"

#include <ctype.h>

bool attribute_present(MlirOperation op, const char *name) {
  return !mlirAttributeIsNull(ir_attr(op, name));
}

bool attribute_is_set(MlirOperation op, const char *name) {
  MlirAttribute attribute = ir_attr(op, name);
  return !mlirAttributeIsNull(attribute) &&
         (!mlirAttributeIsABool(attribute) || mlirBoolAttrGetValue(attribute));
}

static Bits join_halves(ShimBits bits) {
  return (Bits)bits.high << 64 | bits.low;
}

int64_t attribute_integer(MlirOperation op, const char *name, int64_t fallback) {
  MlirAttribute attribute = ir_attr(op, name);
  if (mlirAttributeIsNull(attribute) || !mlirAttributeIsAInteger(attribute))
    return fallback;
  return (int64_t)shim_scalar_bits(attribute).low;
}

void import_alignment(Importer *importer, MlirOperation op, Instr *instr) {
  instr->immediate = attribute_integer(op, "alignment", 0);
  // MLIR's verifier lets this through, and LLVM's does not.
  if (__builtin_popcountll((uint64_t)instr->immediate) > 1)
    importer->program->broken_rule = "an alignment that is not a power of two";
}

static int64_t list_item(MlirAttribute list, intptr_t index) {
  if (mlirAttributeIsADenseI64Array(list))
    return mlirDenseI64ArrayGetElement(list, index);
  if (mlirAttributeIsADenseI32Array(list))
    return mlirDenseI32ArrayGetElement(list, index);
  if (mlirAttributeIsADenseBoolArray(list))
    return mlirDenseBoolArrayGetElement(list, index);
  if (mlirAttributeIsADenseElements(list))
    return (int64_t)shim_dense_bits(list, (size_t)index).low;
  return (int64_t)shim_scalar_bits(mlirArrayAttrGetElement(list, index)).low;
}

IntegerList attribute_integers(Arena *arena, MlirAttribute attribute) {
  if (mlirAttributeIsNull(attribute))
    return (IntegerList){0};
  intptr_t count = mlirAttributeIsAArray(attribute) ? mlirArrayAttrGetNumElements(attribute)
                   : mlirAttributeIsADenseElements(attribute)
                       ? mlirElementsAttrGetNumElements(attribute)
                       : mlirDenseArrayGetNumElements(attribute);
  int64_t *items = ARENA_NEW(arena, int64_t, count);
  for (intptr_t i = 0; i < count; i++)
    items[i] = list_item(attribute, i);
  return (IntegerList){items, (uint32_t)count};
}

const Type *attribute_type(Importer *importer, MlirOperation op, const char *name) {
  MlirAttribute attribute = ir_attr(op, name);
  if (mlirAttributeIsNull(attribute) || !mlirAttributeIsAType(attribute))
    return NULL;
  return type_import(importer->types, mlirTypeAttrGetValue(attribute));
}

const AffineMap *attribute_map(Importer *importer, MlirOperation op, Instr *instr,
                               const char *name) {
  MlirAttribute attribute = ir_attr(op, name);
  const AffineMap *map =
      mlirAttributeIsAIntegerSet(attribute)
          ? type_table_set(importer->types, mlirIntegerSetAttrGetValue(attribute))
          : type_table_map(importer->types, mlirAffineMapAttrGetValue(attribute));
  if (!map)
    import_refuse(importer, instr, "with more than %d map inputs", MAX_AFFINE_INPUTS);
  return map;
}

static bool is_word_character(char character) {
  return isalnum((unsigned char)character) || character == '_';
}

static bool has_word(const char *text, const char *word) {
  for (const char *at = strstr(text, word); at; at = strstr(at + 1, word))
    if (!is_word_character(at[-1]) && !is_word_character(at[strlen(word)]))
      return true;
  return false;
}

uint32_t attribute_keywords(Importer *importer, MlirAttribute attribute, const Keyword *keywords) {
  if (mlirAttributeIsNull(attribute))
    return 0;
  uint64_t key = hash_combine(pointer_key(keywords), pointer_key(attribute.ptr));
  MapValue *known = map_find(&importer->keyword_flags, key);
  if (known)
    return (uint32_t)known->number;
  Text printed = {0};
  mlirAttributePrint(attribute, ir_append_to_text, &printed);
  const char *body = strchr(text_string(&printed), '<');
  uint32_t flags = 0;
  for (const Keyword *keyword = keywords; body && keyword->word; keyword++)
    flags |= has_word(body + 1, keyword->word) ? keyword->value : 0;
  text_free(&printed);
  map_slot(&importer->keyword_flags, key)->number = flags;
  return flags;
}

// The LLVM dialect lets a constant's attribute differ in width from its result.
static bool convert_scalar(Bits bits, MlirType source, const Type *scalar, Cell *cell) {
  if (mlirTypeIsAComplex(source))
    source = mlirComplexTypeGetElementType(source);
  if (source.ptr != scalar->source.ptr) {
    if (mlirTypeIsAFloat(source) && mlirFloatTypeGetWidth(source) != scalar->width)
      return false;
    if (mlirTypeIsAInteger(source) && mlirIntegerTypeGetWidth(source) > 1 &&
        mlirIntegerTypeGetWidth(source) < MAX_WIDTH && !mlirIntegerTypeIsUnsigned(source))
      bits = (Bits)bits_signed(bits, mlirIntegerTypeGetWidth(source));
  }
  *cell = cell_of(bits & bits_mask(scalar->width));
  return true;
}

bool attribute_cell(MlirAttribute attribute, uint64_t index, const Type *scalar, Cell *cell) {
  if (mlirAttributeIsAInteger(attribute) || mlirAttributeIsAFloat(attribute))
    return index == 0 && convert_scalar(join_halves(shim_scalar_bits(attribute)),
                                        mlirAttributeGetType(attribute), scalar, cell);
  if (mlirAttributeIsAString(attribute)) {
    MlirStringRef string = mlirStringAttrGetValue(attribute);
    *cell = cell_of(index < string.length ? (uint8_t)string.data[index] : 0);
    return index < string.length && scalar->width == 8;
  }
  if (!mlirAttributeIsADenseElements(attribute))
    return false;
  MlirType element = mlirShapedTypeGetElementType(mlirAttributeGetType(attribute));
  bool is_complex = mlirTypeIsAComplex(element);
  if (!is_complex && !mlirTypeIsAInteger(element) && !mlirTypeIsAIndex(element) &&
      !mlirTypeIsAFloat(element))
    return false;
  return index / (is_complex ? 2 : 1) < (uint64_t)mlirElementsAttrGetNumElements(attribute) &&
         convert_scalar(join_halves(shim_dense_bits(attribute, index)), element, scalar, cell);
}

// An array attribute has an entry for each field or element.
static bool aggregate_value(MlirAttribute list, const Type *type, Cell *cells) {
  if ((type->kind != TYPE_STRUCT && type->kind != TYPE_ARRAY) ||
      (uint64_t)mlirArrayAttrGetNumElements(list) != type->count)
    return false;
  for (uint64_t i = 0; i < type->count; i++) {
    const Type *part = type->fields ? type->fields[i].type : type->element;
    if (!attribute_value(mlirArrayAttrGetElement(list, (intptr_t)i), 0, part, cells))
      return false;
    cells += part->cells;
  }
  return true;
}

// Of a dense attribute's element; 0 when it is not a plain number.
static unsigned stored_width(MlirType element) {
  if (mlirTypeIsAInteger(element))
    return mlirIntegerTypeGetWidth(element);
  if (mlirTypeIsAIndex(element))
    return 64;
  return mlirTypeIsAFloat(element) ? mlirFloatTypeGetWidth(element) : 0;
}

// The usual dense attribute holds lanes of the very type that is wanted, in whole bytes.
static bool copy_dense(MlirAttribute attribute, uint64_t first, const Type *type, Cell *cells) {
  const Type *lane = type->kind == TYPE_VECTOR ? type->element : type;
  if ((lane->kind != TYPE_INTEGER && lane->kind != TYPE_REAL) || !lane->width || lane->width % 8 ||
      lane->width > 64 || !mlirAttributeIsADenseElements(attribute))
    return false;
  MlirType element = mlirShapedTypeGetElementType(mlirAttributeGetType(attribute));
  if (element.ptr != lane->source.ptr || stored_width(element) != lane->width ||
      first + type->cells > (uint64_t)mlirElementsAttrGetNumElements(attribute))
    return false;
  const uint8_t *data = mlirDenseElementsAttrGetRawData(attribute);
  size_t size = lane->width / 8, step = mlirDenseElementsAttrIsSplat(attribute) ? 0 : size;
  for (uint32_t i = 0; i < type->cells; i++) {
    uint64_t word = 0;
    memcpy(&word, data + (first + i) * step, size);
    cells[i] = cell_of(word);
  }
  return true;
}

bool attribute_value(MlirAttribute attribute, uint64_t first, const Type *type, Cell *cells) {
  uint64_t word;
  if (type->kind == TYPE_INTEGER && first == 0 &&
      shim_word_of_type(attribute, type->source, &word)) {
    *cells = cell_of(word & bits_mask(type->width));
    return true;
  }
  if (copy_dense(attribute, first, type, cells))
    return true;
  if (mlirAttributeIsAArray(attribute))
    return first == 0 && aggregate_value(attribute, type, cells);
  for (uint32_t i = 0; i < type->cells; i++)
    if (!attribute_cell(attribute, first + i, type_of_cell(type, i), &cells[i]))
      return false;
  return true;
}
