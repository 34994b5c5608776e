#include "generators/affine/flow.h"

#include "generators/memref/buffers.h"

// No buffer that the oracle passes is anywhere near UNKNOWN_SIZE long.
enum { MAX_TRIPS = 6, USUAL_SIZE = 8, UNKNOWN_SIZE = 1 << 20 };

static const Feature feature_symbols = {
    .name = "symbols", .summary = "symbols in bounds, conditions and subscripts", .percent = 45};
static const Feature feature_triangular = {
    .name = "triangular", .summary = "bounds that depend on outer loops", .percent = 35};
const Feature feature_empty_loops = {
    .name = "empty-loops", .summary = "constant bounds with nothing between them", .percent = 25};
const Feature feature_loop_strides = {
    .name = "strides", .summary = "steps above one, and negative lower bounds", .percent = 30};
const Feature feature_min_max_bounds = {
    .name = "min-max-bounds", .summary = "bounds that are a minimum or maximum", .percent = 25};

const Feature feature_no_stray_loops = {.name = "no-stray-loops",
                                        .summary =
                                            "no affine.for but those that another feature makes",
                                        .percent = 2};

static int64_t extreme(bool greatest, int64_t first, int64_t second) {
  return (first > second) == greatest ? first : second;
}

// The range of the forms' maximum, or minimum.
static IndexRange extreme_range(const IndexForms *forms, bool greatest) {
  IndexRange range = gen_index_range(&forms->items[0]);
  for (unsigned i = 1; i < forms->count; i++) {
    IndexRange next = gen_index_range(&forms->items[i]);
    range = (IndexRange){extreme(greatest, range.low, next.low),
                         extreme(greatest, range.high, next.high)};
  }
  return range;
}

IndexRange gen_bounds_range(const LoopBounds *bounds) {
  IndexRange first = extreme_range(&bounds->lower, true);
  int64_t last = extreme(true, first.low, extreme_range(&bounds->upper, false).high - 1);
  if (first.low == first.high)
    last -= (last - first.low) % bounds->step;
  return (IndexRange){first.low, last};
}

unsigned gen_bounds_trips(const LoopBounds *bounds) {
  IndexRange range = gen_bounds_range(bounds);
  return (unsigned)((range.high - range.low) / bounds->step + 1);
}

LoopBounds gen_bounds_constant(int64_t begin, int64_t end) {
  return (LoopBounds){{1, {{.offset = begin}}}, {1, {{.offset = end}}}, 1};
}

static void vary_bound(Gen *gen, IndexForms *bound) {
  const IndexVariable *variable = NULL;
  if (gen_uses(gen, &feature_triangular, 40))
    variable = gen_index_variable(gen, WANT_DIMENSION);
  if (!variable && gen_uses(gen, &feature_symbols, 30))
    variable = gen_index_variable(gen, WANT_SYMBOL);
  if (variable) {
    bound->items[0] = gen_index_plus(variable, gen_below(gen, 3));
    gen_index_confine(gen, &bound->items[0], USUAL_SIZE);
  }
  if (gen_uses(gen, &feature_min_max_bounds, 40)) {
    bound->items[1] = gen_index_invent(gen);
    gen_index_confine(gen, &bound->items[bound->count++], USUAL_SIZE);
  }
}

void gen_bounds_vary(Gen *gen, LoopBounds *bounds) {
  if (gen_chance(gen, 50))
    vary_bound(gen, &bounds->lower);
  vary_bound(gen, &bounds->upper);
}

LoopBounds gen_bounds_pick(Gen *gen) {
  int64_t begin = gen_chance(gen, 25) ? gen_between(gen, 1, 2) : 0;
  int64_t trips = gen_between(gen, 1, gen_chance(gen, 25) ? MAX_TRIPS : 4);
  int64_t step = 1;
  if (gen_uses(gen, &feature_empty_loops, 30))
    trips = -(int64_t)gen_below(gen, 2);
  if (gen_uses(gen, &feature_loop_strides, 50)) {
    step = gen_between(gen, 1, 3);
    begin -= gen_below(gen, 3);
  }
  LoopBounds bounds = gen_bounds_constant(begin, begin + trips + step - 1);
  bounds.step = step;
  gen_bounds_vary(gen, &bounds);
  return bounds;
}

