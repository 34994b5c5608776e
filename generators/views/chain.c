// The ops that make one view from another. Each keeps the view inside its root.
#include "generators/views/features.h"

enum { MAX_LINKS = 3, LINK_ATTEMPTS = 4, BYTE_BUFFER_SIZE = 16 };

static const Feature feature_dynamic = {
    .name = "dynamic-views", .summary = "offsets, sizes and strides as operands", .percent = 40};
static const Feature feature_steps = {
    .name = "strided-views", .summary = "views that skip elements", .percent = 35};
static const Feature feature_reversed = {
    .name = "negative-strides", .summary = "subviews that run backwards", .percent = 15};
static const Feature feature_rank_reducing = {
    .name = "rank-reducing", .summary = "subviews that drop unit dimensions", .percent = 50};
static const Feature feature_unranked = {
    .name = "unranked", .summary = "casts by way of an unranked type", .percent = 20};

// Drafts an op on the source, and turns the source's geometry into the result's. Returns false,
// with no op made, where it does not apply.
typedef bool Link(Gen *gen, Draft *draft, GenValue source, Geometry *view);

static void begin_on(Draft *draft, const char *name, GenValue source) {
  draft_begin(draft, name);
  draft_operand(draft, source);
}

static Measure perhaps_dynamic(Gen *gen, int64_t number) {
  return (Measure){number, !gen_uses(gen, &feature_dynamic, 25)};
}

// Returns the number of operands that it added. An unknown measure is below `bounds[i]`.
static int32_t draft_measures(Gen *gen, Draft *draft, const char *name, const Measure *measures,
                              unsigned count, const unsigned *bounds) {
  const GenType *index = gen->builder.index;
  int64_t spelled[MAX_RANK];
  unsigned before = draft->operand_count;
  for (unsigned i = 0; i < count && i < MAX_RANK; i++) {
    spelled[i] = measure_spelled(measures[i]);
    if (bounds && measures[i].actual == VIEW_UNKNOWN)
      draft_operand(draft, gen_bounded(gen, index, bounds[i]));
    else if (!measures[i].is_stated)
      draft_operand(draft, gen_constant(gen, index, measures[i].actual));
  }
  draft_attr(&gen->builder, draft, name,
             mlirDenseI64ArrayGet(gen->builder.context, count, spelled));
  return (int32_t)(draft->operand_count - before);
}

typedef struct {
  unsigned rank, offset_count;
  Measure offsets[MAX_RANK], sizes[MAX_RANK], steps[MAX_RANK];
  unsigned offset_bounds[MAX_RANK];
} Slice;

static void draft_slice(Gen *gen, Draft *draft, const Slice *slice) {
  int32_t segments[4] = {1};
  segments[1] = draft_measures(gen, draft, "static_offsets", slice->offsets, slice->offset_count,
                               slice->offset_bounds);
  segments[2] = draft_measures(gen, draft, "static_sizes", slice->sizes, slice->rank, NULL);
  segments[3] = draft_measures(gen, draft, "static_strides", slice->steps, slice->rank, NULL);
  draft_segments(&gen->builder, draft, COUNT_OF(segments), segments);
}

static void pick_offset(Gen *gen, Slice *slice, unsigned dimension, unsigned bound) {
  slice->offset_bounds[dimension] = bound;
  slice->offsets[dimension] = bound > 1 && gen_uses(gen, &feature_dynamic, 30)
                                  ? measure_stated(VIEW_UNKNOWN)
                                  : perhaps_dynamic(gen, gen_below(gen, bound));
}

static void slice_dimension(Gen *gen, Slice *slice, unsigned dimension, int extent) {
  int step = gen_uses(gen, &feature_steps, 40) ? gen_between(gen, 2, 3) : 1;
  int most = (extent + step - 1) / step;
  int size = gen_chance(gen, 25) ? 1 : most - (int)gen_below(gen, (unsigned)most);
  int span = (size - 1) * step;
  if (gen_uses(gen, &feature_reversed, 40)) {
    slice->offsets[dimension] = perhaps_dynamic(gen, gen_between(gen, span, extent - 1));
    step = -step;
  } else {
    pick_offset(gen, slice, dimension, (unsigned)(extent - span));
  }
  slice->sizes[dimension] = perhaps_dynamic(gen, size);
  slice->steps[dimension] = perhaps_dynamic(gen, step);
}

