// Takes a function out of its module, with the functions and globals that it needs.
#ifndef GENERATORS_MUTATE_IR_SYMBOLS_H
#define GENERATORS_MUTATE_IR_SYMBOLS_H

#include <mlir-c/IR.h>

// Null when the module has no such symbol.
MlirOperation symbols_find(MlirOperation module, const char *name);
// The module that holds what the oracle calls "module::symbol". `name` is left at the last part.
MlirOperation symbols_find_scope(MlirOperation module, const char *path, const char **name);
// With its uses.
void symbols_rename(MlirOperation module, MlirOperation symbol, const char *name);
// Copies into `to` the symbols of `from` that the op needs, directly or not. False, with only some
// copied, when `to` has another kind of thing by one of their names.
bool symbols_copy_needed(MlirOperation op, MlirOperation from, MlirOperation to);
// A new module, in which the function is public and is named GENERATED_ENTRY.
// Requires a function directly in a module.
MlirOperation symbols_extract(MlirOperation function);

#endif
