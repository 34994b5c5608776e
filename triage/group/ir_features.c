#include "triage/group/ir_features.h"

#include "support/ir.h"
#include "support/map.h"
#include "support/shim_llvm.h"
#include "triage/group/ir_features_loops.h"
#include "triage/group/ir_features_types.h"
#include "triage/group/ir_features_views.h"

#include <mlir-c/Dialect/LLVM.h>

#define IR_FEATURE_WORDS(name, words) words,
const char *const ir_feature_words[] = {IR_FEATURES(IR_FEATURE_WORDS)};

// The ops that are a feature by themselves.
static const struct {
  IrFeatures features;
  const char *ops[12];
} by_name[] = {
    {{WITH(DEBUG_INFO)}, {"llvm.intr.dbg.declare", "llvm.intr.dbg.value", "llvm.intr.dbg.label"}},
    {{WITH(LIFETIME)},
     {"llvm.intr.lifetime.start", "llvm.intr.lifetime.end", "llvm.intr.invariant.start",
      "llvm.intr.invariant.end"}},
    {{WITH(DERIVED_POINTER)},
     {"llvm.intr.launder.invariant.group", "llvm.intr.strip.invariant.group", "llvm.getelementptr",
      "llvm.addrspacecast"}},
    {{WITH(VOLATILE), WITH(OTHER_NAME)}, {"fir.volatile_cast"}},
    {{WITH(ATOMIC)}, {"llvm.atomicrmw", "llvm.cmpxchg"}},
    {{WITH(ATOMIC), WITH(OTHER_ACCESS)}, {"memref.atomic_rmw", "memref.generic_atomic_rmw"}},
    {{WITH(OTHER_ACCESS)}, {"memref.load", "memref.store", "memref.copy"}},
    {{WITH(POISON)}, {"ub.poison", "llvm.mlir.poison", "llvm.mlir.undef"}},
    {{WITH(TRANSFER), WITH(OTHER_ACCESS)}, {"vector.transfer_read", "vector.transfer_write"}},
    {{WITH(VECTOR_ACCESS), WITH(OTHER_ACCESS)},
     {"vector.load", "vector.store", "vector.maskedload", "vector.maskedstore"}},
    {{WITH(VECTOR_ACCESS)}, {"affine.vector_load", "affine.vector_store"}},
    {{WITH(SCF_LOOP)}, {"scf.for", "scf.forall", "scf.while", "scf.parallel"}},
    {{WITH(NESTED_GRAPH)}, {"scf.execute_region"}},
    {{WITH(REALLOC)}, {"memref.realloc"}},
    {{WITH(HEAP)}, {"memref.dealloc"}},
    {{WITH(INDEX_CAST)}, {"arith.index_cast", "arith.index_castui"}},
    {{WITH(DELINEARIZED)}, {"affine.delinearize_index", "affine.linearize_index"}},
    {{WITH(MEMREF_SLOT)}, {"memref.alloca"}},
    {{WITH(PARALLEL)}, {"affine.parallel"}},
    {{WITH(AFFINE_LOOP)}, {"affine.for"}},
    {{WITH(AFFINE_IF)}, {"affine.if"}},
    {{WITH(SUBVIEW)}, {"memref.subview"}},
    {{WITH(EXPANSION)}, {"memref.expand_shape"}},
    {{WITH(COLLAPSE)}, {"memref.collapse_shape"}},
    {{WITH(MEMSET)}, {"llvm.intr.memset", "llvm.intr.memset.inline"}},
    {{WITH(COPY)}, {"llvm.intr.memcpy", "llvm.intr.memcpy.inline", "llvm.intr.memmove"}},
    {{WITH(CALL), WITH(OTHER_NAME)}, {"func.call", "func.call_indirect", "llvm.call", "fir.call"}},
    {{WITH(OTHER_NAME)},
     {"memref.cast", "memref.reinterpret_cast", "memref.memory_space_cast", "memref.view",
      "memref.transpose", "memref.assume_alignment", "fir.declare", "fir.convert", "fir.copy",
      "fir.array_coor", "fir.coordinate_of", "fir.address_of"}},
};

static const bool *of_name(MlirOperation op) {
  static const IrFeatures none;
  for (size_t i = 0; i < COUNT_OF(by_name); i++)
    for (size_t j = 0; j < COUNT_OF(by_name[i].ops) && by_name[i].ops[j]; j++)
      if (ir_op_is(op, by_name[i].ops[j]))
        return by_name[i].features;
  return none;
}

static bool is_one_of(MlirOperation op, const char *const *names) {
  while (*names && !ir_op_is(op, *names))
    names++;
  return *names != NULL;
}

static bool is_load(MlirOperation op) {
  return is_one_of(op, (const char *const[]){"llvm.load", "fir.load", "memref.load", "affine.load",
                                             "affine.vector_load", NULL});
}

