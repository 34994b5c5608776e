// What the reducer makes of a module when any valid one that still holds some pieces will do.
#include "support/ir.h"
#include "tests/unit/unit.h"
#include "triage/reduce/reducer.h"

typedef struct {
  const char *source;
  const char *needed[3]; // by the predicate
  const char *shown;     // in the result; may be null
  const char *gone;      // from it; may be null
} Row;

typedef struct {
  MlirContext context;
  const Row *row;
} Examiner;

static bool holds_the_needed(const Examiner *examiner, const Text *candidate) {
  MlirModule module = mlirModuleCreateParse(examiner->context, ir_ref(text_string(candidate)));
  if (mlirModuleIsNull(module))
    return false;
  Text text = {0};
  ir_print(mlirModuleGetOperation(module), &text);
  mlirModuleDestroy(module);
  const char *const *needed = examiner->row->needed;
  bool holds = true;
  for (size_t i = 0; i < COUNT_OF(examiner->row->needed) && needed[i]; i++)
    holds &= strstr(text_string(&text), needed[i]) != NULL;
  text_free(&text);
  return holds;
}

static size_t first_interesting(void *examiner, const Text *candidates, size_t count) {
  return count && holds_the_needed(examiner, candidates) ? 0 : count;
}

static void on_smaller(void *examiner, MlirOperation module) {
  (void)examiner;
  (void)module;
}

static bool should_stop(void *examiner) {
  (void)examiner;
  return false;
}

static bool reduces_as_stated(MlirContext context, const Row *row) {
  MlirModule module = mlirModuleCreateParse(context, ir_ref(row->source));
  assert_false(mlirModuleIsNull(module));
  Text text = {0};
  IrDiagnostics silence = ir_diagnostics_attach(context, &text);
  module = reducer_run(module, &(Predicate){.first_interesting = first_interesting,
                                            .on_smaller = on_smaller,
                                            .should_stop = should_stop,
                                            .owner = &(Examiner){context, row},
                                            .width = 1});
  ir_diagnostics_detach(silence);
  text_clear(&text);
  ir_print(mlirModuleGetOperation(module), &text);
  mlirModuleDestroy(module);
  bool fits = (!row->shown || strstr(text_string(&text), row->shown)) &&
              (!row->gone || !strstr(text_string(&text), row->gone));
  if (!fits)
    print_error("%s\nbecame\n%s\n", row->source, text_string(&text));
  text_free(&text);
  return fits;
}

static void check_rows(const Row *rows, size_t count) {
  MlirContext context = ir_context_create();
  size_t failures = 0;
  for (size_t i = 0; i < count; i++)
    failures += !reduces_as_stated(context, &rows[i]);
  mlirContextDestroy(context);
  assert_int_equal(failures, 0);
}

#define FUNCTION(parameters, body) "func.func @f(" parameters ") {" body " return }"
#define STRIDED "memref<2x3xi32, strided<[8, 2], offset: 5>, 1>"

