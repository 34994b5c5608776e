// A fuzzing engine's input: one byte for the profile, then the choice stream. Any bytes will do.
#ifndef GENERATORS_ENGINE_INPUT_H
#define GENERATORS_ENGINE_INPUT_H

#include "generators/generator.h"

enum {
  ENGINE_INPUT_LIMIT = 8192,
  ENGINE_INPUT_SIZE_LIMIT = 400
}; // bytes that count, and ops that they may ask for

// Where the fields of an input's header are.
enum {
  ENGINE_INPUT_PROFILE_AT,
  ENGINE_INPUT_PIPELINE_AT,
  ENGINE_INPUT_FEATURES_AT,
  ENGINE_INPUT_SIZE_AT = CHOICE_HEADER_SIZE - 1,
  ENGINE_INPUT_HEADER_SIZE = CHOICE_HEADER_SIZE + 1
};

// What an input may be: recipes but for their seed and choices. Borrowed, and never empty.
typedef struct {
  const Recipe *recipes;
  size_t count;
} RecipeList;

// The recipe with the input's profile and pipeline, or else one that its first two bytes pick.
size_t engine_input_choose(RecipeList menu, const uint8_t *input, size_t size);
// Borrows from the input.
Recipe engine_input_recipe(RecipeList menu, const uint8_t *input, size_t size);
// The same with no menu: the profile and pipeline that the input names.
Recipe engine_input_decode(const uint8_t *input, size_t size);

#endif
