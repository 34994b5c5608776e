// Reduced cases of one cause must get one final signature, and those of different causes different
// ones.
#include "support/ir.h"
#include "tests/unit/unit.h"
#include "triage/group/signature.h"

#define LLVM_FUNCTION(body) "llvm.func @f(%p: !llvm.ptr, %n: i32, %b: i8) {" body "llvm.return }"
#define SLOT(type) "%s = llvm.alloca %n x " type " : (i32) -> !llvm.ptr "
#define COPY(op, to, from)                                                                         \
  "\"llvm.intr." op "\"(" to ", " from                                                             \
  ", %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> () "
#define ALIAS "%a = llvm.bitcast %s : !llvm.ptr to !llvm.ptr "
#define FIELD(type) "%g = llvm.getelementptr %s[0, 1] : (!llvm.ptr) -> !llvm.ptr, " type " "
#define PACKED "!llvm.struct<packed (i8, struct<(i32)>)>"
#define POISON_STORE "%x = llvm.mlir.poison : i8 llvm.store %x, %s : i8, !llvm.ptr "
#define FUNCTION(body) "func.func @f(%m: memref<1xi32>, %c: i1) {" body "return }"
#define LOAD "%v = affine.load %m[0] : memref<1xi32> "
#define REALLOC "%r = memref.realloc %m : memref<1xi32> to memref<1xi32> "

typedef struct {
  const char *cause, *pass;
  Verdict verdict;
  const char *symptom, *source;
} Fixture;

// clang-format off
static const Fixture fixtures[] = {
  {"padding", "sroa", VERDICT_MISCOMPILE, "", LLVM_FUNCTION(SLOT("!llvm.struct<(i8, i32)>") COPY("memcpy", "%s", "%p"))},
  {"padding", "sroa", VERDICT_MISCOMPILE, "", LLVM_FUNCTION(SLOT("!llvm.struct<(i64, i8)>") COPY("memmove", "%p", "%s"))},
  {"padding", "sroa", VERDICT_MISCOMPILE, "", LLVM_FUNCTION(SLOT("!llvm.struct<(i24, i64)>") COPY("memmove", "%p", "%s"))},
  {"alias", "mem2reg", VERDICT_MISCOMPILE, "", LLVM_FUNCTION(SLOT("i8") ALIAS COPY("memcpy", "%a", "%p"))},
  {"alias", "mem2reg", VERDICT_MISCOMPILE, "", LLVM_FUNCTION(SLOT("vector<3xi32>") ALIAS COPY("memcpy", "%p", "%a"))},
  {"packed", "sroa", VERDICT_MISCOMPILE, "", LLVM_FUNCTION(SLOT(PACKED) FIELD(PACKED))},
  {"packed", "sroa", VERDICT_MISCOMPILE, "", LLVM_FUNCTION(SLOT(PACKED) FIELD(PACKED) COPY("memcpy", "%s", "%p"))},
  {"stride", "sroa", VERDICT_MISCOMPILE, "", LLVM_FUNCTION(SLOT("!llvm.array<2 x i24>") FIELD("!llvm.array<2 x i24>"))},
  {"offset", "sroa", VERDICT_MISCOMPILE, "", LLVM_FUNCTION(SLOT("!llvm.struct<(i24, i8)>") FIELD("!llvm.struct<(i24, i8)>"))},
  {"offset", "sroa", VERDICT_MISCOMPILE, "", LLVM_FUNCTION(SLOT("!llvm.array<2 x struct<(i24, i8)>>") FIELD("!llvm.array<2 x struct<(i24, i8)>>"))},
  {"poison", "mem2reg", VERDICT_MISCOMPILE, "", LLVM_FUNCTION(SLOT("i32") POISON_STORE)},
  {"poison", "mem2reg", VERDICT_MISCOMPILE, "", LLVM_FUNCTION(SLOT("i32") POISON_STORE COPY("memcpy", "%p", "%s"))},
  {"branch", "affine-scalrep", VERDICT_MISCOMPILE, "", FUNCTION("cf.br ^b ^b: " LOAD)},
  {"loop", "affine-scalrep", VERDICT_MISCOMPILE, "", FUNCTION("cf.br ^b ^b: " LOAD "cf.cond_br %c, ^b, ^e ^e: ")},
  {"freed", "affine-scalrep", VERDICT_CRASH, "the output is corrupt", FUNCTION("scf.if %c {" LOAD "}")},
  {"freed", "affine-scalrep", VERDICT_INVALID_IR, "null operand found", FUNCTION("affine.for %i = 0 to 2 {" LOAD "}")},
  {"realloc", "affine-scalrep", VERDICT_CRASH, "in mlir::hasSingleEffect", FUNCTION(REALLOC)},
  {"realloc", "affine-scalrep", VERDICT_CRASH, "dies with no named frame", FUNCTION(REALLOC LOAD)},
  {"width", "mem2reg", VERDICT_INVALID_IR, "a trunc that does not narrow", LLVM_FUNCTION(SLOT("i1"))},
  {"width", "mem2reg", VERDICT_INVALID_IR, "integer width of the output type", LLVM_FUNCTION(SLOT("i2"))},
};
// clang-format on

static Text signature_of(MlirContext context, const Fixture *fixture) {
  MlirModule module = mlirModuleCreateParse(context, ir_ref(fixture->source));
  assert_false(mlirModuleIsNull(module));
  Text signature = {0}, title = {0};
  Evidence evidence = {fixture->verdict,
                       HARM_UNKNOWN,
                       fixture->pass,
                       fixture->symptom,
                       "",
                       strstr(fixture->symptom, "corrupt") ? BREAKDOWN_CORRUPT_OUTPUT
                                                           : BREAKDOWN_OTHER};
  signature_of_case(mlirModuleGetOperation(module), &evidence, &signature, &title);
  text_free(&title);
  mlirModuleDestroy(module);
  return signature;
}

TEST(signatures_are_equal_exactly_when_causes_are) {
  MlirContext context = ir_context_create();
  Text signatures[COUNT_OF(fixtures)];
  for (size_t i = 0; i < COUNT_OF(fixtures); i++)
    signatures[i] = signature_of(context, &fixtures[i]);
  for (size_t i = 0; i < COUNT_OF(fixtures); i++)
    for (size_t j = 0; j < i; j++)
      if (string_equal(fixtures[i].cause, fixtures[j].cause))
        assert_string_equal(text_string(&signatures[i]), text_string(&signatures[j]));
      else
        assert_string_not_equal(text_string(&signatures[i]), text_string(&signatures[j]));
  for (size_t i = 0; i < COUNT_OF(fixtures); i++)
    text_free(&signatures[i]);
  mlirContextDestroy(context);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(signatures_are_equal_exactly_when_causes_are)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
