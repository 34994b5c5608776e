// The LLVM dialect's symbols, control flow and ops on values.
#include "oracle/interp/call.h"
#include "oracle/interp/contract.h"
#include "oracle/interp/control.h"
#include "oracle/interp/elementwise.h"
#include "oracle/interp/inputs.h"
#include "oracle/interp/memory.h"
#include "support/shim_llvm.h"

#include <inttypes.h>

static bool has_local_linkage(Importer *importer, MlirOperation op) {
  static const Keyword local[] = {{"internal", 1}, {"private", 1}, {0}};
  return attribute_keywords(importer, ir_attr(op, "linkage"), local);
}

// The flags that every float op of the function has.
static void import_function_math(MlirOperation op, Function *function) {
  static const Keyword flags[] = {{"no_nans_fp_math", FAST_NNAN},
                                  {"no_infs_fp_math", FAST_NINF},
                                  {"no_signed_zeros_fp_math", FAST_NSZ},
                                  {0}};
  static const char *const modes[] = {"denormal_fp_math", "denormal_fp_math_f32"};
  for (const Keyword *flag = flags; flag->word; flag++)
    function->math |= attribute_is_set(op, flag->word) ? flag->value : 0;
  MlirAttribute fusion = ir_attr(op, "fp_contract");
  if (fusion.ptr && ir_ref_is(mlirStringAttrGetValue(fusion), "fast"))
    function->math |= FAST_CONTRACT;
  for (size_t i = 0; i < COUNT_OF(modes); i++) {
    MlirAttribute mode = ir_attr(op, modes[i]);
    if (mode.ptr && !ir_ref_is(mlirStringAttrGetValue(mode), "ieee") &&
        !ir_ref_is(mlirStringAttrGetValue(mode), "ieee,ieee"))
      function->refusal = modes[i];
  }
}

static void import_function(Importer *importer, MlirOperation op, Instr *instr) {
  (void)instr;
  Function *function = import_declare_function(importer, op);
  function->is_public &= !has_local_linkage(importer, op);
  function->is_variadic = shim_llvm_is_variadic(function->signature);
  contract_import_function(importer, op, function);
  if (!mlirBlockIsNull(mlirRegionGetFirstBlock(mlirOperationGetRegion(op, 0))))
    import_function_math(op, function);
}

// Whether the initializer returns one op of this name, which can then be of any size.
static bool is_initialized_by(MlirOperation global, const char *name) {
  MlirBlock block = mlirRegionGetFirstBlock(mlirOperationGetRegion(global, 0));
  if (mlirBlockIsNull(block))
    return false;
  MlirValue value = mlirOperationGetOperand(mlirBlockGetTerminator(block), 0);
  return mlirValueIsAOpResult(value) && ir_op_is(mlirOpResultGetOwner(value), name);
}

static bool is_zero_attribute(MlirAttribute value) {
  return !mlirAttributeIsNull(value) &&
         mlirAttributeEqual(
             value, mlirAttributeParseGet(mlirAttributeGetContext(value), ir_ref("#llvm.zero")));
}

static void import_global(Importer *importer, MlirOperation op, Instr *instr) {
  (void)instr;
  Global *global = import_declare_global(importer, op);
  global->is_public &= !has_local_linkage(importer, op);
  global->element = attribute_type(importer, op, "global_type");
  global->count = 1;
  global->align = (uint64_t)attribute_integer(op, "alignment", (int64_t)global->element->align);
  global->value = ir_attr(op, "value");
  bool is_zero = is_initialized_by(op, "llvm.mlir.zero") || is_zero_attribute(global->value);
  global->fill = is_zero ? TAINT_NONE : TAINT_UNDEF;
  if (attribute_is_set(op, "externally_initialized")) {
    global->fill = TAINT_NONE;
    global->initialize = input_initialize_global;
  }
  if (global->fill == TAINT_NONE || is_initialized_by(op, "llvm.mlir.undef"))
    return;
  global->initializer = import_initializer(importer, op);
  if (!mlirAttributeIsNull(global->value))
    global->initialize = call_initialize_from_attribute;
  else if (global->initializer)
    global->initialize = call_initialize_global;
  else if (!has_local_linkage(importer, op))
    global->initialize = input_initialize_global;
}

