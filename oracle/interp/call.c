#include "oracle/interp/call.h"

#include "oracle/interp/contract.h"
#include "oracle/interp/elementwise.h"
#include "oracle/interp/environment.h"
#include "oracle/interp/loan.h"
#include "oracle/interp/memory.h"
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

static void copy_by_value(Machine *machine, const Function *function, const Parameter *parameter,
                          Cell *argument) {
  if (parameter->pointee->kind == TYPE_UNSUPPORTED)
    machine_stop(machine, STOP_UNSUPPORTED, "the oracle lacks the type of a byval argument");
  const Instr *caller = machine->current;
  // An object with no site would pass for an input.
  machine->current = caller || !function->body.blocks ? caller : function->body.blocks->instrs;
  Cell copy =
      memory_allocate(machine, OBJECT_STACK, parameter->pointee, 1,
                      parameter->align ? parameter->align : parameter->pointee->align, TAINT_UNDEF);
  memory_move(machine, &copy, argument, parameter->pointee->stride);
  machine->current = caller;
  *argument = copy;
}

// Requires the callee's own copy of the argument.
static void receive(Machine *machine, const Function *function, const Parameter *parameter,
                    const Type *type, Cell *cells) {
  if (parameter->by_value)
    copy_by_value(machine, function, parameter, cells);
  parameter_apply(machine, parameter, type, cells, "a noundef argument that is");
}

// Watching a dummy argument is slow, and needless while nothing else leads to its object.
static bool may_have_other_name(const Machine *machine, const Block *entry, uint32_t argument) {
  uint32_t id = machine_cells(machine, &entry->arguments[argument])->object;
  for (uint32_t i = 0; i < entry->argument_count; i++) {
    const Cell *other = machine_cells(machine, &entry->arguments[i]);
    if (i != argument && entry->arguments[i].type->cells && other->taint == TAINT_ADDRESS &&
        other->object == id)
      return true;
  }
  return memory_object(machine, id)->kind == OBJECT_GLOBAL;
}

static void lend_arguments(Machine *machine, Scope *scope, const Block *entry,
                           const Contract *contract) {
  enum {
    LIMITS = PARAMETER_NO_READ | PARAMETER_NO_WRITE | PARAMETER_NO_CAPTURE | PARAMETER_NO_FREE |
             PARAMETER_NO_ALIAS
  };
  for (uint32_t i = 0; i < entry->argument_count; i++) {
    Cell *pointer = machine_cells(machine, &entry->arguments[i]);
    unsigned promises = contract_parameter(contract, i)->promises;
    if (!entry->arguments[i].type->cells || pointer->taint != TAINT_ADDRESS)
      continue;
    if ((promises & PARAMETER_DUMMY) && !machine->is_target &&
        may_have_other_name(machine, entry, i))
      promises |= PARAMETER_NO_ALIAS;
    if ((promises & LIMITS) || (contract->never & NEVER_ACCESSES))
      scope_lend(machine, scope, pointer, promises);
  }
}

static void require_returned(Machine *machine, const Block *entry, const Contract *contract,
                             const Cell *value) {
  for (uint32_t i = 0; i < entry->argument_count; i++) {
    const Cell *given = machine_cells(machine, &entry->arguments[i]);
    if ((contract_parameter(contract, i)->promises & PARAMETER_RETURNED) &&
        given->taint == value->taint && (!given->taint || given->taint == TAINT_ADDRESS) &&
        given->bits != value->bits) {
      machine_since(machine, 2);
      machine_stop(machine, STOP_UB, "a result that is not the argument marked `returned`");
    }
  }
}

static void require_return_allowed(Machine *machine, const Contract *contract) {
  if (contract->never & NEVER_RETURNS) {
    machine_since(machine, 2);
    machine_stop(machine, STOP_UB, "a return from a function that is marked noreturn");
  }
}

static void require_known(Machine *machine, const Function *function) {
  if (function->refusal)
    machine_stop(machine, STOP_UNSUPPORTED, "the oracle lacks the attribute %s of @%s",
                 function->refusal, function->name);
}

