// Data layouts in MLIR 19's spelling.
#include "harness/compiler/old_data_layout.h"
#include "tests/unit/unit.h"

TEST(entries_are_spelt_out_and_late_ones_dropped) {
  Text old = {0};
  old_data_layout_spell(
      "a = #dlti.dl_spec<\"dlti.legal_int_widths\" = array<i32: 8, 16>, "
      "!llvm.ptr<270> = dense<32> : vector<4xi64>, \"dlti.endianness\" = \"big\">, b = 1",
      &old);
  assert_string_equal(
      text_string(&old),
      "a = #dlti.dl_spec<#dlti.dl_entry<!llvm.ptr<270> , dense<32> : vector<4xi64>>, "
      "#dlti.dl_entry<\"dlti.endianness\" , \"big\">>, b = 1");
  text_free(&old);
}

TEST(other_text_stays) {
  static const char *const sources[] = {"#dlti.dl_spec<>", "#dlti.dl_spec<",
                                        "#dlti.dl_spec<#dlti.dl_entry<i8, 8>>, b = 1"};
  for (size_t i = 0; i < COUNT_OF(sources); i++) {
    Text old = {0};
    old_data_layout_spell(sources[i], &old);
    assert_string_equal(text_string(&old), sources[i]);
    text_free(&old);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(entries_are_spelt_out_and_late_ones_dropped),
      cmocka_unit_test(other_text_stays),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
