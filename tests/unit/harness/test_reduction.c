// What a reduction keeps beside its failure.
#include "harness/reduce/reduction.h"
#include "support/ir.h"
#include "tests/unit/unit.h"

#include <string.h>

static const char bug[] =
    "func.func @f(%unused: i64, %x: i32, %v: vector<2xi32>, %m: memref<2xi32>) -> i32 {\n"
    "  %y = arith.muli %x, %x : i32\n"
    "  affine.store %y, %m[1] : memref<2xi32>\n"
    "  affine.vector_store %v, %m[0] : memref<2xi32>, vector<2xi32>\n"
    "  %r = affine.load %m[1] : memref<2xi32>\n"
    "  return %r : i32\n"
    "}\n";

static unsigned has_product(MlirContext context, const Case *input, Verdict verdict,
                            unsigned wanted) {
  (void)context, (void)verdict;
  return wanted & (strstr(text_string(&input->source), "arith.muli") != NULL);
}

static bool keeps(ReductionRequest request, const char *piece) {
  request.context = ir_context_create();
  request.jobs = 1;
  request.input =
      (Case){.name = CASE_NAME, .pipeline = "affine-scalrep", .options.compiler = &linked_compiler};
  text_puts(&request.input.source, bug);
  Reduction reduction = reduction_run(&request);
  assert_int_equal(reduction.status, REDUCTION_DONE);
  assert_int_equal(reduction.outcome.verdict, VERDICT_MISCOMPILE);
  assert_null(strstr(text_string(&reduction.ir), "i64"));
  bool has_piece = strstr(text_string(&reduction.ir), piece) != NULL;
  reduction_free(&reduction);
  text_free(&request.input.source);
  mlirContextDestroy(request.context);
  return has_piece;
}

TEST(a_merit_of_the_input_stays_and_an_unused_argument_goes) {
  assert_false(keeps((ReductionRequest){0}, "arith.muli"));
  assert_true(keeps((ReductionRequest){.merits = has_product}, "arith.muli"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_merit_of_the_input_stays_and_an_unused_argument_goes)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
