#include "generators/memref/parallel.h"

#include "generators/core/loops.h"

enum { PARALLEL_TRIPS = 3, MAX_DIMENSIONS = 2, WIDEST_RANGE = 3 + RANGE_SPAN };

typedef struct {
  bool is_forall;
  unsigned rank, trips;
  GenRange ranges[MAX_DIMENSIONS];
} Space;

static void draft_forall(Gen *gen, Draft *draft, const Space *space) {
  static const char *const names[] = {"staticLowerBound", "staticUpperBound", "staticStep"};
  int32_t segments[RANGE_PARTS + 1] = {0};
  draft_begin(draft, "scf.forall");
  for (unsigned part = 0; part < RANGE_PARTS; part++) {
    int64_t stated[MAX_DIMENSIONS];
    for (unsigned i = 0; i < space->rank; i++) {
      stated[i] = space->ranges[i].stated[part];
      if (!mlirShapedTypeIsDynamicSize(stated[i]))
        continue;
      draft_operand(draft, space->ranges[i].values[part]);
      segments[part]++;
    }
    draft_numbers(&gen->builder, draft, names[part], space->rank, stated);
  }
  draft_segments(&gen->builder, draft, COUNT_OF(segments), segments);
}

static void draft_parallel(Gen *gen, Draft *draft, const Space *space, const GenValues *initial) {
  int32_t rank = (int32_t)space->rank;
  draft_begin(draft, "scf.parallel");
  for (unsigned part = 0; part < RANGE_PARTS; part++)
    for (unsigned i = 0; i < space->rank; i++)
      draft_operand(draft, space->ranges[i].values[part]);
  draft_operands(draft, initial);
  draft_segments(&gen->builder, draft, 4, (int32_t[]){rank, rank, rank, (int32_t)initial->count});
}

// Only an scf.parallel takes initial values. The counters are in scope.
static GenLoop open_loop(Gen *gen, const Space *space, const GenValues *initial) {
  Draft draft;
  if (space->is_forall)
    draft_forall(gen, &draft, space);
  else
    draft_parallel(gen, &draft, space, initial);
  draft.results = build_types_of(initial);
  draft.region_count = 1;
  RegionPlan plan = {.parameters = {space->rank, {gen->builder.index, gen->builder.index}},
                     .trips = space->trips};
  MlirOperation op = draft_finish(&gen->builder, &draft);
  GenLoop loop = {.nest = gen_open_region(gen, op, 0, &plan),
                  .results = build_results(op, &draft.results)};
  for (unsigned i = 0; i < space->rank; i++)
    gen_remember(gen, loop.nest.arguments.items[i]);
  return loop;
}

static bool holds_no_poison(const Gen *gen, const GenSlot *slot, const void *context) {
  (void)context;
  return gen_is_initialized(gen, slot);
}

// A cell of a slot in scope, as an i64; or no value.
static GenValue read_outer_slot(Gen *gen) {
  const GenSlot *slot = gen_pick_slot(gen, holds_no_poison, NULL);
  if (!slot)
    return (GenValue){0};
  return gen_to_word(gen, gen->profile->load(gen, slot, gen_below(gen, slot->cell_count)));
}

// The order of the reduction must not matter, so what it reads of a slot is never selected.
static void fill_reduction(Gen *gen, MlirOperation reduce, unsigned index) {
  Builder *builder = &gen->builder;
  RegionPlan plan = {.terminator = "scf.reduce.return",
                     .parameters = {2, {builder->i64, builder->i64}}};
  GenNest nest = gen_open_region(gen, reduce, index, &plan);
  GenValue both = build_binary(builder, gen_chance(gen, 30) ? "arith.xori" : "arith.addi",
                               nest.arguments.items[0], nest.arguments.items[1]);
  GenValue read = gen_chance(gen, 25) ? read_outer_slot(gen) : (GenValue){0};
  if (read.type)
    both = gen_select(gen, gen_constant(gen, builder->i1, 1), both, read);
  gen_yield(gen, &nest, &(GenValues){1, {both}});
}

// Every reduction is of this word.
static void close_loop(Gen *gen, const Space *space, const GenLoop *loop, GenValue word) {
  Draft draft;
  draft_begin(&draft, space->is_forall ? "scf.forall.in_parallel" : "scf.reduce");
  for (unsigned i = 0; i < loop->results.count; i++)
    draft_operand(&draft, word);
  draft.region_count = space->is_forall ? 1 : loop->results.count;
  MlirOperation end = draft_finish(&gen->builder, &draft);
  if (space->is_forall)
    mlirRegionAppendOwnedBlock(mlirOperationGetRegion(end, 0), mlirBlockCreate(0, NULL, NULL));
  for (unsigned i = 0; i < loop->results.count; i++)
    fill_reduction(gen, end, i);
  gen_leave_region(gen, &loop->nest);
}

// Each iteration leaves its digest in its own element of a hidden buffer.
static bool emit_isolated_loop(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget / 4, PARALLEL_TRIPS))
    return false;
  Builder *builder = &gen->builder;
  unsigned trips = 1 + gen_below(gen, PARALLEL_TRIPS);
  const GenType *layout =
      build_buffer_type(builder, builder->i64, (GenShape){.rank = 1, .extents = {trips}});
  const GenSlot *words =
      gen_describe_slot(gen, gen_buffer_allocate(gen, layout), layout, ORIGIN_LOCAL);
  Space space = {gen_chance(gen, 50), 1, trips, {{.stated = {0, trips, 1}}}};
  for (unsigned part = 0; !space.is_forall && part < RANGE_PARTS; part++)
    space.ranges[0].values[part] = gen_constant(gen, builder->index, space.ranges[0].stated[part]);
  GenLoop loop = open_loop(gen, &space, &(GenValues){0});
  GenValue word = gen_isolated_statements(gen, gen_share(gen, budget / 2));
  gen_buffer_store_at(gen, &(GenValues){2, {words->address, loop.nest.arguments.items[0]}}, word);
  close_loop(gen, &space, &loop, word);
  for (unsigned cell = 0; cell < trips; cell++)
    gen_digest(gen, gen_buffer_load(gen, words, cell));
  return true;
}
const Feature feature_scf_parallel = {"scf-parallel",
                                      "scf.parallel and scf.forall, on memory of their own", 8, 2,
                                      emit_isolated_loop};