// Of two unit dimensions whose strides are spelled alike, the verifier drops the first.
static bool can_drop(const Geometry *kept, Measure size, Measure stride) {
  for (unsigned i = 0; i < kept->rank; i++)
    if (measure_spelled(kept->sizes[i]) == 1 &&
        measure_spelled(kept->strides[i]) == measure_spelled(stride))
      return false;
  return measure_spelled(size) == 1;
}

static bool link_subview(Gen *gen, Draft *draft, GenValue source, Geometry *view) {
  Slice slice = {.rank = view->rank, .offset_count = view->rank};
  // Where strides are dynamic, verifiers after 22 take the last unit dimensions for the dropped
  // ones.
  bool is_ambiguous = gen->version > 1 && gen_has(gen, &feature_dynamic), must_drop = false;
  for (unsigned i = 0; i < view->rank; i++)
    is_ambiguous |= gen->version > 1 && !view->strides[i].is_stated;
  view->rank = 0;
  view->is_identity = false;
  for (unsigned i = 0; i < slice.rank; i++) {
    slice_dimension(gen, &slice, i, (int)view->sizes[i].actual);
    view->offset = measure_sum(view->offset, measure_product(slice.offsets[i], view->strides[i]));
    Measure stride = measure_product(view->strides[i], slice.steps[i]);
    if (can_drop(view, slice.sizes[i], stride) &&
        (must_drop || gen_uses(gen, &feature_rank_reducing, 65))) {
      must_drop = is_ambiguous;
      continue;
    }
    view->sizes[view->rank] = slice.sizes[i];
    view->strides[view->rank++] = stride;
  }
  begin_on(draft, "memref.subview", source);
  draft_slice(gen, draft, &slice);
  return true;
}

// Dimensions are laid out one around another, first or last innermost, so none overlaps.
static bool link_reinterpret(Gen *gen, Draft *draft, GenValue source, Geometry *view) {
  if (!view->room)
    return false;
  Slice slice = {.rank = gen_below(gen, MAX_RANK + 1), .offset_count = 1};
  bool is_column_major = gen_chance(gen, 25);
  unsigned span = 1;
  for (unsigned i = 0; i < slice.rank; i++) {
    unsigned dimension = is_column_major ? i : slice.rank - 1 - i;
    unsigned stride = span + gen_uses(gen, &feature_steps, 40);
    unsigned most = 1 + (view->room - span) / stride;
    unsigned size = most - gen_below(gen, most);
    view->sizes[dimension] = slice.sizes[dimension] = perhaps_dynamic(gen, size);
    view->strides[dimension] = slice.steps[dimension] = perhaps_dynamic(gen, stride);
    span += (size - 1) * stride;
  }
  pick_offset(gen, &slice, 0, view->room - span + 1);
  view->rank = slice.rank;
  view->offset = slice.offsets[0];
  view->is_identity = false;
  begin_on(draft, "memref.reinterpret_cast", source);
  draft_slice(gen, draft, &slice);
  return true;
}

// Dimensions `pair` and `pair + 1` of `rank` form a group, and each other one its own.
static void draft_reassociation(Gen *gen, Draft *draft, unsigned rank, unsigned pair) {
  static const char *const groups[] = {"[]", "[[0, 1]]", "[[0, 1], [2]]", "[[0], [1, 2]]"};
  _Static_assert(MAX_RANK == 3, "the groups of each rank are listed");
  draft_attr(&gen->builder, draft, "reassociation",
             build_parsed_attr(&gen->builder, groups[(rank - 1 + pair) % COUNT_OF(groups)]));
}

static int64_t pick_divisor(Gen *gen, int64_t number) {
  int64_t divisor = gen_chance(gen, 15) ? 1 : gen_between(gen, 2, 4);
  while (number % divisor)
    divisor--;
  return divisor;
}

