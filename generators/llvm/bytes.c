// A raw slot takes any write. Elsewhere a write must leave every cell that it touches defined.
#include "generators/llvm/bytes.h"

enum { MAX_SKEW = 8, TABLE_SIZE = LLVM_MAX_BYTES + MAX_SKEW, MANY_CELLS = 8 };

typedef struct {
  GenSlot *slot;
  unsigned offset, size;
} Span;

static const LlvmLayout *layout_of(const GenSlot *slot) {
  return llvm_layout(slot->layout);
}

static ByteSet bytes_of(Span span) {
  return llvm_bytes(span.offset, span.size);
}

static Span whole(GenSlot *slot) {
  return (Span){slot, 0, layout_of(slot)->type->size};
}

static bool is_exact(const Gen *gen, Span span) {
  return !(bytes_of(span) & ~layout_of(span.slot)->exact) && gen_is_initialized(gen, span.slot);
}

static bool takes_bytes(Span span) {
  return !(bytes_of(span) & layout_of(span.slot)->rigid);
}

static void mark_written(Gen *gen, Span span) {
  const LlvmLayout *layout = layout_of(span.slot);
  uint64_t cells = 0;
  for (unsigned i = 0; i < span.slot->cell_count; i++) {
    ByteSet bytes = llvm_bytes(layout->cells[i].offset, layout->cells[i].type->size);
    bool is_written = layout->is_raw ? (bytes & bytes_of(span)) != 0 : !(bytes & ~bytes_of(span));
    cells |= (uint64_t)is_written << i;
  }
  gen_mark_written(gen, span.slot, cells);
}

static GenSlot *pick_slot(Gen *gen) {
  GenSlot *slot = gen_pick_slot(gen, NULL, NULL);
  return slot ? slot : gen_new_slot(gen);
}

// Requires that the size fits.
static Span place_span(Gen *gen, GenSlot *slot, unsigned size) {
  const LlvmType *type = layout_of(slot)->type;
  unsigned last = type->size - size;
  unsigned offset =
      gen_chance(gen, 15) ? gen_below(gen, last + 1) : llvm_pick_part(gen, type).offset;
  return (Span){slot, offset < last ? offset : last, size};
}

static Span pick_span(Gen *gen, GenSlot *slot) {
  const LlvmType *type = layout_of(slot)->type;
  if (gen_chance(gen, 20))
    return place_span(gen, slot, gen_below(gen, type->size + 1));
  if (!gen_chance(gen, 40))
    return whole(slot);
  LlvmPart part = llvm_pick_part(gen, type);
  return (Span){slot, part.offset, part.type->size};
}

static LlvmPointer address_of(Gen *gen, Span span) {
  return llvm_address(gen, span.slot, span.offset);
}

// Punned accesses.

// A type of the program, or one of the size of a cell.
static const LlvmType *pick_pun(Gen *gen, const GenSlot *slot) {
  Builder *builder = &gen->builder;
  unsigned size = layout_of(slot)->cells[gen_below(gen, slot->cell_count)].type->size;
  if (size > 16 || !gen_chance(gen, 35))
    return llvm_pick_leaf_type(gen);
  if (gen_chance(gen, 25))
    return llvm_leaf_type(gen, build_vector_type(builder, build_integer_type(builder, 8), size));
  if ((size == 4 || size == 8) && gen_chance(gen, 40))
    return llvm_leaf_type(gen, build_float_type(builder, size == 4 ? FORMAT_F32 : FORMAT_F64));
  return llvm_leaf_type(gen, build_integer_type(builder, 8 * size));
}

// No float arithmetic, which could leave bits open.
static GenValue exact_value(Gen *gen, const LlvmType *leaf) {
  Builder *builder = &gen->builder;
  const GenType *lane = build_lane_type(leaf->cell);
  if (lane->kind != KIND_FLOAT)
    return llvm_from_cell(gen, leaf, gen_fresh(gen, leaf->cell));
  const GenType *bits = build_integer_type(builder, lane->width);
  if (lane != leaf->cell)
    bits = build_vector_type(builder, bits, leaf->cell->count);
  return build_unary(builder, "llvm.bitcast", gen_fresh(gen, bits), leaf->value);
}

static void read_pun(Gen *gen, Span span, const LlvmType *type) {
  GenValue loaded = llvm_load(gen, address_of(gen, span), type);
  if (is_exact(gen, span) && !llvm_has_spare_bits(type))
    gen_observe(gen, llvm_to_cell(gen, type, loaded));
  else
    llvm_expose(gen, type, loaded);
}

