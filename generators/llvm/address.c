#include "generators/llvm/address.h"

#include "support/shim_llvm.h"

#include <mlir-c/Dialect/LLVM.h>

enum { MAX_INDICES = 8, DYNAMIC_INDEX = INT32_MIN, POINTER_BYTES = 8 };

static const Feature feature_foreign_geps = {
    .name = "foreign-geps", .summary = "GEPs over bytes and unrelated types", .percent = 35};
static const Feature feature_dynamic_geps = {
    .name = "dynamic-geps", .summary = "GEP indices that are operands", .percent = 12};
static const Feature feature_casts = {
    .name = "pointer-casts",
    .summary = "bitcast, addrspacecast, zero GEPs, launder and strip on addresses",
    .percent = 25};
static const Feature feature_detours = {
    .name = "detours", .summary = "addresses made from that of another byte", .percent = 25};
static const Feature feature_hidden = {
    .name = "hidden-addresses",
    .summary = "addresses that pass through memory, integers, selects and blocks",
    .percent = 15};
const Feature llvm_feature_known_alignments = {
    .name = "known-alignments", .summary = "accesses that claim all that is known", .percent = 12};
const Feature llvm_feature_volatile = {
    .name = "volatile", .summary = "volatile accesses and intrinsics", .percent = 12};
static const Feature feature_atomic = {
    .name = "atomic", .summary = "atomic loads and stores", .percent = 15};

const Feature llvm_feature_odd_counts = {
    .name = "odd-counts",
    .summary = "lengths, GEP operands and alloca counts of 8, 16 or 128 bits",
    .percent = 10};

const Feature *const llvm_address_features[] = {
    &feature_foreign_geps,  &feature_dynamic_geps, &feature_casts,
    &feature_detours,       &feature_hidden,       &llvm_feature_known_alignments,
    &llvm_feature_volatile, &feature_atomic,       NULL};

typedef struct {
  const GenType *element;
  int32_t indices[MAX_INDICES];
  unsigned count;
  GenValues operands; // one for each dynamic index
  bool in_bounds;
} Gep;

static GenValue finish_gep(Gen *gen, GenValue base, const Gep *gep) {
  Builder *builder = &gen->builder;
  Draft draft;
  draft_begin(&draft, "llvm.getelementptr");
  draft_operand(&draft, base);
  draft_operands(&draft, &gep->operands);
  draft_attr(builder, &draft, "elem_type", mlirTypeAttrGet(gep->element->mlir));
  draft_attr(builder, &draft, "rawConstantIndices",
             build_i32_array_attr(builder, gep->count, gep->indices));
  GenValue result = draft_finish_value(builder, &draft, base.type);
  if (gep->in_bounds && gen_chance(gen, 50))
    shim_llvm_set_gep_flags(mlirOpResultGetOwner(result.mlir), SHIM_GEP_INBOUNDS | SHIM_GEP_NUSW);
  return result;
}

GenValue llvm_byte_offset(Gen *gen, GenValue base, int offset) {
  Gep gep = {build_integer_type(&gen->builder, 8), {offset}, 1, .in_bounds = true};
  return offset ? finish_gep(gen, base, &gep) : base;
}

GenValue llvm_step(Gen *gen, GenValue base, const GenType *type, int count) {
  return finish_gep(gen, base, &(Gep){.element = type, .indices = {count}, .count = 1});
}

GenValue llvm_element_address(Gen *gen, GenValue base, const LlvmType *array, GenValue index) {
  return finish_gep(gen, base, &(Gep){array->value, {0, DYNAMIC_INDEX}, 2, {1, {index}}, true});
}

const GenType *llvm_pick_count_type(Gen *gen) {
  static const unsigned odd_widths[] = {8, 16, 128, 128};
  if (gen_uses(gen, &llvm_feature_odd_counts, 50))
    return build_integer_type(&gen->builder, odd_widths[gen_below(gen, COUNT_OF(odd_widths))]);
  return gen_chance(gen, 50) ? gen->builder.i32 : gen->builder.i64;
}

static void add_index(Gen *gen, Gep *gep, int index, bool may_be_dynamic) {
  if (may_be_dynamic && gen_uses(gen, &feature_dynamic_geps, 12)) {
    const GenType *type = llvm_pick_count_type(gen);
    GenValue operand = gen_constant(gen, type, index);
    if (gen_chance(gen, 50))
      operand = gen_add(gen, operand, gen_bounded(gen, type, 1));
    build_push_value(&gep->operands, operand);
    index = DYNAMIC_INDEX;
  }
  gep->indices[gep->count++] = index;
}

