#include "generators/fir/memory.h"

#include <stdio.h>

enum { MAX_RENAMES = 4 };

static const Feature feature_declares = {
    .name = "declares", .summary = "fir.declare as a link of a chain", .percent = 70};
static const Feature feature_renamed = {
    .name = "renamed-slots", .summary = "slots used only through a chain", .percent = 35};
static const Feature feature_integer_addresses = {
    .name = "integer-addresses", .summary = "chains by way of an integer", .percent = 12};
static const Feature feature_array_coor = {
    .name = "array-coor", .summary = "fir.array_coor, with any lower bounds", .percent = 50};
static const Feature feature_volatile = {
    .name = "volatile", .summary = "volatile accesses", .percent = 10};
// Only on request: mlir-translate cannot read what it is lowered to.
static const Feature feature_heap = {.name = "heap", .summary = "fir.allocmem", .percent = 0};
const Feature feature_allocas_in_place = {
    .name = "allocas-in-place",
    .summary = "fir.alloca where it is needed, not at the function's start",
    .percent = 60};
const Feature *const fir_memory_features[] = {
    &feature_allocas_in_place, &feature_declares, &feature_renamed, &feature_integer_addresses,
    &feature_array_coor,       &feature_volatile, &feature_heap,    NULL};

GenValue gen_fir_convert(Gen *gen, GenValue value, const GenType *type) {
  return value.type == type ? value : build_unary(&gen->builder, "fir.convert", value, type);
}

GenValue gen_fir_shape(Gen *gen, const GenShape *shape, int lower) {
  static const char *const ranks[] = {"0>", "1>", "2>", "3>"};
  Draft draft;
  draft_begin(&draft, lower == 1 ? "fir.shape" : "fir.shape_shift");
  for (unsigned i = 0; i < shape->rank; i++) {
    if (lower != 1)
      draft_operand(&draft, gen_constant(gen, gen->builder.index, lower));
    draft_operand(&draft, gen_constant(gen, gen->builder.index, shape->extents[i]));
  }
  const char *prefix = lower == 1 ? "!fir.shape<" : "!fir.shapeshift<";
  return draft_finish_value(&gen->builder, &draft,
                            fir_spell_type(gen, prefix, NULL, ranks[shape->rank]));
}

static GenValue declare(Gen *gen, GenValue address, const Entity *entity) {
  Builder *builder = &gen->builder;
  bool is_array = entity->kind == ENTITY_ARRAY;
  char name[NAME_SIZE];
  snprintf(name, sizeof name, "_QFtestEv%u", gen->serial++);
  Draft draft;
  draft_begin(&draft, "fir.declare");
  draft_operand(&draft, address);
  if (is_array)
    draft_operand(&draft, gen_fir_shape(gen, &entity->layout.shape, 1));
  draft_segments(builder, &draft, 5, (int32_t[]){1, is_array, 0, 0, 0});
  draft_attr(builder, &draft, "uniq_name", build_string_attr(builder, name));
  // Several names for one storage are what Fortran allows a TARGET.
  if (gen_chance(gen, 30))
    draft_attr(builder, &draft, "fortran_attrs",
               build_parsed_attr(builder, "#fir.var_attrs<target>"));
  return draft_finish_value(builder, &draft, address.type);
}

static const GenType *pick_detour(Gen *gen, const Entity *entity) {
  static const char *const others[] = {"!fir.ref<i8>", "!fir.ref<none>", "!fir.ref<f32>",
                                       "!fir.ref<!fir.array<?xi8>>"};
  if (gen_uses(gen, &feature_integer_addresses, 50))
    return gen->builder.i64;
  if (gen_chance(gen, 50))
    return fir_spell_type(gen, others[gen_below(gen, COUNT_OF(others))], NULL, "");
  return gen_chance(gen, 60) ? fir_spell_type(gen, "!fir.ptr<", entity->stored, ">")
                             : fir_reference_type(gen, entity);
}

static bool holds_address(const Entity *entity) {
  return entity->kind == ENTITY_SCALAR && entity->value->kind == KIND_OTHER;
}

GenValue gen_fir_rename(Gen *gen, GenValue address, const Entity *entity) {
  if (holds_address(entity))
    return address;
  if (gen_uses(gen, &feature_declares, 60))
    return declare(gen, address, entity);
  GenValue detour = build_unary(&gen->builder, "fir.convert", address, pick_detour(gen, entity));
  return gen_fir_convert(gen, detour, address.type);
}