// Its first operand is the value, and its second the address.
static bool is_store(MlirOperation op) {
  return is_one_of(op, (const char *const[]){"llvm.store", "fir.store", "memref.store",
                                             "affine.store", "affine.vector_store", NULL});
}

static bool is_address(MlirType type) {
  return mlirTypeIsAMemRef(type) || mlirTypeIsAUnrankedMemRef(type) ||
         mlirTypeIsALLVMPointerType(type);
}

static bool is_set(MlirOperation op, const char *name) {
  MlirAttribute value = ir_attr(op, name);
  return !mlirAttributeIsNull(value) &&
         (!mlirAttributeIsAInteger(value) || mlirIntegerAttrGetValueInt(value));
}

static bool prints_with(MlirAttribute attribute, const char *piece) {
  Text text = {0};
  if (!mlirAttributeIsNull(attribute))
    mlirAttributePrint(attribute, ir_append_to_text, &text);
  bool has_it = strstr(text_string(&text), piece) != NULL;
  text_free(&text);
  return has_it;
}

static void add_attributes(MlirOperation op, IrFeatures found) {
  static const char *const maps[] = {"map", "condition", "lowerBoundMap", "upperBoundMap"};
  for (size_t i = 0; i < COUNT_OF(maps); i++)
    found[HAS_SEMI_AFFINE] |=
        prints_with(ir_attr(op, maps[i]), " mod ") || prints_with(ir_attr(op, maps[i]), "div ");
  found[HAS_VOLATILE] |= is_set(op, "volatile_") || is_set(op, "isVolatile");
  found[HAS_ATOMIC] |= is_set(op, "ordering");
  found[HAS_BIG_ENDIAN] |= prints_with(ir_attr(op, "dlti.dl_spec"), "\"big\"");
  MlirAttribute element = ir_attr(op, "elem_type");
  if (!mlirAttributeIsNull(element))
    (ir_op_is(op, "llvm.getelementptr") ? ir_features_add_element : ir_features_add_type)(
        mlirTypeAttrGetValue(element), found);
}

static void add_operand_types(MlirOperation op, IrFeatures found) {
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); i++) {
    MlirAttribute type = mlirTypeAttrGet(mlirValueGetType(mlirOperationGetOperand(op, i)));
    found[HAS_VOLATILE] |= prints_with(type, "volatile>");
    found[HAS_LAYOUT_MAP] |= prints_with(type, "affine_map<");
  }
}

static MlirValue root_of(MlirValue pointer) {
  while (is_address(mlirValueGetType(pointer)) && mlirValueIsAOpResult(pointer) &&
         !is_load(mlirOpResultGetOwner(pointer)) &&
         mlirOperationGetNumOperands(mlirOpResultGetOwner(pointer)) &&
         is_address(mlirValueGetType(mlirOperationGetOperand(mlirOpResultGetOwner(pointer), 0))) &&
         !mlirValueEqual(pointer, mlirOperationGetOperand(mlirOpResultGetOwner(pointer), 0)))
    pointer = mlirOperationGetOperand(mlirOpResultGetOwner(pointer), 0);
  return pointer;
}

typedef struct {
  bool *found;
  Map types_at; // a hash of an affine access's memref, map and indices, to its type
} Survey;

static bool is_punned(MlirValue address, MlirType stored) {
  if (!mlirValueIsAOpResult(address) || !ir_op_is(mlirOpResultGetOwner(address), "llvm.alloca"))
    return false;
  MlirType slot = mlirTypeAttrGetValue(ir_attr(mlirOpResultGetOwner(address), "elem_type"));
  return !mlirTypeEqual(slot, stored) && !shim_llvm_is_array(slot) &&
         !mlirTypeIsALLVMStructType(slot);
}

static void add_access(Survey *survey, MlirOperation op) {
  bool stores = is_store(op), *found = survey->found;
  MlirValue value = stores ? mlirOperationGetOperand(op, 0) : mlirOperationGetResult(op, 0);
  MlirType type = mlirValueGetType(value);
  found[HAS_STORED_ADDRESS] |= stores && is_address(type) &&
                               (mlirTypeIsAMemRef(type) || mlirValueIsAOpResult(root_of(value)));
  if (string_starts_with(ir_op_name(op), "llvm.")) {
    ir_features_add_type(type, found);
    found[HAS_PUNNED_STORE] |= stores && is_punned(mlirOperationGetOperand(op, 1), type);
  }
  // Two loads of different widths do nothing to each other.
  if (!stores || !string_starts_with(ir_op_name(op), "affine."))
    return;
  uint64_t place = pointer_key(ir_attr(op, "map").ptr);
  for (intptr_t i = 1; i < mlirOperationGetNumOperands(op); i++)
    place = hash_combine(place, pointer_key(mlirOperationGetOperand(op, i).ptr));
  MapValue *known = map_slot(&survey->types_at, place);
  found[HAS_MIXED_WIDTHS] |= known->pointer && known->pointer != type.ptr;
  known->pointer = (void *)type.ptr;
}

