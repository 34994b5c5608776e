#include "generators/llvm/types.h"

#include <mlir-c/Dialect/LLVM.h>

enum { MAX_CELLS = 6, MAX_FIELDS = 4, MAX_DEPTH = 3, LONG_ARRAY = 15, NARROW_SPACE = 270 };

static const Feature feature_structs = {
    .name = "structs", .summary = "structs, nested and padded", .percent = 55};
static const Feature feature_arrays = {
    .name = "arrays", .summary = "arrays, nested, and a few too long to split", .percent = 40};
static const Feature feature_packed = {
    .name = "packed-structs", .summary = "structs without padding", .percent = 30};
static const Feature feature_empty = {
    .name = "empty-types", .summary = "structs and arrays of no bytes", .percent = 12};
static const Feature feature_pointers = {
    .name = "pointer-cells", .summary = "pointers and vectors of them as data", .percent = 20};
static const Feature feature_exotic = {
    .name = "exotic-cells", .summary = "f80, f128, masks and long vectors", .percent = 12};
static const Feature feature_counted = {
    .name = "array-sizes", .summary = "allocas of several elements", .percent = 15};
static const Feature feature_alignments = {
    .name = "slot-alignments", .summary = "allocas of any stated alignment", .percent = 25};
static const Feature feature_spaces = {
    .name = "address-spaces", .summary = "allocas in another address space", .percent = 6};
static const Feature feature_lifetimes = {
    .name = "lifetimes", .summary = "lifetime markers", .percent = 25};
static const Feature feature_raw = {
    .name = "raw-slots", .summary = "slots that may hold any bits, read to globals", .percent = 45};
static const Feature feature_big_endian = {
    .name = "big-endian", .summary = "a big-endian data layout", .percent = 12};
static const Feature feature_loose_i64 = {
    .name = "loose-i64", .summary = "a data layout that aligns i64 to 4 bytes", .percent = 8};

const Feature llvm_feature_data_layout = {.name = "data-layout",
                                          .summary =
                                              "a stated data layout, in place of MLIR's default",
                                          .percent = ALWAYS};

const Feature *const llvm_type_features[] = {&feature_structs,   &feature_arrays,
                                             &feature_packed,    &feature_empty,
                                             &feature_pointers,  &feature_exotic,
                                             &feature_counted,   &feature_alignments,
                                             &feature_spaces,    &feature_lifetimes,
                                             &feature_raw,       &feature_big_endian,
                                             &feature_loose_i64, NULL};

// Clang's for x86-64, but for the two parameters.
#define DATA_LAYOUT(order, i64_bits)                                                               \
  "#dlti.dl_spec<!llvm.ptr<270> = dense<32> : vector<4xi64>, "                                     \
  "!llvm.ptr<271> = dense<32> : vector<4xi64>, !llvm.ptr<272> = dense<64> : vector<4xi64>, "       \
  "i64 = dense<" i64_bits "> : vector<2xi64>, i128 = dense<128> : vector<2xi64>, "                 \
  "f80 = dense<128> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, "                      \
  "i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, "                                 \
  "i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, "                             \
  "f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, "                             \
  "f128 = dense<128> : vector<2xi64>, \"dlti.endianness\" = \"" order "\", "                       \
  "\"dlti.mangling_mode\" = \"e\", \"dlti.legal_int_widths\" = array<i32: 8, 16, 32, 64>, "        \
  "\"dlti.stack_alignment\" = 128 : i64>"

void llvm_set_data_layout(Gen *gen) {
  static const char *const layouts[2][2] = {
      {DATA_LAYOUT("little", "64"), DATA_LAYOUT("little", "32")},
      {DATA_LAYOUT("big", "64"), DATA_LAYOUT("big", "32")}};
  if (!gen_has(gen, &llvm_feature_data_layout))
    return;
  const char *text = layouts[gen_has(gen, &feature_big_endian)][gen_has(gen, &feature_loose_i64)];
  mlirOperationSetDiscardableAttributeByName(mlirBlockGetParentOperation(gen->module_body),
                                             ir_ref("dlti.dl_spec"),
                                             build_parsed_attr(&gen->builder, text));
}