static void import_constructors(Importer *importer, MlirOperation op, Instr *instr) {
  (void)op;
  (void)instr;
  importer->program->notice = "global constructors are not run";
}

static void import_address_of(Importer *importer, MlirOperation op, Instr *instr) {
  import_address(importer, instr, ir_attr(op, "global_name"));
}

// That the accesses of a loop's iterations are independent is a promise which is not checked.
static void import_branch(Importer *importer, MlirOperation op, Instr *instr) {
  MlirAttribute annotation = ir_attr(op, "loop_annotation");
  if (annotation.ptr && shim_llvm_has_parallel_accesses(annotation))
    import_refuse(importer, instr, "with parallelAccesses");
}

static void import_to_pointer(Importer *importer, MlirOperation op, Instr *instr) {
  contract_wrap(
      importer, instr,
      (Promises){contract_of_dereferenceable(importer, ir_attr(op, "dereferenceable")), NULL});
}

static void import_overflow(Importer *importer, MlirOperation op, Instr *instr) {
  (void)importer;
  unsigned flags = shim_llvm_overflow_flags(op);
  instr->flags = ((flags & SHIM_NSW) ? INT_NSW : 0) | ((flags & SHIM_NUW) ? INT_NUW : 0);
}

static void import_disjoint(Importer *importer, MlirOperation op, Instr *instr) {
  (void)importer;
  instr->flags = attribute_is_set(op, "isDisjoint") ? INT_DISJOINT : 0;
}

static void import_non_negative(Importer *importer, MlirOperation op, Instr *instr) {
  if (instr->run == run_integer_to_float)
    import_float(importer, op, instr);
  instr->flags = attribute_is_set(op, "nonNeg") ? INT_NON_NEGATIVE : 0;
}

static void run_invalid(Machine *machine, const Instr *instr) {
  machine_stop(machine, STOP_UB, "%s", (const char *)instr->data);
}

// MLIR's verifier does not compare the sizes; LLVM's does, much later.
static void import_bitcast(Importer *importer, MlirOperation op, Instr *instr) {
  (void)op;
  const Type *from = instr->operands->type, *to = instr->results->type;
  if (from->width && to->width && bytes_bit_count(from) == bytes_bit_count(to))
    return;
  instr->run = run_invalid;
  instr->data = importer->program->broken_rule =
      from->width && to->width
          ? arena_printf(importer->arena,
                         "a bitcast between different sizes: %" PRIu64 " bits to %" PRIu64,
                         bytes_bit_count(from), bytes_bit_count(to))
          : "a bitcast of an aggregate";
}

// Nor does it check that a trunc narrows.
static void import_truncation(Importer *importer, MlirOperation op, Instr *instr) {
  unsigned from = instr->operands->type->width, to = instr->results->type->width;
  import_overflow(importer, op, instr);
  if (!from || from > to)
    return;
  instr->run = run_invalid;
  instr->data = importer->program->broken_rule =
      arena_printf(importer->arena, "a trunc that does not narrow: %u bits to %u", from, to);
}

// Every address space reaches the same memory here. What null becomes is the target's business.
static void run_address_space_cast(Machine *machine, const Instr *instr) {
  const Type *type = instr->results->type;
  for (uint32_t i = 0; i < type->cells; i++) {
    Cell cell = operand(machine, instr, 0)[i];
    if (cell.taint != TAINT_ADDRESS)
      cell = integer_resize(&cell, instr->operands->type->width, type->width, false, 0);
    result(machine, instr, 0)[i] = cell;
  }
}

