// Properties of every profile. A failure names the profile and seed, which `slotsmith gen` replays.
#include "generators/generator.h"
#include "support/hash.h"
#include "support/ir.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define FOR_EACH_RECIPE(recipe, seeds)                                                             \
  for (Recipe(recipe) = {0}; (recipe).profile < profile_count(); (recipe).profile++)               \
    for ((recipe).seed = 0; profile_is_available((recipe).profile) && (recipe).seed < (seeds);     \
         (recipe).seed++)

typedef struct {
  MlirContext context;
  Generator *generator;
} Fixture;

static int set_up(void **state) {
  Fixture *fixture = xcalloc(1, sizeof *fixture);
  fixture->context = ir_context_create();
  fixture->generator = generator_create(fixture->context);
  *state = fixture;
  return 0;
}

static int tear_down(void **state) {
  Fixture *fixture = *state;
  generator_destroy(fixture->generator);
  mlirContextDestroy(fixture->context);
  free(fixture);
  return 0;
}

static Generated build(void **state, const Recipe *recipe) {
  return generator_build(((Fixture *)*state)->generator, recipe);
}

// Destroys the module, and returns its number of ops.
static size_t check_valid(const Generated *generated, const Recipe *recipe) {
  MlirOperation module = mlirModuleGetOperation(generated->module);
  if (!mlirOperationVerify(module))
    fail_msg("%s seed %lu does not verify", profile_name(recipe->profile), recipe->seed);
  size_t ops = ir_count_ops(module);
  mlirModuleDestroy(generated->module);
  return ops;
}

static size_t build_valid(void **state, const Recipe *recipe) {
  Generated generated = build(state, recipe);
  return check_valid(&generated, recipe);
}

// Destroys the module.
static uint64_t fingerprint(Generated generated) {
  Text text = {0};
  ir_print_generic(mlirModuleGetOperation(generated.module), &text);
  uint64_t hash = hash_bytes(text.data, text.length);
  text_free(&text);
  mlirModuleDestroy(generated.module);
  return hash;
}

static void programs_verify(void **state) {
  FOR_EACH_RECIPE(recipe, 500) {
    recipe.forced_on = recipe.seed % 5 ? (FeatureSet){0} : features_other_than((FeatureSet){0});
    build_valid(state, &recipe);
  }
}

static void a_seed_gives_the_same_program_in_any_context(void **state) {
  void *other = NULL;
  set_up(&other);
  FOR_EACH_RECIPE(recipe, 30) {
    uint64_t first = fingerprint(build(state, &recipe));
    assert_int_equal(fingerprint(build(&other, &recipe)), first);
    Recipe next = {.profile = recipe.profile, .seed = recipe.seed + 1000};
    assert_int_not_equal(fingerprint(build(state, &next)), first);
  }
  tear_down(&other);
}

static void recorded_choices_replay_without_the_overrides(void **state) {
  FOR_EACH_RECIPE(recipe, 60) {
    recipe.forced_on = (FeatureSet){{hash_scramble(recipe.seed), hash_scramble(~recipe.seed)}};
    recipe.size = recipe.seed % 2 ? 70 : 0;
    Generated first = build(state, &recipe);
    Recipe replay = {
        .profile = recipe.profile, .choices = first.choices, .choice_count = first.choice_count};
    Generated second = build(state, &replay);
    assert_int_equal(second.choice_count, first.choice_count);
    assert_true(features_equal(second.features, first.features));
    assert_string_equal(second.pipeline, first.pipeline);
    assert_int_equal(fingerprint(second), fingerprint(first));
  }
}

