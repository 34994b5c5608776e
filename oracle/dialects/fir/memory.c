// FIR's allocations, accesses and globals. No access checks alignment: flang puts EQUIVALENCE and
// COMMON in arrays of bytes.
#include "oracle/dialects/fir/box.h"
#include "oracle/dialects/fir/function.h"
#include "oracle/interp/call.h"
#include "oracle/interp/contract.h"
#include "oracle/interp/elementwise.h"
#include "oracle/interp/environment.h"
#include "oracle/interp/inputs.h"

enum { HEAP_ALIGN = 16 };

// immediate: the number of units that the type states; each operand multiplies it.
static void import_allocation(Importer *importer, MlirOperation op, Instr *instr) {
  MlirType type = mlirTypeAttrGetValue(ir_attr(op, "in_type"));
  const Type *whole = type_import(importer->types, type);
  instr->data = whole;
  instr->immediate = 1;
  if (whole->kind != TYPE_UNSUPPORTED)
    return;
  FirEntity entity = fir_stored_entity(importer->types, type);
  instr->data = entity.unit;
  for (unsigned i = 0; i < entity.rank; i++)
    if (entity.extents[i] != DYNAMIC &&
        __builtin_mul_overflow(instr->immediate, entity.extents[i], &instr->immediate))
      instr->immediate = INT64_MAX;
  if (entity.unit->kind == TYPE_UNSUPPORTED || entity.has_open_rank)
    import_refuse(importer, instr, "of this type");
}

static void run_allocation(Machine *machine, const Instr *instr) {
  const Type *unit = instr->data;
  int64_t count = instr->immediate;
  for (uint32_t i = 0; i < instr->operand_count; i++) {
    int64_t factor = machine_integer(machine, &instr->operands[i], "an allocation whose size is");
    if (factor < 0)
      machine_stop(machine, STOP_UB, "an allocation of negative size");
    if (__builtin_mul_overflow(count, factor, &count))
      count = INT64_MAX;
  }
  *result(machine, instr, 0) =
      memory_allocate(machine, instr->variant, unit, (uint64_t)count,
                      instr->variant == OBJECT_HEAP ? HEAP_ALIGN : unit->align, TAINT_UNDEF);
}

static void run_freemem(Machine *machine, const Instr *instr) {
  const Cell *pointer = operand(machine, instr, 0);
  if (pointer->taint != TAINT_NONE || pointer->bits != 0)
    memory_release(machine, pointer);
}

// flags: the Variable.
void fir_import_declaration(Importer *importer, MlirOperation op, Instr *instr) {
  enum { IS_POINTER = 1, IS_REACHABLE = 2, IS_INPUT = 4 };
  static const Keyword keywords[] = {{"pointer", IS_POINTER},
                                     {"target", IS_REACHABLE},
                                     {"volatile", IS_REACHABLE},
                                     {"asynchronous", IS_REACHABLE},
                                     {"cray_pointee", IS_REACHABLE},
                                     {"intent_in", IS_INPUT},
                                     {0}};
  uint32_t stated = attribute_keywords(importer, ir_attr(op, "fortran_attrs"), keywords);
  instr->flags = (stated & IS_POINTER)     ? VARIABLE_POINTER
                 : (stated & IS_REACHABLE) ? VARIABLE_TARGET
                 : stated                  ? VARIABLE_INTENT_IN
                                           : VARIABLE_PLAIN;
}

// The first declaration is the variable's own. Later ones are dummy arguments and other names,
// which take nothing away from a TARGET or from what a pointer allocated.
void fir_declare_variable(Machine *machine, const Instr *instr) {
  const Cell *base = operand(machine, instr, 0);
  Object *object = memory_object(machine, base->taint == TAINT_ADDRESS ? base->object : 0);
  // Only an argument of the judged function is INTENT(IN) for the whole run.
  bool is_for_now =
      instr->flags == VARIABLE_INTENT_IN && (object->kind != OBJECT_INPUT || machine->depth > 1);
  if (object->variable == VARIABLE_UNDECLARED && object->kind != OBJECT_HEAP && !object->escaped)
    object->variable = is_for_now ? VARIABLE_PLAIN : (uint8_t)instr->flags;
}

static void run_declare(Machine *machine, const Instr *instr) {
  fir_declare_variable(machine, instr);
  run_identity(machine, instr);
}

enum { ACCESS_IS_VOLATILE = 1, ACCESS_IS_OF_OPEN_RANK = 2 };

// variant: the number of the operand that is the address.
static void import_access(Importer *importer, MlirOperation op, Instr *instr) {
  const Type *value = instr->result_count ? instr->results->type : instr->operands->type;
  if (shim_fir_type(instr->operands[instr->variant].type->source).is_volatile)
    instr->flags |= ACCESS_IS_VOLATILE;
  if (fir_is_box(value) && fir_entity(importer->types, value->source).has_open_rank)
    instr->flags |= ACCESS_IS_OF_OPEN_RANK;
  MlirAttribute tbaa = ir_attr(op, "tbaa");
  if (tbaa.ptr)
    contract_wrap(
        importer, instr,
        (Promises){NULL, contract_aliasing(importer, (ShimAliasing){.tbaa = tbaa}, false)});
}

