#include "oracle/interp/floating.h"

#include <fenv.h>
#include <math.h>

// libm at the type's own precision, as MLIR's folders and native code call it.
#define LIBM(function, ...) (format == REAL_F64 ? function(__VA_ARGS__) : function##f(__VA_ARGS__))

static double extreme(FloatOp op, double a, double b) {
  if (isnan(a) || isnan(b))
    return op == FLOAT_MINIMUM || op == FLOAT_MAXIMUM ? NAN : isnan(a) ? b : a;
  bool a_is_lower = a < b || (a == b && signbit(a));
  return a_is_lower == (op == FLOAT_MINIMUM || op == FLOAT_MINNUM) ? a : b;
}

// The product of two narrow floats is exact in a double. Rounding the sum to odd keeps the
// final rounding right.
static double narrow_fma(double a, double b, double c) {
  double product = a * b, sum = product + c;
  if (!isfinite(sum))
    return sum;
  double c_part = sum - product, error = (product - (sum - c_part)) + (c - c_part);
  if (error == 0 || (real_encode(sum, REAL_F64) & 1))
    return sum;
  return nextafter(sum, error > 0 ? INFINITY : -INFINITY);
}

// A double has over twice the precision of each narrower format, so rounding a basic operation
// twice gives the same as rounding it once.
static double compute(FloatOp op, RealFormat format, const double *x) {
  switch (op) {
  case FLOAT_ADD: return x[0] + x[1];
  case FLOAT_SUB: return x[0] - x[1];
  case FLOAT_MUL: return x[0] * x[1];
  case FLOAT_DIV: return x[0] / x[1];
  case FLOAT_REM: return fmod(x[0], x[1]);
  case FLOAT_POW: return LIBM(pow, x[0], x[1]);
  case FLOAT_ATAN2: return LIBM(atan2, x[0], x[1]);
  case FLOAT_FMA: return format == REAL_F64 ? fma(x[0], x[1], x[2]) : narrow_fma(x[0], x[1], x[2]);
  case FLOAT_RSQRT: return 1 / real_decode(real_encode(sqrt(x[0]), format), format);
#define LIBM_CASE(name, libm)                                                                      \
  case FLOAT_LIBM_##name: return LIBM(libm, x[0]);
    UNARY_LIBM(LIBM_CASE)
  default: return extreme(op, x[0], x[1]);
  }
}

// Requires a basic operation, or FLOAT_ABS for the first operand as it is.
static long double compute_directed(FloatOp op, const double *x, int direction) {
  volatile long double a = x[0], b = x[1];
  fesetround(direction);
  volatile long double value = op == FLOAT_ADD   ? a + b
                               : op == FLOAT_SUB ? a - b
                               : op == FLOAT_MUL ? a * b
                               : op == FLOAT_DIV ? a / b
                                                 : a;
  fesetround(FE_TONEAREST);
  return value;
}

// The nearest number of the format on one side of the value.
static Bits round_towards(long double value, RealFormat format, bool is_up) {
  Bits bits = real_encode((double)value, format);
  double nearest = real_decode(bits, format);
  if (is_up ? nearest >= value : nearest <= value)
    return bits;
  return is_up == !signbit(nearest) ? bits + 1 : bits - 1;
}

// The exact result lies between two long doubles, which are finer than every format.
static Cell round_directed(Cell nearest, FloatOp op, const double *x, RealFormat format,
                           Rounding rounding) {
  if (nearest.taint)
    return nearest;
  long double low = compute_directed(op, x, FE_DOWNWARD), high = compute_directed(op, x, FE_UPWARD);
  Bits down = round_towards(low, format, false), up = round_towards(high, format, true);
  if (rounding == ROUND_DOWN || rounding == ROUND_UP)
    return cell_of(rounding == ROUND_UP ? up : down);
  if (rounding == ROUND_TO_ZERO)
    return cell_of(low > 0 ? down : up);
  long double middle = ((long double)real_decode(down, format) + real_decode(up, format)) / 2;
  return low == high && low == middle ? cell_of(low >= 0 ? up : down) : nearest;
}

