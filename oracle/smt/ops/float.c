// Float ops, in any dialect. Comparisons and signs are plain bit-vector terms. What rounds is a
// bv_float, and libm's functions are unknown ones, which only agree with themselves.
#include "oracle/smt/ops/arithmetic.h"

#include <math.h>

enum { KNOWN_FLAGS = FAST_NNAN | FAST_NINF | FAST_VALUE_CHANGING | FAST_ANY_ORDER, RESIZE = 255 };

static Term magnitude(Term bits) {
  return bv_and(bits, bv_like(bits, bits_mask(bits->width - 1)));
}

static Term is_nan(Term bits, RealFormat format) {
  return bv_ult(bv_like(bits, real_encode(INFINITY, format)), magnitude(bits));
}

static Term is_infinite(Term bits, RealFormat format) {
  return bv_equals(magnitude(bits), real_encode(INFINITY, format));
}

static Term is_signalling(Term bits, RealFormat format) {
  return bv_but(is_nan(bits, format), bv_extract(bits, real_fraction_width(format) - 1, 1));
}

static Term are_zeros(Term a, Term b) {
  return bv_and(bv_equals(magnitude(a), 0), bv_equals(magnitude(b), 0));
}

// In the order of the numbers, with -0 below +0.
static Term is_lower(Term a, Term b) {
  return bv_ite(bv_and(bv_negative(a), bv_negative(b)), bv_slt(b, a), bv_slt(a, b));
}

Scalar arithmetic_check_finite(Scalar result, uint32_t flags, RealFormat format,
                               const Scalar *values, unsigned count) {
  for (unsigned i = 0; i < count && (flags & (FAST_NNAN | FAST_NINF)); i++) {
    result.doubt = bv_or(result.doubt, scalar_is_vague(&values[i]));
    if (flags & FAST_NNAN)
      result = scalar_break(result, is_nan(values[i].bits, format));
    if (flags & FAST_NINF)
      result = scalar_break(result, is_infinite(values[i].bits, format));
  }
  return result;
}

// One op on its operands' bits.
typedef struct {
  Encoder *encoder;
  unsigned op;
  RealFormat from, to;
  Term operands[BV_OPERANDS];
} Operation;

static Term unknown_result(const Operation *it, unsigned what) {
  return encoder_unknown(it->encoder, UNKNOWN_FLOAT,
                         what << 16 | it->op << 8 | it->from << 4 | it->to, real_width(it->to),
                         it->operands);
}

// A NaN's sign and payload are open. A signalling one is taken to be made quiet.
static void open_nan(const Operation *it, Term is_open, Scalar *result) {
  enum { PAYLOAD = 1 };
  Bits fixed = real_encode(NAN, it->to);
  Term any = unknown_result(it, PAYLOAD), open = bv_like(any, ~fixed);

  result->bits =
      bv_ite(is_open, bv_or(bv_and(any, bv_like(any, ~fixed)), bv_like(any, fixed)), result->bits);
  result->open = bv_ite(is_open, open, result->open);
}

// The interpreter computes with constants. Null when an operand is none.
static Term fold(const Operation *it) {
  Cell cells[BV_OPERANDS] = {0};
  for (unsigned i = 0; it->operands[i]; i++) {
    if (!bv_is_constant(it->operands[i]))
      return NULL;
    cells[i] = cell_of(it->operands[i]->value);
  }
  Machine *machine = it->encoder->machine;
  Cell cell = it->op == RESIZE ? floating_resize(machine, cells, it->from, it->to, 0)
                               : floating_apply(machine, it->op, 0, it->to,
                                                (const Cell *[]){cells, cells + 1, cells + 2});
  return bv_constant(it->encoder->terms, real_width(it->to), cell.bits);
}

static Term compute(const Operation *it) {
  static const struct {
    unsigned op;
    BvFloatOp exact;
  } exact[] = {{FLOAT_ADD, BV_FADD},          {FLOAT_SUB, BV_FSUB},
               {FLOAT_MUL, BV_FMUL},          {FLOAT_DIV, BV_FDIV},
               {FLOAT_LIBM_sqrt, BV_FSQRT},   {FLOAT_LIBM_ceil, BV_FCEIL},
               {FLOAT_LIBM_floor, BV_FFLOOR}, {FLOAT_LIBM_round, BV_FROUND},
               {FLOAT_LIBM_trunc, BV_FTRUNC}, {FLOAT_LIBM_roundeven, BV_FROUNDEVEN},
               {RESIZE, BV_FRESIZE}};
  Term bits = fold(it);
  for (size_t i = 0; !bits && i < COUNT_OF(exact); i++)
    if (exact[i].op == it->op)
      bits =
          bv_float((BvFloat){exact[i].exact, it->from, it->to}, real_width(it->to), it->operands);
  return bits ? bits : unknown_result(it, 0);
}

