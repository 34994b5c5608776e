// The arith dialect's integer ops, against ArithOps.td.
#include "tests/unit/oracle/snippet.h"

#define MAX128 "170141183460469231731687303715884105727"
#define MIN128 "-170141183460469231731687303715884105728"
#define TWO_TO_64 "18446744073709551616"
#define MIN64 "-9223372036854775808"
#define NSW(op, type, a, b) FLAGGED(op, type, a, b, "overflow<nsw>")
#define NUW(op, type, a, b) FLAGGED(op, type, a, b, "overflow<nuw>")
#define EXACT(op, type, a, b) FLAGGED(op, type, a, b, "exact")
#define COMPARE(predicate, type, a, b)                                                             \
  "%r = arith.cmpi " predicate ", %" type "_" a ", %" type "_" b " : " type RETURN_R("i1")
#define EXTENDED(op, type, a, b)                                                                   \
  "%l, %h = " op " %" type "_" a ", %" type "_" b " : " type " return %l, %h : " type ", " type
#define CARRY(type, a, b)                                                                          \
  "%s, %o = arith.addui_extended %" type "_" a ", %" type "_" b " : " type                         \
  ", i1 return %s, %o : " type ", i1"
#define TRUNCATE(a, flag)                                                                          \
  "%r = arith.trunci %i16_" a " overflow<" flag "> : i16 to i8" RETURN_R("i8")

TEST(constants_are_exact) {
  static const RunRow rows[] = {
      {"1; 0", "return %true, %false : i1, i1"},
      {"-1; -1; -1", "return %i8_255, %i3_7, %i24_16777215 : i8, i3, i24"},
      {MAX128 "; " MIN128, "return %i128_" MAX128 ", %i128_" MIN128 " : i128, i128"},
      {"[1, -2, 3, 4]",
       "%r = arith.constant dense<[[1, -2], [3, 4]]> : vector<2x2xi8> return %r : vector<2x2xi8>"},
      {"[1, 0, 1]",
       "%r = arith.constant dense<[true, false, true]> : vector<3xi1> return %r : vector<3xi1>"},
      {"[7, 7]", "%r = arith.constant dense<7> : vector<2xindex> return %r : vector<2xindex>"},
      {"[18446744073709551616, -1]", "%r = arith.constant dense<[18446744073709551616, -1]> : "
                                     "vector<2xi128> return %r : vector<2xi128>"},
      {"poison", "return %i32_poison : i32"},
  };
  CHECK_RUNS(rows);
}

TEST(arithmetic_wraps) {
  static const RunRow rows[] = {
      {"-128", BINARY("arith.addi", "i8", "127", "1")},
      {"0", BINARY("arith.addi", "i1", "1", "1")},
      {"-4", BINARY("arith.addi", "i3", "3", "1")},
      {MIN128, BINARY("arith.addi", "i128", MAX128, "1")},
      {"-" TWO_TO_64, BINARY("arith.addi", "i65", "18446744073709551615", "1")},
      {"127", BINARY("arith.subi", "i8", "-128", "1")},
      {"1", BINARY("arith.subi", "i1", "0", "1")},
      {"18446744073709551615", BINARY("arith.subi", "i128", TWO_TO_64, "1")},
      {"0", BINARY("arith.muli", "i24", "4096", "4096")},
      {"-21", BINARY("arith.muli", "index", "-3", "7")},
      {"0", BINARY("arith.muli", "i128", TWO_TO_64, TWO_TO_64)},
      {"poison", BINARY("arith.addi", "i32", "poison", "1")},
      {"poison", BINARY("arith.muli", "i32", "0", "poison")},
      {"[-128, 3]",
       "%v = arith.constant dense<[127, 2]> : vector<2xi8> %w = arith.constant dense<1> : "
       "vector<2xi8> %r = arith.addi %v, %w : vector<2xi8> return %r : vector<2xi8>"},
  };
  CHECK_RUNS(rows);
}