const GenType *llvm_pointer_type(Gen *gen, unsigned space) {
  return build_other_type(&gen->builder, mlirLLVMPointerTypeGet(gen->builder.context, space));
}

static unsigned aligned(unsigned offset, unsigned align) {
  return (offset + align - 1) & ~(align - 1);
}

static unsigned bit_count(const GenType *type) {
  return type->kind == KIND_OTHER ? 64 : build_lane_type(type)->width * type->count;
}

// Stored as `value`, which has as many bits as `cell`.
static LlvmType *new_leaf(Gen *gen, const GenType *value, const GenType *cell) {
  LlvmType *type = ARENA_NEW(&gen->arena, LlvmType, 1);
  *type = (LlvmType){
      .value = value, .cell = cell, .size = (bit_count(cell) + 7) / 8, .align = 1, .cell_count = 1};
  while (type->align < type->size)
    type->align *= 2;
  if (value->kind == KIND_INTEGER && type->align == 8 && gen_has(gen, &feature_loose_i64))
    type->align = 4;
  // MLIR's default is 4 bytes from 64 bits on.
  if (value->kind == KIND_INTEGER && !gen_has(gen, &llvm_feature_data_layout))
    type->align = value->width >= 64 ? 4 : (type->size > 4 ? 8 : type->align);
  type->stride = aligned(type->size, type->align);
  return type;
}

const LlvmType *llvm_leaf_type(Gen *gen, const GenType *value) {
  return new_leaf(gen, value, value);
}

bool llvm_has_spare_bits(const LlvmType *leaf) {
  return bit_count(leaf->cell) % 8 != 0;
}

static const LlvmType *pick_pointer_leaf(Gen *gen) {
  static const unsigned spaces[] = {0, 0, 0, 1, NARROW_SPACE};
  Builder *builder = &gen->builder;
  unsigned space = spaces[gen_below(gen, COUNT_OF(spaces))];
  if (space == NARROW_SPACE && !gen_has(gen, &llvm_feature_data_layout))
    space = 1;
  const GenType *value = llvm_pointer_type(gen, space);
  const GenType *cell = space == NARROW_SPACE ? builder->i32 : builder->i64;
  if (!space && gen_chance(gen, 15)) {
    value = build_other_type(builder, mlirVectorTypeGet(1, (int64_t[]){2}, value->mlir));
    cell = build_vector_type(builder, cell, 2);
  }
  LlvmType *type = new_leaf(gen, value, cell);
  type->is_pointer = true;
  return type;
}

static const LlvmType *pick_exotic_leaf(Gen *gen) {
  static const struct {
    const char *real;
    unsigned width, lanes;
  } rows[] = {{NULL, 1, 8}, {NULL, 1, 16}, {NULL, 1, 5},   {NULL, 8, 16},    {NULL, 8, 6},
              {NULL, 4, 4}, {NULL, 16, 5}, {"f80", 80, 0}, {"f128", 128, 0}, {"f80", 80, 0}};
  Builder *builder = &gen->builder;
  unsigned row = gen_below(gen, COUNT_OF(rows));
  const GenType *integer = build_integer_type(builder, rows[row].width);
  if (!rows[row].real)
    return llvm_leaf_type(gen, build_vector_type(builder, integer, rows[row].lanes));
  MlirType real = mlirTypeAttrGetValue(build_parsed_attr(builder, rows[row].real));
  return new_leaf(gen, build_other_type(builder, real), integer);
}

