// Values, control flow and calls in the LLVM dialect, as LangRef specifies them.
#include "tests/unit/oracle/snippet_llvm.h"

#define PLAIN(op, a, b) BINARY("llvm." op, "i8", a, b)
#define WRAPPING(op, a, b, flag) FLAGGED("llvm." op, "i8", a, b, "overflow<" flag ">")
#define UNDEF NULLARY("u", "undef", "i8")
#define WITH_UNDEF(op, b) UNDEF OP("r", op, "u", "i8_" b, "i8") RETURN_R("i8")

TEST(integers) {
  static const RunRow rows[] = {
      {"-128", PLAIN("add", "127", "1")},
      {"poison", WRAPPING("add", "127", "1", "nsw")},
      {"-128", WRAPPING("add", "127", "1", "nuw")},
      {"poison", WRAPPING("sub", "0", "1", "nuw")},
      {"poison", WRAPPING("mul", "16", "8", "nsw")},
      {"poison", WRAPPING("shl", "64", "1", "nsw")},
      {"poison", PLAIN("shl", "1", "8")},
      {"127", PLAIN("lshr", "-1", "1")},
      {"-1", PLAIN("ashr", "-2", "1")},
      {"poison", PLAIN("lshr exact", "3", "1")},
      {"poison", PLAIN("sdiv exact", "3", "2")},
      {"poison", PLAIN("or disjoint", "3", "1")},
      {"3", PLAIN("or disjoint", "2", "1")},
      {"-3", PLAIN("sdiv", "-7", "2")},
      {"-1", PLAIN("srem", "-7", "2")},
      {"124", PLAIN("udiv", "-7", "2")},
      {UB, PLAIN("urem", "1", "0")},
      {UB, PLAIN("sdiv", "-128", "-1")},
      {UB, PLAIN("srem", "-128", "-1")},
      {UB, PLAIN("udiv", "1", "poison")},
      {UB, PLAIN("udiv", "poison", "0")},
      {UB, PLAIN("sdiv", "poison", "-1")},
      {"poison", PLAIN("udiv", "poison", "1")},
      {"poison", PLAIN("and", "poison", "0")},
      {"0", WITH_UNDEF("and", "0")},
      {"-1", WITH_UNDEF("or", "-1")},
      {"undef", WITH_UNDEF("xor", "1")},
      {UB, UNDEF OP("r", "udiv", "i8_1", "u", "i8") RETURN_R("i8")},
  };
  CHECK_RUNS(rows);
}

#define AS_BITS(value) CONVERT("r", "bitcast", value, "f32", "i32") RETURN_R("i32")

TEST(casts) {
  static const RunRow rows[] = {
      {"1", CAST("llvm.trunc", "i32", "257", "i8")},
      {"poison", "%r = llvm.trunc %i32_257 overflow<nuw> : i32 to i8" RETURN_R("i8")},
      {"poison", "%r = llvm.trunc %i32_128 overflow<nsw> : i32 to i8" RETURN_R("i8")},
      {"255", CAST("llvm.zext", "i8", "-1", "i32")},
      {"poison", CAST("llvm.zext nneg", "i8", "-1", "i32")},
      {"-1", CAST("llvm.sext", "i8", "-1", "i32")},
      {"poison", CAST("llvm.zext", "i8", "poison", "i32")},
      {"-2", CAST("llvm.fptosi", "f32", "-2.5", "i8")},
      {"poison", CAST("llvm.fptosi", "f32", "128.0", "i8")},
      {"poison", CAST("llvm.fptoui", "f32", "-1.0", "i8")},
      {"0", CAST("llvm.fptoui", "f32", "-0.5", "i8")},
      {"poison", CAST("llvm.fptosi", "f32", "nan", "i8")},
      {"-1082130432", CONVERT("f", "sitofp", "i8_-1", "i8", "f32") AS_BITS("f")},
      {"1132396544", CONVERT("f", "uitofp", "i8_-1", "i8", "f32") AS_BITS("f")},
      {"poison", CONVERT("f", "uitofp nneg", "i8_-1", "i8", "f32") AS_BITS("f")},
      {"1036831949", CONVERT("f", "fptrunc", "f64_0.1", "f64", "f32") AS_BITS("f")},
      {"1069547520", CONVERT("f", "fpext", "f16_1.5", "f16", "f32") AS_BITS("f")},
      {"2139095041", AS_BITS("f32_0x7F800001")},
      {"-1", CONVERT("p", "inttoptr", "i8_-1", "i8", PTR) CONVERT("r", "ptrtoint", "p", PTR, "i8")
                 RETURN_R("i8")},
      {"255", CONVERT("p", "inttoptr", "i8_-1", "i8", PTR)
                  CONVERT("r", "ptrtoint", "p", PTR, "i128") RETURN_R("i128")},
  };
  CHECK_RUNS(rows);
}

