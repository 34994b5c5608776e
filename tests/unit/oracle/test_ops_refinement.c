// When one function may replace another.
#include "tests/unit/oracle/snippet.h"

#define CELL "memref<i32>"
#define SET(cell, value) " memref.store %i32_" value ", " cell "[] : " CELL " "
#define GET(cell) " %r = memref.load " cell "[] : " CELL " "
#define SLOT " %s = memref.alloca() : " CELL " "
#define TWO_CELLS "%p: " CELL ", %q: " CELL
#define EXTERNALS                                                                                  \
  "func.func private @tell(i32) func.func private @ask() -> i32 func.func private @take(" CELL     \
  ") func.func private @tick() " IN_MAIN
#define TELL(value) " call @tell(%i32_" value ") : (i32) -> () "
#define TAKE(cell) " call @take(" cell ") : (" CELL ") -> () "
#define TICK " call @tick() : () -> () "
#define ASK(name) " " name " = call @ask() : () -> i32 "
#define GLOBAL                                                                                     \
  "memref.global @g : " CELL " = dense<0> func.func private @tick() " IN_MAIN                      \
  " %g = memref.get_global @g : " CELL
#define FOREVER "cf.br ^loop ^loop: cf.br ^loop"

TEST(results) {
  static const JudgeRow rows[] = {
      {"ok", "%a: i32", "%r = arith.addi %a, %a : i32 return %r : i32",
       "%r = arith.shli %a, %i32_1 : i32 return %r : i32"},
      {"miscompile", "", "return %i32_1, %i32_2 : i32, i32", "return %i32_1, %i32_3 : i32, i32"},
      {"miscompile", "", "return %i128_0 : i128", "return %i128_18446744073709551616 : i128"},
      // Only a boundary input tells these apart.
      {"miscompile", "%a: i64", "%r = arith.cmpi eq, %a, %i64_0 : i64 return %r : i1",
       "return %false : i1"},
      {"ok", "%a: i32",
       "%n = arith.addi %a, %i32_1 overflow<nsw> : i32 %r = arith.cmpi sgt, %n, %a : i32 return %r "
       ": i1",
       "return %true : i1"},
  };
  CHECK_JUDGEMENTS(rows);
}

#define SQUARE "memref<2x2xi32>"
#define FLAT_LOAD                                                                                  \
  "%f = memref.collapse_shape %m [[0, 1]] : " SQUARE                                               \
  " into memref<4xi32> %r = vector.load %f[%c1] : memref<4xi32>, vector<2xi32> return %r : "       \
  "vector<2xi32>"
#define SQUARE_LOAD(indices)                                                                       \
  "%r = vector.load %m[" indices "] : " SQUARE ", vector<2xi32> return %r : vector<2xi32>"
#define CUBE "memref<2x1x2xi32>"
#define COLUMN(place, type)                                                                        \
  " %r = vector.load " place " : " type ", vector<2x1xi32> return %r : vector<2x1xi32>"

TEST(only_the_output_may_read_on_into_the_next_row) {
  static const JudgeRow rows[] = {
      {"ok", "%m: " SQUARE, FLAT_LOAD, SQUARE_LOAD("%c0, %c1")},
      {"miscompile", "%m: " SQUARE, FLAT_LOAD, SQUARE_LOAD("%c1, %c0")},
      {"miscompile", "%m: " SQUARE, FLAT_LOAD, SQUARE_LOAD("%c1, %c1")},
      {"source-ub", "%m: " SQUARE, SQUARE_LOAD("%c0, %c1"), FLAT_LOAD},
      {"ok", "%m: " CUBE,
       "%f = memref.collapse_shape %m [[0, 1], [2]] : " CUBE
       " into " SQUARE COLUMN("%f[%c0, %c0]", SQUARE),
       COLUMN("%m[%c0, %c0, %c0]", CUBE)},
  };
  CHECK_JUDGEMENTS(rows);
}