void gen_affine_draft_for(Gen *gen, Draft *draft, const LoopBounds *bounds, unsigned carried) {
  Builder *builder = &gen->builder;
  draft_begin(draft, "affine.for");
  draft_attr(builder, draft, "lowerBoundMap", gen_index_map(gen, &bounds->lower, draft));
  int32_t lower_count = (int32_t)draft->operand_count;
  draft_attr(builder, draft, "upperBoundMap", gen_index_map(gen, &bounds->upper, draft));
  draft_attr(builder, draft, "step", build_number_attr(builder, builder->index, bounds->step));
  draft_segments(
      builder, draft, 3,
      (int32_t[]){lower_count, (int32_t)draft->operand_count - lower_count, (int32_t)carried});
}

GenLoop gen_affine_open_for(Gen *gen, const LoopBounds *bounds, const GenTypes *carried,
                            unsigned trips) {
  Draft draft;
  gen_affine_draft_for(gen, &draft, bounds, carried->count);
  GenLoop loop = gen_open_loop(gen, &draft, "affine.yield", carried, trips);
  gen_index_declare(gen, loop.counter, gen_bounds_range(bounds), false);
  return loop;
}

static bool emit_loop_over(Gen *gen, const LoopBounds *bounds, unsigned trips, unsigned budget) {
  if (!gen_can_nest(gen, budget, trips))
    return false;
  GenTypes carried = gen_pick_carried(gen);
  GenLoop loop = gen_affine_open_for(gen, bounds, &carried, trips);
  gen_statements(gen, 2 + gen_share(gen, budget));
  gen_close_loop(gen, &loop);
  return true;
}

static bool emit_for(Gen *gen, unsigned budget) {
  if (gen_has(gen, &feature_no_stray_loops))
    return false;
  LoopBounds bounds = gen_bounds_pick(gen);
  return emit_loop_over(gen, &bounds, gen_bounds_trips(&bounds), budget);
}
const Feature statement_affine_for = {.weight = 7, .emit = emit_for};

void gen_affine_draft_if(Gen *gen, Draft *draft) {
  IndexForms constraints = {.count = gen_chance(gen, 30) ? 2 : 1};
  unsigned equalities = 0;
  for (unsigned i = 0; i < constraints.count; i++) {
    // Zero is put inside the form's range, so that the condition goes both ways.
    IndexForm *form = &constraints.items[i];
    *form = gen_index_invent(gen);
    IndexRange range = gen_index_range(form);
    int64_t span = extreme(false, range.high - range.low, USUAL_SIZE);
    form->offset -= range.low + span - gen_below(gen, (unsigned)span + 1);
    equalities |= (unsigned)gen_chance(gen, 25) << i;
  }
  draft_begin(draft, "affine.if");
  draft_attr(&gen->builder, draft, "condition",
             gen_index_set(gen, &constraints, equalities, draft));
  draft->region_count = 2;
}

static bool emit_if(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget, 1) || !gen->scope.model)
    return false;
  Draft draft;
  gen_affine_draft_if(gen, &draft);
  gen_fill_conditional(gen, &draft, "affine.yield", budget);
  return true;
}

static bool emit_apply(Gen *gen, unsigned budget) {
  (void)budget;
  IndexForms forms = {1, {gen_index_invent(gen)}};
  GenValue value = gen_index_evaluate(gen, "affine.apply", &forms);
  gen_index_declare(gen, value, gen_index_range(&forms.items[0]), gen->frame.depth == 0);
  gen_remember(gen, value);
  return true;
}

// Only at the top of a function is a minimum or maximum a symbol; elsewhere it is plain data.
static bool emit_extreme(Gen *gen, unsigned budget) {
  (void)budget;
  IndexForms forms = {0};
  while (forms.count < 2)
    forms.items[forms.count++] = gen_index_invent(gen);
  bool greatest = gen_chance(gen, 50);
  GenValue value = gen_index_evaluate(gen, greatest ? "affine.max" : "affine.min", &forms);
  if (gen->frame.depth == 0)
    gen_index_declare(gen, value, extreme_range(&forms, greatest), true);
  gen_observe(gen, value);
  return true;
}

