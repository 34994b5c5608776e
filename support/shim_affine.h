// What MLIR's C API lacks for the affine dialect. Accessors only.
#ifndef SUPPORT_SHIM_AFFINE_H
#define SUPPORT_SHIM_AFFINE_H

#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

// Requires an affine.linearize_index. It is a property, which no attribute shows.
bool shim_affine_is_disjoint(MlirOperation op);

#ifdef __cplusplus
}
#endif
#endif