// minnum and maxnum may return either zero, and may or may not skip a signalling NaN.
static Term extreme(const Operation *it) {
  Term a = it->operands[0], b = it->operands[1];
  bool is_minimum = it->op == FLOAT_MINIMUM || it->op == FLOAT_MINNUM;
  Term bits = is_minimum ? bv_ite(is_lower(a, b), a, b) : bv_ite(is_lower(a, b), b, a);
  Term a_is_nan = is_nan(a, it->to), b_is_nan = is_nan(b, it->to);
  if (it->op == FLOAT_MINIMUM || it->op == FLOAT_MAXIMUM)
    return bv_ite(a_is_nan, a, bv_ite(b_is_nan, b, bits));
  Term is_open = bv_or(bv_or(is_signalling(a, it->to), is_signalling(b, it->to)),
                       bv_and(are_zeros(a, b), bv_ne(a, b)));
  encoder_wild(it->encoder, is_open);
  Term choice = bv_extract(unknown_result(it, 0), 0, 1);
  return bv_ite(is_open, bv_ite(choice, a, b), bv_ite(a_is_nan, b, bv_ite(b_is_nan, a, bits)));
}

// What the flags let a pass do to the value is unknown, but the same wherever the op is the same.
static void loosen(const Operation *it, uint32_t flags, Scalar *result) {
  Encoder *encoder = it->encoder;
  if (flags & ~KNOWN_FLAGS)
    encoder_lose(encoder, encoder_truth(encoder, true), "with these flags");
  flags &= FAST_VALUE_CHANGING | FAST_ANY_ORDER;
  if (!flags)
    return;
  Term is_loose = encoder_unknown(encoder, UNKNOWN_LOOSE, 0, 1, NULL);
  encoder->world->tame = bv_but(encoder->world->tame, is_loose);
  result->bits = bv_ite(is_loose, unknown_result(it, flags << 1), result->bits);
  result->open = bv_ite(is_loose, bv_like(result->bits, 0), result->open);
}

static Scalar set_sign(FloatOp op, const Scalar *operands, unsigned arity) {
  Term sign = bv_like(operands->bits, bits_sign(operands->bits->width));
  const Scalar *donor = &operands[arity - 1];
  Term given = op == FLOAT_ABS   ? bv_like(sign, 0)
               : op == FLOAT_NEG ? bv_not(donor->bits)
                                 : donor->bits;
  Scalar result =
      scalar_mix(bv_or(magnitude(operands->bits), bv_and(given, sign)), operands, arity);
  result.open = magnitude(operands->open);
  if (op != FLOAT_ABS)
    result.open = bv_or(result.open, bv_and(donor->open, sign));
  return result;
}

Scalar arithmetic_float(Encoder *encoder, FloatOp op, uint32_t flags, RealFormat format,
                        const Scalar *operands) {
  unsigned arity = floating_arity(op);
  Operation it = {encoder, op, format, format, {0}};
  for (unsigned i = 0; i < arity; i++)
    it.operands[i] = operands[i].bits;
  bool commutes = op == FLOAT_ADD || op == FLOAT_MUL || (op >= FLOAT_MINIMUM && op <= FLOAT_MAXNUM);
  if (commutes && it.operands[0]->id > it.operands[1]->id)
    it = (Operation){encoder, op, format, format, {it.operands[1], it.operands[0]}};
  Scalar result;
  if (op == FLOAT_NEG || op == FLOAT_ABS || op == FLOAT_COPYSIGN) {
    result = set_sign(op, operands, arity);
  } else {
    result = scalar_mix(op >= FLOAT_MINIMUM && op <= FLOAT_MAXNUM ? extreme(&it) : compute(&it),
                        operands, arity);
    open_nan(&it, is_nan(result.bits, format), &result);
  }
  loosen(&it, flags, &result);
  result = arithmetic_check_finite(result, flags, format, operands, arity);
  return arithmetic_check_finite(result, flags, format, &result, 1);
}

Scalar arithmetic_float_resize(Encoder *encoder, const Scalar *scalar, RealFormat from,
                               RealFormat to, uint32_t flags) {
  Operation it = {encoder, RESIZE, from, to, {scalar->bits}};
  Scalar result = scalar_mix(compute(&it), scalar, 1);
  open_nan(&it, is_nan(scalar->bits, from), &result);
  loosen(&it, flags, &result);
  return arithmetic_check_finite(result, flags, to, &result, 1);
}

Scalar arithmetic_to_integer(const Scalar *scalar, RealFormat format, unsigned width,
                             bool is_signed, Term *fits) {
  Term bits = scalar->bits, size = magnitude(bits);
  double limit = ldexp(1, (int)width - is_signed), below = is_signed ? limit + 1 : 1;
  // The first magnitude that is too large. Past 2^53 a double cannot add the one itself.
  Bits first = real_encode(below, format);
  first += real_decode(first, format) < below || (is_signed && real_decode(first, format) == limit);
  *fits = bv_ult(size, bv_ite(bv_negative(bits), bv_like(bits, first),
                              bv_like(bits, real_encode(limit, format))));
  if (bv_is_constant(bits)) {
    Cell cell = cell_of(bits->value);
    cell = floating_to_integer(&cell, format, width, is_signed);
    return scalar_mix(bv_constant(bits->terms, width, cell.bits), scalar, 1);
  }
  BvFloat what = {is_signed ? BV_TO_SIGNED : BV_TO_UNSIGNED, format, REAL_OTHER};
  return scalar_mix(bv_float(what, width, (Term[]){bits, NULL}), scalar, 1);
}