static void a_forced_pipeline_is_used_and_replays(void **state) {
  FOR_EACH_RECIPE(recipe, 60) {
    recipe.forces_pipeline = true;
    recipe.pipeline = recipe.seed % catalog_of(&recipe)->pipelines.count;
    Generated first = build(state, &recipe);
    assert_string_equal(first.pipeline, profile_pipeline(recipe.profile, recipe.pipeline));
    Generated second = build(state, &(Recipe){.profile = recipe.profile,
                                              .choices = first.choices,
                                              .choice_count = first.choice_count});
    assert_int_equal(second.pipeline_index, recipe.pipeline);
    assert_int_equal(fingerprint(second), fingerprint(first));
  }
}

static void a_seed_picks_a_promotion_pipeline(void **state) {
  FOR_EACH_RECIPE(recipe, 60) {
    Generated generated = build(state, &recipe);
    assert_int_equal(catalog_of(&recipe)->pipelines.items[generated.pipeline_index].set,
                     PIPELINES_PROMOTION);
    mlirModuleDestroy(generated.module);
  }
}

static void any_bytes_are_a_program(void **state) {
  uint8_t bytes[512];
  FOR_EACH_RECIPE(recipe, 256) {
    Rng rng = {recipe.seed};
    for (size_t i = 0; i < sizeof bytes; i++)
      bytes[i] = (uint8_t)rng_next(&rng);
    recipe.choices = bytes;
    recipe.choice_count = recipe.seed < 16 ? recipe.seed : rng_below(&rng, sizeof bytes);
    build_valid(state, &recipe);
    if (recipe.seed % 5 == 0) {
      memset(bytes, (int)recipe.seed, sizeof bytes);
      build_valid(state, &recipe);
    }
  }
}

static void check_spans_nest(const Generated *generated) {
  uint32_t ends[32] = {(uint32_t)generated->choice_count};
  uint32_t previous = 1;
  for (size_t i = 0; i < generated->span_count; i++) {
    ChoiceSpan span = generated->spans[i];
    assert_in_range(span.depth, 0, COUNT_OF(ends) - 2);
    assert_in_range(span.begin, previous, span.end - 1);
    assert_in_range(span.end, 0, ends[span.depth]);
    ends[span.depth + 1] = span.end;
    previous = span.begin + 1;
  }
}

static void spans_nest_and_can_be_deleted(void **state) {
  size_t before = 0, after = 0;
  FOR_EACH_RECIPE(recipe, 100) {
    Generated whole = build(state, &recipe);
    before += check_valid(&whole, &recipe);
    check_spans_nest(&whole);
    if (!whole.span_count)
      continue;
    ChoiceSpan cut = whole.spans[recipe.seed % whole.span_count];
    uint8_t *bytes = xmalloc(whole.choice_count);
    memcpy(bytes, whole.choices, cut.begin);
    memcpy(bytes + cut.begin, whole.choices + cut.end, whole.choice_count - cut.end);
    Recipe shorter = recipe;
    shorter.choices = bytes;
    shorter.choice_count = whole.choice_count - (cut.end - cut.begin);
    after += build_valid(state, &shorter);
    free(bytes);
  }
  assert_true(after < before);
}

static bool feature_matters(void **state, unsigned profile, unsigned feature) {
  FeatureSet bit = features_only(feature);
  for (uint64_t seed = 0; seed < 200; seed++) {
    // A switch may need a statement that is rare, or only on request.
    Recipe recipe = {.profile = profile, .seed = seed};
    recipe.favoured = seed % 2 ? features_other_than(bit) : (FeatureSet){0};
    recipe.forced_on = bit;
    Generated with = build(state, &recipe);
    recipe.forced_off = bit;
    Generated without = build(state, &recipe);
    bool comparable = with.pipeline_index == without.pipeline_index;
    if (comparable)
      assert_true(features_equal(features_without(with.features, without.features), bit));
    if (fingerprint(with) != fingerprint(without) && comparable)
      return true;
  }
  return false;
}