// Flang puts its allocas at the start of the function.
static GenValue finish_alloca(Gen *gen, Draft *draft, const GenType *reference) {
  Builder *builder = &gen->builder;
  MlirBlock block = builder->block;
  builder->prepend = !gen_has(gen, &feature_allocas_in_place);
  if (builder->prepend)
    builder->block = gen->function.entry_block;
  GenValue address = draft_finish_value(builder, draft, reference);
  builder->prepend = false;
  builder->block = block;
  return address;
}

GenValue gen_fir_allocate(Gen *gen, const GenType *layout) {
  Builder *builder = &gen->builder;
  const Entity *entity = entity_of(layout);
  const GenType *reference = fir_reference_type(gen, entity);
  bool is_heap = !holds_address(entity) && gen_uses(gen, &feature_heap, 30);
  Draft draft;
  draft_begin(&draft, is_heap ? "fir.allocmem" : "fir.alloca");
  draft_attr(builder, &draft, "in_type", mlirTypeAttrGet(layout->mlir));
  draft_segments(builder, &draft, 2, (int32_t[]){0, 0});
  GenValue address =
      is_heap ? draft_finish_value(builder, &draft,
                                   fir_spell_type(gen, "!fir.heap<", entity->stored, ">"))
              : finish_alloca(gen, &draft, reference);
  address = gen_fir_convert(gen, address, reference);
  for (unsigned i = 0; i < MAX_RENAMES && gen_uses(gen, &feature_renamed, 50); i++)
    address = gen_fir_rename(gen, address, entity);
  return address;
}

static void draft_subscripts(Gen *gen, Draft *draft, const GenShape *shape, unsigned position,
                             int lower, bool is_computed) {
  const GenType *index = gen->builder.index;
  unsigned computed = is_computed ? gen_below(gen, shape->rank) : shape->rank;
  for (unsigned i = 0; i < shape->rank; i++) {
    unsigned extent = (unsigned)shape->extents[i];
    if (i != computed)
      draft_operand(draft, gen_constant(gen, index, lower + (int)(position % extent)));
    else if (lower)
      draft_operand(draft,
                    gen_add(gen, gen_bounded(gen, index, extent), gen_constant(gen, index, lower)));
    else
      draft_operand(draft, gen_bounded(gen, index, extent));
    position /= extent;
  }
}

GenValue gen_fir_part_address(Gen *gen, GenValue address, const Entity *whole, unsigned position,
                              bool is_computed) {
  Builder *builder = &gen->builder;
  const GenShape *shape = &whole->layout.shape;
  bool is_array = whole->kind == ENTITY_ARRAY;
  bool is_shaped = is_array && gen_uses(gen, &feature_array_coor, 60);
  int lower = 0;
  Draft draft;
  draft_begin(&draft, is_shaped ? "fir.array_coor" : "fir.coordinate_of");
  draft_operand(&draft, address);
  if (is_shaped) {
    lower = gen_chance(gen, 30) ? gen_between(gen, -2, 3) : 1;
    draft_operand(&draft, gen_fir_shape(gen, shape, lower));
    draft_segments(builder, &draft, 5, (int32_t[]){1, 1, 0, (int32_t)shape->rank, 0});
  } else {
    draft_attr(builder, &draft, "baseType", mlirTypeAttrGet(address.type->mlir));
  }
  if (is_array)
    draft_subscripts(gen, &draft, shape, position, lower, is_computed);
  else
    draft_attr(builder, &draft, "field_indices",
               build_i32_array_attr(builder, 1, (int32_t[]){(int32_t)position}));
  return draft_finish_value(builder, &draft,
                            fir_reference_type(gen, whole->parts[is_array ? 0 : position]));
}

// Only numbers: an observed address or padding would say nothing.
static GenValue perhaps_volatile(Gen *gen, GenValue address, const Entity *entity) {
  if (!entity->bytes || entity->kind != ENTITY_SCALAR || !gen_uses(gen, &feature_volatile, 15))
    return address;
  return build_unary(&gen->builder, "fir.volatile_cast", address,
                     fir_spell_type(gen, "!fir.ref<", entity->stored, ", volatile>"));
}

GenValue gen_fir_load_at(Gen *gen, GenValue address, const Entity *entity) {
  return build_unary(&gen->builder, "fir.load", perhaps_volatile(gen, address, entity),
                     entity->stored);
}

void gen_fir_store_at(Gen *gen, GenValue address, const Entity *entity, GenValue value) {
  build_plain(&gen->builder, "fir.store",
              &(GenValues){2, {value, perhaps_volatile(gen, address, entity)}});
}

