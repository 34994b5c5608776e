// When one LLVM-dialect function may replace another.
#include "tests/unit/oracle/snippet_llvm.h"

#include "support/ir.h"

#define BAD "miscompile"
#define GIVE(value, type) " return %" value " : " type
#define CONJURE(op, type) NULLARY("r", op, type) RETURN_R(type)
#define FROZEN NULLARY("u", "poison", "i32") FREEZE("r", "u", "i32") RETURN_R("i32")
#define EXTERNALS "llvm.func @take(!llvm.ptr) llvm.func @tell(i32) llvm.func @tick()" IN_MAIN
#define TAKE(pointer) " llvm.call @take(%" pointer ") : (!llvm.ptr) -> () "
#define TELL(value) " llvm.call @tell(%" value ") : (i32) -> () "
#define TICK " llvm.call @tick() : () -> () "
#define SLOT ALLOCA("s", "i32")

TEST(undef_and_poison) {
  static const JudgeRow rows[] = {
      {"ok", "", CONJURE("poison", "i32"), CONJURE("undef", "i32")},
      {BAD, "", CONJURE("undef", "i32"), CONJURE("poison", "i32")},
      {"ok", "", CONJURE("undef", "i32"), GIVE("i32_7", "i32")},
      {BAD, "", GIVE("i32_7", "i32"), CONJURE("undef", "i32")},
      {"ok", "", SLOT YIELD("i32", "s"), CONJURE("undef", "i32")},
      {BAD, "", SLOT YIELD("i32", "s"), CONJURE("poison", "i32")},
      {"ok", "", FROZEN, GIVE("i32_7", "i32")},
      {"ok", "", CONJURE("undef", "i32"), FROZEN},
      {"ok", "", CONJURE("undef", PTR), CONJURE("zero", PTR)},
      {"ok", "", CONJURE("undef", STRUCT("i8, f32")), CONJURE("zero", STRUCT("i8, f32"))},
      {"ok", "%a: i32",
       NULLARY("u", "undef", "i32") OP("r", "add", "u", "a", "i32") RETURN_R("i32"),
       CONJURE("undef", "i32")},
      {"ok", "%a: i32",
       NULLARY("u", "undef", "i32") OP("r", "and", "u", "a", "i32") RETURN_R("i32"),
       GIVE("i32_0", "i32")},
      {"ok", "%a: i32, %b: i1",
       NULLARY("u", "undef", "i32") "%r = llvm.select %b, %a, %u : i1, i32" RETURN_R("i32"),
       GIVE("a", "i32")},
      // Undef may be chosen so that these overflow, or shift too far.
      {"ok", "", NULLARY("u", "undef", "i32") OP("r", "shl", "i32_1", "u", "i32") RETURN_R("i32"),
       CONJURE("poison", "i32")},
      {"ok", "",
       NULLARY("u", "undef", "i32") "%r = llvm.add %u, %i32_1 overflow<nsw> : i32" RETURN_R("i32"),
       CONJURE("poison", "i32")},
      {"ok", "",
       NULLARY("u", "undef", "f32") CONVERT("r", "fptosi", "u", "f32", "i32") RETURN_R("i32"),
       CONJURE("poison", "i32")},
      {"ok", "",
       NULLARY("u", "undef", "i32") OP("r", "or disjoint", "u", "i32_1", "i32") RETURN_R("i32"),
       CONJURE("poison", "i32")},
      {"ok", "",
       NULLARY("u", "undef", "i8") CONVERT("r", "zext nneg", "u", "i8", "i32") RETURN_R("i32"),
       CONJURE("poison", "i32")},
      {"ok", "",
       NULLARY("u", "undef", "i32") "%r = \"llvm.intr.abs\"(%u) <{is_int_min_poison = true}> : "
                                    "(i32) -> i32" RETURN_R("i32"),
       CONJURE("poison", "i32")},
  };
  CHECK_JUDGEMENTS(rows);
}