static Space pick_space(Gen *gen, unsigned most_trips) {
  Space space = {.is_forall = gen_chance(gen, 30), .rank = 1 + gen_chance(gen, 35), .trips = 1};
  for (unsigned i = 0; i < space.rank; i++) {
    space.ranges[i] =
        gen_pick_range(gen, gen->builder.index, space.rank > 1 && most_trips > 3 ? 3 : most_trips);
    space.trips *= space.ranges[i].trips;
  }
  return space;
}

// With one iteration at most there is no race, whatever the statements do.
static bool emit_lone_iteration(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget, 1))
    return false;
  Space space = pick_space(gen, 1);
  GenLoop loop = open_loop(gen, &space, &(GenValues){0});
  gen_statements(gen, gen_share(gen, budget));
  gen_drain_slots(gen, gen->frame.outer_slots);
  gen_flush(gen);
  close_loop(gen, &space, &loop, (GenValue){0});
  return true;
}

// A counter is its own subscript where it can be, which is what fusion looks for.
static GenValues own_element(Gen *gen, const Space *space, const GenLoop *loop) {
  GenValues place = {.count = 1};
  for (unsigned i = 0; i < space->rank; i++) {
    GenValue counter = loop->nest.arguments.items[i];
    int first = space->ranges[i].first;
    if (first < 0 || (first && space->rank > 1))
      counter = gen_add(gen, counter, gen_constant(gen, counter.type, -first));
    build_push_value(&place, counter);
  }
  return place;
}

static GenValue read_near(Gen *gen, GenValue buffer, GenValues place) {
  unsigned last = place.count - 1;
  GenValue row = place.items[1];
  place.items[0] = buffer;
  if (gen_chance(gen, 15)) {
    place.items[last] = gen_constant(gen, gen->builder.index, gen_below(gen, RANGE_SPAN));
  } else if (gen_chance(gen, 20)) {
    place.items[1] = place.items[last];
    place.items[last] = row;
  }
  return gen_buffer_load_at(gen, &place);
}

// An iteration writes its own element of the target, and reads that, the source and outer slots.
static GenValues update_in_parallel(Gen *gen, const Space *space, GenValue source, GenValue target,
                                    unsigned budget) {
  const GenType *i64 = gen->builder.i64;
  GenValues initial = {0};
  while (!space->is_forall && initial.count < 2 && gen_chance(gen, 25))
    build_push_value(&initial, gen_constant(gen, i64, gen_below(gen, 4)));
  GenLoop loop = open_loop(gen, space, &initial);
  GenValues place = own_element(gen, space, &loop);
  place.items[0] = target;
  GenValue word = gen_add(gen, read_near(gen, source, place), gen_constant(gen, i64, 1000));
  if (gen_chance(gen, 40))
    word = gen_add(gen, word, gen_buffer_load_at(gen, &place));
  GenValue read = gen_chance(gen, 50) ? read_outer_slot(gen) : (GenValue){0};
  if (read.type)
    word = gen_add(gen, word, read);
  if (gen_chance(gen, 25))
    word = gen_add(gen, word, gen_isolated_statements(gen, gen_share(gen, budget / 3)));
  gen_buffer_store_at(gen, &place, word);
  close_loop(gen, space, &loop, word);
  return loop.results;
}

// Sibling loops over one space, on two hidden buffers that end up in globals.
static bool emit_parallel_chain(Gen *gen, unsigned budget) {
  if (gen->frame.is_isolated || !gen_can_nest(gen, budget, RANGE_SPAN))
    return false;
  Space space = pick_space(gen, RANGE_SPAN);
  GenShape shape = {space.rank, {space.rank > 1 ? RANGE_SPAN : WIDEST_RANGE, RANGE_SPAN}, false};
  const GenType *layout = build_buffer_type(&gen->builder, gen->builder.i64, shape);
  GenValue buffers[2];
  for (unsigned i = 0; i < COUNT_OF(buffers); i++) {
    buffers[i] = gen_buffer_allocate(gen, layout);
    gen_buffer_copy(gen, gen_buffer_global(gen, "table", layout, i), buffers[i]);
  }
  GenValues sums = {0};
  for (int left = gen_between(gen, 1, 3); left > 0; left--) {
    bool turn = gen_chance(gen, 50);
    GenValues results = update_in_parallel(gen, &space, buffers[turn], buffers[!turn], budget);
    for (unsigned i = 0; i < results.count; i++)
      build_push_value(&sums, results.items[i]);
  }
  for (unsigned i = 0; i < sums.count; i++)
    gen_digest(gen, sums.items[i]);
  for (unsigned i = 0; i < COUNT_OF(buffers); i++)
    gen_buffer_copy(gen, buffers[i], gen_buffer_global(gen, "output", layout, gen->serial++));
  return true;
}

static const Feature feature_chains = {
    "parallel-chains", "sibling parallel loops with reductions, which read outer slots", 4, 6,
    emit_parallel_chain};
static const Feature feature_lone = {"lone-iterations",
                                     "parallel loops that run once at most, with any statements", 4,
                                     3, emit_lone_iteration};
const Feature *const parallel_features[] = {&feature_chains, &feature_lone, NULL};
