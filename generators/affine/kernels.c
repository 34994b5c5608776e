#include "generators/affine/kernels.h"

#include "generators/memref/buffers.h"

enum { MAX_ARRAYS = 3, SCALARS = 2, MAX_SYMBOLS = 2, MAX_OUTER_TRIPS = 8 };
enum { MAX_NEST_TRIPS = 40 }; // of the loops around another

static const Feature feature_dependences = {
    .name = "loop-dependences",
    .summary = "kernels that access the neighbours of their element",
    .percent = 60};
static const Feature feature_imperfect = {
    .name = "imperfect-nests", .summary = "kernels with work between their loops", .percent = 40};
static const Feature feature_outlined = {
    .name = "outlined-kernels", .summary = "kernels as functions of their own", .percent = 40};

// A copy is a snapshot: an inner loop adds to its own.
typedef struct {
  const GenSlot *arrays[MAX_ARRAYS]; // of one layout, and disjoint
  unsigned array_count;
  GenValues numbers;  // of the element type, in scope; the latest replace the earliest
  IndexForms element; // the one that the loops are on
  unsigned level, depth, rotation, trips;
} Kernel;

static void add_numbers(Kernel *kernel, const GenValues *values) {
  for (unsigned i = 0; i < values->count; i++) {
    GenValues *numbers = &kernel->numbers;
    if (numbers->count == MAX_LIST)
      memmove(numbers->items, numbers->items + 1, --numbers->count * sizeof *numbers->items);
    build_push_value(numbers, values->items[i]);
  }
}

// More often one of the latest.
static GenValue pick_number(Gen *gen, const Kernel *kernel) {
  unsigned count = kernel->numbers.count;
  return kernel->numbers.items[count - 1 - gen_below(gen, gen_chance(gen, 50) ? count : 2)];
}

// The element, or under `loop-dependences` one near it. The first array is the busiest.
static AffineAccess pick_access(Gen *gen, const Kernel *kernel, unsigned stray_percent) {
  unsigned array = gen_chance(gen, 50) ? gen_below(gen, kernel->array_count) : 0;
  AffineAccess access = {.slot = kernel->arrays[array], .subscripts = kernel->element};
  IndexForm *forms = access.subscripts.items, first = forms[0];
  unsigned rank = access.subscripts.count;
  if (gen_uses(gen, &feature_dependences, stray_percent)) {
    for (unsigned i = 0; i < rank; i++)
      forms[i].offset += gen_chance(gen, 10) ? gen_between(gen, -2, 2) : gen_between(gen, -1, 1);
    if (rank > 1 && gen_chance(gen, 10)) {
      forms[0] = forms[rank - 1];
      forms[rank - 1] = first;
    }
    if (gen_chance(gen, 10))
      forms[gen_below(gen, rank)] = gen_index_invent(gen);
  }
  gen_access_confine(gen, &access);
  return access;
}

static GenValue pick_operand(Gen *gen, const Kernel *kernel) {
  if (gen_chance(gen, 25))
    return pick_number(gen, kernel);
  if (kernel->level && gen_chance(gen, 8))
    return gen_convert(gen, gen_index_variable(gen, WANT_ANY)->value,
                       kernel->numbers.items[0].type);
  AffineAccess access = pick_access(gen, kernel, 55);
  return gen_access_load(gen, &access);
}

static GenValue combine(Gen *gen, GenValue left, GenValue right) {
  static const char *const names[2][2] = {{"arith.subi", "arith.muli"},
                                          {"arith.subf", "arith.mulf"}};
  if (!gen_chance(gen, 35))
    return gen_add(gen, left, right);
  const char *name = names[left.type->kind == KIND_FLOAT][gen_chance(gen, 35)];
  return build_binary(&gen->builder, name, left, right);
}

static void assign(Gen *gen, const Kernel *kernel) {
  GenValue value = pick_operand(gen, kernel);
  for (unsigned left = gen_below(gen, 3); left; left--)
    value = combine(gen, value, pick_operand(gen, kernel));
  AffineAccess access = pick_access(gen, kernel, 15);
  gen_access_store(gen, &access, value);
}