#define REAL(op, a, b) OP("f", op, "f32_" a, "f32_" b, "f32") CAST_BACK
#define CAST_BACK CONVERT("r", "fptosi", "f", "f32", "i32") RETURN_R("i32")
#define TEST_OF(op, type, a, b)                                                                    \
  OP("t", op, type "_" a, type "_" b, type) CONVERT("r", "zext", "t", "i1", "i8") RETURN_R("i8")

TEST(reals_and_comparisons) {
  static const RunRow rows[] = {
      {"9", REAL("fadd", "7.0", "2.0")},
      {"5", REAL("fsub", "7.0", "2.0")},
      {"14", REAL("fmul", "7.0", "2.0")},
      {"3", REAL("fdiv", "7.0", "2.0")},
      {"-1", REAL("frem", "-7.0", "2.0")},
      {"-2147483648", "%f = llvm.fneg %f32_0.0 : f32" AS_BITS("f")},
      {"poison",
       "%f = llvm.fadd %f32_inf, %f32_1.0 {fastmathFlags = #llvm.fastmath<ninf>} : f32" AS_BITS(
           "f")},
      {"poison",
       "%f = llvm.fadd %f32_nan, %f32_1.0 {fastmathFlags = #llvm.fastmath<nnan>} : f32" AS_BITS(
           "f")},
      {"2139095040",
       "%f = llvm.fadd %f32_inf, %f32_1.0 {fastmathFlags = #llvm.fastmath<nnan>} : f32" AS_BITS(
           "f")},
      {"1", TEST_OF("icmp \"slt\"", "i8", "-1", "1")},
      {"0", TEST_OF("icmp \"ult\"", "i8", "-1", "1")},
      {"1", TEST_OF("icmp \"uge\"", "i8", "-1", "1")},
      {"poison", TEST_OF("icmp \"eq\"", "i8", "poison", "1")},
      {"0", TEST_OF("fcmp \"one\"", "f32", "nan", "1.0")},
      {"1", TEST_OF("fcmp \"une\"", "f32", "nan", "1.0")},
      {"1", TEST_OF("fcmp \"oeq\"", "f32", "-0.0", "0.0")},
      {"1", TEST_OF("fcmp \"uno\"", "f32", "nan", "1.0")},
      {"0", TEST_OF("fcmp \"ord\"", "f32", "nan", "1.0")},
      {"1", TEST_OF("fcmp \"_true\"", "f32", "nan", "1.0")},
  };
  CHECK_RUNS(rows);
}

#define INTRINSIC(op, arguments, types, result)                                                    \
  "%r = \"llvm.intr." op "\"(" arguments ") : (" types ") -> " result RETURN_R(result)
#define OF_TWO(op, a, b) INTRINSIC(op, "%i8_" a ", %i8_" b, "i8, i8", "i8")
#define FUNNEL(op, amount) INTRINSIC(op, "%i8_0x12, %i8_0x34, %i8_" amount, "i8, i8, i8", "i8")
#define WITH_POISON_FLAG(op, flag, a)                                                              \
  "%r = \"llvm.intr." op "\"(%i8_" a ") <{is_" flag "}> : (i8) -> i8" RETURN_R("i8")
#define CHECKED STRUCT("i8, i1")
#define OVERFLOWING(op, a, b)                                                                      \
  "%s = \"llvm.intr." op ".with.overflow\"(%i8_" a ", %i8_" b ") : (i8, i8) -> " CHECKED           \
  " %v = llvm.extractvalue %s[0] : " CHECKED " %o = llvm.extractvalue %s[1] : " CHECKED CONVERT(   \
      "r", "zext", "o", "i1", "i8") "return %v, %r : i8, i8"
#define OF_REALS(op, arguments, types)                                                             \
  "%f = llvm.intr." op "(" arguments ") : (" types ") -> f32" CAST_BACK

