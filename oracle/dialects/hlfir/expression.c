// HLFIR's expressions: making them, reading them, and giving them addresses.
#include "oracle/dialects/hlfir/entity.h"
#include "oracle/interp/elementwise.h"

// A buffer for the op's result, whose shape and length may each be null.
static Box allocate_result(Machine *machine, const Instr *instr, const Entity *shape,
                           const Entity *length) {
  const Entity *expression = entities_of(instr)->results;
  Box box = entity_model(machine, expression);
  entity_apply_shape(machine, shape, &box);
  entity_apply_length(machine, expression, length, &box);
  box_require_defined(machine, &box);
  box.element_size = box.element_size > 0 ? box.element_size : 0;
  box_allocate(machine, &box);
  entity_set(machine, expression, box);
  return box;
}

const Entity *elemental_run_body(Machine *machine, const Instr *instr, const Box *shape,
                                 int64_t element) {
  const Block *body = instr->regions->blocks;
  for (uint32_t i = 0; i < shape->rank && i < body->argument_count; i++) {
    *machine_cells(machine, &body->arguments[i]) =
        cell_index(element % shape->dimensions[i].extent + 1);
    element /= shape->dimensions[i].extent;
  }
  return entities_of(machine_run_region(machine, instr->regions))->operands;
}

enum { SHAPE, MOLD, LENGTH };

static void import_elemental(Importer *importer, MlirOperation op, Instr *instr) {
  const Entities *it = entities_import(importer, op, instr);
  if (it && it->groups[MOLD])
    import_refuse(importer, instr, "with a polymorphic result");
}

static void run_elemental(Machine *machine, const Instr *instr) {
  const Entities *it = instr->data;
  const Selection *selection = selection_around(machine, instr);
  Box box = allocate_result(machine, instr, it->groups[SHAPE], it->groups[LENGTH]), element = box;
  element.rank = 0;
  size_t mark = machine->stack_objects.count;
  for (int64_t i = 0, count = box_element_count(&box); i < count; i++) {
    machine_spend(machine, 1);
    if (!selection_has(selection, &box, i))
      continue;
    element.base = box_element_at(&box, i);
    entity_assign(machine, &element, it->results, elemental_run_body(machine, instr, &box, i),
                  ASSIGN_TEMPORARY);
    memory_pop_stack(machine, mark);
  }
}

static void run_evaluate_in_memory(Machine *machine, const Instr *instr) {
  const Entities *it = instr->data;
  *machine_cells(machine, instr->regions->blocks->arguments) =
      allocate_result(machine, instr, it->groups[0], it->groups[1]).base;
  machine_run_region(machine, instr->regions);
}

static void run_apply(Machine *machine, const Instr *instr) {
  const Entities *it = instr->data;
  Box box = entity_box(machine, it->operands);
  for (unsigned i = 0; i < box.rank && i + 1 < instr->operand_count; i++) {
    uint64_t index =
        (uint64_t)machine_integer(machine, &instr->operands[1 + i], "an index that is");
    if (index - 1 >= (uint64_t)box.dimensions[i].extent) {
      machine_break_pure_rule(machine, instr, "an element that the expression lacks");
      return;
    }
    box.base = fir_offset(box.base, (index - 1) * (uint64_t)box.dimensions[i].stride, TAINT_NONE);
  }
  box.rank = 0;
  entity_set(machine, it->results,
             it->results->form == ENTITY_VALUE ? box : box_clone(machine, &box));
}

// A variable that must be freed is handed over.
static void run_as_expression(Machine *machine, const Instr *instr) {
  const Entities *it = instr->data;
  bool moves = instr->operand_count > 1 &&
               machine_defined(machine, operand(machine, instr, 1), "a branch on");
  Box box = moves ? entity_box(machine, it->operands) : entity_copy(machine, it->operands, NULL);
  for (unsigned i = 0; i < box.rank; i++)
    box.dimensions[i].lower = 1;
  entity_set(machine, it->results, box);
}