TEST(poison) {
  static const JudgeRow rows[] = {
      {"ok", "", "return %i32_poison : i32", "return %i32_7 : i32"},
      {"ok", "", "return %i32_poison : i32", "return %i32_poison : i32"},
      {"miscompile", "", "return %i32_7 : i32", "return %i32_poison : i32"},
      {"ok", "", SLOT GET("%s") "return %r : i32", "return %i32_0 : i32"},
      {"miscompile", "", "return %i32_0 : i32", SLOT GET("%s") "return %r : i32"},
      {"ok", "",
       "%r = vector.from_elements %i8_1, %i8_poison : vector<2xi8> return %r : vector<2xi8>",
       "%r = arith.constant dense<1> : vector<2xi8> return %r : vector<2xi8>"},
      {"miscompile", "",
       "%r = vector.from_elements %i8_1, %i8_poison : vector<2xi8> return %r : vector<2xi8>",
       "%r = arith.constant dense<2> : vector<2xi8> return %r : vector<2xi8>"},
      {"ok", "%p: " CELL, SET("%p", "poison") "return", "return"},
      {"miscompile", "%p: " CELL, "return", SET("%p", "poison") "return"},
      {"ok", "", EXTERNALS TELL("poison") "return", EXTERNALS TELL("3") "return"},
      {"miscompile", "", EXTERNALS TELL("3") "return", EXTERNALS TELL("poison") "return"},
      // What an external function answers must not depend on how poison was refined.
      {"ok", "", EXTERNALS TELL("poison") ASK("%r") "return %r : i32",
       EXTERNALS TELL("3") ASK("%r") "return %r : i32"},
      {"ok", "", EXTERNALS SLOT TAKE("%s") GET("%s") "return %r : i32",
       EXTERNALS SLOT SET("%s", "3") TAKE("%s") GET("%s") "return %r : i32"},
  };
  CHECK_JUDGEMENTS(rows);
}

TEST(floats) {
  static const JudgeRow rows[] = {
      {"miscompile", "", "return %f32_0.0 : f32", "return %f32_-0.0 : f32"},
      {"ok", "", "return %f32_nan : f32", "return %f32_nan : f32"},
      {"miscompile", "", "return %f32_0x7FA00001 : f32", "return %f32_0x7FE00001 : f32"},
      {"ok", "", "%r = arith.divf %f32_0.0, %f32_0.0 : f32 return %r : f32",
       "return %f32_0x7FC00000 : f32"},
      {"ok", "", "%r = arith.divf %f32_0.0, %f32_0.0 : f32 return %r : f32",
       "return %f32_0xFFC00000 : f32"},
      {"miscompile", "", "%r = arith.divf %f32_0.0, %f32_0.0 : f32 return %r : f32",
       "return %f32_1.0 : f32"},
      {"ok", "%p: memref<f32>",
       "%r = arith.divf %f32_0.0, %f32_0.0 : f32 memref.store %r, %p[] : memref<f32> return",
       "memref.store %f32_0xFFC00000, %p[] : memref<f32> return"},
      // Neither zero is promised here.
      {"ok|unsupported", "", "%r = arith.maxnumf %f32_0.0, %f32_-0.0 : f32 return %r : f32",
       "return %f32_0.0 : f32"},
      {"ok|unsupported", "", "%r = arith.maxnumf %f32_0.0, %f32_-0.0 : f32 return %r : f32",
       "return %f32_-0.0 : f32"},
      {"ok|unsupported", "",
       "%r = arith.addf %f32_-0.0, %f32_0.0 fastmath<nsz> : f32 return %r : f32",
       "return %f32_-0.0 : f32"},
  };
  CHECK_JUDGEMENTS(rows);
}

