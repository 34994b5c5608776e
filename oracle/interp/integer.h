// Integer arithmetic on cells, with poison and unknown bits followed through it.
#ifndef ORACLE_INTERP_INTEGER_H
#define ORACLE_INTERP_INTEGER_H

#include "oracle/interp/machine.h"

typedef enum {
  INT_ADD,
  INT_SUB,
  INT_MUL,
  INT_AND,
  INT_OR,
  INT_XOR,
  INT_SHL,
  INT_LSHR,
  INT_ASHR,
  INT_UMIN,
  INT_UMAX,
  INT_SMIN,
  INT_SMAX,
  INT_UDIV,
  INT_UREM,
  INT_UCEILDIV,
  INT_SDIV,
  INT_SREM,
  INT_SCEILDIV,
  INT_SFLOORDIV,
} IntegerOp;

// Promises; a broken one makes the result poison.
enum { INT_NSW = 1, INT_NUW = 2, INT_EXACT = 4, INT_DISJOINT = 8, INT_NON_NEGATIVE = 16 };

// In the order of arith's, index's and LLVM's predicates.
typedef enum {
  CMP_EQ,
  CMP_NE,
  CMP_SLT,
  CMP_SLE,
  CMP_SGT,
  CMP_SGE,
  CMP_ULT,
  CMP_ULE,
  CMP_UGT,
  CMP_UGE,
} IntegerPredicate;

Cell integer_binary(Machine *machine, IntegerOp op, uint32_t flags, unsigned width, const Cell *a,
                    const Cell *b);
Cell integer_compare(const Machine *machine, IntegerPredicate predicate, unsigned width,
                     const Cell *a, const Cell *b);
// Extends or truncates.
Cell integer_resize(const Cell *cell, unsigned from, unsigned to, bool is_signed, uint32_t flags);
Cell integer_select(const Cell *condition, const Cell *if_true, const Cell *if_false,
                    unsigned width);

#endif
