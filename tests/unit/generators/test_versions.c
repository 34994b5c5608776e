// A released version of the generators makes the same programs for ever.
#include "generators/generator.h"
#include "support/hash.h"
#include "support/ir.h"
#include "tests/unit/unit.h"

#include <llvm/Config/llvm-config.h>

enum { SEEDS = 150 };

// Computed with the library of the release itself. Never change a row.
static const struct {
  const char *profile;
  unsigned version;
  uint64_t hash;
} released[] = {
    {"memref", 1, UINT64_C(0x844bee1444cc5271)}, {"affine", 1, UINT64_C(0x31621e493954cbf8)},
    {"llvm", 1, UINT64_C(0xca77672063e5157e)},   {"fir", 1, UINT64_C(0x8a7786b8cf1dcf10)},
    {"views", 1, UINT64_C(0x9bf0aff940e851fb)},
};

// Of pipelines, texts and choices. Every other seed has a pipeline forced, so that all take part.
static uint64_t hash_programs(Generator *generator, Recipe recipe) {
  uint64_t hash = 0;
  for (; recipe.seed < SEEDS; recipe.seed++) {
    recipe.forces_pipeline = recipe.seed % 2;
    recipe.pipeline = recipe.seed / 2 % catalog_of(&recipe)->pipelines.count;
    Generated generated = generator_build(generator, &recipe);
    Text text = {0};
    text_puts(&text, generated.pipeline);
    ir_print_generic(mlirModuleGetOperation(generated.module), &text);
    text_append(&text, (const char *)generated.choices, generated.choice_count);
    hash = hash_combine(hash, hash_bytes(text.data, text.length));
    text_free(&text);
    mlirModuleDestroy(generated.module);
  }
  return hash;
}

TEST(released_programs_are_unchanged) {
  if (LLVM_VERSION_MAJOR != 22)
    skip(); // another prints them otherwise
  MlirContext context = ir_context_create();
  Generator *generator = generator_create(context);
  for (size_t i = 0; i < COUNT_OF(released); i++) {
    Recipe recipe = {.version = released[i].version};
    assert_true(profile_find(released[i].profile, &recipe.profile));
    if (profile_is_available(recipe.profile) &&
        hash_programs(generator, recipe) != released[i].hash)
      fail_msg("version %u of profile %s has changed", recipe.version, released[i].profile);
  }
  generator_destroy(generator);
  mlirContextDestroy(context);
}

TEST(the_first_version_has_no_pipeline_from_the_table_of_passes) {
  for (Recipe recipe = {.version = 1}; recipe.profile < profile_count(); recipe.profile++)
    for (size_t i = 0; i < catalog_of(&recipe)->pipelines.count; i++)
      assert_int_not_equal(catalog_of(&recipe)->pipelines.items[i].set, PIPELINES_OTHERS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(released_programs_are_unchanged),
      cmocka_unit_test(the_first_version_has_no_pipeline_from_the_table_of_passes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