const Instr *call_run_body(Machine *machine, const Function *function, const Contract *contract) {
  require_known(machine, function);
  if (!contract)
    return machine_run_region(machine, &function->body);
  const Block *entry = function->body.blocks;
  uint64_t first_local = machine->next_address;
  for (uint32_t i = 0; i < entry->argument_count && i < contract->parameter_count; i++)
    receive(machine, function, &contract->parameters[i], entry->arguments[i].type,
            machine_cells(machine, &entry->arguments[i]));
  Scope scope;
  scope_open(machine, &scope, contract->never, NULL);
  scope.first_local = first_local;
  lend_arguments(machine, &scope, entry, contract);
  if (scope.first_loan == scope.end_loan && !contract->never)
    scope_close(machine, &scope);
  const Instr *terminator = machine_run_region(machine, &function->body);
  const Instr *caller = machine->current;
  machine->current = terminator;
  require_return_allowed(machine, contract);
  if (terminator->operand_count && terminator->operands->type->cells) {
    Cell *value = machine_cells(machine, terminator->operands);
    require_returned(machine, entry, contract, value);
    parameter_apply(machine, &contract->result, terminator->operands->type, value,
                    "a noundef result that is");
  }
  machine->current = caller;
  scope_close(machine, &scope);
  return terminator;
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

uint64_t variadic_align(const Type *type) {
  return type->align > type_word.size ? 2 * type_word.size : type_word.size;
}

// As they lie on a caller's stack. `frame` is the caller's.
static Cell pass_variadic(Machine *machine, const Cell *frame, const Contract *contract,
                          const Register *arguments, uint32_t first, uint32_t count) {
  Cell area = {0};
  // The first round only measures.
  for (int writes = false; writes <= true; writes++) {
    uint64_t size = 0;
    for (uint32_t i = first; i < count; i++) {
      const Parameter *parameter = contract_parameter(contract, i);
      const Type *type = parameter->by_value ? parameter->pointee : arguments[i].type;
      Cell place = pointer_offset(area, (int64_t)(size = round_up(size, variadic_align(type))));
      if (writes && parameter->by_value)
        memory_move(machine, &place, frame + arguments[i].cell, type->size);
      else if (writes)
        memory_store(machine, &place, type, 0, frame + arguments[i].cell);
      size += round_up(type->size, type_word.size);
    }
    if (!writes)
      area = memory_allocate(machine, OBJECT_STACK, NULL, size, 2 * type_word.size, TAINT_UNDEF);
  }
  machine_since(machine, count > first ? 2 : 1);
  return area;
}

Cell call_variadic_arguments(Machine *machine) {
  enum { MADE_UP_BYTES = 256 };
  if (!machine->variadic.taint)
    machine->variadic =
        memory_allocate(machine, OBJECT_INPUT, NULL, MADE_UP_BYTES, 2 * type_word.size, TAINT_NONE);
  return machine->variadic;
}

static void call_defined(Machine *machine, const Instr *call, const Function *callee,
                         const Contract *contract, const Register *arguments, uint32_t count) {
  const Block *entry = callee->body.blocks;
  uint32_t given = count;
  count = callee->is_variadic && count > entry->argument_count ? entry->argument_count : count;
  require_same_shapes(machine, arguments, count, entry->arguments, entry->argument_count);
  if (machine->distinct_arguments && !machine->is_target)
    require_distinct_buffers(machine, arguments, count);
  Activation activation = machine_open_frame(machine, callee);
  for (uint32_t i = 0; i < count; i++)
    cells_copy(machine_cells(machine, &entry->arguments[i]),
               activation.caller_frame + arguments[i].cell, arguments[i].type->cells);
  Cell variadic = machine->variadic;
  if (callee->is_variadic)
    machine->variadic =
        pass_variadic(machine, activation.caller_frame, contract, arguments, count, given);
  const Instr *terminator = call_run_body(machine, callee, contract);
  if (callee->is_variadic)
    machine->variadic = variadic;
  machine_close_frame(machine, &activation);
  require_same_shapes(machine, terminator->operands, terminator->operand_count, call->results,
                      call->result_count);
  for (uint32_t i = 0; i < call->result_count; i++)
    cells_copy(result(machine, call, i), activation.callee_frame + terminator->operands[i].cell,
               call->results[i].type->cells);
}

static void call_external(Machine *machine, const Instr *call, const Function *callee,
                          const Contract *contract, const Register *arguments, uint32_t count) {
  require_known(machine, callee);
  size_t slots = machine->stack_objects.count;
  StackUse stack_use = machine->stack_use;
  Value *values = machine_push(machine, count * sizeof *values);
  for (uint32_t i = 0; i < count; i++) {
    const Type *type = arguments[i].type;
    values[i] = (Value){type, machine_cells(machine, &arguments[i])};
    if (!contract || i >= contract->parameter_count)
      continue;
    Cell *copy = machine_push(machine, type->cells * sizeof *copy);
    cells_copy(copy, values[i].cells, type->cells);
    receive(machine, callee, &contract->parameters[i], type, copy);
    values[i].cells = copy;
  }
  environment_call(machine, call, callee, contract, values, count);
  memory_pop_stack(machine, slots);
  machine->stack_use = stack_use;
  if (contract)
    require_return_allowed(machine, contract);
  if (contract && call->result_count)
    parameter_apply(machine, &contract->result, call->results->type, result(machine, call, 0),
                    "a noundef result that is");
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

// Runs the row as a direct call would. One whose import reads the op's flags does without them.
static void call_row(Machine *machine, const Instr *call, const Function *callee) {
  Instr direct = *call;
  direct.operands++;
  direct.operand_count--;
  direct.row = callee->row;
  direct.variant = callee->row->variant;
  direct.flags = 0;
  bool is_computable = callee->row->import == import_float && direct.result_count &&
                       direct.results->type->format != REAL_OTHER;
  if (!call_fits_row(&direct, callee->row) || (callee->row->import && !is_computable))
    machine_stop(machine, STOP_UNSUPPORTED, "an indirect call of the library's @%s", callee->name);
  machine_since(machine, 2);
  callee->row->run(machine, &direct);
}

static void call_function(Machine *machine, const Instr *call, const Function *callee,
                          const Register *arguments) {
  uint32_t count = (uint32_t)call->immediate;
  Cell *stack_top = machine->stack_top;
  const Contract *contract = contract_join(
      machine, call->wrapping ? call->wrapping->promises.contract : NULL, callee->contract);
  if (callee->body.block_count)
    call_defined(machine, call, callee, contract, arguments, count);
  else if (callee->row && arguments != call->operands)
    call_row(machine, call, callee);
  else
    call_external(machine, call, callee, contract, arguments, count);
  machine->stack_top = stack_top;
}

void run_call(Machine *machine, const Instr *instr) {
  call_function(machine, instr, instr->data, instr->operands);
}

// A function that came from outside is an external one. Which one it is shows as a last argument.
static void call_input(Machine *machine, const Instr *call) {
  static const Function unknown = {.name = FUNCTION_FROM_OUTSIDE};
  uint32_t count = (uint32_t)call->immediate;
  Cell *stack_top = machine->stack_top;
  Register *values = machine_push(machine, (count + 1) * sizeof *values);
  for (uint32_t i = 0; i <= count; i++)
    values[i] = call->operands[(i + 1) % (count + 1)];
  machine_since(machine, 2);
  call_external(machine, call, &unknown, call->wrapping ? call->wrapping->promises.contract : NULL,
                values, count + 1);
  machine->stack_top = stack_top;
}

void run_indirect_call(Machine *machine, const Instr *instr) {
  const Cell *pointer = operand(machine, instr, 0);
  const Object *object = memory_object(machine, memory_require_object(machine, pointer));
  if (object->kind == OBJECT_INPUT) {
    call_input(machine, instr);
    return;
  }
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
  if (function && !function->addressed) // a run makes an object for each of these
    function->addressed = ++importer->program->addressed_count;
  if (function)
    return;
  instr->run = run_call;
  import_since(importer, 2);
  if (!(instr->data = import_find_alias(importer, symbol)))
    import_refuse(importer, instr, "with a symbol that it cannot find");
}

void run_global_address(Machine *machine, const Instr *instr) {
  *result(machine, instr, 0) = memory_global(machine, instr->data);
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
  } else {
    instr->traits |= TRAIT_DIRECT;
  }
}