static void split_dimension(Gen *gen, Geometry *view, unsigned outer) {
  if (outer >= MAX_RANK - 1)
    die_internal("a generator split a dimension that a view cannot have");
  for (unsigned i = MAX_RANK - 1; i > outer; i--) {
    view->sizes[i] = view->sizes[i - 1];
    view->strides[i] = view->strides[i - 1];
  }
  Measure whole = view->sizes[outer];
  int64_t part = pick_divisor(gen, whole.actual);
  unsigned other = gen_below(gen, 2);
  view->sizes[outer + other] = measure_stated(part);
  view->sizes[outer + 1 - other] = (Measure){whole.actual / part, whole.is_stated};
  view->strides[outer] = measure_product(view->strides[outer + 1], view->sizes[outer + 1]);
}

// The verifier of a reshape takes strided<[1]> for no layout.
static bool counts_as_identity(const Geometry *view) {
  return view->is_identity || (view->rank == 1 && measure_spelled(view->strides[0]) == 1 &&
                               measure_spelled(view->offset) == 0);
}

static bool link_expand(Gen *gen, Draft *draft, GenValue source, Geometry *view) {
  if (view->rank >= MAX_RANK)
    return false;
  view->is_identity = counts_as_identity(view);
  unsigned pair = view->rank ? gen_below(gen, view->rank) : 0;
  if (pair < MAX_RANK - 1 && pair + 1 < view->rank &&
      view->sizes[pair].actual < view->sizes[pair + 1].actual)
    pair++; // a longer dimension splits in more ways
  if (view->rank)
    split_dimension(gen, view, pair);
  else
    view->sizes[0] = view->strides[0] = measure_stated(1);
  view->rank++;
  begin_on(draft, "memref.expand_shape", source);
  draft_reassociation(gen, draft, view->rank, pair);
  draft_measures(gen, draft, "static_output_shape", view->sizes, view->rank, NULL);
  return true;
}

// Returns false unless the two dimensions are contiguous and the type states the joint stride.
static bool join_dimensions(Geometry *view, unsigned outer) {
  Measure inner_size = view->sizes[outer + 1], stride = view->strides[outer + 1];
  int64_t covered = measure_product(stride, inner_size).actual;
  if (measure_spelled(inner_size) == 1)
    stride = view->strides[outer];
  else if (measure_spelled(view->sizes[outer]) != 1 && covered != view->strides[outer].actual)
    return false;
  if (!view->is_identity && !(stride.is_stated && inner_size.is_stated))
    return false;
  view->sizes[outer] = measure_product(view->sizes[outer], inner_size);
  view->strides[outer] = stride;
  for (unsigned i = outer + 2; i < view->rank && i < MAX_RANK; i++) {
    view->sizes[i - 1] = view->sizes[i];
    view->strides[i - 1] = view->strides[i];
  }
  return true;
}

static bool link_collapse(Gen *gen, Draft *draft, GenValue source, Geometry *view) {
  if (!view->rank || view->rank > MAX_RANK)
    return false;
  view->is_identity = counts_as_identity(view);
  unsigned pair = view->rank > 1 ? gen_below(gen, view->rank - 1) : 0;
  if (view->rank == 1 ? measure_spelled(view->sizes[0]) != 1 : !join_dimensions(view, pair))
    return false;
  begin_on(draft, "memref.collapse_shape", source);
  draft_reassociation(gen, draft, view->rank--, pair);
  return true;
}

static bool link_transpose(Gen *gen, Draft *draft, GenValue source, Geometry *view) {
  if (view->rank < 2)
    return false;
  Geometry before = *view;
  unsigned order[MAX_RANK], turn = gen_below(gen, view->rank);
  bool is_mirrored = !gen_chance(gen, 30);
  for (unsigned i = 0; i < view->rank; i++) {
    order[i] = (turn + (is_mirrored ? view->rank - 1 - i : i)) % view->rank;
    view->sizes[i] = before.sizes[order[i]];
    view->strides[i] = before.strides[order[i]];
  }
  view->is_identity = false;
  begin_on(draft, "memref.transpose", source);
  MlirAffineMap map = mlirAffineMapPermutationGet(gen->builder.context, view->rank, order);
  draft_attr(&gen->builder, draft, "permutation", mlirAffineMapAttrGet(map));
  return true;
}

static void restate(Gen *gen, Measure *measure) {
  measure->is_stated = measure->actual != VIEW_UNKNOWN && !gen_chance(gen, 40);
}

