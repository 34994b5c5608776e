// The `llvm` profile: llvm.alloca slots of every type, and the statements on whole slots.
#include "generators/core/profiles.h"
#include "generators/llvm/bytes.h"
#include "generators/llvm/uncalled.h"

#include <llvm/Config/llvm-config.h>
#include <mlir-c/Dialect/LLVM.h>

#define DEBUG_FILE "#llvm.di_file<\"a.c\" in \"\">"
#define DEBUG_VARIABLE                                                                             \
  "#llvm.di_local_variable<scope = #llvm.di_subprogram<scope = " DEBUG_FILE                        \
  ", name = \"f\", file = " DEBUG_FILE ">, name = \"x\">"

enum { LAST_INTEGER_UPDATE = 10 };

static const GenType *address_type(Gen *gen, const GenType *layout) {
  return llvm_pointer_type(gen, llvm_layout(layout)->space);
}

static unsigned cell_count(const GenType *layout) {
  return llvm_layout(layout)->type->cell_count;
}

static const GenType *cell_type(const GenType *layout, unsigned cell) {
  return llvm_layout(layout)->cells[cell].type->cell;
}

static bool suits_entry(const GenType *layout) {
  return llvm_layout(layout)->suits_entry;
}

static GenValue load(Gen *gen, const GenSlot *slot, unsigned cell) {
  const LlvmLayout *layout = llvm_layout(slot->layout);
  LlvmPart part = layout->cells[cell];
  GenValue loaded = llvm_load(gen, llvm_address(gen, slot, part.offset), part.type);
  if (!layout->is_raw)
    return llvm_to_cell(gen, part.type, loaded);
  llvm_expose(gen, part.type, loaded);
  return gen_constant(gen, part.type->cell, 1 + cell);
}

static void store(Gen *gen, const GenSlot *slot, unsigned cell, GenValue value) {
  LlvmPart part = llvm_layout(slot->layout)->cells[cell];
  value = llvm_from_cell(gen, part.type, value);
  llvm_store(gen, llvm_address(gen, slot, part.offset), part.type, value);
}

static GenValue open_digest(Gen *gen) {
  return llvm_private_word(gen, "digest");
}

static void describe_variable(Gen *gen, const char *name, GenValue value) {
  Draft draft;
  draft_begin(&draft, name);
  draft_operand(&draft, value);
  draft_attr(&gen->builder, &draft, "varInfo", build_parsed_attr(&gen->builder, DEBUG_VARIABLE));
  draft_finish(&gen->builder, &draft);
}

static LlvmPointer pick_address(Gen *gen, const GenSlot *slot) {
  return llvm_address(gen, slot, llvm_pick_part(gen, llvm_layout(slot->layout)->type).offset);
}

static bool emit_debug(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *slot = gen_pick_slot(gen, NULL, NULL);
  if (!slot)
    return false;
  const char *name = gen_chance(gen, 35) ? "llvm.intr.dbg.declare" : "llvm.intr.dbg.value";
  describe_variable(gen, name, pick_address(gen, slot).value);
  return true;
}
static const Feature feature_debug = {"debug-info", "dbg.declare and dbg.value on addresses", 15, 3,
                                      emit_debug};

// Most slots move to the entry block, since mem2reg promotes no others.
static void mark_lifetime(Gen *gen, const char *name, GenValue address) {
  Draft draft;
  draft_begin(&draft, name);
  draft_operand(&draft, address);
#if LLVM_VERSION_MAJOR < 22
  llvm_draft_number(gen, &draft, "size", -1); // the whole object
#endif
  draft_finish(&gen->builder, &draft);
}

static GenValue allocate(Gen *gen, const GenType *base) {
  Builder *builder = &gen->builder;
  const LlvmLayout *layout = llvm_layout(base);
  const LlvmType *type = layout->type;
  const LlvmType *element = layout->is_counted ? type->members[0] : type;
  const GenType *count_type =
      gen_has(gen, &llvm_feature_odd_counts) ? llvm_pick_count_type(gen) : builder->i32;
  GenValue count = gen_constant(gen, count_type, layout->is_counted ? type->member_count : 1);
  bool is_dynamic = layout->is_counted && gen_chance(gen, 25);
  if (is_dynamic)
    count = gen_add(gen, count, gen_bounded(gen, count_type, 2));
  GenValue address = llvm_alloca(gen, element->value, count, layout->space,
                                 layout->states_align ? layout->align : 0);
  MlirOperation alloca = mlirOpResultGetOwner(address.mlir);
  if (layout->is_marked)
    mark_lifetime(gen, "llvm.intr.lifetime.start", address);
  if (!is_dynamic && builder->block.ptr != gen->function.entry_block.ptr && !gen_chance(gen, 25)) {
    MlirOperation marker = mlirOperationGetNextInBlock(alloca);
    mlirOperationMoveAfter(alloca, mlirOpResultGetOwner(count.mlir));
    if (layout->is_marked)
      mlirOperationMoveAfter(marker, alloca);
  }
  if (!layout->is_plain && gen_uses(gen, &feature_debug, 60))
    describe_variable(gen, "llvm.intr.dbg.declare", address);
  return address;
}