#define NARROW_STORE SLOT STORE("i8", "a", "s")
#define MERGED(start)                                                                              \
  NULLARY("u", start, "i32")                                                                       \
  OP("k", "and", "u", "i32_-256", "i32")                                                           \
  CONVERT("w", "zext", "a", "i8", "i32") OP("m", "or", "k", "w", "i32")
#define LOW_BYTE(value) CONVERT("r", "trunc", value, "i32", "i8") RETURN_R("i8")
#define PADDED STRUCT("i8, i16")

TEST(promotion) {
  static const JudgeRow rows[] = {
      {"ok", "%a: i8", NARROW_STORE YIELD("i8", "s"), MERGED("undef") LOW_BYTE("m")},
      {BAD, "%a: i8", NARROW_STORE YIELD("i8", "s"), MERGED("poison") LOW_BYTE("m")},
      {"ok", "%a: i8", NARROW_STORE YIELD("i32", "s"), MERGED("undef") GIVE("m", "i32")},
      {"ok", "%a: i8", NARROW_STORE YIELD("f32", "s"),
       MERGED("undef") CONVERT("r", "bitcast", "m", "i32", "f32") RETURN_R("f32")},
      {"ok", "%a: i32", LITTLE SLOT STORE("i32", "a", "s") YIELD("i8", "s"), LITTLE LOW_BYTE("a")},
      {BAD, "%a: i32", BIG SLOT STORE("i32", "a", "s") YIELD("i8", "s"), BIG LOW_BYTE("a")},
      {"ok", "%a: i32", BIG SLOT STORE("i32", "a", "s") YIELD("i8", "s"),
       BIG OP("h", "lshr", "a", "i32_24", "i32") LOW_BYTE("h")},
      {"ok", "%a: f32", SLOT STORE("f32", "a", "s") YIELD("i32", "s"),
       CONVERT("r", "bitcast", "a", "f32", "i32") RETURN_R("i32")},
      {"ok", "", SLOT MEMSET("s", "1", "4") YIELD("i32", "s"), GIVE("i32_0x01010101", "i32")},
      // What a load of another type sees in the spare bits of an i1 is open.
      {"ok", "%a: i1", SLOT STORE("i1", "a", "s") YIELD("i8", "s"),
       CONVERT("r", "zext", "a", "i1", "i8") RETURN_R("i8")},
      {"ok", "%a: i8", SLOT STORE("i8", "a", "s") YIELD("i1", "s"),
       CONVERT("r", "trunc", "a", "i8", "i1") RETURN_R("i1")},
      {"ok", "%p: !llvm.ptr", ALLOCA("s", PTR) STORE(PTR, "p", "s") YIELD(PTR, "s"),
       GIVE("p", PTR)},
      {"ok", "%p: !llvm.ptr", ALLOCA("s", PTR) STORE(PTR, "p", "s") YIELD("i64", "s"),
       CONVERT("r", "ptrtoint", "p", PTR, "i64") RETURN_R("i64")},
      {"ok", "%p: !llvm.ptr", GIVE("p", PTR),
       CONVERT("n", "ptrtoint", "p", PTR, "i64") CONVERT("r", "inttoptr", "n", "i64", PTR)
           RETURN_R(PTR)},
      {"ok", "%a: i64", ALLOCA("s", PTR) STORE("i64", "a", "s") YIELD(PTR, "s"),
       CONVERT("r", "inttoptr", "a", "i64", PTR) RETURN_R(PTR)},
      {"ok", "%a: i32",
       SLOT LIFETIME("start", "s") STORE("i32", "a", "s") LOAD("r", "i32", "s") LIFETIME("end", "s")
           RETURN_R("i32"),
       GIVE("a", "i32")},
      {"ok", "",
       SLOT LIFETIME("start", "s") PUT("i32", "7", "s") LIFETIME("end", "s") LIFETIME("start", "s")
           YIELD("i32", "s"),
       GIVE("i32_7", "i32")},
      {"ok", "",
       HEAP IN_MAIN MALLOC("p", "4") PUT("i32", "7", "p") LOAD("r", "i32", "p") FREE("p")
           RETURN_R("i32"),
       GIVE("i32_7", "i32")},
  };
  CHECK_JUDGEMENTS(rows);
}