TEST(overflow_flags_make_poison) {
  static const RunRow rows[] = {
      {"127", NSW("arith.addi", "i8", "126", "1")},
      {"poison", NSW("arith.addi", "i8", "127", "1")},
      {"0", NSW("arith.addi", "i8", "-1", "1")},
      {"poison", NUW("arith.addi", "i8", "-1", "1")},
      {"-128", NUW("arith.addi", "i8", "127", "1")},
      {"poison", NSW("arith.addi", "i1", "1", "1")},
      {"poison", NSW("arith.addi", "i64", "9223372036854775807", "1")},
      {"poison", NSW("arith.addi", "i128", MAX128, "1")},
      {"poison", NUW("arith.addi", "i128", "-1", "1")},
      {"poison", NSW("arith.subi", "i8", "0", "-128")},
      {"127", NSW("arith.subi", "i8", "-1", "-128")},
      {"poison", NUW("arith.subi", "i8", "0", "1")},
      {"poison", NSW("arith.subi", "i128", MIN128, "1")},
      {"-128", NSW("arith.muli", "i8", "-64", "2")},
      {"poison", NSW("arith.muli", "i8", "64", "2")},
      {"poison", NSW("arith.muli", "i8", "-128", "-1")},
      {"-1", NUW("arith.muli", "i8", "15", "17")},
      {"poison", NUW("arith.muli", "i8", "16", "16")},
      {"poison", NUW("arith.muli", "i128", TWO_TO_64, TWO_TO_64)},
      {"poison", NSW("arith.muli", "i128", MIN128, "-1")},
      {"poison", NSW("arith.muli", "i100", TWO_TO_64, TWO_TO_64)},
      {MIN128, NSW("arith.muli", "i128", TWO_TO_64, MIN64)},
      {"poison", NSW("arith.shli", "i8", "64", "1")},
      {"-128", NSW("arith.shli", "i8", "-1", "7")},
      {"-128", NUW("arith.shli", "i8", "64", "1")},
      {"poison", NUW("arith.shli", "i8", "-128", "1")},
      {"-1", TRUNCATE("255", "nuw")},
      {"poison", TRUNCATE("256", "nuw")},
      {"poison", TRUNCATE("255", "nsw")},
      {"-128", TRUNCATE("-128", "nsw")},
      {"[poison, 3]",
       "%v = arith.constant dense<[127, 2]> : vector<2xi8> %w = arith.constant dense<1> : "
       "vector<2xi8> %r = arith.addi %v, %w overflow<nsw> : vector<2xi8> return %r : vector<2xi8>"},
  };
  CHECK_RUNS(rows);
}

TEST(extended_results) {
  static const RunRow rows[] = {
      {"0; 1", CARRY("i8", "-1", "1")},
      {"-128; 0", CARRY("i8", "127", "1")},
      {"1; 1", CARRY("i128", "-1", "2")},
      {"poison; poison", CARRY("i8", "poison", "1")},
      {"1; -2", EXTENDED("arith.mului_extended", "i8", "-1", "-1")},
      {"1; 0", EXTENDED("arith.mulsi_extended", "i8", "-1", "-1")},
      {"-6; -1", EXTENDED("arith.mulsi_extended", "i64", "-2", "3")},
      {"1; -2", EXTENDED("arith.mului_extended", "i128", "-1", "-1")},
      {"-6; -1", EXTENDED("arith.mulsi_extended", "i128", "-2", "3")},
      {"0; 268435456", EXTENDED("arith.mului_extended", "i100", TWO_TO_64, TWO_TO_64)},
  };
  CHECK_RUNS(rows);
}

