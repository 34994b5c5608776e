#include "oracle/interp/control.h"
#include "oracle/interp/elementwise.h"

static void import_for(Importer *importer, MlirOperation op, Instr *instr) {
  (void)importer;
  instr->variant = attribute_present(op, "unsignedCmp") ? UNSIGNED : SIGNED;
}

static void run_for(Machine *machine, const Instr *instr) {
  const Register *arguments = instr->regions->blocks->arguments;
  unsigned width = arguments->type->width;
  // Flipping the sign bit turns signed order into unsigned order.
  Bits bias = instr->variant == SIGNED ? bits_sign(width) : 0;
  Bits position =
      machine_defined(machine, operand(machine, instr, 0), "a loop bound that is") ^ bias;
  Bits end = machine_defined(machine, operand(machine, instr, 1), "a loop bound that is") ^ bias;
  Bits step = machine_defined(machine, operand(machine, instr, 2), "a loop step that is");
  if (step == 0 || (step & bias))
    machine_stop(machine, STOP_UB, "a loop step that is not positive");
  machine_note_span(machine, position < end ? (uint64_t)(end - position) : 0);
  const Register *carried = instr->operands + 3;
  for (; position < end; position += step) {
    machine_assign(machine, arguments + 1, carried, instr->result_count);
    *machine_cells(machine, arguments) = cell_of(position ^ bias);
    carried = machine_run_scope(machine, instr->regions)->operands;
    // The lowered loop would wrap around and go on, while the folders count its trips.
    if (step > bits_mask(width) - position)
      machine_stop(machine, STOP_UNSUPPORTED, "an induction variable that overflows");
  }
  machine_assign(machine, instr->results, carried, instr->result_count);
}

static void run_while(Machine *machine, const Instr *instr) {
  const Block *before = instr->regions[0].blocks, *after = instr->regions[1].blocks;
  const Register *carried = instr->operands;
  for (;;) {
    machine_assign(machine, before->arguments, carried, before->argument_count);
    const Instr *condition = machine_run_region(machine, &instr->regions[0]);
    bool go_on = machine_defined(machine, operand(machine, condition, 0), "a branch on");
    machine_assign(machine, go_on ? after->arguments : instr->results, condition->operands + 1,
                   instr->result_count);
    if (!go_on)
      return;
    carried = machine_run_region(machine, &instr->regions[1])->operands;
  }
}

static void run_execute_region(Machine *machine, const Instr *instr) {
  control_run_for_results(machine, instr, 0);
}

static void import_index_switch(Importer *importer, MlirOperation op, Instr *instr) {
  instr->data = attribute_integers(importer->arena, ir_attr(op, "cases")).items;
}

// Region 0 is the default.
static void run_index_switch(Machine *machine, const Instr *instr) {
  const int64_t *cases = instr->data;
  int64_t flag = machine_integer(machine, instr->operands, "a branch on");
  uint32_t region = instr->region_count - 1;
  while (region > 0 && cases[region - 1] != flag)
    region--;
  control_run_for_results(machine, instr, region);
}

static void import_parallel(Importer *importer, MlirOperation op, Instr *instr) {
  (void)op;
  if (instr->regions->blocks->argument_count > MAX_RANK)
    import_refuse(importer, instr, "with more than %d dimensions", MAX_RANK);
}

// The loop's results hold the running reductions.
static void reduce_iteration(Machine *machine, const Instr *loop, const Instr *reduce) {
  for (uint32_t i = 0; i < loop->result_count; i++) {
    const Region *combiner = &reduce->regions[i];
    machine_assign(machine, &combiner->blocks->arguments[0], &loop->results[i], 1);
    machine_assign(machine, &combiner->blocks->arguments[1], &reduce->operands[i], 1);
    machine_assign(machine, &loop->results[i], machine_run_region(machine, combiner)->operands, 1);
  }
}

static void run_parallel(Machine *machine, const Instr *instr) {
  IterationSpace space = {.rank = instr->regions->blocks->argument_count};
  const Register *next = instr->operands;
  int64_t *lists[] = {space.lower, space.upper, space.step};
  for (size_t list = 0; list < COUNT_OF(lists); list++)
    for (unsigned i = 0; i < space.rank; i++)
      lists[list][i] = machine_integer(machine, next++, "a loop bound that is");
  machine_assign(machine, instr->results, next, instr->result_count);
  control_run_parallel(machine, instr, &space, reduce_iteration);
  const Block *body = instr->regions->blocks;
  bool is_empty = false;
  for (unsigned i = 0; i < space.rank; i++)
    is_empty |= space.lower[i] >= space.upper[i];
  for (uint32_t i = 0; !is_empty && i < instr->result_count; i++)
    if (!control_ignores_order(body->instrs[body->instr_count - 1].regions[i].blocks))
      control_depend_on_order(machine, instr->results[i].type, result(machine, instr, i));
}

static void import_forall(Importer *importer, MlirOperation op, Instr *instr) {
  static const char *const names[] = {"staticLowerBound", "staticUpperBound", "staticStep"};
  IntegerList *lists = ARENA_NEW(importer->arena, IntegerList, COUNT_OF(names));
  for (size_t i = 0; i < COUNT_OF(names); i++)
    lists[i] = attribute_integers(importer->arena, ir_attr(op, names[i]));
  instr->data = lists;
  import_parallel(importer, op, instr);
}

static void run_forall(Machine *machine, const Instr *instr) {
  const IntegerList *stated = instr->data;
  IterationSpace space = {.rank = stated->count};
  const Register *next = instr->operands;
  int64_t *lists[] = {space.lower, space.upper, space.step};
  for (size_t list = 0; list < COUNT_OF(lists); list++)
    for (unsigned i = 0; i < space.rank; i++)
      lists[list][i] = stated[list].items[i] == DYNAMIC
                           ? machine_integer(machine, next++, "a loop bound that is")
                           : stated[list].items[i];
  control_run_parallel(machine, instr, &space, reduce_iteration);
}

const OpDef scf_ops[] = {
    {"scf.for", run_for, import_for, 0, TRAIT_LOOP},
    {"scf.while", run_while, NULL, 0, TRAIT_LOOP | TRAIT_UNCOUNTED},
    {"scf.parallel", run_parallel, import_parallel, 0, TRAIT_LOOP | TRAIT_PARALLEL},
    {"scf.forall", run_forall, import_forall, 0, TRAIT_LOOP | TRAIT_PARALLEL},
    {"scf.if", run_if, NULL, 0, 0},
    {"scf.index_switch", run_index_switch, import_index_switch, 0, 0},
    {"scf.execute_region", run_execute_region, NULL, 0, 0},
    {"scf.yield", run_nothing, NULL, 0, 0},
    {"scf.condition", run_nothing, NULL, 0, 0},
    {"scf.reduce", run_nothing, NULL, 0, 0},
    {"scf.reduce.return", run_nothing, NULL, 0, 0},
    {"scf.forall.in_parallel", run_nothing, NULL, 0, 0},
    {0},
};