#define COPY_AS(type, attributes)                                                                  \
  LOAD_WITH("", "v", type, "q", attributes) STORE_WITH("", type, "v", "p", attributes)
#define LOCAL_COPY ALLOCA_WITH("q", ARRAY("4 x i8"), "") MEMSET("q", "1", "4") ALLOCA("p", "i32")

#define VISIBLE                                                                                    \
  "llvm.mlir.global external @p(1 : i64) : i64 llvm.mlir.global external @q(-1 : i64) : "          \
  "i64" IN_MAIN ADDRESS("p", "p") ADDRESS("q", "q")

TEST(visible_memory) {
  static const JudgeRow rows[] = {
      {BAD, "", VISIBLE PUT("i32", "7", "p") DONE, VISIBLE DONE},
      {"ok", "", VISIBLE PUT("i32", "6", "p") PUT("i32", "7", "p") DONE,
       VISIBLE PUT("i32", "7", "p") DONE},
      {"ok", "", VISIBLE NULLARY("u", "undef", "i32") STORE("i32", "u", "p") DONE, VISIBLE DONE},
      {"ok", "", VISIBLE LOAD("v", PTR, "p") STORE(PTR, "v", "p") DONE, VISIBLE DONE},
      {"ok", "", VISIBLE MEMCPY("p", "q", "4") DONE, VISIBLE COPY_AS("i32", ALIGN("1")) DONE},
      {"ok", "", VISIBLE MEMCPY("p", "q", "8") DONE, VISIBLE COPY_AS(PTR, ALIGN("1")) DONE},
      {BAD, "", VISIBLE MEMCPY("p", "q", "4") DONE, VISIBLE COPY_AS(PADDED, ALIGN("1")) DONE},
      {"ok", "", VISIBLE COPY_AS(PADDED, "") DONE, VISIBLE MEMMOVE("p", "q", "4") DONE},
      {BAD, "", LOCAL_COPY MEMCPY("p", "q", "4") YIELD("i32", "p"), LOCAL_COPY YIELD("i32", "q")},
      {"ok", "", LOCAL_COPY MEMCPY("p", "q", "4") YIELD("i32", "p"),
       LOCAL_COPY LOAD_WITH("", "r", "i32", "q", ALIGN("1")) RETURN_R("i32")},
      {"ok", "", VISIBLE GEP_WITH("inbounds", "r", "p", "0, 1", PADDED) RETURN_R(PTR),
       VISIBLE AT("r", "p", "2") RETURN_R(PTR)},
      {BAD, "", VISIBLE GEP("r", "p", "0, 1", PADDED) RETURN_R(PTR),
       VISIBLE AT("r", "p", "1") RETURN_R(PTR)},
  };
  CHECK_JUDGEMENTS(rows);
}

#define VOLATILE(value, to) STORE_WITH("volatile", "i32", "i32_" value, to, "")
#define ATOMIC(value, to) STORE_WITH("", "i32", "i32_" value, to, "atomic seq_cst " ALIGN("4"))
#define PEEK(from) LOAD_WITH("volatile", "v", "i32", from, "")
#define GLOBAL "llvm.mlir.global external @g(0 : i32) : i32 " EXTERNALS ADDRESS("g", "g")