TEST(memrefs_lose_dimensions_layouts_and_spaces) {
  static const Row rows[] = {
      {FUNCTION("%m: memref<2x3x4xi32>", "%v = affine.load %m[1, 2, 3] : memref<2x3x4xi32>"),
       {"affine.load"},
       "[] : memref<i32>",
       NULL},
      {FUNCTION("%m: memref<2x3xi32>",
                "%v = affine.vector_load %m[1, 0] : memref<2x3xi32>, vector<2xi32>"),
       {"affine.vector_load"},
       "xi32>, vector<",
       "memref<i32>"},
      {FUNCTION("%m: " STRIDED ", %i: index", "%v = memref.load %m[%i, %i] : " STRIDED),
       {"memref.load"},
       "[] : memref<i32>",
       "index"},
      {FUNCTION("%m: " STRIDED ", %i: index", "%v = memref.load %m[%i, %i] : " STRIDED),
       {"memref.load", "strided<[2]"},
       "xi32, strided<[2]>>",
       NULL},
      {FUNCTION("%m: memref<2x4xi32>, %i: index, %p: i32",
                "%v = vector.transfer_read %m[%i, %i], %p : memref<2x4xi32>, vector<2xi32>"),
       {"transfer_read", "vector<2xi32>"},
       "memref<1xi32>",
       NULL},
      {FUNCTION("%n: index", "%m = memref.alloca(%n) : memref<?xi32> "
                             "%v = affine.vector_load %m[0] : memref<?xi32>, vector<2xi32>"),
       {"alloca", "vector_load %alloca[0]"},
       "memref<1xi32>",
       "index"},
      {"memref.global @g : memref<2x2xi32> = dense<1> func.func private "
       "@use(memref<2x2xi32>)" FUNCTION("", "%g = memref.get_global @g : memref<2x2xi32> "
                                            "call @use(%g) : (memref<2x2xi32>) -> ()"),
       {"get_global", "@use(%0)", "dense"},
       "@use(memref<i32>)",
       NULL},
      // The verifier does not count this op's subscripts.
      {FUNCTION("%m: memref<2xi32>, %i: index",
                "%v = memref.generic_atomic_rmw %m[%i] : memref<2xi32> { ^body(%old: i32): "
                "memref.atomic_yield %old : i32 }"),
       {"generic_atomic_rmw"},
       "[] : memref<i32>",
       NULL},
  };
  check_rows(rows, COUNT_OF(rows));
}

TEST(maps_and_sets_lose_inputs_and_constraints) {
  static const Row rows[] = {
      {FUNCTION("%a: index, %b: index",
                "affine.if affine_set<(d0)[s0] : (d0 + s0 - 3 >= 0, 0 == 0)>(%a)[%b] {}"),
       {"affine.if"},
       "0 >= 0)>",
       "%arg1"},
      {FUNCTION("%a: index", "affine.if affine_set<(d0) : (d0 - 3 == 0)>(%a) {}"),
       {"affine.if"},
       "(d0 == 0)",
       NULL},
      {FUNCTION("%a: index, %b: index",
                "%r = affine.apply affine_map<(d0, d1) -> (d0 + d1 mod 3)>(%a, %b)"),
       {"mod 3"},
       "(d0) -> (d0 mod 3)",
       NULL},
      {"func.func @main(%m: memref<4xi32>) { %i = affine.apply affine_map<() -> (3)>() "
       "%v = memref.load %m[%i] : memref<4xi32> %w = arith.addi %i, %i : index return }",
       {"addi", " 3"},
       NULL,
       "apply"},
  };
  check_rows(rows, COUNT_OF(rows));
}

TEST(callees_lose_results_and_arguments) {
  static const Row rows[] = {
      {"func.func private @ask(i32, i64) -> (i32, i32)" FUNCTION(
           "%a: i32, %b: i64", "%r:2 = call @ask(%a, %b) : (i32, i64) -> (i32, i32)"),
       {"call"},
       "call @ask() : () -> ()",
       NULL},
      {"llvm.func @one(%a: i32) -> i32 { llvm.return %a : i32 } "
       "llvm.func @f(%a: i32) { %r = llvm.call @one(%a) : (i32) -> i32 llvm.return }",
       {"llvm.call"},
       "llvm.call @one() : () -> ()",
       NULL},
  };
  check_rows(rows, COUNT_OF(rows));
}

TEST(nothing_odd_is_made_without_need) {
  static const Row rows[] = {
      {FUNCTION("", "affine.for %i = 2 to 9 {}"), {"affine.for"}, "= 0 to 1", NULL},
      {FUNCTION("%m: memref<i32>, %v: i32",
                "affine.for %i = 0 to 1 { memref.store %v, %m[] : memref<i32> }"),
       {"affine.for", "store"},
       "affine.store",
       NULL},
      {FUNCTION("%m: memref<8xi32>",
                "%v = memref.reinterpret_cast %m to offset: [3], sizes: [2], "
                "strides: [1] : memref<8xi32> to memref<2xi32, strided<[1], offset: 3>>"),
       {"offset: [3], sizes: [2]"},
       ": memref<5xi32> to",
       NULL},
  };
  check_rows(rows, COUNT_OF(rows));
}

