#include "harness/judge/lowering.h"

#include "support/ir.h"
#include "support/map.h"

struct Lowering {
  PassRunner *runner; // of its own, so that the passes' runner keeps what it has prepared
  const char *source;
  Pipeline pipeline;
  Text mistake; // in the pipeline
  Arena arena;
  // A pass often changes nothing, so results are kept by the hash of their input's text.
  Map indices;
  LIST(Lowered) results; // the modules and errors are owned
  size_t prepared;       // cases that are still to come, and may use them
};

Lowering *lowering_create(const Compiler *compiler, MlirContext context, Watchdog *watch,
                          const char *pipeline) {
  Lowering *lowering = xcalloc(1, sizeof *lowering);
  lowering->runner = compiler->open(compiler, context, watch);
  lowering->source = arena_strdup(&lowering->arena, pipeline);
  pipeline_parse(compiler, context, &lowering->arena, pipeline, &lowering->pipeline,
                 &lowering->mistake);
  return lowering;
}

static void forget(Lowering *lowering) {
  for (size_t i = 0; i < lowering->results.count; i++) {
    if (!mlirOperationIsNull(lowering->results.items[i].module))
      mlirOperationDestroy(lowering->results.items[i].module);
    free((char *)lowering->results.items[i].error);
  }
  lowering->results.count = 0;
  map_clear(&lowering->indices);
}

void lowering_destroy(Lowering *lowering) {
  if (!lowering)
    return;
  forget(lowering);
  lowering->runner->compiler->close(lowering->runner);
  LIST_FREE(lowering->results);
  map_free(&lowering->indices);
  text_free(&lowering->mistake);
  arena_free(&lowering->arena);
  free(lowering);
}

bool lowering_is(const Lowering *lowering, const Compiler *compiler, const char *pipeline) {
  return lowering && pipeline && lowering->runner->compiler == compiler &&
         string_equal(lowering->source, pipeline);
}

bool lowering_is_spoiled(const Lowering *lowering) {
  return lowering && lowering->runner->is_spoiled;
}

static uint64_t text_hash(MlirOperation module) {
  Text text = {0};
  ir_print_generic(module, &text);
  uint64_t hash = hash_bytes(text.data, text.length);
  text_free(&text);
  return hash;
}

// Consumes the module, or gives it back transformed.
static Lowered run(Lowering *lowering, Upcoming job) {
  PassRunner *runner = lowering->runner;
  Outcome failure = {0};
  char pass[WATCH_NAME_SIZE];
  watchdog_set_name(pass, runner->watch->pass);
  runner->watch->is_lowering = true;
  bool is_done = runner->compiler->run(runner, job.pipeline, job.module, NULL, &failure);
  runner->watch->is_lowering = false;
  watchdog_set_name(runner->watch->pass, pass);
  Lowered result = {.module = job.module};
  const char *detail = text_string(&failure.detail), *label = strstr(detail, "error: ");
  if (!is_done)
    result = (Lowered){.error = xstrdup(label ? label + strlen("error: ") : detail)};
  if (!is_done && !runner->is_spoiled)
    mlirOperationDestroy(job.module);
  outcome_free(&failure);
  return result;
}

// Consumes the modules.
static void lower_all(Lowering *lowering, const MlirOperation *modules, size_t count) {
  LIST(Upcoming) jobs = {0};
  for (size_t i = 0; i < count; i++) {
    MapValue *index = map_slot(&lowering->indices, text_hash(modules[i]));
    if (index->number) {
      mlirOperationDestroy(modules[i]);
      continue;
    }
    LIST_PUSH(jobs, (Upcoming){modules[i], &lowering->pipeline});
    index->number = lowering->results.count + jobs.count;
  }
  if (jobs.count > 1)
    lowering->runner->compiler->prepare(lowering->runner, jobs.items, jobs.count);
  for (size_t i = 0; i < jobs.count; i++) {
    Lowered result = run(lowering, jobs.items[i]);
    LIST_PUSH(lowering->results, result);
  }
  LIST_FREE(jobs);
}

void lowering_prepare(Lowering *lowering, const Upcoming *upcoming, size_t count) {
  if (lowering->mistake.length)
    return;
  forget(lowering);
  lowering->prepared = count;
  Upcoming *copies = xcalloc(count, sizeof *copies);
  LIST(MlirOperation) modules = {0};
  for (size_t i = 0; i < count; i++)
    copies[i] = (Upcoming){mlirOperationClone(upcoming[i].module), upcoming[i].pipeline};
  lowering->runner->compiler->prepare(lowering->runner, copies, count);
  for (size_t i = 0; i < count; i++) {
    Lowered output = run(lowering, copies[i]);
    free((char *)output.error);
    if (mlirOperationIsNull(output.module))
      continue;
    LIST_PUSH(modules, mlirOperationClone(upcoming[i].module));
    LIST_PUSH(modules, output.module);
  }
  lower_all(lowering, modules.items, modules.count);
  LIST_FREE(modules);
  free(copies);
}

void lowering_begin_case(Lowering *lowering) {
  if (lowering->prepared)
    lowering->prepared--;
  else
    forget(lowering);
}

Lowered lowering_apply(Lowering *lowering, MlirOperation module) {
  if (lowering->mistake.length)
    return (Lowered){.error = text_string(&lowering->mistake)};
  MlirOperation copy = mlirOperationClone(module);
  lower_all(lowering, &copy, 1);
  return lowering->results.items[map_slot(&lowering->indices, text_hash(module))->number - 1];
}