static bool emit_pun(Gen *gen, unsigned budget) {
  (void)budget;
  GenSlot *slot = pick_slot(gen);
  const LlvmType *type = pick_pun(gen, slot);
  if (type->size > whole(slot).size)
    type = llvm_leaf_type(gen, build_integer_type(&gen->builder, 8));
  Span span = place_span(gen, slot, type->size);
  bool can_store = takes_bytes(span) && (layout_of(slot)->is_raw || !llvm_has_spare_bits(type));
  if (!can_store || gen_chance(gen, 50)) {
    read_pun(gen, span, type);
    return true;
  }
  GenValue value = exact_value(gen, type);
  llvm_store(gen, address_of(gen, span), type, value);
  mark_written(gen, span);
  return true;
}
static const Feature feature_puns = {"puns", "accesses of any type at any offset", 45, 10,
                                     emit_pun};

static bool is_raw(const Gen *gen, const GenSlot *slot, const void *context) {
  (void)gen;
  (void)context;
  return layout_of(slot)->is_raw;
}

static bool emit_undefined(Gen *gen, unsigned budget) {
  (void)budget;
  GenSlot *slot = gen_pick_slot(gen, is_raw, NULL);
  if (!slot)
    return false;
  LlvmPart part = llvm_pick_part(gen, layout_of(slot)->type);
  if (part.type->size && gen_chance(gen, 30))
    part.type = llvm_leaf_type(gen, build_integer_type(&gen->builder, 8));
  GenValue value = llvm_nullary(gen, gen_chance(gen, 60) ? "llvm.mlir.poison" : "llvm.mlir.undef",
                                part.type->value);
  llvm_store(gen, llvm_address(gen, slot, part.offset), part.type, value);
  return true;
}
static const Feature feature_undefined = {
    "undefined-values", "undef and poison stored to raw slots", 30, 5, emit_undefined};

// Aggregates as values.

// Adds the position of a random leaf, and returns its type. Requires an aggregate with a cell.
static const LlvmType *draft_position(Gen *gen, Draft *draft, const LlvmType *type) {
  int64_t position[MAX_LIST];
  intptr_t depth = 0;
  for (unsigned cell = gen_below(gen, type->cell_count); !type->cell; depth++) {
    unsigned member = 0;
    for (; cell >= type->members[member]->cell_count; member++)
      cell -= type->members[member]->cell_count;
    position[depth] = member;
    type = type->members[member];
  }
  draft_attr(&gen->builder, draft, "position",
             mlirDenseI64ArrayGet(gen->builder.context, depth, position));
  return type;
}

static void observe_leaf(Gen *gen, const LlvmType *type, GenValue aggregate) {
  Draft draft;
  draft_begin(&draft, "llvm.extractvalue");
  draft_operand(&draft, aggregate);
  const LlvmType *leaf = draft_position(gen, &draft, type);
  gen_observe(gen, llvm_to_cell(gen, leaf, draft_finish_value(&gen->builder, &draft, leaf->value)));
}

static GenValue replace_leaf(Gen *gen, const LlvmType *type, GenValue aggregate) {
  Draft draft;
  draft_begin(&draft, "llvm.insertvalue");
  draft_operand(&draft, aggregate);
  const LlvmType *leaf = draft_position(gen, &draft, type);
  draft_operand(&draft, llvm_from_cell(gen, leaf, gen_fresh(gen, leaf->cell)));
  return draft_finish_value(&gen->builder, &draft, type->value);
}

static bool emit_aggregate(Gen *gen, unsigned budget) {
  (void)budget;
  GenSlot *slot = pick_slot(gen);
  LlvmPart part = llvm_pick_part(gen, layout_of(slot)->type);
  const LlvmType *type = part.type;
  if (type->cell)
    return false;
  Span span = {slot, part.offset, type->size};
  bool is_defined = !layout_of(slot)->is_raw && gen_is_initialized(gen, slot);
  bool is_loaded = gen_chance(gen, 70);
  GenValue value = is_loaded ? llvm_load(gen, address_of(gen, span), type)
                             : llvm_nullary(gen, "llvm.mlir.zero", type->value);
  if (is_loaded && gen_chance(gen, 55)) {
    if (is_defined && type->cell_count)
      observe_leaf(gen, type, value);
    else
      llvm_expose(gen, type, value);
    return true;
  }
  if (type->cell_count && gen_chance(gen, 80))
    value = replace_leaf(gen, type, value);
  llvm_store(gen, address_of(gen, span), type, value);
  if (!is_loaded)
    mark_written(gen, span);
  return true;
}
static const Feature feature_aggregates = {
    "aggregate-values", "structs and arrays loaded and stored whole", 25, 6, emit_aggregate};

