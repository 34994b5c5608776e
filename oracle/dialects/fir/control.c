// FIR's loops and branches, as flang's cfg-conversion lowers them.
#include "oracle/interp/control.h"
#include "oracle/dialects/fir/control.h"
#include "oracle/dialects/fir/derived.h"
#include "oracle/interp/elementwise.h"

typedef struct {
  int64_t position, last, step;
} Counter;

static Counter read_counter(Machine *machine, const Register *first, size_t distance) {
  Counter counter;
  counter.position = machine_integer(machine, first, "a loop bound that is");
  counter.last = machine_integer(machine, first + distance, "a loop bound that is");
  counter.step = machine_integer(machine, first + 2 * distance, "a loop step that is");
  if (counter.step == 0)
    machine_stop(machine, STOP_UB, "a loop step of zero");
  int64_t span;
  if (__builtin_sub_overflow(counter.last, counter.position, &span) ||
      __builtin_add_overflow(span, counter.step, &span))
    machine_stop(machine, STOP_UB, "a loop whose trip count overflows");
  if ((span < 0) == (counter.step < 0))
    machine_note_span(machine, span < 0 ? -(uint64_t)span : (uint64_t)span);
  return counter;
}

static bool in_range(const Counter *counter) {
  return counter->step > 0 ? counter->position <= counter->last
                           : counter->position >= counter->last;
}

static void advance(Machine *machine, Counter *counter) {
  if (__builtin_add_overflow(counter->position, counter->step, &counter->position))
    machine_stop(machine, STOP_UB, "an induction variable that overflows");
}

// stack-reclaim frees a body's allocas after each trip, and cfg-conversion keeps them. So the
// source may not rely on them, while the target may.
static const Instr *run_body(Machine *machine, const Instr *loop) {
  return machine->is_target ? machine_run_region(machine, loop->regions)
                            : machine_run_scope(machine, loop->regions);
}

enum { DO_LOOP, ITERATE_WHILE };

// The body's arguments after the first are carried; in iterate_while the first of them says whether
// to go on. A result more than those is the counter's final value.
static void run_loop(Machine *machine, const Instr *instr) {
  const Block *body = instr->regions->blocks;
  uint32_t count = body->argument_count - 1, has_final = instr->result_count > count;
  const Register *carried = instr->operands + instr->operand_count - count;
  Counter counter = read_counter(machine, instr->operands, 1);
  Cell yielded = cell_index(counter.position);
  while ((instr->variant == DO_LOOP ||
          machine_defined(machine, machine_cells(machine, carried), "a branch on")) &&
         in_range(&counter)) {
    machine_assign(machine, body->arguments + 1, carried, count);
    *machine_cells(machine, body->arguments) = cell_index(counter.position);
    const Instr *end = run_body(machine, instr);
    carried = end->operands + has_final;
    if (has_final)
      yielded = *operand(machine, end, 0);
    advance(machine, &counter);
  }
  machine_assign(machine, instr->results + has_final, carried, count);
  // One lowering takes the final value from the counter, and another from the body.
  if (has_final) {
    bool agree = yielded.taint == TAINT_NONE && yielded.bits == (uint64_t)counter.position;
    *result(machine, instr, 0) =
        cell_smeared((uint64_t)counter.position,
                     agree || machine->is_target ? TAINT_NONE : TAINT_UNSPECIFIED, 64);
  }
}

static void run_wrapper(Machine *machine, const Instr *instr) {
  machine_run_region(machine, instr->regions);
}

// The fir.local of this name; null when there is none.
static MlirOperation find_localizer(MlirOperation op, MlirAttribute reference) {
  while (!mlirOperationIsNull(op) && !ir_op_is(op, "builtin.module"))
    op = mlirOperationGetParentOperation(op);
  if (!mlirOperationIsNull(op))
    FOR_EACH_OP (symbol, mlirRegionGetFirstBlock(mlirOperationGetRegion(op, 0)))
      if (ir_op_is(symbol, "fir.local") &&
          ir_ref_is(mlirSymbolRefAttrGetRootReference(reference), ir_symbol_name(symbol)))
        return symbol;
  return (MlirOperation){0};
}

static bool has_code(MlirOperation op, intptr_t region) {
  return !mlirBlockIsNull(mlirRegionGetFirstBlock(mlirOperationGetRegion(op, region)));
}