static void assign_perhaps_conditionally(Gen *gen, const Kernel *kernel) {
  if (!gen_uses(gen, &feature_affine_if, 30)) {
    assign(gen, kernel);
    return;
  }
  Draft draft;
  gen_affine_draft_if(gen, &draft);
  MlirOperation op = draft_finish(&gen->builder, &draft);
  for (unsigned arm = 0, arms = 1 + gen_below(gen, 2); arm < arms; arm++) {
    GenNest nest = gen_open_region(gen, op, arm, &(RegionPlan){.terminator = "affine.yield"});
    assign(gen, kernel);
    gen_close_region(gen, &nest);
  }
}

// Bounds for the next loop, whose counter, plus `*shift`, is a subscript of that extent.
static LoopBounds pick_bounds(Gen *gen, int64_t extent, int64_t *shift) {
  bool has_margin = gen_uses(gen, &feature_dependences, 75);
  int64_t begin = has_margin || gen_chance(gen, 10), end = extent - has_margin;
  if (gen_chance(gen, 30))
    end -= gen_below(gen, (unsigned)(end - begin));
  if (gen_uses(gen, &feature_empty_loops, 8))
    end = begin - gen_below(gen, 2);
  *shift = gen_uses(gen, &feature_loop_strides, 12) ? gen_between(gen, 1, 4) : 0;
  LoopBounds bounds = gen_bounds_constant(begin - *shift, end - *shift);
  if (gen_uses(gen, &feature_loop_strides, 20))
    bounds.step = gen_between(gen, 2, 3);
  if (gen_chance(gen, 40))
    gen_bounds_vary(gen, &bounds);
  return bounds;
}

static GenValues emit_loop(Gen *gen, Kernel kernel);

// Returns the results of the last inner loop.
static GenValues fill_loop(Gen *gen, Kernel *kernel) {
  GenValues results = {0};
  if (kernel->level >= kernel->depth) {
    for (int left = 1 + gen_chance(gen, 30); left > 0; left--)
      assign_perhaps_conditionally(gen, kernel);
    return results;
  }
  if (gen_uses(gen, &feature_imperfect, 25))
    assign_perhaps_conditionally(gen, kernel);
  for (int left = 1 + gen_uses(gen, &feature_imperfect, 15); left > 0; left--) {
    results = emit_loop(gen, *kernel);
    add_numbers(kernel, &results);
  }
  if (gen_uses(gen, &feature_imperfect, 25))
    assign_perhaps_conditionally(gen, kernel);
  return results;
}

// A loop starts from what the loop around it carries, and hands on what the loop inside it gives,
// unless `swapped-carries` says otherwise. Only the innermost computes a carried value.
static GenValues emit_loop(Gen *gen, Kernel kernel) {
  const GenShape *shape = &kernel.arrays[0]->layout->shape;
  unsigned dimension = (kernel.level + kernel.rotation) % shape->rank;
  bool is_extra = kernel.level >= shape->rank;
  int64_t shift;
  LoopBounds bounds = pick_bounds(gen, is_extra ? 4 : shape->extents[dimension], &shift);
  GenValues values = {0};
  while (values.count < 3 && gen_uses(gen, &feature_carried_values, 35))
    build_push_value(&values, pick_number(gen, &kernel));
  Draft draft;
  gen_affine_draft_for(gen, &draft, &bounds, values.count);
  GenLoop loop = gen_open_bare_loop(gen, &draft, "affine.yield", gen->builder.index, &values, 1);
  const IndexVariable *counter =
      gen_index_declare(gen, loop.counter, gen_bounds_range(&bounds), false);
  IndexForm *form = &kernel.element.items[dimension];
  if (!is_extra) {
    *form = gen_index_plus(counter, shift);
  } else if (gen_chance(gen, 50)) {
    form->terms[1].variable = counter;
    form->terms[1].factor = 1;
  }
  kernel.trips *= gen_bounds_trips(&bounds);
  kernel.level++;
  if (kernel.trips > MAX_NEST_TRIPS)
    kernel.depth = kernel.level;
  add_numbers(&kernel, &loop.carried);
  GenValues inner = fill_loop(gen, &kernel);
  for (unsigned i = 0; i < values.count; i++)
    if (gen_uses(gen, &feature_swapped_carries, 35))
      values.items[i] = pick_number(gen, &kernel);
    else if (kernel.level < kernel.depth)
      values.items[i] = i < inner.count ? inner.items[i] : loop.carried.items[i];
    else
      values.items[i] = combine(gen, loop.carried.items[i], pick_operand(gen, &kernel));
  gen_yield(gen, &loop.nest, &values);
  return loop.results;
}