// From the slot's byte `from` to its byte `to`, as if an array of `type` began at the former.
static GenValue step_over(Gen *gen, GenValue base, const LlvmType *type, int from, int to) {
  int stride = (int)type->stride;
  int rest = ((to - from) % stride + stride) % stride;
  Gep gep = {.element = type->value, .in_bounds = to >= rest};
  add_index(gen, &gep, (to - from - rest) / stride, true);
  while (type->member_count && !gen_chance(gen, rest ? 0 : 20)) {
    if (gep.count > 1 && gep.in_bounds && gen_chance(gen, 50)) {
      base = finish_gep(gen, base, &gep);
      gep = (Gep){type->value, {0}, 1, .in_bounds = true};
    }
    unsigned member = llvm_member_at(type, (unsigned)rest);
    add_index(gen, &gep, (int)member, type->is_array);
    rest -= (int)type->offsets[member];
    type = type->members[member];
  }
  base = finish_gep(gen, base, &gep);
  Gep bytes = {build_integer_type(&gen->builder, 8), {rest}, 1, .in_bounds = gep.in_bounds};
  return rest ? finish_gep(gen, base, &bytes) : base;
}

// Only lanes that lie as an array's elements would have addresses.
static GenValue step_into_vector(Gen *gen, GenValue base, int distance) {
  Builder *builder = &gen->builder;
  int lane_size = (int)llvm_align_at(1U << gen_below(gen, 3), (unsigned)distance);
  const GenType *vector = build_vector_type(builder, build_integer_type(builder, 8 * lane_size), 4);
  return finish_gep(gen, base, &(Gep){vector, {0, distance / lane_size}, 2, .in_bounds = true});
}

static GenValue step_foreign(Gen *gen, GenValue base, int from, int to) {
  enum { BYTES, LEAF = 3, LAYOUT, SHORT_ARRAY, LANE, FORMS };
  unsigned form = gen_below(gen, FORMS);
  if (form == LANE)
    return gen_chance(gen, 30) ? step_into_vector(gen, base, to - from)
                               : llvm_byte_offset(gen, base, to - from);
  if (form < LEAF)
    return llvm_byte_offset(gen, base, to - from);
  if (form == LAYOUT)
    return step_over(gen, base, llvm_layout(gen_pick_layout(gen))->type, from, to);
  const LlvmType *leaf = llvm_pick_leaf_type(gen);
  int stride = (int)leaf->stride;
  if (form == LEAF || (to - from) % stride)
    return step_over(gen, base, leaf, from, to);
  // An index may leave its array, so long as it stays in the slot.
  const LlvmType *array = llvm_array_type(gen, leaf, gen_below(gen, 2));
  return finish_gep(gen, base,
                    &(Gep){array->value, {0, (to - from) / stride}, 2, .in_bounds = true});
}

static GenValue step(Gen *gen, GenValue base, const LlvmType *type, unsigned from, unsigned to) {
  if (from == to && (type->cell || from || gen_chance(gen, 30)))
    return base;
  if (from || gen_uses(gen, &feature_foreign_geps, 50))
    return step_foreign(gen, base, (int)from, (int)to);
  return step_over(gen, base, type, 0, (int)to);
}

static GenValue cast(Gen *gen, GenValue pointer) {
  enum { ZERO_GEP, BITCAST = 3, SPACE = 5, LAUNDER = 7, STRIP, FORMS };
  Builder *builder = &gen->builder;
  unsigned form = gen_below(gen, FORMS);
  if (form < BITCAST)
    return step_over(gen, pointer, llvm_layout(gen_pick_layout(gen))->type, 0, 0);
  if (form < SPACE)
    return build_unary(builder, "llvm.bitcast", pointer, pointer.type);
  if (form < LAUNDER)
    return build_unary(
        builder, "llvm.addrspacecast", pointer,
        llvm_pointer_type(gen, !mlirLLVMPointerTypeGetAddressSpace(pointer.type->mlir)));
  return build_unary(builder,
                     form == LAUNDER ? "llvm.intr.launder.invariant.group"
                                     : "llvm.intr.strip.invariant.group",
                     pointer, pointer.type);
}

// The holder is cleared, so that no dangling address is left to compare.
static GenValue through_global(Gen *gen, GenValue pointer) {
  const LlvmType *type = llvm_leaf_type(gen, pointer.type);
  LlvmPointer holder = {llvm_private_word(gen, "holder"), POINTER_BYTES, true};
  llvm_store(gen, holder, type, pointer);
  GenValue loaded = llvm_load(gen, holder, type);
  llvm_store(gen, holder, type, llvm_nullary(gen, "llvm.mlir.zero", pointer.type));
  return loaded;
}

static GenValue through_block(Gen *gen, GenValue pointer) {
  Builder *builder = &gen->builder;
  GenValues arguments;
  MlirBlock next = build_block(builder, &(GenTypes){1, {pointer.type}}, &arguments);
  mlirRegionInsertOwnedBlockAfter(mlirBlockGetParentRegion(builder->block), builder->block, next);
  Draft draft;
  draft_begin(&draft, "llvm.br");
  draft_successor(&draft, next, &(GenValues){1, {pointer}});
  draft_finish(builder, &draft);
  builder->block = next;
  return arguments.items[0];
}