static void import_destroy(Importer *importer, MlirOperation op, Instr *instr) {
  if (attribute_present(op, "finalize"))
    import_refuse(importer, instr, "with a final procedure");
}

// A box starts with its base.
static void run_destroy(Machine *machine, const Instr *instr) {
  if (instr->operand_count == 1 ||
      machine_defined(machine, operand(machine, instr, 1), "a branch on"))
    entity_release(machine, operand(machine, instr, 0));
}

static void run_associate(Machine *machine, const Instr *instr) {
  const Entities *it = instr->data;
  Box box = entity_copy(machine, it->operands, it->results);
  entity_apply_shape(machine, it->groups[1], &box);
  entity_set(machine, &it->results[0], box);
  entity_set(machine, &it->results[1], box);
  *result(machine, instr, 2) = cell_of(true);
}

static void run_shape_of(Machine *machine, const Instr *instr) {
  Box box = box_decode(instr->operands->type, operand(machine, instr, 0));
  for (uint32_t i = 0; i < instr->results->type->cells; i++)
    result(machine, instr, 0)[i] = cell_smeared((uint64_t)box.dimensions[i].extent, box.taint, 64);
}

static void import_dimension(Importer *importer, MlirOperation op, Instr *instr) {
  (void)importer;
  instr->immediate = attribute_integer(op, "dim", 0);
}

static void run_get_extent(Machine *machine, const Instr *instr) {
  *result(machine, instr, 0) = operand(machine, instr, 0)[instr->immediate];
}

static void run_get_length(Machine *machine, const Instr *instr) {
  Box box = entity_box(machine, entities_of(instr)->operands);
  unsigned code = box_element(&box).bytes;
  *result(machine, instr, 0) = cell_index(box.element_size / (code ? code : 1));
}

// The last operand is the length, to which the others are cut or padded.
static void run_join_strings(Machine *machine, const Instr *instr) {
  const Entity *length = entities_of(instr)->results - 1;
  Box rest = allocate_result(machine, instr, NULL, length);
  for (const Entity *string = entities_of(instr)->operands; string < length; string++) {
    Box part = entity_box(machine, string);
    int64_t size = part.element_size < rest.element_size ? part.element_size : rest.element_size;
    if (size <= 0)
      continue;
    box_copy(machine, &rest, &part);
    rest.base = fir_offset(rest.base, (uint64_t)size, TAINT_NONE);
    rest.element_size -= size;
  }
  runtime_pad(machine, rest.base, box_element(&rest).bytes, 0, rest.element_size);
}

enum { COPIES = TRAIT_READS | TRAIT_HEAP };

const OpDef hlfir_expression_ops[] = {
    HLFIR("elemental", run_elemental, import_elemental, 0, TRAIT_LOOP | TRAIT_PARALLEL),
    HLFIR("yield_element", run_nothing, import_entities, 0, 0),
    HLFIR("eval_in_mem", run_evaluate_in_memory, import_entities, 0, TRAIT_HEAP),
    HLFIR("apply", run_apply, import_entities, 0, 0),
    HLFIR("as_expr", run_as_expression, import_entities, 0, COPIES),
    HLFIR("destroy", run_destroy, import_destroy, 0, TRAIT_HEAP),
    HLFIR("associate", run_associate, import_entities, 0, TRAIT_HEAP),
    HLFIR("end_associate", run_destroy, NULL, 0, TRAIT_HEAP),
    HLFIR("no_reassoc", run_identity, NULL, 0, 0),
    HLFIR("shape_of", run_shape_of, NULL, 0, 0),
    HLFIR("get_extent", run_get_extent, import_dimension, 0, 0),
    HLFIR("get_length", run_get_length, import_entities, 0, 0),
    HLFIR("concat", run_join_strings, import_entities, 0, COPIES),
    HLFIR("set_length", run_join_strings, import_entities, 0, COPIES),
    {"fir.end", run_nothing, NULL, 0, SINCE(2)},
    {0},
};