// These three touch the sign bit alone, and keep a NaN's payload.
static Cell set_sign(FloatOp op, unsigned width, const Cell *const *operands) {
  Bits sign = bits_sign(width);
  const Cell *value = operands[0], *source = op == FLOAT_COPYSIGN ? operands[1] : value;
  Bits sign_bit = op == FLOAT_ABS ? 0 : (op == FLOAT_NEG ? ~source->bits : source->bits) & sign;
  Bits bits = (value->bits & ~sign) | sign_bit;
  Taint taint = taint_join(value->taint, source->taint);
  if (taint >= TAINT_DOUBTFUL)
    return cell_smeared(bits, taint, width);
  Bits unknown = (value->unknown & ~sign) | (op == FLOAT_ABS ? 0 : source->unknown & sign);
  return cell_tainted(bits, unknown, value->taint == TAINT_OPEN_NAN ? TAINT_OPEN_NAN : taint);
}

static bool breaks_promise(uint32_t flags, double value) {
  return ((flags & FAST_NNAN) && isnan(value)) || ((flags & FAST_NINF) && isinf(value));
}

static Cell open_sign(Cell cell, unsigned width) {
  return cell.taint ? cell : cell_tainted(cell.bits, bits_sign(width), TAINT_UNSPECIFIED);
}

// Applies fast-math flags to a result. `values` holds the operands and the result.
static Cell apply_flags(Machine *machine, uint32_t flags, Cell cell, Taint operand_taint,
                        unsigned width, const double *values, unsigned count) {
  machine->used_math |= flags;
  bool promises = flags & (FAST_NNAN | FAST_NINF), has_zero = false;
  if (operand_taint != TAINT_NONE)
    return promises ? cell_smeared(cell.bits, taint_join(operand_taint, TAINT_DOUBTFUL), width)
                    : cell;
  for (unsigned i = 0; i < count; i++) {
    if (breaks_promise(flags, values[i]))
      return cell_poison(width);
    has_zero |= values[i] == 0;
  }
  uint32_t loosened = flags & machine->loosened_math;
  if (loosened & (FAST_INEXACT | FAST_CONTRACT | FAST_ANY_ORDER))
    return cell_smeared(cell.bits, TAINT_UNSPECIFIED, width);
  return (loosened & FAST_NSZ) && has_zero ? open_sign(cell, width) : cell;
}

// minnum and maxnum may return either zero, and may or may not skip a signalling NaN.
static Cell open_extreme(Cell cell, RealFormat format, const Cell *const *operands,
                         const double *x) {
  if (real_is_signalling(operands[0]->bits, format) ||
      real_is_signalling(operands[1]->bits, format))
    return cell_smeared(cell.bits, TAINT_UNSPECIFIED, real_width(format));
  bool zeros_differ = x[0] == 0 && x[1] == 0 && operands[0]->bits != operands[1]->bits;
  return zeros_differ ? open_sign(cell, real_width(format)) : cell;
}

// Which one lets the passes change the op's result.
static unsigned liberty_over(FloatOp op) {
  switch (op) {
  case FLOAT_LIBM_ceil:
  case FLOAT_LIBM_floor:
  case FLOAT_LIBM_round:
  case FLOAT_LIBM_roundeven:
  case FLOAT_LIBM_trunc:
  case FLOAT_LIBM_sqrt: return 0;
  case FLOAT_POW:
  case FLOAT_FMA: return LIBERTY_APPROXIMATE;
  default:
    return op <= FLOAT_MUL ? LIBERTY_REASSOCIATE : op >= FLOAT_RSQRT ? LIBERTY_APPROXIMATE : 0;
  }
}

