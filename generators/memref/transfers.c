#include "generators/memref/transfers.h"

#include <mlir-c/AffineMap.h>

static const Feature feature_whole = {.name = "whole-transfers",
                                      .summary = "arrays read and written whole, as vectors",
                                      .percent = 5};
static const Feature feature_sliced = {
    .name = "sliced-accesses", .summary = "accesses through a subview of their own", .percent = 5};
const Feature *const transfer_features[] = {&feature_whole, &feature_sliced, NULL};

// A buffer or a box within one, and a cell of that.
typedef struct {
  GenValue address;
  GenShape shape;
  int64_t subscripts[MAX_RANK];
} Reach;

// Narrows the reach to a box that holds the cell. `strides` are the whole buffer's.
static void slice(Gen *gen, Reach *reach, const int64_t *strides, int64_t *offset) {
  Builder *builder = &gen->builder;
  GenShape *shape = &reach->shape;
  int64_t offsets[MAX_RANK];
  for (unsigned i = 0; i < shape->rank; i++) {
    int64_t after = shape->extents[i] - reach->subscripts[i];
    offsets[i] = gen_below(gen, (unsigned)reach->subscripts[i] + 1);
    reach->subscripts[i] -= offsets[i];
    shape->extents[i] = reach->subscripts[i] + 1 + gen_below(gen, (unsigned)after);
    *offset += offsets[i] * strides[i];
  }
  Draft draft;
  draft_begin(&draft, "memref.subview");
  draft_operand(&draft, reach->address);
  draft_numbers(builder, &draft, "static_offsets", shape->rank, offsets);
  draft_numbers(builder, &draft, "static_sizes", shape->rank, shape->extents);
  draft_numbers(builder, &draft, "static_strides", shape->rank, (int64_t[MAX_RANK]){1, 1, 1});
  draft_segments(builder, &draft, 4, (int32_t[]){1, 0, 0, 0});
  const GenType *box = build_buffer_type(builder, reach->address.type->element, *shape);
  MlirAttribute layout = mlirStridedLayoutAttrGet(builder->context, *offset, shape->rank, strides);
  reach->address = draft_finish_value(
      builder, &draft, build_mapped_type(builder, box, layout, mlirAttributeGetNull()));
}

static bool is_array(const GenSlot *slot) {
  return slot->layout->shape.rank && gen_buffer_is_plain(slot->layout);
}

static Reach reach_cell(Gen *gen, const GenSlot *slot, unsigned cell, bool is_sliced) {
  Reach reach = {slot->address, slot->layout->shape, {0}};
  int64_t strides[MAX_RANK] = {0}, stride = 1, offset = 0;
  for (unsigned i = reach.shape.rank; i-- > 0; stride *= reach.shape.extents[i]) {
    reach.subscripts[i] = gen_buffer_subscript(slot->layout, cell, i);
    strides[i] = stride;
  }
  for (int left = is_sliced ? 1 + gen_chance(gen, 25) : 0; left > 0; left--)
    slice(gen, &reach, strides, &offset);
  return reach;
}

static GenValues place_at(Gen *gen, const Reach *reach, const int64_t *subscripts) {
  GenValues place = {1, {reach->address}};
  for (unsigned i = 0; i < reach->shape.rank; i++)
    build_push_value(&place, gen_constant(gen, gen->builder.index, subscripts[i]));
  return place;
}

static const GenType *vector_type(Gen *gen, const Reach *reach) {
  MlirType lane = reach->address.type->element->mlir;
  return build_other_type(&gen->builder,
                          mlirVectorTypeGet(reach->shape.rank, reach->shape.extents, lane));
}

