// Numbers and vectors: their types, making distinct ones, and observing them.
// Only the digest, on which nothing branches, is made from a float's bits: a NaN's may be open.
#include "generators/core/core.h"

typedef struct KnownValue {
  GenValue value;
  const struct KnownValue *next;
} KnownValue;

enum { CANDIDATES = 6, SERIAL_PERIOD = 120, DIGEST_MULTIPLIER = 1000003, FLOAT_LESS_THAN = 4 };

const Feature feature_odd_integers = {
    .name = "odd-integers", .summary = "integers of any width up to 64 bits", .percent = 30};
const Feature feature_wide_integers = {
    .name = "wide-integers", .summary = "integers of 65 to 128 bits", .percent = 15};
const Feature feature_index_values = {
    .name = "index-values", .summary = "index as a stored type", .percent = 25};
const Feature feature_floats = {.name = "floats", .summary = "f32 and f64", .percent = 35};
const Feature feature_half_floats = {
    .name = "half-floats", .summary = "f16 and bf16", .percent = 15};
const Feature feature_vectors = {
    .name = "vectors", .summary = "vectors as a stored type", .percent = 25};
const Feature feature_observer_calls = {
    .name = "observer-calls", .summary = "values observed by external calls", .percent = 40};
const Feature feature_carried_values = {.name = "carried-values",
                                        .summary = "block arguments, iter_args and region results",
                                        .percent = 50};
const Feature feature_many_results = {
    .name = "many-results", .summary = "up to five values carried at once", .percent = 12};
const Feature *const value_features[] = {
    &feature_odd_integers, &feature_wide_integers,  &feature_index_values,   &feature_floats,
    &feature_half_floats,  &feature_observer_calls, &feature_carried_values, NULL};

static const GenType *invent_scalar_type(Gen *gen) {
  static const unsigned usual_widths[] = {32, 64, 8, 16};
  static const unsigned odd_widths[] = {1, 1, 2, 7, 24, 33, 48, 63};
  Builder *builder = &gen->builder;
  if (gen_uses(gen, &feature_wide_integers, 35))
    return build_integer_type(builder, gen_chance(gen, 40) ? gen_between(gen, 65, 127) : 128);
  if (gen_uses(gen, &feature_half_floats, 35))
    return build_float_type(builder, gen_chance(gen, 50) ? FORMAT_BF16 : FORMAT_F16);
  if (gen_uses(gen, &feature_floats, 40))
    return build_float_type(builder, gen_chance(gen, 50) ? FORMAT_F64 : FORMAT_F32);
  if (gen_uses(gen, &feature_odd_integers, 50))
    return build_integer_type(builder, gen_chance(gen, 30)
                                           ? 1 + gen_below(gen, 64)
                                           : odd_widths[gen_below(gen, COUNT_OF(odd_widths))]);
  if (gen->spelling->index_cast && gen_uses(gen, &feature_index_values, 40))
    return builder->index;
  return build_integer_type(builder, usual_widths[gen_below(gen, COUNT_OF(usual_widths))]);
}

void gen_pick_palette(Gen *gen) {
  gen->palette.count = 0;
  for (int left = gen_between(gen, 1, 3); left > 0; left--) {
    const GenType *type = invent_scalar_type(gen);
    if (type->kind != KIND_INDEX && gen_uses(gen, &feature_vectors, 50))
      type = build_vector_type(&gen->builder, type, 1 + gen_below(gen, 4));
    build_push_type(&gen->palette, type);
  }
}

const GenType *gen_pick_type(Gen *gen) {
  return gen->palette.items[gen_below(gen, gen->palette.count)];
}

