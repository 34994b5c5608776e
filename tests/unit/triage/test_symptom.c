// Failures with one cause must get one signature, and different causes different ones.
#include "tests/unit/unit.h"

#include "triage/group/symptom.h"
#include <string.h>

static void assert_text_and_free(Text *text, const char *expected) {
  assert_string_equal(text_string(text), expected);
  text_free(text);
}

TEST(diagnostics_lose_places_numbers_names_and_types) {
  static const char *const fixtures[][2] = {
      {"a.mlir:11:3: error: operand #2 does not dominate this use\nerror: more",
       "operand #N does not dominate this use"},
      {"error: operand #13 does not dominate this use", "operand #N does not dominate this use"},
      {"error: 'arith.addi' op using value defined outside the region",
       "using value defined outside the region"},
      {"error: 'cf.br' op doesn't pass 'memref<4xi32>' to ^bb3", "doesn't pass _ to ^_"},
      {"LLVM ERROR: no layout for memref<4xf32, affine_map<(d0) -> (d0)>> in @f.1",
       "LLVM ERROR: no layout for memref in @_"},
      {"mem2reg cast %x_1 from i24 to bf16 if 0x1F < -3", "mem2reg cast %_ from T to T if N < N"},
      {"", ""},
  };
  for (size_t i = 0; i < COUNT_OF(fixtures); i++) {
    Text symptom = {0};
    symptom_of_diagnostic(fixtures[i][0], &symptom);
    assert_text_and_free(&symptom, fixtures[i][1]);
  }
}

TEST(a_reason_keeps_the_op_that_it_names) {
  Text reason = {0};
  symptom_generalize("'gpu.launch' at line 12 is not supported", &reason);
  assert_text_and_free(&reason, "'gpu.launch' at line N is not supported");
}

static const char *const frames[] = {NULL,
                                     "abort",
                                     "llvm::report_fatal_error",
                                     "mlir::Operation::erase",
                                     "mlir::LLVM::StoreOp::getStored",
                                     "mlir::LLVM::StoreOp::getStored",
                                     NULL,
                                     "mlir::tryToPromoteMemorySlots",
                                     "mlir::detail::OpToOpPassAdaptor::run",
                                     "mlir::PassManager::run"};

TEST(a_crash_is_named_by_its_innermost_telling_frames) {
  Text symptom = {0};
  symptom_of_crash("free(): invalid pointer\n", frames, COUNT_OF(frames), &symptom);
  assert_text_and_free(&symptom,
                       "in mlir::LLVM::StoreOp::getStored from mlir::tryToPromoteMemorySlots");
  symptom_of_crash("", frames + 7, 3, &symptom);
  assert_text_and_free(&symptom, "in mlir::tryToPromoteMemorySlots");
}

TEST(the_last_fatal_error_outranks_the_frames) {
  Text symptom = {0};
  symptom_of_crash("LLVM ERROR: old\nx.cpp:9: f: Assertion `n < 4' failed.\nbye\n", frames,
                   COUNT_OF(frames), &symptom);
  assert_text_and_free(&symptom, "assertion in x.cpp, f: n < 4");
  symptom_of_crash("LLVM ERROR: out of memory\n", frames, COUNT_OF(frames), &symptom);
  assert_true(string_starts_with(text_string(&symptom), "in mlir::LLVM::StoreOp::getStored"));
  text_free(&symptom);
}

TEST(an_assertion_is_named_by_its_file_function_and_condition) {
  Text symptom = {0};
  symptom_of_crash("mlir-opt: /src/Mem2Reg.cpp:91: void {anonymous}::Promoter::run(int) const: "
                   "Assertion `def && \"no def\"' failed.\n",
                   frames, COUNT_OF(frames), &symptom);
  assert_text_and_free(&symptom, "assertion in Mem2Reg.cpp, Promoter::run: def && \"no def\"");
  symptom_of_crash("opt: /src/Casting.h:560: decltype(auto) llvm::cast(From&) [with To = A]: "
                   "Assertion `isa<To>(Val)' failed.\n",
                   frames, COUNT_OF(frames), &symptom);
  assert_true(string_starts_with(text_string(&symptom), "assertion in Casting.h, llvm::cast: isa"));
  assert_non_null(strstr(text_string(&symptom), "mlir::LLVM::StoreOp::getStored"));
  text_free(&symptom);
}

TEST(unreachable_keeps_its_message) {
  Text symptom = {0};
  symptom_of_crash("no slot\nUNREACHABLE executed at /src/SROA.cpp:7!\n", frames, COUNT_OF(frames),
                   &symptom);
  assert_text_and_free(&symptom, "UNREACHABLE in SROA.cpp: no slot");
}

TEST(crash_and_invalid_ir_are_one_class) {
  Text signature = {0};
  symptom_signature(VERDICT_INVALID_IR, "mem2reg", "x", &signature);
  assert_text_and_free(&signature, "mem2reg|crash|x");
  symptom_signature(VERDICT_MISCOMPILE, "sroa", "x", &signature);
  assert_text_and_free(&signature, "sroa|miscompile|x");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(diagnostics_lose_places_numbers_names_and_types),
      cmocka_unit_test(a_reason_keeps_the_op_that_it_names),
      cmocka_unit_test(a_crash_is_named_by_its_innermost_telling_frames),
      cmocka_unit_test(the_last_fatal_error_outranks_the_frames),
      cmocka_unit_test(an_assertion_is_named_by_its_file_function_and_condition),
      cmocka_unit_test(unreachable_keeps_its_message),
      cmocka_unit_test(crash_and_invalid_ir_are_one_class),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