static void every_feature_has_its_own_name_and_effect(void **state) {
  for (unsigned profile = 0; profile < profile_count(); profile++)
    for (unsigned i = 0; profile_is_available(profile) && i < profile_feature_count(profile); i++) {
      const char *name = profile_feature_name(profile, i);
      assert_true(strlen(profile_feature_summary(profile, i)) > 0);
      for (unsigned k = 0; k < i; k++)
        assert_string_not_equal(profile_feature_name(profile, k), name);
      if (!feature_matters(state, profile, i))
        fail_msg("%s's feature %s changes nothing", profile_name(profile), name);
    }
}

static void the_size_is_honoured(void **state) {
  static const size_t sizes[] = {100, 1000};
  for (unsigned profile = 0; profile < profile_count(); profile++)
    for (size_t i = 0; profile_is_available(profile) && i < COUNT_OF(sizes); i++) {
      size_t ops = 0, count = 10000 / sizes[i];
      for (uint64_t seed = 0; seed < count; seed++)
        ops += build_valid(state, &(Recipe){.profile = profile, .seed = seed, .size = sizes[i]});
      assert_in_range(ops / count, sizes[i] * 8 / 10, sizes[i] * 12 / 10);
    }
}

static void without_its_features_no_program_has_an_optional_dialect(void **state) {
  static const char *const dialects[][2] = {
      {"vector", "\"vector."}, {"ub", "\"ub."}, {"affine", "\"affine."}, {"dlti", "dlti."}};
  for (size_t i = 0; i < COUNT_OF(dialects); i++) {
    unsigned tried = 0;
    FOR_EACH_RECIPE(recipe, 20) {
      recipe.favoured = features_other_than((FeatureSet){0});
      recipe.forced_off = profile_features_needing(recipe.profile, dialects[i][0]);
      if (!features_count(recipe.forced_off))
        continue;
      Text text = {0};
      MlirModule module = build(state, &recipe).module;
      ir_print_generic(mlirModuleGetOperation(module), &text);
      assert_null(strstr(text_string(&text), dialects[i][1]));
      text_free(&text);
      mlirModuleDestroy(module);
      tried++;
    }
    assert_true(tried);
  }
}

static void check_names_exist(const PassRow *row, const char *names) {
  char *copy = xstrdup(names ? names : ""), *rest = names ? copy : NULL;
  for (const char *name; (name = strsep(&rest, ","));) {
    bool exists = false;
    for (unsigned profile = 0; profile < profile_count(); profile++)
      exists |= features_count(profile_features_named(profile, name)) != 0;
    if (!exists)
      fail_msg("%s names the feature %s, which no profile has", row->name, name);
  }
  free(copy);
}

static void the_table_of_passes_names_features_that_exist(void **state) {
  (void)state;
  for (const PassRow *row = pass_table; row->name; row++) {
    check_names_exist(row, row->needs);
    check_names_exist(row, row->avoids);
  }
}

static void profiles_are_found_by_name(void **state) {
  (void)state;
  unsigned found = 0;
  for (unsigned profile = 0; profile < profile_count(); profile++) {
    assert_true(profile_find(profile_name(profile), &found));
    assert_int_equal(found, profile);
  }
  assert_false(profile_find("memre", &found));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(programs_verify),
      cmocka_unit_test(a_seed_gives_the_same_program_in_any_context),
      cmocka_unit_test(recorded_choices_replay_without_the_overrides),
      cmocka_unit_test(a_forced_pipeline_is_used_and_replays),
      cmocka_unit_test(a_seed_picks_a_promotion_pipeline),
      cmocka_unit_test(any_bytes_are_a_program),
      cmocka_unit_test(spans_nest_and_can_be_deleted),
      cmocka_unit_test(every_feature_has_its_own_name_and_effect),
      cmocka_unit_test(the_size_is_honoured),
      cmocka_unit_test(without_its_features_no_program_has_an_optional_dialect),
      cmocka_unit_test(the_table_of_passes_names_features_that_exist),
      cmocka_unit_test(profiles_are_found_by_name),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
