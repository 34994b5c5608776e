#include "generators/engine_input.h"

#define MARK "slot"
enum { VERSION_AT = sizeof MARK - 1 };

unsigned engine_input_version(const uint8_t *input, size_t size) {
  bool is_marked = size > VERSION_AT && !memcmp(input, MARK, VERSION_AT) && input[VERSION_AT];
  return is_marked ? input[VERSION_AT] : 1;
}

static Recipe split(const uint8_t *input, size_t size) {
  size = size < ENGINE_INPUT_LIMIT ? size : ENGINE_INPUT_LIMIT;
  unsigned version = engine_input_version(input, size);
  size_t at = version > 1 ? VERSION_AT + 1 : 0;
  Recipe recipe = {.version = version < GENERATOR_VERSION ? version : GENERATOR_VERSION,
                   .choices = (const uint8_t *)""};
  if (at < size) {
    recipe.profile = input[at] % profile_count();
    recipe.choices = input + at + 1;
    recipe.choice_count = size - at - 1;
  }
  return recipe;
}

static Recipe limit_size(Recipe recipe) {
  if (!recipe.size && choice_header_read(&recipe).size > ENGINE_INPUT_SIZE_LIMIT)
    recipe.size = ENGINE_INPUT_SIZE_LIMIT;
  return recipe;
}

size_t engine_input_choose(RecipeList list, const uint8_t *input, size_t size) {
  if (!list.count)
    die_internal("a list has no recipe");
  Recipe named = split(input, size);
  unsigned pipeline = choice_header_read(&named).pipeline;
  for (size_t i = 0; i < list.count; i++) {
    const Recipe *recipe = &list.recipes[i];
    if (recipe->profile == named.profile && pipeline < catalog_of(recipe)->pipelines.count &&
        recipe_pipeline(recipe, pipeline) == pipeline)
      return i;
  }
  return (named.profile + pipeline * profile_count()) % list.count;
}

static bool fits_version(const Recipe *recipe, unsigned version) {
  const Catalog *catalog = catalog_of(&(Recipe){.version = version, .profile = recipe->profile});
  return version <= recipe_version(recipe) &&
         (!recipe->forces_pipeline || recipe->pipeline < catalog->pipelines.count) &&
         features_next(&recipe->forced_on, (unsigned)catalog->features.count) == FEATURE_BITS;
}

Recipe engine_input_recipe(RecipeList list, const uint8_t *input, size_t size) {
  Recipe recipe = list.recipes[engine_input_choose(list, input, size)], named = split(input, size);
  if (fits_version(&recipe, named.version))
    recipe.version = named.version;
  recipe.choices = named.choices;
  recipe.choice_count = named.choice_count;
  return limit_size(recipe);
}

Recipe engine_input_decode(const uint8_t *input, size_t size) {
  return limit_size(split(input, size));
}

void engine_input_encode(const Recipe *recipe, Text *out) {
  if (recipe_version(recipe) > 1)
    text_printf(out, MARK "%c", recipe_version(recipe));
  text_putc(out, (char)recipe->profile);
  text_append(out, (const char *)recipe->choices, recipe->choice_count);
}
