#include "tests/unit/unit.h"
#include "triage/store/suspects.h"

TEST(a_lambda_goes_by_its_function_and_no_name_comes_twice) {
  static const char *const names[] = {
      "(anonymous namespace)::Folder<mlir::vector::LoadOp, (Kind)1>",
      "__gnu_cxx::__ops::_Iter_pred<isZero(mlir::GEPOp)::$_0>::operator()<mlir::Adaptor>",
      "llvm::any_of<mlir::Range<int>, isZero(mlir::GEPOp)::$_0>", "isZero",
      "mlir::offsetOf(llvm::ArrayRef<long>, mlir::Type)::$_1::operator()"};
  Text list = {0};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    suspects_add(&list, SUSPECT_FRAME, names[i]);
  assert_string_equal(text_string(&list), "frame\tFolder<mlir::vector::LoadOp, (Kind)1>\n"
                                          "frame\tisZero\n"
                                          "frame\tmlir::offsetOf\n");
  text_free(&list);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_lambda_goes_by_its_function_and_no_name_comes_twice)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
