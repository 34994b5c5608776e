#include "generators/llvm/uncalled.h"

#include "generators/llvm/bytes.h"

#include <mlir-c/Dialect/LLVM.h>

enum { MAX_ACCESSES = 3, LENGTH_UNIT = 4 };

const Feature llvm_feature_scalable = {
    .name = "scalable-vectors",
    .summary = "a function, never called, with scalable vectors in slots and accesses",
    .percent = 1};

typedef struct {
  GenValues arguments; // an i32, a scalable vector and a pointer
  GenValue slot;
  const GenType *slot_type;
} Unrun;

static const GenType *pick_scalable_type(Gen *gen) {
  MlirType lane = build_lane_type(gen_pick_type(gen))->mlir;
  int64_t lanes = 1 << gen_below(gen, 3);
  return build_other_type(&gen->builder, mlirVectorTypeGetScalable(1, &lanes, &(bool){true}, lane));
}

static GenValue pick_value(Gen *gen, const Unrun *unrun) {
  return unrun->arguments.items[gen_chance(gen, 50)];
}

// LLVM allows a scalable member only beside others of its type.
static const GenType *pick_slot_type(Gen *gen, const Unrun *unrun) {
  Builder *builder = &gen->builder;
  const GenType *member = pick_value(gen, unrun).type;
  if (!gen_chance(gen, 60))
    return member;
  MlirType members[] = {member->mlir, member->mlir};
  unsigned count = gen_chance(gen, 10) ? 0 : COUNT_OF(members);
  return build_other_type(
      builder, gen_chance(gen, 50)
                   ? mlirLLVMArrayTypeGet(member->mlir, count)
                   : mlirLLVMStructTypeLiteralGet(builder->context, count, members, false));
}

static LlvmPointer pick_pointer(Gen *gen, const Unrun *unrun) {
  LlvmPointer pointer = {unrun->slot, 1, true};
  for (unsigned i = 0; i < 2 && gen_chance(gen, 35); i++) {
    const GenType *type = gen_chance(gen, 50) ? unrun->slot_type : pick_value(gen, unrun).type;
    pointer.value = llvm_step(gen, pointer.value, type, (int)gen_below(gen, 2));
  }
  return pointer;
}

static void access_slot(Gen *gen, const Unrun *unrun) {
  enum { LOAD, STORE, SET, COPY_IN, COPY_OUT, FORMS };
  unsigned form = gen_below(gen, FORMS), size = LENGTH_UNIT << gen_below(gen, 3);
  LlvmPointer pointer = pick_pointer(gen, unrun), other = {unrun->arguments.items[2], 1, true};
  GenValue value = pick_value(gen, unrun);
  LlvmType type = {.value = value.type, .align = 1};
  switch (form) {
  case LOAD: llvm_load(gen, pointer, &type); break;
  case STORE: llvm_store(gen, pointer, &type, value); break;
  case SET: llvm_set(gen, pointer, size); break;
  case COPY_IN: llvm_copy(gen, pointer, other, size, false); break;
  default: llvm_copy(gen, other, pointer, size, false);
  }
}

// The linkage keeps the function from a backend.
void llvm_define_uncalled_function(Gen *gen) {
  Builder *builder = &gen->builder;
  GenTypes parameters = {3, {builder->i32, pick_scalable_type(gen), llvm_pointer_type(gen, 0)}};
  MlirOperation function =
      llvm_spelling.function(gen, "scalable", &parameters, &(GenTypes){0}, false);
  mlirOperationSetInherentAttributeByName(
      function, ir_ref("linkage"),
      build_parsed_attr(builder, "#llvm.linkage<available_externally>"));
  Unrun unrun;
  builder->block = build_block(builder, &parameters, &unrun.arguments);
  mlirRegionAppendOwnedBlock(mlirOperationGetRegion(function, 0), builder->block);
  gen->function = (GenFunction){.entry_block = builder->block};
  gen->frame = (GenFrame){0};
  gen->scope = (GenScope){0};
  map_clear(&gen->constants);
  gen_remember(gen, unrun.arguments.items[0]);
  unrun.slot_type = pick_slot_type(gen, &unrun);
  unrun.slot = llvm_alloca(gen, unrun.slot_type, gen_constant(gen, builder->i32, 1), 0, 0);
  for (unsigned left = gen_below(gen, MAX_ACCESSES + 1); left; left--)
    access_slot(gen, &unrun);
  build_plain(builder, "llvm.return", &(GenValues){0});
  builder->block = gen->module_body;
}