TEST(division_rounds_as_named) {
  static const RunRow rows[] = {
      {"-3", BINARY("arith.divsi", "i16", "7", "-2")},
      {"0", BINARY("arith.divui", "i16", "6", "-2")},
      {"127", BINARY("arith.divui", "i8", "-1", "2")},
      {"-3", BINARY("arith.ceildivsi", "i8", "7", "-2")},
      {"4", BINARY("arith.ceildivsi", "i8", "-7", "-2")},
      {"-42", BINARY("arith.ceildivsi", "i8", "-128", "3")},
      {"1", BINARY("arith.ceildivui", "i16", "6", "-2")},
      {"0", BINARY("arith.ceildivui", "i16", "0", "5")},
      {MIN128, BINARY("arith.ceildivui", "i128", "-1", "2")},
      {"-3", BINARY("arith.floordivsi", "i8", "5", "-2")},
      {"2", BINARY("arith.floordivsi", "i8", "-5", "-2")},
      {"-2", BINARY("arith.floordivsi", "i8", "-4", "2")},
      {"-1", BINARY("arith.remsi", "i8", "-7", "2")},
      {"1", BINARY("arith.remsi", "i8", "7", "-2")},
      {"6", BINARY("arith.remui", "i16", "6", "-2")},
      {"5", BINARY("arith.remui", "i128", "-1", "10")},
      {MIN64, BINARY("arith.divsi", "i128", MIN128, TWO_TO_64)},
      {"-3", EXACT("arith.divsi", "i8", "6", "-2")},
      {"poison", EXACT("arith.divsi", "i8", "7", "2")},
      {"poison", EXACT("arith.divui", "i8", "7", "2")},
      {"poison", BINARY("arith.divui", "i8", "poison", "2")},
  };
  CHECK_RUNS(rows);
}

TEST(division_has_undefined_behaviour) {
  static const RunRow rows[] = {
      {UB, BINARY("arith.divsi", "i32", "1", "0")},
      {UB, BINARY("arith.divui", "i32", "1", "0")},
      {UB, BINARY("arith.ceildivsi", "i32", "1", "0")},
      {UB, BINARY("arith.ceildivui", "i32", "0", "0")},
      {UB, BINARY("arith.floordivsi", "i32", "1", "0")},
      {UB, BINARY("arith.remsi", "i32", "1", "0")},
      {UB, BINARY("arith.remui", "i128", "1", "0")},
      {UB, BINARY("arith.divsi", "i8", "-128", "-1")},
      {UB, BINARY("arith.divsi", "i1", "1", "1")},
      {UB, BINARY("arith.divsi", "i64", MIN64, "-1")},
      {UB, BINARY("arith.divsi", "i128", MIN128, "-1")},
      {UB, BINARY("arith.ceildivsi", "i8", "-128", "-1")},
      {UB, BINARY("arith.floordivsi", "i8", "-128", "-1")},
      {UB, BINARY("arith.divui", "i8", "1", "poison")},
      // ArithOps.td is silent here, but the op lowers to LLVM's srem, where it is UB.
      {"0|source-ub", BINARY("arith.remsi", "i64", MIN64, "-1")},
      {UB, "%v = arith.constant dense<[1, 0]> : vector<2xi8> %r = arith.divui %v, %v : "
           "vector<2xi8> return"},
  };
  CHECK_RUNS(rows);
}

TEST(bits_and_shifts) {
  static const RunRow rows[] = {
      {"8", BINARY("arith.andi", "i8", "12", "10")},
      {"14", BINARY("arith.ori", "i8", "12", "10")},
      {"6", BINARY("arith.xori", "i8", "12", "10")},
      {MAX128, BINARY("arith.xori", "i128", MIN128, "-1")},
      {"poison", BINARY("arith.andi", "i8", "poison", "0")},
      {"poison", BINARY("arith.ori", "i8", "-1", "poison")},
      {"-128", BINARY("arith.shli", "i8", "3", "7")},
      {TWO_TO_64, BINARY("arith.shli", "i128", "1", "64")},
      {"1", BINARY("arith.shrui", "i24", "-1", "23")},
      {"-1", BINARY("arith.shrsi", "i24", "-5", "23")},
      {"-2", BINARY("arith.shrsi", "i128", MIN128, "126")},
      {"1", BINARY("arith.shli", "i1", "1", "0")},
      {"poison", BINARY("arith.shli", "i1", "0", "1")},
      {"poison", BINARY("arith.shli", "i8", "0", "8")},
      {"poison", BINARY("arith.shrui", "i64", "1", "64")},
      {"poison", BINARY("arith.shrsi", "i8", "1", "-1")},
      {"poison", BINARY("arith.shrui", "i128", "1", TWO_TO_64)},
      {"1", EXACT("arith.shrui", "i8", "4", "2")},
      {"poison", EXACT("arith.shrui", "i8", "5", "2")},
      {"poison", EXACT("arith.shrsi", "i8", "-3", "1")},
  };
  CHECK_RUNS(rows);
}