GenTypes gen_pick_carried(Gen *gen) {
  GenTypes types = {0};
  while (types.count < 2 && gen_uses(gen, &feature_carried_values, 45))
    build_push_type(&types, gen_pick_type(gen));
  while (types.count < 3 && gen_uses(gen, &feature_carried_buffers, 45)) {
    GenValue buffer = gen_lasting_buffer(gen, NULL);
    if (!buffer.type)
      break;
    build_push_type(&types, buffer.type);
  }
  while (types.count < 5 && gen_uses(gen, &feature_many_results, 60))
    build_push_type(&types, gen_pick_type(gen));
  return types;
}

static GenValue constant_here(Gen *gen, const GenType *type, MlirAttribute attribute) {
  Draft draft;
  draft_begin(&draft, gen->spelling->constant);
  draft_attr(&gen->builder, &draft, "value", attribute);
  return draft_finish_value(&gen->builder, &draft, type);
}

GenValue gen_constant(Gen *gen, const GenType *type, int64_t number) {
  Builder *builder = &gen->builder;
  MlirAttribute attribute = build_number_attr(builder, type, number);
  MapValue *known = map_slot(&gen->constants, pointer_key(attribute.ptr));
  if (!known->pointer) {
    MlirBlock block = builder->block;
    builder->block = gen->function.entry_block;
    builder->prepend = true;
    known->pointer = (void *)constant_here(gen, type, attribute).mlir.ptr;
    builder->prepend = false;
    builder->block = block;
  }
  return (GenValue){{known->pointer}, type};
}

static GenValue compare_with(Gen *gen, const char *name, int predicate, GenValue left,
                             GenValue right) {
  Builder *builder = &gen->builder;
  Draft draft;
  draft_begin(&draft, name);
  draft_operands(&draft, &(GenValues){2, {left, right}});
  draft_attr(builder, &draft, "predicate", build_number_attr(builder, builder->i64, predicate));
  return draft_finish_value(builder, &draft, builder->i1);
}

GenValue gen_compare(Gen *gen, Comparison comparison, GenValue left, GenValue right) {
  return compare_with(gen, gen->spelling->compare, comparison, left, right);
}

GenValue gen_select(Gen *gen, GenValue condition, GenValue if_true, GenValue if_false) {
  Draft draft;
  draft_begin(&draft, gen->spelling->select);
  draft_operands(&draft, &(GenValues){3, {condition, if_true, if_false}});
  return draft_finish_value(&gen->builder, &draft, if_true.type);
}

GenValue gen_resize(Gen *gen, GenValue value, const GenType *type) {
  if (value.type == type)
    return value;
  const Spelling *spelling = gen->spelling;
  const char *name = value.type->width < type->width ? spelling->extend : spelling->truncate;
  if (value.type->kind == KIND_INDEX || type->kind == KIND_INDEX)
    name = spelling->index_cast;
  return build_unary(&gen->builder, name, value, type);
}

GenValue gen_to_word(Gen *gen, GenValue value) {
  Builder *builder = &gen->builder;
  const GenType *lane = build_lane_type(value.type);
  bool is_vector = value.type->kind == KIND_VECTOR;
  if (lane->kind == KIND_FLOAT) {
    const GenType *bits = build_integer_type(builder, lane->width);
    if (is_vector)
      bits = build_vector_type(builder, bits, value.type->count);
    value = build_unary(builder, gen->spelling->bitcast, value, bits);
  }
  if (is_vector)
    value = gen->spelling->sum_lanes(gen, value);
  if (value.type->width > 64) {
    GenValue distance = gen_constant(gen, value.type, 64);
    GenValue high = build_binary(builder, gen->spelling->shift_right, value, distance);
    value = build_binary(builder, gen->spelling->add, value, high);
  }
  return gen_resize(gen, value, builder->i64);
}

void gen_remember(Gen *gen, GenValue value) {
  KnownValue *known = ARENA_NEW(&gen->arena, KnownValue, 1);
  *known = (KnownValue){value, gen->scope.values};
  gen->scope.values = known;
}