static bool is_marked(const Gen *gen, const GenSlot *slot, const void *context) {
  (void)gen;
  (void)context;
  return slot->origin == ORIGIN_LOCAL && llvm_layout(slot->layout)->is_marked;
}

// Other paths may rely on the slot's cells, so all are written again unless it is raw.
static bool emit_new_life(Gen *gen, unsigned budget) {
  (void)budget;
  GenSlot *slot = gen_pick_slot(gen, is_marked, NULL);
  if (!slot)
    return false;
  mark_lifetime(gen, "llvm.intr.lifetime.end", slot->address);
  mark_lifetime(gen, "llvm.intr.lifetime.start", slot->address);
  if (!llvm_layout(slot->layout)->is_raw || gen_chance(gen, 50))
    gen_initialize(gen, slot);
  return true;
}
static const Feature statement_new_life = {.weight = 1, .emit = emit_new_life};

static bool emit_invariant(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *slot = gen_ready_slot(gen, NULL);
  LlvmPart part = llvm_pick_part(gen, llvm_layout(slot->layout)->type);
  GenValue address = llvm_address(gen, slot, part.offset).value;
  Draft draft;
  draft_begin(&draft, "llvm.intr.invariant.start");
  draft_operand(&draft, address);
  llvm_draft_number(gen, &draft, "size", part.type->size);
  GenValue token = draft_finish_value(&gen->builder, &draft, llvm_pointer_type(gen, 0));
  gen_observe(gen, load(gen, slot, gen_below(gen, slot->cell_count)));
  if (gen_chance(gen, 30))
    address = llvm_address(gen, slot, part.offset).value;
  draft_begin(&draft, "llvm.intr.invariant.end");
  draft_operands(&draft, &(GenValues){2, {token, address}});
  llvm_draft_number(gen, &draft, "size", part.type->size);
  draft_finish(&gen->builder, &draft);
  return true;
}
static const Feature feature_invariants = {"invariants", "invariant.start and invariant.end", 12, 2,
                                           emit_invariant};

static GenValue in_space_of(Gen *gen, GenValue pointer, const GenSlot *slot) {
  if (pointer.type == slot->address.type)
    return pointer;
  return build_unary(&gen->builder, "llvm.addrspacecast", pointer, slot->address.type);
}

static bool emit_part(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *slot = gen_ready_slot(gen, NULL);
  const LlvmLayout *layout = llvm_layout(slot->layout);
  LlvmPart part = llvm_pick_part(gen, layout->type);
  if (!part.type->cell_count || layout->type->cell)
    return false;
  GenValue address = in_space_of(gen, llvm_address(gen, slot, part.offset).value, slot);
  unsigned align = layout->align;
  if (part.type->is_array && gen_chance(gen, 50)) {
    GenValue index = gen_bounded(gen, gen->builder.i32, part.type->member_count);
    address = llvm_element_address(gen, address, part.type, index);
    part.type = part.type->members[0];
    align = llvm_align_at(align, part.type->stride);
  }
  gen_adopt_slot(gen, address, llvm_part_layout(gen, layout, part, align), ORIGIN_ALIAS);
  return true;
}
static const Feature feature_parts = {"part-pointers",
                                      "a member, or an element at an unknown index, used as a slot",
                                      25, 3, emit_part};

// An external function overwrites all of a slot, so it must be one that takes any bytes.
static bool can_escape(const Gen *gen, const GenSlot *slot, const void *context) {
  (void)context;
  return gen->function.is_entry && slot->origin == ORIGIN_LOCAL &&
         !llvm_layout(slot->layout)->rigid && gen_is_initialized(gen, slot);
}

static bool emit_escape(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *slot = gen_pick_slot(gen, can_escape, NULL);
  if (slot)
    gen_call_external(gen, "escape", pick_address(gen, slot).value, NULL);
  return slot != NULL;
}
static const Feature feature_escaping_parts = {
    "escapes", "slots and their members passed to external functions", 15, 1, emit_escape};

static GenValue compare_exchange(Gen *gen, GenValue address, const LlvmType *type) {
  Builder *builder = &gen->builder;
  MlirType pair[] = {type->value->mlir, builder->i1->mlir};
  Draft draft;
  draft_begin(&draft, "llvm.cmpxchg");
  draft_operand(&draft, address);
  draft_operand(&draft, gen_fresh(gen, type->value));
  draft_operand(&draft, gen_fresh(gen, type->value));
  llvm_draft_number(gen, &draft, "success_ordering", LLVM_MONOTONIC);
  llvm_draft_number(gen, &draft, "failure_ordering", LLVM_MONOTONIC);
  llvm_draft_number(gen, &draft, "alignment", type->size);
  GenValue result = draft_finish_value(
      builder, &draft,
      build_other_type(builder, mlirLLVMStructTypeLiteralGet(builder->context, 2, pair, false)));
  draft_begin(&draft, "llvm.extractvalue");
  draft_operand(&draft, result);
  draft_attr(builder, &draft, "position", build_parsed_attr(builder, "array<i64: 0>"));
  return draft_finish_value(builder, &draft, type->value);
}

