#include "generators/engine_input.h"

#include "support/fatal.h"

static unsigned byte_at(const uint8_t *input, size_t size, size_t index) {
  return index < size ? input[index] : 0;
}

static Recipe with_choices(Recipe recipe, const uint8_t *input, size_t size) {
  size = size < ENGINE_INPUT_LIMIT ? size : ENGINE_INPUT_LIMIT;
  recipe.choices = size ? input + 1 : (const uint8_t *)"";
  recipe.choice_count = size ? size - 1 : 0;
  unsigned asked = byte_at(input, size, ENGINE_INPUT_SIZE_AT) |
                   byte_at(input, size, ENGINE_INPUT_SIZE_AT + 1) << 8;
  if (!recipe.size && asked > ENGINE_INPUT_SIZE_LIMIT)
    recipe.size = ENGINE_INPUT_SIZE_LIMIT;
  return recipe;
}

size_t engine_input_choose(RecipeList menu, const uint8_t *input, size_t size) {
  if (!menu.count)
    die_internal("a menu has no recipe");
  unsigned profile = byte_at(input, size, ENGINE_INPUT_PROFILE_AT) % profile_count();
  unsigned pipeline =
      byte_at(input, size, ENGINE_INPUT_PIPELINE_AT) % profile_pipeline_count(profile);
  for (size_t i = 0; i < menu.count; i++) {
    const Recipe *recipe = &menu.recipes[i];
    if (recipe->profile == profile && recipe_pipeline(recipe, pipeline) == pipeline)
      return i;
  }
  return (profile + pipeline * profile_count()) % menu.count;
}

Recipe engine_input_recipe(RecipeList menu, const uint8_t *input, size_t size) {
  return with_choices(menu.recipes[engine_input_choose(menu, input, size)], input, size);
}

Recipe engine_input_decode(const uint8_t *input, size_t size) {
  return with_choices(
      (Recipe){.profile = byte_at(input, size, ENGINE_INPUT_PROFILE_AT) % profile_count()}, input,
      size);
}
