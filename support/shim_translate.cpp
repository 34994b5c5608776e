#include "support/shim_translate.h"

#include <llvm/IR/Module.h>
#include <mlir/CAPI/IR.h>
#include <mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h>
#include <mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMIRToLLVMTranslation.h>
#include <mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h>
#include <mlir/Target/LLVMIR/Export.h>
#include <mlir/Target/LLVMIR/Import.h>

void shim_translate_register(MlirContext context) {
  mlir::registerBuiltinDialectTranslation(*unwrap(context));
  mlir::registerLLVMDialectTranslation(*unwrap(context));
  mlir::registerLLVMDialectImport(*unwrap(context));
}

LLVMModuleRef shim_translate_to_llvm(MlirOperation module, LLVMContextRef context) {
  return llvm::wrap(
      mlir::translateModuleToLLVMIR(unwrap(module), *llvm::unwrap(context)).release());
}

MlirModule shim_translate_from_llvm(LLVMModuleRef module, MlirContext context) {
  std::unique_ptr<llvm::Module> owned(llvm::unwrap(module));
  return wrap(mlir::translateLLVMIRToModule(std::move(owned), unwrap(context),
                                            /*emitExpensiveWarnings=*/false,
                                            /*dropDICompositeTypeElements=*/false,
                                            /*loadAllDialects=*/false)
                  .release());
}
