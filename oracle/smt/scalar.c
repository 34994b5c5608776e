#include "oracle/smt/scalar.h"

Scalar scalar_of(Term bits) {
  Term zero = bv_like(bits, 0), no = bv_constant(bits->terms, 1, 0);
  return (Scalar){bits, zero, zero, no, no, bv_constant(bits->terms, OBJECT_BITS, 0)};
}

Scalar scalar_from_cell(Terms *terms, const Cell *cell, unsigned width) {
  Scalar scalar = scalar_of(bv_constant(terms, width, cell->bits & ~cell->unknown));
  if (cell->taint == TAINT_UNDEF)
    scalar.undef = bv_like(scalar.bits, cell->unknown);
  else if (cell->taint == TAINT_POISON)
    scalar.poison = bv_not(scalar.poison);
  else if (cell->taint != TAINT_NONE)
    scalar.doubt = bv_not(scalar.doubt);
  return scalar;
}

Scalar scalar_poison(Terms *terms, unsigned width) {
  Cell poison = cell_poison(width);
  return scalar_from_cell(terms, &poison, width);
}

Scalar scalar_ite(Term condition, const Scalar *a, const Scalar *b) {
  return (Scalar){bv_ite(condition, a->bits, b->bits),   bv_ite(condition, a->undef, b->undef),
                  bv_ite(condition, a->open, b->open),   bv_ite(condition, a->poison, b->poison),
                  bv_ite(condition, a->doubt, b->doubt), bv_ite(condition, a->object, b->object)};
}

Term scalar_is_vague(const Scalar *scalar) {
  return bv_or(scalar->doubt, bv_or(bv_any(scalar->undef), bv_any(scalar->object)));
}

Scalar scalar_mix(Term bits, const Scalar *operands, unsigned count) {
  Scalar mixed = scalar_of(bits);
  for (unsigned i = 0; i < count; i++) {
    mixed.poison = bv_or(mixed.poison, operands[i].poison);
    mixed.doubt = bv_or(mixed.doubt, scalar_is_vague(&operands[i]));
  }
  return mixed;
}

Scalar scalar_break(Scalar scalar, Term broken) {
  scalar.poison = bv_or(scalar.poison, bv_but(broken, scalar.doubt));
  return scalar;
}

// For an op that moves bits without mixing them, and so keeps undef exact.
static Scalar move_bits(Term bits, Term undef, const Scalar *a, const Scalar *b) {
  Scalar moved = scalar_of(bits);
  moved.undef = undef;
  moved.poison = bv_or(a->poison, b->poison);
  moved.doubt = bv_or(bv_or(a->doubt, b->doubt), bv_any(bv_or(a->object, b->object)));
  return moved;
}

static Term wraps(BvOp op, uint32_t flags, Term a, Term b) {
  Term broken = bv_constant(a->terms, 1, 0);
  if (flags & INT_NSW)
    broken = bv_overflows(op, true, a, b);
  return flags & INT_NUW ? bv_or(broken, bv_overflows(op, false, a, b)) : broken;
}

// An address moved by a number keeps its object, and two into one object differ by a number.
static Scalar add_or_subtract(BvOp op, uint32_t flags, const Scalar *a, const Scalar *b) {
  Term bits = bv_binary(op, a->bits, b->bits);
  if (flags)
    return scalar_break(scalar_mix(bits, (Scalar[]){*a, *b}, 2),
                        wraps(op, flags, a->bits, b->bits));
  Scalar sum = scalar_of(bits);
  Term a_is_address = bv_any(a->object), b_is_address = bv_any(b->object);
  Term is_lost = bv_and(b_is_address, op == BV_ADD ? a_is_address : bv_ne(a->object, b->object));
  sum.object = bv_ite(b_is_address, op == BV_ADD ? b->object : sum.object, a->object);
  sum.poison = bv_or(a->poison, b->poison);
  sum.doubt = bv_or(bv_or(a->doubt, b->doubt), bv_or(is_lost, bv_any(bv_or(a->undef, b->undef))));
  return sum;
}

static Scalar bitwise(IntegerOp op, uint32_t flags, const Scalar *a, const Scalar *b) {
  Term either = bv_or(a->undef, b->undef), ones = bv_or(a->bits, b->bits);
  if (op == INT_XOR)
    return move_bits(bv_but(bv_xor(a->bits, b->bits), either), either, a, b);
  Term both_may = bv_and(bv_or(a->bits, a->undef), bv_or(b->bits, b->undef));
  if (op == INT_AND)
    return move_bits(bv_and(a->bits, b->bits), bv_and(either, both_may), a, b);
  Scalar joined = move_bits(ones, bv_but(either, ones), a, b);
  if (!(flags & INT_DISJOINT))
    return joined;
  joined.doubt = bv_or(joined.doubt, bv_any(bv_and(both_may, either)));
  return scalar_break(joined, bv_any(bv_and(a->bits, b->bits)));
}

static Scalar shift(BvOp op, uint32_t flags, const Scalar *a, const Scalar *b) {
  Term bits = bv_binary(op, a->bits, b->bits);
  Scalar shifted = move_bits(bits, bv_binary(op, a->undef, b->bits), a, b);
  // Copies of an undefined sign are not independent.
  Term is_inexact = flags ? bv_any(a->undef) : bv_negative(a->undef);
  shifted.doubt = bv_or(shifted.doubt, bv_any(b->undef));
  if (flags || op == BV_ASHR)
    shifted.doubt = bv_or(shifted.doubt, is_inexact);
  static const struct {
    uint32_t flag;
    BvOp undoes;
  } promises[] = {{INT_NUW, BV_LSHR}, {INT_NSW, BV_ASHR}, {INT_EXACT, BV_SHL}};
  Term broken = bv_ule(bv_like(bits, bits->width), b->bits);
  for (size_t i = 0; i < COUNT_OF(promises); i++)
    if (flags & promises[i].flag)
      broken = bv_or(broken, bv_ne(bv_binary(promises[i].undoes, bits, b->bits), a->bits));
  return scalar_break(shifted, broken);
}