static const LlvmType *pick_any_leaf(Gen *gen) {
  if (gen_uses(gen, &feature_pointers, 35))
    return pick_pointer_leaf(gen);
  if (gen_uses(gen, &feature_exotic, 35))
    return pick_exotic_leaf(gen);
  if (gen_chance(gen, 30))
    return llvm_leaf_type(gen, build_integer_type(&gen->builder, 8U << gen_below(gen, 4)));
  return llvm_leaf_type(gen, gen_pick_type(gen));
}

// Where big-endian memory keeps spare bits is open, so a program that puns them cannot be judged.
const LlvmType *llvm_pick_leaf_type(Gen *gen) {
  const LlvmType *leaf = pick_any_leaf(gen);
  if (gen->version > 1 && llvm_has_spare_bits(leaf) && gen_uses(gen, &feature_big_endian, 70))
    return llvm_leaf_type(gen, gen->builder.i32);
  return leaf;
}

static LlvmType *new_aggregate(Gen *gen, unsigned room) {
  LlvmType *type = ARENA_NEW(&gen->arena, LlvmType, 1);
  type->align = 1;
  type->members = ARENA_NEW(&gen->arena, const LlvmType *, room);
  type->offsets = ARENA_NEW(&gen->arena, unsigned, room);
  return type;
}

static void add_member(LlvmType *type, const LlvmType *member, unsigned align) {
  unsigned offset = aligned(type->size, align);
  type->members[type->member_count] = member;
  type->offsets[type->member_count++] = offset;
  type->size = offset + member->stride;
  type->align = align > type->align ? align : type->align;
  type->cell_count += member->cell_count;
}

const LlvmType *llvm_array_type(Gen *gen, const LlvmType *element, unsigned count) {
  LlvmType *type = new_aggregate(gen, count);
  for (unsigned i = 0; i < count; i++)
    add_member(type, element, element->align);
  type->is_array = true;
  type->align = element->align;
  type->stride = type->size;
  type->value = build_other_type(&gen->builder, mlirLLVMArrayTypeGet(element->value->mlir, count));
  return type;
}

static const LlvmType *pick_type(Gen *gen, unsigned depth, unsigned aggregate_percent);

static const LlvmType *pick_array(Gen *gen, unsigned depth) {
  const LlvmType *element = pick_type(gen, depth + 1, 25);
  unsigned count = 1 + gen_below(gen, 4);
  if (!depth && element->stride <= 2 && gen_chance(gen, 10))
    return llvm_array_type(gen, element, LONG_ARRAY + count);
  while (count > 1 &&
         (count * element->stride > LLVM_MAX_BYTES || count * element->cell_count > MAX_CELLS))
    count--;
  return llvm_array_type(gen, element, count);
}

static const LlvmType *pick_struct(Gen *gen, unsigned depth, unsigned fields) {
  LlvmType *type = new_aggregate(gen, fields);
  bool is_packed = gen_uses(gen, &feature_packed, 55);
  MlirType body[MAX_FIELDS];
  for (unsigned i = 0; i < fields; i++) {
    const LlvmType *field = pick_type(gen, depth + 1, 25);
    unsigned align = is_packed ? 1 : field->align;
    if (aligned(type->size, align) + field->stride > LLVM_MAX_BYTES ||
        type->cell_count + field->cell_count > MAX_CELLS)
      continue;
    body[type->member_count] = field->value->mlir;
    add_member(type, field, align);
  }
  type->size = type->stride = aligned(type->size, type->align);
  type->value = build_other_type(
      &gen->builder,
      mlirLLVMStructTypeLiteralGet(gen->builder.context, type->member_count, body, is_packed));
  return type;
}

static const LlvmType *pick_type(Gen *gen, unsigned depth, unsigned aggregate_percent) {
  if (depth && gen_uses(gen, &feature_empty, 25))
    return gen_chance(gen, 50) ? llvm_array_type(gen, llvm_pick_leaf_type(gen), 0)
                               : pick_struct(gen, depth, 0);
  if (depth < MAX_DEPTH && gen_uses(gen, &feature_structs, aggregate_percent))
    return pick_struct(gen, depth, 1 + gen_below(gen, MAX_FIELDS));
  if (depth < MAX_DEPTH && gen_uses(gen, &feature_arrays, aggregate_percent))
    return pick_array(gen, depth);
  return llvm_pick_leaf_type(gen);
}