TEST(undefined_behaviour_and_termination) {
  static const JudgeRow rows[] = {
      {"source-ub", "", "%r = arith.divui %i32_1, %i32_0 : i32 return %r : i32",
       "return %i32_7 : i32"},
      {"miscompile", "", "return", "%r = arith.divui %i32_1, %i32_0 : i32 return"},
      {"miscompile", "%a: i32", "return", "%r = arith.divui %i32_1, %a : i32 return"},
      {"ok", "%a: i32", "%r = arith.divui %a, %a : i32 return %r : i32", "return %i32_1 : i32"},
      // UB excuses what came before it too, but a call just before `unreachable` does not return.
      {"source-ub", "", EXTERNALS TELL("1") "%r = arith.divui %i32_1, %i32_0 : i32 return",
       EXTERNALS TELL("2") "return"},
      {"miscompile", "", EXTERNALS TELL("1") "ub.unreachable", EXTERNALS TELL("2") "return"},
      {"miscompile", "", "return", FOREVER},
      {"out-of-fuel", "", FOREVER, "return"},
      {"ok", "", "return", "scf.for %i = %c0 to %c50 step %c1 { } return"},
      {"unsupported", "", "return", "%t = tensor.empty() : tensor<2xi8> return"},
      {"ok", "",
       SLOT " %r = memref.extract_aligned_pointer_as_index %s : " CELL
            " -> index return %r : index",
       "%t = memref.alloca() : " ROW SLOT " %r = memref.extract_aligned_pointer_as_index %s : " CELL
       " -> index return %r : index"},
      {"unsupported", "",
       SLOT " %a = memref.extract_aligned_pointer_as_index %s : " CELL
            " -> index %low = arith.cmpi ult, %a, %c4096 : index scf.if %low { } return",
       "return"},
  };
  CHECK_JUDGEMENTS(rows);
}

TEST(observed_memory) {
  static const JudgeRow rows[] = {
      {"miscompile", "%p: " CELL, SET("%p", "77") "return", "return"},
      {"ok", "%p: " CELL, SET("%p", "1") SET("%p", "2") "return", SET("%p", "2") "return"},
      {"ok", "%p: " CELL, GET("%p") " memref.store %r, %p[] : " CELL " return", "return"},
      {"ok", "", SLOT SET("%s", "1") "return", "return"},
      {"ok", "", "%h = memref.alloc() : " CELL SET("%h", "1") "return", "return"},
      {"miscompile", "", GLOBAL SET("%g", "77") "return", GLOBAL " return"},
      {"miscompile", "", "%h = memref.alloc() : " CELL SET("%h", "1") "return %h : " CELL,
       "%h = memref.alloc() : " CELL " return %h : " CELL},
      {"miscompile", "", "%h = memref.alloc() : " CELL SET("%h", "1") "return %h : " CELL,
       SLOT SET("%s", "1") "return %s : " CELL},
      {"ok", "",
       "%other = memref.alloc() : " ROW
       " %h = memref.alloc() : " CELL SET("%h", "1") "return %h : " CELL,
       "%h = memref.alloc() : " CELL SET("%h", "1") "return %h : " CELL},
      {"miscompile", "%p: memref<" CELL ">",
       "%h = memref.alloc() : " CELL SET("%h", "1") "memref.store %h, %p[] : memref<" CELL
                                                    "> return",
       "%h = memref.alloc() : " CELL SET("%h", "2") "memref.store %h, %p[] : memref<" CELL
                                                    "> return"},
      {"miscompile", "%p: memref<?xi32>", "memref.store %i32_77, %p[%c1] : memref<?xi32> return",
       "memref.store %i32_77, %p[%c0] : memref<?xi32> return"},
      {"ok", "",
       SLOT SET("%s", "1") "%r = memref.atomic_rmw addi %i32_1, %s[] : (i32, " CELL
                           ") -> i32 return %r : i32",
       "return %i32_1 : i32"},
  };
  CHECK_JUDGEMENTS(rows);
}

