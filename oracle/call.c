#include "oracle/call.h"

#include "oracle/memory.h"
#include "oracle/observe.h"
#include "oracle/view.h"

static void require_same_shapes(Machine *machine, const Register *given, uint32_t given_count,
                                const Register *wanted, uint32_t wanted_count) {
  bool same = given_count == wanted_count;
  for (uint32_t i = 0; same && i < given_count; i++)
    same = given[i].type == wanted[i].type || (given[i].type->cells == wanted[i].type->cells &&
                                               given[i].type->kind == wanted[i].type->kind &&
                                               given[i].type->width == wanted[i].type->width);
  if (!same)
    machine_stop(machine, STOP_UB, "a call whose type is not its callee's");
}

static void require_distinct_buffers(Machine *machine, const Register *arguments, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    const Cell *base = machine_cells(machine, &arguments[i]);
    if (arguments[i].type->kind != TYPE_MEMREF || base->taint != TAINT_ADDRESS ||
        memory_object(machine, base->object)->read_only)
      continue;
    for (uint32_t j = 0; j < i; j++)
      if (arguments[j].type->kind == TYPE_MEMREF &&
          machine_cells(machine, &arguments[j])->object == base->object)
        machine_stop(machine, STOP_UB,
                     "two arguments share a buffer, and the passes assume that none do");
  }
}

static void call_defined(Machine *machine, const Instr *call, const Function *callee,
                         const Register *arguments, uint32_t count) {
  const Block *entry = callee->body.blocks;
  require_same_shapes(machine, arguments, count, entry->arguments, entry->argument_count);
  if (machine->distinct_arguments && !machine->is_target)
    require_distinct_buffers(machine, arguments, count);
  Activation activation = machine_open_frame(machine, callee);
  for (uint32_t i = 0; i < count; i++)
    cells_copy(machine_cells(machine, &entry->arguments[i]),
               activation.caller_frame + arguments[i].cell, arguments[i].type->cells);
  const Instr *terminator = machine_run_region(machine, &callee->body);
  machine_close_frame(machine, &activation);
  require_same_shapes(machine, terminator->operands, terminator->operand_count, call->results,
                      call->result_count);
  for (uint32_t i = 0; i < call->result_count; i++)
    cells_copy(result(machine, call, i), activation.callee_frame + terminator->operands[i].cell,
               call->results[i].type->cells);
}

static void call_function(Machine *machine, const Instr *call, const Function *callee,
                          const Register *arguments) {
  uint32_t count = (uint32_t)call->immediate;
  if (callee->body.block_count)
    call_defined(machine, call, callee, arguments, count);
  else
    observe_call(machine, call, callee, arguments, count);
}

void run_call(Machine *machine, const Instr *instr) {
  call_function(machine, instr, instr->data, instr->operands);
}

void run_indirect_call(Machine *machine, const Instr *instr) {
  const Cell *pointer = operand(machine, instr, 0);
  const Object *object = memory_object(machine, memory_require_object(machine, pointer));
  if (object->kind == OBJECT_INPUT)
    machine_stop(machine, STOP_UNSUPPORTED, "a call of a function that is an input");
  if (object->kind != OBJECT_FUNCTION || pointer->bits != object->address)
    machine_stop(machine, STOP_UB, "a call of something that is not a function");
  call_function(machine, instr, machine->program->functions[object->index], instr->operands + 1);
}

void run_function_address(Machine *machine, const Instr *instr) {
  *result(machine, instr, 0) = memory_function(machine, instr->data);
}

void run_global_address(Machine *machine, const Instr *instr) {
  *result(machine, instr, 0) = memory_global(machine, instr->data);
}

void import_call(Importer *importer, MlirOperation op, Instr *instr) {
  MlirAttribute callee = ir_attr(op, "callee");
  bool is_indirect = mlirAttributeIsNull(callee);
  instr->immediate = instr->operand_count - is_indirect;
  instr->run = is_indirect ? run_indirect_call : run_call;
  if (!is_indirect && !(instr->data = import_find_function(importer, callee)))
    import_refuse(importer, instr, "with a callee that it cannot find");
}
