// MLIR's pass registry, which the C API cannot add to. Accessors only.
#ifndef SUPPORT_SHIM_PASS_H
#define SUPPORT_SHIM_PASS_H

#include <mlir-c/Pass.h>

#ifdef __cplusplus
extern "C" {
#endif

// Makes a pass known to pipelines under its argument. `create` returns a new one on each call.
void shim_pass_register(MlirPass (*create)(void *data), void *data);

#ifdef __cplusplus
}
#endif
#endif
