// A sandbox outlives what the real passes do to its workers.
#include "harness/sandbox/sandbox.h"
#include "support/ir.h"
#include "tests/unit/unit.h"

#include <poll.h>

static const char slot[] = "func.func @f(%x: i32) -> i32 {\n"
                           "  %m = memref.alloca() : memref<i32>\n"
                           "  memref.store %x, %m[] : memref<i32>\n"
                           "  %v = memref.load %m[] : memref<i32>\n"
                           "  return %v : i32\n"
                           "}\n";
// The data layout has no size for a memref, and says so by aborting.
static const char aborts[] = "func.func @g() {\n"
                             "  %m = memref.alloc() : memref<3xmemref<i32>>\n"
                             "  return\n"
                             "}\n";

static Case case_of(const char *source) {
  return (Case){.name = "in.mlir",
                .source = {(char *)source, strlen(source), 0},
                .pipeline = "mem2reg,promote-buffers-to-stack",
                .options.compiler = &linked_compiler};
}

static void serve_a_mix(SandboxMode mode) {
  MlirContext context = ir_context_create();
  Sandbox *sandbox = sandbox_create(context, mode);
  Case sound = case_of(slot), fatal = case_of(aborts), garbled = case_of("func.func");
  Reply reply = {0};
  for (int round = 0; round < 2; round++) {
    sandbox_judge(sandbox, &sound, 0, &reply);
    assert_int_equal(reply.outcomes.count, 1);
    assert_int_equal(reply.outcomes.items[0].verdict, VERDICT_OK);
    assert_true(reply.outcomes.items[0].changed);
    assert_int_equal(reply.ops, 6);

    sandbox_judge(sandbox, &garbled, 0, &reply);
    assert_int_equal(reply.status, REPLY_BAD_INPUT);

    sandbox_judge(sandbox, &fatal, 0, &reply);
    const Outcome *failure = reply_pass_failure(&reply);
    assert_non_null(failure);
    assert_int_equal(failure->verdict, VERDICT_CRASH);
    assert_string_equal(text_string(&failure->pass), "promote-buffers-to-stack");
    assert_string_equal(text_string(&failure->function), "g");
    assert_int_equal(reply.ops, 4);
  }
  reply_free(&reply);
  sandbox_destroy(sandbox);
  mlirContextDestroy(context);
}

TEST(fresh_workers_serve_on_after_a_crash) {
  serve_a_mix(SANDBOX_FRESH);
}

TEST(a_persistent_worker_serves_on_after_a_crash) {
  serve_a_mix(SANDBOX_PERSISTENT);
}

TEST(a_job_can_be_polled_for) {
  MlirContext context = ir_context_create();
  Sandbox *sandbox = sandbox_create(context, SANDBOX_FRESH);
  Case job = case_of(slot);
  Reply reply = {0};
  sandbox_submit(sandbox, JOB_TRANSFORM, &job);
  do
    assert_int_equal(poll(&(struct pollfd){sandbox_descriptor(sandbox), POLLIN, 0}, 1, -1), 1);
  while (!sandbox_collect(sandbox, &reply));
  assert_int_equal(sandbox_descriptor(sandbox), -1);
  assert_non_null(strstr(text_string(&reply.text), "return %arg0"));
  reply_free(&reply);
  sandbox_destroy(sandbox);
  mlirContextDestroy(context);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(fresh_workers_serve_on_after_a_crash),
      cmocka_unit_test(a_persistent_worker_serves_on_after_a_crash),
      cmocka_unit_test(a_job_can_be_polled_for),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
