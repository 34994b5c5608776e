// A fuzzing engine's input: "slot" and a byte for the generators' version, a byte for the profile,
// then the choice stream. Version 1 has no such mark. Any bytes will do.
#ifndef GENERATORS_ENGINE_INPUT_H
#define GENERATORS_ENGINE_INPUT_H

#include "generators/generator.h"
#include "support/text.h"

// Bytes that count, and ops that they may ask for.
enum { ENGINE_INPUT_LIMIT = 8192, ENGINE_INPUT_SIZE_LIMIT = 400 };

// What an input may be: recipes of one version, but for their seed and choices. Borrowed, and never
// empty.
typedef struct {
  const Recipe *recipes;
  size_t count;
} RecipeList;

// The recipe with the input's profile and pipeline, or else one that those two pick.
size_t engine_input_choose(RecipeList list, const uint8_t *input, size_t size);
// Borrows from the input, and keeps its version unless the list asks for something newer.
Recipe engine_input_recipe(RecipeList list, const uint8_t *input, size_t size);
// The same with no list: the version, profile and pipeline that the input names.
Recipe engine_input_decode(const uint8_t *input, size_t size);
// Appends the input that has the recipe's version, profile and choices.
void engine_input_encode(const Recipe *recipe, Text *out);
// The version that the input names. A newer one than GENERATOR_VERSION is read as that.
unsigned engine_input_version(const uint8_t *input, size_t size);

#endif