// immediate: the rank; variant: the number of locals; flags: a bit for each LOCAL_INIT among them.
static void import_concurrent(Importer *importer, MlirOperation op, Instr *instr) {
  enum { INIT_REGION, COPY_REGION, MAX_LOCALS = 32 };
  IntegerList sizes = attribute_integers(importer->arena, ir_attr(op, "operandSegmentSizes"));
  instr->immediate = sizes.items[0];
  instr->variant = (int)sizes.items[3];
  for (int i = 0; i < instr->variant; i++) {
    MlirOperation local = find_localizer(op, mlirArrayAttrGetElement(ir_attr(op, "local_syms"), i));
    const Type *type = instr->operands[3 * instr->immediate + i].type;
    if (i >= MAX_LOCALS || mlirOperationIsNull(local) || has_code(local, INIT_REGION) ||
        !type->element || type->element != attribute_type(importer, local, "type")) {
      import_refuse(importer, instr, "with this kind of local variable");
      return;
    }
    instr->flags |= (uint32_t)has_code(local, COPY_REGION) << i;
  }
}

static void run_concurrent_body(Machine *machine, const Instr *instr) {
  const Block *body = instr->regions->blocks;
  const Register *inner = body->arguments + instr->immediate;
  const Register *outer = instr->operands + 3 * instr->immediate;
  size_t mark = machine->stack_objects.count;
  machine_assign(machine, inner, outer, body->argument_count - (uint32_t)instr->immediate);
  for (int i = 0; i < instr->variant; i++) {
    const Type *type = inner[i].type->element;
    Cell *local = machine_cells(machine, &inner[i]);
    *local = memory_allocate(machine, OBJECT_STACK, type, 1, type->align, TAINT_UNDEF);
    if (instr->flags >> i & 1)
      memory_move(machine, local, machine_cells(machine, &outer[i]), type->size);
  }
  machine_spend(machine, 1);
  if (body->instr_count)
    machine_run_region(machine, instr->regions);
  memory_pop_stack(machine, mark);
}

static void run_concurrent_from(Machine *machine, const Instr *instr, int64_t dimension) {
  if (dimension == instr->immediate) {
    run_concurrent_body(machine, instr);
    return;
  }
  for (Counter counter =
           read_counter(machine, instr->operands + dimension, (size_t)instr->immediate);
       in_range(&counter); advance(machine, &counter)) {
    machine_spend(machine, 1);
    *machine_cells(machine, &instr->regions->blocks->arguments[dimension]) =
        cell_index(counter.position);
    run_concurrent_from(machine, instr, dimension + 1);
  }
}

static void run_concurrent(Machine *machine, const Instr *instr) {
  run_concurrent_from(machine, instr, 0);
}

// Multiway branches. The operands are the selector, what it is compared with, and then each
// successor's arguments in turn.

static FirCase read_case(Importer *importer, MlirAttribute tag) {
  if (mlirAttributeIsAUnit(tag))
    return (FirCase){.kind = CASE_DEFAULT};
  if (mlirAttributeIsAInteger(tag)) {
    Cell number = {0};
    attribute_cell(tag, 0, &type_word, &number);
    return (FirCase){.kind = CASE_VALUE, .value = (int64_t)number.bits};
  }
  static const Keyword tags[] = {{"#fir.point", CASE_POINT},  {"#fir.lower", CASE_FROM},
                                 {"#fir.upper", CASE_UP_TO},  {"#fir.interval", CASE_BETWEEN},
                                 {"#fir.type_is", CASE_TYPE}, {"#fir.class_is", CASE_CLASS}};
  FirCase it = {0};
  Text printed = {0};
  mlirAttributePrint(tag, ir_append_to_text, &printed);
  for (size_t i = 0; i < COUNT_OF(tags); i++)
    if (strncmp(text_string(&printed), tags[i].word, strlen(tags[i].word)) == 0)
      it.kind = tags[i].value;
  text_free(&printed);
  MlirType guard = shim_fir_guarded_type(tag);
  if (!mlirTypeIsNull(guard)) {
    FirEntity entity = fir_stored_entity(importer->types, guard);
    it.value = box_of_entity(&entity).type_code;
    it.type_info = derived_import(importer, entity.unit);
  }
  return it;
}

