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

// A struct is padded to its alignment, so only a bare odd type has a stride other than its size.
IrFeatures ir_features_of_element(MlirType type) {
  IrFeatures found = ir_features_of_type(type);
  bool is_bare = !mlirTypeIsALLVMStructType(type) && !shim_llvm_is_array(type);
  return found | (found & (HAS(ODD_TYPE) | HAS(BIT_LANES)) && is_bare ? HAS(ODD_ELEMENTS) : 0);
}

IrFeatures ir_features_of_type(MlirType type) {
  if (shim_llvm_is_array(type))
    return ir_features_of_element(mlirLLVMArrayTypeGetElementType(type)) |
           (shim_llvm_array_length(type) ? 0 : HAS(EMPTY_TYPE));
  if (mlirTypeIsALLVMStructType(type) && !mlirLLVMStructTypeIsOpaque(type)) {
    IrFeatures found = mlirLLVMStructTypeGetNumElementTypes(type) ? 0 : HAS(EMPTY_TYPE);
    found |= mlirLLVMStructTypeIsPacked(type) ? HAS(PACKED) : 0;
    for (intptr_t i = 0; i < mlirLLVMStructTypeGetNumElementTypes(type); i++) {
      MlirType field = mlirLLVMStructTypeGetElementType(type, i);
      found |= ir_features_of_type(field);
      found |=
          mlirTypeEqual(field, mlirLLVMStructTypeGetElementType(type, 0)) ? 0 : HAS(MIXED_FIELDS);
    }
    return found;
  }
  if (!mlirTypeIsAVector(type))
    return is_odd(scalar_width(type)) ? HAS(ODD_TYPE) | HAS(ODD_SCALAR) : 0;
  intptr_t rank = mlirShapedTypeGetRank(type);
  uint64_t lanes = rank ? (uint64_t)mlirShapedTypeGetDimSize(type, rank - 1) : 1;
  unsigned width = scalar_width(mlirShapedTypeGetElementType(type));
  return width % 8 ? HAS(BIT_LANES) : is_odd(lanes * width) ? HAS(ODD_TYPE) : 0;
}
