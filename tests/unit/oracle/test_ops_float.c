// The arith dialect's floating-point ops, against ArithOps.td and IEEE 754.
#include "tests/unit/oracle/snippet.h"

#define AS_BITS(type, bits) " %b = arith.bitcast %r : " type " to " bits " return %b : " bits
#define BITS16(op, type, a, b)                                                                     \
  "%r = " op " %" type "_" a ", %" type "_" b " : " type AS_BITS(type, "i16")
#define CAST_BITS(op, from, a, to, bits)                                                           \
  "%r = " op " %" from "_" a " : " from " to " to AS_BITS(to, bits)
#define ROUND(mode, a) "%r = arith.truncf %f32_" a " " mode " : f32 to f16" AS_BITS("f16", "i16")
#define COMPARE(predicate, a, b)                                                                   \
  "%r = arith.cmpf " predicate ", %f32_" a ", %f32_" b " : f32" RETURN_R("i1")

TEST(arithmetic) {
  static const RunRow rows[] = {
      {"1.5; 2.0; -0.0; inf; -inf; nan", "return %f16_1.5, %bf16_2.0, %f32_-0.0, %f32_inf, "
                                         "%f64_-inf, %f64_nan : f16, bf16, f32, f32, f64, f64"},
      {"0.30000000000000004", BINARY("arith.addf", "f64", "0.1", "0.2")},
      {"0.3", BINARY("arith.addf", "f32", "0.1", "0.2")},
      {"0.0", BINARY("arith.addf", "f32", "-0.0", "0.0")},
      {"-0.0", BINARY("arith.subf", "f32", "-0.0", "0.0")},
      {"nan", BINARY("arith.subf", "f32", "inf", "inf")},
      {"-3.0", BINARY("arith.mulf", "f16", "1.5", "-2.0")},
      {"inf", BINARY("arith.mulf", "f16", "256.0", "256.0")},
      {"-inf", BINARY("arith.divf", "f64", "1.0", "-0.0")},
      {"nan", BINARY("arith.divf", "f64", "0.0", "0.0")},
      {"0.33333334", BINARY("arith.divf", "f32", "1.0", "3.0")},
      {"-1.5", BINARY("arith.remf", "f32", "-5.5", "2.0")},
      {"nan", BINARY("arith.remf", "f32", "1.0", "0.0")},
      {"-0.0", UNARY("arith.negf", "f32", "0.0")},
      {"poison", BINARY("arith.mulf", "f32", "poison", "0.0")},
      {"[3.0, -4.0]", "%v = arith.constant dense<[1.5, -2.0]> : vector<2xf16> %r = arith.addf %v, "
                      "%v : vector<2xf16> return %r : vector<2xf16>"},
  };
  CHECK_RUNS(rows);
}

TEST(narrow_floats_round_to_even) {
  static const RunRow rows[] = {
      // From 2048, whose bits are 26624, f16 counts in twos; so does bf16 from 256, bits 17280.
      {"26624", BITS16("arith.addf", "f16", "2048.0", "1.0")},
      {"26626", BITS16("arith.addf", "f16", "2048.0", "3.0")},
      {"26625", BITS16("arith.addf", "f16", "2048.0", "1.5")},
      {"17280", BITS16("arith.addf", "bf16", "256.0", "1.0")},
      {"17282", BITS16("arith.addf", "bf16", "256.0", "3.0")},
      {"31743", BITS16("arith.addf", "f16", "65504.0", "15.0")},
      {"31744", BITS16("arith.addf", "f16", "65504.0", "16.0")},
      {"0", BITS16("arith.mulf", "f16", "0x0001", "0.5")},
      {"2", BITS16("arith.mulf", "f16", "0x0003", "0.5")},
      {"1024", BITS16("arith.addf", "f16", "0x03FF", "0x0001")},
      {"2", BITS16("arith.mulf", "bf16", "0x0003", "0.5")},
      // Going through f32 would round these twice.
      {"26625", CAST_BITS("arith.truncf", "f64", "2049.00000001", "f16", "i16")},
      {"17281", CAST_BITS("arith.truncf", "f64", "257.00000001", "bf16", "i16")},
      // 2^60 + 2^36 + 1: going through f64 would round it twice.
      {"1568669697", CAST_BITS("arith.sitofp", "i64", "1152921573326323713", "f32", "i32")},
      {"26624", ROUND("to_nearest_even", "2049.0")},
      // A rounding mode may be refused, but never ignored.
      {"26625|unsupported", ROUND("to_nearest_away", "2049.0")},
      {"26625|unsupported", ROUND("upward", "2048.5")},
      {"26624|unsupported", ROUND("downward", "2049.5")},
      {"-6143|unsupported", ROUND("downward", "-2048.5")},
      {"31743|unsupported", ROUND("toward_zero", "1.0e9")},
  };
  CHECK_RUNS(rows);
}

TEST(minimum_and_maximum) {
  static const RunRow rows[] = {
      {"0.0", BINARY("arith.maximumf", "f32", "-0.0", "0.0")},
      {"-0.0", BINARY("arith.minimumf", "f32", "0.0", "-0.0")},
      {"nan", BINARY("arith.maximumf", "f32", "1.0", "nan")},
      {"nan", BINARY("arith.minimumf", "f16", "nan", "1.0")},
      {"1.0", BINARY("arith.maxnumf", "f32", "nan", "1.0")},
      {"1.0", BINARY("arith.minnumf", "f64", "1.0", "nan")},
      {"2.0", BINARY("arith.maxnumf", "f32", "2.0", "1.0")},
      {"-inf", BINARY("arith.minnumf", "f32", "-inf", "1.0")},
  };
  CHECK_RUNS(rows);
}

