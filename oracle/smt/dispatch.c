// Finds an op's encoding. Whatever no row names, be it an op, an attribute or a type, is refused.
#include "oracle/program/dialect.h"
#include "oracle/smt/call.h"
#include "support/ir.h"

// The dialects come first, since their rows name ops that a shared row would fit too.
// clang-format off
#define TABLES(X) \
  X(memref) X(view) X(affine) X(llvm) X(intrinsics) X(vector) X(fir) X(fir_address) \
  X(call) X(control) X(integer) X(float) X(move)
// clang-format on
#define DECLARE(name) extern const Encoding name##_encodings[];
#define ENTRY(name) name##_encodings,
TABLES(DECLARE)
static const Encoding *const tables[] = {TABLES(ENTRY)};

static const char HARMLESS[] =
    "operandSegmentSizes nontemporal branch_weights loop_annotation loopAnnotation bindc_name "
    "uniq_name sym_name sym_visibility";

// What follows the word in the list; null when it is not there.
static const char *find_word(const char *list, MlirStringRef word) {
  for (const char *at = list; at && *at; at += strcspn(at, " "), at += *at == ' ')
    if (strcspn(at, " =") == word.length && !memcmp(at, word.data, word.length))
      return at + word.length;
  return NULL;
}

MlirAttribute encoder_attribute(MlirAttribute dictionary, const char *name) {
  return mlirAttributeIsNull(dictionary)
             ? dictionary
             : mlirDictionaryAttrGetElementByName(dictionary, ir_ref(name));
}

int64_t encoder_attribute_integer(MlirAttribute dictionary, const char *name, int64_t fallback) {
  MlirAttribute value = encoder_attribute(dictionary, name);
  if (mlirAttributeIsNull(value))
    return fallback;
  return mlirAttributeIsABool(value)      ? mlirBoolAttrGetValue(value)
         : mlirAttributeIsAInteger(value) ? mlirIntegerAttrGetValueInt(value)
                                          : 1;
}

static bool is_admitted(MlirNamedAttribute named, const char *known) {
  const char *rest = find_word(known, mlirIdentifierStr(named.name));
  if (!rest || *rest != '=')
    return rest || find_word(HARMLESS, mlirIdentifierStr(named.name));
  Text spelling = {0};
  mlirAttributePrint(named.attribute, ir_append_to_text, &spelling);
  bool holds = memmem(text_string(&spelling), spelling.length, rest + 1, strcspn(rest + 1, " "));
  text_free(&spelling);
  return holds;
}

const char *encoder_unknown_attribute(World *world, MlirAttribute dictionary, const char *known) {
  if (mlirAttributeIsNull(dictionary))
    die_internal("a proof needs a module that was imported with its attributes");
  uint64_t key = hash_combine(pointer_key(dictionary.ptr), pointer_key(known));
  if (map_find(&world->known_attributes, key))
    return NULL;
  for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(dictionary); i++) {
    MlirNamedAttribute named = mlirDictionaryAttrGetElement(dictionary, i);
    if (!is_admitted(named, known))
      return mlirIdentifierStr(named.name).data;
  }
  map_slot(&world->known_attributes, key);
  return NULL;
}

static bool knows_parts(World *world, const Type *type) {
  switch (type->kind) {
  case TYPE_INTEGER:
  case TYPE_REAL:
  case TYPE_POINTER: return true;
  case TYPE_VECTOR: return !type->scalable && encoder_knows_type(world, type->element);
  case TYPE_ARRAY:
  case TYPE_MEMREF: return encoder_knows_type(world, type->element);
  case TYPE_STRUCT:
    for (uint64_t i = 0; i < type->count; i++)
      if (!encoder_knows_type(world, type->fields[i].type))
        return false;
    return true;
  default: return false;
  }
}

bool encoder_knows_type(World *world, const Type *type) {
  MapValue *known = map_find(&world->known_types, pointer_key(type));
  if (known)
    return known->number;
  bool knows = knows_parts(world, type);
  map_slot(&world->known_types, pointer_key(type))->number = knows;
  return knows;
}

static const Encoding *find_encoding(const Instr *instr) {
  for (size_t i = 0; instr->row && i < COUNT_OF(tables); i++)
    for (const Encoding *it = tables[i]; it->encode; it++)
      if ((!it->names || find_word(it->names, ir_ref(instr->row->name))) &&
          (it->run ? instr->run == it->run
                   : instr->run == instr->row->run || find_word(it->names, ir_ref("+refined"))))
        return it;
  return NULL;
}

// Null when the op is encoded; else what follows "is not encoded".
static const char *find_obstacle(World *world, const Instr *instr, const Encoding *encoding) {
  if (!encoding)
    return "";
  bool is_library = *instr->row->name == '@';
  const char *name = encoder_unknown_attribute(world, instr->attributes,
                                               is_library ? call_attributes : encoding->attributes);
  if (name)
    return arena_printf(&world->arena, "with its attribute '%s'", name);
  for (uint32_t i = 0; i < instr->operand_count + instr->result_count; i++)
    if (!encoder_knows_type(world, instr->operands[i].type))
      return "on this type";
  return instr->allocated && !encoder_knows_type(world, instr->allocated) ? "on this type" : NULL;
}

void encoder_step(Encoder *encoder, const Instr *instr) {
  World *world = encoder->world;
  encoder->current = instr;
  encoder_spend(encoder, 1);
  instr = instr->row && instr->wrapping ? &instr->wrapping->plain : instr;
  MapValue *known = map_find(&world->encodings, pointer_key(instr));
  const Encoding *encoding = known ? known->pointer : find_encoding(instr);
  const char *obstacle = known ? NULL : find_obstacle(world, instr, encoding);
  if (obstacle) {
    // The op may be out of every run's way, or off the way to a counterexample.
    encoder_lose(encoder, encoder_truth(encoder, true), obstacle);
    encoder->state.guard =
        instr->successor_count ? encoder_truth(encoder, false) : encoder->state.guard;
    for (uint32_t i = 0; i < instr->result_count; i++)
      encoder_set(encoder, &instr->results[i], NULL);
    return;
  }
  if (!known)
    map_slot(&world->encodings, pointer_key(instr))->pointer = (void *)encoding;
  if (instr->wrapping)
    call_keep_promises(encoder, instr, encoding->encode);
  else
    encoding->encode(encoder, instr);
}
