// A fuzzing engine's input: one byte for the profile, then the choice stream. Any bytes will do.
#ifndef GENERATORS_ENGINE_INPUT_H
#define GENERATORS_ENGINE_INPUT_H

#include "generators/generator.h"

enum {
  INPUT_LIMIT = 8192,
  INPUT_SIZE_LIMIT = 400
}; // bytes that count, and ops that they may ask for

// Where the fields of an input's header are.
enum {
  INPUT_PROFILE_AT,
  INPUT_PIPELINE_AT,
  INPUT_FEATURES_AT,
  INPUT_SIZE_AT = CHOICE_HEADER_SIZE - 1,
  INPUT_HEADER_SIZE = CHOICE_HEADER_SIZE + 1
};

// What an input may be: recipes but for their seed and choices. Borrowed, and never empty.
typedef struct {
  const Recipe *recipes;
  size_t count;
} Menu;

// The recipe with the input's profile and pipeline, or else one that its first two bytes pick.
size_t input_choose(Menu menu, const uint8_t *input, size_t size);
// Borrows from the input.
Recipe input_recipe(Menu menu, const uint8_t *input, size_t size);
// The same with no menu: the profile and pipeline that the input names.
Recipe input_decode(const uint8_t *input, size_t size);

#endif
