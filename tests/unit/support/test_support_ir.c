// The helpers over MLIR's C API, and the shim.
#include "support/binding.h"
#include "support/ir.h"
#include "support/shim.h"
#include "support/shim_walk.h"
#include "tests/unit/unit.h"

static int open_context(void **state) {
  *state = ir_context_create().ptr;
  return 0;
}

static int close_context(void **state) {
  mlirContextDestroy((MlirContext){*state});
  return 0;
}

static MlirAttribute parse_attribute(void **state, const char *source) {
  return mlirAttributeParseGet((MlirContext){*state}, ir_ref(source));
}

static void ops_are_named_counted_and_located(void **state) {
  MlirModule module = mlirModuleCreateParse(
      (MlirContext){*state},
      ir_ref("\nfunc.func @f() { return loc(fused[\"a\", \"name\"(\"file\":7:1)]) }"));
  MlirOperation function = mlirBlockGetFirstOperation(mlirModuleGetBody(module));
  assert_string_equal(ir_op_name(function), "func.func");
  assert_false(ir_op_is(function, "func.fun"));
  assert_string_equal(ir_symbol_name(function), "f");
  assert_null(ir_symbol_name(mlirModuleGetOperation(module)));
  assert_int_equal(ir_count_ops(mlirModuleGetOperation(module)), 3);
  assert_int_equal(ir_location_line(mlirOperationGetLocation(function)), 2);
  MlirBlock body = mlirRegionGetFirstBlock(mlirOperationGetFirstRegion(function));
  assert_int_equal(ir_location_line(mlirOperationGetLocation(mlirBlockGetTerminator(body))), 7);
  Text text = {0};
  ir_print_generic(function, &text);
  assert_true(string_starts_with(text_string(&text), "\"func.func\"()"));
  text_free(&text);
  mlirModuleDestroy(module);
}

static void errors_name_their_place(void **state) {
  MlirContext context = {*state};
  Text errors = {0};
  IrDiagnostics diagnostics = ir_diagnostics_attach(context, &errors);
  mlirEmitError(mlirLocationFileLineColGet(context, ir_ref("a.mlir"), 3, 9), "wrong");
  ir_diagnostics_detach(diagnostics);
  assert_string_equal(text_string(&errors), "a.mlir:3:9: error: wrong\n");
  text_free(&errors);
}

static void scalar_constants_keep_every_bit(void **state) {
  static const struct {
    const char *source;
    ShimBits bits;
  } rows[] = {
      {"-1 : i3", {7, 0}},
      {"-2 : index", {UINT64_MAX - 1, 0}},
      {"0x20000000000000001 : i128", {1, 2}},
      {"0x7FA00001 : f32", {0x7FA00001, 0}},
      {"1.0 : bf16", {0x3F80, 0}},
  };
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    MlirAttribute scalar = parse_attribute(state, rows[i].source);
    ShimBits bits = shim_scalar_bits(scalar);
    assert_memory_equal(&bits, &rows[i].bits, sizeof bits);
    assert_true(mlirAttributeEqual(shim_scalar_attr(mlirAttributeGetType(scalar), bits), scalar));
  }
}

static void dense_constants_keep_every_bit(void **state) {
  MlirAttribute floats = parse_attribute(state, "dense<[1.0, 0x7FA00001]> : vector<2xf32>");
  assert_int_equal(shim_dense_bits(floats, 1).low, 0x7FA00001);
  MlirAttribute splat = parse_attribute(state, "dense<-1> : vector<3xi65>");
  assert_int_equal(shim_dense_bits(splat, 2).high, 1);
}

enum { EDITS = 9, IMAGE_WORDS = 256 };

static void edit_function(void **state, MlirOperation function, int edit) {
  MlirBlock body = mlirRegionGetFirstBlock(mlirOperationGetFirstRegion(function));
  MlirOperation spare = mlirBlockGetFirstOperation(body), sum = mlirOperationGetNextInBlock(spare);
  MlirType index = mlirIndexTypeGet((MlirContext){*state});
  switch (edit) {
  case 0: mlirOperationSetOperand(sum, 1, mlirOperationGetResult(spare, 0)); break;
  case 1: mlirValueSetType(mlirOperationGetResult(sum, 0), index); break;
  case 2: mlirValueSetType(mlirBlockGetArgument(body, 0), index); break;
  case 3:
    mlirOperationSetAttributeByName(spare, ir_ref("value"), parse_attribute(state, "2 : i32"));
    break;
  case 4:
    mlirOperationSetAttributeByName(sum, ir_ref("note"), parse_attribute(state, "unit"));
    break;
  case 5: mlirOperationMoveAfter(spare, sum); break;
  case 6: mlirOperationDestroy(spare); break;
  case 7: mlirOperationSetSuccessor(mlirBlockGetTerminator(body), 0, body); break;
  default: mlirBlockAddArgument(body, index, mlirOperationGetLocation(sum)); break;
  }
}

static void every_kind_of_edit_changes_the_image(void **state) {
  for (int edit = 0; edit < EDITS; edit++) {
    MlirModule module =
        mlirModuleCreateParse((MlirContext){*state}, ir_ref("func.func @f(%x: i32) {\n"
                                                            "  %spare = arith.constant 1 : i32\n"
                                                            "  %sum = arith.addi %x, %x : i32\n"
                                                            "  cf.br ^next\n"
                                                            "^next:\n"
                                                            "  return\n"
                                                            "}\n"));
    MlirOperation root = mlirModuleGetOperation(module);
    uint64_t words[IMAGE_WORDS];
    size_t count = shim_image_take(root, words, IMAGE_WORDS);
    assert_in_range(count, 1, IMAGE_WORDS);
    assert_int_equal(shim_image_take(root, NULL, 0), count);
    assert_true(shim_image_matches(root, words, count));
    edit_function(state, mlirBlockGetFirstOperation(mlirModuleGetBody(module)), edit);
    assert_false(shim_image_matches(root, words, count));
    mlirModuleDestroy(module);
  }
}

static void mlir_works_on_once_its_calls_are_bound(void **state) {
  binding_complete();
  ops_are_named_counted_and_located(state);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ops_are_named_counted_and_located),
      cmocka_unit_test(errors_name_their_place),
      cmocka_unit_test(scalar_constants_keep_every_bit),
      cmocka_unit_test(dense_constants_keep_every_bit),
      cmocka_unit_test(every_kind_of_edit_changes_the_image),
      cmocka_unit_test(mlir_works_on_once_its_calls_are_bound),
  };
  return cmocka_run_group_tests(tests, open_context, close_context);
}
