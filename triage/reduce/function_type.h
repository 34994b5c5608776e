// A function's type, builtin or LLVM's, as two lists that can be changed.
#ifndef TRIAGE_REDUCE_FUNCTION_TYPE_H
#define TRIAGE_REDUCE_FUNCTION_TYPE_H

#include "support/ir.h"
#include "support/list.h"

typedef LIST(MlirType) Types;

typedef struct {
  MlirType original;
  Types arguments, results; // owned
} FunctionType;

FunctionType function_type_open(MlirType type);
// Requires a func.func or an llvm.func.
FunctionType function_type_of(MlirOperation function);
void function_type_free(FunctionType *type);
// Both free it. The new type is never variadic.
MlirType function_type_close(FunctionType *type);
void function_type_set(MlirOperation function, FunctionType *type);

void types_remove(Types *types, size_t index);

#endif
