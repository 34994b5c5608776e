// A shared library that exports MLIR's C API, loaded with all its dialects and passes.
#ifndef HARNESS_SERVER_LIBRARY_H
#define HARNESS_SERVER_LIBRARY_H

#include "support/generic_reader.h"

#include <mlir-c/Diagnostics.h>
#include <mlir-c/IR.h>
#include <mlir-c/Pass.h>

// Only what has been in the C API, unchanged, since MLIR 17.
// clang-format off
#define LIBRARY_FUNCTIONS(X)                                                                       \
  X(ContextAppendDialectRegistry) X(ContextAttachDiagnosticHandler) X(ContextCreate)               \
  X(ContextEnableMultithreading) X(ContextGetOrLoadDialect) X(ContextSetAllowUnregisteredDialects) \
  X(DiagnosticGetLocation) X(DiagnosticGetSeverity) X(DiagnosticPrint)                             \
  X(DialectHandleInsertDialect) X(DialectRegistryCreate) X(LocationPrint) X(ModuleCreateParse)     \
  X(ModuleDestroy) X(ModuleGetOperation) X(OpPrintingFlagsCreate) X(OpPrintingFlagsDestroy)        \
  X(OpPrintingFlagsEnableDebugInfo) X(OpPrintingFlagsPrintGenericOpForm)                           \
  X(OpPrintingFlagsUseLocalScope) X(OperationPrintWithFlags) X(OperationVerify)                    \
  X(ParsePassPipeline) X(PassManagerCreate) X(PassManagerDestroy) X(PassManagerEnableVerifier)     \
  X(PassManagerGetAsOpPassManager) X(PassManagerRunOnOp)
// clang-format on

typedef struct {
#define X(name) __typeof__(mlir##name) *(name);
  LIBRARY_FUNCTIONS(X)
#undef X
  GenericReaderCalls for_reader;
  void *handle;
  MlirContext context;
} Library;

// Calls the usual functions that register things, and those that the arguments name with
// --register=F or --register-in-context=F. A failure ends the process with its cause.
Library library_load(const char *path, char *const *arguments);

#endif
