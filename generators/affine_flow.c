#include "generators/affine_flow.h"

#include "generators/buffers.h"
#include "generators/standard.h"

// No buffer that the oracle passes is anywhere near UNKNOWN_SIZE long.
enum { MAX_TRIPS = 6, USUAL_SIZE = 8, UNKNOWN_SIZE = 1 << 20 };

static const Feature feature_symbols = {
    .name = "symbols", .summary = "symbols in bounds, conditions and subscripts", .percent = 45};
static const Feature feature_triangular = {
    .name = "triangular", .summary = "bounds that depend on outer loops", .percent = 35};
static const Feature feature_empty_loops = {
    .name = "empty-loops", .summary = "constant bounds with nothing between them", .percent = 25};
static const Feature feature_strides = {
    .name = "strides", .summary = "steps above one, and negative lower bounds", .percent = 30};
static const Feature feature_min_max = {
    .name = "min-max-bounds", .summary = "bounds that are a minimum or maximum", .percent = 25};

typedef struct {
  IndexForms lower, upper;
  int64_t step;
} Bounds;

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

static IndexRange counter_range(const Bounds *bounds) {
  IndexRange first = extreme_range(&bounds->lower, true);
  int64_t last = extreme(true, first.low, extreme_range(&bounds->upper, false).high - 1);
  if (first.low == first.high)
    last -= (last - first.low) % bounds->step;
  return (IndexRange){first.low, last};
}

static unsigned most_trips(const Bounds *bounds) {
  IndexRange range = counter_range(bounds);
  return (unsigned)((range.high - range.low) / bounds->step + 1);
}

static Bounds constant_bounds(int64_t begin, int64_t end) {
  return (Bounds){{1, {{.offset = begin}}}, {1, {{.offset = end}}}, 1};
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
  if (gen_uses(gen, &feature_min_max, 40)) {
    bound->items[1] = gen_index_invent(gen);
    gen_index_confine(gen, &bound->items[bound->count++], USUAL_SIZE);
  }
}

static Bounds pick_bounds(Gen *gen) {
  int64_t begin = gen_chance(gen, 25) ? gen_between(gen, 1, 2) : 0;
  int64_t trips = gen_between(gen, 1, gen_chance(gen, 25) ? MAX_TRIPS : 4);
  int64_t step = 1;
  if (gen_uses(gen, &feature_empty_loops, 30))
    trips = -(int64_t)gen_below(gen, 2);
  if (gen_uses(gen, &feature_strides, 50)) {
    step = gen_between(gen, 1, 3);
    begin -= gen_below(gen, 3);
  }
  Bounds bounds = constant_bounds(begin, begin + trips + step - 1);
  bounds.step = step;
  if (gen_chance(gen, 50))
    vary_bound(gen, &bounds.lower);
  vary_bound(gen, &bounds.upper);
  return bounds;
}

// The counter becomes the newest variable in scope.
static GenLoop open_for(Gen *gen, const Bounds *bounds, const GenTypes *carried, unsigned trips) {
  Builder *builder = &gen->builder;
  Draft draft;
  draft_begin(&draft, "affine.for");
  draft_attr(builder, &draft, "lowerBoundMap", gen_index_map(gen, &bounds->lower, &draft));
  int32_t lower_count = (int32_t)draft.operand_count;
  draft_attr(builder, &draft, "upperBoundMap", gen_index_map(gen, &bounds->upper, &draft));
  draft_attr(builder, &draft, "step", build_number_attr(builder, builder->index, bounds->step));
  draft_segments(builder, &draft, 3,
                 (int32_t[]){lower_count, (int32_t)draft.operand_count - lower_count,
                             (int32_t)carried->count});
  GenLoop loop = gen_open_loop(gen, &draft, "affine.yield", carried, trips);
  gen_index_declare(gen, loop.counter, counter_range(bounds), false);
  return loop;
}

static bool emit_loop_over(Gen *gen, const Bounds *bounds, unsigned trips, unsigned budget) {
  if (!gen_can_nest(gen, budget, trips))
    return false;
  GenTypes carried = gen_pick_carried(gen);
  GenLoop loop = open_for(gen, bounds, &carried, trips);
  gen_statements(gen, 2 + gen_share(gen, budget));
  gen_close_loop(gen, &loop);
  return true;
}

static bool emit_for(Gen *gen, unsigned budget) {
  Bounds bounds = pick_bounds(gen);
  return emit_loop_over(gen, &bounds, most_trips(&bounds), budget);
}
const Feature statement_affine_for = {.weight = 10, .emit = emit_for};

