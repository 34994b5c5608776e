// The LLVM dialect's own types.
#ifndef ORACLE_DIALECTS_LLVM_TYPES_H
#define ORACLE_DIALECTS_LLVM_TYPES_H

#include "oracle/program/type.h"

// False when the type is not one that the oracle knows from this dialect.
bool llvm_describe_type(TypeTable *table, MlirType source, Type *type);

#endif
