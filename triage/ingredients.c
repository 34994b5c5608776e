#include "triage/ingredients.h"

#include "support/ir.h"
#include "support/map.h"
#include "support/shim_llvm.h"

#include <mlir-c/Dialect/LLVM.h>

const char *ingredient_words(unsigned ingredient) {
#define INGREDIENT_WORDS(name, words) words,
  static const char *const all[] = {INGREDIENTS(INGREDIENT_WORDS)};
  return all[ingredient];
}

// By a piece of an op's name. The first that matches counts.
static const struct {
  const char *piece;
  Ingredients ingredients;
} by_name[] = {
    {".dbg.", HAS(DEBUG_INFO)},
    {".lifetime.", HAS(LIFETIME)},
    {".invariant.group", HAS(DERIVED_POINTER)},
    {".invariant.", HAS(LIFETIME)},
    {"volatile_cast", HAS(VOLATILE) | HAS(OTHER_NAME)},
    {"atomic", HAS(ATOMIC)},
    {"cmpxchg", HAS(ATOMIC)},
    {".poison", HAS(POISON)},
    {".mlir.undef", HAS(POISON)},
    {".transfer_", HAS(TRANSFER)},
    {"vector.masked", HAS(VECTOR_ACCESS)},
    {"vector_load", HAS(VECTOR_ACCESS)},
    {"vector_store", HAS(VECTOR_ACCESS)},
    {"vector.load", HAS(VECTOR_ACCESS)},
    {"vector.store", HAS(VECTOR_ACCESS)},
    {"scf.for", HAS(SCF_LOOP)},
    {"scf.while", HAS(SCF_LOOP)},
    {"scf.parallel", HAS(SCF_LOOP)},
    {"scf.execute_region", HAS(NESTED_GRAPH)},
    {".realloc", HAS(REALLOC)},
    {"affine.parallel", HAS(PARALLEL)},
    {"affine.for", HAS(AFFINE_LOOP)},
    {"affine.if", HAS(AFFINE_IF)},
    {".subview", HAS(SUBVIEW)},
    {"expand_shape", HAS(EXPANSION)},
    {"collapse_shape", HAS(COLLAPSE)},
    {"memref.dealloc", HAS(HEAP)},
    {"llvm.intr.memset", HAS(MEMSET)},
    {"llvm.intr.mem", HAS(COPY)},
    {"getelementptr", HAS(DERIVED_POINTER)},
    {"addrspacecast", HAS(DERIVED_POINTER)},
    {"call", HAS(OTHER_NAME)},
    {"memref.cast", HAS(OTHER_NAME)},
    {"_cast", 0},
    {"memref.view", HAS(OTHER_NAME)},
    {"memref.transpose", HAS(OTHER_NAME)},
    {"assume_alignment", HAS(OTHER_NAME)},
    {"fir.declare", HAS(OTHER_NAME)},
    {"fir.convert", HAS(OTHER_NAME)},
    {"fir.copy", HAS(OTHER_NAME)},
    {"_coor", HAS(OTHER_NAME)},
    {"coordinate_of", HAS(OTHER_NAME)},
    {"address_of", HAS(OTHER_NAME)},
};

static bool is_address(MlirType type) {
  return mlirTypeIsAMemRef(type) || mlirTypeIsAUnrankedMemRef(type) ||
         mlirTypeIsALLVMPointerType(type);
}

static bool is_odd(uint64_t bits) {
  return bits < 8 || (bits & (bits - 1));
}

static unsigned scalar_width(MlirType type) {
  return mlirTypeIsAInteger(type) ? mlirIntegerTypeGetWidth(type)
         : mlirTypeIsAFloat(type) ? mlirFloatTypeGetWidth(type)
                                  : 64;
}

static Ingredients of_memory_type(MlirType type);

// A struct is padded to its alignment, so only a bare odd type has a stride other than its size.
static Ingredients of_element_type(MlirType type) {
  Ingredients found = of_memory_type(type);
  bool is_bare = !mlirTypeIsALLVMStructType(type) && !shim_llvm_is_array(type);
  return found | (found & HAS(ODD_TYPE) && is_bare ? HAS(ODD_ELEMENTS) : 0);
}

