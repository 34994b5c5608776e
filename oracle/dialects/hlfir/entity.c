#include "oracle/dialects/hlfir/entity.h"

#include "oracle/interp/integer.h"

static EntityForm form_of(const Type *type) {
  FirType fir = shim_fir_type(type->source);
  switch (fir.kind) {
  case FIR_BOX:
  case FIR_CLASS:
  case FIR_EXPRESSION: return ENTITY_BOX;
  case FIR_BOXCHAR: return ENTITY_BOXCHAR;
  case FIR_REF:
  case FIR_HEAP:
  case FIR_PTR:
    return type->element && fir_is_box(type->element) ? ENTITY_STORED_BOX : ENTITY_REFERENCE;
  default: return ENTITY_VALUE;
  }
}

static Entity describe(TypeTable *types, const Register *value) {
  Entity entity = {.value = value, .form = form_of(value->type)};
  const Type *type = entity.form == ENTITY_STORED_BOX ? value->type->element : value->type;
  entity.stated = fir_entity(types, type->source);
  Box model = box_of_entity(&entity.stated);
  entity.type_code = model.type_code;
  entity.attribute = model.attribute;
  entity.is_polymorphic = fir_kind(type) == FIR_CLASS || mlirTypeIsANone(entity.stated.scalar);
  entity.has_addendum = model.has_addendum || entity.is_polymorphic;
  return entity;
}

Entities *entities_import(Importer *importer, MlirOperation op, Instr *instr) {
  uint32_t count = instr->operand_count + instr->result_count;
  Entity *all = ARENA_NEW(importer->arena, Entity, count);
  for (uint32_t i = 0; i < count; i++) {
    all[i] = describe(importer->types, &instr->operands[i]);
    bool lacks_element = all[i].stated.unit->kind == TYPE_UNSUPPORTED && !all[i].is_polymorphic;
    if (lacks_element || ((instr->traits & TRAIT_MEMORY) &&
                          shim_fir_type(instr->operands[i].type->source).is_volatile)) {
      import_refuse(importer, instr, lacks_element ? "on elements of this type" : "on a VOLATILE");
      return NULL;
    }
  }
  Entities *entities = ARENA_NEW(importer->arena, Entities, 1);
  *entities = (Entities){.operands = all, .results = all + instr->operand_count};
  IntegerList sizes = attribute_integers(importer->arena, ir_attr(op, "operandSegmentSizes"));
  for (uint32_t i = 0; i < MAX_OPERAND_GROUPS && all < entities->results; i++) {
    int64_t size = i < sizes.count ? sizes.items[i] : 1;
    entities->groups[i] = size ? all : NULL;
    all += size;
  }
  instr->data = entities;
  return entities;
}

void import_entities(Importer *importer, MlirOperation op, Instr *instr) {
  entities_import(importer, op, instr);
}

Box entity_model(const Machine *machine, const Entity *entity) {
  const FirEntity *stated = &entity->stated;
  Box box = {.type_code = entity->type_code,
             .has_addendum = entity->has_addendum,
             .element_size = (int64_t)stated->unit->stride,
             .rank = stated->rank};
  if (box.has_addendum)
    box.type_info = derived_address(machine, derived_find(machine->program, stated->unit));
  for (unsigned i = 0; i < box.rank; i++)
    box.dimensions[i] =
        (BoxDimension){1, stated->extents[i] == DYNAMIC ? -1 : stated->extents[i], 0};
  box_set_contiguous(&box);
  return box;
}

// An i1 stands for a logical of any kind, and a logical for one of another.
static const Cell *as_element(Machine *machine, const Type *from, const Cell *cells, const Type *to,
                              Cell *room) {
  if (from->kind != TYPE_INTEGER || to->kind != TYPE_INTEGER || from->width == to->width) {
    if (from->size != to->size || from->cells != to->cells || from->format != to->format)
      machine_stop(machine, STOP_UNSUPPORTED, "an assignment that converts between types");
    return cells;
  }
  bool is_truth = from->is_logical || from->width == 1;
  Cell zero = cell_of(0);
  *room = is_truth ? integer_compare(machine, CMP_NE, from->width, cells, &zero) : *cells;
  *room = integer_resize(room, is_truth ? 1 : from->width, to->width, !is_truth, 0);
  return room;
}

static void store_value(Machine *machine, const Cell *to, const Type *element, const Entity *from) {
  Cell room;
  memory_store(
      machine, to, element, 0,
      as_element(machine, from->value->type, machine_cells(machine, from->value), element, &room));
}

static Box spill(Machine *machine, ObjectKind kind, const Entity *value, const Entity *like) {
  static const Type truth = {
      .kind = TYPE_INTEGER, .width = 8, .cells = 1, .size = 1, .stride = 1, .align = 1};
  like = like->is_polymorphic ? value : like;
  Box box = entity_model(machine, like);
  const Type *element = like->stated.unit;
  box.rank = 0;
  if (element->width == 1) {
    element = &truth;
    box.type_code = box_type_code((BoxElement){CATEGORY_LOGICAL, 1, REAL_OTHER});
  }
  box.base = memory_allocate(machine, kind, element, 1, element->align, TAINT_UNDEF);
  store_value(machine, &box.base, element, value);
  return box;
}

