#include "oracle/smt/bv_facts.h"

typedef struct {
  SignedBits lowest, highest;
} Range;

static Range range_of(Term term) {
  return (Range){term->lowest, term->highest};
}

static Range whole_range(unsigned width) {
  SignedBits half = (SignedBits)bits_sign(width < 64 ? width : 64);
  return (Range){-half, half - 1};
}

static Range range_join(Range a, Range b) {
  return (Range){a.lowest < b.lowest ? a.lowest : b.lowest,
                 a.highest > b.highest ? a.highest : b.highest};
}

static bool range_fits(Range range, unsigned width) {
  return range.lowest >= whole_range(width).lowest && range.highest <= whole_range(width).highest;
}

static Range range_scaled(Range a, SignedBits factor) {
  SignedBits first = a.lowest * factor, last = a.highest * factor;
  return range_join((Range){first, first}, (Range){last, last});
}

// Among all integers, with no wrapping.
static Range exact_range(BvOp op, Range a, Range b) {
  if (op == BV_MUL)
    return range_join(range_scaled(a, b.lowest), range_scaled(a, b.highest));
  return op == BV_ADD ? (Range){a.lowest + b.lowest, a.highest + b.highest}
                      : (Range){a.lowest - b.highest, a.highest - b.lowest};
}

bool bv_facts_fit(BvOp op, bool is_signed, Term a, Term b) {
  Range range = exact_range(op, range_of(a), range_of(b));
  return a->width <= 64 && range_fits(range, a->width) &&
         (is_signed || (a->lowest >= 0 && b->lowest >= 0 && range.lowest >= 0));
}

// Requires at most 64 bits, in the operands too. A range that does not fit says nothing.
static Range derive_range(Term term) {
  Term a = term->operands[0], b = term->operands[1];
  switch (term->op) {
  case BV_NOT: return (Range){~a->highest, ~a->lowest};
  case BV_EXTEND: return range_of(a);
  case BV_EXTRACT: return (Range){a->lowest >> term->value, a->highest >> term->value};
  case BV_ITE: return range_join(range_of(b), range_of(term->operands[2]));
  case BV_ADD:
  case BV_SUB:
  case BV_MUL: return exact_range(term->op, range_of(a), range_of(b));
  case BV_CONCAT:
    return exact_range(BV_ADD, range_scaled(range_of(a), (SignedBits)1 << b->width),
                       b->lowest >= 0 ? range_of(b) : (Range){0, (SignedBits)b->maybe});
  case BV_UREM:
  case BV_SREM:
    if (b->lowest > 0)
      return (Range){term->op == BV_UREM || a->lowest >= 0 ? 0 : 1 - b->highest, b->highest - 1};
    break;
  case BV_UDIV:
  case BV_SDIV:
    if (b->lowest > 0 && bv_is_constant(b) && (term->op == BV_SDIV || a->lowest >= 0))
      return (Range){a->lowest / b->lowest, a->highest / b->lowest};
    break;
  default: break;
  }
  return whole_range(term->width);
}

static Bits derive_maybe(Term term) {
  Term a = term->operands[0], b = term->operands[1];
  switch (term->op) {
  case BV_EXTRACT: return a->maybe >> term->value;
  case BV_EXTEND: return (Bits)bits_signed(a->maybe, a->width);
  case BV_CONCAT: return a->maybe << b->width | b->maybe;
  case BV_ITE: return b->maybe | term->operands[2]->maybe;
  case BV_AND: return a->maybe & b->maybe;
  case BV_OR:
  case BV_XOR: return a->maybe | b->maybe;
  case BV_ADD:
  case BV_SUB: return ~bits_mask(bits_trailing_zeros(a->maybe | b->maybe));
  case BV_MUL: return ~bits_mask(bits_trailing_zeros(a->maybe) + bits_trailing_zeros(b->maybe));
  case BV_LSHR: return bits_mask(bits_length(a->maybe));
  default: return ~(Bits)0;
  }
}

void bv_facts_derive(struct TermNode *term) {
  unsigned width = term->width;
  Range range = whole_range(width);
  term->maybe = (bv_is_constant(term) ? term->value : derive_maybe(term)) & bits_mask(width);
  if (width <= 64 && bv_is_constant(term)) {
    range.lowest = range.highest = bits_signed(term->value, width);
  } else if (width <= 64) {
    Range derived =
        !term->operands[0] || term->operands[0]->width > 64 ? range : derive_range(term);
    range = range_fits(derived, width) ? derived : range;
    if (!(term->maybe & bits_sign(width))) {
      range.lowest = range.lowest < 0 ? 0 : range.lowest;
      range.highest =
          range.highest > (SignedBits)term->maybe ? (SignedBits)term->maybe : range.highest;
    }
    if (range.lowest >= 0)
      term->maybe &= bits_mask(bits_length((Bits)range.highest));
  }
  term->lowest = (int64_t)range.lowest;
  term->highest = (int64_t)range.highest;
}

static Bits shift(BvOp op, unsigned width, Bits a, Bits b) {
  if (op == BV_ASHR)
    return (Bits)(bits_signed(a, width) >> (b < width ? b : width - 1));
  return b >= width ? 0 : op == BV_SHL ? a << b : a >> b;
}

static Bits divide(BvOp op, unsigned width, Bits a, Bits b) {
  bool is_signed = op == BV_SDIV || op == BV_SREM;
  bool a_negative = is_signed && (a & bits_sign(width));
  bool b_negative = is_signed && (b & bits_sign(width));
  a = (a_negative ? -a : a) & bits_mask(width);
  b = (b_negative ? -b : b) & bits_mask(width);
  if (op == BV_UREM || op == BV_SREM) {
    Bits rest = b ? a % b : a;
    return a_negative ? -rest : rest;
  }
  Bits quotient = b ? a / b : ~(Bits)0;
  return a_negative != b_negative ? -quotient : quotient;
}

static Bits evaluate(Term term, Bits a, Bits b, Bits c) {
  unsigned width = term->operands[0]->width;
  switch (term->op) {
  case BV_NOT: return ~a;
  case BV_EXTRACT: return a >> term->value;
  case BV_EXTEND: return (Bits)bits_signed(a, width);
  case BV_CONCAT: return a << term->operands[1]->width | b;
  case BV_ITE: return a ? b : c;
  case BV_SUB: return a - b;
  case BV_SHL:
  case BV_LSHR:
  case BV_ASHR: return shift(term->op, width, a, b);
  case BV_ULT: return a < b;
  case BV_SLT: return bits_signed(a, width) < bits_signed(b, width);
  case BV_EQ: return a == b;
  case BV_AND: return a & b;
  case BV_OR: return a | b;
  case BV_XOR: return a ^ b;
  case BV_ADD: return a + b;
  case BV_MUL: return a * b;
  case BV_UMUL_HIGH:
  case BV_SMUL_HIGH: return bits_high_product(a, b, width, term->op == BV_SMUL_HIGH);
  default: return divide(term->op, width, a, b);
  }
}

Bits bv_evaluate(Term term, const Bits *operands) {
  return evaluate(term, operands[0], operands[1], operands[2]) & bits_mask(term->width);
}
