// HLFIR's variables: declaring them, naming their parts, and assigning to them.
#include "oracle/dialects/fir/function.h"
#include "oracle/dialects/hlfir/entity.h"
#include "oracle/interp/elementwise.h"

static void run_same_twice(Machine *machine, const Instr *instr) {
  machine_assign(machine, &instr->results[0], instr->operands, 1);
  machine_assign(machine, &instr->results[1], instr->operands, 1);
}

static void run_declare_as_it_is(Machine *machine, const Instr *instr) {
  fir_declare_variable(machine, instr);
  run_same_twice(machine, instr);
}

static void import_declare(Importer *importer, MlirOperation op, Instr *instr) {
  const Type *from = instr->operands->type, *to = instr->results->type;
  if (from->kind == to->kind && (to->kind == TYPE_POINTER || attribute_present(op, "skip_rebox")))
    instr->run = run_declare_as_it_is;
  else
    entities_import(importer, op, instr);
  fir_import_declaration(importer, op, instr);
}

static void run_declare(Machine *machine, const Instr *instr) {
  enum { MEMREF, SHAPE, LENGTH };
  const Entities *it = instr->data;
  const Entity *variable = it->results;
  fir_declare_variable(machine, instr);
  Box box = entity_peek(machine, it->operands);
  for (unsigned i = 0; i < box.rank && !variable->stated.has_open_rank; i++)
    box.dimensions[i].lower = 1;
  entity_apply_shape(machine, it->groups[SHAPE], &box);
  if (it->operands->form != ENTITY_BOX) {
    entity_apply_length(machine, variable, it->groups[LENGTH], &box);
    box_set_contiguous(&box);
    box.is_absent = box_is_null(&box); // an OPTIONAL that was not given
  }
  if (box.is_absent && !box.taint && variable->form == ENTITY_BOX)
    type_fill_zero(variable->value->type, result(machine, instr, 0));
  else
    entity_set(machine, variable, box);
  bool is_reboxed = instr->results[0].type == instr->results[1].type;
  machine_assign(machine, &instr->results[1], is_reboxed ? instr->results : instr->operands, 1);
}

enum { BASE, COMPONENT_SHAPE, SUBSCRIPTS, SUBSTRING, SHAPE, LENGTH };

typedef struct {
  const Field *field; // null without a component
  FirEntity component;
  IntegerList is_triplet;
  int64_t complex_part; // -1 for neither
} Designator;

static void import_designate(Importer *importer, MlirOperation op, Instr *instr) {
  Entities *it = entities_import(importer, op, instr);
  if (!it)
    return;
  Designator *designator = ARENA_NEW(importer->arena, Designator, 1);
  it->details = designator;
  designator->is_triplet = attribute_integers(importer->arena, ir_attr(op, "is_triplet"));
  designator->complex_part =
      attribute_present(op, "complex_part") ? attribute_is_set(op, "complex_part") : -1;
  if (!attribute_present(op, "component"))
    return;
  const FirEntity *record = &it->operands->stated;
  uint64_t number =
      fir_field_number(record->scalar, mlirStringAttrGetValue(ir_attr(op, "component")));
  if (number >= record->unit->count) {
    import_refuse(importer, instr, "with a component that it cannot find");
    return;
  }
  designator->field = &record->unit->fields[number];
  designator->component = fir_stored_entity(importer->types, designator->field->type->source);
}

// Keeps the dimensions that have triplets, and returns the offset of the first element.
static uint64_t apply_subscripts(const Machine *machine, const Entities *it, Box *box) {
  const IntegerList *is_triplet = &((const Designator *)it->details)->is_triplet;
  const Entity *next = it->groups[SUBSCRIPTS];
  uint64_t offset = 0;
  box->rank = 0;
  for (uint32_t i = 0; i < is_triplet->count; i++) {
    BoxDimension whole = box->dimensions[i];
    int64_t first = fir_number(machine, next++->value, &box->taint);
    offset += ((uint64_t)first - (uint64_t)whole.lower) * (uint64_t)whole.stride;
    if (!is_triplet->items[i])
      continue;
    int64_t last = fir_number(machine, next++->value, &box->taint);
    box_add_section(box, whole.stride, first, last,
                    fir_number(machine, next++->value, &box->taint));
  }
  return offset;
}

// An array component of a scalar becomes the array; of an array, it must have subscripts.
static uint64_t enter_component(const Machine *machine, const Entities *it, Box *box) {
  const Designator *designator = it->details;
  Box part = entity_model(machine, &(Entity){.stated = designator->component});
  entity_apply_shape(machine, it->groups[COMPONENT_SHAPE], &part);
  uint64_t offset = it->groups[SUBSCRIPTS] ? apply_subscripts(machine, it, &part) : 0;
  box->element_size = part.element_size;
  box->taint = taint_join(box->taint, part.taint);
  if (part.rank) {
    box->rank = part.rank;
    memcpy(box->dimensions, part.dimensions, sizeof part.dimensions);
  }
  return designator->field->offset + offset;
}