static void run_freeze(Machine *machine, const Instr *instr) {
  for (uint32_t i = 0; i < instr->results->type->cells; i++) {
    Cell cell = operand(machine, instr, 0)[i];
    if (cell.taint >= TAINT_UNDEF && !cell_is_frozen(&cell)) {
      bool is_number = type_of_cell(instr->results->type, i)->kind == TYPE_INTEGER;
      // Each freeze of the same operand may choose anew.
      if (is_number && (cell.taint == TAINT_UNDEF || cell.taint == TAINT_POISON))
        cell.bits ^= machine->freezes & cell.unknown;
      cell.freeze = is_number ? ++machine->freezes : 0;
      cell.taint = TAINT_UNSPECIFIED;
    }
    result(machine, instr, 0)[i] = cell;
  }
}

static void run_llvm_select(Machine *machine, const Instr *instr) {
  run_select(machine, instr);
  const Type *type = instr->results->type;
  for (uint32_t i = 0; instr->flags && type->format != REAL_OTHER && i < type->cells; i++) {
    Cell *cell = &result(machine, instr, 0)[i];
    // Comparing the value with itself applies the op's fast-math flags.
    Taint taint = floating_compare(machine, 0, instr->flags, type->format, cell, cell).taint;
    if (taint >= TAINT_DOUBTFUL)
      *cell = cell_smeared(cell->bits, taint, type->width);
  }
}

static void import_select(Importer *importer, MlirOperation op, Instr *instr) {
  if (instr->results->type->format != REAL_OTHER)
    import_float(importer, op, instr);
}

static void import_position(Importer *importer, MlirOperation op, Instr *instr) {
  IntegerList position = attribute_integers(importer->arena, ir_attr(op, "position"));
  const Type *type = instr->operands->type;
  for (uint32_t i = 0; i < position.count; i++) {
    int64_t index = position.items[i];
    instr->immediate += type->fields ? type->fields[index].cell : index * type->element->cells;
    type = type->fields ? type->fields[index].type : type->element;
  }
}

static void run_extract_value(Machine *machine, const Instr *instr) {
  cells_copy(result(machine, instr, 0), operand(machine, instr, 0) + instr->immediate,
             instr->results->type->cells);
}

static void run_insert_value(Machine *machine, const Instr *instr) {
  machine_assign(machine, instr->results, instr->operands, 1);
  cells_copy(result(machine, instr, 0) + instr->immediate, operand(machine, instr, 1),
             instr->operands[1].type->cells);
}

// The lane number is the last operand. When it picks no lane, fills the result and returns false.
static bool picks_lane(Machine *machine, const Instr *instr, uint32_t *lane) {
  const Cell *index = operand(machine, instr, instr->operand_count - 1);
  if (index->taint && index->taint != TAINT_POISON)
    machine_stop(machine, STOP_UNSUPPORTED, "a lane number that is unspecified");
  *lane = (uint32_t)index->bits;
  if (!index->taint && index->bits < instr->operands->type->cells)
    return true;
  machine_fill_results(machine, instr, TAINT_POISON);
  return false;
}

static void run_extract_element(Machine *machine, const Instr *instr) {
  uint32_t lane;
  if (picks_lane(machine, instr, &lane))
    *result(machine, instr, 0) = operand(machine, instr, 0)[lane];
}

static void run_insert_element(Machine *machine, const Instr *instr) {
  uint32_t lane;
  if (!picks_lane(machine, instr, &lane))
    return;
  machine_assign(machine, instr->results, instr->operands, 1);
  result(machine, instr, 0)[lane] = *operand(machine, instr, 1);
}

