// Bit-vector terms; a truth value has one bit. Equal terms are one node, and each is simplified as
// it is made. So most addresses and loop bounds are numbers by the time that they are needed, and
// what a pass left alone is the same term in both versions, which the solver then never sees.
#ifndef ORACLE_SMT_BV_H
#define ORACLE_SMT_BV_H

#include "oracle/program/real.h"
#include "support/arena.h"
#include "support/list.h"
#include "support/map.h"

#include <setjmp.h>

// Each means what it does in SMT-LIB, also for a divisor of zero or a long shift.
typedef enum {
  BV_CONSTANT,
  BV_UNKNOWN, // a variable, or a function of its operands that the solver may choose
  BV_FLOAT,   // see bv_float
  BV_NOT,
  BV_EXTRACT,
  BV_EXTEND, // by the sign
  BV_CONCAT,
  BV_ITE,
  BV_SUB,
  BV_UDIV,
  BV_UREM,
  BV_SDIV,
  BV_SREM,
  BV_SHL,
  BV_LSHR,
  BV_ASHR,
  BV_ULT,
  BV_SLT,
  BV_EQ, // from here on the operands commute, and a constant comes second
  BV_AND,
  BV_OR,
  BV_XOR,
  BV_ADD,
  BV_MUL,
  BV_UMUL_HIGH, // the upper half of the whole product
  BV_SMUL_HIGH,
} BvOp;

typedef struct Terms Terms;
typedef const struct TermNode *Term;
enum { BV_OPERANDS = 4 };

struct TermNode {
  Bits value; // a constant's bits, an extract's lowest bit, or which unknown or float op it is
  Bits maybe; // the bits that may be set
  int64_t lowest, highest; // as a signed number; nothing is known above 64 bits
  Term operands[BV_OPERANDS];
  Terms *terms;
  uint32_t id;      // above those of its operands
  uint16_t nesting; // of ite and concat, which rewrites descend
  uint8_t op, width;
};

// A zeroed one is ready once it has `on_limit`, `most` and `deadline`.
struct Terms {
  Arena arena;
  LIST(Term) all; // by id
  Map requests;
  size_t most;       // requests
  double deadline;   // as bv_cpu_seconds counts
  jmp_buf *on_limit; // gets a BvLimit
};
typedef enum { BV_OUT_OF_TIME = 1, BV_OUT_OF_MEMORY } BvLimit;
enum { BV_REQUEST_BYTES = 400 }; // with its share of the tables

void bv_free(Terms *terms);
// Of this process and the solvers that it has waited for.
double bv_cpu_seconds(void);

Term bv_constant(Terms *terms, unsigned width, Bits bits);
// Equal names, widths and operands give the same term. `operands` ends with a null, or is null.
Term bv_unknown(Terms *terms, Bits name, unsigned width, const Term *operands);
Term bv_binary(BvOp op, Term a, Term b);
Term bv_not(Term a);
Term bv_ite(Term condition, Term a, Term b);
Term bv_extract(Term a, unsigned lowest, unsigned width);
Term bv_concat(Term high, Term low);
// Extends or truncates.
Term bv_resize(Term a, unsigned width, bool is_signed);
// Of BV_ADD, BV_SUB or BV_MUL.
Term bv_overflows(BvOp op, bool is_signed, Term a, Term b);

// IEEE 754 on bit patterns, rounded to nearest. The bits of a NaN result are some NaN's.
typedef enum {
  BV_FADD,
  BV_FSUB,
  BV_FMUL,
  BV_FDIV,
  BV_FSQRT,
  BV_FCEIL,
  BV_FFLOOR,
  BV_FROUND,
  BV_FROUNDEVEN,
  BV_FTRUNC,
  BV_FRESIZE,
  BV_FROM_UNSIGNED,
  BV_FROM_SIGNED,
  BV_TO_UNSIGNED, // these two give anything when the value does not fit
  BV_TO_SIGNED,
} BvFloatOp;
typedef struct {
  BvFloatOp op;
  RealFormat from, to; // REAL_OTHER for an integer
} BvFloat;
Term bv_float(BvFloat what, unsigned width, const Term *operands);
BvFloat bv_float_of(Term term);

// The term's value, given its operands'. Requires that it is no constant, unknown or float op.
Bits bv_evaluate(Term term, const Bits *operands);

static inline bool bv_is_constant(Term a) {
  return a->op == BV_CONSTANT;
}

static inline bool bv_is(Term a, Bits bits) {
  return bv_is_constant(a) && a->value == (bits & bits_mask(a->width));
}

static inline bool bv_never(Term a) {
  return bv_is(a, 0);
}

static inline bool bv_always(Term a) {
  return bv_is(a, ~(Bits)0);
}

// A constant as wide as `a`.
static inline Term bv_like(Term a, Bits bits) {
  return bv_constant(a->terms, a->width, bits);
}

#define BV_BINARY(name, op)                                                                        \
  static inline Term bv_##name(Term a, Term b) {                                                   \
    return bv_binary(op, a, b);                                                                    \
  }
BV_BINARY(and, BV_AND)
BV_BINARY(or, BV_OR)
BV_BINARY(xor, BV_XOR)
BV_BINARY(add, BV_ADD)
BV_BINARY(sub, BV_SUB)
BV_BINARY(mul, BV_MUL)
BV_BINARY(eq, BV_EQ)
BV_BINARY(ult, BV_ULT)
BV_BINARY(slt, BV_SLT)

static inline Term bv_ne(Term a, Term b) {
  return bv_not(bv_eq(a, b));
}

static inline Term bv_ule(Term a, Term b) {
  return bv_not(bv_ult(b, a));
}

static inline Term bv_sle(Term a, Term b) {
  return bv_not(bv_slt(b, a));
}

static inline Term bv_but(Term a, Term b) {
  return bv_and(a, bv_not(b));
}

static inline Term bv_implies(Term a, Term b) {
  return bv_or(bv_not(a), b);
}

static inline Term bv_equals(Term a, Bits bits) {
  return bv_eq(a, bv_like(a, bits));
}

static inline Term bv_any(Term a) {
  return bv_not(bv_equals(a, 0));
}

static inline Term bv_plus(Term a, int64_t number) {
  return bv_add(a, bv_like(a, (Bits)number));
}

static inline Term bv_times(Term a, int64_t number) {
  return bv_mul(a, bv_like(a, (Bits)number));
}

static inline Term bv_negative(Term a) {
  return bv_slt(a, bv_like(a, 0));
}

static inline Term bv_positive(Term a) {
  return bv_slt(bv_like(a, 0), a);
}

// Signed, and with both ends.
static inline Term bv_between(Term a, int64_t lowest, int64_t highest) {
  return bv_and(bv_sle(bv_like(a, (Bits)lowest), a), bv_sle(a, bv_like(a, (Bits)highest)));
}

#endif
