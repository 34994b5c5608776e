// The compiler under test, or a second one to compare it with: the linked MLIR, or an external one.
#ifndef HARNESS_COMPILER_COMPILER_H
#define HARNESS_COMPILER_COMPILER_H

#include "harness/compiler/exchange.h"
#include "harness/compiler/opt_tool.h"
#include "harness/compiler/outcome.h"
#include "harness/compiler/pipeline.h"
#include "harness/input/parse.h"
#include "harness/process/watchdog.h"

// A compiler at work on one context, in one process. Each kind puts its own state after this.
typedef struct {
  const Compiler *compiler;
  MlirContext context;
  Watchdog *watch;
  bool changed;    // set by a step that may have changed the module; the caller clears it
  bool is_spoiled; // a pass left invalid IR here: neither its module nor the heap can be trusted
} PassRunner;

// Sees the module after each step. On false the run ends, and the owner has filled in the failure.
typedef struct {
  bool (*after_step)(void *owner, const PipelineStep *step, MlirOperation module);
  void *owner;
} Stages;

typedef struct {
  MlirOperation module;
  const Pipeline *pipeline;
} Upcoming;

// Lasts as long as the process, so that a fork may be sent its address.
struct Compiler {
  const char *name;         // for messages
  unsigned batch_size;      // how many modules are worth preparing at once
  unsigned slowness;        // what a run of its own costs, in linked ones; budgets derive from it
  const Compiler *stand_in; // a faster one that often has the same bugs; may be null
  bool has_layouts;         // else all its programs have the default data layout
  const OptTool *tool;      // runs it from a shell; null when a stock tool must stand for it
  // Such as "MLIR 22.1.8", or "mlir-opt-19 (Debian LLVM version 19.1.7)".
  const char *(*version)(const Compiler *);
  // Why it cannot build the pipeline, or null. Null itself when the linked MLIR's word stands.
  const char *(*refusal)(const Compiler *, const char *pipeline);
  // As breakpoints_create.
  Breakpoints *(*cover)(const Compiler *, const char *passes, Text *why_not);

  // The context and the watch must outlive the runner.
  PassRunner *(*open)(const Compiler *, MlirContext, Watchdog *);
  void (*close)(PassRunner *);
  // Runs the passes in place, and verifies the result. `stages` may be null.
  bool (*run)(PassRunner *, const Pipeline *, MlirOperation, const Stages *, Outcome *failure);
  // Says what comes next, in order, so that it may run them all at once.
  void (*prepare)(PassRunner *, const Upcoming *, size_t count);
  // The module as it comes back with no pass, which the caller destroys; null if it does not. A
  // null module stands for the last run's input. Null itself when IR never leaves the process.
  MlirModule (*round_trip)(PassRunner *, MlirOperation);
  // Parses text that the linked MLIR cannot; null if it cannot either.
  MlirModule (*read)(const Compiler *, MlirContext, const char *name, const Text *source);
  // Appends the module in its own syntax.
  void (*print)(const Compiler *, MlirOperation, Text *out);
};

extern const Compiler linked_compiler;
// What --opt names, with its --opt-arg. One that is missing is the user's mistake.
const Compiler *external_compiler_open(const char *name, const char *const *arguments,
                                       size_t argument_count);

// Takes from an input what the compiler cannot be told, so that both sides read it alike.
static inline void compiler_adapt(const Compiler *compiler, MlirOperation module) {
  if (compiler && !compiler->has_layouts)
    exchange_drop_layout(module);
}

// As parse_module, but also takes the syntax and the dialects that only this compiler knows.
static inline MlirModule compiler_parse(const Compiler *compiler, MlirContext context,
                                        const char *name, const Text *source, Text *error) {
  size_t before = error->length;
  MlirModule module = parse_module(context, name, source, error);
  if (mlirModuleIsNull(module) && compiler &&
      !mlirModuleIsNull(module = compiler->read(compiler, context, name, source)))
    text_truncate(error, before);
  return module;
}

static inline const char *compiler_version(const Compiler *compiler) {
  return compiler->version(compiler);
}

#endif