const OpDef llvm_ops[] = {
    {"llvm.func", NULL, import_function, 0, TRAIT_SYMBOL},
    {"llvm.mlir.global", NULL, import_global, 0, TRAIT_SYMBOL},
    {"llvm.mlir.global_ctors", NULL, import_constructors, 0, TRAIT_SYMBOL},
    {"llvm.mlir.addressof", run_global_address, import_address_of, 0, 0},
    {"llvm.mlir.constant", run_constant, import_constant, 0, 0},
    {"llvm.mlir.undef", run_unknown, NULL, TAINT_UNDEF, 0},
    {"llvm.mlir.poison", run_unknown, NULL, TAINT_POISON, 0},
    {"llvm.mlir.zero", run_zero, NULL, 0, 0},
    {"llvm.return", run_nothing, NULL, 0, 0},
    {"llvm.br", run_branch, import_branch, 0, 0},
    {"llvm.cond_br", run_conditional_branch, import_branch, 0, 0},
    {"llvm.switch", run_switch, import_switch, 0, 0},
    {"llvm.unreachable", run_unreachable, NULL, 0, 0},
    {"llvm.select", run_llvm_select, import_select, 0, 0},
    {"llvm.freeze", run_freeze, NULL, 0, 0},
    {"llvm.add", run_integer_binary, import_overflow, INT_ADD, 0},
    {"llvm.sub", run_integer_binary, import_overflow, INT_SUB, 0},
    {"llvm.mul", run_integer_binary, import_overflow, INT_MUL, 0},
    {"llvm.and", run_integer_binary, NULL, INT_AND, 0},
    {"llvm.or", run_integer_binary, import_disjoint, INT_OR, 0},
    {"llvm.xor", run_integer_binary, NULL, INT_XOR, 0},
    {"llvm.shl", run_integer_binary, import_overflow, INT_SHL, 0},
    {"llvm.lshr", run_integer_binary, import_exact, INT_LSHR, 0},
    {"llvm.ashr", run_integer_binary, import_exact, INT_ASHR, 0},
    {"llvm.udiv", run_integer_binary, import_exact, INT_UDIV, 0},
    {"llvm.sdiv", run_integer_binary, import_exact, INT_SDIV, 0},
    {"llvm.urem", run_integer_binary, NULL, INT_UREM, 0},
    {"llvm.srem", run_integer_binary, NULL, INT_SREM, 0},
    {"llvm.icmp", run_integer_compare, import_predicate, 0, 0},
    {"llvm.fadd", run_float, import_float, FLOAT_ADD, 0},
    {"llvm.fsub", run_float, import_float, FLOAT_SUB, 0},
    {"llvm.fmul", run_float, import_float, FLOAT_MUL, 0},
    {"llvm.fdiv", run_float, import_float, FLOAT_DIV, 0},
    {"llvm.frem", run_float, import_float, FLOAT_REM, 0},
    {"llvm.fneg", run_float, import_float, FLOAT_NEG, 0},
    {"llvm.fcmp", run_float_compare, import_float_predicate, 0, 0},
    {"llvm.trunc", run_integer_resize, import_truncation, UNSIGNED, 0},
    {"llvm.zext", run_integer_resize, import_non_negative, UNSIGNED, 0},
    {"llvm.sext", run_integer_resize, NULL, SIGNED, 0},
    {"llvm.ptrtoint", run_integer_resize, NULL, UNSIGNED, 0},
    {"llvm.inttoptr", run_integer_resize, import_to_pointer, UNSIGNED, 0},
    {"llvm.addrspacecast", run_address_space_cast, NULL, 0, 0},
    {"llvm.bitcast", run_bitcast, import_bitcast, 0, 0},
    {"llvm.fpext", run_float_resize, import_float, 0, 0},
    {"llvm.fptrunc", run_float_resize, import_float, 0, 0},
    {"llvm.fptoui", run_float_to_integer, import_float, UNSIGNED, 0},
    {"llvm.fptosi", run_float_to_integer, import_float, SIGNED, 0},
    {"llvm.uitofp", run_integer_to_float, import_non_negative, UNSIGNED, 0},
    {"llvm.sitofp", run_integer_to_float, import_float, SIGNED, 0},
    {"llvm.extractvalue", run_extract_value, import_position, 0, 0},
    {"llvm.insertvalue", run_insert_value, import_position, 0, 0},
    {"llvm.extractelement", run_extract_element, NULL, 0, 0},
    {"llvm.insertelement", run_insert_element, NULL, 0, 0},
    {"llvm.shufflevector", run_shuffle, import_shuffle, 0, 0},
    {0},
};