// The results go into cells of the last array.
static void emit_nests(Gen *gen, Kernel kernel) {
  const GenSlot *last = kernel.arrays[kernel.array_count - 1];
  unsigned rank = kernel.element.count = last->layout->shape.rank;
  kernel.trips = 1;
  for (int left = 1 + gen_chance(gen, 30); left > 0; left--) {
    kernel.depth = gen_chance(gen, 35) ? 1 + gen_below(gen, MAX_RANK) : rank;
    kernel.rotation = gen_chance(gen, 15);
    GenValues results = emit_loop(gen, kernel);
    for (unsigned i = 0; i < results.count; i++)
      gen_buffer_store(gen, last, i, results.items[i]);
  }
}

// The function starts with its first loop. The symbols in scope become its arguments.
static void outline_nests(Gen *gen, Kernel kernel) {
  const IndexVariable *symbols[MAX_SYMBOLS];
  unsigned symbol_count = 0;
  GenValues arguments = kernel.numbers;
  for (unsigned i = 0; i < kernel.array_count; i++)
    build_push_value(&arguments, kernel.arrays[i]->address);
  for (const IndexVariable *known = gen->scope.model; known; known = known->next)
    if (known->is_symbol && symbol_count < MAX_SYMBOLS) {
      symbols[symbol_count++] = known;
      build_push_value(&arguments, known->value);
    }
  GenCallee callee = gen_open_function(gen, "kernel", &arguments, &(GenTypes){0});
  const GenValue *parameter = callee.nest.arguments.items;
  for (unsigned i = 0; i < SCALARS; i++)
    kernel.numbers.items[i] = *parameter++;
  for (unsigned i = 0; i < kernel.array_count; i++, parameter++)
    kernel.arrays[i] = gen_describe_slot(gen, *parameter, parameter->type, ORIGIN_OUTSIDE);
  for (unsigned i = 0; i < symbol_count; i++)
    gen_index_declare(gen, *parameter++, symbols[i]->range, true);
  emit_nests(gen, kernel);
  gen_close_function(gen, &callee, &(GenValues){0});
  gen_call(gen, callee.name, &arguments, &callee.results);
}

// The arrays are new, and stay in scope as slots.
static bool emit_kernel(Gen *gen, unsigned budget) {
  static const GenShape shapes[] = {{2, {6, 6}, false}, {1, {16}, false},     {2, {8, 8}, false},
                                    {1, {13}, false},   {2, {5, 7}, false},   {2, {4, 12}, false},
                                    {1, {8}, false},    {3, {4, 4, 4}, false}};
  if (gen->frame.is_isolated || !gen->function.is_entry || gen->frame.trips > MAX_OUTER_TRIPS ||
      !gen_can_nest(gen, budget, 1))
    return false;
  const GenType *element = build_lane_type(gen_pick_type(gen));
  const GenType *layout =
      build_buffer_type(&gen->builder, element, shapes[gen_below(gen, COUNT_OF(shapes))]);
  Kernel kernel = {.array_count = 1 + gen_below(gen, MAX_ARRAYS)};
  for (unsigned i = 0; i < kernel.array_count; i++) {
    GenSlot *slot = gen_adopt_slot(gen, gen_buffer_allocate(gen, layout), layout, ORIGIN_LOCAL);
    gen_initialize(gen, slot);
    kernel.arrays[i] = slot;
  }
  while (kernel.numbers.count < SCALARS)
    build_push_value(&kernel.numbers, gen_fresh(gen, element));
  (gen_uses(gen, &feature_outlined, 70) ? outline_nests : emit_nests)(gen, kernel);
  return true;
}

static const Feature feature_kernels = {"kernels", "nests of up to three loops over new arrays", 5,
                                        16, emit_kernel};
const Feature *const affine_kernel_features[] = {&feature_kernels,        &feature_dependences,
                                                 &feature_imperfect,      &feature_outlined,
                                                 &feature_no_stray_loops, NULL};
