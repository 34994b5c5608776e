// Between the LLVM dialect and LLVM IR. Accessors only.
#ifndef SUPPORT_SHIM_TRANSLATE_H
#define SUPPORT_SHIM_TRANSLATE_H

#include <llvm-c/Types.h>
#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

// The other two require this of their context.
void shim_translate_register(MlirContext context);
// Both return null on error. The second takes over its module.
LLVMModuleRef shim_translate_to_llvm(MlirOperation module, LLVMContextRef context);
MlirModule shim_translate_from_llvm(LLVMModuleRef module, MlirContext context);

#ifdef __cplusplus
}
#endif

#endif