static GenValue update(Gen *gen, GenValue address, const LlvmType *type) {
  Draft draft;
  draft_begin(&draft, "llvm.atomicrmw");
  draft_operands(&draft, &(GenValues){2, {address, gen_fresh(gen, type->value)}});
  llvm_draft_number(gen, &draft, "bin_op", gen_below(gen, LAST_INTEGER_UPDATE + 1));
  llvm_draft_number(gen, &draft, "ordering", LLVM_MONOTONIC);
  llvm_draft_number(gen, &draft, "alignment", type->size);
  return draft_finish_value(&gen->builder, &draft, type->value);
}

static bool emit_update(Gen *gen, unsigned budget) {
  (void)budget;
  const GenSlot *slot = gen_ready_slot(gen, NULL);
  const LlvmLayout *layout = llvm_layout(slot->layout);
  LlvmPart part = layout->cells[gen_below(gen, slot->cell_count)];
  if (layout->is_raw || part.type->value->kind != KIND_INTEGER ||
      !llvm_can_be_atomic((LlvmPointer){.align = llvm_align_at(layout->align, part.offset)},
                          part.type))
    return false;
  GenValue address = llvm_address(gen, slot, part.offset).value;
  gen_observe(gen, (gen_chance(gen, 30) ? compare_exchange : update)(gen, address, part.type));
  return true;
}
static const Feature feature_updates = {"atomic-updates", "atomicrmw and cmpxchg", 8, 2,
                                        emit_update};

static void begin_module(Gen *gen) {
  llvm_set_data_layout(gen);
  if (gen_uses(gen, &llvm_feature_scalable, 40))
    llvm_define_uncalled_function(gen);
}

static const Feature *const shared_features[] = {&feature_odd_integers,
                                                 &feature_wide_integers,
                                                 &feature_floats,
                                                 &feature_half_floats,
                                                 &feature_vectors,
                                                 &feature_observer_calls,
                                                 &feature_carried_values,
                                                 &feature_dead_stores,
                                                 &feature_late_allocation,
                                                 &feature_selected_slots,
                                                 &feature_boxes,
                                                 &feature_stored_back,
                                                 &feature_copies,
                                                 &feature_helpers,
                                                 &feature_slot_arguments,
                                                 &feature_external_values,
                                                 NULL};

static const Feature *const own_features[] = {&feature_debug,
                                              &feature_invariants,
                                              &feature_parts,
                                              &feature_escaping_parts,
                                              &feature_updates,
                                              &llvm_feature_scalable,
                                              &llvm_feature_odd_counts,
                                              &llvm_feature_wild_accesses,
                                              NULL};

static const Feature *const layout_features[] = {&llvm_feature_data_layout, NULL};

const Profile llvm_profile = {
    .name = "llvm",
    .spelling = &llvm_spelling,
    .dialects = (const char *const[]){"llvm", "dlti", NULL},
    .pipelines =
        (const PipelineRow[]){
            {.passes = "sroa,mem2reg", .weight = 12},
            {.passes = "mem2reg", .weight = 9},
            {.passes = "sroa", .weight = 5},
            {.passes = "inline,sroa,mem2reg", .weight = 2},
            {.passes = "canonicalize,sroa,mem2reg", .weight = 2},
            {.passes = "cse,mem2reg,sroa,mem2reg", .weight = 1},
            {.passes = "sroa,mem2reg,canonicalize", .weight = 1},
            {.passes = "promote-views,mem2reg",
             .weight = 2,
             .unlikely = "puns,undefined-values,aggregate-values,memset,global-copies,slot-copies"},
            {.passes = "llvm.func(sroa,mem2reg)", .weight = 1},
            {0}},
    .basics =
        (const Feature *const[]){&statement_store, &statement_load, &statement_new_life, NULL},
    .features = {FEATURE_GROUPS(shared_features, cfg_features, uninitialized_features,
                                llvm_type_features, llvm_address_features, llvm_byte_features,
                                own_features),
                 FEATURE_GROUPS(layout_features, call_features)},
    .optional = (const OptionalDialect[]){{"dlti", "data-layout,big-endian,loose-i64"}, {0}},
    .trip_limit = 64,
    .overhead = 30,
    .pick_layout = llvm_pick_layout,
    .single_layout = llvm_single_layout,
    .address_type = address_type,
    .cell_count = cell_count,
    .cell_type = cell_type,
    .suits_entry = suits_entry,
    .allocate = allocate,
    .load = load,
    .store = store,
    .open_digest = open_digest,
    .fill = llvm_fill,
    .drain = llvm_drain,
    .begin_module = begin_module,
};
