#include "generators/memref/heap.h"

#include "generators/core/arithmetic.h"

static const Feature feature_returned_arguments = {
    .name = "returned-arguments",
    .summary = "functions that return a buffer they were given",
    .percent = 40};

GenValue gen_heap_lasting_buffer(Gen *gen, const GenType *layout) {
  GenSlot *slot =
      gen_describe_slot(gen, gen_buffer_allocate_on_heap(gen, layout), layout, ORIGIN_LOCAL);
  gen_initialize(gen, slot);
  return slot->address;
}

// A copy of the buffer, with the value in one cell.
static GenValue changed_copy(Gen *gen, GenValue buffer, GenValue value) {
  const GenSlot *copy = gen_describe_slot(gen, gen_buffer_allocate_on_heap(gen, buffer.type),
                                          buffer.type, ORIGIN_LOCAL);
  gen_buffer_copy(gen, buffer, copy->address);
  gen_buffer_store(gen, copy, gen_below(gen, copy->cell_count), value);
  return copy->address;
}

static bool emit_returned_buffers(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *given = gen->frame.is_isolated ? NULL : gen_ready_slot(gen, NULL);
  if (!given || !gen_buffer_is_plain(given->layout))
    return false;
  GenValues arguments = {2, {given->address, gen_fresh(gen, given->layout->element)}};
  GenTypes types = {0};
  for (int left = gen_between(gen, 1, 3); left > 0; left--)
    build_push_type(&types, arguments.items[gen_chance(gen, 25)].type);
  GenCallee callee = gen_open_function(gen, "make", &arguments, &types);
  const GenValue *parameters = callee.nest.arguments.items;
  GenValues returned = {0};
  bool is_given[MAX_LIST] = {0};
  for (unsigned i = 0; i < types.count; i++) {
    bool is_buffer = types.items[i] == given->layout;
    is_given[i] = !is_buffer || gen_uses(gen, &feature_returned_arguments, 50);
    build_push_value(&returned, is_given[i] ? parameters[!is_buffer]
                                            : changed_copy(gen, parameters[0], parameters[1]));
  }
  gen_close_function(gen, &callee, &returned);
  GenValues results = gen_call(gen, callee.name, &arguments, &types);
  for (unsigned i = 0; i < results.count; i++) {
    if (results.items[i].type != given->layout) {
      gen_observe(gen, results.items[i]);
      continue;
    }
    GenSlot *slot = gen_adopt_slot(gen, results.items[i], given->layout,
                                   is_given[i] ? ORIGIN_ALIAS : ORIGIN_LOCAL);
    gen_mark_written(gen, slot, gen_all_cells(slot));
  }
  return true;
}

// No slot, so that the width reaches no other statement.
static bool emit_wide_buffer(Gen *gen, unsigned budget) {
  (void)budget;
  const GenType *wide = build_integer_type(&gen->builder, 128);
  const GenType *layout =
      build_buffer_type(&gen->builder, wide, (GenShape){.rank = 1, .extents = {2}});
  const GenSlot *slot =
      gen_describe_slot(gen, gen_buffer_allocate_on_heap(gen, layout), layout, ORIGIN_LOCAL);
  for (unsigned cell = 0; cell < slot->cell_count; cell++)
    gen_buffer_store(gen, slot, cell, gen_arithmetic(gen, wide));
  GenValues place = {2, {slot->address, gen_bounded(gen, gen->builder.index, slot->cell_count)}};
  gen_observe(gen, gen_to_word(gen, gen_buffer_load_at(gen, &place)));
  return true;
}

static const Feature feature_returned = {"returned-buffers", "functions that return buffers", 3, 5,
                                         emit_returned_buffers};
static const Feature feature_wide = {"wide-buffers", "heap buffers of 128-bit integers", 1, 4,
                                     emit_wide_buffer};
const Feature *const heap_features[] = {&feature_fresh_buffers, &feature_returned,
                                        &feature_returned_arguments, &feature_wide, NULL};
