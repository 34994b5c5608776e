// What the import of one of LLVM's memory ops leaves in its instruction.
#ifndef ORACLE_DIALECTS_LLVM_MEMORY_H
#define ORACLE_DIALECTS_LLVM_MEMORY_H

#include "oracle/interp/elementwise.h"

// An access has its ORDER_* flags above these.
enum { IS_VOLATILE = 1, IS_ATOMIC = 2, STARTS_DORMANT = 4, ORDER_SHIFT = 3 };

// One index of a GEP: `stride` times a constant, or times the next operand.
typedef struct {
  bool is_dynamic;
  int64_t index, stride;
} GepStep;

enum { ATOMIC_NAND = 4 };

extern const Combiner llvm_atomic_updates[]; // by `bin_op`

#endif
