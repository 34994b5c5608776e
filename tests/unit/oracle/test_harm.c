// A judgement says what kind of harm a miscompile does.
#include "oracle/oracle.h"
#include "support/ir.h"
#include "tests/unit/unit.h"

// An op keeps its line in both versions, as it keeps its location in a pass.
#define FUNCTION(first, second, load)                                                              \
  "func.func private @tick() func.func @f(%p: !llvm.ptr, %a: i32, %b: i32) -> i32 {\n"             \
  "%n = arith.constant 1 : i32 %s = llvm.alloca %n x i32 {alignment = 4} : (i32) -> !llvm.ptr\n"   \
  "" first "\n" second "\n" load " : i32 }"
#define STORE(value, place) "llvm.store " value ", " place " : i32, !llvm.ptr"
#define LOAD(attributes) "%r = llvm.load %s " attributes " : !llvm.ptr -> i32 return %r"
#define HINT(place)                                                                                \
  "llvm.intr.dbg.value #llvm.di_local_variable<scope = #llvm.di_file<\"a\" in \"b\">> = " place    \
  " : !llvm.ptr"
#define TWO_STORES FUNCTION(STORE("%a", "%s"), STORE("%b", "%s"), LOAD(""))

static const struct {
  Harm harm;
  const char *before, *after;
} rows[] = {
    {HARM_LOST_STORE, TWO_STORES, FUNCTION(STORE("%a", "%s"), "", LOAD(""))},
    {HARM_LOST_STORE, FUNCTION(STORE("%a", "%p"), "", "return %a"), FUNCTION("", "", "return %a")},
    {HARM_STALE_VALUE, TWO_STORES, FUNCTION("", "", "return %a")},
    {HARM_MISALIGNED, TWO_STORES,
     FUNCTION(STORE("%a", "%s"), STORE("%b", "%s"), LOAD("{alignment = 8}"))},
    {HARM_MISALIGNED, FUNCTION(HINT("%s"), STORE("%b", "%s"), LOAD("")),
     FUNCTION("%u = llvm.mlir.undef : !llvm.ptr " HINT("%u"), STORE("%b", "%s"),
              LOAD("{alignment = 8}"))},
    {HARM_OTHER_EFFECTS, FUNCTION("call @tick() : () -> ()", "", "return %a"),
     FUNCTION("", "", "return %a")},
    {HARM_UNKNOWN, FUNCTION("", "", "return %a"), FUNCTION("", "", "return %b")},
};

static const Program *import(MlirContext context, Oracle *oracle, Arena *arena, const char *text) {
  MlirModule module = mlirModuleCreateParse(context, ir_ref(text));
  assert_false(mlirModuleIsNull(module));
  const Program *program = oracle_import(oracle, arena, mlirModuleGetOperation(module));
  mlirModuleDestroy(module);
  return program;
}

TEST(each_kind_of_harm_is_told) {
  MlirContext context = ir_context_create();
  Oracle *oracle = oracle_create(context);
  Arena arena = {0};
  Judgement judgement = {0};
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    oracle_judge(oracle, import(context, oracle, &arena, rows[i].before),
                 import(context, oracle, &arena, rows[i].after), "f",
                 &(OracleOptions){.explain = true}, &judgement);
    assert_int_equal(judgement.verdict, VERDICT_MISCOMPILE);
    assert_int_equal(judgement.harm, rows[i].harm);
  }
  judgement_free(&judgement);
  arena_free(&arena);
  oracle_destroy(oracle);
  mlirContextDestroy(context);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_kind_of_harm_is_told)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
