#include "oracle/dialects/llvm/types.h"

#include "support/shim_llvm.h"

#include <mlir-c/Dialect/LLVM.h>

bool llvm_describe_type(TypeTable *table, MlirType source, Type *type) {
  if (mlirTypeIsALLVMPointerType(source)) {
    unsigned width;
    uint64_t align;
    data_layout_pointer(&table->layout, mlirLLVMPointerTypeGetAddressSpace(source), &width, &align);
    *type = type_scalar(TYPE_POINTER, width, align);
    return width == 32 || width == 64;
  }
  if (shim_llvm_is_array(source)) {
    *type = type_array(type_import(table, mlirLLVMArrayTypeGetElementType(source)),
                       shim_llvm_array_length(source));
    return true;
  }
  if (!mlirTypeIsALLVMStructType(source) || mlirLLVMStructTypeIsOpaque(source))
    return false;
  intptr_t count = mlirLLVMStructTypeGetNumElementTypes(source);
  const Type **members = ARENA_NEW(&table->arena, const Type *, count);
  for (intptr_t i = 0; i < count; i++)
    members[i] = type_import(table, mlirLLVMStructTypeGetElementType(source, i));
  *type = type_struct(&table->arena, members, (size_t)count, mlirLLVMStructTypeIsPacked(source));
  return true;
}