static void add_intrinsic(MlirOperation op, IrFeatures found) {
  MlirValue target = mlirOperationGetOperand(op, 0), source = mlirOperationGetOperand(op, 1);
  bool is_copy = is_address(mlirValueGetType(source));
  if (is_copy && mlirValueEqual(root_of(target), root_of(source)))
    found[HAS_SELF_COPY] = true;
  else if (!mlirValueEqual(root_of(target), target) || !mlirValueEqual(root_of(source), source))
    found[is_copy ? HAS_INDIRECT_COPY : HAS_INDIRECT_MEMSET] = true;
}

static bool reaches(MlirBlock from, MlirBlock goal, Map *seen) {
  MlirOperation last = mlirBlockGetTerminator(from);
  if (mlirOperationIsNull(last) || map_slot(seen, pointer_key(from.ptr))->number++)
    return false;
  for (intptr_t i = 0; i < mlirOperationGetNumSuccessors(last); i++) {
    MlirBlock next = mlirOperationGetSuccessor(last, i);
    if (mlirBlockEqual(next, goal) || reaches(next, goal, seen))
      return true;
  }
  return false;
}

static bool has_path(MlirBlock from, MlirBlock goal) {
  Map seen = {0};
  bool has_one = reaches(from, goal, &seen);
  map_free(&seen);
  return has_one;
}

static void add_blocks(MlirOperation op, IrFeatures found) {
  FOR_EACH_REGION (region, op) {
    MlirBlock entry = mlirRegionGetFirstBlock(region);
    FOR_EACH_BLOCK (block, region) {
      found[HAS_UNREACHABLE] |= !mlirBlockEqual(block, entry) && !has_path(entry, block);
    }
  }
}

static void add_structure(MlirOperation op, const IrFeatures own, IrFeatures found) {
  bool gives_address = mlirOperationGetNumResults(op) == 1 &&
                       is_address(mlirValueGetType(mlirOperationGetResult(op, 0)));
  if (gives_address && (ir_op_is(op, "llvm.bitcast") || ir_op_is(op, "llvm.inttoptr"))) {
    found[HAS_DERIVED_POINTER] = true;
  } else if (ir_op_is(op, "arith.select") || ir_op_is(op, "llvm.select")) {
    found[HAS_OTHER_NAME] |= !mlirTypeIsAInteger(mlirValueGetType(mlirOperationGetResult(op, 0)));
  } else if (ir_op_is(op, "affine.if")) {
    MlirBlock otherwise = mlirRegionGetFirstBlock(mlirOperationGetRegion(op, 1));
    found[HAS_ELSE_BRANCH] |=
        !mlirBlockIsNull(otherwise) && !mlirOperationEqual(mlirBlockGetFirstOperation(otherwise),
                                                           mlirBlockGetTerminator(otherwise));
  } else if (own[HAS_COPY] || own[HAS_MEMSET]) {
    add_intrinsic(op, found);
  } else if (mlirOperationGetNumSuccessors(op)) {
    found[HAS_CONTROL_FLOW] = true;
    found[HAS_BACK_EDGE] |= has_path(mlirOperationGetBlock(op), mlirOperationGetBlock(op));
  } else {
    found[HAS_CONTROL_FLOW] |= mlirOperationGetNumRegions(op) && !ir_symbol_name(op) &&
                               !ir_op_is(op, "builtin.module") &&
                               !string_starts_with(ir_op_name(op), "affine.");
  }
}

static MlirWalkResult survey_op(MlirOperation op, void *argument) {
  Survey *survey = argument;
  const bool *own = of_name(op);
  for (unsigned i = 0; i < IR_FEATURE_COUNT; i++)
    survey->found[i] |= own[i];
  add_attributes(op, survey->found);
  add_operand_types(op, survey->found);
  add_structure(op, own, survey->found);
  add_blocks(op, survey->found);
  ir_features_add_views(op, own, survey->found);
  ir_features_add_loops(op, survey->found);
  if (is_load(op) || is_store(op))
    add_access(survey, op);
  return MlirWalkResultAdvance;
}

void ir_features_add(MlirOperation module, IrFeatures found) {
  Survey survey = {0};
  survey.found = found;
  mlirOperationWalk(module, survey_op, &survey, MlirWalkPreOrder);
  map_free(&survey.types_at);
}

unsigned ir_features_common(const IrFeatures a, const IrFeatures b) {
  unsigned count = 0;
  for (unsigned i = 0; i < IR_FEATURE_COUNT; i++)
    count += a[i] && b[i];
  return count;
}
