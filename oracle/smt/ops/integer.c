// Integer ops, in any dialect.
#include "oracle/smt/access.h"
#include "oracle/smt/ops/arithmetic.h"

static void check_division(Encoder *encoder, IntegerOp op, const Scalar *a, const Scalar *b) {
  static const char reason[] = "on a value that is computed from undef or from an address";
  encoder_undefined(
      encoder, bv_or(b->poison, bv_but(bv_equals(b->bits, 0), bv_or(b->doubt, bv_any(b->object)))));
  encoder_lose(encoder, scalar_is_vague(b), reason);
  if (op < INT_SDIV)
    return;
  Term is_minus_one = bv_equals(b->bits, ~(Bits)0), is_vague = scalar_is_vague(a);
  Term is_lowest = bv_but(bv_equals(a->bits, bits_sign(a->bits->width)), is_vague);
  encoder_undefined(encoder, bv_and(is_minus_one, bv_or(a->poison, is_lowest)));
  encoder_lose(encoder, bv_and(is_minus_one, is_vague), reason);
}

Scalar arithmetic_binary(Encoder *encoder, IntegerOp op, uint32_t flags, const Scalar *a,
                         const Scalar *b) {
  if (op >= INT_UDIV)
    check_division(encoder, op, a, b);
  return scalar_binary(op, flags, a, b);
}

static Term address_of(Encoder *encoder, Spot spot) {
  Term base = encoder_unknown(encoder, UNKNOWN_ADDRESS, 0, 64, (Term[]){spot.object, NULL});
  return bv_add(bv_ite(bv_any(spot.object), base, bv_like(base, 0)), spot.offset);
}

static Term is_interior(Encoder *encoder, Spot spot) {
  Term is_inside = bv_ult(spot.offset, allocation_size(encoder, spot.object));
  return bv_or(
      bv_and(is_inside,
             bv_equals(allocation_life(encoder, encoder->state.lives, spot.object), LIFE_LIVE)),
      bv_equals(allocation_kind(encoder, spot.object), OBJECT_FUNCTION));
}

static Term is_null(Spot spot) {
  return bv_and(bv_equals(spot.object, 0), bv_equals(spot.offset, 0));
}

// Where the allocations do not decide it, it rests on their addresses, which may be any.
static Term compare_addresses(Encoder *encoder, IntegerPredicate predicate, const Scalar *a,
                              const Scalar *b) {
  Spot x = allocation_resolve(encoder, a), y = allocation_resolve(encoder, b);
  Term is_same = bv_eq(x.object, y.object), by_offset = is_same, are_apart = bv_like(is_same, 0);
  if (predicate <= CMP_NE) {
    Term size = allocation_size(encoder, x.object), other = allocation_size(encoder, y.object);
    are_apart = bv_or(bv_and(is_interior(encoder, x), is_interior(encoder, y)),
                      bv_or(bv_and(is_null(y), bv_ule(x.offset, size)),
                            bv_and(is_null(x), bv_ule(y.offset, other))));
  } else {
    Term size = allocation_size(encoder, x.object);
    by_offset = predicate < CMP_ULT
                    ? are_apart
                    : bv_and(is_same, bv_and(bv_ule(x.offset, size), bv_ule(y.offset, size)));
  }
  encoder_wild(encoder, bv_but(bv_any(bv_or(a->object, b->object)), bv_or(by_offset, are_apart)));
  return bv_ite(by_offset, scalar_holds(predicate, x.offset, y.offset),
                bv_ite(are_apart, encoder_truth(encoder, predicate == CMP_NE),
                       scalar_holds(predicate, address_of(encoder, x), address_of(encoder, y))));
}

Scalar arithmetic_compare(Encoder *encoder, IntegerPredicate predicate, const Scalar *a,
                          const Scalar *b) {
  Term has_address = bv_any(bv_or(a->object, b->object));
  Term holds = scalar_holds(predicate, a->bits, b->bits);
  if (!bv_never(has_address))
    holds = bv_ite(has_address, compare_addresses(encoder, predicate, a, b), holds);
  Scalar numbers[] = {*a, *b};
  numbers[0].object = numbers[1].object = bv_like(a->object, 0);
  return scalar_mix(holds, numbers, 2);
}

Scalar arithmetic_combine(Encoder *encoder, Combiner combiner, uint32_t flags, const Type *type,
                          const Scalar *a, const Scalar *b) {
  if (combiner.domain == COMBINE_ASSIGN)
    return *b;
  if (combiner.domain == COMBINE_INTEGER)
    return arithmetic_binary(encoder, combiner.op, 0, a, b);
  return arithmetic_float(encoder, combiner.op, flags, type->format, (Scalar[]){*a, *b});
}

static void encode_binary(Encoder *encoder, const Instr *instr) {
  Scalars right = encoder_operand(encoder, instr, 1);
  ENCODE_LANES(arithmetic_binary(encoder, instr->variant, instr->flags, &in[i], &right[i]));
}

