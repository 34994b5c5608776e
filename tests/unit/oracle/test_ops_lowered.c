// Lowered types and signatures, and what the runner prints.
#include "tests/unit/oracle/snippet.h"

#define CONVERT(value, from, to)                                                                   \
  " = builtin.unrealized_conversion_cast " value " : " from " to " to " "
#define FIELDS "!llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>"
#define PAIR "!llvm.struct<(i64, ptr)>"
#define ANY "memref<*xi32>"
#define LOAD_GRID(name) "%r = memref.load " name "[%c1, %c2] : " GRID RETURN_R("i32")

TEST(casts) {
  static const RunRow rows[] = {
      {"-3", "%r" CONVERT("%c-3", "index", "i64") RETURN_R("i64")},
      {"unsupported", "%r" CONVERT("%f32_1.5", "f32", "i32") RETURN_R("i32")},
      {"[[1, 2], [3, 4]]",
       "%v = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi8> %r" CONVERT(
           "%v", "vector<2x2xi8>", "!llvm.array<2 x vector<2xi8>>")
           RETURN_R("!llvm.array<2 x vector<2xi8>>")},
      {"[2, 1]", "%r" CONVERT("%i16_258", "i16", "vector<2xi8>") RETURN_R("vector<2xi8>")},
      {"4", "%d" CONVERT("%grid", GRID,
                         FIELDS) "%r = llvm.extractvalue %d[4, 0] : " FIELDS RETURN_R("i64")},
      {"6", "%d" CONVERT("%grid", GRID, FIELDS) "%m" CONVERT("%d", FIELDS, GRID) LOAD_GRID("%m")},
      {"6", "%p" CONVERT("%grid", GRID, "!llvm.ptr") "%m" CONVERT("%p", "!llvm.ptr", GRID)
                LOAD_GRID("%m")},
      {"unsupported",
       "%p = llvm.mlir.zero : !llvm.ptr %m" CONVERT("%p", "!llvm.ptr", "memref<?xi32>") "return"},
      {"6", "%u = memref.cast %grid : " GRID " to " ANY " %d" CONVERT("%u", ANY, PAIR) "%v" CONVERT(
                "%d", PAIR, ANY) "%m = memref.cast %v : " ANY " to " GRID " " LOAD_GRID("%m")},
  };
  CHECK_RUNS(rows);
}

#define PRINT(type, value) "vector.print %" type "_" value " : " type " "
#define PRINT_MEMREF(name, type)                                                                   \
  "func.func private @printMemrefI32(" ANY ")" IN_MAIN "%u = memref.cast " name " : " type         \
  " to " ANY " call @printMemrefI32(%u) : (" ANY ") -> () "
#define PRINTERS "llvm.func @printI64(i64) llvm.func @printNewline()" IN_MAIN
#define PRINT_LOWERED(value)                                                                       \
  PRINTERS "llvm.call @printI64(%i64_" value ") : (i64) -> () llvm.call @printNewline() : () -> "  \
           "() "

TEST(prints) {
  static const RunRow runs[] = {
      {"-56; 1.5; 2; 18446744073709551615",
       PRINT("i8", "200") PRINT("f16", "1.5") PRINT("f64", "2.0") PRINT("index", "-1") "return"},
      {"( ( 200, 1 ), ( 2, 3 ) )",
       "%v = arith.constant dense<[[200, 1], [2, 3]]> : vector<2x2xui8> "
       "vector.print %v : vector<2x2xui8> return"},
  };
  CHECK_RUNS(runs);
  static const JudgeRow pairs[] = {
      {"ok", "", PRINT("i8", "-7") "return", PRINT_LOWERED("-7") "return"},
      {"miscompile", "", PRINT("i8", "-7") "return", PRINT_LOWERED("249") "return"},
      // A print leaves its buffer alone, and sees every element.
      {"ok", "", PRINT_MEMREF("%grid", GRID) LOAD_GRID("%grid"),
       PRINT_MEMREF("%grid", GRID) "return %i32_6 : i32"},
      {"miscompile", "", PRINT_MEMREF("%grid", GRID) "return", PRINT_MEMREF("%row", ROW) "return"},
  };
  CHECK_JUDGEMENTS(pairs);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(casts), cmocka_unit_test(prints)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