static bool is_row_major(const Geometry *view) {
  Geometry identity = *view;
  geometry_make_identity(&identity);
  bool agrees = view->offset.actual == 0;
  for (unsigned i = 0; i < view->rank; i++)
    agrees &= view->strides[i].actual == identity.strides[i].actual;
  return agrees;
}

GenValue gen_view_unranked(Gen *gen, GenValue buffer) {
  MlirType type = mlirUnrankedMemRefTypeGet(buffer.type->element->mlir,
                                            mlirMemRefTypeGetMemorySpace(buffer.type->mlir));
  return build_unary(&gen->builder, "memref.cast", buffer, build_other_type(&gen->builder, type));
}

static bool link_cast(Gen *gen, Draft *draft, GenValue source, Geometry *view) {
  view->is_identity = is_row_major(view) && !gen_chance(gen, 40);
  restate(gen, &view->offset);
  for (unsigned i = 0; i < view->rank; i++) {
    restate(gen, &view->sizes[i]);
    restate(gen, &view->strides[i]);
  }
  if (gen_uses(gen, &feature_unranked, 50))
    source = gen_view_unranked(gen, source);
  begin_on(draft, "memref.cast", source);
  return true;
}

static bool link_space_cast(Gen *gen, Draft *draft, GenValue source, Geometry *view) {
  (void)gen;
  view->space = !view->space;
  begin_on(draft, "memref.memory_space_cast", source);
  return true;
}

void gen_view_draft_alignment(Gen *gen, Draft *draft, GenValue buffer, unsigned alignment) {
  begin_on(draft, "memref.assume_alignment", buffer);
  draft_attr(&gen->builder, draft, "alignment",
             build_number_attr(&gen->builder, gen->builder.i32, alignment));
}

// Both the base and the first element have the alignment.
static bool link_alignment(Gen *gen, Draft *draft, GenValue source, Geometry *view) {
  unsigned alignment = view->offset.actual == VIEW_UNKNOWN ? 1 : view->alignment;
  while (alignment > 1 && (view->offset.actual % alignment || gen_chance(gen, 30)))
    alignment /= 2;
  gen_view_draft_alignment(gen, draft, source, alignment);
  return true;
}

typedef struct {
  Feature feature;
  Link *link;
} LinkRow;

static const LinkRow links[] = {
    {{"subviews", "memref.subview", 75, 6, NULL}, link_subview},
    {{"assumed-alignment", "memref.assume_alignment", 45, 2, NULL}, link_alignment},
    {{"casts", "memref.cast, to and from dynamic types", 45, 3, NULL}, link_cast},
    {{"reinterpret-casts", "memref.reinterpret_cast", 30, 3, NULL}, link_reinterpret},
    {{"expansions", "memref.expand_shape", 60, 6, NULL}, link_expand},
    {{"collapses", "memref.collapse_shape", 45, 4, NULL}, link_collapse},
    {{"transposes", "memref.transpose", 30, 3, NULL}, link_transpose},
    {{"memory-spaces", "memref.memory_space_cast", 12, 2, NULL}, link_space_cast},
};

// Null when the program has no kind of view.
static Link *pick_link(Gen *gen) {
  unsigned total = 0;
  for (size_t i = 0; i < COUNT_OF(links); i++)
    total += gen_has(gen, &links[i].feature) ? links[i].feature.weight : 0;
  unsigned ticket = total ? gen_below(gen, total) : 0;
  for (size_t i = 0; i < COUNT_OF(links); i++) {
    unsigned weight = gen_has(gen, &links[i].feature) ? links[i].feature.weight : 0;
    if (ticket < weight)
      return links[i].link;
    ticket -= weight;
  }
  return NULL;
}

// Null when no op was found that applies.
static const GenSlot *extend_chain(Gen *gen, const GenSlot *source) {
  for (unsigned i = 0; i < LINK_ATTEMPTS; i++) {
    Geometry view = geometry_of(source);
    Link *link = pick_link(gen);
    Draft draft;
    if (!link || view.is_mapped || !link(gen, &draft, source->address, &view))
      continue;
    if (view.is_identity)
      geometry_make_identity(&view);
    return geometry_finish_view(gen, &draft, &view);
  }
  return NULL;
}

