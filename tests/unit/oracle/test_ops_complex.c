#include "tests/unit/oracle/snippet.h"

#define MAKE(name, real, imaginary)                                                                \
  name " = complex.create %f64_" real ", %f64_" imaginary " : complex<f64> "
#define PARTS                                                                                      \
  " : complex<f64> %x = complex.re %z : complex<f64> %y = complex.im %z : complex<f64> "           \
  "return %x, %y : f64, f64"
#define OF_TWO(op, real, imaginary) MAKE("%a", real, imaginary) MAKE("%b", "1.0", "2.0") "%z = " op
#define AS_NUMBER " : complex<f64> %r = arith.extui %z : i1 to i8" RETURN_R("i8")

static void arithmetic(void **state) {
  (void)state;
  static const RunRow rows[] = {
      {"4.5; 6.5", OF_TWO("complex.add %a, %b", "3.5", "4.5") PARTS},
      {"2.5; poison", OF_TWO("complex.sub %a, %b", "3.5", "poison") PARTS},
      {"-5.5; 11.5", OF_TWO("complex.mul %a, %b", "3.5", "4.5") PARTS},
      {"poison; poison", OF_TWO("complex.mul %a, %b", "3.5", "poison") PARTS},
      {"3.5; 4.5", OF_TWO("complex.div %a, %b", "-5.5", "11.5") PARTS},
      {"poison; poison", OF_TWO("complex.div %a, %b", "poison", "1.0") PARTS},
      {"-3.5; -4.5", OF_TWO("complex.neg %a", "3.5", "4.5") PARTS},
      {"3.5; -4.5", OF_TWO("complex.conj %a", "3.5", "4.5") PARTS},
      {"poison; 2.5", OF_TWO("complex.add %a, %b fastmath<ninf>", "inf", "0.5") PARTS},
      {"0.5; 1.5", "%z = complex.constant [0.5, 1.5]" PARTS},
      {"2.5", MAKE("%a", "1.5", "2.0") "%r = complex.abs %a : complex<f64>" RETURN_R("f64")},
      {"1", OF_TWO("complex.eq %a, %b", "1.0", "2.0") AS_NUMBER},
      {"0", OF_TWO("complex.eq %a, %b", "1.0", "nan") AS_NUMBER},
      {"1", OF_TWO("complex.neq %a, %b", "1.0", "nan") AS_NUMBER},
  };
  CHECK_RUNS(rows);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(arithmetic)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