void gen_affine_sweep(Gen *gen, const GenSlot *slot, SweepBody *body, const void *context) {
  const GenShape *shape = &slot->layout->shape;
  AffineAccess element = {.slot = slot, .subscripts.count = shape->rank};
  GenLoop loops[MAX_RANK];
  unsigned depth = 0;
  for (; depth < shape->rank; depth++) {
    Bounds bounds = constant_bounds(0, shape->extents[depth]);
    loops[depth] = open_for(gen, &bounds, &(GenTypes){0}, most_trips(&bounds));
    element.subscripts.items[depth] = gen_index_plus(gen->scope.model, 0);
  }
  body(gen, &element, context);
  while (depth)
    gen_close_loop(gen, &loops[--depth]);
}

static bool emit_if(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget, 1) || !gen->scope.model)
    return false;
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
  Draft draft;
  draft_begin(&draft, "affine.if");
  draft_attr(&gen->builder, &draft, "condition",
             gen_index_set(gen, &constraints, equalities, &draft));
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

static bool is_safe_source(const Gen *gen, const GenSlot *slot, const void *target) {
  return gen_buffers_are_disjoint(slot, target) && gen_is_initialized(gen, slot);
}

// Reads the element or its neighbours in a buffer of the same shape, and anywhere in another.
static GenValue read_near(Gen *gen, const GenSlot *source, const AffineAccess *element) {
  if (source->layout != element->slot->layout || gen_chance(gen, 20)) {
    AffineAccess anywhere = gen_access_invent(gen, source);
    return gen_access_load(gen, &anywhere);
  }
  AffineAccess near = *element;
  near.slot = source;
  if (near.subscripts.count && gen_chance(gen, 30))
    near.subscripts.items[0].offset += gen_between(gen, -1, 1);
  gen_access_confine(gen, &near);
  return gen_access_load(gen, &near);
}

// Writes the element from itself and from a disjoint source (or null), and touches nothing else.
static void compute_element(Gen *gen, const AffineAccess *element, const void *source) {
  const GenType *type = element->slot->layout->element;
  GenValue value = gen_chance(gen, 35) ? gen_access_load(gen, element) : gen_fresh(gen, type);
  for (int left = source ? gen_between(gen, 1, 2) : 0; left > 0; left--)
    value = gen_add(gen, value, gen_convert(gen, read_near(gen, source, element), type));
  gen_access_store(gen, element, value);
}

static bool has_dimensions(const Gen *gen, const GenSlot *slot, const void *source) {
  return slot->layout->shape.rank && gen_is_initialized(gen, slot) &&
         (!source || gen_buffers_are_disjoint(slot, source));
}

// Sibling nests, each of which reads what the one before it wrote or read.
static bool emit_nest_chain(Gen *gen, unsigned budget) {
  const GenSlot *source = NULL;
  for (int i = 0, count = gen_between(gen, 2, 3); i < count; i++) {
    const GenSlot *target = gen_pick_slot(gen, has_dimensions, source);
    if (!target || !gen_can_nest(gen, budget / 2, target->cell_count))
      return i > 0;
    if (!source)
      source = gen_pick_slot(gen, is_safe_source, target);
    gen_affine_sweep(gen, target, compute_element, source);
    if (!gen_chance(gen, 25))
      source = target;
  }
  return true;
}

static MlirAttribute single_groups(Gen *gen, unsigned count) {
  MlirType type = mlirRankedTensorTypeGet(1, (int64_t[]){count}, gen->builder.i32->mlir,
                                          mlirAttributeGetNull());
  return mlirDenseElementsAttrInt32SplatGet(type, 1);
}

static void draft_parallel(Gen *gen, Draft *draft, const Bounds *bounds, unsigned count,
                           bool reduces) {
  enum { REDUCE_BY_ADDI = 1 };
  Builder *builder = &gen->builder;
  IndexForms lower = {.count = count}, upper = {.count = count};
  MlirAttribute steps[MAX_RANK];
  for (unsigned i = 0; i < count; i++) {
    lower.items[i] = bounds[i].lower.items[0];
    upper.items[i] = bounds[i].upper.items[0];
    steps[i] = build_number_attr(builder, builder->i64, bounds[i].step);
  }
  MlirAttribute reduction = build_number_attr(builder, builder->i64, REDUCE_BY_ADDI);
  draft_begin(draft, "affine.parallel");
  draft_attr(builder, draft, "lowerBoundsMap", gen_index_map(gen, &lower, draft));
  draft_attr(builder, draft, "upperBoundsMap", gen_index_map(gen, &upper, draft));
  draft_attr(builder, draft, "lowerBoundsGroups", single_groups(gen, count));
  draft_attr(builder, draft, "upperBoundsGroups", single_groups(gen, count));
  draft_attr(builder, draft, "steps", mlirArrayAttrGet(builder->context, count, steps));
  draft_attr(builder, draft, "reductions", mlirArrayAttrGet(builder->context, reduces, &reduction));
  draft->results = (GenTypes){reduces, {builder->i64}};
  draft->region_count = 1;
}

