// Generated programs end without UB on every input. A failure names the profile and seed.
#include "generators/generator.h"
#include "oracle/oracle.h"
#include "support/hash.h"
#include "support/ir.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { PROGRAMS = 600, INPUTS = 6, FUEL = 1000000 };

typedef void Adjust(Recipe *recipe);

static void judge_against_itself(Oracle *oracle, MlirModule module, Judgement *judgement) {
  Arena arena = {0};
  const Program *program = oracle_import(oracle, &arena, mlirModuleGetOperation(module));
  assert_null(program_broken_rule(program));
  oracle_judge(oracle, program, program, GENERATED_ENTRY,
               &(OracleOptions){.inputs = INPUTS, .fuel = FUEL}, judgement);
  arena_free(&arena);
}

// Such a program is there for the crashes and invalid IR that it brings out.
static bool has_open_layout(const Judgement *judgement) {
  return strstr(text_string(&judgement->detail), "big-endian memory that holds an odd width") !=
         NULL;
}

static void check_programs(Adjust *adjust) {
  MlirContext context = ir_context_create();
  Generator *generator = generator_create(context);
  Oracle *oracle = oracle_create(context);
  Judgement judgement = {0};
  for (unsigned profile = 0; profile < profile_count(); profile++)
    for (uint64_t seed = 0; profile_is_available(profile) && seed < PROGRAMS; seed++) {
      Recipe recipe = {.profile = profile, .seed = seed};
      if (adjust)
        adjust(&recipe);
      MlirModule module = generator_build(generator, &recipe).module;
      judge_against_itself(oracle, module, &judgement);
      bool is_judged =
          judgement.verdict == VERDICT_OK && judgement.inputs_judged == judgement.inputs_tried;
      if (!is_judged && !has_open_layout(&judgement))
        fail_msg("%s seed %lu: %s", profile_name(profile), seed, text_string(&judgement.detail));
      mlirModuleDestroy(module);
    }
  judgement_free(&judgement);
  oracle_destroy(oracle);
  generator_destroy(generator);
  mlirContextDestroy(context);
}

static void seeded_programs_run(void **state) {
  (void)state;
  check_programs(NULL);
}

static void force_most_features(Recipe *recipe) {
  for (unsigned i = 0; i < FEATURE_WORDS; i++)
    recipe->forced_on.words[i] = hash_combine(recipe->seed, i) | hash_combine(~recipe->seed, i);
  recipe->size = 200;
}

static void programs_with_most_features_run(void **state) {
  (void)state;
  check_programs(force_most_features);
}

static void use_each_pipeline(Recipe *recipe) {
  recipe->forces_pipeline = true;
  recipe->pipeline = recipe->seed % catalog_of(recipe)->pipelines.count;
}

static void programs_for_each_pipeline_run(void **state) {
  (void)state;
  check_programs(use_each_pipeline);
}

static void use_random_bytes(Recipe *recipe) {
  static uint8_t bytes[400];
  Rng rng = {recipe->seed};
  for (size_t i = 0; i < sizeof bytes; i++)
    bytes[i] = (uint8_t)rng_next(&rng);
  recipe->choices = bytes;
  recipe->choice_count = rng_below(&rng, sizeof bytes);
}

static void programs_from_any_bytes_run(void **state) {
  (void)state;
  check_programs(use_random_bytes);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(seeded_programs_run),
      cmocka_unit_test(programs_with_most_features_run),
      cmocka_unit_test(programs_for_each_pipeline_run),
      cmocka_unit_test(programs_from_any_bytes_run),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
