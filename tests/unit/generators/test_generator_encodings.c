// On generated programs with fixed arguments, the encoding and the interpreter agree.
#include "generators/generator.h"
#include "support/ir.h"
#include "tests/unit/oracle/agreement.h"
#include "tests/unit/unit.h"

enum { SIZE = 30 };

TEST(encoding_agrees_with_interpreter) {
  uint64_t first = unit_setting("FUZZ_SEED", 1), rounds = unit_setting("FUZZ_ROUNDS", 10);
  MlirContext context = ir_context_create();
  Generator *generator = generator_create(context);
  Oracle *oracle = oracle_create(context);
  oracle_import_for_proofs(oracle, true);
  Arena arena = {0};
  Text why = {0};
  uint64_t counts[DISAGREES + 1] = {0};
  for (unsigned profile = 0; profile < profile_count(); profile++) {
    for (uint64_t seed = first; profile_is_available(profile) && seed < first + rounds; seed++) {
      MlirModule module =
          generator_build(generator, &(Recipe){.profile = profile, .seed = seed, .size = SIZE})
              .module;
      const Program *program = oracle_import(oracle, &arena, mlirModuleGetOperation(module));
      counts[agreement_on_run(oracle, program, GENERATED_ENTRY, seed, &why)]++;
      if (why.length)
        print_error("gen --profile %s --size %d --seed %lu: %s\n", profile_name(profile), SIZE,
                    seed, text_string(&why));
      text_clear(&why);
      arena_reset(&arena);
      mlirModuleDestroy(module);
    }
  }
  print_message("%lu agree, %lu not compared\n", counts[AGREES], counts[NOT_COMPARED]);
  text_free(&why);
  arena_free(&arena);
  oracle_destroy(oracle);
  generator_destroy(generator);
  mlirContextDestroy(context);
  assert_int_equal(counts[DISAGREES], 0);
  assert_true(counts[AGREES] > counts[NOT_COMPARED]);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(encoding_agrees_with_interpreter)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