Box entity_peek(Machine *machine, const Entity *entity) {
  const Cell *cells = machine_cells(machine, entity->value);
  if (entity->form == ENTITY_VALUE)
    return spill(machine, OBJECT_STACK, entity, entity);
  if (entity->form == ENTITY_BOX)
    return box_decode(entity->value->type, cells);
  if (entity->form == ENTITY_STORED_BOX)
    return box_load(machine, cells);
  Box box = entity_model(machine, entity);
  box.base = cells[BOXCHAR_BASE];
  if (entity->form == ENTITY_BOXCHAR)
    box.element_size = (int64_t)((uint64_t)box.element_size *
                                 (uint64_t)fir_word(&cells[BOXCHAR_LENGTH], &box.taint));
  return box;
}

Box entity_box(Machine *machine, const Entity *entity) {
  Box box = entity_peek(machine, entity);
  box_require_defined(machine, &box);
  if (entity->form == ENTITY_REFERENCE && entity->stated.has_open_length)
    machine_stop(machine, STOP_UNSUPPORTED, "a reference to characters of no stated length");
  return box;
}

void entity_set(Machine *machine, const Entity *entity, Box box) {
  const Type *type = entity->value->type;
  Cell *cells = machine_cells(machine, entity->value);
  if (entity->form == ENTITY_VALUE && type->kind == TYPE_INTEGER) {
    Type stored = type_scalar(TYPE_INTEGER, 8 * box_element(&box).bytes, 1);
    stored.is_logical = box_element(&box).category == CATEGORY_LOGICAL;
    Cell room;
    memory_load(machine, &box.base, stored.kind ? &stored : type, 0, cells);
    *cells = *as_element(machine, stored.kind ? &stored : type, cells, type, &room);
  } else if (entity->form == ENTITY_VALUE) {
    memory_load(machine, &box.base, type, 0, cells);
  } else if (entity->form == ENTITY_BOX) {
    box.attribute = entity->attribute;
    box.has_addendum = entity->has_addendum;
    for (unsigned i = 0; i < box.rank; i++)
      if (box.dimensions[i].extent == 0)
        box.dimensions[i].lower = 1;
    box_encode(type, &box, cells);
  } else {
    cells[BOXCHAR_BASE] = box.base;
    if (entity->form == ENTITY_BOXCHAR)
      cells[BOXCHAR_LENGTH] = cell_smeared(
          (uint64_t)(box.element_size / (int64_t)entity->stated.unit->stride), box.taint, 64);
  }
}

void entity_apply_shape(const Machine *machine, const Entity *shape, Box *box) {
  if (!shape)
    return;
  FirType fir = shim_fir_type(shape->value->type->source);
  const Cell *next = machine_cells(machine, shape->value);
  box->rank = (unsigned)fir.count;
  for (BoxDimension *it = box->dimensions; it < box->dimensions + box->rank; it++) {
    it->lower = fir.kind == FIR_SHAPE ? 1 : fir_word(next++, &box->taint);
    it->extent = fir.kind == FIR_SHIFT ? it->extent : fir_word(next++, &box->taint);
  }
}

void entity_apply_length(const Machine *machine, const Entity *of, const Entity *length, Box *box) {
  if (length && of->stated.has_open_length)
    box->element_size = (int64_t)(of->stated.unit->stride *
                                  (uint64_t)fir_number(machine, length->value, &box->taint));
}

Box entity_copy(Machine *machine, const Entity *entity, const Entity *like) {
  if (entity->form == ENTITY_VALUE)
    return spill(machine, OBJECT_HEAP, entity, like);
  Box original = entity_box(machine, entity), box = box_clone(machine, &original);
  derived_for_each(machine, &box, derived_unshare);
  box.attribute = 0;
  for (unsigned i = 0; i < box.rank; i++)
    box.dimensions[i].lower = 1;
  return box;
}

void entity_release(Machine *machine, const Cell *base) {
  const Object *object = memory_object(machine, memory_provenance(machine, base));
  if (object->kind == OBJECT_HEAP && object->state == OBJECT_LIVE && object->address == base->bits)
    memory_release(machine, base);
}

void entity_assign(Machine *machine, Box *to, const Entity *like, const Entity *from,
                   Assignment kind) {
  if (from->form == ENTITY_VALUE && !to->rank && !to->attribute && !like->is_polymorphic) {
    store_value(machine, &to->base, like->stated.unit, from);
    return;
  }
  size_t mark = machine->stack_objects.count;
  Box value = from->form == ENTITY_VALUE ? spill(machine, OBJECT_STACK, from, like)
                                         : entity_box(machine, from);
  if (!like->is_polymorphic && value.type_code != like->type_code)
    machine_stop(machine, STOP_UNSUPPORTED, "an assignment that converts between types");
  runtime_assign(machine, to, &value, kind);
  memory_pop_stack(machine, mark);
}
