// Whole-vector accesses to a memref, which the affine dialect shares with the vector dialect.
#ifndef ORACLE_DIALECTS_VECTOR_MEMORY_H
#define ORACLE_DIALECTS_VECTOR_MEMORY_H

#include "oracle/interp/memory.h"

// Reads or writes the slice that starts at `indices`. A lane outside its dimension is UB.
void vector_access(Machine *machine, const Register *memref, const int64_t *indices,
                   const Register *vector, uint64_t align, Access access);

enum { BROADCAST = -1 };

typedef struct {
  unsigned rank;
  int memref_dimension[MAX_RANK]; // or BROADCAST
  bool in_bounds[MAX_RANK];
} VectorTransfer;

// The mask is shaped like the memref's slice: in its order, and without broadcast dimensions.
uint64_t transfer_mask_lane(const VectorTransfer *transfer, const Type *vector,
                            const int64_t *position);

#endif
