// Thin helpers over the MLIR C API.
#ifndef SUPPORT_IR_H
#define SUPPORT_IR_H

#include "support/arena.h"
#include "support/text.h"

#include <mlir-c/BuiltinAttributes.h>
#include <mlir-c/BuiltinTypes.h>
#include <mlir-c/Diagnostics.h>
#include <mlir-c/IR.h>
#include <string.h>

#define FOR_EACH_REGION(region, op)                                                                \
  for (MlirRegion(region) = mlirOperationGetFirstRegion(op); !mlirRegionIsNull(region);            \
       (region) = mlirRegionGetNextInOperation(region))
#define FOR_EACH_BLOCK(block, region)                                                              \
  for (MlirBlock(block) = mlirRegionGetFirstBlock(region); !mlirBlockIsNull(block);                \
       (block) = mlirBlockGetNextInRegion(block))
#define FOR_EACH_OP(op, block)                                                                     \
  for (MlirOperation(op) = mlirBlockGetFirstOperation(block); !mlirOperationIsNull(op);            \
       (op) = mlirOperationGetNextInBlock(op))

static inline MlirStringRef ir_ref(const char *string) {
  return (MlirStringRef){string, strlen(string)};
}

static inline bool ir_ref_is(MlirStringRef ref, const char *string) {
  return ref.length == strlen(string) && memcmp(ref.data, string, ref.length) == 0;
}

// A context with every dialect and pass registered, and no threads, so that it survives a fork.
MlirContext ir_context_create(void);
// False in a build without flang.
bool ir_has_fir(void);
// What to install, when `errors` (or a source text) names a dialect that this build lacks; or null.
const char *ir_missing_dialect_hint(const char *errors);

// NUL-terminated, and owned by the context.
const char *ir_op_name(MlirOperation op);
bool ir_op_is(MlirOperation op, const char *name);
// An inherent or discardable attribute; null when absent.
static inline MlirAttribute ir_attr(MlirOperation op, const char *name) {
  return mlirOperationGetAttributeByName(op, ir_ref(name));
}
// The op's `sym_name`, owned by the context; null when it has none.
const char *ir_symbol_name(MlirOperation op);
// A copy of a symbol's name that fits in a line: control characters are escaped as MLIR does it.
const char *ir_printable_name(Arena *arena, const char *name);
// The op and everything inside it.
size_t ir_count_ops(MlirOperation op);
// The line in the source text; 0 when the location has none.
unsigned ir_location_line(MlirLocation location);
unsigned ir_location_column(MlirLocation location);
// Appends " at line 7", or after ir_relocate " at line 7 (a.c:3:1)"; nothing without a line.
void ir_put_at_line(MlirLocation location, Text *out);
// Puts where the op was read before the location that its text gave it.
void ir_relocate(MlirOperation op, MlirLocation read);

// An MlirStringCallback whose user data is a Text.
void ir_append_to_text(MlirStringRef piece, void *text);
void ir_print(MlirOperation op, Text *out);
void ir_print_located(MlirOperation op, Text *out);
// Runs neither verifiers nor custom printers, so it is safe on invalid IR.
void ir_print_generic(MlirOperation op, Text *out);

// While attached, a context's errors go to `text` as "file:line:column: error: message" lines.
typedef struct {
  MlirContext context;
  MlirDiagnosticHandlerID handler;
} IrDiagnostics;
IrDiagnostics ir_diagnostics_attach(MlirContext context, Text *text);
void ir_diagnostics_detach(IrDiagnostics diagnostics);

#endif
