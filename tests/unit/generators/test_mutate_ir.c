// Mutants of users' functions: valid, various, repeatable, and fit to be run.
#include "generators/generator.h"
#include "generators/mutate_ir/ir_mutator.h"
#include "oracle/oracle.h"
#include "support/ir.h"
#include "support/list.h"
#include "support/map.h"
#include "tests/unit/unit.h"

static const char affine_source[] = "func.func @sum(%a: memref<8xi32>, %x: i32) -> i32 {\n"
                                    "  %t = memref.alloc() : memref<8xi32>\n"
                                    "  affine.for %i = 0 to 8 {\n"
                                    "    %v = affine.load %a[%i] : memref<8xi32>\n"
                                    "    %w = arith.subi %v, %x : i32\n"
                                    "    affine.store %w, %t[%i] : memref<8xi32>\n"
                                    "  }\n"
                                    "  %r = affine.load %t[3] : memref<8xi32>\n"
                                    "  return %r : i32\n"
                                    "}\n";
static const char llvm_source[] = "llvm.func internal @twice(%x: i32) -> i32 {\n"
                                  "  %one = llvm.mlir.constant(1 : i32) : i32\n"
                                  "  %m = llvm.alloca %one x i32 : (i32) -> !llvm.ptr\n"
                                  "  llvm.store %x, %m : i32, !llvm.ptr\n"
                                  "  %v = llvm.load %m : !llvm.ptr -> i32\n"
                                  "  %r = llvm.add %v, %x : i32\n"
                                  "  llvm.return %r : i32\n"
                                  "}\n";
static const char fir_source[] = "func.func @copy(%a: !fir.ref<i32>, %b: !fir.ref<i32>) {\n"
                                 "  %v = fir.load %a : !fir.ref<i32>\n"
                                 "  %w = arith.addi %v, %v : i32\n"
                                 "  fir.store %w to %b : !fir.ref<i32>\n"
                                 "  return\n"
                                 "}\n";

typedef struct {
  MlirContext context;
  LIST(const char *) seeds;
  Arena arena;
  IrMutator *mutator;
  Text text;
} Fixture;

static void keep_seed(void *listener, MlirOperation function, const char *seed) {
  (void)function;
  Fixture *fixture = listener;
  LIST_PUSH(fixture->seeds, arena_strdup(&fixture->arena, seed));
}

static Fixture fixture_open(const char *source, unsigned call_percent) {
  Fixture fixture = {.context = ir_context_create()};
  mlirContextSetAllowUnregisteredDialects(fixture.context, true);
  MlirModule module = mlirModuleCreateParse(fixture.context, ir_ref(source));
  assert_false(mlirModuleIsNull(module));
  ir_mutator_find_seeds(mlirModuleGetOperation(module), keep_seed, &fixture);
  mlirModuleDestroy(module);
  fixture.mutator =
      ir_mutator_create(fixture.context, fixture.seeds.items, fixture.seeds.count, call_percent);
  return fixture;
}

static void fixture_close(Fixture *fixture) {
  ir_mutator_destroy(fixture->mutator);
  mlirContextDestroy(fixture->context);
  LIST_FREE(fixture->seeds);
  arena_free(&fixture->arena);
  text_free(&fixture->text);
}

// Valid until the next call.
static const char *mutant_text(Fixture *fixture, MutantStream stream) {
  MlirModule module = ir_mutator_build(fixture->mutator, 0, &stream).module;
  assert_true(mlirOperationVerify(mlirModuleGetOperation(module)));
  text_clear(&fixture->text);
  ir_print(mlirModuleGetOperation(module), &fixture->text);
  mlirModuleDestroy(module);
  return text_string(&fixture->text);
}

// Each of the ops must turn up in some mutant, which shows that its piece parses and fits.
static uint32_t check_mutants(const char *source, const char *const *ops) {
  enum { MUTANTS = 400 };
  Fixture fixture = fixture_open(source, 0);
  Oracle *oracle = oracle_create(fixture.context);
  Judgement judgement = {0};
  Map distinct = {0};
  Text all = {0};
  uint32_t kinds = 0;
  unsigned judged = 0;
  for (uint64_t seed = 0; seed < MUTANTS; seed++) {
    MutantStream stream = stream_from_seed(seed);
    Mutant mutant = ir_mutator_build(fixture.mutator, 0, &stream);
    MlirOperation module = mlirModuleGetOperation(mutant.module);
    assert_true(mlirOperationVerify(module));
    kinds |= mutant.kinds;
    size_t start = all.length;
    ir_print(module, &all);
    map_slot(&distinct, hash_bytes(all.data + start, all.length - start));
    const Program *program = oracle_import(oracle, &fixture.arena, module);
    oracle_judge(oracle, program, program, GENERATED_ENTRY,
                 &(OracleOptions){.inputs = 2, .fuel = 10000}, &judgement);
    assert_int_not_equal(judgement.verdict, VERDICT_MISCOMPILE);
    judged += judgement.verdict == VERDICT_OK;
    mlirModuleDestroy(mutant.module);
  }
  assert_in_range(distinct.count, MUTANTS * 9 / 10, MUTANTS);
  assert_in_range(judged, MUTANTS * 2 / 3, MUTANTS);
  for (; *ops; ops++)
    if (!strstr(text_string(&all), *ops))
      fail_msg("no mutant has %s", *ops);
  text_free(&all);
  map_free(&distinct);
  judgement_free(&judgement);
  oracle_destroy(oracle);
  fixture_close(&fixture);
  return kinds;
}

