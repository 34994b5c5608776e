// Baselines: the released format, damaged files, and random edits.
#include "harness/gate/baseline_file.h"
#include "tests/unit/unit.h"

#include <string.h>

// Every later release must read each of these formats whole.
#define HEADER "slotsmith-baseline 1\n" DESCRIPTION
#define DESCRIPTION                                                                                \
  "# The cases that fail today; those with a ? only sometimes. Made by 'slotsmith gate "           \
  "--record'.\n"                                                                                   \
  "compiler MLIR 22.1.8\noptions --seed 1 --cases 9000\nprograms 18446744073709551615\njudged "    \
  "8990\n"
#define FAILURES                                                                                   \
  "\nfails crash mem2reg\nfile? a b.mlir:3 @f\ncases 7 12?\ncases 8000\n"                          \
  "\nfails miscompile sroa\ncases 0\n\nend\n"
static const char format_1[] = HEADER FAILURES;
static const char format_2[] = "slotsmith-baseline 2\n" DESCRIPTION
                               "\nshipped corpus/a b.mlir\nshipped corpus/c.mlir\n" FAILURES;

static const char format_3[] =
    "slotsmith-baseline 3\n# The cases that fail today; those with a ? only sometimes. Made by "
    "'slotsmith gate --record'.\ncompiler MLIR 22.1.8\noptions --seed 1 t\nlimits --cpu-limit 1s\n"
    "generators 2\noracle 2\nprograms 7\ntotal 10\njudged 9\n\nran t/a b.mlir\nsections 1f 2e\n"
    "\nfails crash mem2reg\nfile? 2e t/a b.mlir:3 @f\ncases 7 12?\n\nend\n";

TEST(format_1_is_read_whole) {
  GateResults results = {0};
  Text error = {0};
  assert_true(baseline_parse("b", format_1, &results, &error));
  assert_int_equal(results.failures.count, 5);
  assert_true(gate_results_find(&results, &(Failure){.number = 12})->sometimes);
  assert_false(gate_results_find(&results, &(Failure){.number = 7})->sometimes);
  assert_null(gate_results_find(&results, &(Failure){.number = 8}));
  assert_non_null(gate_results_find(&results, &(Failure){.name = "a b.mlir:3 @f"}));
  assert_true(gate_results_has_intermittent(&results, "mem2reg"));
  assert_false(gate_results_has_intermittent(&results, "sroa"));
  assert_int_equal(results.generators, 1);
  assert_int_equal(results.oracle, 1);
  baseline_add_shipped_of_format_1(&results);
  assert_int_equal(results.files.count, 39);
  gate_results_free(&results);
}

TEST(format_2_is_read_whole) {
  GateResults results = {0};
  Text error = {0};
  assert_true(baseline_parse("b", format_2, &results, &error));
  assert_int_equal(results.failures.count, 5);
  assert_string_equal(results.files.items[0].name, "corpus/a b.mlir");
  gate_results_free(&results);
}

TEST(format_3_is_written_back) {
  GateResults results = {0};
  Text error = {0}, again = {0};
  assert_true(baseline_parse("b", format_3, &results, &error));
  baseline_print(&results, &again);
  assert_string_equal(text_string(&again), format_3);
  text_free(&again);
  gate_results_free(&results);
}

TEST(a_damaged_baseline_is_refused_with_its_line) {
  static const char *const fixtures[][2] = {
      {"", "b:1: it is empty"},
      {"func.func @f()\n", "b:1: this is not a baseline"},
      {"slotsmith-baseline 3\ngenerators 999\n", "b:2: this baseline is from a newer slotsmith"},
      {"slotsmith-baseline 4\n", "b:1: this baseline is from a newer slotsmith"},
      {HEADER "fails crash sroa\ncases 1", "b:8: it is cut short"},
      {HEADER "cases 1\nend\n", "b:7: expected a 'fails' line first"},
      {HEADER "fails crash sroa\ncases 1 -2\nend\n", "b:8: expected the numbers of cases"},
      {HEADER "fails badly sroa\nend\n", "b:7: expected a verdict"},
      {HEADER "<<<<<<< HEAD\n", "b:7: a merge conflict"},
      {HEADER "end\ncases 1\n", "b:8: there is more after 'end'"},
      {"slotsmith-baseline 1\nend\n", "b:2: it lacks one of"},
  };
  for (size_t i = 0; i < COUNT_OF(fixtures); i++) {
    GateResults results = {0};
    Text error = {0};
    assert_false(baseline_parse("b", fixtures[i][0], &results, &error));
    text_truncate(&error, strlen(fixtures[i][1]));
    assert_string_equal(text_string(&error), fixtures[i][1]);
    text_free(&error);
    gate_results_free(&results);
  }
}

TEST(whatever_is_read_can_be_written_and_read_again) {
  Rng rng = {unit_setting("FUZZ_SEED", 1)};
  for (uint64_t left = unit_setting("FUZZ_ROUNDS", 20000); left > 0; left--) {
    char edited[sizeof format_3];
    memcpy(edited, format_3, sizeof edited);
    for (uint64_t edits = 1 + rng_below(&rng, 3); edits > 0; edits--)
      edited[rng_below(&rng, sizeof edited - 1)] = edited[rng_below(&rng, sizeof edited)];
    GateResults first = {0}, second = {0};
    Text error = {0}, text = {0};
    if (baseline_parse("b", edited, &first, &error)) {
      gate_results_sort(&first);
      baseline_print(&first, &text);
      assert_true(baseline_parse("b", text_string(&text), &second, &error));
      assert_int_equal(first.failures.count, second.failures.count);
      assert_int_equal(first.files.count, second.files.count);
    } else {
      assert_true(string_starts_with(text_string(&error), "b:"));
    }
    gate_results_free(&first);
    gate_results_free(&second);
    text_free(&error);
    text_free(&text);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(format_1_is_read_whole),
      cmocka_unit_test(format_2_is_read_whole),
      cmocka_unit_test(format_3_is_written_back),
      cmocka_unit_test(a_damaged_baseline_is_refused_with_its_line),
      cmocka_unit_test(whatever_is_read_can_be_written_and_read_again),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
