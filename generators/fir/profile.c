// The `fir` profile: Fortran's variables as flang allocates, declares and overlays them.
#include "generators/core/profiles.h"
#include "generators/core/standard.h"
#include "generators/fir/features.h"

static const Feature feature_logicals = {
    .name = "logicals", .summary = "fir.logical of every kind", .percent = 30};
static const Feature feature_arrays = {
    .name = "arrays", .summary = "arrays of rank 1 and 2", .percent = 40};
static const Feature feature_records = {
    .name = "derived-types", .summary = "derived types, also nested", .percent = 35};
static const Feature feature_by_value = {
    .name = "whole-values", .summary = "aggregates loaded and stored whole", .percent = 30};

static const Entity *pick_scalar(Gen *gen) {
  if (gen_uses(gen, &feature_logicals, 40))
    return entity_logical(gen, 1U << gen_below(gen, 4));
  return entity_scalar(gen, gen_pick_type(gen));
}

static const Entity *pick_array(Gen *gen, const Entity *element) {
  static const GenShape shapes[] = {{1, {2}, false},    {1, {1}, false},    {1, {3}, false},
                                    {2, {2, 1}, false}, {2, {2, 2}, false}, {2, {2, 3}, false}};
  bool is_flat = element->kind == ENTITY_SCALAR;
  Entity *array =
      entity_array(gen, element, shapes[gen_below(gen, is_flat ? COUNT_OF(shapes) : 2)]);
  array->is_by_value =
      is_flat && array->layout.shape.rank == 1 && gen_uses(gen, &feature_by_value, 70);
  return array;
}

static const Entity *make_record(Gen *gen, const Entity *inner) {
  const Entity *fields[MAX_FIELDS];
  unsigned count = (unsigned)gen_between(gen, 1, inner ? 2 : MAX_FIELDS);
  for (unsigned i = 0; i < count; i++)
    fields[i] = pick_scalar(gen);
  if (inner)
    fields[gen_below(gen, count)] = inner;
  Entity *record = entity_record(gen, fields, count);
  record->is_by_value = !inner && gen_uses(gen, &feature_by_value, 70);
  return record;
}

// The first layout is usually a scalar, which mem2reg can promote.
static const GenType *pick_layout(Gen *gen) {
  unsigned percent = gen->layouts.count ? 60 : 20;
  const Entity *entity =
      gen_uses(gen, &feature_records, percent) ? make_record(gen, NULL) : pick_scalar(gen);
  if (gen_uses(gen, &feature_arrays, percent))
    entity = pick_array(gen, entity);
  if (entity->kind != ENTITY_SCALAR && gen_uses(gen, &feature_records, 25))
    entity = make_record(gen, entity);
  return &entity->layout;
}

static const GenType *single_layout(Gen *gen, const GenType *cell) {
  return &entity_scalar(gen, cell)->layout;
}

static const GenType *address_type(Gen *gen, const GenType *layout) {
  return fir_reference_type(gen, entity_of(layout));
}

static unsigned cell_count(const GenType *layout) {
  return layout->count;
}

static const GenType *cell_type(const GenType *layout, unsigned cell) {
  const Entity *entity = entity_of(layout);
  for (unsigned position; entity->kind != ENTITY_SCALAR;)
    entity = entity_part(entity, &cell, &position);
  return entity->value;
}

static bool suits_entry(const GenType *layout) {
  (void)layout;
  return true;
}

// An external function fills a record with words, but a logical in it must stay 0 or 1.
static bool suits_escape(const GenType *layout) {
  const Entity *entity = entity_of(layout);
  while (entity->kind == ENTITY_ARRAY)
    entity = entity->parts[0];
  for (unsigned cell = 0; entity->kind == ENTITY_RECORD && cell < layout->count; cell++)
    if (cell_type(layout, cell)->width == 1)
      return false;
  return true;
}

static MlirOperation call(Gen *gen, const char *name, const GenValues *arguments,
                          const GenTypes *results) {
  Builder *builder = &gen->builder;
  Draft draft;
  draft_begin(&draft, "fir.call");
  draft.results = *results;
  draft_attr(builder, &draft, "callee", mlirFlatSymbolRefAttrGet(builder->context, ir_ref(name)));
  draft_operands(&draft, arguments);
  return draft_finish(builder, &draft);
}

// FIR shares its arithmetic, branches and functions with the standard dialects.
static void begin_module(Gen *gen) {
  Spelling *spelling = arena_copy(&gen->arena, &standard_spelling, sizeof *spelling);
  spelling->if_op = "fir.if";
  spelling->if_yield = "fir.result";
  spelling->call = call;
  spelling->single_result = true; // the lowering of fir.call takes no more
  gen->spelling = spelling;
}

static const Feature *const own_features[] = {
    &feature_floats,          &feature_observer_calls, &feature_carried_values,
    &feature_late_allocation, &feature_dead_stores,    &feature_stored_back,
    &feature_copies,          &feature_boxes,          &feature_selected_slots,
    &feature_escapes,         &feature_helpers,        &feature_external_values,
    &feature_slot_arguments,  &feature_logicals,       &feature_arrays,
    &feature_records,         &feature_by_value,       NULL};

// fir-memref-dataflow-opt fails on most programs with these, which would hide its other faults.
#define UPSETS_DATAFLOW "cfg,allocas-in-place"
#define FIR_FLOW "fir-if,fir-do-loop,fir-iterate-while"

const Profile fir_profile = {
    .name = "fir",
    .spelling = &standard_spelling,
    .dialects = (const char *const[]){"func", "arith", "cf", "fir", "llvm", NULL},
    .pipelines =
        (const PipelineRow[]){
            {.passes = "mem2reg", .weight = 6},
            {.passes = "cfg-conversion,mem2reg", .weight = 3, .likely = FIR_FLOW},
            {.passes = "canonicalize,cse,mem2reg", .weight = 1},
            {.passes = "cfg-conversion,canonicalize,mem2reg,cse", .weight = 1},
            {.passes = "fir-memref-dataflow-opt", .weight = 3, .unlikely = UPSETS_DATAFLOW},
            {.passes = "cse,fir-memref-dataflow-opt", .weight = 1, .unlikely = UPSETS_DATAFLOW},
            {.passes = "cfg-conversion,mem2reg,fir-memref-dataflow-opt",
             .weight = 1,
             .unlikely = "allocas-in-place"},
            {.passes = "promote-views,mem2reg", .weight = 2},
            {.passes = "cfg-conversion,promote-views,mem2reg", .weight = 2, .likely = FIR_FLOW},
            {0}},
    .basics = (const Feature *const[]){&statement_store, &statement_load, NULL},
    .features = {FEATURE_GROUPS(own_features, cfg_features, uninitialized_features,
                                fir_memory_features, fir_alias_features, fir_flow_features),
                 FEATURE_GROUPS(region_features, call_features, fir_temporary_features)},
    .regions = FEATURE_GROUPS(fir_flow_features),
    // The lowering of FIR leaves a dead block as it is, so no finding in one could be run.
    .omitted = "unreachable-blocks",
    .trip_limit = 64,
    .overhead = 27,
    .pick_layout = pick_layout,
    .single_layout = single_layout,
    .address_type = address_type,
    .cell_count = cell_count,
    .cell_type = cell_type,
    .suits_entry = suits_entry,
    .allocate = gen_fir_allocate,
    .load = gen_fir_load,
    .store = gen_fir_store,
    .open_digest = gen_fir_open_digest,
    .suits_escape = suits_escape,
    .begin_module = begin_module,
};
