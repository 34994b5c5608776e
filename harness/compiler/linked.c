// The MLIR that slotsmith is linked with, which runs passes in this process.
#include "harness/compiler/compiler.h"
#include "support/ir.h"
#include "support/map.h"
#include "support/shim_walk.h"
#include "triage/group/symptom.h"

#include <llvm/Config/llvm-config.h>
#include <mlir-c/Pass.h>
#include <stdlib.h>

typedef struct {
  PassRunner base;
  Map managers;    // a step's key -> its pass manager, owned
  Text errors;     // of the step in hand
  uint64_t *image; // of the module before the step in hand, owned
  size_t image_length, image_capacity;
  IrDiagnostics diagnostics;
} Linked;

static PassRunner *open_runner(const Compiler *compiler, MlirContext context, Watchdog *watch) {
  Linked *linked = xcalloc(1, sizeof *linked);
  linked->base = (PassRunner){.compiler = compiler, .context = context, .watch = watch};
  linked->diagnostics = ir_diagnostics_attach(context, &linked->errors);
  return &linked->base;
}

static void close_runner(PassRunner *runner) {
  Linked *linked = (Linked *)runner;
  const Map *managers = &linked->managers;
  for (size_t i = 0; i < managers->capacity; i++)
    if (managers->entries[i].epoch == managers->epoch)
      mlirPassManagerDestroy((MlirPassManager){managers->entries[i].value.pointer});
  map_free(&linked->managers);
  ir_diagnostics_detach(linked->diagnostics);
  text_free(&linked->errors);
  free(linked->image);
  free(linked);
}

// Its verifier is off: a failure there could not be told from a pass that gives up.
static MlirPassManager manager_for(Linked *linked, const PipelineStep *step) {
  MapValue *cached = map_slot(&linked->managers, step->key);
  if (cached->pointer)
    return (MlirPassManager){cached->pointer};
  MlirPassManager manager =
      mlirPassManagerCreateOnOperation(linked->base.context, ir_ref("builtin.module"));
  mlirPassManagerEnableVerifier(manager, false);
  if (mlirLogicalResultIsFailure(
          mlirOpPassManagerAddPipeline(mlirPassManagerGetAsOpPassManager(manager),
                                       ir_ref(step->element), ir_append_to_text, &linked->errors)))
    die_bad_input("cannot run '%s' on a module: %s", step->element, text_string(&linked->errors));
  cached->pointer = manager.ptr;
  return manager;
}

static bool fail(const Linked *linked, const PipelineStep *step, Verdict verdict,
                 Outcome *failure) {
  const char *errors = linked->errors.length ? text_string(&linked->errors) : "no diagnostic";
  const char *after_first = strchrnul(errors, '\n');
  outcome_reset(failure, verdict);
  failure->pass_failed = true;
  text_puts(&failure->function, linked->base.watch->function);
  text_puts(&failure->pass, step->pass);
  text_append(&failure->detail, errors, (size_t)(after_first - errors));
  text_puts(&failure->witness, after_first + (*after_first != '\0'));
  symptom_of_diagnostic(errors, &failure->symptom);
  return false;
}

static void take_image(Linked *linked, MlirOperation module) {
  linked->image_length = shim_image_take(module, linked->image, linked->image_capacity);
  if (linked->image_length <= linked->image_capacity)
    return;
  free(linked->image);
  linked->image_capacity = 2 * linked->image_length;
  linked->image = xmalloc(linked->image_capacity * sizeof *linked->image);
  shim_image_take(module, linked->image, linked->image_capacity);
}

// Verifies the result, unless that is the input word for word.
static bool run_step(Linked *linked, const PipelineStep *step, MlirOperation module,
                     Outcome *failure) {
  PassRunner *runner = &linked->base;
  MlirPassManager manager = manager_for(linked, step);
  text_clear(&linked->errors);
  take_image(linked, module);
  watchdog_set_name(runner->watch->pass, step->pass);
  watchdog_enter(runner->watch, PHASE_PASS);
  if (mlirLogicalResultIsFailure(mlirPassManagerRunOnOp(manager, module)))
    return fail(linked, step, VERDICT_DECLINED, failure);
  text_clear(&linked->errors);
  watchdog_enter(runner->watch, PHASE_VERIFY);
  // A pass's own word, that it preserved all analyses, is not taken for this.
  if (shim_image_matches(module, linked->image, linked->image_length))
    return true;
  runner->changed = true;
  if (mlirOperationVerify(module))
    return true;
  runner->is_spoiled = true;
  return fail(linked, step, VERDICT_INVALID_IR, failure);
}

static bool run(PassRunner *runner, const Pipeline *pipeline, MlirOperation module,
                const Stages *stages, Outcome *failure) {
  for (size_t i = 0; i < pipeline->count; i++)
    if (!run_step((Linked *)runner, &pipeline->steps[i], module, failure) ||
        (stages && !stages->after_step(stages->owner, &pipeline->steps[i], module)))
      return false;
  return true;
}

static void prepare(PassRunner *runner, const Upcoming *upcoming, size_t count) {
  (void)runner, (void)upcoming, (void)count;
}

static MlirModule read_text(const Compiler *compiler, MlirContext context, const char *name,
                            const Text *source) {
  (void)compiler, (void)context, (void)name, (void)source;
  return (MlirModule){0};
}

static void print(const Compiler *compiler, MlirOperation module, Text *out) {
  (void)compiler;
  ir_print(module, out);
}

static Breakpoints *cover(const Compiler *compiler, const char *passes, Text *why_not) {
  (void)compiler;
  return breakpoints_create(passes, why_not);
}

static const char *version(const Compiler *compiler) {
  (void)compiler;
  return "MLIR " LLVM_VERSION_STRING;
}

const Compiler linked_compiler = {.name = "the linked MLIR",
                                  .batch_size = 1,
                                  .slowness = 1,
                                  .has_layouts = true,
                                  .version = version,
                                  .cover = cover,
                                  .open = open_runner,
                                  .close = close_runner,
                                  .run = run,
                                  .prepare = prepare,
                                  .read = read_text,
                                  .print = print};