static Bounds bounds_within(Gen *gen, int64_t extent) {
  Bounds bounds = constant_bounds(gen_chance(gen, 25), extent);
  if (gen_uses(gen, &feature_strides, 40))
    bounds.step = 2;
  if (gen_chance(gen, 35)) {
    bounds.upper.items[0] = gen_index_invent(gen);
    gen_index_confine(gen, &bounds.upper.items[0], extent);
  }
  return bounds;
}

// There is no race: an iteration writes only its own element, and reads only that or the source.
static void fill_parallel(Gen *gen, const AffineAccess *element, bool reduces) {
  const GenSlot *source = gen_pick_slot(gen, is_safe_source, element->slot);
  for (int left = gen_between(gen, 1, 3); left > 0; left--)
    compute_element(gen, element, source);
  GenValues yielded = {0};
  if (reduces)
    build_push_value(&yielded, gen_to_word(gen, gen_access_load(gen, element)));
  gen_exit_region(gen, &yielded);
}

static bool emit_parallel(Gen *gen, unsigned budget) {
  const GenSlot *target = gen_pick_slot(gen, has_dimensions, NULL);
  if (!target || !gen_can_nest(gen, budget, target->cell_count))
    return false;
  const GenShape *shape = &target->layout->shape;
  AffineAccess element = gen_access_invent(gen, target);
  RegionPlan plan = {.terminator = "affine.yield"};
  Bounds bounds[MAX_RANK];
  unsigned count = 1 + gen_below(gen, shape->rank);
  for (unsigned i = 0; i < count; i++) {
    bounds[i] = bounds_within(gen, shape->extents[i]);
    build_push_type(&plan.parameters, gen->builder.index);
  }
  bool reduces = gen_chance(gen, 35);
  Draft draft;
  draft_parallel(gen, &draft, bounds, count, reduces);
  MlirOperation op = draft_finish(&gen->builder, &draft);
  GenNest nest = gen_open_region(gen, op, 0, &plan);
  for (unsigned i = 0; i < count; i++) {
    GenValue counter = nest.arguments.items[i];
    gen_remember(gen, counter);
    element.subscripts.items[i] =
        gen_index_plus(gen_index_declare(gen, counter, counter_range(&bounds[i]), false), 0);
  }
  fill_parallel(gen, &element, reduces);
  gen_leave_region(gen, &nest);
  if (reduces)
    gen_digest(gen, build_results(op, &draft.results).items[0]);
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
  Bounds bounds = constant_bounds(1, 0);
  bounds.upper.items[0] = gen_index_plus(argument_length(gen), 0);
  GenLoop loop = open_for(gen, &bounds, &(GenTypes){0}, USUAL_SIZE);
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
  if (!gen->function.extra.type || !gen_can_nest(gen, budget, USUAL_SIZE))
    return false;
  if (gen_chance(gen, 50))
    use_under_condition(gen, budget);
  else
    use_in_loop(gen, budget);
  return true;
}

static const Feature feature_dynamic_argument = {
    "dynamic-argument", "an argument of unknown length", 15, 4, emit_dynamic_argument_use};
static const Feature feature_if = {"affine-if", "affine.if, with and without else", 45, 5, emit_if};
static const Feature feature_apply = {"affine-apply", "affine.apply", 30, 3, emit_apply};
static const Feature feature_extremes = {"affine-min-max", "affine.min and affine.max", 20, 2,
                                         emit_extreme};
static const Feature feature_nest_chains = {"nest-chains", "sibling producer and consumer nests",
                                            30, 4, emit_nest_chain};
const Feature feature_affine_parallel = {"affine-parallel", "affine.parallel, free of races", 20, 3,
                                         emit_parallel};
const Feature *const affine_flow_features[] = {&feature_mod_and_div,
                                               &feature_symbols,
                                               &feature_triangular,
                                               &feature_empty_loops,
                                               &feature_strides,
                                               &feature_min_max,
                                               &feature_if,
                                               &feature_apply,
                                               &feature_extremes,
                                               &feature_nest_chains,
                                               &feature_affine_parallel,
                                               &feature_dynamic_argument,
                                               NULL};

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