TEST(external_calls) {
  static const JudgeRow rows[] = {
      {"miscompile", "", EXTERNALS TELL("1") TELL("2") "return",
       EXTERNALS TELL("2") TELL("1") "return"},
      {"miscompile", "", EXTERNALS TICK " return", EXTERNALS " return"},
      {"miscompile", "", EXTERNALS TICK " return", EXTERNALS TICK TICK " return"},
      {"miscompile", "", EXTERNALS ASK("%a") ASK("%b") "return %b : i32",
       EXTERNALS ASK("%a") ASK("%b") "return %a : i32"},
      {"miscompile", "", "vector.print %i32_1 : i32 return", "vector.print %i32_2 : i32 return"},
      // The callee reads what escaped to it, and may write it, then or at any later call.
      {"miscompile", "", EXTERNALS SLOT SET("%s", "1") TAKE("%s") "return",
       EXTERNALS SLOT SET("%s", "2") TAKE("%s") "return"},
      {"miscompile", "%a: i32",
       EXTERNALS SLOT SET("%s", "1") TAKE("%s") GET("%s") "return %r : i32",
       EXTERNALS SLOT SET("%s", "1") TAKE("%s") "return %i32_1 : i32"},
      {"miscompile", "%a: i32", EXTERNALS SLOT TAKE("%s") SET("%s", "77") TICK " return",
       EXTERNALS SLOT TAKE("%s") TICK " return"},
      {"ok", "", EXTERNALS SLOT SET("%s", "1") TICK GET("%s") "return %r : i32",
       EXTERNALS TICK " return %i32_1 : i32"},
      // A slot dies with its function, so the last store is dead although the slot escaped.
      {"ok", "", EXTERNALS SLOT TAKE("%s") SET("%s", "1") "return",
       EXTERNALS SLOT TAKE("%s") "return"},
      // What it writes must not depend on how many allocations came before.
      {"ok", "",
       EXTERNALS " %t = memref.alloca() : " ROW SLOT TAKE("%s") GET("%s") "return %r : i32",
       EXTERNALS SLOT TAKE("%s") GET("%s") "return %r : i32"},
      {"miscompile", "", GLOBAL SET("%g", "1") TICK SET("%g", "2") "return",
       GLOBAL TICK SET("%g", "2") "return"},
  };
  CHECK_JUDGEMENTS(rows);
}

#define STORE_BOTH SET("%p", "1") SET("%q", "2")

TEST(arguments_may_alias) {
  static const JudgeRow rows[] = {
      {"miscompile", TWO_CELLS, STORE_BOTH GET("%p") "return %r : i32",
       STORE_BOTH " return %i32_1 : i32"},
      {"ok", TWO_CELLS, STORE_BOTH GET("%q") "return %r : i32", STORE_BOTH " return %i32_2 : i32"},
      {"miscompile", TWO_CELLS, STORE_BOTH " return", SET("%q", "2") SET("%p", "1") "return"},
      {"ok", "%a: " CELL ", %b: " CELL,
       "%p, %q = memref.distinct_objects %a, %b : " CELL
       ", " CELL STORE_BOTH GET("%p") "return %r : i32",
       "%p, %q = memref.distinct_objects %a, %b : " CELL ", " CELL STORE_BOTH
       " return %i32_1 : i32"},
  };
  CHECK_JUDGEMENTS(rows);
}

TEST(arguments_can_be_declared_distinct) {
  static const JudgeRow rows[] = {
      {"ok", TWO_CELLS, STORE_BOTH GET("%p") "return %r : i32", STORE_BOTH " return %i32_1 : i32"},
      {"miscompile", TWO_CELLS, STORE_BOTH GET("%p") "return %r : i32",
       STORE_BOTH " return %i32_2 : i32"},
  };
  snippet_check_judgements(rows, COUNT_OF(rows), (OracleOptions){.distinct_arguments = true});
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(results),
      cmocka_unit_test(only_the_output_may_read_on_into_the_next_row),
      cmocka_unit_test(poison),
      cmocka_unit_test(floats),
      cmocka_unit_test(undefined_behaviour_and_termination),
      cmocka_unit_test(observed_memory),
      cmocka_unit_test(external_calls),
      cmocka_unit_test(arguments_may_alias),
      cmocka_unit_test(arguments_can_be_declared_distinct),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
