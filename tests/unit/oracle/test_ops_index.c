// The index dialect, against IndexOps.td, with a 64-bit index.
#include "tests/unit/oracle/snippet.h"

#define MIN64 "-9223372036854775808"
#define INDEX(op, a, b) "%r = index." op " %c" a ", %c" b RETURN_R("index")
#define COMPARE(predicate, a, b) "%r = index.cmp " predicate "(%c" a ", %c" b ")" RETURN_R("i1")

TEST(arithmetic) {
  static const RunRow rows[] = {
      {MIN64, INDEX("add", "9223372036854775807", "1")},
      {"-1", INDEX("sub", "2", "3")},
      {"0", INDEX("mul", "4294967296", "4294967296")},
      {"-3", INDEX("divs", "7", "-2")},
      {"0", INDEX("divu", "6", "-2")},
      {"-3", INDEX("ceildivs", "7", "-2")},
      {"1", INDEX("ceildivu", "6", "-2")},
      {"-3", INDEX("floordivs", "5", "-2")},
      {"-1", INDEX("rems", "-7", "2")},
      {"6", INDEX("remu", "6", "-2")},
      {"6", INDEX("maxs", "-2", "6")},
      {"-2", INDEX("maxu", "-2", "6")},
      {"-2", INDEX("mins", "-2", "6")},
      {"6", INDEX("minu", "-2", "6")},
      {UB, INDEX("divs", "1", "0")},
      {UB, INDEX("divs", MIN64, "-1")},
      {UB, INDEX("divu", "1", "0")},
      {UB, INDEX("ceildivs", MIN64, "-1")},
      {UB, INDEX("ceildivu", "1", "0")},
      {UB, INDEX("floordivs", MIN64, "-1")},
      {UB, INDEX("rems", "1", "0")},
      {UB, INDEX("remu", "1", "0")},
  };
  CHECK_RUNS(rows);
}

TEST(bits) {
  static const RunRow rows[] = {
      {"8", INDEX("and", "12", "10")},      {"14", INDEX("or", "12", "10")},
      {"6", INDEX("xor", "12", "10")},      {MIN64, INDEX("shl", "1", "63")},
      {"-1", INDEX("shrs", "-2", "63")},    {"1", INDEX("shru", "-2", "63")},
      {"poison", INDEX("shl", "1", "64")},  {"poison", INDEX("shrs", "1", "-1")},
      {"poison", INDEX("shru", "1", "64")},
  };
  CHECK_RUNS(rows);
}

TEST(constants_casts_and_comparisons) {
  static const RunRow rows[] = {
      {"-5; 1; 64", "%a = index.constant -5 %b = index.bool.constant true %s = index.sizeof return "
                    "%a, %b, %s : index, i1, index"},
      {"-1", CAST("index.casts", "i8", "-1", "index")},
      {"255", CAST("index.castu", "i8", "-1", "index")},
      {"1", CAST("index.casts", "index", "257", "i8")},
      {"18446744073709551615", CAST("index.castu", "index", "-1", "i128")},
      {"1", COMPARE("eq", "1", "1")},
      {"0", COMPARE("ne", "1", "1")},
      {"1", COMPARE("slt", "-1", "1")},
      {"1", COMPARE("sle", "1", "1")},
      {"0", COMPARE("sgt", "-1", "1")},
      {"0", COMPARE("sge", "-1", "1")},
      {"0", COMPARE("ult", "-1", "1")},
      {"0", COMPARE("ule", "-1", "1")},
      {"1", COMPARE("ugt", "-1", "1")},
      {"1", COMPARE("uge", "1", "1")},
  };
  CHECK_RUNS(rows);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arithmetic),
      cmocka_unit_test(bits),
      cmocka_unit_test(constants_casts_and_comparisons),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
