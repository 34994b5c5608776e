#include "triage/group/ir_features.h"

#include "support/ir.h"
#include "support/map.h"
#include "support/shim_llvm.h"
#include "triage/group/ir_features_loops.h"
#include "triage/group/ir_features_types.h"
#include "triage/group/ir_features_views.h"

#include <mlir-c/Dialect/LLVM.h>

const char *ir_feature_words(unsigned ingredient) {
#define INGREDIENT_WORDS(name, words) words,
  static const char *const all[] = {IR_FEATURES(INGREDIENT_WORDS)};
  return all[ingredient];
}

// The ops that are an ingredient by themselves.
static const struct {
  IrFeatures ingredients;
  const char *ops[12];
} by_name[] = {
    {HAS(DEBUG_INFO), {"llvm.intr.dbg.declare", "llvm.intr.dbg.value", "llvm.intr.dbg.label"}},
    {HAS(LIFETIME),
     {"llvm.intr.lifetime.start", "llvm.intr.lifetime.end", "llvm.intr.invariant.start",
      "llvm.intr.invariant.end"}},
    {HAS(DERIVED_POINTER),
     {"llvm.intr.launder.invariant.group", "llvm.intr.strip.invariant.group", "llvm.getelementptr",
      "llvm.addrspacecast"}},
    {HAS(VOLATILE) | HAS(OTHER_NAME), {"fir.volatile_cast"}},
    {HAS(ATOMIC), {"llvm.atomicrmw", "llvm.cmpxchg"}},
    {HAS(ATOMIC) | HAS(OTHER_ACCESS), {"memref.atomic_rmw", "memref.generic_atomic_rmw"}},
    {HAS(OTHER_ACCESS), {"memref.load", "memref.store", "memref.copy"}},
    {HAS(POISON), {"ub.poison", "llvm.mlir.poison", "llvm.mlir.undef"}},
    {HAS(TRANSFER) | HAS(OTHER_ACCESS), {"vector.transfer_read", "vector.transfer_write"}},
    {HAS(VECTOR_ACCESS) | HAS(OTHER_ACCESS),
     {"vector.load", "vector.store", "vector.maskedload", "vector.maskedstore"}},
    {HAS(VECTOR_ACCESS), {"affine.vector_load", "affine.vector_store"}},
    {HAS(SCF_LOOP), {"scf.for", "scf.forall", "scf.while", "scf.parallel"}},
    {HAS(NESTED_GRAPH), {"scf.execute_region"}},
    {HAS(REALLOC), {"memref.realloc"}},
    {HAS(HEAP), {"memref.dealloc"}},
    {HAS(INDEX_CAST), {"arith.index_cast", "arith.index_castui"}},
    {HAS(DELINEARIZED), {"affine.delinearize_index", "affine.linearize_index"}},
    {HAS(MEMREF_SLOT), {"memref.alloca"}},
    {HAS(PARALLEL), {"affine.parallel"}},
    {HAS(AFFINE_LOOP), {"affine.for"}},
    {HAS(AFFINE_IF), {"affine.if"}},
    {HAS(SUBVIEW), {"memref.subview"}},
    {HAS(EXPANSION), {"memref.expand_shape"}},
    {HAS(COLLAPSE), {"memref.collapse_shape"}},
    {HAS(MEMSET), {"llvm.intr.memset", "llvm.intr.memset.inline"}},
    {HAS(COPY), {"llvm.intr.memcpy", "llvm.intr.memcpy.inline", "llvm.intr.memmove"}},
    {HAS(CALL) | HAS(OTHER_NAME), {"func.call", "func.call_indirect", "llvm.call", "fir.call"}},
    {HAS(OTHER_NAME),
     {"memref.cast", "memref.reinterpret_cast", "memref.memory_space_cast", "memref.view",
      "memref.transpose", "memref.assume_alignment", "fir.declare", "fir.convert", "fir.copy",
      "fir.array_coor", "fir.coordinate_of", "fir.address_of"}},
};

static IrFeatures of_name(MlirOperation op) {
  for (size_t i = 0; i < COUNT_OF(by_name); i++)
    for (size_t j = 0; j < COUNT_OF(by_name[i].ops) && by_name[i].ops[j]; j++)
      if (ir_op_is(op, by_name[i].ops[j]))
        return by_name[i].ingredients;
  return 0;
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

static IrFeatures of_attributes(MlirOperation op) {
  static const char *const maps[] = {"map", "condition", "lowerBoundMap", "upperBoundMap"};
  IrFeatures found = 0;
  for (size_t i = 0; i < COUNT_OF(maps); i++)
    if (prints_with(ir_attr(op, maps[i]), " mod ") || prints_with(ir_attr(op, maps[i]), "div "))
      found |= HAS(SEMI_AFFINE);
  if (is_set(op, "volatile_") || is_set(op, "isVolatile"))
    found |= HAS(VOLATILE);
  if (is_set(op, "ordering"))
    found |= HAS(ATOMIC);
  if (prints_with(ir_attr(op, "dlti.dl_spec"), "\"big\""))
    found |= HAS(BIG_ENDIAN);
  MlirAttribute element = ir_attr(op, "elem_type");
  if (mlirAttributeIsNull(element))
    return found;
  bool indexes = ir_op_is(op, "llvm.getelementptr");
  return found |
         (indexes ? ir_features_of_element : ir_features_of_type)(mlirTypeAttrGetValue(element));
}

static IrFeatures of_operand_types(MlirOperation op) {
  IrFeatures found = 0;
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); i++) {
    MlirAttribute type = mlirTypeAttrGet(mlirValueGetType(mlirOperationGetOperand(op, i)));
    found |= prints_with(type, "volatile>") ? HAS(VOLATILE) : 0;
    found |= prints_with(type, "affine_map<") ? HAS(LAYOUT_MAP) : 0;
  }
  return found;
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
  IrFeatures found;
  Map types_at; // a hash of an affine access's memref, map and indices, to its type
} Survey;

