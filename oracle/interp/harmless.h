// The attributes that a run may pass over. Any other that an op does not define stops the run.
#ifndef ORACLE_INTERP_HARMLESS_H
#define ORACLE_INTERP_HARMLESS_H

#include <mlir-c/IR.h>

// `op_name` is null for an attribute of a parameter.
bool harmless_attribute(const char *op_name, MlirStringRef name);
// For an entry of an LLVM function's `passthrough`.
bool harmless_passthrough(MlirStringRef name);
// The name of a discardable attribute that is not harmless on the op; null when it has none.
const char *harmless_find_exception(MlirOperation op);

#endif