#define ALIGNED(number)                                                                            \
  "llvm.func @f(%p: !llvm.ptr {llvm.align = " number                                               \
  "}) { %v = llvm.load %p : !llvm.ptr -> i8 llvm.return }"

TEST(an_alignment_stays_a_power_of_two) {
  static const Row rows[] = {
      {ALIGNED("8"), {"llvm.align = "}, "llvm.align = 1 ", NULL},
      // No power of two will do for this predicate, though 15 would.
      {ALIGNED("16"), {"llvm.align = ", "5 : i64"}, "llvm.align = 16", NULL},
  };
  check_rows(rows, COUNT_OF(rows));
}

#define LAID_OUT(type)                                                                             \
  "module attributes {dlti.dl_spec = #dlti.dl_spec<i64 = dense<64> : vector<2xi64>>, my.note} "    \
  "{" FUNCTION("%s: " type, "") "}"

TEST(a_data_layout_stays_only_where_it_places_a_member) {
  static const Row rows[] = {
      {LAID_OUT("!llvm.struct<(i8, i32)>"), {"(i8, i32)"}, "module {", NULL},
      {LAID_OUT("!llvm.struct<(i8, i64)>"), {"(i8, i64)"}, "dlti.dl_spec", "my.note"},
  };
  check_rows(rows, COUNT_OF(rows));
}

TEST(poison_is_not_its_own_stand_in) {
  static const Row row = {"llvm.func @main() -> !llvm.ptr { %p = llvm.mlir.poison : !llvm.ptr "
                          "llvm.return %p : !llvm.ptr }",
                          {"llvm.return %"},
                          "poison",
                          NULL};
  check_rows(&row, 1);
}

TEST(types_lose_their_wrapping) {
  static const Row rows[] = {
      {"func.func @main(%m: memref<vector<2xi32>>) { %c = arith.constant dense<5> : vector<2xi32> "
       "memref.store %c, %m[] : memref<vector<2xi32>> return }",
       {"constant", "store %c"},
       "memref<i32>",
       "vector"},
      {FUNCTION("%s: !llvm.struct<(struct<(ptr)>, i32)>", ""),
       {"ptr", ", i32)"},
       "struct<(ptr, i32)>",
       NULL},
  };
  check_rows(rows, COUNT_OF(rows));
}

// The verifier of an empty vector.mask would let another type pass.
TEST(a_yield_keeps_its_type) {
  static const Row rows[] = {
      {FUNCTION("%m: memref<4xi32>, %i: index, %p: i32, %k: vector<4xi1>",
                "%v = vector.mask %k { vector.transfer_read %m[%i], %p : memref<4xi32>, "
                "vector<4xi32> } : vector<4xi1> -> vector<4xi32>"),
       {"= vector.mask", "memref<"},
       NULL,
       "vector.yield %arg0 : memref"}};
  check_rows(rows, COUNT_OF(rows));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(memrefs_lose_dimensions_layouts_and_spaces),
      cmocka_unit_test(maps_and_sets_lose_inputs_and_constraints),
      cmocka_unit_test(callees_lose_results_and_arguments),
      cmocka_unit_test(nothing_odd_is_made_without_need),
      cmocka_unit_test(an_alignment_stays_a_power_of_two),
      cmocka_unit_test(a_data_layout_stays_only_where_it_places_a_member),
      cmocka_unit_test(poison_is_not_its_own_stand_in),
      cmocka_unit_test(a_yield_keeps_its_type),
      cmocka_unit_test(types_lose_their_wrapping),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