static bool is_view_or_array(const Gen *gen, const GenSlot *slot, const void *context) {
  (void)context;
  return (slot->origin == ORIGIN_ALIAS || slot->cell_count > 1) && gen_is_initialized(gen, slot);
}

const GenSlot *gen_view_pick(Gen *gen) {
  const GenSlot *slot = gen_chance(gen, 12) ? NULL : gen_pick_slot(gen, is_view_or_array, NULL);
  return slot ? slot : gen_ready_slot(gen, NULL);
}

// Only the chain's last view stays in scope, unless a choice keeps the others as its siblings.
static bool emit_chain(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *view = gen_view_pick(gen);
  GenSlot *before = gen->scope.slots;
  for (int left = gen_between(gen, 1, MAX_LINKS); view && left > 0; left--)
    view = extend_chain(gen, view);
  if (gen->scope.slots == before)
    return false;
  if (!gen_chance(gen, 30))
    gen->scope.slots->next = before;
  return true;
}
const Feature statement_view_chain = {.weight = 12, .emit = emit_chain};

GenValue gen_view_allocate(Gen *gen, const char *op_name, const GenType *layout,
                           unsigned alignment) {
  Builder *builder = &gen->builder;
  Draft draft;
  draft_begin(&draft, op_name);
  draft_segments(builder, &draft, 2, (int32_t[]){0, 0});
  if (alignment)
    draft_attr(builder, &draft, "alignment", build_number_attr(builder, builder->i64, alignment));
  return draft_finish_value(builder, &draft, layout);
}

static bool is_byte_buffer(const Gen *gen, const GenSlot *slot, const void *layout) {
  return slot->layout == layout && geometry_of(slot).alignment >= BYTE_BUFFER_SIZE &&
         gen_is_initialized(gen, slot);
}

static const GenSlot *pick_byte_buffer(Gen *gen) {
  const GenType *layout = build_buffer_type(&gen->builder, build_integer_type(&gen->builder, 8),
                                            (GenShape){.rank = 1, .extents = {BYTE_BUFFER_SIZE}});
  GenSlot *bytes = gen_pick_slot(gen, is_byte_buffer, layout);
  if (bytes)
    return bytes;
  GenValue address = gen_view_allocate(gen, "memref.alloca", layout, BYTE_BUFFER_SIZE);
  bytes = gen_adopt_slot(gen, address, layout, ORIGIN_LOCAL);
  gen_initialize(gen, bytes);
  return bytes;
}

// Of integers only: a float's bits may be an open NaN payload, which must not reach a branch.
static bool emit_byte_view(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *bytes = pick_byte_buffer(gen);
  unsigned width = 1U << gen_below(gen, 4), cells = BYTE_BUFFER_SIZE / width;
  unsigned skipped = gen_below(gen, cells), left = cells - skipped;
  Geometry view = {.element = build_integer_type(&gen->builder, 8 * width),
                   .rank = gen_below(gen, MAX_RANK),
                   .root = geometry_of(bytes).root,
                   .room = 1,
                   .alignment = width};
  Draft draft;
  begin_on(&draft, "memref.view", bytes->address);
  draft_operand(&draft, gen_constant(gen, gen->builder.index, (int64_t)skipped * width));
  for (unsigned i = 0; i < view.rank; i++) {
    unsigned size = left - gen_below(gen, left);
    view.sizes[i] = perhaps_dynamic(gen, size);
    if (!view.sizes[i].is_stated)
      draft_operand(&draft, gen_constant(gen, gen->builder.index, size));
    view.room *= size;
    left /= size;
  }
  geometry_make_identity(&view);
  geometry_finish_view(gen, &draft, &view);
  return true;
}
static const Feature feature_byte_views = {
    "byte-views", "memref.view of one byte buffer at several types", 20, 6, emit_byte_view};

const Feature *const view_chain_features[] = {
    &links[0].feature, &links[1].feature,      &links[2].feature,
    &links[3].feature, &links[4].feature,      &links[5].feature,
    &links[6].feature, &links[7].feature,      &feature_dynamic,
    &feature_steps,    &feature_rank_reducing, &feature_reversed,
    &feature_unranked, &feature_byte_views,    NULL};
