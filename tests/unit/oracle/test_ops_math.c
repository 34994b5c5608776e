// The math dialect, against MathOps.td. Transcendental ops are tried where the result is exact.
#include "tests/unit/oracle/snippet.h"

#define CLASSIFY(op, type, a) "%r = math." op " %" type "_" a " : " type RETURN_R("i1")

TEST(integers) {
  static const RunRow rows[] = {
      {"5", UNARY("math.absi", "i8", "-5")},
      {"-128|poison", UNARY("math.absi", "i8", "-128")},
      {"23", UNARY("math.ctlz", "i24", "1")},
      {"24", UNARY("math.ctlz", "i24", "0")},
      {"63", UNARY("math.ctlz", "i128", "18446744073709551616")},
      {"64", UNARY("math.cttz", "i128", "18446744073709551616")},
      {"24", UNARY("math.cttz", "i24", "0")},
      {"100", UNARY("math.ctpop", "i100", "-1")},
      {"1", UNARY("math.ctpop", "i1", "1")},
      {"-27", BINARY("math.ipowi", "i32", "-3", "3")},
      {"1", BINARY("math.ipowi", "i32", "0", "0")},
      {"0", BINARY("math.ipowi", "i8", "2", "8")},
      {"poison", UNARY("math.ctpop", "i8", "poison")},
  };
  CHECK_RUNS(rows);
}

TEST(exact_float_ops) {
  static const RunRow rows[] = {
      {"0.0", UNARY("math.absf", "f16", "-0.0")},
      {"-2.0", BINARY("math.copysign", "f32", "2.0", "-0.0")},
      {"-0.0", UNARY("math.ceil", "f32", "-0.5")},
      {"-1.0", UNARY("math.floor", "f64", "-0.5")},
      {"-1.0", UNARY("math.trunc", "f32", "-1.9")},
      {"3.0", UNARY("math.round", "f32", "2.5")},
      {"2.0", UNARY("math.roundeven", "f32", "2.5")},
      {"1.4142135", UNARY("math.sqrt", "f32", "2.0")},
      {"nan", UNARY("math.sqrt", "f64", "-1.0")},
      {"poison", "%r = math.sqrt %f32_-1.0 fastmath<nnan> : f32 return %r : f32"},
      // 4097 * 4097 needs 25 bits, so a separate multiply would give 0.
      {"1.0", "%r = math.fma %f32_4097.0, %f32_4097.0, %f32_-16785408.0 : f32 return %r : f32"},
      {"1.0", "%r = math.fma %f16_47.0, %f16_47.0, %f16_-2208.0 : f16 return %r : f16"},
      {"[1.0, 2.0]", "%v = arith.constant dense<[-1.0, 2.0]> : vector<2xf32> %r = math.absf %v : "
                     "vector<2xf32> return %r : vector<2xf32>"},
      {"1", CLASSIFY("isnan", "f32", "nan")},
      {"1", CLASSIFY("isinf", "bf16", "-inf")},
      {"0", CLASSIFY("isfinite", "f64", "inf")},
      {"1", CLASSIFY("isnormal", "f16", "0x0400")},
      {"0", CLASSIFY("isnormal", "f16", "0x03FF")},
  };
  CHECK_RUNS(rows);
}

TEST(transcendental_ops) {
  static const RunRow rows[] = {
      {"1.0", UNARY("math.exp", "f64", "0.0")},
      {"8.0", UNARY("math.exp2", "f32", "3.0")},
      {"-1.0", UNARY("math.expm1", "f32", "-inf")},
      {"-inf", UNARY("math.log", "f32", "0.0")},
      {"3.0", UNARY("math.log2", "f64", "8.0")},
      {"2.0", UNARY("math.log10", "f64", "100.0")},
      {"-inf", UNARY("math.log1p", "f64", "-1.0")},
      {"-0.0", UNARY("math.sin", "f32", "-0.0")},
      {"1.0", UNARY("math.cos", "f32", "0.0")},
      {"nan", UNARY("math.tan", "f32", "inf")},
      {"-1.0", UNARY("math.tanh", "f32", "-inf")},
      {"0.7853982", UNARY("math.atan", "f32", "1.0")},
      {"3.1415927", BINARY("math.atan2", "f32", "0.0", "-1.0")},
      {"1.0", UNARY("math.erf", "f32", "inf")},
      {"-2.0", UNARY("math.cbrt", "f32", "-8.0")},
      {"0.5", UNARY("math.rsqrt", "f32", "4.0")},
      {"1024.0", BINARY("math.powf", "f64", "2.0", "10.0")},
      {"0.125", "%r = math.fpowi %f32_2.0, %i32_-3 : f32, i32 return %r : f32"},
  };
  CHECK_RUNS(rows);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(integers),
      cmocka_unit_test(exact_float_ops),
      cmocka_unit_test(transcendental_ops),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