// Memory intrinsics.

static void draft_alignments(Gen *gen, Draft *draft, const unsigned aligns[2], unsigned count) {
  Builder *builder = &gen->builder;
  MlirAttribute promises[3];
  for (unsigned i = 0; i < count; i++) {
    bool is_pointer = i < 2 && aligns[i];
    MlirNamedAttribute align = {
        mlirIdentifierGet(builder->context, ir_ref("llvm.align")),
        build_number_attr(builder, builder->i64, is_pointer ? aligns[i] : 1)};
    promises[i] = mlirDictionaryAttrGet(builder->context, is_pointer, &align);
  }
  draft_attr(builder, draft, "arg_attrs", mlirArrayAttrGet(builder->context, count, promises));
}

// The source is a pointer, or a byte with alignment 0. The inline name may be null.
static void transfer(Gen *gen, const char *name, const char *inline_name, LlvmPointer target,
                     LlvmPointer source, unsigned size) {
  Builder *builder = &gen->builder;
  bool is_inline = inline_name && gen_chance(gen, 20);
  const GenType *length_type = llvm_pick_count_type(gen);
  Draft draft;
  draft_begin(&draft, is_inline ? inline_name : name);
  draft_operands(&draft, &(GenValues){2, {target.value, source.value}});
  if (is_inline) {
    draft_attr(builder, &draft, "len", build_number_attr(builder, length_type, size));
  } else {
    GenValue length = gen_constant(gen, length_type, size);
    if (gen_chance(gen, 4))
      length = gen_add(gen, length, gen_bounded(gen, length_type, 1));
    draft_operand(&draft, length);
  }
  if (gen_uses(gen, &llvm_feature_known_alignments, 50))
    draft_alignments(gen, &draft, (unsigned[]){target.align, source.align}, draft.operand_count);
  draft_attr(builder, &draft, "isVolatile",
             build_number_attr(builder, builder->i1, gen_uses(gen, &llvm_feature_volatile, 15)));
  draft_finish(builder, &draft);
}

void llvm_copy(Gen *gen, LlvmPointer target, LlvmPointer source, unsigned size, bool may_overlap) {
  if (may_overlap || gen_chance(gen, 20))
    transfer(gen, "llvm.intr.memmove", NULL, target, source, size);
  else
    transfer(gen, "llvm.intr.memcpy", "llvm.intr.memcpy.inline", target, source, size);
}

void llvm_set(Gen *gen, LlvmPointer target, unsigned size) {
  LlvmPointer byte = {.value = gen_fresh(gen, build_integer_type(&gen->builder, 8))};
  transfer(gen, "llvm.intr.memset", "llvm.intr.memset.inline", target, byte, size);
}

static void set_bytes(Gen *gen, Span span) {
  llvm_set(gen, address_of(gen, span), span.size);
  mark_written(gen, span);
}

static bool emit_memset(Gen *gen, unsigned budget) {
  (void)budget;
  Span span = pick_span(gen, pick_slot(gen));
  if (takes_bytes(span))
    set_bytes(gen, span);
  return takes_bytes(span);
}
static const Feature feature_memset = {"memset", "memset of a slot or a part", 30, 5, emit_memset};

static unsigned pick_skew(Gen *gen) {
  return gen_chance(gen, 8) ? gen_below(gen, MAX_SKEW + 1) : 0;
}

static LlvmPointer skewed(Gen *gen, GenValue global, unsigned skew) {
  return (LlvmPointer){llvm_byte_offset(gen, global, (int)skew),
                       llvm_align_at(LLVM_MAX_BYTES, skew), true};
}

static void copy_in(Gen *gen, Span span) {
  GenValue table = llvm_table(gen, TABLE_SIZE, LLVM_MAX_BYTES);
  LlvmPointer source = skewed(gen, table, pick_skew(gen));
  llvm_copy(gen, address_of(gen, span), source, span.size, false);
  mark_written(gen, span);
}

static void copy_out(Gen *gen, Span span) {
  unsigned skew = pick_skew(gen);
  LlvmPointer target = skewed(gen, llvm_sink(gen, skew + span.size, LLVM_MAX_BYTES), skew);
  llvm_copy(gen, target, address_of(gen, span), span.size, false);
}

static bool emit_global_copy(Gen *gen, unsigned budget) {
  (void)budget;
  Span span = pick_span(gen, pick_slot(gen));
  if (takes_bytes(span) && gen_chance(gen, 50))
    copy_in(gen, span);
  else
    copy_out(gen, span);
  return true;
}
static const Feature feature_global_copies = {
    "global-copies", "memcpy and memmove between a slot and a global", 25, 5, emit_global_copy};

