// What the `llvm` profile promises beyond the properties of every profile.
#include "generators/generator.h"
#include "generators/llvm/types.h"
#include "support/ir.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { PROGRAMS = 700 };

static const char *const forms[] = {
    "!llvm.struct<packed",
    "struct<()>",
    "array<0 x",
    "elem_type = f80",
    "xi1>",
    "vector<3x",
    "vector<2x!llvm.ptr>",
    "!llvm.ptr<1>",
    "rawConstantIndices = array<i32: -",
    "-2147483648>",
    "\"big\"",
    "volatile_",
    "isVolatile = true",
    "ordering = 7",
    "llvm.dereferenceable",
    "llvm.mlir.poison",
    "llvm.mlir.undef",
    "llvm.insertvalue",
    "llvm.addrspacecast",
    "llvm.atomicrmw",
    "llvm.cmpxchg",
    "llvm.switch",
    "llvm.intr.memset\"",
    "llvm.intr.memset.inline",
    "llvm.intr.memcpy\"",
    "llvm.intr.memcpy.inline",
    "llvm.intr.memmove",
    "llvm.intr.lifetime.end",
    "llvm.intr.invariant.end",
    "llvm.intr.launder",
    "llvm.intr.strip",
    "llvm.intr.dbg.declare",
    "llvm.intr.dbg.value",
    "callee = @escape",
    "@holder",
    "!llvm.ptr, !llvm.ptr, i128) -> ()",
    "elem_type = vector<4xi8>, noWrapFlags = 0 : i32, rawConstantIndices = array<i32: 0, ",
    "rawConstantIndices = array<i32: 1342177",
};

static void programs_have_a_layout_and_every_form(void **state) {
  (void)state;
  MlirContext context = ir_context_create();
  Generator *generator = generator_create(context);
  Recipe recipe = {0};
  assert_true(profile_find("llvm", &recipe.profile));
  bool seen[COUNT_OF(forms)] = {0};
  Text text = {0};
  for (; recipe.seed < PROGRAMS; recipe.seed++) {
    MlirModule module = generator_build(generator, &recipe).module;
    text_clear(&text);
    ir_print_generic(mlirModuleGetOperation(module), &text);
    mlirModuleDestroy(module);
    assert_non_null(strstr(text_string(&text), "dlti.endianness"));
    for (size_t i = 0; i < COUNT_OF(forms); i++)
      seen[i] = seen[i] || strstr(text_string(&text), forms[i]);
  }
  for (size_t i = 0; i < COUNT_OF(forms); i++)
    if (!seen[i])
      fail_msg("no program has %s", forms[i]);
  text_free(&text);
  generator_destroy(generator);
  mlirContextDestroy(context);
}

static void byte_sets_reach_both_ends(void **state) {
  (void)state;
  assert_int_equal(llvm_bytes(0, LLVM_MAX_BYTES), UINT64_MAX);
  assert_int_equal(llvm_bytes(LLVM_MAX_BYTES, 0), 0);
  assert_int_equal(llvm_bytes(2, 3), 0x1c);
}

static void an_offset_lowers_the_alignment(void **state) {
  (void)state;
  assert_int_equal(llvm_align_at(16, 0), 16);
  assert_int_equal(llvm_align_at(16, 12), 4);
  assert_int_equal(llvm_align_at(2, 8), 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(programs_have_a_layout_and_every_form),
      cmocka_unit_test(byte_sets_reach_both_ends),
      cmocka_unit_test(an_offset_lowers_the_alignment),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