unsigned llvm_member_at(const LlvmType *type, unsigned offset) {
  unsigned member = 0;
  while (member + 1 < type->member_count && type->offsets[member + 1] <= offset)
    member++;
  return member;
}

LlvmPart llvm_pick_part(Gen *gen, const LlvmType *type) {
  LlvmPart part = {type, 0};
  while (part.type->member_count && gen_chance(gen, 55)) {
    unsigned member = gen_below(gen, part.type->member_count);
    part = (LlvmPart){part.type->members[member], part.offset + part.type->offsets[member]};
  }
  return part;
}

// Returns the place of the next cell.
static LlvmPart *list_cells(LlvmLayout *layout, LlvmPart *next, LlvmPart part) {
  const LlvmType *type = part.type;
  for (unsigned i = 0; i < type->member_count; i++)
    next = list_cells(layout, next, (LlvmPart){type->members[i], part.offset + type->offsets[i]});
  if (!type->cell)
    return next;
  if (llvm_has_spare_bits(type))
    layout->rigid |= llvm_bytes(part.offset, type->size);
  else if (build_lane_type(type->cell)->kind != KIND_FLOAT)
    layout->exact |= llvm_bytes(part.offset, type->size);
  *next = part;
  return next + 1;
}

static LlvmLayout *new_layout(Gen *gen, const LlvmType *type, bool is_raw) {
  LlvmLayout *layout = ARENA_NEW(&gen->arena, LlvmLayout, 1);
  *layout = (LlvmLayout){.base = *type->value,
                         .type = type,
                         .align = type->align,
                         .is_raw = is_raw,
                         .cells = ARENA_NEW(&gen->arena, LlvmPart, type->cell_count)};
  list_cells(layout, layout->cells, (LlvmPart){type, 0});
  if (is_raw)
    layout->rigid = layout->exact = 0;
  return layout;
}

const GenType *llvm_pick_layout(Gen *gen) {
  bool is_counted = gen_uses(gen, &feature_counted, 35);
  // The first layout is often one that mem2reg can promote unaided.
  const LlvmType *type =
      is_counted ? pick_array(gen, 0) : pick_type(gen, 0, gen->layouts.count ? 75 : 45);
  if (!type->cell_count)
    type = llvm_pick_leaf_type(gen);
  LlvmLayout *layout = new_layout(gen, type, gen_uses(gen, &feature_raw, 55));
  layout->is_counted = is_counted && type->is_array;
  layout->is_marked = gen_uses(gen, &feature_lifetimes, 70);
  layout->space = gen_uses(gen, &feature_spaces, 50);
  layout->states_align = gen_uses(gen, &feature_alignments, 70);
  if (layout->states_align)
    layout->align = 1U << gen_below(gen, 6);
  // Arguments may overlap in any way. And where the oracle sees a pointer loaded from one, it
  // supplies a real address, whose bits are unspecified.
  layout->suits_entry = layout->exact == llvm_bytes(0, type->size) && !layout->space &&
                        !gen_has(gen, &feature_pointers);
  return &layout->base;
}

const GenType *llvm_single_layout(Gen *gen, const GenType *cell) {
  LlvmLayout *layout = new_layout(gen, llvm_leaf_type(gen, cell), false);
  layout->is_plain = true;
  return &layout->base;
}

const GenType *llvm_part_layout(Gen *gen, const LlvmLayout *whole, LlvmPart part, unsigned align) {
  LlvmLayout *layout = new_layout(gen, part.type, whole->is_raw);
  layout->space = whole->space;
  layout->align = llvm_align_at(align, part.offset);
  layout->states_align = true;
  return &layout->base;
}
