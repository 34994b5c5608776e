// promote-views is built with sanitizer coverage, so what it does must show in the signals.
#include "harness/coverage/sanitizer.h"
#include "harness/judge/judge.h"
#include "support/ir.h"
#include "tests/unit/unit.h"

static const char direct[] = "func.func @f(%v: i32) { %s = memref.alloca() : memref<i32>\n"
                             "memref.store %v, %s[] : memref<i32> return }";
static const char viewed[] = "func.func @f(%v: i32) { %s = memref.alloca() : memref<i32>\n"
                             "%c = memref.cast %s : memref<i32> to memref<i32>\n"
                             "memref.store %v, %c[] : memref<i32> return }";

static uint32_t edges_of(const char *source, const char *passes) {
  static Signals signals;
  MlirContext context = ir_context_create();
  Arena arena = {0};
  Outcome failure = {0};
  Pipeline pipeline = pipeline_parse_or_die(&linked_compiler, context, &arena, passes);
  MlirModule module = mlirModuleCreateParse(context, ir_ref(source));
  Judge *judge = judge_create(context, NULL);
  sanitizer_clear();
  assert_true(judge_run_passes(judge, &linked_compiler, mlirModuleGetOperation(module), &pipeline,
                               &failure));
  signals.count = 0;
  sanitizer_raise(&signals);
  judge_destroy(judge);
  mlirModuleDestroy(module);
  arena_free(&arena);
  mlirContextDestroy(context);
  return signals.count;
}

TEST(a_rewrite_shows_more_edges_than_a_look) {
  assert_true(edges_of(direct, "promote-views") > edges_of(direct, "cse"));
  assert_true(edges_of(viewed, "promote-views") > edges_of(direct, "promote-views"));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_rewrite_shows_more_edges_than_a_look)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