TEST(effects) {
  static const JudgeRow rows[] = {
      {BAD, "", SLOT VOLATILE("1", "s") DONE, DONE},
      {BAD, "", SLOT PEEK("s") DONE, DONE},
      {BAD, "", SLOT VOLATILE("1", "s") VOLATILE("2", "s") DONE,
       SLOT VOLATILE("2", "s") VOLATILE("1", "s") DONE},
      {BAD, "", SLOT MEMORY_INTRINSIC("memset", "s", "i8_0", "i8", "4", "true") DONE, DONE},
      {"ok", "", ALLOCA("t", "i64") SLOT VOLATILE("1", "s") DONE, SLOT VOLATILE("1", "s") DONE},
      // A slot may be split around a volatile access.
      {"ok", "", ALLOCA("t", STRUCT("i32, i32")) AT("s", "t", "4") VOLATILE("1", "s") DONE,
       SLOT VOLATILE("1", "s") DONE},
      {"ok", "",
       ALLOCA("t", STRUCT("i32, i32")) AT("s", "t", "4") VOLATILE("1", "t") VOLATILE("2", "s") DONE,
       ALLOCA("t", "i32") SLOT VOLATILE("1", "t") VOLATILE("2", "s") DONE},
      {BAD, "", VISIBLE PEEK("p") DONE, VISIBLE PEEK("q") DONE},
      {"ok", "", SLOT ATOMIC("1", "s") YIELD("i32", "s"), GIVE("i32_1", "i32")},
      {BAD, "", GLOBAL ATOMIC("1", "g") ATOMIC("2", "g") DONE, GLOBAL ATOMIC("2", "g") DONE},
      {BAD, "", EXTERNALS SLOT TAKE("s") ATOMIC("1", "s") TICK DONE,
       EXTERNALS SLOT TAKE("s") PUT("i32", "1", "s") TICK DONE},
      {"ok", "", EXTERNALS SLOT ATOMIC("1", "s") TAKE("s") DONE,
       EXTERNALS SLOT PUT("i32", "1", "s") TAKE("s") DONE},
      {BAD, "", EXTERNALS SLOT PUT("i32", "1", "s") TAKE("s") DONE, EXTERNALS SLOT TAKE("s") DONE},
      {BAD, "", EXTERNALS SLOT TAKE("s") PUT("i32", "1", "s") TICK YIELD("i32", "s"),
       EXTERNALS SLOT TAKE("s") PUT("i32", "1", "s") TICK GIVE("i32_1", "i32")},
      {"ok", "", EXTERNALS SLOT PUT("i32", "1", "s") TICK YIELD("i32", "s"),
       EXTERNALS TICK GIVE("i32_1", "i32")},
      {"ok", "", EXTERNALS SLOT LOAD("v", "i32", "s") TELL("v") DONE, EXTERNALS TELL("i32_0") DONE},
      {"ok", "", EXTERNALS SLOT LIFETIME("start", "s") TAKE("s") LIFETIME("end", "s") TICK DONE,
       EXTERNALS SLOT TAKE("s") TICK DONE},
      {BAD, "", GLOBAL PUT("i32", "1", "g") TICK PUT("i32", "2", "g") DONE,
       GLOBAL TICK PUT("i32", "2", "g") DONE},
  };
  CHECK_JUDGEMENTS(rows);
}

#define ADDRESS_OF_SLOT SLOT CONVERT("r", "ptrtoint", "s", PTR, "i64")
#define ORDER SLOT ALLOCA("t", "i32") OP("r", "icmp \"ult\"", "s", "t", PTR) RETURN_R("i1")
#define PAST_THE_END AT("e", "s", "4") OP("r", "icmp \"eq\"", "e", "t", PTR) RETURN_R("i1")

#define GLOBAL_POINTER "llvm.mlir.global internal @g() : !llvm.ptr" IN_MAIN ADDRESS("g", "g")
#define LEAK(number)                                                                               \
  "llvm.func @leak(i64)" IN_MAIN SLOT PUT("i32", "-1", "s")                                        \
      CONVERT("n", "ptrtoint", "s", PTR, "i64")                                                    \
          OP("m", "mul", "n", "i64_1", "i64") "llvm.call @leak(%" number                           \
                                              ") : (i64) -> ()" YIELD("i32", "s")
#define LEAKED_OUT_OF_BOUNDS                                                                       \
  EXTERNALS SLOT PUT("i32", "-1", "s") AT("e", "s", "-4") ALLOCA("h", PTR) STORE(PTR, "e", "h")    \
      TAKE("h") YIELD("i32", "s")

