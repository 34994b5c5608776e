#include "generators/fir/layout.h"

#include "support/shim_fir.h"

// FIR has no C API, so each type is parsed, once a context. Frees the text.
static const GenType *parse_type(Builder *builder, uint64_t key, Text *text) {
  MlirType type = mlirTypeParseGet(builder->context, ir_ref(text_string(text)));
  if (mlirTypeIsNull(type))
    die_internal("this flang cannot parse the type %s", text_string(text));
  text_free(text);
  const GenType *parsed = build_other_type(builder, type);
  map_slot(&builder->types, key)->pointer = (void *)parsed;
  return parsed;
}

const GenType *fir_spell_type(Gen *gen, const char *prefix, const GenType *inner,
                              const char *suffix) {
  uint64_t key =
      hash_combine(hash_bytes(prefix, strlen(prefix)), hash_bytes(suffix, strlen(suffix)));
  key = hash_combine(key, pointer_key(inner));
  const MapValue *known = map_find(&gen->builder.types, key);
  if (known)
    return known->pointer;
  Text text = {0};
  text_printf(&text, "%s", prefix);
  if (inner)
    mlirTypePrint(inner->mlir, ir_append_to_text, &text);
  text_printf(&text, "%s", suffix);
  return parse_type(&gen->builder, key, &text);
}

const GenType *fir_reference_type(Gen *gen, const Entity *entity) {
  return fir_spell_type(gen, "!fir.ref<", entity->stored, ">");
}

static Entity *new_entity(Gen *gen, EntityKind kind, const GenType *stored, unsigned cells) {
  Entity *entity = ARENA_NEW(&gen->arena, Entity, 1);
  *entity = (Entity){.layout = {.mlir = stored->mlir, .kind = KIND_OTHER, .count = cells},
                     .kind = kind,
                     .stored = stored};
  return entity;
}

const Entity *entity_scalar(Gen *gen, const GenType *value) {
  const GenType *stored = value;
  if (value->kind == KIND_OTHER)
    stored = fir_spell_type(
        gen, "!fir.ptr<", build_other_type(&gen->builder, shim_fir_type(value->mlir).element), ">");
  Entity *entity = new_entity(gen, ENTITY_SCALAR, stored, 1);
  entity->value = value;
  entity->bytes = value->width / 8;
  entity->has_floats = value->kind == KIND_FLOAT;
  return entity;
}

const Entity *entity_logical(Gen *gen, unsigned kind) {
  Text text = {0};
  text_printf(&text, "!fir.logical<%u>", kind);
  Entity *entity =
      new_entity(gen, ENTITY_SCALAR, fir_spell_type(gen, text_string(&text), NULL, ""), 1);
  text_free(&text);
  entity->value = gen->builder.i1;
  return entity;
}

Entity *entity_array(Gen *gen, const Entity *element, GenShape shape) {
  Text prefix = {0};
  text_printf(&prefix, "!fir.array<");
  unsigned count = 1;
  for (unsigned i = 0; i < shape.rank; i++) {
    text_printf(&prefix, "%ux", (unsigned)shape.extents[i]);
    count *= (unsigned)shape.extents[i];
  }
  const GenType *stored = fir_spell_type(gen, text_string(&prefix), element->stored, ">");
  text_free(&prefix);
  Entity *array = new_entity(gen, ENTITY_ARRAY, stored, count * element->layout.count);
  array->layout.shape = shape;
  array->parts[0] = element;
  array->bytes = count * element->bytes;
  array->has_floats = element->has_floats;
  return array;
}

// A context knows a record by its name, so the name comes from the fields.
static const GenType *record_type(Gen *gen, const Entity *const *fields, unsigned count) {
  Text body = {0}, whole = {0};
  for (unsigned i = 0; i < count; i++) {
    text_printf(&body, "%s%c:", i ? "," : "", 'a' + i);
    mlirTypePrint(fields[i]->stored->mlir, ir_append_to_text, &body);
  }
  text_printf(&whole, "!fir.type<t%llx{%s}>",
              (unsigned long long)(hash_bytes(body.data, body.length) >> 16), text_string(&body));
  const GenType *type = fir_spell_type(gen, text_string(&whole), NULL, "");
  text_free(&body);
  text_free(&whole);
  return type;
}

Entity *entity_record(Gen *gen, const Entity *const *fields, unsigned count) {
  Entity *record = new_entity(gen, ENTITY_RECORD, record_type(gen, fields, count), 0);
  bool is_dense = true;
  for (unsigned i = 0; i < count; i++) {
    record->parts[record->field_count++] = fields[i];
    record->layout.count += fields[i]->layout.count;
    record->has_floats |= fields[i]->has_floats;
    is_dense &= fields[i]->kind == ENTITY_SCALAR && fields[i]->bytes == fields[0]->bytes;
  }
  record->bytes = is_dense ? count * fields[0]->bytes : 0;
  return record;
}

const Entity *entity_part(const Entity *whole, unsigned *cell, unsigned *position) {
  if (whole->kind == ENTITY_ARRAY) {
    *position = *cell / whole->parts[0]->layout.count;
    *cell %= whole->parts[0]->layout.count;
    return whole->parts[0];
  }
  for (*position = 0; *cell >= whole->parts[*position]->layout.count; ++*position)
    *cell -= whole->parts[*position]->layout.count;
  return whole->parts[*position];
}