static void define_global(Gen *gen, const char *name, const Entity *entity) {
  Builder *builder = &gen->builder;
  MlirBlock block = builder->block;
  builder->block = gen->module_body;
  Draft draft;
  draft_begin(&draft, "fir.global");
  draft_attr(builder, &draft, "sym_name", build_string_attr(builder, name));
  draft_attr(builder, &draft, "symref", mlirFlatSymbolRefAttrGet(builder->context, ir_ref(name)));
  draft_attr(builder, &draft, "linkName", build_string_attr(builder, "internal"));
  draft_attr(builder, &draft, "type", mlirTypeAttrGet(entity->layout.mlir));
  draft.region_count = 1;
  MlirRegion body = mlirOperationGetRegion(draft_finish(builder, &draft), 0);
  GenValues none;
  builder->block = build_block(builder, &(GenTypes){0}, &none);
  mlirRegionAppendOwnedBlock(body, builder->block);
  draft_begin(&draft, "fir.zero_bits");
  GenValue zero = draft_finish_value(builder, &draft, entity->stored);
  build_plain(builder, "fir.has_value", &(GenValues){1, {zero}});
  builder->block = block;
}

GenValue gen_fir_global(Gen *gen, const char *prefix, const Entity *entity, unsigned number) {
  Builder *builder = &gen->builder;
  char name[NAME_SIZE];
  if (gen_symbol(gen, prefix, hash_combine(pointer_key(entity->stored), number), name))
    define_global(gen, name, entity);
  Draft draft;
  draft_begin(&draft, "fir.address_of");
  draft_attr(builder, &draft, "symbol", mlirFlatSymbolRefAttrGet(builder->context, ir_ref(name)));
  return draft_finish_value(builder, &draft, fir_reference_type(gen, entity));
}

GenValue gen_fir_open_digest(Gen *gen) {
  return gen_fir_global(gen, "digest", entity_scalar(gen, gen->builder.i64), 0);
}

// What to load or store to reach a cell: a scalar, or an entity that is moved by value.
typedef struct {
  GenValue address;
  const Entity *entity;
  unsigned cell;
} Reach;

// Each access names the digest anew, which keeps it out of a pass that follows one address.
static Reach reach_cell(Gen *gen, const GenSlot *slot, unsigned cell) {
  Reach reach = {slot == gen->function.digest ? gen_fir_open_digest(gen) : slot->address,
                 entity_of(slot->layout), cell};
  while (reach.entity->kind != ENTITY_SCALAR && !reach.entity->is_by_value) {
    unsigned position;
    const Entity *part = entity_part(reach.entity, &reach.cell, &position);
    reach.address = gen_fir_part_address(gen, reach.address, reach.entity, position, false);
    reach.entity = part;
  }
  return reach;
}

// Starts a fir.extract_value or fir.insert_value, and returns the scalar that it is about.
static const Entity *draft_member(Gen *gen, Draft *draft, const char *name, Reach reach,
                                  GenValue whole) {
  Builder *builder = &gen->builder;
  unsigned position;
  const Entity *part = entity_part(reach.entity, &reach.cell, &position);
  MlirAttribute number = build_number_attr(builder, builder->i32, position);
  draft_begin(draft, name);
  draft_operand(draft, whole);
  draft_attr(builder, draft, "coor", mlirArrayAttrGet(builder->context, 1, &number));
  return part;
}

GenValue gen_fir_load(Gen *gen, const GenSlot *slot, unsigned cell) {
  Reach reach = reach_cell(gen, slot, cell);
  const Entity *scalar = reach.entity;
  GenValue loaded = gen_fir_load_at(gen, reach.address, reach.entity);
  if (reach.entity->is_by_value) {
    Draft draft;
    scalar = draft_member(gen, &draft, "fir.extract_value", reach, loaded);
    loaded = draft_finish_value(&gen->builder, &draft, scalar->stored);
  }
  return gen_fir_convert(gen, loaded, scalar->value);
}

void gen_fir_store(Gen *gen, const GenSlot *slot, unsigned cell, GenValue value) {
  Reach reach = reach_cell(gen, slot, cell);
  if (reach.entity->is_by_value) {
    Draft draft;
    GenValue whole = gen_fir_load_at(gen, reach.address, reach.entity);
    const Entity *scalar = draft_member(gen, &draft, "fir.insert_value", reach, whole);
    draft_operand(&draft, gen_fir_convert(gen, value, scalar->stored));
    value = draft_finish_value(&gen->builder, &draft, whole.type);
  }
  gen_fir_store_at(gen, reach.address, reach.entity,
                   gen_fir_convert(gen, value, reach.entity->stored));
}
