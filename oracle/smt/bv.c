#include "oracle/smt/bv.h"

#include "oracle/smt/bv_facts.h"

#include <string.h>
#include <sys/resource.h>

enum {
  MAX_NESTING = 400, // that a rewrite descends
  MAX_RUNS = 5,      // of equal bits in a mask that is worth turning into a concatenation
  REQUESTS_A_LOOK = 4096,
};

// What was asked for, and what it simplified to.
typedef struct Request {
  struct TermNode node;
  Term answer;
  struct Request *next; // with the same hash
} Request;

void bv_free(Terms *terms) {
  arena_free(&terms->arena);
  LIST_FREE(terms->all);
  map_free(&terms->requests);
}

static double seconds_of(int who) {
  struct rusage usage;
  getrusage(who, &usage);
  return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

double bv_cpu_seconds(void) {
  return seconds_of(RUSAGE_SELF) + seconds_of(RUSAGE_CHILDREN);
}

static bool descends(Term a, BvOp op) {
  return a->op == op && a->nesting < MAX_NESTING;
}

static bool are_opposite(Term a, Term b) {
  return (a->op == BV_NOT && a->operands[0] == b) || (b->op == BV_NOT && b->operands[0] == a);
}

static bool has_operand(Term a, BvOp op, Term operand) {
  return a->op == op && (a->operands[0] == operand || a->operands[1] == operand);
}

static Term other_operand(Term a, Term operand) {
  return a->operands[a->operands[0] == operand];
}

static bool has_constant(Term a, BvOp op) {
  return a->op == op && bv_is_constant(a->operands[1]);
}

// Each rewrite returns null when it has nothing to offer.

static Term rewrite_extract(Term a, unsigned lowest, unsigned width) {
  const Term *parts = a->operands;
  if (a->op == BV_EXTRACT)
    return bv_extract(parts[0], lowest + (unsigned)a->value, width);
  if (descends(a, BV_ITE))
    return bv_ite(parts[0], bv_extract(parts[1], lowest, width),
                  bv_extract(parts[2], lowest, width));
  if (a->op == BV_EXTEND) {
    unsigned first = lowest < parts[0]->width ? lowest : parts[0]->width - 1U;
    unsigned left = parts[0]->width - first;
    return bv_resize(bv_extract(parts[0], first, width < left ? width : left), width, true);
  }
  if (!descends(a, BV_CONCAT))
    return NULL;
  unsigned split = parts[1]->width;
  if (lowest >= split)
    return bv_extract(parts[0], lowest - split, width);
  if (lowest + width <= split)
    return bv_extract(parts[1], lowest, width);
  return bv_concat(bv_extract(parts[0], 0, lowest + width - split),
                   bv_extract(parts[1], lowest, split - lowest));
}

// One term for two neighbours.
static Term fuse(Term high, Term low) {
  if (bv_is_constant(high) && bv_is_constant(low))
    return bv_concat(high, low);
  if (high->op == BV_EXTRACT && low->op == BV_EXTRACT && high->operands[0] == low->operands[0] &&
      high->value == low->value + low->width)
    return bv_extract(low->operands[0], (unsigned)low->value, high->width + low->width);
  if (descends(high, BV_ITE) && descends(low, BV_ITE) && high->operands[0] == low->operands[0])
    return bv_ite(high->operands[0], bv_concat(high->operands[1], low->operands[1]),
                  bv_concat(high->operands[2], low->operands[2]));
  return NULL;
}

// A concatenation is a list that nests to the right.
static Term rewrite_concat(Term high, Term low) {
  if (high->op == BV_CONCAT)
    return bv_concat(high->operands[0], bv_concat(high->operands[1], low));
  if (low->op != BV_CONCAT)
    return fuse(high, low);
  Term fused = fuse(high, low->operands[0]);
  return fused ? bv_concat(fused, low->operands[1]) : NULL;
}

static Term rewrite_ite(Term condition, Term a, Term b) {
  if (condition->op == BV_NOT)
    return bv_ite(condition->operands[0], b, a);
  if (a->op == BV_ITE && a->operands[0] == condition)
    return bv_ite(condition, a->operands[1], b);
  if (b->op == BV_ITE && b->operands[0] == condition)
    return bv_ite(condition, a, b->operands[2]);
  if (a->width == 1 && bv_is_constant(a))
    return a->value ? bv_or(condition, b) : bv_but(b, condition);
  if (a->width == 1 && bv_is_constant(b))
    return b->value ? bv_implies(condition, a) : bv_and(condition, a);
  return NULL;
}

static unsigned count_runs(Bits mask, unsigned width) {
  Bits edges = (mask ^ mask >> 1) & bits_mask(width - 1);
  return 1 + (unsigned)(__builtin_popcountll((uint64_t)edges) +
                        __builtin_popcountll((uint64_t)(edges >> 64)));
}

// The bits of `a` where the mask is set, and those of `b` elsewhere. Masking and merging then give
// the term that narrow stores to memory do.
static Term blend(Bits mask, Term a, Term b) {
  if (count_runs(mask, a->width) > MAX_RUNS)
    return NULL;
  Term whole = NULL;
  for (unsigned at = 0, run; at < a->width; at += run) {
    bool is_set = mask >> at & 1;
    run = bits_trailing_zeros(is_set ? ~(mask >> at) : mask >> at);
    run = run < a->width - at ? run : a->width - at;
    Term piece = bv_extract(is_set ? a : b, at, run);
    whole = whole ? bv_concat(piece, whole) : piece;
  }
  return whole;
}

static Term rewrite_and(Term a, Term b) {
  if (a == b || has_operand(b, BV_OR, a) || has_operand(a, BV_AND, b))
    return a;
  if (has_operand(a, BV_OR, b) || has_operand(b, BV_AND, a))
    return b;
  if (are_opposite(a, b))
    return bv_like(a, 0);
  return bv_is_constant(b) ? blend(b->value, a, bv_like(a, 0)) : NULL;
}

static Term rewrite_or(Term a, Term b) {
  if (a == b || has_operand(b, BV_AND, a) || has_operand(a, BV_OR, b))
    return a;
  if (has_operand(a, BV_AND, b) || has_operand(b, BV_OR, a))
    return b;
  if (are_opposite(a, b))
    return bv_like(a, ~(Bits)0);
  // The two sides of a branch meet again.
  for (unsigned i = 0; a->op == BV_AND && i < 2; i++)
    if (has_operand(b, BV_AND, a->operands[i]) &&
        are_opposite(a->operands[!i], other_operand(b, a->operands[i])))
      return a->operands[i];
  if (a->maybe & b->maybe)
    return NULL;
  return blend(b->maybe, b, a);
}

// A constant ends up outermost in a sum, where two addresses show their distance.
static Term rewrite_add(Term a, Term b) {
  if (has_constant(a, BV_ADD))
    return bv_is_constant(b) ? bv_add(a->operands[0], bv_add(a->operands[1], b))
                             : bv_add(bv_add(a->operands[0], b), a->operands[1]);
  if (has_constant(b, BV_ADD))
    return bv_add(bv_add(a, b->operands[0]), b->operands[1]);
  return b->op == BV_SUB && b->operands[1] == a   ? b->operands[0]
         : a->op == BV_SUB && a->operands[1] == b ? a->operands[0]
                                                  : NULL;
}

static Term rewrite_sub(Term a, Term b) {
  if (a == b)
    return bv_like(a, 0);
  if (bv_is_constant(b))
    return bv_add(a, bv_like(b, -b->value));
  if (has_constant(a, BV_ADD))
    return bv_add(bv_sub(a->operands[0], b), a->operands[1]);
  if (has_constant(b, BV_ADD))
    return bv_sub(bv_sub(a, b->operands[0]), b->operands[1]);
  if (has_operand(a, BV_ADD, b))
    return other_operand(a, b);
  if (has_operand(b, BV_ADD, a))
    return bv_sub(bv_like(a, 0), other_operand(b, a));
  for (unsigned i = 0; a->op == BV_ADD && i < 2; i++)
    if (has_operand(b, BV_ADD, a->operands[i]))
      return bv_sub(a->operands[!i], other_operand(b, a->operands[i]));
  return NULL;
}

static Term rewrite_mul(Term a, Term b) {
  if (!bv_is_constant(b))
    return NULL;
  if (b->value == 1)
    return a;
  if (has_constant(a, BV_ADD))
    return bv_add(bv_mul(a->operands[0], b), bv_mul(a->operands[1], b));
  return has_constant(a, BV_MUL) ? bv_mul(a->operands[0], bv_mul(a->operands[1], b)) : NULL;
}

static Term rewrite_shift(BvOp op, Term a, Term b) {
  if (!bv_is_constant(b) || b->value >= a->width)
    return NULL;
  unsigned amount = (unsigned)b->value, kept = a->width - amount;
  if (op != BV_SHL)
    return bv_resize(bv_extract(a, amount, kept), a->width, op == BV_ASHR);
  return amount ? bv_concat(bv_extract(a, 0, kept), bv_constant(a->terms, amount, 0)) : a;
}

static Term rewrite_division(BvOp op, Term a, Term b) {
  bool is_remainder = op == BV_UREM || op == BV_SREM;
  if (a->lowest >= 0 && a->highest < b->lowest)
    return is_remainder ? a : bv_like(a, 0);
  if (op >= BV_SDIV)
    return a->lowest >= 0 && b->lowest > 0 ? bv_binary(is_remainder ? BV_UREM : BV_UDIV, a, b)
                                           : NULL;
  if (!bv_is_constant(b) || !b->value || (b->value & (b->value - 1)))
    return NULL;
  return is_remainder ? bv_and(a, bv_like(b, b->value - 1))
                      : bv_binary(BV_LSHR, a, bv_like(b, bits_trailing_zeros(b->value)));
}

static Term truth(Term any, bool holds) {
  return bv_constant(any->terms, 1, holds);
}

static Term rewrite_eq(Term a, Term b) {
  if (a == b || a->highest < b->lowest || b->highest < a->lowest)
    return truth(a, a == b);
  if (!bv_is_constant(b))
    return NULL;
  const Term *parts = a->operands;
  if (b->value & ~a->maybe)
    return truth(a, false);
  if (a->width == 1)
    return b->value ? a : bv_not(a);
  if (descends(a, BV_ITE))
    return bv_ite(parts[0], bv_eq(parts[1], b), bv_eq(parts[2], b));
  if (descends(a, BV_CONCAT))
    return bv_and(bv_equals(parts[0], b->value >> parts[1]->width), bv_equals(parts[1], b->value));
  if (a->op == BV_EXTEND && a->width <= 64) // the ranges have shown that the constant fits
    return bv_equals(parts[0], b->value);
  if (a->op == BV_EXTEND && !b->value)
    return bv_equals(parts[0], 0);
  return has_constant(a, BV_ADD) ? bv_eq(parts[0], bv_sub(b, parts[1])) : NULL;
}

static int sign_of(Term a) {
  return a->lowest >= 0 ? 1 : a->highest < 0 ? -1 : 0;
}

static Term rewrite_less(BvOp op, Term a, Term b) {
  if (a == b || (op == BV_ULT && bv_never(b)))
    return truth(a, false);
  if (op == BV_ULT && bv_is(b, 1))
    return bv_equals(a, 0);
  if (op == BV_ULT && sign_of(a) * sign_of(b) < 0)
    return truth(a, sign_of(a) > 0);
  if (a->width > 64 || (op == BV_ULT && sign_of(a) * sign_of(b) == 0))
    return NULL;
  return a->highest < b->lowest || a->lowest >= b->highest ? truth(a, a->highest < b->lowest)
                                                           : NULL;
}

static Term rewrite(Term term) {
  Term a = term->operands[0], b = term->operands[1];
  switch (term->op) {
  case BV_NOT: return a->op == BV_NOT ? a->operands[0] : NULL;
  case BV_EXTRACT: return rewrite_extract(a, (unsigned)term->value, term->width);
  case BV_EXTEND:
    if (!(a->maybe & bits_sign(a->width)))
      return bv_resize(a, term->width, false);
    return a->op == BV_EXTEND ? bv_resize(a->operands[0], term->width, true) : NULL;
  case BV_CONCAT: return rewrite_concat(a, b);
  case BV_ITE: return rewrite_ite(a, b, term->operands[2]);
  case BV_AND: return rewrite_and(a, b);
  case BV_OR: return rewrite_or(a, b);
  case BV_XOR: return a == b ? bv_like(a, 0) : bv_always(b) ? bv_not(a) : NULL;
  case BV_ADD: return rewrite_add(a, b);
  case BV_SUB: return rewrite_sub(a, b);
  case BV_MUL: return rewrite_mul(a, b);
  case BV_SHL:
  case BV_LSHR:
  case BV_ASHR: return rewrite_shift(term->op, a, b);
  case BV_UDIV:
  case BV_UREM:
  case BV_SDIV:
  case BV_SREM: return rewrite_division(term->op, a, b);
  case BV_EQ: return rewrite_eq(a, b);
  case BV_ULT:
  case BV_SLT: return rewrite_less(term->op, a, b);
  default: return NULL;
  }
}

static Term simplify(struct TermNode *term) {
  Bits values[BV_OPERANDS] = {0};
  bool folds = term->op > BV_FLOAT;
  for (unsigned i = 0; i < BV_OPERANDS && term->operands[i]; i++) {
    Term operand = term->operands[i];
    values[i] = operand->value;
    folds &= bv_is_constant(operand);
    if ((term->op == BV_ITE || term->op == BV_CONCAT) && (term->op != BV_ITE || i > 0) &&
        operand->nesting >= term->nesting)
      term->nesting = operand->nesting + (operand->nesting < MAX_NESTING);
  }
  if (folds)
    return bv_like(term, bv_evaluate(term, values));
  bv_facts_derive(term);
  if (!bv_is_constant(term) && (!term->maybe || term->lowest == term->highest))
    return bv_like(term, term->maybe ? (Bits)term->lowest : 0);
  Term simpler = rewrite(term);
  if (simpler)
    return simpler;
  term->id = (uint32_t)term->terms->all.count;
  LIST_PUSH(term->terms->all, term);
  return term;
}

static Term make(Terms *terms, BvOp op, unsigned width, Bits value, const Term *operands) {
  struct TermNode node = {.terms = terms, .op = op, .width = (uint8_t)width, .value = value};
  uint64_t hash = hash_combine(hash_combine(op << 8 | width, (uint64_t)value), value >> 64);
  for (unsigned i = 0; operands && i < BV_OPERANDS && operands[i]; i++)
    hash = hash_combine(hash, (node.operands[i] = operands[i])->id);
  MapValue *slot = map_slot(&terms->requests, hash);
  for (const Request *known = slot->pointer; known; known = known->next)
    if (known->node.op == op && known->node.width == width && known->node.value == value &&
        !memcmp((const void *)known->node.operands, (const void *)node.operands,
                sizeof node.operands) &&
        known->answer)
      return known->answer;
  Request *request = ARENA_NEW(&terms->arena, Request, 1);
  *request = (Request){.node = node, .next = slot->pointer};
  slot->pointer = request;
  if (terms->requests.count > terms->most)
    longjmp(*terms->on_limit, BV_OUT_OF_MEMORY);
  if (terms->requests.count % REQUESTS_A_LOOK == 0 && bv_cpu_seconds() > terms->deadline)
    longjmp(*terms->on_limit, BV_OUT_OF_TIME);
  return request->answer = simplify(&request->node);
}

Term bv_constant(Terms *terms, unsigned width, Bits bits) {
  return make(terms, BV_CONSTANT, width, bits & bits_mask(width), NULL);
}

Term bv_unknown(Terms *terms, Bits name, unsigned width, const Term *operands) {
  return make(terms, BV_UNKNOWN, width, name, operands);
}

Term bv_float(BvFloat what, unsigned width, const Term *operands) {
  return make(operands[0]->terms, BV_FLOAT, width, what.op << 16 | what.from << 8 | what.to,
              operands);
}

BvFloat bv_float_of(Term term) {
  return (BvFloat){(BvFloatOp)(term->value >> 16), (RealFormat)(term->value >> 8 & 0xff),
                   (RealFormat)(term->value & 0xff)};
}

Term bv_binary(BvOp op, Term a, Term b) {
  if (a->width != b->width)
    die_internal("terms of %u and %u bits meet in one op", a->width, b->width);
  if (op >= BV_EQ && !bv_is_constant(b) && (bv_is_constant(a) || a->id > b->id))
    return bv_binary(op, b, a);
  // Most taints are zero, so these come up too often to be worth remembering.
  if (op > BV_EQ && (bv_never(a) || bv_never(b))) {
    bool is_neutral = op == BV_OR || op == BV_XOR || op == BV_ADD;
    return is_neutral == bv_never(b) ? a : b;
  }
  if ((op == BV_AND || op == BV_OR) && bv_always(b))
    return op == BV_AND ? a : b;
  return make(a->terms, op, op >= BV_ULT && op <= BV_EQ ? 1 : a->width, 0, (Term[]){a, b, NULL});
}

Term bv_not(Term a) {
  return make(a->terms, BV_NOT, a->width, 0, (Term[]){a, NULL});
}

Term bv_ite(Term condition, Term a, Term b) {
  if (a == b || bv_is_constant(condition))
    return bv_never(condition) ? b : a;
  if (a->width != b->width || condition->width != 1)
    die_internal("a choice between terms of %u and %u bits", a->width, b->width);
  return make(a->terms, BV_ITE, a->width, 0, (Term[]){condition, a, b, NULL});
}

Term bv_extract(Term a, unsigned lowest, unsigned width) {
  return width == a->width ? a : make(a->terms, BV_EXTRACT, width, lowest, (Term[]){a, NULL});
}

Term bv_concat(Term high, Term low) {
  return make(high->terms, BV_CONCAT, high->width + low->width, 0, (Term[]){high, low, NULL});
}

Term bv_resize(Term a, unsigned width, bool is_signed) {
  if (width <= a->width)
    return bv_extract(a, 0, width);
  return is_signed ? make(a->terms, BV_EXTEND, width, 0, (Term[]){a, NULL})
                   : bv_concat(bv_constant(a->terms, width - a->width, 0), a);
}

Term bv_overflows(BvOp op, bool is_signed, Term a, Term b) {
  if (bv_facts_fit(op, is_signed, a, b))
    return truth(a, false);
  Term wrapped = bv_binary(op, a, b);
  if (op == BV_MUL && is_signed)
    return bv_ne(bv_binary(BV_SMUL_HIGH, a, b), bv_resize(bv_negative(wrapped), a->width, true));
  if (op == BV_MUL)
    return bv_any(bv_binary(BV_UMUL_HIGH, a, b));
  if (!is_signed)
    return op == BV_ADD ? bv_ult(wrapped, a) : bv_ult(a, b);
  return op == BV_ADD ? bv_xor(bv_slt(wrapped, a), bv_negative(b))
                      : bv_xor(bv_slt(a, b), bv_negative(wrapped));
}
