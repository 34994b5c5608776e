// What MLIR's C API lacks. Accessors only: decisions belong on the C side.
#ifndef SUPPORT_SHIM_H
#define SUPPORT_SHIM_H

#include <mlir-c/IR.h>
#include <mlir-c/Pass.h>

#ifdef __cplusplus
extern "C" {
#endif

// Exact constants, as their low 128 bits. The C API cuts i128 and quiets signalling NaNs.
typedef struct {
  uint64_t low, high;
} ShimBits;
// Requires an integer or float attribute.
ShimBits shim_scalar_bits(MlirAttribute scalar);
// Requires a dense attribute of integers, floats or complex numbers; the latter count twice.
ShimBits shim_dense_bits(MlirAttribute dense, size_t index);
// Requires an integer, index or float type.
MlirAttribute shim_scalar_attr(MlirType type, ShimBits bits);

// Makes a pass that names its own op (affine-scalrep: func.func) nest itself when added.
void shim_nest_implicitly(MlirOpPassManager manager);

#ifdef __cplusplus
}
#endif
#endif