void gen_observe(Gen *gen, GenValue value) {
  if (value.type->kind == KIND_BUFFER) {
    gen_adopt_slot(gen, value, value.type, ORIGIN_ALIAS)->lifetime = 0;
    return;
  }
  gen_remember(gen, value);
  LIST_PUSH(gen->pending, value);
}

void gen_observe_all(Gen *gen, const GenValues *values) {
  for (unsigned i = 0; i < values->count; i++)
    gen_observe(gen, values->items[i]);
}

GenValue gen_add(Gen *gen, GenValue left, GenValue right) {
  bool is_float = build_lane_type(left.type)->kind == KIND_FLOAT;
  return build_binary(&gen->builder, is_float ? gen->spelling->float_add : gen->spelling->add, left,
                      right);
}

// Removes and returns the current block's latest pending value of the type, if there is one.
static GenValue take_pending(Gen *gen, const GenType *type) {
  for (size_t i = gen->pending.count; i-- > gen->frame.first_pending;) {
    GenValue value = gen->pending.items[i];
    if (value.type == type) {
      gen->pending.items[i] = gen->pending.items[--gen->pending.count];
      return value;
    }
  }
  return (GenValue){0};
}

// Removes the current block's pending values, and returns their sum as an i64.
static GenValue sum_pending(Gen *gen) {
  GenValue total = {0};
  while (gen->pending.count > gen->frame.first_pending) {
    GenValue sum = gen->pending.items[--gen->pending.count];
    // A sum of floats would round a difference away, and one of narrow integers cancel it.
    const GenType *lane = build_lane_type(sum.type);
    if (lane->kind != KIND_FLOAT && lane->width >= 8)
      for (GenValue next; (next = take_pending(gen, sum.type)).type;)
        sum = gen_add(gen, sum, next);
    sum = gen_to_word(gen, sum);
    total = total.type ? gen_add(gen, total, sum) : sum;
  }
  return total;
}

void gen_digest(Gen *gen, GenValue word) {
  GenValue digest = gen->profile->load(gen, gen->function.digest, 0);
  GenValue multiplier = gen_constant(gen, digest.type, DIGEST_MULTIPLIER);
  digest = build_binary(&gen->builder, gen->spelling->multiply, digest, multiplier);
  gen->profile->store(gen, gen->function.digest, 0, gen_add(gen, digest, word));
}

void gen_flush(Gen *gen) {
  if (gen->pending.count == gen->frame.first_pending)
    return;
  if (!gen->frame.is_isolated && gen_uses(gen, &feature_observer_calls, 85)) {
    while (gen->pending.count > gen->frame.first_pending)
      gen_call_external(gen, "observe", gen->pending.items[--gen->pending.count], NULL);
    return;
  }
  gen_digest(gen, sum_pending(gen));
}

// One of the latest values of the type or, with `any_integer`, of any integer wider than a bit.
static GenValue pick_recent(Gen *gen, const GenType *type, bool any_integer) {
  GenValue candidates[CANDIDATES];
  unsigned count = 0;
  for (const KnownValue *known = gen->scope.values; known && count < CANDIDATES;
       known = known->next) {
    const GenType *found = known->value.type;
    if (found == type || (any_integer && found->kind <= KIND_INDEX && found->width > 1))
      candidates[count++] = known->value;
  }
  return count ? candidates[gen_below(gen, count)] : (GenValue){0};
}

static GenValue pick_known(Gen *gen, const GenType *type) {
  return pick_recent(gen, type, false);
}

// Every function has an i32 parameter, so there always is one.
static GenValue pick_integer(Gen *gen) {
  GenValue value = pick_recent(gen, gen->builder.i32, true);
  if (!value.type)
    die_internal("a generated function has no integer in scope");
  return value;
}

static GenValue convert_integer(Gen *gen, GenValue value, const GenType *type) {
  const GenType *lane = build_lane_type(type);
  if (lane->kind == KIND_FLOAT) {
    // Small, so that every float type holds it exactly and a later sum still differs.
    value = gen_resize(gen, value, build_integer_type(&gen->builder, 8));
    value = build_unary(&gen->builder, gen->spelling->integer_to_float, value, lane);
  } else {
    value = gen_resize(gen, value, lane);
  }
  return lane == type ? value : gen->spelling->splat(gen, value, type);
}