// Below the top of a function, only constants and pure ops on symbols are symbols. Any symbol may
// also serve as a dimension.
static bool emit_symbol(Gen *gen, unsigned budget) {
  (void)budget;
  const GenType *index = gen->builder.index;
  const IndexVariable *older = gen_index_variable(gen, WANT_SYMBOL);
  int number = gen_between(gen, 1, 3);
  GenValue value;
  IndexRange range = {number, number};
  if (gen->frame.depth == 0 && !gen_chance(gen, 30)) {
    value = gen_bounded(gen, index, (unsigned)number + 1);
    range.low = 0;
  } else if (older && gen_chance(gen, 60)) {
    value = gen_add(gen, older->value, gen_constant(gen, index, number));
    range = (IndexRange){older->range.low + number, older->range.high + number};
  } else {
    value = gen_constant(gen, index, number);
  }
  gen_index_declare(gen, value, range, !gen_chance(gen, 25));
  return true;
}

// The results count as dimensions, but the analyses cannot see through them as through an apply.
static bool emit_linearized(Gen *gen, unsigned budget) {
  (void)budget;
  Builder *builder = &gen->builder;
  const IndexVariable *major = gen_index_variable(gen, WANT_ANY);
  if (!major)
    return false;
  int64_t basis = gen_between(gen, 2, 3);
  const IndexVariable *minor = gen_chance(gen, 40) ? gen_index_variable(gen, WANT_ANY) : NULL;
  IndexForms results = {.count = minor ? 1 : 2};
  Draft draft;
  draft_begin(&draft, minor ? "affine.linearize_index" : "affine.delinearize_index");
  draft_attr(builder, &draft, "static_basis", mlirDenseI64ArrayGet(builder->context, 1, &basis));
  draft_operand(&draft, major->value);
  if (minor) {
    draft_operand(&draft, minor->value);
    draft_segments(builder, &draft, 2, (int32_t[]){2, 0});
    results.items[0] = (IndexForm){.terms = {{major, (int)basis}, {minor, 1}}};
  } else {
    results.items[0] =
        (IndexForm){.terms = {{major, 1}}, .division = DIVISION_FLOOR, .divisor = basis};
    results.items[1] =
        (IndexForm){.terms = {{major, 1}}, .division = DIVISION_MOD, .divisor = basis};
  }
  draft.results = (GenTypes){results.count, {builder->index, builder->index}};
  GenValues values = build_results(draft_finish(builder, &draft), &draft.results);
  for (unsigned i = 0; i < results.count; i++) {
    // MLIR cannot parse a subscript list that names results of one op twice, so each gets a name.
    IndexVariable result = {.value = values.items[i]};
    GenValue named =
        gen_index_evaluate(gen, "affine.apply", &(IndexForms){1, {gen_index_plus(&result, 0)}});
    gen_index_declare(gen, named, gen_index_range(&results.items[i]), false);
  }
  return true;
}

// The extra parameter's length, which is the oldest variable in scope.
static const IndexVariable *argument_length(const Gen *gen) {
  const IndexVariable *oldest = gen->scope.model;
  while (oldest->next)
    oldest = oldest->next;
  return oldest;
}

// The argument becomes a slot only where it is known to be long enough.
static void use_under_condition(Gen *gen, unsigned budget) {
  GenValue buffer = gen->function.extra;
  IndexForms enough = {1, {gen_index_plus(argument_length(gen), -buffer.type->shape.extents[0])}};
  Draft draft;
  draft_begin(&draft, "affine.if");
  draft_attr(&gen->builder, &draft, "condition", gen_index_set(gen, &enough, 0, &draft));
  draft.region_count = 2;
  GenNest nest = gen_open_region(gen, draft_finish(&gen->builder, &draft), 0,
                                 &(RegionPlan){.terminator = "affine.yield"});
  gen_adopt_slot(gen, buffer, buffer.type, ORIGIN_OUTSIDE);
  gen_statements(gen, gen_share(gen, budget));
  gen_close_region(gen, &nest);
}

static void use_in_loop(Gen *gen, unsigned budget) {
  GenValue buffer = gen->function.extra;
  LoopBounds bounds = gen_bounds_constant(1, 0);
  bounds.upper.items[0] = gen_index_plus(argument_length(gen), 0);
  GenLoop loop = gen_affine_open_for(gen, &bounds, &(GenTypes){0}, USUAL_SIZE);
  const IndexVariable *counter = gen->scope.model;
  AffineAccess access = {.slot = gen_describe_slot(gen, buffer, buffer.type, ORIGIN_OUTSIDE)};
  for (int left = gen_between(gen, 2, 4); left > 0; left--) {
    access.subscripts = (IndexForms){1, {gen_index_plus(counter, -(int64_t)gen_below(gen, 2))}};
    if (gen_chance(gen, 50))
      gen_access_store(gen, &access, gen_fresh(gen, buffer.type->element));
    else
      gen_observe(gen, gen_access_load(gen, &access));
    if (gen_chance(gen, 30))
      gen_statements(gen, gen_share(gen, budget / 3));
  }
  gen_close_loop(gen, &loop);
}