TEST(comparisons_and_selection) {
  static const RunRow rows[] = {
      {"1", COMPARE("eq", "i8", "-1", "255")},
      {"1", COMPARE("ne", "i128", "0", TWO_TO_64)},
      {"1", COMPARE("slt", "i8", "-1", "0")},
      {"1", COMPARE("slt", "i1", "1", "0")},
      {"1", COMPARE("sle", "i8", "3", "3")},
      {"0", COMPARE("sgt", "i128", MIN128, "0")},
      {"0", COMPARE("sge", "i3", "4", "3")},
      {"0", COMPARE("ult", "i8", "-1", "0")},
      {"0", COMPARE("ule", "index", "-1", "0")},
      {"1", COMPARE("ugt", "i128", MIN128, MAX128)},
      {"1", COMPARE("uge", "i8", "3", "3")},
      {"poison", COMPARE("uge", "i8", "poison", "0")},
      {"1", BINARY("arith.maxsi", "i8", "-1", "1")},
      {"-1", BINARY("arith.maxui", "i8", "-1", "1")},
      {"-1", BINARY("arith.minsi", "i128", "-1", "1")},
      {"1", BINARY("arith.minui", "i128", "-1", "1")},
      {"poison", BINARY("arith.minui", "i8", "0", "poison")},
      {"1", "%r = arith.select %true, %i8_1, %i8_poison : i8 return %r : i8"},
      {"2", "%r = arith.select %false, %i8_poison, %i8_2 : i8 return %r : i8"},
      {"poison", "%r = arith.select %i1_poison, %i8_1, %i8_1 : i8 return %r : i8"},
      {"[1, 4]", "%m = vector.from_elements %true, %false : vector<2xi1> %a = arith.constant "
                 "dense<[1, 2]> : vector<2xi8> %b = arith.constant dense<[3, 4]> : vector<2xi8> %r "
                 "= arith.select %m, %a, %b : vector<2xi1>, vector<2xi8> return %r : vector<2xi8>"},
      {"[3, 4]",
       "%a = arith.constant dense<[1, 2]> : vector<2xi8> %b = arith.constant dense<[3, 4]> : "
       "vector<2xi8> %r = arith.select %false, %a, %b : vector<2xi8> return %r : vector<2xi8>"},
      {"[1, 0]",
       "%a = arith.constant dense<[1, 5]> : vector<2xi8> %b = arith.constant dense<[3, 4]> : "
       "vector<2xi8> %r = arith.cmpi slt, %a, %b : vector<2xi8> return %r : vector<2xi1>"},
  };
  CHECK_RUNS(rows);
}

TEST(integer_casts) {
  static const RunRow rows[] = {
      {"-1", CAST("arith.extsi", "i1", "1", "i128")},
      {"1", CAST("arith.extui", "i1", "1", "i8")},
      {"18446744073709551615", CAST("arith.extui", "i64", "-1", "i128")},
      {"-3", CAST("arith.extsi", "i65", "-3", "i100")},
      {"0", CAST("arith.trunci", "i8", "2", "i1")},
      {"-1", CAST("arith.trunci", "i128", MAX128, "i65")},
      {"-1", CAST("arith.index_cast", "i8", "-1", "index")},
      {"255", CAST("arith.index_castui", "i8", "-1", "index")},
      {"1", CAST("arith.index_cast", "index", "257", "i8")},
      {"-1", CAST("arith.index_cast", "index", "-1", "i128")},
      {"18446744073709551615", CAST("arith.index_castui", "index", "-1", "i128")},
      {"poison", CAST("arith.extui", "i8", "poison", "i32")},
  };
  CHECK_RUNS(rows);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(constants_are_exact),
      cmocka_unit_test(arithmetic_wraps),
      cmocka_unit_test(overflow_flags_make_poison),
      cmocka_unit_test(extended_results),
      cmocka_unit_test(division_rounds_as_named),
      cmocka_unit_test(division_has_undefined_behaviour),
      cmocka_unit_test(bits_and_shifts),
      cmocka_unit_test(comparisons_and_selection),
      cmocka_unit_test(integer_casts),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