static Ingredients of_memory_type(MlirType type) {
  if (shim_llvm_is_array(type))
    return of_element_type(mlirLLVMArrayTypeGetElementType(type)) |
           (shim_llvm_array_length(type) ? 0 : HAS(EMPTY_TYPE));
  if (mlirTypeIsALLVMStructType(type) && !mlirLLVMStructTypeIsOpaque(type)) {
    Ingredients found = mlirLLVMStructTypeGetNumElementTypes(type) ? 0 : HAS(EMPTY_TYPE);
    found |= mlirLLVMStructTypeIsPacked(type) ? HAS(PACKED) : 0;
    for (intptr_t i = 0; i < mlirLLVMStructTypeGetNumElementTypes(type); i++)
      found |= of_memory_type(mlirLLVMStructTypeGetElementType(type, i));
    return found;
  }
  if (!mlirTypeIsAVector(type))
    return is_odd(scalar_width(type)) ? HAS(ODD_TYPE) : 0;
  intptr_t rank = mlirShapedTypeGetRank(type);
  uint64_t lanes = rank ? (uint64_t)mlirShapedTypeGetDimSize(type, rank - 1) : 1;
  unsigned width = scalar_width(mlirShapedTypeGetElementType(type));
  return width % 8 ? HAS(BIT_LANES) : is_odd(lanes * width) ? HAS(ODD_TYPE) : 0;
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

static Ingredients of_attributes(MlirOperation op) {
  static const char *const maps[] = {"map", "condition", "lowerBoundMap", "upperBoundMap"};
  Ingredients found = 0;
  for (size_t i = 0; i < COUNT_OF(maps); i++)
    if (prints_with(ir_attr(op, maps[i]), " mod ") || prints_with(ir_attr(op, maps[i]), "div "))
      found |= HAS(SEMI_AFFINE);
  if (ir_op_is(op, "affine.for") && mlirIntegerAttrGetValueInt(ir_attr(op, "step")) != 1)
    found |= HAS(STEP);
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
  return found | (indexes ? of_element_type : of_memory_type)(mlirTypeAttrGetValue(element));
}

static Ingredients of_operand_types(MlirOperation op) {
  Ingredients found = 0;
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); i++) {
    MlirAttribute type = mlirTypeAttrGet(mlirValueGetType(mlirOperationGetOperand(op, i)));
    found |= prints_with(type, "volatile>") ? HAS(VOLATILE) : 0;
    found |= prints_with(type, "affine_map<") ? HAS(LAYOUT_MAP) : 0;
  }
  return found;
}

static MlirValue root_of(MlirValue pointer) {
  while (is_address(mlirValueGetType(pointer)) && mlirValueIsAOpResult(pointer) &&
         !strstr(ir_op_name(mlirOpResultGetOwner(pointer)), "load") &&
         mlirOperationGetNumOperands(mlirOpResultGetOwner(pointer)) &&
         is_address(mlirValueGetType(mlirOperationGetOperand(mlirOpResultGetOwner(pointer), 0))) &&
         !mlirValueEqual(pointer, mlirOperationGetOperand(mlirOpResultGetOwner(pointer), 0)))
    pointer = mlirOperationGetOperand(mlirOpResultGetOwner(pointer), 0);
  return pointer;
}

typedef struct {
  Ingredients found;
  Map types_at; // a hash of an affine access's memref, map and indices, to its type
} Survey;

static bool is_punned(MlirValue address, MlirType stored) {
  if (!mlirValueIsAOpResult(address) || !ir_op_is(mlirOpResultGetOwner(address), "llvm.alloca"))
    return false;
  MlirType slot = mlirTypeAttrGetValue(ir_attr(mlirOpResultGetOwner(address), "elem_type"));
  return !mlirTypeEqual(slot, stored) && !shim_llvm_is_array(slot) &&
         !mlirTypeIsALLVMStructType(slot);
}