GenValue gen_convert(Gen *gen, GenValue value, const GenType *type) {
  if (value.type == type)
    return value;
  if (value.type->kind == KIND_FLOAT) {
    GenValue zero = gen_constant(gen, value.type, 0);
    value = compare_with(gen, gen->spelling->float_compare, FLOAT_LESS_THAN, value, zero);
  }
  return convert_integer(gen, value, type);
}

static GenValue distinct_constant(Gen *gen, const GenType *type) {
  int64_t number = 2 + (gen->serial++ * 7) % SERIAL_PERIOD;
  if (gen_chance(gen, 15))
    number = -number;
  return constant_here(gen, type, build_number_attr(&gen->builder, type, number));
}

GenValue gen_fresh(Gen *gen, const GenType *type) {
  GenValue buffer = type->kind == KIND_BUFFER ? gen_lasting_buffer(gen, type) : (GenValue){0};
  if (buffer.type)
    return buffer;
  if (type->kind > KIND_VECTOR)
    die_internal("a generator asked the core for a value that is no number or vector");
  enum { CONSTANT, CONVERTED = 3, UNCHANGED, COMBINED, FORMS = 9 };
  unsigned form = gen_below(gen, FORMS);
  if (form < CONVERTED)
    return distinct_constant(gen, type);
  GenValue base = take_pending(gen, type);
  if (!base.type && form != CONVERTED)
    base = pick_known(gen, type);
  if (!base.type)
    base = convert_integer(gen, pick_integer(gen), type);
  if (form == UNCHANGED)
    return base;
  GenValue other = form == COMBINED ? take_pending(gen, type) : (GenValue){0};
  return gen_add(gen, base, other.type ? other : distinct_constant(gen, type));
}

GenValues gen_fresh_all(Gen *gen, const GenTypes *types) {
  GenValues values = {0};
  for (unsigned i = 0; i < types->count; i++)
    build_push_value(&values, gen_fresh(gen, types->items[i]));
  return values;
}

GenValue gen_bounded(Gen *gen, const GenType *type, unsigned bound) {
  GenValue value = gen_resize(gen, pick_integer(gen), type);
  GenValue divisor = gen_constant(gen, type, bound);
  return build_binary(&gen->builder, gen->spelling->remainder, value, divisor);
}

static GenValue compare_known(Gen *gen) {
  const GenType *type = gen_pick_type(gen);
  GenValue left = type->kind == KIND_FLOAT ? pick_known(gen, type) : (GenValue){0};
  if (left.type)
    return compare_with(gen, gen->spelling->float_compare, FLOAT_LESS_THAN, left,
                        distinct_constant(gen, type));
  left = pick_integer(gen);
  GenValue right = pick_known(gen, left.type);
  if (!right.type || right.mlir.ptr == left.mlir.ptr)
    right = gen_constant(gen, left.type, 1);
  return gen_compare(gen, gen_chance(gen, 50) ? COMPARE_SGT : COMPARE_SLT, left, right);
}

GenValue gen_condition(Gen *gen) {
  enum { LOW_BIT, EARLIER = 3, COMPARED = 5, CONSTANT = 8, FORMS };
  const GenType *i1 = gen->builder.i1;
  unsigned form = gen_below(gen, FORMS);
  if (form == CONSTANT)
    return gen_constant(gen, i1, gen_below(gen, 2));
  GenValue condition = form >= EARLIER && form < COMPARED ? pick_known(gen, i1) : (GenValue){0};
  if (condition.type)
    return condition;
  condition = form >= COMPARED ? compare_known(gen) : gen_resize(gen, pick_integer(gen), i1);
  gen_remember(gen, condition);
  return condition;
}