static bool emit_dynamic_argument_use(Gen *gen, unsigned budget) {
  if (!gen->function.extra.type || gen->frame.is_isolated || !gen_can_nest(gen, budget, USUAL_SIZE))
    return false;
  if (gen_chance(gen, 50))
    use_under_condition(gen, budget);
  else
    use_in_loop(gen, budget);
  return true;
}

static const Feature feature_dynamic_argument = {
    "dynamic-argument", "an argument of unknown length", 15, 4, emit_dynamic_argument_use};
const Feature feature_affine_if = {"affine-if", "affine.if, with and without else", 45, 5, emit_if};
static const Feature feature_apply = {"affine-apply", "affine.apply", 30, 3, emit_apply};
static const Feature feature_extremes = {"affine-min-max", "affine.min and affine.max", 20, 2,
                                         emit_extreme};
static const Feature feature_late_symbols = {
    "late-symbols", "symbols made anywhere, from data, constants or symbols", 25, 3, emit_symbol};
static const Feature feature_linearized = {
    "linearized-indices", "affine.linearize_index and delinearize_index", 8, 3, emit_linearized};

static unsigned list_enabled(const Gen *gen, const Feature *const *group, const Feature **out) {
  unsigned count = 0;
  for (; *group; group++)
    if (gen_has(gen, *group))
      out[count++] = *group;
  return count;
}

// The passes look for two accesses to one place, and then at the control flow between them.
static bool emit_access_pair(Gen *gen, unsigned budget) {
  enum { LEAST_BUDGET = 6, INNER_BUDGET = 16 };
  static const Feature *const others[] = {&feature_affine_if, &feature_block_graphs, NULL};
  if (budget < LEAST_BUDGET)
    return false;
  const Feature *compounds[FEATURE_BITS] = {&statement_affine_for};
  unsigned count = 1;
  count += list_enabled(gen, others, compounds + count);
  count += list_enabled(gen, scf_features, compounds + count);
  gen_access_around(gen, compounds[gen_below(gen, count)], INNER_BUDGET);
  return true;
}
const Feature statement_access_pair = {.weight = 12, .emit = emit_access_pair};

const Feature *const affine_flow_features[] = {&feature_mod_and_div,      &feature_symbols,
                                               &feature_triangular,       &feature_empty_loops,
                                               &feature_loop_strides,     &feature_min_max_bounds,
                                               &feature_affine_if,        &feature_apply,
                                               &feature_extremes,         &feature_late_symbols,
                                               &feature_semi_affine,      &feature_linearized,
                                               &feature_dynamic_argument, NULL};

const GenType *gen_affine_extra_parameter(Gen *gen) {
  if (!gen_has(gen, &feature_dynamic_argument))
    return NULL;
  GenShape shape = {.rank = 1, .extents = {gen_between(gen, 1, 3)}, .dynamic = true};
  return build_buffer_type(&gen->builder, gen_pick_type(gen), shape);
}

void gen_affine_begin_function(Gen *gen) {
  Builder *builder = &gen->builder;
  if (gen->function.extra.type) {
    Draft draft;
    draft_begin(&draft, "memref.dim");
    draft_operand(&draft, gen->function.extra);
    draft_operand(&draft, gen_constant(gen, builder->index, 0));
    GenValue length = draft_finish_value(builder, &draft, builder->index);
    gen_index_declare(gen, length, (IndexRange){0, UNKNOWN_SIZE}, true);
  }
  for (int left = gen_has(gen, &feature_symbols) ? gen_between(gen, 1, 2) : 0; left > 0; left--) {
    unsigned bound = (unsigned)gen_between(gen, 2, 5);
    gen_index_declare(gen, gen_bounded(gen, builder->index, bound), (IndexRange){0, bound - 1},
                      true);
  }
}
