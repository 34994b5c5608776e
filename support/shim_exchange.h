// What it takes to read another compiler's IR, and MLIR's C API lacks. Accessors only.
#ifndef SUPPORT_SHIM_EXCHANGE_H
#define SUPPORT_SHIM_EXCHANGE_H

#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

// Requires NUL-terminated source. Null on error.
MlirModule shim_parse_unverified(MlirContext context, MlirStringRef source, MlirStringRef name);
// As mlirOperationPrintWithFlags, which calls back for every token.
void shim_print_buffered(MlirOperation op, MlirOpPrintingFlags flags, MlirStringCallback callback,
                         void *user);
// Whether that attribute is one of the op's own. Requires a registered op.
bool shim_op_has_attribute(MlirContext context, MlirStringRef op, MlirStringRef name);
// Lets a type of a dialect that the context lacks be the element of a memref or a vector.
void shim_allow_opaque_elements(MlirContext context);

#ifdef __cplusplus
}
#endif

#endif
