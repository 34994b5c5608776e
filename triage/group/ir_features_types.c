#include "triage/group/ir_features_types.h"

#include "support/ir.h"
#include "support/shim_llvm.h"

#include <mlir-c/Dialect/LLVM.h>

static bool is_odd(uint64_t bits) {
  return bits < 8 || (bits & (bits - 1));
}

static unsigned scalar_width(MlirType type) {
  return mlirTypeIsAInteger(type) ? mlirIntegerTypeGetWidth(type)
         : mlirTypeIsAFloat(type) ? mlirFloatTypeGetWidth(type)
                                  : 64;
}

// Whether it is a number or a vector that does not fill its bytes.
static bool add_type(MlirType type, IrFeatures found) {
  if (shim_llvm_is_array(type)) {
    ir_features_add_element(mlirLLVMArrayTypeGetElementType(type), found);
    found[HAS_EMPTY_TYPE] |= !shim_llvm_array_length(type);
    return false;
  }
  if (mlirTypeIsALLVMStructType(type) && !mlirLLVMStructTypeIsOpaque(type)) {
    found[HAS_EMPTY_TYPE] |= !mlirLLVMStructTypeGetNumElementTypes(type);
    found[HAS_PACKED] |= mlirLLVMStructTypeIsPacked(type);
    for (intptr_t i = 0; i < mlirLLVMStructTypeGetNumElementTypes(type); i++) {
      MlirType field = mlirLLVMStructTypeGetElementType(type, i);
      add_type(field, found);
      found[HAS_MIXED_FIELDS] |= !mlirTypeEqual(field, mlirLLVMStructTypeGetElementType(type, 0));
    }
    return false;
  }
  bool is_vector = mlirTypeIsAVector(type);
  intptr_t rank = is_vector ? mlirShapedTypeGetRank(type) : 0;
  uint64_t lanes = rank ? (uint64_t)mlirShapedTypeGetDimSize(type, rank - 1) : 1;
  unsigned width = scalar_width(is_vector ? mlirShapedTypeGetElementType(type) : type);
  if (is_vector && width % 8)
    return found[HAS_BIT_LANES] = true;
  found[HAS_ODD_TYPE] |= is_odd(lanes * width);
  found[HAS_ODD_SCALAR] |= is_odd(width) && !is_vector;
  return is_odd(lanes * width);
}

void ir_features_add_type(MlirType type, IrFeatures found) {
  add_type(type, found);
}

// A struct is padded to its alignment, so only a bare odd type has a stride other than its size.
void ir_features_add_element(MlirType type, IrFeatures found) {
  if (add_type(type, found))
    found[HAS_ODD_ELEMENTS] = true;
}
