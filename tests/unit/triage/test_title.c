#include "tests/unit/unit.h"
#include "triage/group/title.h"

static void assert_title(Verdict verdict, const char *symptom, const char *detail,
                         const char *expected) {
  Text title = {0};
  title_of_failure(&(Evidence){.verdict = verdict, .symptom = symptom, .detail = detail}, &title);
  assert_string_equal(text_string(&title), expected);
  text_free(&title);
}

TEST(a_miscompile_is_told_by_its_ops) {
  static const char *const rows[][2] = {
      {"memref.load saw affine.store, now sees no write",
       "memref.load misses an earlier affine.store"},
      {"llvm.load saw llvm.intr.memset, now the value of an older llvm.store",
       "llvm.load gets the value of the wrong llvm.store"},
      {"llvm.load saw llvm.store, now poison as a value", "llvm.load is replaced by poison"},
      {"affine.load saw affine.store, now affine.load of affine.store",
       "affine.load is replaced by an affine.load of another value"},
      {"no load, but a value, now a value", "a value is computed wrongly"},
      {"last written by llvm.store, now by nothing", "the write of llvm.store is lost"},
      {"last written by fir.store, now by fir.store", "fir.store leaves a wrong value in memory"},
      {"new UB: a misaligned access", "the output has a misaligned access"},
      {"new UB: an assertion failed", "in the output, an assertion failed"},
      {"words of a later oracle", "words of a later oracle"},
  };
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    assert_title(VERDICT_MISCOMPILE, rows[i][0], "", rows[i][1]);
}

TEST(a_breakdown_is_told_by_its_frames_or_its_diagnostic) {
  assert_title(VERDICT_CRASH, "in mlir::f from mlir::g", "",
               "crash in mlir::f, called from mlir::g");
  assert_title(VERDICT_INVALID_IR, "requires N indices",
               "case.mlir:3:5: error: 'vector.load' op requires 2 indices",
               "'vector.load' op requires 2 indices");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_miscompile_is_told_by_its_ops),
      cmocka_unit_test(a_breakdown_is_told_by_its_frames_or_its_diagnostic)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
