// Mutates users' functions, in any dialect: a seed and a stream of choices in, valid IR out.
#ifndef GENERATORS_MUTATE_IR_IR_MUTATOR_H
#define GENERATORS_MUTATE_IR_IR_MUTATOR_H

#include "generators/mutate_ir/stream.h"
#include "support/text.h"

#include <mlir-c/IR.h>

// Calls back with each function of the module that has a body, and its text as a seed: a module of
// its own, with the symbols that it needs, in which it is GENERATED_ENTRY. The seed is null when
// that module is invalid, or has too many ops.
enum { SEED_OPS_LIMIT = 10000 };
typedef void SeedCallback(void *listener, MlirOperation function, const char *seed);
void ir_mutator_find_seeds(MlirOperation module, SeedCallback *callback, void *listener);

typedef struct IrMutator IrMutator;
// The context and the seeds must outlive it. In `call_percent` of the mutants, ops of dialects that
// the context lacks become calls of external functions.
IrMutator *ir_mutator_create(MlirContext context, const char *const *seeds, size_t count,
                             unsigned call_percent);
void ir_mutator_destroy(IrMutator *mutator);

typedef struct {
  MlirModule module; // verifies, and the caller destroys it
  uint32_t kinds;    // bit i: it has a mutation of kind i
  unsigned invalid;  // mutations that were undone, since the verifier refused them
} Mutant;
// Depends on nothing but the seeds and its arguments.
Mutant ir_mutator_build(IrMutator *mutator, size_t seed, const MutantStream *stream);
// Null past the last.
const char *ir_mutator_kind_name(unsigned kind);

#endif
