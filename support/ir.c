#include "support/ir.h"

#include "support/shim_fir.h"

#include <mlir-c/RegisterEverything.h>
#include <stdlib.h>

MlirContext ir_context_create(void) {
  static bool passes_registered;
  if (!passes_registered) {
    mlirRegisterAllPasses();
    shim_fir_register_passes();
  }
  passes_registered = true;
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  mlirRegisterAllDialects(registry);
  shim_fir_register_dialects(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, false);
  mlirDialectRegistryDestroy(registry);
  // The parser loads dialects on demand, but building an op through the C API does not.
  static const char *const dialects[] = {"affine", "arith",  "cf",  "dlti", "func", "index",
                                         "llvm",   "memref", "scf", "math", "ub",   "vector"};
  for (size_t i = 0; i < COUNT_OF(dialects); i++)
    mlirContextGetOrLoadDialect(context, ir_ref(dialects[i]));
  return context;
}

bool ir_has_fir(void) {
  return shim_fir_available();
}

const char *ir_missing_dialect_hint(const char *errors) {
  static const char *const mentions[] = {"`fir'", "'fir'",    "'fir.",   "\"fir.",
                                         "!fir.", "!\"fir\"", "`hlfir'", "'hlfir."};
  for (size_t i = 0; !ir_has_fir() && i < COUNT_OF(mentions); i++)
    if (strstr(errors, mentions[i]))
      return "this slotsmith was built without flang's libraries, so it cannot read FIR: install "
             "libflang-22-dev and run make again";
  return NULL;
}

const char *ir_op_name(MlirOperation op) {
  return mlirIdentifierStr(mlirOperationGetName(op)).data;
}

bool ir_op_is(MlirOperation op, const char *name) {
  return ir_ref_is(mlirIdentifierStr(mlirOperationGetName(op)), name);
}

const char *ir_symbol_name(MlirOperation op) {
  MlirAttribute name = ir_attr(op, "sym_name");
  if (mlirAttributeIsNull(name) || !mlirAttributeIsAString(name))
    return NULL;
  MlirStringRef value = mlirStringAttrGetValue(name);
  return value.length ? value.data : "";
}

static MlirWalkResult count_op(MlirOperation op, void *count) {
  (void)op;
  ++*(size_t *)count;
  return MlirWalkResultAdvance;
}

size_t ir_count_ops(MlirOperation op) {
  size_t count = 0;
  mlirOperationWalk(op, count_op, &count, MlirWalkPreOrder);
  return count;
}

unsigned ir_location_line(MlirLocation location) {
  if (mlirLocationIsAFileLineColRange(location))
    return (unsigned)mlirLocationFileLineColRangeGetStartLine(location);
  if (mlirLocationIsAName(location))
    return ir_location_line(mlirLocationNameGetChildLoc(location));
  if (mlirLocationIsACallSite(location))
    return ir_location_line(mlirLocationCallSiteGetCallee(location));
  if (!mlirLocationIsAFused(location))
    return 0;
  unsigned count = mlirLocationFusedGetNumLocations(location), line = 0;
  MlirLocation *parts = xcalloc(count, sizeof *parts);
  mlirLocationFusedGetLocations(location, parts);
  for (unsigned i = 0; i < count && !line; i++)
    line = ir_location_line(parts[i]);
  free(parts);
  return line;
}

void ir_append_to_text(MlirStringRef piece, void *text) {
  text_append(text, piece.data, piece.length);
}

void ir_print(MlirOperation op, Text *out) {
  mlirOperationPrint(op, ir_append_to_text, out);
}

void ir_print_generic(MlirOperation op, Text *out) {
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsPrintGenericOpForm(flags);
  mlirOperationPrintWithFlags(op, flags, ir_append_to_text, out);
  mlirOpPrintingFlagsDestroy(flags);
}

static MlirLogicalResult record_error(MlirDiagnostic diagnostic, void *text) {
  if (mlirDiagnosticGetSeverity(diagnostic) != MlirDiagnosticError)
    return mlirLogicalResultSuccess();
  MlirLocation location = mlirDiagnosticGetLocation(diagnostic);
  if (mlirLocationIsAFileLineColRange(location)) {
    ir_append_to_text(mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(location)), text);
    text_printf(text, ":%d:%d: ", mlirLocationFileLineColRangeGetStartLine(location),
                mlirLocationFileLineColRangeGetStartColumn(location));
  }
  text_puts(text, "error: ");
  mlirDiagnosticPrint(diagnostic, ir_append_to_text, text);
  text_putc(text, '\n');
  return mlirLogicalResultSuccess();
}

IrDiagnostics ir_diagnostics_attach(MlirContext context, Text *text) {
  return (IrDiagnostics){context,
                         mlirContextAttachDiagnosticHandler(context, record_error, text, NULL)};
}

void ir_diagnostics_detach(IrDiagnostics diagnostics) {
  mlirContextDetachDiagnosticHandler(diagnostics.context, diagnostics.handler);
}