static void import_select(Importer *importer, MlirOperation op, Instr *instr) {
  FirCase *cases = ARENA_NEW(importer->arena, FirCase, instr->successor_count);
  uint32_t next = 1;
  instr->data = cases;
  for (uint32_t i = 0; i < instr->successor_count; i++) {
    FirCase *it = &cases[i];
    *it = read_case(importer, mlirArrayAttrGetElement(ir_attr(op, "case_tags"), i));
    it->first_bound = next;
    next += it->kind == CASE_BETWEEN ? 2 : it->kind >= CASE_POINT && it->kind <= CASE_UP_TO;
  }
  for (uint32_t i = 0; i < instr->successor_count; i++) {
    cases[i].first_argument = next;
    next += instr->successors[i]->argument_count;
  }
  if (next != instr->operand_count)
    import_refuse(importer, instr, "with operands that do not fit its cases");
  else if (instr->operands->type->kind != TYPE_INTEGER && !fir_is_box(instr->operands->type))
    import_refuse(importer, instr, "on a selector of this type");
}

static SignedBits case_number(Machine *machine, const Instr *instr, uint32_t index) {
  return bits_signed(machine_defined(machine, operand(machine, instr, index), "a branch on"),
                     instr->operands[index].type->width);
}

static bool case_matches(Machine *machine, const Instr *instr, const FirCase *it,
                         SignedBits selector) {
  switch (it->kind) {
  case CASE_VALUE: return selector == it->value;
  case CASE_POINT: return selector == case_number(machine, instr, it->first_bound);
  case CASE_FROM: return selector >= case_number(machine, instr, it->first_bound);
  case CASE_UP_TO: return selector <= case_number(machine, instr, it->first_bound);
  case CASE_BETWEEN:
    return selector >= case_number(machine, instr, it->first_bound) &&
           selector <= case_number(machine, instr, it->first_bound + 1);
  default: return false;
  }
}

// Takes the default when `chosen` is null.
static void take_case(Machine *machine, const Instr *instr, const FirCase *chosen) {
  const FirCase *cases = instr->data;
  for (uint32_t i = 0; !chosen && i < instr->successor_count; i++)
    if (cases[i].kind == CASE_DEFAULT)
      chosen = &cases[i];
  if (!chosen)
    machine_stop(machine, STOP_UB, "a selector that matches no case");
  machine_branch(machine, instr, (uint32_t)(chosen - cases), chosen->first_argument);
}

static void run_select_number(Machine *machine, const Instr *instr) {
  const FirCase *cases = instr->data, *chosen = NULL;
  SignedBits selector = instr->operands->type->kind == TYPE_INTEGER
                            ? case_number(machine, instr, 0)
                            : box_require(machine, instr->operands).rank;
  for (uint32_t i = 0; !chosen && i < instr->successor_count; i++)
    if (case_matches(machine, instr, &cases[i], selector))
      chosen = &cases[i];
  take_case(machine, instr, chosen);
}

// An exact type wins, and then the nearest ancestor.
static void run_select_type(Machine *machine, const Instr *instr) {
  const FirCase *cases = instr->data, *chosen = NULL;
  Box box = box_require(machine, instr->operands);
  const Global *type = derived_of_box(machine, &box);
  for (const FirCase *it = cases; it < cases + instr->successor_count; it++) {
    if (it->kind == CASE_TYPE && it->value == box.type_code && it->type_info == type) {
      chosen = it;
      break;
    }
    if (it->kind == CASE_CLASS && derived_extends(machine->program, type, it->type_info) &&
        (!chosen || derived_extends(machine->program, it->type_info, chosen->type_info)))
      chosen = it;
  }
  take_case(machine, instr, chosen);
}

const OpDef fir_control_ops[] = {
    {"fir.if", run_if, NULL, 0, 0},
    {"fir.do_loop", run_loop, NULL, DO_LOOP, TRAIT_LOOP},
    {"fir.iterate_while", run_loop, NULL, ITERATE_WHILE, TRAIT_LOOP},
    {"fir.do_concurrent", run_wrapper, NULL, 0, 0},
    {"fir.do_concurrent.loop", run_concurrent, import_concurrent, 0, TRAIT_LOOP | TRAIT_PARALLEL},
    {"fir.result", run_nothing, NULL, 0, 0},
    {"fir.select", run_select_number, import_select, 0, 0},
    {"fir.select_case", run_select_number, import_select, 0, 0},
    {"fir.select_rank", run_select_number, import_select, 0, 0},
    {"fir.select_type", run_select_type, import_select, 0, 0},
    {"fir.unreachable", run_unreachable, NULL, 0, 0},
    {0},
};