TEST(intrinsics) {
  static const RunRow rows[] = {
      {"1", OF_TWO("smax", "-1", "1")},
      {"-1", OF_TWO("smin", "-1", "1")},
      {"-1", OF_TWO("umax", "-1", "1")},
      {"1", OF_TWO("umin", "-1", "1")},
      {"poison", OF_TWO("umin", "0", "poison")},
      {"127", OF_TWO("sadd.sat", "100", "100")},
      {"-1", OF_TWO("uadd.sat", "-100", "100")},
      {"-128", OF_TWO("ssub.sat", "-100", "100")},
      {"0", OF_TWO("usub.sat", "1", "2")},
      {"-1", OF_TWO("scmp", "-1", "1")},
      {"1", OF_TWO("ucmp", "-1", "1")},
      {"35", FUNNEL("fshl", "12")},
      {"18", FUNNEL("fshl", "8")},
      {"26", FUNNEL("fshr", "1")},
      {"52", FUNNEL("fshr", "0")},
      {"-128", WITH_POISON_FLAG("abs", "int_min_poison = false", "-128")},
      {"poison", WITH_POISON_FLAG("abs", "int_min_poison = true", "-128")},
      {"8", WITH_POISON_FLAG("ctlz", "zero_poison = false", "0")},
      {"poison", WITH_POISON_FLAG("ctlz", "zero_poison = true", "0")},
      {"2", WITH_POISON_FLAG("cttz", "zero_poison = true", "12")},
      {"7", INTRINSIC("ctpop", "%i8_-2", "i8", "i8")},
      {"513", INTRINSIC("bswap", "%i16_258", "i16", "i16")},
      {"96", INTRINSIC("bitreverse", "%i8_6", "i8", "i8")},
      {"-128; 1", OVERFLOWING("sadd", "127", "1")},
      {"-128; 0", OVERFLOWING("uadd", "127", "1")},
      {"-1; 1", OVERFLOWING("usub", "0", "1")},
      {"-1; 0", OVERFLOWING("ssub", "0", "1")},
      {"-128; 1", OVERFLOWING("smul", "16", "8")},
      {"-128; 0", OVERFLOWING("umul", "16", "8")},
      {"3", OF_REALS("fabs", "%f32_-3.0", "f32")},
      {"3", OF_REALS("sqrt", "%f32_9.0", "f32")},
      {"-3", OF_REALS("floor", "%f32_-2.5", "f32")},
      {"2", OF_REALS("maxnum", "%f32_nan, %f32_2.0", "f32, f32")},
      {"-3", OF_REALS("copysign", "%f32_3.0, %f32_-0.0", "f32, f32")},
      {"7", OF_REALS("fma", "%f32_2.0, %f32_3.0, %f32_1.0", "f32, f32, f32")},
      {"7", OF_REALS("fmuladd", "%f32_2.0, %f32_3.0, %f32_1.0", "f32, f32, f32")},
      {"3", "%r = llvm.intr.expect %i8_3, %i8_4 : i8" RETURN_R("i8")},
      {"0", "llvm.intr.assume %true : i1" DONE},
      {UB, "llvm.intr.assume %false : i1" DONE},
  };
  CHECK_RUNS(rows);
}

#define V4 "vector<4xi8>"
#define LANES CONSTANT("v", "dense<[1, 2, 3, 4]>", V4)
#define LANE(vector, index)                                                                        \
  " %r = llvm.extractelement %" vector "[%i32_" index " : i32] : " V4 RETURN_R("i8")
#define INSERT(value, index)                                                                       \
  LANES "%w = llvm.insertelement %i8_" value ", %v[%i32_" index " : i32] : " V4
#define SHUFFLE LANES NULLARY("z", "zero", V4) "%w = llvm.shufflevector %v, %z [3, 4, -1, 0] : " V4
#define NESTED STRUCT("i8, struct<()>, array<2 x struct<(i16, i8)>>")
#define FILLED(start, place)                                                                       \
  NULLARY("a", start, NESTED)                                                                      \
  "%b = llvm.insertvalue %i8_7, %a[2, 1, 1] : " NESTED " %r = llvm.extractvalue %b[" place         \
  "] : " NESTED RETURN_R("i8")

TEST(vectors_and_aggregates) {
  static const RunRow rows[] = {
      {"3", LANES LANE("v", "2")},
      {"poison", LANES LANE("v", "4")},
      {"poison", LANES LANE("v", "poison")},
      {"9", INSERT("9", "1") LANE("w", "1")},
      {"1", INSERT("poison", "1") LANE("w", "0")},
      {"poison", INSERT("9", "4") LANE("w", "0")},
      {"poison", INSERT("poison", "1") CONVERT("r", "bitcast", "w", V4, "i32") RETURN_R("i32")},
      {"4", SHUFFLE LANE("w", "0")},
      {"0", SHUFFLE LANE("w", "1")},
      {"poison", SHUFFLE LANE("w", "2")},
      {"9", LANES OP("w", "mul", "v", "v", V4) LANE("w", "2")},
      {"10", LANES INTRINSIC("vector.reduce.add", "%v", V4, "i8")},
      {"4", LANES INTRINSIC("vector.reduce.xor", "%v", V4, "i8")},
      {"7", FILLED("poison", "2, 1, 1")},
      {"poison", FILLED("poison", "2, 0, 1")},
      {"undef", FILLED("undef", "0")},
      {"0", FILLED("zero", "2, 0, 1")},
  };
  CHECK_RUNS(rows);
}