Scalar arithmetic_from_integer(const Scalar *scalar, bool is_signed, RealFormat format) {
  Term bits = scalar->bits;
  if (bv_is_constant(bits)) {
    Cell cell = cell_of(bits->value);
    cell = floating_from_integer(&cell, bits->width, is_signed, format);
    return scalar_mix(bv_constant(bits->terms, real_width(format), cell.bits), scalar, 1);
  }
  BvFloat what = {is_signed ? BV_FROM_SIGNED : BV_FROM_UNSIGNED, REAL_OTHER, format};
  return scalar_mix(bv_float(what, real_width(format), (Term[]){bits, NULL}), scalar, 1);
}

// The predicates come in the order of arith.cmpf: a bit each for equal, greater and less.
static Scalar compare(int predicate, uint32_t flags, RealFormat format, const Scalar *operands) {
  enum { ORDERED = 7, ALWAYS = 15 };
  Term a = operands[0].bits, b = operands[1].bits;
  int accepted = predicate <= ORDERED  ? predicate
                 : predicate == ALWAYS ? ORDERED
                                       : (predicate - ORDERED) % ORDERED;
  Term truths[3];
  for (int i = 0; i < 3; i++)
    truths[i] = bv_constant(a->terms, 1, accepted >> i);
  Term holds = bv_ite(bv_or(bv_eq(a, b), are_zeros(a, b)), truths[0],
                      bv_ite(is_lower(a, b), truths[2], truths[1]));
  holds = bv_ite(bv_or(is_nan(a, format), is_nan(b, format)), bv_like(holds, predicate > ORDERED),
                 holds);
  return arithmetic_check_finite(scalar_mix(holds, operands, 2), flags, format, operands, 2);
}

static void encode_float(Encoder *encoder, const Instr *instr) {
  unsigned last = floating_arity(instr->variant) - 1;
  Scalars second = encoder_operand(encoder, instr, last > 0),
          third = encoder_operand(encoder, instr, last);
  ENCODE_LANES(arithmetic_float(encoder, instr->variant, instr->flags, instr->results->type->format,
                                (Scalar[]){in[i], second[i], third[i]}));
}

static Scalar multiply_add(Encoder *encoder, const Instr *instr, Scalar *operands) {
  uint32_t flags = instr->flags | FAST_CONTRACT;
  RealFormat format = instr->results->type->format;
  operands[1] = arithmetic_float(encoder, FLOAT_MUL, flags, format, operands);
  return arithmetic_float(encoder, FLOAT_ADD, flags, format, operands + 1);
}

static void encode_multiply_add(Encoder *encoder, const Instr *instr) {
  Scalars second = encoder_operand(encoder, instr, 1), third = encoder_operand(encoder, instr, 2);
  ENCODE_LANES(multiply_add(encoder, instr, (Scalar[]){in[i], second[i], third[i]}));
}

static void encode_compare(Encoder *encoder, const Instr *instr) {
  Scalars right = encoder_operand(encoder, instr, 1);
  ENCODE_LANES(compare(instr->variant, instr->flags, instr->operands->type->format,
                       (Scalar[]){in[i], right[i]}));
}

static void encode_resize(Encoder *encoder, const Instr *instr) {
  ENCODE_LANES(arithmetic_float_resize(encoder, &in[i], instr->operands->type->format,
                                       instr->results->type->format, instr->flags));
}

static Scalar to_integer(const Instr *instr, const Scalar *value) {
  Term fits;
  Scalar whole = arithmetic_to_integer(value, instr->operands->type->format,
                                       instr->results->type->width, instr->variant, &fits);
  return scalar_break(whole, bv_not(fits));
}

static void encode_to_integer(Encoder *encoder, const Instr *instr) {
  ENCODE_LANES(to_integer(instr, &in[i]));
}

static Scalar from_integer(const Instr *instr, const Scalar *value) {
  uint32_t flags = instr->variant == UNSIGNED ? instr->flags & INT_NON_NEGATIVE : 0;
  Scalar checked = scalar_resize(value, value->bits->width, false, flags);
  return arithmetic_from_integer(&checked, instr->variant, instr->results->type->format);
}

static void encode_from_integer(Encoder *encoder, const Instr *instr) {
  ENCODE_LANES(from_integer(instr, &in[i]));
}

#define FLAGS "fastmath fastmathFlags roundingmode"

const Encoding float_encodings[] = {
    {NULL, run_float, encode_float, FLAGS},
    {"llvm.intr.fmuladd", NULL, encode_multiply_add, FLAGS},
    {NULL, run_float_compare, encode_compare, FLAGS " predicate"},
    {NULL, run_float_resize, encode_resize, FLAGS},
    {NULL, run_float_to_integer, encode_to_integer, NULL},
    {NULL, run_integer_to_float, encode_from_integer, "nonNeg nneg"},
    {0},
};
