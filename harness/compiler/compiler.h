// The compiler under test: the linked MLIR, which runs passes in this process, or the tool that
// was chosen when the compiler was created.
#ifndef HARNESS_COMPILER_COMPILER_H
#define HARNESS_COMPILER_COMPILER_H

#include "harness/compiler/external.h"
#include "harness/compiler/outcome.h"
#include "harness/compiler/pipeline.h"

typedef struct Compiler Compiler;

// Takes over the context's diagnostics. The context and the watch must outlive it.
Compiler *compiler_create(MlirContext context, Watchdog *watch);
void compiler_destroy(Compiler *compiler);
// Such as "MLIR 22.1.8", or "mlir-opt-19 (Debian LLVM version 19.1.7)".
const char *compiler_version(void);

// Runs one step in place and verifies the result, unless that is the input word for word. On false
// the outcome is `declined` or `invalid-ir`, and after the latter neither the module nor the heap
// can be trusted.
bool compiler_run_step(Compiler *compiler, const PipelineStep *step, MlirOperation module,
                       Outcome *failure);
// Null for the linked MLIR. A tool runs a whole pipeline in one process, which steps cannot.
ExternalCompiler *compiler_remote(Compiler *compiler);
// False when it is certain that the last step left the module as it was.
bool compiler_changed_module(const Compiler *compiler);

#endif