TEST(every_kind_changes_an_affine_function) {
  uint32_t kinds = check_mutants(
      affine_source, (const char *[]){"scf.if", "scf.for", "scf.while", "scf.execute_region",
                                      "cf.cond_br", "affine.if", "iter_args", "memref.subview",
                                      "memref.expand_shape", "memref.cast", "affine.apply", NULL});
  for (unsigned kind = 0; ir_mutator_kind_name(kind); kind++)
    if (!(kinds >> kind & 1))
      fail_msg("no mutant is of kind %s", ir_mutator_kind_name(kind));
}

TEST(new_code_is_in_the_dialect_of_the_function) {
  check_mutants(llvm_source, (const char *[]){"llvm.cond_br", "llvm.icmp", "llvm.getelementptr",
                                              "llvm.bitcast", NULL});
  if (ir_has_fir())
    check_mutants(fir_source,
                  (const char *[]){"fir.if", "fir.do_loop", "fir.declare", "fir.convert", NULL});
}

TEST(a_mutant_does_not_depend_on_earlier_ones) {
  Fixture used = fixture_open(affine_source, 0), other = fixture_open(affine_source, 0);
  const char *texts[40];
  for (size_t seed = 0; seed < COUNT_OF(texts); seed++)
    texts[seed] = arena_strdup(&used.arena, mutant_text(&used, stream_from_seed(seed)));
  for (size_t seed = COUNT_OF(texts); seed-- > 0;)
    assert_string_equal(texts[seed], mutant_text(&other, stream_from_seed(seed)));
  fixture_close(&used);
  fixture_close(&other);
}

TEST(a_seed_is_a_public_function_with_what_it_needs) {
  Fixture fixture =
      fixture_open("memref.global @used : memref<i32>\n"
                   "memref.global @unused : memref<i32>\n"
                   "func.func private @caller() { call @test() : () -> () return }\n"
                   "func.func @test() { memref.get_global @used : memref<i32> return }"
                   "func.func private @declared()\n",
                   0);
  assert_int_equal(fixture.seeds.count, 2);
  const char *text = mutant_text(&fixture, stream_from_bytes(NULL, 0));
  assert_non_null(strstr(text, "func.func public @test() {\n    call @test.other()"));
  assert_non_null(strstr(text, "memref.global @used"));
  assert_null(strstr(text, "@unused"));
  assert_null(strstr(text, "@declared"));
  fixture_close(&fixture);
}

TEST(long_loops_are_shortened_and_unknown_ops_are_called) {
  Fixture fixture = fixture_open("func.func @f(%a: memref<1024xf32>) {\n"
                                 "  affine.for %i = 0 to 1023 {\n"
                                 "    %v = \"own.make\"(%i) : (index) -> f32\n"
                                 "    affine.store %v, %a[%i + 1] : memref<1024xf32>\n"
                                 "  }\n"
                                 "  return\n"
                                 "}\n",
                                 100);
  const uint8_t header[STREAM_HEADER_SIZE] = {[STREAM_START_SIZE] = 255, 255};
  const char *text = mutant_text(&fixture, stream_from_bytes(header, sizeof header));
  assert_non_null(strstr(text, "memref<12xf32>"));
  assert_non_null(strstr(text, "= 0 to 11 {"));
  assert_non_null(strstr(text, "call @own.make.0("));
  fixture_close(&fixture);
}

TEST(an_unknown_op_has_its_properties_changed) {
  Fixture fixture =
      fixture_open("func.func @f() -> !own.number {\n"
                   "  %v = \"own.constant\"() <{value = 5 : i32}> : () -> !own.number\n"
                   "  return %v : !own.number\n"
                   "}\n",
                   0);
  const uint8_t one_record[STREAM_HEADER_SIZE + 1] = {0};
  const char *text = mutant_text(&fixture, stream_from_bytes(one_record, sizeof one_record));
  assert_non_null(strstr(text, "<{value = 6 : i32}>"));
  fixture_close(&fixture);
}

TEST(an_engine_may_change_any_bytes_for_ever) {
  Fixture fixture = fixture_open(affine_source, 0);
  uint8_t input[2 * sizeof(MutantStream)] = {0};
  size_t size = sizeof input, most = 0;
  for (uint64_t seed = 0; seed < 100; seed++) {
    size = stream_mutate(input, size, input, size, input, seed % 20 == 19 ? 3 : sizeof input, seed);
    most = size > most ? size : most;
    assert_in_range(size, 1, sizeof(MutantStream));
    assert_non_null(strstr(mutant_text(&fixture, stream_from_bytes(input, size)), "@test("));
  }
  assert_true(most > STREAM_HEADER_SIZE + 4 * STREAM_RECORD_SIZE);
  fixture_close(&fixture);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_kind_changes_an_affine_function),
      cmocka_unit_test(new_code_is_in_the_dialect_of_the_function),
      cmocka_unit_test(a_mutant_does_not_depend_on_earlier_ones),
      cmocka_unit_test(a_seed_is_a_public_function_with_what_it_needs),
      cmocka_unit_test(long_loops_are_shortened_and_unknown_ops_are_called),
      cmocka_unit_test(an_unknown_op_has_its_properties_changed),
      cmocka_unit_test(an_engine_may_change_any_bytes_for_ever),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