TEST(addresses_are_not_observed) {
  static const JudgeRow rows[] = {
      {"ok", "", GLOBAL_POINTER ALLOCA("t", "i64") AT("s", "t", "4") STORE(PTR, "s", "g") DONE,
       GLOBAL_POINTER SLOT STORE(PTR, "s", "g") DONE},
      {"ok", "", LEAK("n"), LEAK("n")},
      {"ok", "", LEAK("n"), LEAK("m")},
      {"ok", "", LEAKED_OUT_OF_BOUNDS, LEAKED_OUT_OF_BOUNDS},
      {"ok", "", ADDRESS_OF_SLOT RETURN_R("i64"),
       ALLOCA("t", "i64") ADDRESS_OF_SLOT RETURN_R("i64")},
      {"ok", "", ORDER, GIVE("true", "i1")},
      {"ok", "", ORDER, GIVE("false", "i1")},
      {"ok", "", SLOT ALLOCA("t", "i32") PAST_THE_END, GIVE("true", "i1")},
      {"ok", "", SLOT ALLOCA("t", "i32") PAST_THE_END, GIVE("false", "i1")},
      {"ok", "", VISIBLE ADDRESS_OF_SLOT STORE("i64", "r", "p") DONE,
       VISIBLE ALLOCA("t", "i64") ADDRESS_OF_SLOT STORE("i64", "r", "p") DONE},
      {"ok", "", EXTERNALS SLOT TAKE("s") DONE, EXTERNALS ALLOCA("t", "i64") SLOT TAKE("s") DONE},
  };
  CHECK_JUDGEMENTS(rows);
}

static bool breaks_a_rule(const char *op, const char *from, const char *to) {
  Text source = {0};
  text_printf(&source, "llvm.func @f(%%a: %s) { %%r = llvm.%s %%a : %s to %s llvm.return }", from,
              op, from, to);
  MlirContext context = ir_context_create();
  MlirModule module = mlirModuleCreateParse(context, ir_ref(text_string(&source)));
  assert_false(mlirModuleIsNull(module));
  Oracle *oracle = oracle_create(context);
  Arena arena = {0};
  bool broken = program_broken_rule(oracle_import(oracle, &arena, mlirModuleGetOperation(module)));
  arena_free(&arena);
  oracle_destroy(oracle);
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
  text_free(&source);
  return broken;
}

TEST(a_trunc_narrows) {
  assert_true(breaks_a_rule("trunc", "i1", "i8"));
  assert_true(breaks_a_rule("trunc", "i8", "i8"));
  assert_false(breaks_a_rule("trunc", "i8", "i1"));
  assert_false(breaks_a_rule("trunc", "i256", "i8"));
  assert_false(breaks_a_rule("trunc", "vector<2xi8>", "vector<2xi1>"));
}

TEST(a_bitcast_keeps_the_size) {
  assert_true(breaks_a_rule("bitcast", "i32", "i64"));
  assert_true(breaks_a_rule("bitcast", "vector<3xi32>", "i128"));
  assert_true(breaks_a_rule("bitcast", "vector<4xi1>", "i8"));
  assert_false(breaks_a_rule("bitcast", "vector<3xi32>", "i96"));
  assert_false(breaks_a_rule("bitcast", "vector<8xi1>", "i8"));
  assert_false(breaks_a_rule("bitcast", "vector<2xi128>", "i256"));
  assert_false(breaks_a_rule("bitcast", "vector<[2]xi32>", "vector<[1]xi64>"));
  assert_false(breaks_a_rule("bitcast", "f80", "i80"));
  assert_false(breaks_a_rule("bitcast", PTR, PTR));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(undef_and_poison),
      cmocka_unit_test(promotion),
      cmocka_unit_test(visible_memory),
      cmocka_unit_test(effects),
      cmocka_unit_test(addresses_are_not_observed),
      cmocka_unit_test(a_trunc_narrows),
      cmocka_unit_test(a_bitcast_keeps_the_size),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
