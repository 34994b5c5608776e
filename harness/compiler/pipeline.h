// A pass pipeline as a flat list of steps, each of which can run alone on a module.
#ifndef HARNESS_COMPILER_PIPELINE_H
#define HARNESS_COMPILER_PIPELINE_H

#include "support/arena.h"
#include "support/text.h"

#include <mlir-c/IR.h>
#include <stdint.h>

#define PIPELINE_NO_PASSES "builtin.module()"

typedef struct Compiler Compiler;

typedef struct {
  const char *nest;    // the anchors below the module, such as "gpu.module(gpu.func("; may be empty
  const char *pass;    // such as "mem2reg"
  const char *options; // with their braces; may be empty
  const char *element; // all three as the module's pass manager takes them: "func.func(cse)"
  uint64_t key;        // a hash of `element`
} PipelineStep;

// A view: the steps live in the arena that they were parsed into.
typedef struct {
  const PipelineStep *steps;
  size_t count;
  bool distinct_arguments; // some pass assumes that buffers passed to a function never overlap
  unsigned liberties;      // what else some pass may assume: Liberty flags
  bool interprocedural;    // some pass may specialize a private function to its callers
} Pipeline;

// Takes mlir-opt's --pass-pipeline syntax or a bare list, and nests a pass that cannot run on a
// module. Checks passes, options and anchors against the linked MLIR, and asks the compiler
// about a pass that is unknown there.
bool pipeline_parse(const Compiler *compiler, MlirContext context, Arena *arena, const char *source,
                    Pipeline *pipeline, Text *error);
// A wrong pipeline is the user's mistake.
Pipeline pipeline_parse_or_die(const Compiler *compiler, MlirContext context, Arena *arena,
                               const char *source);
bool pipeline_equal(const Pipeline *first, const Pipeline *second);
Pipeline pipeline_slice(const Pipeline *pipeline, size_t first, size_t count);
// Appends "builtin.module(...)", as mlir-opt takes it.
void pipeline_print(const Pipeline *pipeline, Text *out);
const char *pipeline_spell(const Pipeline *pipeline, Arena *arena);
const char *pipeline_spell_or_die(const Compiler *compiler, MlirContext context, Arena *arena,
                                  const char *source);

#endif