// A memcpy may copy bytes onto themselves, but not otherwise overlap.
static bool may_overlap(Span first, Span second) {
  if (first.slot == second.slot)
    return first.offset != second.offset && bytes_of(first) & bytes_of(second);
  SlotOrigin one = first.slot->origin, other = second.slot->origin;
  return one == ORIGIN_ALIAS || other == ORIGIN_ALIAS ||
         (one != ORIGIN_LOCAL && other != ORIGIN_LOCAL);
}

static bool can_copy(const Gen *gen, Span target, Span source) {
  if (layout_of(target.slot)->is_raw || (is_exact(gen, source) && takes_bytes(target)))
    return true;
  return target.slot->layout == source.slot->layout && gen_is_initialized(gen, source.slot) &&
         source.size == whole(source.slot).size;
}

static bool has_room(const Gen *gen, const GenSlot *slot, const void *context) {
  (void)gen;
  const Span *span = context;
  return slot != span->slot && layout_of(slot)->type->size >= span->size;
}

static bool emit_slot_copy(Gen *gen, unsigned budget) {
  (void)budget;
  Span first = pick_span(gen, pick_slot(gen));
  GenSlot *other = gen_chance(gen, 10) ? first.slot : gen_pick_slot(gen, has_room, &first);
  if (!other)
    return false;
  Span second = place_span(gen, other, first.size);
  bool is_reversed = gen_chance(gen, 50);
  Span target = is_reversed ? second : first, source = is_reversed ? first : second;
  if (!can_copy(gen, target, source))
    return false;
  LlvmPointer from = address_of(gen, source);
  llvm_copy(gen, address_of(gen, target), from, source.size, may_overlap(target, source));
  mark_written(gen, target);
  return true;
}
static const Feature feature_slot_copies = {
    "slot-copies", "memcpy and memmove between slots and within one", 30, 7, emit_slot_copy};

// Accesses that would be undefined if they ran.

static void access_wildly(Gen *gen, void *context) {
  enum { LOAD, STORE, STORE_ADDRESS, SET, COPY_IN, COPY_OUT, FORMS };
  GenSlot *slot = context;
  unsigned form = gen_below(gen, FORMS);
  LlvmPointer pointer = llvm_wild_address(gen, slot);
  const LlvmType *type = llvm_pick_leaf_type(gen);
  unsigned size = pick_span(gen, slot).size + gen_below(gen, 2) * type->size;
  if (form == LOAD) {
    llvm_expose(gen, type, llvm_load(gen, pointer, type));
  } else if (form == STORE) {
    llvm_store(gen, pointer, type, exact_value(gen, type));
  } else if (form == STORE_ADDRESS) {
    GenValue address = llvm_wild_address(gen, slot).value;
    llvm_store(gen, pointer, llvm_leaf_type(gen, address.type), address);
  } else if (form == SET) {
    llvm_set(gen, pointer, size);
  } else {
    LlvmPointer other = llvm_wild_address(gen, pick_slot(gen));
    llvm_copy(gen, form == COPY_IN ? pointer : other, form == COPY_IN ? other : pointer, size,
              false);
  }
}

static bool emit_wild_access(Gen *gen, unsigned budget) {
  (void)budget;
  GenSlot *slot = pick_slot(gen);
  gen_guarded(gen, gen_constant(gen, gen->builder.i1, 0), access_wildly, slot);
  return true;
}
const Feature llvm_feature_wild_accesses = {
    "wild-accesses", "accesses out of bounds, in code that never runs", 8, 2, emit_wild_access};

const Feature *const llvm_byte_features[] = {&feature_puns,
                                             &feature_undefined,
                                             &feature_aggregates,
                                             &feature_memset,
                                             &feature_global_copies,
                                             &feature_slot_copies,
                                             NULL};

bool llvm_fill(Gen *gen, GenSlot *slot) {
  // A flag that guards reads is set by cell stores only.
  if (!takes_bytes(whole(slot)) || slot->written)
    return false;
  if (gen_uses(gen, &feature_global_copies, 40))
    copy_in(gen, whole(slot));
  else if (slot->cell_count > MANY_CELLS || gen_uses(gen, &feature_memset, 40))
    set_bytes(gen, whole(slot));
  else
    return false;
  return true;
}

bool llvm_drain(Gen *gen, GenSlot *slot) {
  if (slot->cell_count <= MANY_CELLS && !gen_uses(gen, &feature_global_copies, 40))
    return false;
  copy_out(gen, whole(slot));
  return true;
}
