#include "generators/llvm/spelling.h"

#include "support/hash.h"

#include <mlir-c/Dialect/LLVM.h>

GenValue llvm_nullary(Gen *gen, const char *name, const GenType *type) {
  Draft draft;
  draft_begin(&draft, name);
  return draft_finish_value(&gen->builder, &draft, type);
}

void llvm_draft_number(Gen *gen, Draft *draft, const char *name, int64_t number) {
  Builder *builder = &gen->builder;
  draft_attr(builder, draft, name, build_number_attr(builder, builder->i64, number));
}

GenValue llvm_from_cell(Gen *gen, const LlvmType *leaf, GenValue cell) {
  if (leaf->value == leaf->cell)
    return cell;
  return build_unary(&gen->builder, leaf->is_pointer ? "llvm.inttoptr" : "llvm.bitcast", cell,
                     leaf->value);
}

GenValue llvm_to_cell(Gen *gen, const LlvmType *leaf, GenValue value) {
  if (leaf->value == leaf->cell)
    return value;
  return build_unary(&gen->builder, leaf->is_pointer ? "llvm.ptrtoint" : "llvm.bitcast", value,
                     leaf->cell);
}

typedef struct {
  unsigned size, align;
  bool is_public, counts_up;
} GlobalPlan;

// Every run sets up every global, and does so much faster from these than from dense elements.
static MlirAttribute initial_bytes(Gen *gen, GlobalPlan plan) {
  if (!plan.counts_up)
    return build_parsed_attr(&gen->builder, "#llvm.zero");
  char *bytes = ARENA_NEW(&gen->arena, char, plan.size);
  for (unsigned i = 0; i < plan.size; i++)
    bytes[i] = (char)('0' + i);
  return mlirStringAttrGet(gen->builder.context, mlirStringRefCreate(bytes, plan.size));
}

static void define_global(Gen *gen, const char *name, GlobalPlan plan) {
  Builder *builder = &gen->builder;
  MlirType type = mlirLLVMArrayTypeGet(build_integer_type(builder, 8)->mlir, plan.size);
  const char *linkage = plan.is_public ? "#llvm.linkage<external>" : "#llvm.linkage<internal>";
  Draft draft;
  draft_begin(&draft, "llvm.mlir.global");
  draft_attr(builder, &draft, "sym_name", build_string_attr(builder, name));
  draft_attr(builder, &draft, "global_type", mlirTypeAttrGet(type));
  draft_attr(builder, &draft, "value", initial_bytes(gen, plan));
  draft_attr(builder, &draft, "linkage", build_parsed_attr(builder, linkage));
  llvm_draft_number(gen, &draft, "alignment", plan.align);
  draft.region_count = 1;
  MlirBlock block = builder->block;
  builder->block = gen->module_body;
  draft_finish(builder, &draft);
  builder->block = block;
}

// Defines the global when `key` is new.
static GenValue global_address(Gen *gen, const char *prefix, uint64_t key, GlobalPlan plan) {
  Builder *builder = &gen->builder;
  char name[NAME_SIZE];
  if (gen_symbol(gen, prefix, key, name))
    define_global(gen, name, plan);
  Draft draft;
  draft_begin(&draft, "llvm.mlir.addressof");
  draft_attr(builder, &draft, "global_name",
             mlirFlatSymbolRefAttrGet(builder->context, ir_ref(name)));
  return draft_finish_value(builder, &draft, llvm_pointer_type(gen, 0));
}

GenValue llvm_private_word(Gen *gen, const char *name) {
  return global_address(gen, name, 0, (GlobalPlan){.size = 8, .align = 8});
}

GenValue llvm_table(Gen *gen, unsigned size, unsigned align) {
  return global_address(gen, "table", hash_combine(size, align),
                        (GlobalPlan){.size = size, .align = align, .counts_up = true});
}

GenValue llvm_sink(Gen *gen, unsigned size, unsigned align) {
  return global_address(gen, "out", gen->symbols.count,
                        (GlobalPlan){.size = size ? size : 1, .align = align, .is_public = true});
}

static GenValue splat(Gen *gen, GenValue scalar, const GenType *vector) {
  static const int32_t first_lane[MAX_ELEMENTS] = {0};
  Builder *builder = &gen->builder;
  GenValue lanes = gen_constant(gen, vector, 0);
  Draft draft;
  draft_begin(&draft, "llvm.insertelement");
  draft_operands(&draft, &(GenValues){3, {lanes, scalar, gen_constant(gen, builder->i32, 0)}});
  lanes = draft_finish_value(builder, &draft, vector);
  draft_begin(&draft, "llvm.shufflevector");
  draft_operands(&draft, &(GenValues){2, {lanes, lanes}});
  draft_attr(builder, &draft, "mask", build_i32_array_attr(builder, vector->count, first_lane));
  return draft_finish_value(builder, &draft, vector);
}

