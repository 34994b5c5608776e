// Passes written in C, usable by name in any pipeline, bare or under any anchor.
#ifndef PASSES_REGISTRY_H
#define PASSES_REGISTRY_H

#include <mlir-c/IR.h>

// Transforms what is inside `anchor`, which is a module, a function or the like.
typedef void PassFunction(MlirOperation anchor, void *data);

// The arguments must last as long as the process. Does not call MLIR, so a constructor may call it:
// an object file that does so adds its passes to whatever binary it is linked into.
void passes_register(const char *name, const char *summary, PassFunction *run, void *data);
// Tells MLIR of the project's passes and of all registered since the last call.
void passes_install(void);
// Whether the pass is slotsmith's own, which no stock tool has.
bool passes_is_own(const char *name);

#endif
