// The LLVM dialect's assumptions, scope declarations, debug markers and traps.
#include "oracle/interp/aliasing.h"
#include "oracle/interp/contract.h"
#include "oracle/interp/memory.h"
#include "oracle/interp/observe.h"
#include "support/shim_llvm.h"

typedef enum {
  BUNDLE_HINT,
  BUNDLE_ALIGN,
  BUNDLE_NON_NULL,
  BUNDLE_DEFINED,
  BUNDLE_SIZE,
  BUNDLE_SIZE_OR_NULL,
  BUNDLE_SEPARATE,
} BundleKind;

typedef struct {
  BundleKind kind;
  const Register *operands;
  uint32_t count;
} Bundle;

// data: the bundles; immediate: their number.
static void import_assume(Importer *importer, MlirOperation op, Instr *instr) {
  static const struct {
    const char *tag;
    BundleKind kind;
    uint32_t least;
  } rows[] = {{"align", BUNDLE_ALIGN, 2},
              {"nonnull", BUNDLE_NON_NULL, 1},
              {"noundef", BUNDLE_DEFINED, 1},
              {"dereferenceable", BUNDLE_SIZE, 2},
              {"dereferenceable_or_null", BUNDLE_SIZE_OR_NULL, 2},
              {"separate_storage", BUNDLE_SEPARATE, 2},
              {"ignore", BUNDLE_HINT, 0},
              {"cold", BUNDLE_HINT, 0}};
  IntegerList sizes = attribute_integers(importer->arena, ir_attr(op, "op_bundle_sizes"));
  Bundle *bundles = ARENA_NEW(importer->arena, Bundle, sizes.count);
  instr->data = bundles;
  instr->immediate = sizes.count;
  const Register *next = instr->operands + 1;
  for (uint32_t i = 0; i < sizes.count; next += sizes.items[i++]) {
    MlirStringRef tag =
        mlirStringAttrGetValue(mlirArrayAttrGetElement(ir_attr(op, "op_bundle_tags"), i));
    size_t row = 0;
    while (row < COUNT_OF(rows) && !ir_ref_is(tag, rows[row].tag))
      row++;
    if (row == COUNT_OF(rows) || sizes.items[i] < rows[row].least) {
      import_refuse(importer, instr, "with this \"%s\" bundle", tag.data);
      return;
    }
    bundles[i] = (Bundle){rows[row].kind, next, (uint32_t)sizes.items[i]};
  }
}

static bool bundle_holds(Machine *machine, const Bundle *bundle) {
  if (bundle->kind == BUNDLE_HINT)
    return true;
  const Register *subject = bundle->operands;
  Cell *cells = machine_cells(machine, subject);
  parameter_apply(machine, &(Parameter){.promises = PARAMETER_DEFINED}, subject->type, cells,
                  "an assumption about");
  if (bundle->kind == BUNDLE_DEFINED || subject->type->kind != TYPE_POINTER)
    return true;
  Cell pointer = *cells;
  if (bundle->kind == BUNDLE_SEPARATE)
    return pointer.taint != TAINT_ADDRESS ||
           pointer.object != memory_provenance(machine, machine_cells(machine, subject + 1));
  uint64_t number = bundle->count > 1
                        ? (uint64_t)machine_integer(machine, subject + 1, "an assumption about")
                        : 0;
  Parameter promise = {.promises = bundle->kind == BUNDLE_NON_NULL       ? PARAMETER_NON_NULL
                                   : bundle->kind == BUNDLE_SIZE_OR_NULL ? PARAMETER_OR_NULL
                                                                         : 0};
  if (bundle->kind != BUNDLE_ALIGN)
    promise.size = number;
  else if (number & (number - 1))
    return !pointer.taint && !pointer.bits;
  else
    promise.align = number;
  if (bundle->kind == BUNDLE_ALIGN && bundle->count > 2)
    pointer.bits = (uint64_t)pointer.bits -
                   (uint64_t)machine_integer(machine, subject + 2, "an assumption about");
  return parameter_admits(machine, &promise, subject->type, &pointer);
}

static void run_assume(Machine *machine, const Instr *instr) {
  if (!machine_defined(machine, operand(machine, instr, 0), "an assumption of"))
    machine_stop(machine, STOP_UB, "an assumption that does not hold");
  for (int64_t i = 0; i < instr->immediate; i++) {
    machine_since(machine, 2);
    if (!bundle_holds(machine, (const Bundle *)instr->data + i))
      machine_stop(machine, STOP_UB, "an assumption whose operand bundle does not hold");
  }
}

static void import_scope(Importer *importer, MlirOperation op, Instr *instr) {
  (void)importer;
  instr->data = ir_attr(op, "scope").ptr;
}

static void run_declare_scope(Machine *machine, const Instr *instr) {
  aliasing_declare_scope(machine, (MlirAttribute){instr->data});
}

// immediate: the variable; flags: the value is only a part or a function of it. Two files' distinct
// attributes are never equal, so a variable goes by its name and line.
static void import_variable(Importer *importer, MlirOperation op, Instr *instr) {
  (void)importer;
  unsigned line;
  MlirAttribute name = shim_llvm_variable_name(ir_attr(op, "varInfo"), &line);
  MlirAttribute expression = ir_attr(op, "locationExpr");
  instr->immediate = (int64_t)(hash_combine(pointer_key(name.ptr), line) | 1);
  instr->flags = expression.ptr && !shim_llvm_expression_is_empty(expression);
}

enum { DEBUG_DECLARE, DEBUG_VALUE };

static void run_debug(Machine *machine, const Instr *instr) {
  uint64_t variable = (uint64_t)instr->immediate;
  if (!machine->debug)
    return;
  if (instr->flags)
    debug_give_up(machine, variable);
  else if (instr->variant == DEBUG_DECLARE)
    debug_declare(machine, variable, operand(machine, instr, 0));
  else
    debug_value(machine, variable, instr->operands->type, operand(machine, instr, 0));
}

static void run_trap(Machine *machine, const Instr *instr) {
  (void)instr;
  observe_exit(machine, NULL, STOP_UNSUPPORTED, "the program traps");
}

static void run_debug_trap(Machine *machine, const Instr *instr) {
  (void)instr;
  observe_effect(machine, "a debug trap", NULL, 0);
}

const OpDef llvm_markers_ops[] = {
    {"llvm.intr.assume", run_assume, import_assume, 0, 0},
    {"llvm.intr.experimental.noalias.scope.decl", run_declare_scope, import_scope, 0, 0},
    {"llvm.intr.dbg.declare", run_debug, import_variable, DEBUG_DECLARE, TRAIT_INERT},
    {"llvm.intr.dbg.value", run_debug, import_variable, DEBUG_VALUE, TRAIT_INERT},
    {"llvm.intr.trap", run_trap, NULL, 0, 0},
    {"llvm.intr.ubsantrap", run_trap, NULL, 0, 0},
    {"llvm.intr.debugtrap", run_debug_trap, NULL, 0, SINCE(2)},
    {0},
};
