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

// A parser keeps a location for every line and column that it has met. Few columns keep that table
// in the cache.
void exchange_unindent(Text *text) {
  char *to = text->data;
  for (const char *line = text_string(text), *end; *line; line = end) {
    while (*line == ' ')
      line++;
    end = strchrnul(line, '\n');
    end += *end != '\0';
    to = (char *)memmove(to, line, (size_t)(end - line)) + (end - line);
  }
  if (to)
    text_truncate(text, (size_t)(to - text->data));
}

void exchange_print(MlirOperation module, Era era, bool located, Text *out) {
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsEnableDebugInfo(flags, located, false);
  if (!located)
    mlirOpPrintingFlagsUseLocalScope(flags);
  if (era != ERA_EARLIER)
    mlirOpPrintingFlagsPrintGenericOpForm(flags);
  if (era == ERA_LATER) {
    Text printed = {0};
    shim_print_buffered(module, flags, ir_append_to_text, &printed);
    drift_to_later(text_string(&printed), out);
    text_free(&printed);
  } else {
    shim_print_buffered(module, flags, ir_append_to_text, out);
  }
  mlirOpPrintingFlagsDestroy(flags);
}

// Rules of the linked verifier that later versions relax, and that the oracle does not rely on.
static bool is_excused(const char *error) {
  static const char *const rules[] = {
      "operand cannot be used as a symbol", "operand cannot be used as a dimension",
      "index must be a valid dimension or symbol", "mismatch of result layout"};
  for (size_t i = 0; i < COUNT_OF(rules); i++)
    if (strstr(error, rules[i]))
      return true;
  return false;
}

GenericReader exchange_reader(MlirContext context) {
#define X(name) mlir##name,
  static const GenericReaderCalls linked = {GENERIC_READER_FUNCTIONS(X)};
#undef X
  return (GenericReader){.mlir = &linked, .context = context};
}

static MlirModule parse(GenericReader *reader, const char *source, Text *errors) {
  MlirContext context = reader->context;
  if (!strstr(source, "module") || nesting_find_excess(source)) { // MLIR would take "" for one
    text_puts(errors, *source ? "it is no module" : "it is empty");
    return (MlirModule){0};
  }
  mlirContextSetAllowUnregisteredDialects(context, true);
  Text respelt = {0};
  bool has_dropped = drift_to_linked(context, source, &respelt);
  MlirModule module = generic_reader_read(reader, text_string(&respelt));
  text_clear(errors);
  if (mlirModuleIsNull(module))
    module = shim_parse_unverified(context, ir_ref(text_string(&respelt)), ir_ref(PARSE_OUTPUT));
  text_free(&respelt);
  if (mlirModuleIsNull(module))
    return module;
  if (has_dropped)
    drift_restore(mlirModuleGetOperation(module), source);
  text_clear(errors);
  if (mlirOperationVerify(mlirModuleGetOperation(module)) || is_excused(text_string(errors)))
    return module;
  mlirModuleDestroy(module);
  return (MlirModule){0};
}

MlirModule exchange_read(GenericReader *reader, const Text *source, Text *error) {
  Text errors = {0};
  IrDiagnostics diagnostics = ir_diagnostics_attach(reader->context, &errors);
  MlirModule module = parse(reader, text_string(source), &errors);
  ir_diagnostics_detach(diagnostics);
  const char *why = text_string(&errors), *label = strstr(why, "error: ");
  why = label ? label + strlen("error: ") : why;
  size_t length = strcspn(why, "\n");
  if (mlirModuleIsNull(module))
    text_append(error, why, length < QUOTED_BYTES ? length : QUOTED_BYTES);
  text_free(&errors);
  return module;
}
