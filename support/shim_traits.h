// What an op's traits and interfaces say about it, in any dialect. Accessors only.
#ifndef SUPPORT_SHIM_TRAITS_H
#define SUPPORT_SHIM_TRAITS_H

#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

bool shim_is_call(MlirOperation op);
bool shim_is_constant(MlirOperation op);
bool shim_is_loop(MlirOperation op);
// Whether its regions are plain control flow, unlike a reduction's or a kernel's.
bool shim_is_region_branch(MlirOperation op);
// The inherent attributes, which the C API cannot list for an unregistered op; may be null.
MlirAttribute shim_properties(MlirOperation op);

typedef enum { SHIM_READ, SHIM_WRITE, SHIM_ALLOCATE, SHIM_FREE } ShimEffectKind;
typedef struct {
  ShimEffectKind kind;
  MlirValue value; // null when the effect is on memory at large
} ShimEffect;
enum { SHIM_MAX_EFFECTS = 8 };
typedef struct {
  ShimEffect items[SHIM_MAX_EFFECTS]; // the first ones
  unsigned count;
} ShimEffects;
// Those that the op itself declares, not the ops inside it. Requires that it has its operands.
ShimEffects shim_effects(MlirOperation op);

#ifdef __cplusplus
}
#endif
#endif