static bool is_punned(MlirValue address, MlirType stored) {
  if (!mlirValueIsAOpResult(address) || !ir_op_is(mlirOpResultGetOwner(address), "llvm.alloca"))
    return false;
  MlirType slot = mlirTypeAttrGetValue(ir_attr(mlirOpResultGetOwner(address), "elem_type"));
  return !mlirTypeEqual(slot, stored) && !shim_llvm_is_array(slot) &&
         !mlirTypeIsALLVMStructType(slot);
}

static IrFeatures of_access(Survey *survey, MlirOperation op) {
  bool stores = is_store(op);
  MlirType type =
      mlirValueGetType(stores ? mlirOperationGetOperand(op, 0) : mlirOperationGetResult(op, 0));
  IrFeatures found = stores && is_address(type) &&
                             (mlirTypeIsAMemRef(type) ||
                              mlirValueIsAOpResult(root_of(mlirOperationGetOperand(op, 0))))
                         ? HAS(STORED_ADDRESS)
                         : 0;
  if (string_starts_with(ir_op_name(op), "llvm."))
    return found | ir_features_of_type(type) |
           (stores && is_punned(mlirOperationGetOperand(op, 1), type) ? HAS(PUNNED_STORE) : 0);
  uint64_t place = pointer_key(ir_attr(op, "map").ptr);
  for (intptr_t i = stores; i < mlirOperationGetNumOperands(op); i++)
    place = hash_combine(place, pointer_key(mlirOperationGetOperand(op, i).ptr));
  // Two loads of different widths do nothing to each other.
  if (!stores || !string_starts_with(ir_op_name(op), "affine."))
    return found;
  MapValue *known = map_slot(&survey->types_at, place);
  found |= known->pointer && known->pointer != type.ptr ? HAS(MIXED_WIDTHS) : 0;
  known->pointer = (void *)type.ptr;
  return found;
}

static IrFeatures of_intrinsic(MlirOperation op) {
  MlirValue target = mlirOperationGetOperand(op, 0), source = mlirOperationGetOperand(op, 1);
  bool is_copy = is_address(mlirValueGetType(source));
  if (is_copy && mlirValueEqual(root_of(target), root_of(source)))
    return HAS(SELF_COPY);
  bool is_direct =
      mlirValueEqual(root_of(target), target) && mlirValueEqual(root_of(source), source);
  return is_direct ? 0 : is_copy ? HAS(INDIRECT_COPY) : HAS(INDIRECT_MEMSET);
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

static IrFeatures of_branch(MlirOperation op) {
  Map seen = {0};
  bool loops = reaches(mlirOperationGetBlock(op), mlirOperationGetBlock(op), &seen);
  map_free(&seen);
  return HAS(CONTROL_FLOW) | (loops ? HAS(BACK_EDGE) : 0);
}

static IrFeatures of_blocks(MlirOperation op) {
  IrFeatures found = 0;
  FOR_EACH_REGION (region, op) {
    MlirBlock entry = mlirRegionGetFirstBlock(region);
    FOR_EACH_BLOCK (block, region) {
      Map seen = {0};
      found |= mlirBlockEqual(block, entry) || reaches(entry, block, &seen) ? 0 : HAS(UNREACHABLE);
      map_free(&seen);
    }
  }
  return found;
}

static IrFeatures of_structure(MlirOperation op, IrFeatures own) {
  const char *name = ir_op_name(op);
  bool gives_address = mlirOperationGetNumResults(op) == 1 &&
                       is_address(mlirValueGetType(mlirOperationGetResult(op, 0)));
  if (gives_address && (ir_op_is(op, "llvm.bitcast") || ir_op_is(op, "llvm.inttoptr")))
    return HAS(DERIVED_POINTER);
  if (is_one_of(op, (const char *const[]){"arith.select", "llvm.select", NULL}))
    return mlirTypeIsAInteger(mlirValueGetType(mlirOperationGetResult(op, 0))) ? 0
                                                                               : HAS(OTHER_NAME);
  if (ir_op_is(op, "affine.if")) {
    MlirBlock otherwise = mlirRegionGetFirstBlock(mlirOperationGetRegion(op, 1));
    return !mlirBlockIsNull(otherwise) && !mlirOperationEqual(mlirBlockGetFirstOperation(otherwise),
                                                              mlirBlockGetTerminator(otherwise))
               ? HAS(ELSE_BRANCH)
               : 0;
  }
  if (own & (HAS(COPY) | HAS(MEMSET)))
    return of_intrinsic(op);
  if (mlirOperationGetNumSuccessors(op))
    return of_branch(op);
  bool holds_code = mlirOperationGetNumRegions(op) && !ir_symbol_name(op) &&
                    !ir_op_is(op, "builtin.module") && !string_starts_with(name, "affine.");
  return holds_code ? HAS(CONTROL_FLOW) : 0;
}

static MlirWalkResult survey_op(MlirOperation op, void *argument) {
  Survey *survey = argument;
  IrFeatures own = of_name(op);
  survey->found |= own | of_attributes(op) | of_operand_types(op) | of_structure(op, own) |
                   of_blocks(op) | ir_features_of_views(op, own) | ir_features_of_loops(op);
  if (is_load(op) || is_store(op))
    survey->found |= of_access(survey, op);
  return MlirWalkResultAdvance;
}

IrFeatures ir_features_of(MlirOperation module) {
  Survey survey = {0};
  mlirOperationWalk(module, survey_op, &survey, MlirWalkPreOrder);
  map_free(&survey.types_at);
  return survey.found;
}