// Writes the vector if there is one, and otherwise reads.
static GenValue transfer(Gen *gen, const Reach *reach, GenValue written) {
  static const char *const in_bounds[MAX_RANK] = {"[true]", "[true, true]", "[true, true, true]"};
  Builder *builder = &gen->builder;
  int32_t rank = (int32_t)reach->shape.rank;
  GenValues place = place_at(gen, reach, (int64_t[MAX_RANK]){0});
  Draft draft;
  draft_begin(&draft, written.type ? "vector.transfer_write" : "vector.transfer_read");
  if (written.type)
    draft_operand(&draft, written);
  draft_operands(&draft, &place);
  if (!written.type)
    draft_operand(&draft, gen_constant(gen, reach->address.type->element, 0));
  draft_segments(builder, &draft, 4,
                 written.type ? (int32_t[]){1, 1, rank, 0} : (int32_t[]){1, rank, 1, 0});
  draft_attr(builder, &draft, "permutation_map",
             mlirAffineMapAttrGet(mlirAffineMapMultiDimIdentityGet(builder->context, rank)));
  draft_attr(builder, &draft, "in_bounds",
             build_parsed_attr(builder, in_bounds[(unsigned)(rank - 1) % MAX_RANK]));
  draft.results = (GenTypes){!written.type, {vector_type(gen, reach)}};
  return build_results(draft_finish(builder, &draft), &draft.results).items[0];
}

// Inserts the lane if there is one, and otherwise extracts.
static GenValue access_lane(Gen *gen, const Reach *reach, GenValue lane) {
  GenValue whole = transfer(gen, reach, (GenValue){0});
  Draft draft;
  draft_begin(&draft, lane.type ? "vector.insert" : "vector.extract");
  if (lane.type)
    draft_operand(&draft, lane);
  draft_operand(&draft, whole);
  draft_numbers(&gen->builder, &draft, "static_position", reach->shape.rank, reach->subscripts);
  return draft_finish_value(&gen->builder, &draft,
                            lane.type ? whole.type : reach->address.type->element);
}

// One access of another kind keeps the buffer in memory, so those are rare.
static bool goes_whole(Gen *gen, const GenSlot *slot) {
  return is_array(slot) && gen_buffer_takes_vectors(slot->layout) &&
         gen_uses(gen, &feature_whole, 98);
}

// Stores the value if there is one, and otherwise loads.
static GenValue access_cell(Gen *gen, const GenSlot *slot, unsigned cell, GenValue value) {
  bool is_whole = goes_whole(gen, slot);
  bool is_sliced = is_array(slot) && gen_uses(gen, &feature_sliced, 40);
  if (!is_whole && !is_sliced && !value.type)
    return gen_buffer_load(gen, slot, cell);
  if (!is_whole && !is_sliced) {
    gen_buffer_store(gen, slot, cell, value);
    return value;
  }
  Reach reach = reach_cell(gen, slot, cell, is_sliced);
  if (is_whole) {
    GenValue result = access_lane(gen, &reach, value);
    return value.type ? transfer(gen, &reach, result) : result;
  }
  GenValues place = place_at(gen, &reach, reach.subscripts);
  if (!value.type)
    return gen_buffer_load_at(gen, &place);
  gen_buffer_store_at(gen, &place, value);
  return value;
}

GenValue gen_transfer_load(Gen *gen, const GenSlot *slot, unsigned cell) {
  return access_cell(gen, slot, cell, (GenValue){0});
}

void gen_transfer_store(Gen *gen, const GenSlot *slot, unsigned cell, GenValue value) {
  access_cell(gen, slot, cell, value);
}

bool gen_transfer_fill(Gen *gen, GenSlot *slot) {
  if (!goes_whole(gen, slot) || slot->written)
    return false;
  Reach reach = reach_cell(gen, slot, 0, false);
  GenValue lanes =
      gen_fresh(gen, build_vector_type(&gen->builder, slot->layout->element, slot->cell_count));
  if (reach.shape.rank > 1)
    lanes = build_unary(&gen->builder, "vector.shape_cast", lanes, vector_type(gen, &reach));
  transfer(gen, &reach, lanes);
  return true;
}
