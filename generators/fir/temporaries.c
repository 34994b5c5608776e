// Arrays as flang makes them for expressions and BLOCK constructs, and loops over arrays.
#include "generators/core/standard.h"
#include "generators/fir/features.h"

enum { MAX_LENGTH = 4 };

// A number from MAX_LENGTH on. GenScope.model lists those in scope.
typedef struct Extent {
  GenValue value;
  const struct Extent *next;
} Extent;

static const Feature feature_dynamic = {
    .name = "dynamic-extents", .summary = "temporaries whose length is a value", .percent = 60};

static GenValue pick_extent(Gen *gen) {
  const Extent *known = gen->scope.model;
  if (known && gen_chance(gen, 60))
    return (known->next && gen_chance(gen, 30) ? known->next : known)->value;
  const GenType *index = gen->builder.index;
  Extent *extent = ARENA_NEW(&gen->arena, Extent, 1);
  GenValue more = gen_bounded(gen, index, 3);
  *extent = (Extent){gen_add(gen, more, gen_constant(gen, index, MAX_LENGTH)), known};
  gen->scope.model = extent;
  return extent->value;
}

static const Entity *pick_vector(Gen *gen) {
  GenShape shape = {.rank = 1, .extents = {gen_between(gen, 1, MAX_LENGTH)}};
  return entity_array(gen, entity_scalar(gen, gen_pick_type(gen)), shape);
}

// Statements whose slots die with them. The first of those is at `address`, if there is one.
static void emit_lifetime(Gen *gen, GenValue address, const Entity *entity, unsigned budget) {
  GenSlot *outer = gen->scope.slots;
  gen->frame.lifetime++;
  if (address.type)
    gen_initialize(gen, gen_adopt_slot(gen, address, &entity->layout, ORIGIN_LOCAL));
  gen_statements(gen, budget);
  gen_drain_slots(gen, outer);
  gen->scope.slots = outer;
  gen->frame.lifetime--;
}

static void free_memory(Gen *gen, void *heap) {
  build_plain(&gen->builder, "fir.freemem", &(GenValues){1, {*(GenValue *)heap}});
}

static bool emit_temporary(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget, 1))
    return false;
  Builder *builder = &gen->builder;
  const Entity *entity = pick_vector(gen);
  const GenType *type = entity->stored;
  Draft draft;
  draft_begin(&draft, "fir.allocmem");
  if (gen_uses(gen, &feature_dynamic, 60)) {
    type = fir_spell_type(gen, "!fir.array<?x", entity->parts[0]->stored, ">");
    draft_operand(&draft, pick_extent(gen));
  }
  draft_attr(builder, &draft, "in_type", mlirTypeAttrGet(type->mlir));
  draft_segments(builder, &draft, 2, (int32_t[]){0, (int32_t)draft.operand_count});
  GenValue heap = draft_finish_value(builder, &draft, fir_spell_type(gen, "!fir.heap<", type, ">"));
  emit_lifetime(gen, gen_fir_convert(gen, heap, fir_reference_type(gen, entity)), entity,
                gen_share(gen, budget / 4));
  if (gen_chance(gen, 10))
    gen_guarded(gen, gen_condition(gen), free_memory, &heap);
  else
    free_memory(gen, &heap);
  return true;
}

static bool emit_stack_marks(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget, 1))
    return false;
  Draft draft;
  draft_begin(&draft, "llvm.intr.stacksave");
  GenValue mark =
      draft_finish_value(&gen->builder, &draft, fir_spell_type(gen, "!llvm.ptr", NULL, ""));
  emit_lifetime(gen, (GenValue){0}, NULL, 4 + gen_share(gen, budget / 2));
  build_plain(&gen->builder, "llvm.intr.stackrestore", &(GenValues){1, {mark}});
  return true;
}

static bool is_vector(const Gen *gen, const GenSlot *slot, const void *context) {
  (void)context;
  const Entity *entity = entity_of(slot->layout);
  return entity->kind == ENTITY_ARRAY && slot->layout->shape.rank == 1 &&
         entity->parts[0]->stored == entity->parts[0]->value && entity->parts[0]->value &&
         gen_is_initialized(gen, slot);
}

static const GenSlot *pick_vector_slot(Gen *gen) {
  const GenSlot *slot = gen_pick_slot(gen, is_vector, NULL);
  return slot ? slot : gen_ready_slot(gen, &pick_vector(gen)->layout);
}

static GenValue element_address(Gen *gen, const GenSlot *slot, GenValue shape, GenValue subscript) {
  Draft draft;
  draft_begin(&draft, "fir.array_coor");
  draft_operands(&draft, &(GenValues){3, {slot->address, shape, subscript}});
  draft_segments(&gen->builder, &draft, 5, (int32_t[]){1, 1, 0, 1, 0});
  return draft_finish_value(&gen->builder, &draft,
                            fir_reference_type(gen, entity_of(slot->layout)->parts[0]));
}

// DO i = 1, n: A(i) = A(i) + B(j), where j is i, or a constant that a pass may hoist the load of.
static bool emit_array_loop(Gen *gen, unsigned budget) {
  if (!gen_can_nest(gen, budget, MAX_LENGTH))
    return false;
  const GenType *index = gen->builder.index;
  const GenSlot *target = pick_vector_slot(gen), *source = pick_vector_slot(gen);
  GenValue shapes[] = {gen_fir_shape(gen, &target->layout->shape, 1),
                       gen_fir_shape(gen, &source->layout->shape, 1)};
  unsigned length =
      target->cell_count < source->cell_count ? target->cell_count : source->cell_count;
  Draft draft;
  draft_begin(&draft, "fir.do_loop");
  draft_operand(&draft, gen_constant(gen, index, 1));
  draft_operand(&draft, gen_chance(gen, 25) ? gen_bounded(gen, index, length + 1)
                                            : gen_constant(gen, index, length));
  draft_operand(&draft, gen_constant(gen, index, 1 + gen_chance(gen, 20)));
  draft_segments(&gen->builder, &draft, 5, (int32_t[]){1, 1, 1, 0, 0});
  GenLoop loop = gen_open_bare_loop(gen, &draft, "fir.result", index, &(GenValues){0}, length);
  GenValue subscript =
      gen_chance(gen, 40) ? gen_constant(gen, index, 1 + gen_below(gen, length)) : loop.counter;
  const Entity *element = entity_of(target->layout)->parts[0];
  GenValue addend = gen_fir_load_at(gen, element_address(gen, source, shapes[1], subscript),
                                    entity_of(source->layout)->parts[0]);
  GenValue address = element_address(gen, target, shapes[0], loop.counter);
  GenValue old = gen_fir_load_at(gen, address, element);
  gen_fir_store_at(gen, address, element, gen_add(gen, old, gen_convert(gen, addend, old.type)));
  gen_close_loop(gen, &loop);
  return true;
}

// Only on request, as `heap` is.
static const Feature feature_temporaries = {
    "temporaries", "arrays from fir.allocmem, freed on every path or on some", 0, 12,
    emit_temporary};
static const Feature feature_marks = {
    "stack-marks", "statements between stacksave and stackrestore", 4, 6, emit_stack_marks};
static const Feature feature_array_loops = {"array-loops", "fir.do_loop over arrays", 8, 8,
                                            emit_array_loop};
const Feature *const fir_temporary_features[] = {&feature_temporaries, &feature_dynamic,
                                                 &feature_marks, &feature_array_loops, NULL};
