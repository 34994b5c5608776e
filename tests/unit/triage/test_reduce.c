// The reducer's large cuts, each on its own and without a predicate.
#include "tests/unit/unit.h"
#include "triage/reduce/edit.h"
#include "triage/reduce/respell.h"

static const char branchy[] = "func.func @f(%c: i1, %x: i32) -> i32 {\n"
                              "  %m = memref.alloca() : memref<i32>\n"
                              "  %other = memref.alloca() : memref<f32>\n"
                              "  memref.store %x, %m[] : memref<i32>\n"
                              "  cf.cond_br %c, ^exit(%x : i32), ^loop\n"
                              "^loop:\n"
                              "  %noise = arith.sitofp %x : i32 to f32\n"
                              "  memref.store %noise, %other[] : memref<f32>\n"
                              "  %r = scf.if %c -> i32 {\n"
                              "    %v = memref.load %m[] : memref<i32>\n"
                              "    scf.yield %v : i32\n"
                              "  } else {\n"
                              "    scf.yield %x : i32\n"
                              "  }\n"
                              "  %twice = arith.muli %r, %r : i32\n"
                              "  memref.store %twice, %m[] : memref<i32>\n"
                              "  cf.cond_br %c, ^loop, ^exit(%r : i32)\n"
                              "^exit(%result: i32):\n"
                              "  return %result : i32\n"
                              "}\n";
enum { LOAD_LINE = 10, LABEL_LINE = 6, NOISE_INDEX = 5 };

typedef struct {
  MlirContext context;
  MlirModule module;
  Edit edit;
  Text text;
} Bench;

static int begin(void **state) {
  Bench *bench = *state = xcalloc(1, sizeof *bench);
  bench->context = ir_context_create();
  bench->module = mlirModuleCreateParse(bench->context, ir_ref(branchy));
  bench->edit = edit_begin(mlirModuleGetOperation(bench->module));
  return 0;
}

static int end(void **state) {
  Bench *bench = *state;
  edit_end(&bench->edit);
  text_free(&bench->text);
  mlirModuleDestroy(bench->module);
  mlirContextDestroy(bench->context);
  free(bench);
  return 0;
}

static bool focus(Bench *bench, int line, unsigned variant) {
  return edit_focus(&bench->edit, &(Lines){&line, 1, 1}, variant);
}

static bool has(Bench *bench, const char *piece) {
  edit_sweep(&bench->edit);
  assert_true(mlirOperationVerify(bench->edit.module));
  text_clear(&bench->text);
  ir_print(bench->edit.module, &bench->text);
  return strstr(text_string(&bench->text), piece) != NULL;
}

static void a_slice_keeps_the_read_its_first_write_and_its_way_out(void **state) {
  assert_true(focus(*state, LOAD_LINE, 0));
  assert_true(has(*state, "memref.load") && has(*state, "memref.store %arg1"));
  assert_true(has(*state, "%0 = scf.if") && has(*state, "return %0"));
  assert_false(has(*state, " cf.") || has(*state, "f32") || has(*state, "muli"));
}

static void a_probe_shows_the_value_in_a_new_argument(void **state) {
  assert_true(focus(*state, LOAD_LINE, 2));
  assert_true(has(*state, "%arg2: memref<i32>") && has(*state, "memref.store %0, %arg2[]"));
  assert_false(has(*state, "scf.if"));
}

static void an_exact_slice_keeps_branches_and_later_writes(void **state) {
  assert_true(focus(*state, LOAD_LINE, 5));
  assert_true(has(*state, "cf.cond_br") && has(*state, "muli"));
  assert_false(has(*state, "f32"));
}

static void a_line_without_an_op_cuts_nothing(void **state) {
  assert_false(focus(*state, LABEL_LINE, 0));
}

static void a_chunk_sends_its_branches_to_the_exit(void **state) {
  Bench *bench = *state;
  assert_true(edit_erase_chunk(&bench->edit, 1, bench->edit.ops.count, true));
  assert_true(has(bench, "return %arg1"));
  assert_false(has(bench, "^bb"));
}

static void a_layout_keeps_what_the_program_may_depend_on(void **state) {
  (void)state;
  Text out = {0};
  respell_trim_layout(
      "{#dlti.dl_spec<!llvm.ptr<270> = dense<32>, !llvm.ptr<3> = dense<16>, "
      "i128 = dense<[8, 16]>, f80 = dense<128>, f64 = dense<64>, "
      "\"dlti.endianness\" = \"big\", \"dlti.legal_int_widths\" = array<i32: 8, 16>>"
      "} struct<(ptr<3>, f64)>",
      false, &out);
  assert_string_equal(text_string(&out),
                      "{#dlti.dl_spec<!llvm.ptr<3> = dense<16>, i128 = dense<[8, 16]>, "
                      "f64 = dense<64>, \"dlti.endianness\" = \"big\">} struct<(ptr<3>, f64)>");
  text_free(&out);
}

// Without its own entry, an integer would take a wider one's alignment.
static void a_final_layout_keeps_the_entries_that_serve_an_integer(void **state) {
  (void)state;
  Text out = {0};
  respell_trim_layout("#dlti.dl_spec<i64 = a, i128 = b, i1 = c, i8 = d, i16 = e, i32 = f, "
                      "\"dlti.endianness\" = \"little\"> struct<(i24, vector<2xi4>)>",
                      true, &out);
  assert_string_equal(text_string(&out),
                      "#dlti.dl_spec<i64 = a, i8 = d, i32 = f> struct<(i24, vector<2xi4>)>");
  text_free(&out);
}

static void a_run_of_ops_goes_at_once(void **state) {
  Bench *bench = *state;
  MlirOperation noise = bench->edit.ops.items[NOISE_INDEX];
  assert_true(rule_erase_run.variants(noise) && rule_erase_run.apply(&bench->edit, noise, 1));
  assert_false(has(bench, "f32") || has(bench, "scf.if"));
  assert_true(has(bench, "muli"));
}

#define ON_BENCH(test) cmocka_unit_test_setup_teardown(test, begin, end)

int main(void) {
  const struct CMUnitTest tests[] = {
      ON_BENCH(a_slice_keeps_the_read_its_first_write_and_its_way_out),
      ON_BENCH(a_probe_shows_the_value_in_a_new_argument),
      ON_BENCH(an_exact_slice_keeps_branches_and_later_writes),
      ON_BENCH(a_line_without_an_op_cuts_nothing),
      ON_BENCH(a_chunk_sends_its_branches_to_the_exit),
      ON_BENCH(a_run_of_ops_goes_at_once),
      cmocka_unit_test(a_final_layout_keeps_the_entries_that_serve_an_integer),
      cmocka_unit_test(a_layout_keeps_what_the_program_may_depend_on),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
