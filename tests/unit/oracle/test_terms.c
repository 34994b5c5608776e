// Simplifying a term keeps its value, what is known of it holds, and Z3 reads it the same way.
#include "oracle/smt/solver.h"
#include "support/hash.h"
#include "tests/unit/unit.h"

#include <math.h>

enum { VARIABLES = 3, POOL = 40, SOLVED_EVERY = 200, SECONDS = 60, MEGABYTES = 1024 };

// The same expression over unknowns, and over their values, where it folds at once.
typedef struct {
  Term open, closed;
} Twins;

static Bits random_bits(Rng *rng, unsigned width) {
  Bits high = rng_next(rng);
  switch (rng_below(rng, 6)) {
  case 0: return rng_below(rng, 4);
  case 1: return bits_sign(width) - rng_below(rng, 2);
  case 2: return -(Bits)rng_below(rng, 4);
  case 3: return bits_mask((unsigned)rng_below(rng, width + 1)) << rng_below(rng, width);
  case 4: return (Bits)1 << rng_below(rng, width);
  default: return high << 64 | rng_next(rng);
  }
}

// Draws the same numbers whatever the terms are.
static Term combine(Rng rng, Term a, Term b, Term c) {
  unsigned width = a->width, low = (unsigned)rng_below(&rng, width);
  bool is_signed = rng_below(&rng, 2);
  if (rng_below(&rng, 3) == 0)
    b = bv_like(a, random_bits(&rng, width));
  static const BvOp checked[] = {BV_ADD, BV_SUB, BV_MUL};
  switch (rng_below(&rng, 10)) {
  case 0: return bv_not(a);
  case 1:
    return bv_resize(bv_extract(a, low, 1 + (unsigned)rng_below(&rng, width - low)), width,
                     is_signed);
  case 2: return low ? bv_concat(bv_extract(a, low, width - low), bv_extract(b, 0, low)) : a;
  case 3: return bv_ite(bv_extract(c, 0, 1), a, b);
  case 4:
    return bv_resize(bv_overflows(checked[rng_below(&rng, 3)], is_signed, a, b), width, false);
  case 5: return bv_ite(bv_binary((BvOp)(BV_ULT + rng_below(&rng, 3)), a, b), c, b);
  default:
    return bv_resize(bv_binary((BvOp)(BV_SUB + rng_below(&rng, BV_SMUL_HIGH - BV_SUB + 1)), a, b),
                     width, is_signed);
  }
}

static void evaluate_all(const Terms *terms, const Twins *variables, Model *model) {
  for (size_t id = 0; id < terms->all.count; id++) {
    Term term = terms->all.items[id];
    Bits operands[BV_OPERANDS] = {0};
    for (unsigned i = 0; i < BV_OPERANDS && term->operands[i]; i++)
      operands[i] = model_value(model, term->operands[i]);
    Bits value = bv_is_constant(term)     ? term->value
                 : term->op == BV_UNKNOWN ? variables[term->value].closed->value
                                          : bv_evaluate(term, operands);
    LIST_PUSH(*model, value);
    assert_false(value & ~term->maybe);
    SignedBits number = bits_signed(value, term->width);
    assert_true(term->width > 64 || (number >= term->lowest && number <= term->highest));
  }
}

static void check_seed(uint64_t seed) {
  static const unsigned widths[] = {1, 3, 8, 16, 32, 64, 64, 100, 128};
  Rng rng = {seed};
  Terms terms = {.most = SIZE_MAX, .deadline = INFINITY};
  unsigned width = widths[rng_below(&rng, COUNT_OF(widths))];
  Twins pool[POOL];
  Term fixed = bv_constant(&terms, 1, 1), differs = bv_not(fixed);
  for (unsigned i = 0; i < VARIABLES; i++) {
    pool[i] = (Twins){bv_unknown(&terms, i, width, NULL),
                      bv_constant(&terms, width, random_bits(&rng, width))};
    fixed = bv_and(fixed, bv_eq(pool[i].open, pool[i].closed));
  }
  for (unsigned i = VARIABLES; i < POOL; i++) {
    Twins a = pool[i - 1 - rng_below(&rng, VARIABLES)], b = pool[rng_below(&rng, i)],
          c = pool[rng_below(&rng, i)];
    Rng choices = {rng_next(&rng)};
    pool[i] = (Twins){combine(choices, a.open, b.open, c.open),
                      combine(choices, a.closed, b.closed, c.closed)};
    differs = bv_or(differs, bv_ne(pool[i].open, pool[i].closed));
  }
  Model model = {0};
  evaluate_all(&terms, pool, &model);
  for (unsigned i = 0; i < POOL; i++)
    if (model_value(&model, pool[i].open) != pool[i].closed->value)
      fail_msg("seed %lu, term %u", seed, i);
  if (seed % SOLVED_EVERY == 0) {
    assert_int_equal(
        solver_ask(&(Question){bv_and(fixed, differs), false, SECONDS, MEGABYTES}, NULL),
        SOLVER_NEVER);
    assert_int_equal(
        solver_ask(&(Question){bv_but(fixed, differs), true, SECONDS, MEGABYTES}, NULL),
        SOLVER_FOUND);
  }
  LIST_FREE(model);
  bv_free(&terms);
}

TEST(terms_keep_their_values) {
  uint64_t first = unit_setting("FUZZ_SEED", 1), rounds = unit_setting("FUZZ_ROUNDS", 2000);
  for (uint64_t seed = first; seed < first + rounds; seed++)
    check_seed(seed);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(terms_keep_their_values)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