static Ingredients of_access(Survey *survey, MlirOperation op, bool is_store) {
  MlirType type =
      mlirValueGetType(is_store ? mlirOperationGetOperand(op, 0) : mlirOperationGetResult(op, 0));
  Ingredients found =
      is_store && is_address(type) && mlirValueIsAOpResult(root_of(mlirOperationGetOperand(op, 0)))
          ? HAS(STORED_ADDRESS)
          : 0;
  if (string_starts_with(ir_op_name(op), "llvm."))
    return found | of_memory_type(type) |
           (is_store && is_punned(mlirOperationGetOperand(op, 1), type) ? HAS(PUNNED_STORE) : 0);
  uint64_t place = pointer_key(ir_attr(op, "map").ptr);
  for (intptr_t i = is_store; i < mlirOperationGetNumOperands(op); i++)
    place = hash_combine(place, pointer_key(mlirOperationGetOperand(op, i).ptr));
  // Two loads of different widths do nothing to each other.
  if (!is_store || !string_starts_with(ir_op_name(op), "affine."))
    return found;
  MapValue *known = map_slot(&survey->types_at, place);
  found |= known->pointer && known->pointer != type.ptr ? HAS(MIXED_WIDTHS) : 0;
  known->pointer = (void *)type.ptr;
  return found;
}

static Ingredients of_intrinsic(MlirOperation op) {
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

static Ingredients of_branch(MlirOperation op) {
  Map seen = {0};
  bool loops = reaches(mlirOperationGetBlock(op), mlirOperationGetBlock(op), &seen);
  map_free(&seen);
  return HAS(CONTROL_FLOW) | (loops ? HAS(BACK_EDGE) : 0);
}

static Ingredients of_structure(MlirOperation op) {
  const char *name = ir_op_name(op);
  bool gives_address = mlirOperationGetNumResults(op) == 1 &&
                       is_address(mlirValueGetType(mlirOperationGetResult(op, 0)));
  if (gives_address && (ir_op_is(op, "llvm.bitcast") || ir_op_is(op, "llvm.inttoptr")))
    return HAS(DERIVED_POINTER);
  if (ir_op_is(op, "arith.select")
          ? !mlirTypeIsAInteger(mlirValueGetType(mlirOperationGetResult(op, 0)))
          : gives_address && (strstr(name, "select") || strstr(name, "_cast")))
    return HAS(OTHER_NAME);
  if (ir_op_is(op, "affine.if")) {
    MlirBlock otherwise = mlirRegionGetFirstBlock(mlirOperationGetRegion(op, 1));
    return !mlirBlockIsNull(otherwise) && !mlirOperationEqual(mlirBlockGetFirstOperation(otherwise),
                                                              mlirBlockGetTerminator(otherwise))
               ? HAS(ELSE_BRANCH)
               : 0;
  }
  if (ir_op_is(op, "affine.for"))
    return mlirOperationGetNumResults(op) ? HAS(CARRIED_VALUE) : 0;
  if (string_starts_with(name, "llvm.intr.mem"))
    return of_intrinsic(op);
  if (mlirOperationGetNumSuccessors(op))
    return of_branch(op);
  bool holds_code = mlirOperationGetNumRegions(op) && !ir_symbol_name(op) &&
                    !ir_op_is(op, "builtin.module") && !string_starts_with(name, "affine.");
  return holds_code ? HAS(CONTROL_FLOW) : 0;
}

static MlirWalkResult survey_op(MlirOperation op, void *argument) {
  Survey *survey = argument;
  const char *name = ir_op_name(op);
  for (size_t i = 0; i < COUNT_OF(by_name); i++) {
    if (strstr(name, by_name[i].piece)) {
      survey->found |= by_name[i].ingredients;
      break;
    }
  }
  survey->found |= of_attributes(op) | of_operand_types(op) | of_structure(op);
  if (strstr(name, "store") ? mlirOperationGetNumOperands(op) > 1
                            : strstr(name, "load") && mlirOperationGetNumResults(op))
    survey->found |= of_access(survey, op, strstr(name, "store") != NULL);
  return MlirWalkResultAdvance;
}

Ingredients ingredients_of(MlirOperation module) {
  Survey survey = {0};
  mlirOperationWalk(module, survey_op, &survey, MlirWalkPreOrder);
  map_free(&survey.types_at);
  return survey.found;
}