#define SELECT(condition, a, b)                                                                    \
  "%r = llvm.select %" condition ", %i8_" a ", %i8_" b " : i1, i8" RETURN_R("i8")
#define JOIN " ^join(%r: i8): return %r : i8"
#define BRANCH(condition) "llvm.cond_br %" condition ", ^join(%i8_1 : i8), ^join(%i8_2 : i8)" JOIN
#define SWITCH(value)                                                                              \
  "llvm.switch %" value                                                                            \
  " : i8, ^join(%i8_0 : i8) [ -1: ^join(%i8_1 : i8), 5: ^join(%i8_2 : i8) ]" JOIN

TEST(control) {
  static const RunRow rows[] = {
      {"1", SELECT("true", "1", "poison")},
      {"poison", SELECT("i1_poison", "1", "1")},
      {"1", NULLARY("u", "undef", "i1") SELECT("u", "1", "1")},
      {"5", FREEZE("r", "i8_5", "i8") RETURN_R("i8")},
      {"0", FREEZE("f", "i8_poison", "i8") OP("r", "and", "f", "i8_0", "i8") RETURN_R("i8")},
      {"1", INSERT("poison", "1") FREEZE("f", "w", V4) LANE("f", "0")},
      {"2", BRANCH("false")},
      {UB, BRANCH("i1_poison")},
      {UB, NULLARY("u", "undef", "i1") BRANCH("u")},
      {"unsupported", FREEZE("f", "i1_poison", "i1") BRANCH("f")},
      {"1", SWITCH("i8_-1")},
      {"2", SWITCH("i8_5")},
      {"0", SWITCH("i8_6")},
      {UB, SWITCH("i8_poison")},
      {UB, UNDEF SWITCH("u")},
      {UB, "llvm.unreachable"},
  };
  CHECK_RUNS(rows);
}

#define IDENTITY(parameter, result)                                                                \
  "llvm.func @f(%a: i8 " parameter ") -> (i8 " result ") { llvm.return %a : i8 }" IN_MAIN
#define PASS(value) CALL("r", "f", "%" value, "(i8) -> i8") RETURN_R("i8")
#define CLOBBER(attributes)                                                                        \
  "llvm.func @f(%a: !llvm.ptr {" attributes                                                        \
  "}) -> i8 {" LOAD("v", "i8", "a") CONSTANT("n", "9", "i8")                                       \
      STORE("i8", "n", "a") "llvm.return %v : i8 }" IN_MAIN ALLOCA("p", "i8") PUT("i8", "1", "p")  \
          CALL("o", "f", "%p", "(!llvm.ptr {" attributes "}) -> i8")                               \
              LOAD("r", "i8", "p") "return %o, %r : i8, i8"

TEST(calls) {
  static const RunRow rows[] = {
      {"poison", IDENTITY("", "") PASS("i8_poison")},
      {"3", IDENTITY("{llvm.noundef}", "{llvm.noundef}") PASS("i8_3")},
      {UB, IDENTITY("{llvm.noundef}", "") PASS("i8_poison")},
      {UB, IDENTITY("{llvm.noundef}", "") UNDEF PASS("u")},
      {UB, IDENTITY("", "{llvm.noundef}") UNDEF PASS("u")},
      {UB, IDENTITY("", "") UNDEF CALL("r", "f", "%u", "(i8 {llvm.noundef}) -> i8") RETURN_R("i8")},
      {"3", IDENTITY("", "") ADDRESS(
                "p", "f") "%r = llvm.call %p(%i8_3) : !llvm.ptr, (i8) -> i8" RETURN_R("i8")},
      {UB, IDENTITY("", "")
               ADDRESS("p", "f") "%r = llvm.call %p() : !llvm.ptr, () -> i8" RETURN_R("i8")},
      {UB, NULLARY("p", "zero", PTR) "llvm.call %p() : !llvm.ptr, () -> ()" DONE},
      {UB, IDENTITY("", "") ADDRESS("p", "f") PUT("i8", "0", "p") DONE},
      {"1; 9", CLOBBER("")},
      {"1; 1", CLOBBER("llvm.byval = i8")},
      {UB, CLOBBER("llvm.byval = i16")},
      {"1; 9", CLOBBER("llvm.sret = i8")},
  };
  CHECK_RUNS(rows);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(integers),
      cmocka_unit_test(casts),
      cmocka_unit_test(reals_and_comparisons),
      cmocka_unit_test(intrinsics),
      cmocka_unit_test(vectors_and_aggregates),
      cmocka_unit_test(control),
      cmocka_unit_test(calls),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