TEST(comparisons) {
  static const RunRow rows[] = {
      {"1", COMPARE("oeq", "0.0", "-0.0")},        {"0", COMPARE("oeq", "nan", "nan")},
      {"1", COMPARE("ogt", "2.0", "1.0")},         {"1", COMPARE("oge", "1.0", "1.0")},
      {"0", COMPARE("olt", "nan", "1.0")},         {"0", COMPARE("ole", "2.0", "1.0")},
      {"0", COMPARE("one", "nan", "1.0")},         {"1", COMPARE("one", "2.0", "1.0")},
      {"1", COMPARE("ord", "inf", "1.0")},         {"1", COMPARE("ueq", "nan", "1.0")},
      {"0", COMPARE("ugt", "1.0", "1.0")},         {"1", COMPARE("uge", "1.0", "nan")},
      {"1", COMPARE("ult", "1.0", "2.0")},         {"0", COMPARE("ule", "2.0", "1.0")},
      {"1", COMPARE("une", "nan", "nan")},         {"0", COMPARE("uno", "1.0", "2.0")},
      {"1", COMPARE("true", "nan", "1.0")},        {"0", COMPARE("false", "1.0", "1.0")},
      {"poison", COMPARE("oeq", "poison", "1.0")},
  };
  CHECK_RUNS(rows);
}

TEST(fast_math_flags_make_poison) {
  static const RunRow rows[] = {
      {"3.0", FLAGGED("arith.addf", "f32", "1.0", "2.0", "fastmath<nnan, ninf>")},
      {"poison", FLAGGED("arith.addf", "f32", "nan", "2.0", "fastmath<nnan>")},
      {"poison", FLAGGED("arith.divf", "f32", "0.0", "0.0", "fastmath<nnan>")},
      {"inf", FLAGGED("arith.addf", "f32", "inf", "2.0", "fastmath<nnan>")},
      {"poison", FLAGGED("arith.divf", "f32", "1.0", "inf", "fastmath<ninf>")},
      {"poison", FLAGGED("arith.mulf", "f16", "256.0", "256.0", "fastmath<ninf>")},
      {"poison", FLAGGED("arith.maxnumf", "f32", "nan", "1.0", "fastmath<fast>")},
      {"poison", "%r = arith.negf %f32_inf fastmath<ninf> : f32 return %r : f32"},
      {"poison", "%r = arith.cmpf uno, %f32_nan, %f32_1.0 fastmath<nnan> : f32 return %r : i1"},
  };
  CHECK_RUNS(rows);
}

TEST(conversions) {
  static const RunRow rows[] = {
      {"0.10000000149011612", CAST("arith.extf", "f32", "0.1", "f64")},
      {"864026624", CAST_BITS("arith.extf", "f16", "0x0001", "f32", "i32")},
      {"inf", CAST("arith.truncf", "f64", "1.0e300", "f32")},
      {"-1.0", CAST("arith.sitofp", "i1", "1", "f32")},
      {"255.0", CAST("arith.uitofp", "i8", "-1", "f32")},
      {"inf", CAST("arith.uitofp", "i32", "65520", "f16")},
      {"inf", CAST("arith.uitofp", "i128", "-1", "f32")},
      {"-1", CAST("arith.fptosi", "f32", "-1.9", "i8")},
      {"-128", CAST("arith.fptosi", "f32", "-128.9", "i8")},
      {"-1", CAST("arith.fptoui", "f32", "255.9", "i8")},
      {"0", CAST("arith.fptoui", "f32", "-0.9", "i8")},
      {"18446744073709551616", CAST("arith.fptosi", "f64", "18446744073709551616.0", "i128")},
      // A value that does not fit is poison in the LLVM ops that these lower to.
      {"poison", CAST("arith.fptosi", "f32", "128.0", "i8")},
      {"poison", CAST("arith.fptosi", "f64", "9223372036854775808.0", "i64")},
      {"poison", CAST("arith.fptoui", "f32", "-1.0", "i8")},
      {"poison", CAST("arith.fptosi", "f32", "nan", "i32")},
      {"poison", CAST("arith.fptoui", "f16", "inf", "i128")},
  };
  CHECK_RUNS(rows);
}

TEST(only_arithmetic_opens_a_nan) {
  static const RunRow rows[] = {
      {"1.0", CAST("arith.bitcast", "i32", "1065353216", "f32")},
      {"2141192193", CAST("arith.bitcast", "f32", "0x7FA00001", "i32")},
      {"32001", CAST("arith.bitcast", "f16", "0x7D01", "i16")},
      {"2141192193", "%m = memref.alloca() : memref<f32> memref.store %f32_0x7FA00001, %m[] : "
                     "memref<f32> %r = memref.load %m[] : memref<f32> " AS_BITS("f32", "i32")},
      {"2141192193",
       "%r = arith.select %true, %f32_0x7FA00001, %f32_1.0 : f32 " AS_BITS("f32", "i32")},
      {"unspecified in bits 0x807fffff, else 0x7f800000",
       "%r = arith.addf %f32_0x7FA00001, %f32_1.0 : f32 " AS_BITS("f32", "i32")},
      {"1",
       "%n = arith.divf %f32_0.0, %f32_0.0 : f32 %r = arith.cmpf uno, %n, %n : f32 return %r : i1"},
  };
  CHECK_RUNS(rows);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arithmetic),
      cmocka_unit_test(narrow_floats_round_to_even),
      cmocka_unit_test(minimum_and_maximum),
      cmocka_unit_test(comparisons),
      cmocka_unit_test(fast_math_flags_make_poison),
      cmocka_unit_test(conversions),
      cmocka_unit_test(only_arithmetic_opens_a_nan),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
