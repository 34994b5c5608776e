// Float arithmetic on cells, with fast-math flags and unknown bits followed through it.
#ifndef ORACLE_INTERP_FLOATING_H
#define ORACLE_INTERP_FLOATING_H

#include "oracle/interp/machine.h"

enum {
  FAST_NNAN = 1,
  FAST_NINF = 2,
  // These let a pass change the value. A run computes it strictly unless the machine's
  // `loosened_math` names the flag; then the value is unspecified.
  FAST_NSZ = 4,
  FAST_CONTRACT = 8,
  FAST_INEXACT = 16, // reassoc, arcp, afn
  FAST_VALUE_CHANGING = FAST_NSZ | FAST_CONTRACT | FAST_INEXACT,
  FAST_ANY_ORDER = 32, // no flag says so: it is a parallel reduction, or the passes were asked to
  ROUNDING_SHIFT = 8,  // above the flags lies a Rounding
};

// As arith numbers them.
typedef enum { ROUND_EVEN, ROUND_DOWN, ROUND_UP, ROUND_TO_ZERO, ROUND_AWAY } Rounding;

// One row a function of libm: the name that MLIR's math dialect uses, then libm's.
// clang-format off
#define UNARY_LIBM(X) \
  X(acos, acos) X(acosh, acosh) X(asin, asin) X(asinh, asinh) X(atan, atan) X(atanh, atanh) \
  X(cbrt, cbrt) X(ceil, ceil) X(cos, cos) X(cosh, cosh) X(erf, erf) X(erfc, erfc) X(exp, exp) \
  X(exp2, exp2) X(expm1, expm1) X(floor, floor) X(log, log) X(log10, log10) X(log1p, log1p) \
  X(log2, log2) X(round, round) X(roundeven, nearbyint) X(sin, sin) X(sinh, sinh) X(sqrt, sqrt) \
  X(tan, tan) X(tanh, tanh) X(trunc, trunc)
// clang-format on

typedef enum {
  FLOAT_ADD,
  FLOAT_SUB,
  FLOAT_MUL,
  FLOAT_DIV,
  FLOAT_REM,
  FLOAT_POW,
  FLOAT_ATAN2,
  FLOAT_MINIMUM, // a NaN wins
  FLOAT_MAXIMUM,
  FLOAT_MINNUM, // a NaN loses
  FLOAT_MAXNUM,
  FLOAT_COPYSIGN,
  FLOAT_FMA,
  FLOAT_NEG, // the ops from here on have one operand
  FLOAT_ABS,
  FLOAT_RSQRT,
#define LIBM_ENUMERATOR(name, libm) FLOAT_LIBM_##name,
  UNARY_LIBM(LIBM_ENUMERATOR)
} FloatOp;

static inline unsigned floating_arity(FloatOp op) {
  return op < FLOAT_FMA ? 2 : op == FLOAT_FMA ? 3 : 1;
}

// Every format below must be one of the four that the oracle computes with.
Cell floating_apply(Machine *machine, FloatOp op, uint32_t flags, RealFormat format,
                    const Cell *const *operands);
// The predicate is numbered as in arith.cmpf and llvm.fcmp.
Cell floating_compare(Machine *machine, int predicate, uint32_t flags, RealFormat format,
                      const Cell *a, const Cell *b);
Cell floating_resize(Machine *machine, const Cell *cell, RealFormat from, RealFormat to,
                     uint32_t flags);
// Poison when the value does not fit.
Cell floating_to_integer(const Cell *cell, RealFormat format, unsigned width, bool is_signed);
Cell floating_from_integer(const Cell *cell, unsigned width, bool is_signed, RealFormat format);

#endif