static void run_load(Machine *machine, const Instr *instr) {
  const Cell *pointer = operand(machine, instr, 0);
  const Type *type = instr->results->type;
  if (instr->flags & ACCESS_IS_OF_OPEN_RANK) {
    Box box = box_load(machine, pointer);
    box_encode(type, &box, result(machine, instr, 0));
  } else {
    memory_load(machine, pointer, type, 0, result(machine, instr, 0));
  }
  if (instr->flags & ACCESS_IS_VOLATILE) {
    observe_effect(machine, "a volatile load", &(Value){type, result(machine, instr, 0)}, 1);
    environment_read_device(machine, pointer, type, result(machine, instr, 0));
  }
}

static void run_store(Machine *machine, const Instr *instr) {
  const Cell *pointer = operand(machine, instr, 1);
  Value value = {instr->operands->type, operand(machine, instr, 0)};
  if (instr->flags & ACCESS_IS_OF_OPEN_RANK) {
    Box box = box_require(machine, instr->operands);
    box_store(machine, pointer, &box);
  } else {
    memory_store(machine, pointer, value.type, 0, value.cells);
  }
  if (instr->flags & ACCESS_IS_VOLATILE)
    observe_effect(machine, "a volatile store", &value, 1);
}

static void import_copy(Importer *importer, MlirOperation op, Instr *instr) {
  const Type *type =
      type_import(importer->types, shim_fir_type(instr->operands->type->source).element);
  instr->immediate = (int64_t)type->size;
  instr->flags = attribute_present(op, "no_overlap");
  if (type->kind == TYPE_UNSUPPORTED)
    import_refuse(importer, instr, "of this type");
}

static void run_copy(Machine *machine, const Instr *instr) {
  const Cell *from = operand(machine, instr, 0), *to = operand(machine, instr, 1);
  Bits distance = from->bits > to->bits ? from->bits - to->bits : to->bits - from->bits;
  memory_move(machine, to, from, (uint64_t)instr->immediate);
  // It becomes a memcpy, which allows equal ranges.
  if (instr->flags && distance != 0 && distance < (uint64_t)instr->immediate)
    machine_stop(machine, STOP_UB, "a copy between ranges that overlap");
}

static void import_address_of(Importer *importer, MlirOperation op, Instr *instr) {
  import_address(importer, instr, ir_attr(op, "symbol"));
}

// The op that makes the whole initial value; null when the region is empty.
static MlirOperation value_maker(MlirOperation global) {
  MlirBlock body = mlirRegionGetFirstBlock(mlirOperationGetRegion(global, 0));
  MlirOperation end = mlirBlockIsNull(body) ? (MlirOperation){0} : mlirBlockGetTerminator(body);
  if (mlirOperationIsNull(end) || mlirOperationGetNumOperands(end) != 1 ||
      !mlirValueIsAOpResult(mlirOperationGetOperand(end, 0)))
    return (MlirOperation){0};
  return mlirOpResultGetOwner(mlirOperationGetOperand(end, 0));
}

static void import_global(Importer *importer, MlirOperation op, Instr *instr) {
  (void)instr;
  Global *global = import_declare_global(importer, op);
  global->element = attribute_type(importer, op, "type");
  global->count = 1;
  global->align = (uint64_t)attribute_integer(op, "alignment", (int64_t)global->element->align);
  MlirAttribute linkage = ir_attr(op, "linkName");
  global->is_public &=
      mlirAttributeIsNull(linkage) || !ir_ref_is(mlirStringAttrGetValue(linkage), "internal");
  global->is_unaliased = !attribute_present(op, "target");
  global->value = ir_attr(op, "initVal");
  MlirOperation maker = value_maker(op);
  // These two need no register, so an array of any size can have them.
  if (!mlirOperationIsNull(maker) && ir_op_is(maker, "fir.zero_bits"))
    return;
  if (!mlirOperationIsNull(maker) && ir_op_is(maker, "fir.undefined")) {
    global->fill = TAINT_UNDEF;
  } else if (!mlirAttributeIsNull(global->value) && !mlirAttributeIsAUnit(global->value)) {
    global->initialize = call_initialize_from_attribute;
  } else {
    global->initializer = import_initializer(importer, op);
    global->initialize = global->initializer ? call_initialize_global : input_initialize_global;
  }
}

const OpDef fir_memory_ops[] = {
    {"fir.alloca", run_allocation, import_allocation, OBJECT_STACK, TRAIT_STACK},
    {"fir.allocmem", run_allocation, import_allocation, OBJECT_HEAP, TRAIT_HEAP},
    {"fir.freemem", run_freemem, NULL, 0, TRAIT_HEAP},
    {"fir.declare", run_declare, fir_import_declaration, 0, 0},
    {"fir.volatile_cast", run_identity, NULL, 0, 0},
    {"fir.load", run_load, import_access, 0, TRAIT_READS},
    {"fir.store", run_store, import_access, 1, TRAIT_STORES},
    {"fir.save_result", run_store, import_access, 1, TRAIT_STORES},
    {"fir.copy", run_copy, import_copy, 0, TRAIT_READS | TRAIT_WRITES},
    {"fir.prefetch", run_nothing, NULL, 0, TRAIT_INERT},
    {"fir.global", NULL, import_global, 0, TRAIT_SYMBOL},
    {"fir.has_value", run_nothing, NULL, 0, 0},
    {"fir.address_of", run_global_address, import_address_of, 0, 0},
    {0},
};
