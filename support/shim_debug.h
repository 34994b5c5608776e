// What MLIR can tell about its own work, and its C API does not: where ops were read, and which
// rewrite patterns a pass tries. Accessors only.
#ifndef SUPPORT_SHIM_DEBUG_H
#define SUPPORT_SHIM_DEBUG_H

#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

// As shim_parse_module, for text. Tells `visit` where each op stands, whatever its location says.
MlirModule shim_parse_with_places(MlirContext context, MlirStringRef source, MlirStringRef name,
                                  void (*visit)(MlirOperation op, MlirLocation place));

// From now on a pattern is tried only if `allow` says so. It gets the action as
// --log-actions-to prints it. A null `allow` ends that.
void shim_watch_patterns(MlirContext context, bool (*allow)(void *owner, MlirStringRef action),
                         void *owner);

#ifdef __cplusplus
}
#endif
#endif