static GenValue hide(Gen *gen, GenValue pointer) {
  enum { SLOT, GLOBAL = 2, INTEGER = 4, SELECT, BLOCK, FORMS };
  Builder *builder = &gen->builder;
  unsigned form = gen_below(gen, FORMS);
  if (form < GLOBAL)
    return gen->profile->load(gen, gen_hidden_slot(gen, pointer), 0);
  if (form < INTEGER)
    return through_global(gen, pointer);
  if (form == INTEGER)
    return build_unary(builder, "llvm.inttoptr",
                       build_unary(builder, "llvm.ptrtoint", pointer, builder->i64), pointer.type);
  if (form == SELECT)
    return gen_select(gen, gen_condition(gen), pointer, pointer);
  return through_block(gen, pointer);
}

static GenValue disguise(Gen *gen, GenValue pointer, unsigned percent) {
  for (unsigned i = 0; i < 3 && gen_uses(gen, &feature_casts, percent); i++)
    pointer = cast(gen, pointer);
  return gen_uses(gen, &feature_hidden, percent) ? hide(gen, pointer) : pointer;
}

LlvmPointer llvm_address(Gen *gen, const GenSlot *slot, unsigned offset) {
  const LlvmLayout *layout = llvm_layout(slot->layout);
  const LlvmType *type = layout->type;
  LlvmPointer pointer = {slot->address, llvm_align_at(layout->align, offset), layout->is_plain};
  if (layout->is_plain)
    return pointer;
  unsigned from = 0;
  if (gen_uses(gen, &feature_detours, type->cell ? 4 : 15)) {
    from = gen_chance(gen, 30) ? gen_below(gen, type->size + 1) : llvm_pick_part(gen, type).offset;
    pointer.value = disguise(gen, step(gen, pointer.value, type, 0, from), 40);
  } else if (offset) {
    pointer.value = disguise(gen, pointer.value, 3);
  }
  pointer.value = disguise(gen, step(gen, pointer.value, type, from, offset), 10);
  return pointer;
}

LlvmPointer llvm_wild_address(Gen *gen, const GenSlot *slot) {
  static const int far[] = {1, 8, -LLVM_MAX_BYTES - 1, 1 << 27};
  const LlvmType *type = llvm_layout(slot->layout)->type;
  if (!gen_chance(gen, 35))
    return llvm_address(gen, slot,
                        gen_chance(gen, 20) ? type->size : llvm_pick_part(gen, type).offset);
  LlvmPart part = llvm_pick_part(gen, type);
  GenValue base = llvm_address(gen, slot, part.offset).value;
  int distance = (int)part.type->size + far[gen_below(gen, COUNT_OF(far))];
  return (LlvmPointer){.value = llvm_byte_offset(gen, base, distance), .align = 1};
}

bool llvm_can_be_atomic(LlvmPointer pointer, const LlvmType *type) {
  return !pointer.is_plain && type->cell && type->cell->kind != KIND_VECTOR &&
         !llvm_has_spare_bits(type) && type->size <= POINTER_BYTES &&
         __builtin_popcount(type->size) == 1 && pointer.align >= type->size;
}

static void draft_access(Gen *gen, Draft *draft, LlvmPointer pointer, const LlvmType *type) {
  draft_operand(draft, pointer.value);
  unsigned align = pointer.align < type->align ? pointer.align : 0;
  if (llvm_can_be_atomic(pointer, type) && gen_uses(gen, &feature_atomic, 25)) {
    llvm_draft_number(gen, draft, "ordering",
                      gen_chance(gen, 50) ? LLVM_SEQUENTIAL : LLVM_MONOTONIC);
    align = type->size;
  }
  if (!pointer.is_plain && gen_uses(gen, &llvm_feature_known_alignments, 50))
    align = pointer.align;
  if (align)
    llvm_draft_number(gen, draft, "alignment", align);
  if (!pointer.is_plain && gen_uses(gen, &llvm_feature_volatile, 30))
    draft_attr(&gen->builder, draft, "volatile_", build_parsed_attr(&gen->builder, "unit"));
}

GenValue llvm_load(Gen *gen, LlvmPointer pointer, const LlvmType *type) {
  Draft draft;
  draft_begin(&draft, "llvm.load");
  draft_access(gen, &draft, pointer, type);
  return draft_finish_value(&gen->builder, &draft, type->value);
}

void llvm_store(Gen *gen, LlvmPointer pointer, const LlvmType *type, GenValue value) {
  Draft draft;
  draft_begin(&draft, "llvm.store");
  draft_operand(&draft, value);
  draft_access(gen, &draft, pointer, type);
  draft_finish(&gen->builder, &draft);
}

void llvm_expose(Gen *gen, const LlvmType *type, GenValue value) {
  llvm_store(gen, (LlvmPointer){llvm_sink(gen, type->size, type->align), type->align, true}, type,
             value);
}

GenValue llvm_alloca(Gen *gen, const GenType *element, GenValue count, unsigned space,
                     unsigned stated_align) {
  Draft draft;
  draft_begin(&draft, "llvm.alloca");
  draft_operand(&draft, count);
  draft_attr(&gen->builder, &draft, "elem_type", mlirTypeAttrGet(element->mlir));
  if (stated_align)
    llvm_draft_number(gen, &draft, "alignment", stated_align);
  return draft_finish_value(&gen->builder, &draft, llvm_pointer_type(gen, space));
}