static GenValue sum_lanes(Gen *gen, GenValue integers) {
  return build_unary(&gen->builder, "llvm.intr.vector.reduce.add", integers,
                     integers.type->element);
}

// What each pointer argument of the entry promises: enough for any of the program's layouts.
static MlirAttribute pointer_promises(Gen *gen) {
  Builder *builder = &gen->builder;
  unsigned size = 1, align = 1;
  for (unsigned i = 0; i < gen->layouts.count; i++) {
    const LlvmLayout *layout = llvm_layout(gen->layouts.items[i]);
    size = layout->suits_entry && layout->type->size > size ? layout->type->size : size;
    align = layout->suits_entry && layout->align > align ? layout->align : align;
  }
  MlirNamedAttribute promises[] = {
      {mlirIdentifierGet(builder->context, ir_ref("llvm.align")),
       build_number_attr(builder, builder->i64, align)},
      {mlirIdentifierGet(builder->context, ir_ref("llvm.dereferenceable")),
       build_number_attr(builder, builder->i64, size)}};
  return mlirDictionaryAttrGet(builder->context, COUNT_OF(promises), promises);
}

static void draft_promises(Gen *gen, Draft *draft, const GenTypes *parameters) {
  MlirContext context = gen->builder.context;
  MlirAttribute promises[MAX_LIST];
  for (unsigned i = 0; i < parameters->count; i++)
    promises[i] = parameters->items[i]->kind == KIND_OTHER
                      ? pointer_promises(gen)
                      : mlirDictionaryAttrGet(context, 0, NULL);
  draft_attr(&gen->builder, draft, "arg_attrs",
             mlirArrayAttrGet(context, parameters->count, promises));
}

static MlirOperation function(Gen *gen, const char *name, const GenTypes *parameters,
                              const GenTypes *results, bool is_public) {
  Builder *builder = &gen->builder;
  MlirType inputs[MAX_LIST];
  for (unsigned i = 0; i < parameters->count; i++)
    inputs[i] = parameters->items[i]->mlir;
  MlirType result =
      results->count ? results->items[0]->mlir : mlirLLVMVoidTypeGet(builder->context);
  Draft draft;
  draft_begin(&draft, "llvm.func");
  draft_attr(builder, &draft, "sym_name", build_string_attr(builder, name));
  draft_attr(builder, &draft, "function_type",
             mlirTypeAttrGet(mlirLLVMFunctionTypeGet(result, parameters->count, inputs, false)));
  if (!is_public)
    draft_attr(builder, &draft, "sym_visibility", build_string_attr(builder, "private"));
  else if (parameters->items[0]->kind == KIND_OTHER)
    draft_promises(gen, &draft, parameters);
  draft.region_count = 1;
  return draft_finish(builder, &draft);
}

static MlirOperation call(Gen *gen, const char *name, const GenValues *arguments,
                          const GenTypes *results) {
  Builder *builder = &gen->builder;
  Draft draft;
  draft_begin(&draft, "llvm.call");
  draft_operands(&draft, arguments);
  draft_segments(builder, &draft, 2, (int32_t[]){(int32_t)arguments->count, 0});
  draft_attr(builder, &draft, "op_bundle_sizes", build_parsed_attr(builder, "array<i32>"));
  draft_attr(builder, &draft, "callee", mlirFlatSymbolRefAttrGet(builder->context, ir_ref(name)));
  draft.results = *results;
  return draft_finish(builder, &draft);
}

const Spelling llvm_spelling = {
    .constant = "llvm.mlir.constant",
    .add = "llvm.add",
    .multiply = "llvm.mul",
    .shift_right = "llvm.lshr",
    .remainder = "llvm.urem",
    .compare = "llvm.icmp",
    .select = "llvm.select",
    .extend = "llvm.sext",
    .truncate = "llvm.trunc",
    .bitcast = "llvm.bitcast",
    .float_add = "llvm.fadd",
    .float_compare = "llvm.fcmp",
    .integer_to_float = "llvm.sitofp",
    .branch = "llvm.br",
    .cond_branch = "llvm.cond_br",
    .multiway_branch = "llvm.switch",
    .function_return = "llvm.return",
    .single_result = true,
    .splat = splat,
    .sum_lanes = sum_lanes,
    .function = function,
    .call = call,
};
