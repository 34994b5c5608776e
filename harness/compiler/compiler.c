#include "harness/compiler/compiler.h"

#include "support/ir.h"
#include "support/map.h"
#include "support/shim_walk.h"
#include "triage/group/symptom.h"

#include <llvm/Config/llvm-config.h>
#include <mlir-c/Pass.h>
#include <stdlib.h>

struct Compiler {
  MlirContext context;
  Watchdog *watch;
  Map managers; // a step's key -> its pass manager, owned
  Text errors;  // of the step in hand
  IrDiagnostics diagnostics;
  uint64_t *image; // of the module before the step in hand, owned
  size_t image_length, image_capacity;
  bool changed;
  ExternalCompiler remote;
};

Compiler *compiler_create(MlirContext context, Watchdog *watch) {
  Compiler *compiler = xcalloc(1, sizeof *compiler);
  compiler->context = context;
  compiler->watch = watch;
  compiler->remote = (ExternalCompiler){.tool = opt_tool_chosen(), .watch = watch};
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
  external_free(&compiler->remote);
  free(compiler->image);
  free(compiler);
}

ExternalCompiler *compiler_remote(Compiler *compiler) {
  return compiler->remote.tool ? &compiler->remote : NULL;
}

const char *compiler_version(void) {
  static Text version;
  if (!opt_tool_chosen())
    return "MLIR " LLVM_VERSION_STRING;
  if (!version.length)
    opt_tool_put_version(opt_tool_chosen(), &version);
  return text_string(&version);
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
  symptom_of_diagnostic(errors, &failure->symptom);
  return false;
}

static void take_image(Compiler *compiler, MlirOperation module) {
  compiler->image_length = shim_image_take(module, compiler->image, compiler->image_capacity);
  if (compiler->image_length <= compiler->image_capacity)
    return;
  free(compiler->image);
  compiler->image_capacity = 2 * compiler->image_length;
  compiler->image = xmalloc(compiler->image_capacity * sizeof *compiler->image);
  shim_image_take(module, compiler->image, compiler->image_capacity);
}

bool compiler_changed_module(const Compiler *compiler) {
  return compiler->changed;
}

bool compiler_run_step(Compiler *compiler, const PipelineStep *step, MlirOperation module,
                       Outcome *failure) {
  compiler->changed = true;
  if (compiler->remote.tool) {
    external_load(&compiler->remote, module);
    return external_run(&compiler->remote, &(Pipeline){.steps = step, .count = 1}, module, failure);
  }
  MlirPassManager manager = manager_for(compiler, step);
  text_clear(&compiler->errors);
  take_image(compiler, module);
  watchdog_set_name(compiler->watch->pass, step->pass);
  watchdog_enter(compiler->watch, PHASE_PASS);
  if (mlirLogicalResultIsFailure(mlirPassManagerRunOnOp(manager, module)))
    return fail(compiler, step, VERDICT_DECLINED, failure);
  text_clear(&compiler->errors);
  watchdog_enter(compiler->watch, PHASE_VERIFY);
  // A pass's own word, that it preserved all analyses, is not taken for this.
  compiler->changed = !shim_image_matches(module, compiler->image, compiler->image_length);
  return !compiler->changed || mlirOperationVerify(module) ||
         fail(compiler, step, VERDICT_INVALID_IR, failure);
}
