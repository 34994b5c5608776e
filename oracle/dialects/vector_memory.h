// Whole-vector accesses to a memref, which the affine dialect shares with the vector dialect.
#ifndef ORACLE_DIALECTS_VECTOR_MEMORY_H
#define ORACLE_DIALECTS_VECTOR_MEMORY_H

#include "oracle/interp/memory.h"

// Reads or writes the slice that starts at `indices`. A lane outside its dimension is UB.
void vector_access(Machine *machine, const Register *memref, const int64_t *indices,
                   const Register *vector, uint64_t align, Access access);

#endif
