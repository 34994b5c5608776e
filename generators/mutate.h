// Changes an engine's input so that its program changes a little: by statements, not by bytes.
#ifndef GENERATORS_MUTATE_H
#define GENERATORS_MUTATE_H

#include "generators/engine_input.h"

typedef struct Mutator Mutator;

// The context and the menu's recipes must outlive it.
Mutator *mutator_create(MlirContext context, RecipeList menu);
void mutator_destroy(Mutator *mutator);

// Each writes an input of 1 to `capacity` bytes to `out`, which may be `input`, and returns its
// size. It names a recipe of the menu, at the menu's version. The same arguments give the same
// result. engine_input_decode() reads it as the menu does, unless the capacity cuts its header or
// the recipe's size is over ENGINE_INPUT_SIZE_LIMIT.
size_t mutator_mutate(Mutator *mutator, const uint8_t *input, size_t size, uint8_t *out,
                      size_t capacity, uint64_t seed);
// Puts statements of `other` into `input`.
size_t mutator_cross(Mutator *mutator, const uint8_t *input, size_t size, const uint8_t *other,
                     size_t other_size, uint8_t *out, size_t capacity, uint64_t seed);

#endif
