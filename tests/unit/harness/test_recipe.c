// What a campaign records of a case gives the same recipe again.
#include "harness/worker/schedule.h"
#include "support/ir.h"
#include "tests/unit/unit.h"

// `gen` knows an arm only by its pipeline's text, so no profile may list one pipeline twice.
TEST(every_arm_is_found_again_by_its_pipeline) {
  MlirContext context = ir_context_create();
  Plan plan = {.sets = (1U << PIPELINE_SET_COUNT) - 1, .options.compiler = &linked_compiler};
  Schedule schedule = schedule_create(context, &plan);
  for (size_t arm = 0; arm < schedule.arms.count; arm++) {
    Recipe recipe = schedule_recipe(&schedule, arm, arm);
    GeneratorOptions options = {.pipeline = profile_pipeline(recipe.profile, recipe.pipeline),
                                .disable = profile_feature_name(recipe.profile, 1)};
    Recipe wished = recipe_from_options(&linked_compiler, context, &options, recipe.profile);
    assert_true(wished.forces_pipeline);
    assert_int_equal(wished.pipeline, recipe.pipeline);
    assert_true(features_equal(wished.forced_off, features_only(1)));
  }
  schedule_free(&schedule);
  mlirContextDestroy(context);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_arm_is_found_again_by_its_pipeline),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
