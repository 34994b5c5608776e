// What attributes and metadata promise. A promise binds the source, and must hold in the target.
#ifndef ORACLE_PROGRAM_PROMISE_H
#define ORACLE_PROGRAM_PROMISE_H

#include "oracle/program/type.h"

enum {
  PARAMETER_DEFINED = 1 << 0, // poison or undef here is UB
  PARAMETER_NON_NULL = 1 << 1,
  PARAMETER_OR_NULL = 1 << 2, // `size` holds only of a pointer that is not null
  PARAMETER_RANGE = 1 << 3,
  PARAMETER_RETURNED = 1 << 4,
  // What the callee does not do with pointers that are based on this one.
  PARAMETER_NO_READ = 1 << 5,
  PARAMETER_NO_WRITE = 1 << 6,
  PARAMETER_NO_CAPTURE = 1 << 7,
  PARAMETER_NO_FREE = 1 << 8,
  PARAMETER_NO_ALIAS = 1 << 9,
  PARAMETER_DUMMY = 1 << 10, // Fortran's form of noalias, which only the source must keep
  PARAMETER_OPTIONAL = 1 << 11,
  PARAMETER_ANY_STRIDE = 1 << 12, // an assumed-shape array that is not CONTIGUOUS
};

// Of one parameter or result.
typedef struct {
  unsigned promises;
  bool distinct;        // no other argument reaches the same memory
  bool by_value;        // the callee gets a copy of the pointee
  uint64_t align, size; // of what a pointer points to; 0 when not stated
  const Type *pointee;  // from byval, sret and their kin; may be null
  Bits low, high;       // a range leaves `high` out, and may wrap around
} Parameter;

// What a call does not do. A pair of bits for reads and writes is a shifted Access.
enum { ARGUMENT_SHIFT = 0, OTHER_SHIFT = 2, INACCESSIBLE_SHIFT = 4 };
enum {
  NEVER_WRITES_OTHER = 2 << OTHER_SHIFT,
  NEVER_WRITES_INACCESSIBLE = 2 << INACCESSIBLE_SHIFT,
  NEVER_SEEN = NEVER_WRITES_OTHER | NEVER_WRITES_INACCESSIBLE,
  NEVER_ACCESSES = (1 << 6) - 1,
  NEVER_FREES = 1 << 6,
  NEVER_UNWINDS = 1 << 7,
  NEVER_STAYS = 1 << 8, // willreturn
  NEVER_RETURNS = 1 << 9,
  NEVER_FAULTS = 1 << 10, // speculatable
};

// Of a function, or of one call.
typedef struct {
  const Parameter *parameters;
  uint32_t parameter_count;
  Parameter result; // the first
  unsigned never;
} Contract;

// The metadata of an access. Each attribute may be null.
typedef struct {
  MlirAttribute tbaa;           // one tag
  MlirAttribute scopes, others; // arrays: the scopes that it is in, and those it does not alias
  bool is_invariant;
} Metadata;

// Of one op.
typedef struct {
  const Contract *contract; // may be null
  const Metadata *aliasing; // may be null
} Promises;

#endif
