#include "oracle/interp/call.h"

#include "oracle/interp/memory.h"
#include "oracle/interp/observe.h"
#include "oracle/interp/view.h"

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

void call_require_defined(Machine *machine, const Register *value, const char *use) {
  const Cell *cells = machine_cells(machine, value);
  for (uint32_t i = 0; i < value->type->cells; i++)
    if (cells[i].taint == TAINT_UNDEF || cells[i].taint >= TAINT_DOUBTFUL)
      machine_stop_tainted(machine, cells[i].taint, use);
}

static void require_defined_arguments(Machine *machine, const Function *callee,
                                      const Register *arguments, uint32_t count) {
  for (uint32_t i = 0; i < count && i < callee->parameter_count; i++)
    if (callee->parameters[i].never_undefined)
      call_require_defined(machine, &arguments[i], "a noundef argument that is");
}

void call_copy_by_value(Machine *machine, const Function *function) {
  for (uint32_t i = 0; i < function->parameter_count; i++) {
    const Parameter *parameter = &function->parameters[i];
    if (!parameter->by_value)
      continue;
    if (parameter->pointee->kind == TYPE_UNSUPPORTED)
      machine_stop(machine, STOP_UNSUPPORTED, "the oracle lacks the type of a byval argument");
    Cell *argument = machine_cells(machine, &function->body.blocks->arguments[i]);
    const Instr *caller = machine->current;
    // An object with no site would pass for an input.
    machine->current = caller ? caller : function->body.blocks->instrs;
    Cell copy = memory_allocate(machine, OBJECT_STACK, parameter->pointee, 1,
                                parameter->align ? parameter->align : parameter->pointee->align,
                                TAINT_UNDEF);
    memory_move(machine, &copy, argument, parameter->pointee->stride);
    machine->current = caller;
    *argument = copy;
  }
}

void call_initialize_global(Machine *machine, const Global *global, const Cell *pointer) {
  machine_open_frame(machine, global->initializer);
  const Instr *terminator = machine_run_region(machine, &global->initializer->body);
  memory_store(machine, pointer, terminator->operands->type, 0, operand(machine, terminator, 0));
}

void call_initialize_from_attribute(Machine *machine, const Global *global, const Cell *pointer) {
  const Type *element = global->element;
  uint64_t count = global->count;
  // Element by element, so that the size of a register is no limit.
  while (element->kind == TYPE_ARRAY && !mlirAttributeIsAArray(global->value)) {
    count *= element->count;
    element = element->element;
  }
  Cell *cells = machine_scratch(machine, element->cells);
  Bytes *bytes = &memory_object(machine, pointer->object)->bytes;
  bool is_splat = element->cells == 1 && mlirAttributeIsADenseElements(global->value) &&
                  mlirDenseElementsAttrIsSplat(global->value);
  for (uint64_t i = 0; element->cells && i < count; i++) {
    if ((i == 0 || !is_splat) &&
        !attribute_value(global->value, i * element->cells, element, cells))
      machine_stop(machine, STOP_UNSUPPORTED, "the oracle cannot read this kind of initializer");
    bytes_write(bytes, i * element->stride, element, cells);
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
  call_copy_by_value(machine, callee);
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
  require_defined_arguments(machine, callee, arguments, count);
  if (callee->body.block_count)
    call_defined(machine, call, callee, arguments, count);
  else if (callee->row && arguments != call->operands)
    machine_stop(machine, STOP_UNSUPPORTED, "an indirect call of the library's @%s", callee->name);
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

void import_address(Importer *importer, Instr *instr, MlirAttribute symbol) {
  instr->run = run_global_address;
  if ((instr->data = import_find_global(importer, symbol)))
    return;
  Function *function = (Function *)import_find_function(importer, symbol);
  instr->run = run_function_address;
  instr->data = function;
  if (!function)
    import_refuse(importer, instr, "with a symbol that it cannot find");
  else if (!function->addressed) // every run makes an object for each of these, and for no other
    function->addressed = ++importer->program->addressed_count;
}

void run_global_address(Machine *machine, const Instr *instr) {
  *result(machine, instr, 0) = memory_global(machine, instr->data);
}

// Consumes the letters that describe the registers. Null when they do not.
static const char *match_types(const char *letters, const Register *registers, uint32_t count) {
  static const char by_kind[] = {[TYPE_INTEGER] = 'i', [TYPE_REAL] = 'f', [TYPE_POINTER] = 'p'};
  for (uint32_t i = 0; i < count && *letters != '*'; i++)
    if (!type_is_scalar(registers[i].type) || *letters++ != by_kind[registers[i].type->kind])
      return NULL;
  return letters + (*letters == '*');
}

static bool call_fits_row(const Instr *call, const OpDef *row) {
  const char *letters = strchr(row->name, '(');
  if (!letters)
    return true;
  letters = match_types(letters + 1, call->operands, call->operand_count);
  letters = letters && *letters == ')' ? match_types(letters + 1, call->results, call->result_count)
                                       : NULL;
  return letters && !*letters;
}

void import_call(Importer *importer, MlirOperation op, Instr *instr) {
  MlirAttribute name = ir_attr(op, "callee");
  bool is_indirect = mlirAttributeIsNull(name);
  instr->immediate = instr->operand_count - is_indirect;
  instr->run = is_indirect ? run_indirect_call : run_call;
  if (is_indirect)
    return;
  const Function *callee = instr->data = import_find_function(importer, name);
  if (!callee) {
    import_refuse(importer, instr, "with a callee that it cannot find");
  } else if (callee->row && call_fits_row(instr, callee->row)) {
    import_row(importer, instr, callee->row);
    if (callee->row->import)
      callee->row->import(importer, op, instr);
  }
}