Cell floating_apply(Machine *machine, FloatOp op, uint32_t flags, RealFormat format,
                    const Cell *const *operands) {
  unsigned arity = floating_arity(op);
  double values[4] = {0};
  Taint taint = TAINT_NONE;
  for (unsigned i = 0; i < arity; i++) {
    values[i] = real_decode(operands[i]->bits, format);
    if (operands[i]->taint)
      taint = taint_join(taint, real_taint(operands[i], format));
  }
  machine->fused_count += op == FLOAT_FMA;
  Cell cell;
  if (op == FLOAT_NEG || op == FLOAT_ABS || op == FLOAT_COPYSIGN) {
    cell = set_sign(op, real_width(format), operands);
  } else {
    cell = real_result(compute(op, format, values), format);
    if (flags >> ROUNDING_SHIFT)
      cell = round_directed(cell, op, values, format, flags >> ROUNDING_SHIFT);
    if (machine->liberties && (machine->liberties & liberty_over(op)))
      flags |= FAST_ANY_ORDER;
    if (taint != TAINT_NONE)
      cell = cell_smeared(cell.bits, taint, real_width(format));
    else if (op == FLOAT_MINNUM || op == FLOAT_MAXNUM)
      cell = open_extreme(cell, format, operands, values);
  }
  if (!flags)
    return cell;
  values[arity] = real_decode(cell.bits, format);
  return apply_flags(machine, flags, cell, taint, real_width(format), values, arity + 1);
}

Cell floating_compare(Machine *machine, int predicate, uint32_t flags, RealFormat format,
                      const Cell *a, const Cell *b) {
  enum { EQUAL = 1, GREATER = 2, LESS = 4, UNORDERED = 8 };
  static const uint8_t accepted[16] = {0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 8, 15};
  double values[] = {real_decode(a->bits, format), real_decode(b->bits, format)};
  int order = values[0] == values[1]  ? EQUAL
              : values[0] > values[1] ? GREATER
              : values[0] < values[1] ? LESS
                                      : UNORDERED;
  Taint taint = taint_join(real_taint(a, format), real_taint(b, format));
  Cell cell = cell_smeared((accepted[predicate & 15] & order) != 0, taint, 1);
  return apply_flags(machine, flags & ~FAST_VALUE_CHANGING, cell, taint, 1, values, 2);
}

Cell floating_resize(Machine *machine, const Cell *cell, RealFormat from, RealFormat to,
                     uint32_t flags) {
  double values[2] = {real_decode(cell->bits, from)};
  Cell out = real_result(values[0], to);
  if (flags >> ROUNDING_SHIFT)
    out = round_directed(out, FLOAT_ABS, values, to, flags >> ROUNDING_SHIFT);
  // `contract` lets a pass drop the rounding, as a fused multiply-add does.
  machine->fused_count += (flags & FAST_CONTRACT) ? 1ULL << 32 : 0;
  values[1] = real_decode(out.bits, to);
  Taint taint = real_taint(cell, from);
  if (taint != TAINT_NONE)
    out = cell_smeared(out.bits, taint, real_width(to));
  return apply_flags(machine, flags, out, taint, real_width(to), values, 2);
}

Cell floating_to_integer(const Cell *cell, RealFormat format, unsigned width, bool is_signed) {
  double value = trunc(real_decode(cell->bits, format));
  double limit = ldexp(1, (int)width - is_signed);
  Cell out = cell_poison(width);
  if (value < limit && value >= (is_signed ? -limit : 0))
    out = cell_of((value < 0 ? -(Bits)-value : (Bits)value) & bits_mask(width));
  Taint taint = real_taint(cell, format);
  return taint ? cell_smeared(out.bits, taint_join(taint, TAINT_DOUBTFUL), width) : out;
}

Cell floating_from_integer(const Cell *cell, unsigned width, bool is_signed, RealFormat format) {
  bool negative = is_signed && (cell->bits & bits_sign(width));
  Bits magnitude = negative ? -(Bits)bits_signed(cell->bits, width) : cell->bits;
  return cell_smeared(real_from_integer(magnitude, negative, format), cell->taint,
                      real_width(format));
}