static void encode_compare(Encoder *encoder, const Instr *instr) {
  Scalars right = encoder_operand(encoder, instr, 1);
  ENCODE_LANES(arithmetic_compare(encoder, instr->variant, &in[i], &right[i]));
}

static void encode_resize(Encoder *encoder, const Instr *instr) {
  ENCODE_LANES(scalar_resize(&in[i], instr->results->type->width, instr->variant, instr->flags));
}

static Scalar select_lane(const Instr *instr, const Scalar *condition, const Scalar *if_true,
                          const Scalar *if_false) {
  Scalar chosen = scalar_select(condition, if_true, if_false);
  RealFormat format = instr->results->type->format;
  return format == REAL_OTHER ? chosen
                              : arithmetic_check_finite(chosen, instr->flags, format, &chosen, 1);
}

static void encode_select(Encoder *encoder, const Instr *instr) {
  Scalars if_true = encoder_operand(encoder, instr, 1),
          if_false = encoder_operand(encoder, instr, 2);
  if (instr->flags & FAST_VALUE_CHANGING)
    encoder_lose(encoder, encoder_truth(encoder, encoder->is_target), "with these fast-math flags");
  bool by_lane = instr->operands->type->cells > 1;
  ENCODE_LANES(select_lane(instr, &in[by_lane ? i : 0], &if_true[i], &if_false[i]));
}

static void encode_bitcast(Encoder *encoder, const Instr *instr) {
  if (instr->operands->type->width == instr->results->type->width)
    encode_identity(encoder, instr);
  else
    access_bitcast(encoder, instr->operands->type, encoder_operand(encoder, instr, 0),
                   instr->results->type, encoder_result(encoder, instr, 0));
}

static Scalar magnitude(uint32_t flags, const Scalar *value) {
  Scalar zero = scalar_of(bv_like(value->bits, 0));
  Scalar negated = scalar_binary(INT_SUB, flags, &zero, value);
  return scalar_binary(INT_SMAX, 0, value, &negated);
}

static void encode_magnitude(Encoder *encoder, const Instr *instr) {
  ENCODE_LANES(magnitude(instr->flags, &in[i]));
}

static Scalar count_bits(BitCount what, bool zero_is_poison, const Scalar *value) {
  unsigned width = value->bits->width;
  Term count = bv_like(value->bits, what == COUNT_ONES ? 0 : width);
  for (unsigned i = 0; i < width; i++) {
    Term bit = bv_extract(value->bits, what == COUNT_LEADING_ZEROS ? i : width - 1 - i, 1);
    count = what == COUNT_ONES ? bv_add(count, bv_resize(bit, width, false))
                               : bv_ite(bit, bv_like(count, width - 1 - i), count);
  }
  Scalar counted = scalar_mix(count, value, 1);
  return zero_is_poison ? scalar_break(counted, bv_equals(value->bits, 0)) : counted;
}

static void encode_count_bits(Encoder *encoder, const Instr *instr) {
  ENCODE_LANES(count_bits(instr->variant, instr->flags & INT_NSW, &in[i]));
}

// The second result is a sum's carry, or a product's upper half.
static void encode_extended(Encoder *encoder, const Instr *instr) {
  bool is_sum = string_equal(instr->name, "arith.addui_extended");
  Scalars right = encoder_operand(encoder, instr, 1);
  ENCODE_LANES(scalar_binary(is_sum ? INT_ADD : INT_MUL, 0, &in[i], &right[i]));
  Scalar *rest = encoder_result(encoder, instr, 1);
  for (uint32_t i = 0; i < instr->results->type->cells; i++)
    rest[i] = scalar_mix(is_sum ? bv_overflows(BV_ADD, false, in[i].bits, right[i].bits)
                                : bv_binary(instr->variant == SIGNED ? BV_SMUL_HIGH : BV_UMUL_HIGH,
                                            in[i].bits, right[i].bits),
                         (Scalar[]){in[i], right[i]}, 2);
}

const Encoding integer_encodings[] = {
    {NULL, run_integer_binary, encode_binary, "overflowFlags isExact exact isDisjoint"},
    {NULL, run_integer_compare, encode_compare, "predicate pred"},
    {NULL, run_integer_resize, encode_resize, "overflowFlags nonNeg nneg isExact exact"},
    {NULL, run_select, encode_select, NULL},
    {"llvm.select", NULL, encode_select, "fastmathFlags"},
    {NULL, run_bitcast, encode_bitcast, NULL},
    {NULL, run_integer_magnitude, encode_magnitude, "is_int_min_poison"},
    {NULL, run_integer_count_bits, encode_count_bits, "is_zero_poison"},
    {"arith.addui_extended arith.mului_extended arith.mulsi_extended", NULL, encode_extended, NULL},
    {0},
};