static Scalar divide(IntegerOp op, uint32_t flags, const Scalar *a, const Scalar *b) {
  bool is_signed = op >= INT_SDIV;
  Term rest = bv_binary(is_signed ? BV_SREM : BV_UREM, a->bits, b->bits);
  Term bits = bv_binary(is_signed ? BV_SDIV : BV_UDIV, a->bits, b->bits);
  Term is_inexact = bv_any(rest), is_negative = bv_negative(bv_xor(a->bits, b->bits));
  if (op == INT_UREM || op == INT_SREM)
    bits = rest;
  else if (op == INT_UCEILDIV)
    bits = bv_ite(is_inexact, bv_plus(bits, 1), bits);
  else if (op == INT_SCEILDIV)
    bits = bv_ite(bv_but(is_inexact, is_negative), bv_plus(bits, 1), bits);
  else if (op == INT_SFLOORDIV)
    bits = bv_ite(bv_and(is_inexact, is_negative), bv_plus(bits, -1), bits);
  Scalar quotient = scalar_mix(bits, (Scalar[]){*a, *b}, 2);
  return flags & INT_EXACT ? scalar_break(quotient, is_inexact) : quotient;
}

Term scalar_holds(IntegerPredicate predicate, Term a, Term b) {
  switch (predicate) {
  case CMP_EQ: return bv_eq(a, b);
  case CMP_NE: return bv_ne(a, b);
  case CMP_SLT: return bv_slt(a, b);
  case CMP_SLE: return bv_sle(a, b);
  case CMP_SGT: return bv_slt(b, a);
  case CMP_SGE: return bv_sle(b, a);
  case CMP_ULT: return bv_ult(a, b);
  case CMP_ULE: return bv_ule(a, b);
  case CMP_UGT: return bv_ult(b, a);
  case CMP_UGE: return bv_ule(b, a);
  }
  return NULL;
}

static Scalar pick(IntegerPredicate predicate, const Scalar *a, const Scalar *b) {
  return scalar_mix(bv_ite(scalar_holds(predicate, a->bits, b->bits), a->bits, b->bits),
                    (Scalar[]){*a, *b}, 2);
}

// With no default, so that the compiler asks for each op that the interpreter learns.
Scalar scalar_binary(IntegerOp op, uint32_t flags, const Scalar *a, const Scalar *b) {
  switch (op) {
  case INT_ADD: return add_or_subtract(BV_ADD, flags, a, b);
  case INT_SUB: return add_or_subtract(BV_SUB, flags, a, b);
  case INT_MUL:
    return scalar_break(scalar_mix(bv_mul(a->bits, b->bits), (Scalar[]){*a, *b}, 2),
                        wraps(BV_MUL, flags, a->bits, b->bits));
  case INT_AND:
  case INT_OR:
  case INT_XOR: return bitwise(op, flags, a, b);
  case INT_SHL: return shift(BV_SHL, flags, a, b);
  case INT_LSHR: return shift(BV_LSHR, flags, a, b);
  case INT_ASHR: return shift(BV_ASHR, flags, a, b);
  case INT_UMIN: return pick(CMP_ULT, a, b);
  case INT_UMAX: return pick(CMP_UGT, a, b);
  case INT_SMIN: return pick(CMP_SLT, a, b);
  case INT_SMAX: return pick(CMP_SGT, a, b);
  case INT_UDIV:
  case INT_UREM:
  case INT_UCEILDIV:
  case INT_SDIV:
  case INT_SREM:
  case INT_SCEILDIV:
  case INT_SFLOORDIV: break;
  }
  return divide(op, flags, a, b);
}

Scalar scalar_resize(const Scalar *scalar, unsigned width, bool is_signed, uint32_t flags) {
  Term from = scalar->bits, bits = bv_resize(from, width, is_signed);
  if (flags) {
    Term broken = flags & INT_NON_NEGATIVE ? bv_negative(from) : bv_constant(bits->terms, 1, 0);
    if (flags & INT_NUW)
      broken = bv_or(broken, bv_ne(bv_resize(bits, from->width, false), from));
    if (flags & INT_NSW)
      broken = bv_or(broken, bv_ne(bv_resize(bits, from->width, true), from));
    return scalar_break(scalar_mix(bits, scalar, 1), broken);
  }
  if (width == from->width)
    return *scalar;
  Scalar resized = move_bits(bits, bv_resize(scalar->undef, width, false), scalar, scalar);
  if (is_signed && width > from->width)
    resized.doubt = bv_or(resized.doubt, bv_negative(scalar->undef));
  return resized;
}

Scalar scalar_select(const Scalar *condition, const Scalar *if_true, const Scalar *if_false) {
  Scalar chosen = scalar_ite(condition->bits, if_true, if_false);
  Term is_vague = scalar_is_vague(condition);
  chosen.poison = bv_or(condition->poison, bv_but(chosen.poison, is_vague));
  chosen.doubt = bv_or(chosen.doubt, is_vague);
  return chosen;
}