static void take_stated_type(const Machine *machine, const Entity *entity, Box *box) {
  Box model = entity_model(machine, entity);
  box->type_code = model.type_code;
  box->type_info = model.type_info;
  box->element_size = entity->stated.has_open_length ? box->element_size : model.element_size;
}

static void run_designate(Machine *machine, const Instr *instr) {
  const Entities *it = instr->data;
  const Designator *designator = it->details;
  const Entity *part = it->results;
  Box box = entity_peek(machine, it->operands);
  if (box.is_absent && !box.taint) {
    machine_break_pure_rule(machine, instr, "a use of an absent descriptor");
    return;
  }
  uint64_t offset = designator->field        ? enter_component(machine, it, &box)
                    : it->groups[SUBSCRIPTS] ? apply_subscripts(machine, it, &box)
                                             : 0;
  if (it->groups[SUBSTRING])
    offset += box_element(&(Box){.type_code = part->type_code}).bytes *
              ((uint64_t)fir_number(machine, it->groups[SUBSTRING]->value, &box.taint) - 1);
  if (designator->complex_part > 0)
    offset += part->stated.unit->stride;
  box.base = fir_offset(box.base, offset, box.taint);
  if (part->form == ENTITY_BOX || part->form == ENTITY_BOXCHAR) {
    if (!part->is_polymorphic)
      take_stated_type(machine, part, &box);
    entity_apply_length(machine, part, it->groups[LENGTH], &box);
    entity_apply_shape(machine, it->groups[SHAPE], &box);
  }
  entity_set(machine, part, box);
}

static void run_parent_component(Machine *machine, const Instr *instr) {
  const Entities *it = instr->data;
  Box box = entity_peek(machine, it->operands);
  take_stated_type(machine, it->results, &box);
  entity_apply_shape(machine, it->groups[1], &box);
  entity_set(machine, it->results, box);
}

static void import_assign(Importer *importer, MlirOperation op, Instr *instr) {
  const Type *value = instr->operands[0].type, *variable = instr->operands[1].type;
  if (type_is_scalar(value) && variable->element == value && !variable->unranked) {
    import_row(importer, instr, dialect_find_op(importer->types->dialects, "fir.store"));
    instr->row->import(importer, op, instr);
    return;
  }
  const Entities *it = entities_import(importer, op, instr);
  instr->immediate = attribute_present(op, "realloc");
  instr->variant = attribute_present(op, "keep_lhs_length_if_realloc")        ? ASSIGN_FIXED_LENGTH
                   : it && instr->immediate && it->operands[1].is_polymorphic ? ASSIGN_POLYMORPHIC
                   : attribute_present(op, "temporary_lhs")                   ? ASSIGN_TEMPORARY
                                                                              : ASSIGN;
}

// immediate: whether the variable is allocated to fit.
static void run_assign(Machine *machine, const Instr *instr) {
  const Entity *from = entities_of(instr)->operands, *variable = from + 1;
  Box to = entity_box(machine, variable);
  to.attribute = instr->immediate ? BOX_ALLOCATABLE : 0;
  entity_assign(machine, &to, variable, from, instr->variant);
  if (instr->immediate)
    box_store(machine, operand(machine, instr, 1), &to);
}

// (variable, the temporary's descriptor, [whether the variable is present])
static void run_copy_in(Machine *machine, const Instr *instr) {
  const Entities *it = instr->data;
  machine_assign(machine, instr->results, instr->operands, 1);
  *result(machine, instr, 1) = cell_of(false);
  if (instr->operand_count > 2 &&
      !machine_defined(machine, operand(machine, instr, 2), "a branch on"))
    return;
  Box variable = entity_box(machine, it->operands);
  if (box_is_contiguous(&variable, variable.rank))
    return;
  Box temporary = box_clone(machine, &variable);
  entity_set(machine, it->results, temporary);
  temporary.attribute = BOX_ALLOCATABLE;
  box_store(machine, operand(machine, instr, 1), &temporary);
  *result(machine, instr, 1) = cell_of(true);
}

// (the temporary's descriptor, whether it is in use, [variable])
static void run_copy_out(Machine *machine, const Instr *instr) {
  if (!machine_defined(machine, operand(machine, instr, 1), "a branch on"))
    return;
  Box temporary = box_load(machine, operand(machine, instr, 0));
  if (instr->operand_count > 2) {
    Box variable = entity_box(machine, &entities_of(instr)->operands[2]);
    box_copy(machine, &variable, &temporary);
  }
  memory_release(machine, &temporary.base);
}

const OpDef hlfir_variable_ops[] = {
    HLFIR("declare", run_declare, import_declare, 0, 0),
    HLFIR("designate", run_designate, import_designate, 0, 0),
    HLFIR("parent_comp", run_parent_component, import_entities, 0, 0),
    HLFIR("null", run_zero, NULL, 0, 0),
    HLFIR("assign", run_assign, import_assign, 0, TRAIT_STORES),
    HLFIR("copy_in", run_copy_in, import_entities, 0, TRAIT_READS | TRAIT_HEAP),
    HLFIR("copy_out", run_copy_out, import_entities, 0, TRAIT_WRITES | TRAIT_HEAP),
    {0},
};
