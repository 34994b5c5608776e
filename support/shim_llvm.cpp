#include "support/shim_llvm.h"

#include <mlir/CAPI/IR.h>
#include <mlir/CAPI/Support.h>
#include <mlir/Dialect/LLVMIR/LLVMDialect.h>
#include <mlir/Interfaces/DataLayoutInterfaces.h>

using namespace mlir;

bool shim_llvm_is_array(MlirType type) {
  return isa<LLVM::LLVMArrayType>(unwrap(type));
}

uint64_t shim_llvm_array_length(MlirType array) {
  return cast<LLVM::LLVMArrayType>(unwrap(array)).getNumElements();
}

unsigned shim_llvm_overflow_flags(MlirOperation op) {
  return static_cast<unsigned>(
      cast<LLVM::IntegerOverflowFlagsInterface>(unwrap(op)).getOverflowFlags());
}

void shim_llvm_set_overflow_flags(MlirOperation op, unsigned flags) {
  cast<LLVM::IntegerOverflowFlagsInterface>(unwrap(op))
      .setOverflowFlags(static_cast<LLVM::IntegerOverflowFlags>(flags));
}

unsigned shim_llvm_gep_flags(MlirOperation gep) {
  return static_cast<unsigned>(cast<LLVM::GEPOp>(unwrap(gep)).getNoWrapFlags());
}

void shim_llvm_set_gep_flags(MlirOperation gep, unsigned flags) {
  cast<LLVM::GEPOp>(unwrap(gep)).setNoWrapFlags(static_cast<LLVM::GEPNoWrapFlags>(flags));
}

size_t shim_layout_entry_count(MlirAttribute specification) {
  auto layout = dyn_cast_or_null<DataLayoutSpecInterface>(unwrap(specification));
  return layout ? layout.getEntries().size() : 0;
}

ShimLayoutEntry shim_layout_entry(MlirAttribute specification, size_t index) {
  DataLayoutEntryInterface entry =
      cast<DataLayoutSpecInterface>(unwrap(specification)).getEntries()[index];
  auto name = dyn_cast<StringAttr>(entry.getKey());
  return {wrap(dyn_cast<Type>(entry.getKey())), wrap(name ? name.getValue() : StringRef("")),
          wrap(entry.getValue())};
}
