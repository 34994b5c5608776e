// Parsing, anchoring, slicing and printing pipelines against the linked MLIR.
#include "harness/compiler/compiler.h"
#include "harness/input/run_lines.h"
#include "support/ir.h"
#include "tests/unit/unit.h"

#include <string.h>

static void assert_prints_as(Pipeline pipeline, const char *expected) {
  Text printed = {0};
  pipeline_print(&pipeline, &printed);
  assert_string_equal(text_string(&printed), expected);
  text_free(&printed);
}

TEST(pipelines_print_as_mlir_opt_takes_them_and_parse_back) {
  static const char *const fixtures[][2] = {
      {"sroa,mem2reg", "builtin.module(sroa,mem2reg)"},
      {" affine-scalrep , affine-loop-tile{tile-size=4},cse",
       "builtin.module(func.func(affine-scalrep,affine-loop-tile{tile-size=4}),cse)"},
      {"affine-loop-unroll,affine-loop-unroll",
       "builtin.module(any(affine-loop-unroll),any(affine-loop-unroll))"},
      {"builtin.module(llvm.func(sroa), llvm.func(mem2reg))",
       "builtin.module(llvm.func(sroa,mem2reg))"},
      {"func.func(mem2reg),cse", "builtin.module(func.func(mem2reg),cse)"},
      {"builtin.module(builtin.module(func.func(cse)))",
       "builtin.module(builtin.module(func.func(cse)))"},
      {"inline{default-pipeline=\"cse,mem2reg\"}",
       "builtin.module(inline{default-pipeline=\"cse,mem2reg\"})"},
      {"buffer-deallocation-pipeline", "builtin.module(buffer-deallocation-pipeline)"},
      {"builtin.module()", "builtin.module()"},
  };
  MlirContext context = ir_context_create();
  Arena arena = {0};
  for (size_t i = 0; i < COUNT_OF(fixtures); i++)
    for (size_t side = 0; side < 2; side++)
      assert_prints_as(pipeline_parse_or_die(&linked_compiler, context, &arena, fixtures[i][side]),
                       fixtures[i][1]);
  arena_free(&arena);
  mlirContextDestroy(context);
}

TEST(wrong_pipelines_are_explained) {
  static const char *const fixtures[][2] = {
      {"", "expected a pass at column 1"},
      {"sroa,,cse", "expected a pass at column 6"},
      {"sroa cse", "expected ',' at column 6"},
      {"builtin.module(cse", "expected ',' or ')'"},
      {"cse)", "expected ',' at column 4"},
      {"mem2reg{region-simplify=false", "expected '}'"},
      {"mem3reg", "unknown pass 'mem3reg'"},
      {"mem2reg{nope=1}", "pass 'mem2reg' does not take the options {nope=1}"},
      {"func.fun(mem2reg)", "unknown op 'func.fun'"},
      {"llvm.func(affine-scalrep)", "restricted to 'func.func'"},
  };
  MlirContext context = ir_context_create();
  Arena arena = {0};
  for (size_t i = 0; i < COUNT_OF(fixtures); i++) {
    Pipeline pipeline;
    Text error = {0};
    assert_false(
        pipeline_parse(&linked_compiler, context, &arena, fixtures[i][0], &pipeline, &error));
    if (!strstr(text_string(&error), fixtures[i][1]))
      fail_msg("%s", text_string(&error));
    text_free(&error);
  }
  arena_free(&arena);
  mlirContextDestroy(context);
}

TEST(a_slice_assumes_only_what_its_own_passes_do) {
  MlirContext context = ir_context_create();
  Arena arena = {0};
  Pipeline whole = pipeline_parse_or_die(&linked_compiler, context, &arena,
                                         "mem2reg,affine-scalrep,affine-loop-fusion,sccp");
  assert_true(whole.distinct_arguments && whole.interprocedural);
  Pipeline prefix = pipeline_slice(&whole, 0, 2), step = pipeline_slice(&whole, 2, 1);
  assert_false(prefix.distinct_arguments || prefix.interprocedural);
  assert_prints_as(prefix, "builtin.module(mem2reg,func.func(affine-scalrep))");
  assert_true(step.distinct_arguments);
  assert_prints_as(step, "builtin.module(affine-loop-fusion)");
  arena_free(&arena);
  mlirContextDestroy(context);
}

TEST(the_pipeline_line_is_found_only_at_a_line_start) {
  Arena arena = {0};
  assert_string_equal(pipeline_in_source(&arena, "// a\r\n\n  // pipeline:  cse \r\nx"), "cse");
  assert_string_equal(pipeline_in_source(&arena, "// pipeline: a\n// pipeline: b"), "a");
  assert_null(pipeline_in_source(&arena, "// see the // pipeline: line\n"));
  assert_null(pipeline_in_source(&arena, ""));
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(pipelines_print_as_mlir_opt_takes_them_and_parse_back),
      cmocka_unit_test(wrong_pipelines_are_explained),
      cmocka_unit_test(a_slice_assumes_only_what_its_own_passes_do),
      cmocka_unit_test(the_pipeline_line_is_found_only_at_a_line_start),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
