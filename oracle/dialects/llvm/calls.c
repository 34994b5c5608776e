// The LLVM dialect's calls, aliases and variadic arguments.
#include "oracle/interp/call.h"
#include "oracle/interp/contract.h"
#include "oracle/interp/elementwise.h"
#include "oracle/interp/memory.h"

static void import_llvm_call(Importer *importer, MlirOperation op, Instr *instr) {
  import_call(importer, op, instr);
  MlirAttribute bundles = ir_attr(op, "op_bundle_sizes");
  if (!mlirAttributeIsNull(bundles) && mlirDenseArrayGetNumElements(bundles))
    import_refuse(importer, instr, "with operand bundles");
  import_promises(importer, op, instr);
}

// No callee unwinds.
static void run_invoke(Machine *machine, const Instr *instr) {
  const Instr *call = instr->data;
  call->run(machine, call);
  machine_branch(machine, instr, 0, call->operand_count);
}

static void import_invoke(Importer *importer, MlirOperation op, Instr *instr) {
  Instr *call = arena_copy(importer->arena, instr, sizeof *instr);
  call->operand_count =
      (uint32_t)mlirDenseI32ArrayGetElement(ir_attr(op, "operandSegmentSizes"), 0);
  call->traits &= ~TRAIT_INVOKE;
  call->successor_count = 0;
  import_llvm_call(importer, op, call);
  instr->data = call;
  instr->traits |= call->traits & TRAIT_MEMORY;
}

static void import_alias(Importer *importer, MlirOperation op, Instr *instr) {
  (void)instr;
  MlirBlock body = mlirRegionGetFirstBlock(mlirOperationGetRegion(op, 0));
  MlirValue value = mlirOperationGetOperand(mlirBlockGetTerminator(body), 0);
  bool is_plain =
      mlirValueIsAOpResult(value) && ir_op_is(mlirOpResultGetOwner(value), "llvm.mlir.addressof");
  import_declare_alias(importer, op,
                       is_plain ? ir_attr(mlirOpResultGetOwner(value), "global_name")
                                : (MlirAttribute){0});
}

// clang reads a va_list's fields itself, so they are as the target has them. The list's size tells
// which target that is. All say that the registers are used up, and lead to the caller's stack.
typedef struct {
  uint64_t size, next; // the offset of the pointer to the next argument
  uint32_t start[2];   // its first two words, unless that pointer is there
} ListLayout;

static ListLayout list_layout(Machine *machine, const Cell *list) {
  enum { X86_64 = 24, AARCH64 = 32, INTEGER_REGISTERS = 48, ALL_REGISTERS = 176 };
  const Object *object = memory_object(machine, memory_require_object(machine, list));
  uint64_t room = object->size - ((uint64_t)list->bits - object->address);
  if (machine->program->layout->big_endian || room < type_word.size)
    machine_stop(machine, STOP_UNSUPPORTED, "a va_list of a target that the oracle lacks");
  if (room >= X86_64 && room != AARCH64)
    return (ListLayout){X86_64, type_word.size, {INTEGER_REGISTERS, ALL_REGISTERS}};
  return (ListLayout){.size = room == AARCH64 ? AARCH64 : type_word.size};
}

static void run_va_start(Machine *machine, const Instr *instr) {
  const Cell *list = operand(machine, instr, 0);
  ListLayout layout = list_layout(machine, list);
  Cell start = cell_of((uint64_t)layout.start[1] << 32 | layout.start[0]);
  Cell next = pointer_offset(*list, (int64_t)layout.next), first = call_variadic_arguments(machine);
  memory_fill(machine, list, 0, &(Cell){0}, layout.size);
  memory_store(machine, list, &type_word, 0, &start);
  memory_store(machine, &next, &type_word, 0, &first);
}

static void run_va_copy(Machine *machine, const Instr *instr) {
  const Cell *from = operand(machine, instr, 1);
  memory_move(machine, operand(machine, instr, 0), from, list_layout(machine, from).size);
}

static void run_va_arg(Machine *machine, const Instr *instr) {
  const Type *type = instr->results->type;
  const Cell *list = operand(machine, instr, 0);
  Cell place = pointer_offset(*list, (int64_t)list_layout(machine, list).next), next;
  memory_load(machine, &place, &type_word, 0, &next);
  next.bits = round_up((uint64_t)next.bits, variadic_align(type));
  memory_load(machine, &next, type, 0, result(machine, instr, 0));
  next = pointer_offset(next, (int64_t)round_up(type->size, type_word.size));
  memory_store(machine, &place, &type_word, 0, &next);
}

const OpDef llvm_calls_ops[] = {
    {"llvm.call", run_call, import_llvm_call, 0, TRAIT_CALL},
    {"llvm.invoke", run_invoke, import_invoke, 0, TRAIT_CALL | TRAIT_INVOKE | SINCE(2)},
    {"llvm.mlir.alias", NULL, import_alias, 0, TRAIT_SYMBOL},
    {"llvm.intr.vastart", run_va_start, NULL, 0, SINCE(2)},
    {"llvm.intr.vacopy", run_va_copy, NULL, 0, SINCE(2)},
    {"llvm.intr.vaend", run_nothing, NULL, 0, SINCE(2)},
    {"llvm.va_arg", run_va_arg, NULL, 0, SINCE(2)},
    {0},
};
