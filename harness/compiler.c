#include "harness/compiler.h"

#include "support/ir.h"
#include "support/map.h"
#include "triage/signature.h"

#include <llvm/Config/llvm-config.h>
#include <mlir-c/Pass.h>
#include <stdlib.h>

struct Compiler {
  MlirContext context;
  Watch *watch;
  Map managers; // a step's key -> its pass manager, owned
  Text errors;  // of the step in hand
  IrDiagnostics diagnostics;
};

Compiler *compiler_create(MlirContext context, Watch *watch) {
  Compiler *compiler = xcalloc(1, sizeof *compiler);
  compiler->context = context;
  compiler->watch = watch;
  compiler->diagnostics = ir_diagnostics_attach(context, &compiler->errors);
  return compiler;
}

void compiler_destroy(Compiler *compiler) {
  const Map *managers = &compiler->managers;
  for (size_t i = 0; i < managers->capacity; i++)
    if (managers->entries[i].epoch == managers->epoch)
      mlirPassManagerDestroy((MlirPassManager){managers->entries[i].value.pointer});
  map_free(&compiler->managers);
  ir_diagnostics_detach(compiler->diagnostics);
  text_free(&compiler->errors);
  free(compiler);
}

const char *compiler_version(void) {
  return "MLIR " LLVM_VERSION_STRING;
}

// Its verifier is off: a failure there could not be told from a pass that gives up.
static MlirPassManager manager_for(Compiler *compiler, const PipelineStep *step) {
  MapValue *cached = map_slot(&compiler->managers, step->key);
  if (cached->pointer)
    return (MlirPassManager){cached->pointer};
  MlirPassManager manager =
      mlirPassManagerCreateOnOperation(compiler->context, ir_ref("builtin.module"));
  mlirPassManagerEnableVerifier(manager, false);
  if (mlirLogicalResultIsFailure(mlirOpPassManagerAddPipeline(
          mlirPassManagerGetAsOpPassManager(manager), ir_ref(step->element), ir_append_to_text,
          &compiler->errors)))
    die_bad_input("cannot run '%s' on a module: %s", step->element, text_string(&compiler->errors));
  cached->pointer = manager.ptr;
  return manager;
}

static bool fail(const Compiler *compiler, const PipelineStep *step, Verdict verdict,
                 Outcome *failure) {
  const char *errors = compiler->errors.length ? text_string(&compiler->errors) : "no diagnostic";
  const char *after_first = strchrnul(errors, '\n');
  outcome_reset(failure, verdict);
  failure->pass_failed = true;
  text_puts(&failure->function, compiler->watch->function);
  text_puts(&failure->pass, step->pass);
  text_append(&failure->detail, errors, (size_t)(after_first - errors));
  text_puts(&failure->witness, after_first + (*after_first != '\0'));
  signature_of_diagnostic(errors, &failure->symptom);
  return false;
}

bool compiler_run_step(Compiler *compiler, const PipelineStep *step, MlirOperation module,
                       Outcome *failure) {
  MlirPassManager manager = manager_for(compiler, step);
  text_clear(&compiler->errors);
  watch_set_name(compiler->watch->pass, step->pass);
  watch_enter(compiler->watch, PHASE_PASS);
  if (mlirLogicalResultIsFailure(mlirPassManagerRunOnOp(manager, module)))
    return fail(compiler, step, VERDICT_DECLINED, failure);
  text_clear(&compiler->errors);
  watch_enter(compiler->watch, PHASE_VERIFY);
  return mlirOperationVerify(module) || fail(compiler, step, VERDICT_INVALID_IR, failure);
}
