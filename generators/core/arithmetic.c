#include "generators/core/arithmetic.h"

static const Feature feature_wide = {
    .name = "wide-arithmetic", .summary = "chains of arithmetic on 128 bits", .percent = 10};

typedef enum { RIGHT_ANY, RIGHT_DISTANCE, RIGHT_DIVISOR } RightOperand;

static const struct {
  const char *name;
  RightOperand right;
} operations[] = {{"arith.addi", RIGHT_ANY},          {"arith.subi", RIGHT_ANY},
                  {"arith.muli", RIGHT_ANY},          {"arith.andi", RIGHT_ANY},
                  {"arith.ori", RIGHT_ANY},           {"arith.xori", RIGHT_ANY},
                  {"arith.minsi", RIGHT_ANY},         {"arith.maxsi", RIGHT_ANY},
                  {"arith.minui", RIGHT_ANY},         {"arith.maxui", RIGHT_ANY},
                  {"arith.shli", RIGHT_DISTANCE},     {"arith.shrsi", RIGHT_DISTANCE},
                  {"arith.shrui", RIGHT_DISTANCE},    {"arith.divsi", RIGHT_DIVISOR},
                  {"arith.divui", RIGHT_DIVISOR},     {"arith.remsi", RIGHT_DIVISOR},
                  {"arith.remui", RIGHT_DIVISOR},     {"arith.ceildivsi", RIGHT_DIVISOR},
                  {"arith.ceildivui", RIGHT_DIVISOR}, {"arith.floordivsi", RIGHT_DIVISOR}};

// From `least` to below `least + count`. No pass emulates a wide remainder, so it is made narrow.
static GenValue ranged(Gen *gen, const GenType *type, int least, unsigned count) {
  GenValue value = gen_bounded(gen, type->width > 64 ? gen->builder.i64 : type, count);
  return gen_add(gen, gen_resize(gen, value, type), gen_constant(gen, type, least));
}

static GenValue pick_operand(Gen *gen, const GenType *type) {
  enum { SMALL, RANGED = 2, EXTREME = 5, UNKNOWN, FORMS = 8 };
  unsigned form = gen_below(gen, FORMS);
  if (form < RANGED)
    return gen_constant(gen, type, gen_between(gen, -4, 9));
  if (form < EXTREME) {
    int least = gen_between(gen, -8, 8);
    return ranged(gen, type, least, (unsigned)gen_between(gen, 2, 100));
  }
  if (form >= UNKNOWN)
    return gen_fresh(gen, type);
  int64_t greatest = INT64_MAX >> (type->width < 64 ? 64 - type->width : 0);
  greatest -= gen_below(gen, 2);
  return gen_constant(gen, type, gen_chance(gen, 50) ? -greatest - 1 : greatest);
}

// Never 0, and never -1, by which the least number cannot be divided.
static GenValue pick_divisor(Gen *gen, const GenType *type) {
  int least = gen_chance(gen, 30) ? -gen_between(gen, 4, 9) : gen_between(gen, 1, 9);
  return gen_chance(gen, 25) ? ranged(gen, type, least, 3) : gen_constant(gen, type, least);
}

static GenValue operate(Gen *gen, GenValue left) {
  const GenType *type = left.type;
  unsigned row = gen_below(gen, COUNT_OF(operations));
  if (type->width > 64 && operations[row].right == RIGHT_DIVISOR)
    row = gen_below(gen, 3);
  const char *name = operations[row].name;
  if (operations[row].right == RIGHT_DIVISOR)
    return build_binary(&gen->builder, name, left, pick_divisor(gen, type));
  // An index may have 32 bits.
  unsigned width = type->kind == KIND_INDEX ? 32 : type->width;
  if (operations[row].right == RIGHT_DISTANCE)
    return build_binary(&gen->builder, name, left,
                        gen_chance(gen, 25) ? ranged(gen, type, 0, width)
                                            : gen_constant(gen, type, gen_below(gen, width)));
  GenValue right = pick_operand(gen, type);
  return gen_chance(gen, 30) ? build_binary(&gen->builder, name, right, left)
                             : build_binary(&gen->builder, name, left, right);
}

static GenValue choose(Gen *gen, GenValue value) {
  GenValue other = pick_operand(gen, value.type);
  GenValue holds = gen_compare(gen, (Comparison)gen_below(gen, COMPARISONS), value, other);
  return gen_select(gen, holds, value, pick_operand(gen, value.type));
}

static GenValue narrow_and_widen(Gen *gen, GenValue value) {
  const GenType *type = value.type;
  value = gen_resize(gen, value, build_integer_type(&gen->builder, type->width / 2));
  if (gen_chance(gen, 50))
    return gen_resize(gen, value, type);
  return build_unary(&gen->builder, type->kind == KIND_INDEX ? "arith.index_castui" : "arith.extui",
                     value, type);
}

GenValue gen_arithmetic(Gen *gen, const GenType *type) {
  GenValue value = pick_operand(gen, type);
  for (int left = gen_between(gen, 1, 4); left > 0; left--)
    if (gen_chance(gen, 20))
      value = choose(gen, value);
    else if (gen_chance(gen, 12))
      value = narrow_and_widen(gen, value);
    else
      value = operate(gen, value);
  return value;
}

static void observe(Gen *gen, void *value) {
  gen_observe(gen, *(GenValue *)value);
}

static bool emit_arithmetic(Gen *gen, unsigned budget) {
  (void)budget;
  Builder *builder = &gen->builder;
  const GenType *type = build_integer_type(builder, 8U << gen_below(gen, 4));
  if (gen_uses(gen, &feature_wide, 60))
    type = build_integer_type(builder, 128);
  else if (gen_chance(gen, 25))
    type = builder->index;
  GenValue value = gen_arithmetic(gen, type);
  if (type->width > 64)
    value = gen_to_word(gen, value);
  if (gen_chance(gen, 25))
    gen_guarded_region(gen, gen_condition(gen), observe, &value);
  else
    gen_observe(gen, value);
  return true;
}

static const Feature feature_arithmetic = {
    "arithmetic", "chains of integer ops, some needed only under a condition", 4, 8,
    emit_arithmetic};
const Feature *const arithmetic_features[] = {&feature_arithmetic, &feature_wide, NULL};
