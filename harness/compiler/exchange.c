#include "harness/compiler/exchange.h"

#include "harness/compiler/drift.h"
#include "harness/input/nesting.h"
#include "harness/input/parse.h"
#include "support/ir.h"
#include "support/shim_exchange.h"

enum { QUOTED_BYTES = 200 };

bool exchange_has_locations(MlirOperation module) {
  MlirLocation unknown = mlirLocationUnknownGet(mlirOperationGetContext(module));
  return !mlirLocationEqual(mlirOperationGetLocation(module), unknown);
}

static bool is_opaque(MlirValue value) {
  MlirType type = mlirValueGetType(value);
  return mlirTypeIsAOpaque(mlirTypeIsAShaped(type) ? mlirShapedTypeGetElementType(type) : type);
}

static MlirWalkResult find_opaque(MlirOperation op, void *argument) {
  bool *found = argument;
  *found = mlirTypeIDIsNull(mlirOperationGetTypeID(op));
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++)
    *found |= is_opaque(mlirOperationGetResult(op, i));
  FOR_EACH_REGION (region, op)
    FOR_EACH_BLOCK (block, region)
      for (intptr_t i = 0; i < mlirBlockGetNumArguments(block); i++)
        *found |= is_opaque(mlirBlockGetArgument(block, i));
  return *found ? MlirWalkResultInterrupt : MlirWalkResultAdvance;
}

bool exchange_has_opaque(MlirOperation module) {
  bool found = false;
  mlirOperationWalk(module, find_opaque, &found, MlirWalkPreOrder);
  return found;
}

void exchange_drop_layout(MlirOperation module) {
  mlirOperationRemoveDiscardableAttributeByName(module, ir_ref("dlti.dl_spec"));
  FOR_EACH_OP (op, mlirRegionGetFirstBlock(mlirOperationGetRegion(module, 0)))
    if (ir_op_is(op, "builtin.module"))
      exchange_drop_layout(op);
}

void exchange_print(MlirOperation module, bool generic, bool located, Text *out) {
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsEnableDebugInfo(flags, located, false);
  if (!located)
    mlirOpPrintingFlagsUseLocalScope(flags);
  if (generic)
    mlirOpPrintingFlagsPrintGenericOpForm(flags);
  mlirOperationPrintWithFlags(module, flags, ir_append_to_text, out);
  mlirOpPrintingFlagsDestroy(flags);
}

// MLIR's parser drops a property that it does not know, and says nothing.
static void keep_property(MlirOperation op, Property property) {
  if (mlirOperationHasInherentAttributeByName(op, property.name) ||
      ir_ref_is(property.name, "overflowFlags") || ir_ref_is(property.name, "noWrapFlags") ||
      mlirTypeIDIsNull(mlirOperationGetTypeID(op)))
    return;
  MlirContext context = mlirOperationGetContext(op);
  Text text = {0};
  ir_append_to_text(property.value.length ? property.value : ir_ref("unit"), &text);
  MlirAttribute value = mlirAttributeParseGet(context, ir_ref(text_string(&text)));
  mlirOperationSetDiscardableAttributeByName(
      op, property.name,
      mlirAttributeIsNull(value) ? mlirStringAttrGet(context, property.value) : value);
  text_free(&text);
}

// The text has a line for each op, in the order of this walk.
static MlirWalkResult keep_properties(MlirOperation op, void *unread) {
  OpLine line;
  if (!drift_next_op(unread, &line))
    return MlirWalkResultInterrupt;
  for (Property property; drift_next_property(&line.properties, &property);)
    keep_property(op, property);
  return MlirWalkResultAdvance;
}

static MlirModule parse(MlirContext context, const char *source, Text *errors) {
  if (!strstr(source, "module") || nesting_find_excess(source)) { // MLIR would take "" for one
    text_puts(errors, *source ? "it is no module" : "it is empty");
    return (MlirModule){0};
  }
  mlirContextSetAllowUnregisteredDialects(context, true);
  MlirModule module = shim_parse_unverified(context, ir_ref(source), ir_ref(PARSE_OUTPUT));
  if (mlirModuleIsNull(module))
    return module;
  if (strstr(source, "\"builtin.module\"("))
    mlirOperationWalk(mlirModuleGetOperation(module), keep_properties, &source, MlirWalkPreOrder);
  text_clear(errors);
  if (mlirOperationVerify(mlirModuleGetOperation(module)) || drift_excuses(text_string(errors)))
    return module;
  mlirModuleDestroy(module);
  return (MlirModule){0};
}

MlirModule exchange_read(MlirContext context, const Text *source, Text *error) {
  Text errors = {0}, respelt = {0};
  IrDiagnostics diagnostics = ir_diagnostics_attach(context, &errors);
  MlirModule module = parse(context, text_string(drift_to_linked(source, &respelt)), &errors);
  ir_diagnostics_detach(diagnostics);
  const char *why = text_string(&errors), *label = strstr(why, "error: ");
  why = label ? label + strlen("error: ") : why;
  size_t length = strcspn(why, "\n");
  if (mlirModuleIsNull(module))
    text_append(error, why, length < QUOTED_BYTES ? length : QUOTED_BYTES);
  text_free(&errors);
  text_free(&respelt);
  return module;
}
