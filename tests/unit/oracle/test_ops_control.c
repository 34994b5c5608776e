// The func, cf, ub and scf dialects, against their .td files.
#include "tests/unit/oracle/snippet.h"

#define TRIPS(unsigned_word, type, from, to, step)                                                 \
  "%r = scf.for " unsigned_word " %i = %" type "_" from " to %" type "_" to " step %" type         \
  "_" step " iter_args(%n = %c0) -> index : " type                                                 \
  " { %m = arith.addi %n, %c1 : index scf.yield %m : index } return %r : index "
#define SWITCH(value)                                                                              \
  "cf.switch %i8_" value " : i8, [default: ^out(%c0 : index), 1: ^out(%c1 : index), -1: ^out(%c2 " \
  ": index)] ^out(%r: index): return %r : index "
#define INDEX_SWITCH(value)                                                                        \
  "%r = scf.index_switch %index_" value                                                            \
  " -> index case 2 { scf.yield %c20 : index } case -5 { scf.yield %c50 : index } default { "      \
  "scf.yield %c0 : index } return %r : index "
#define PARALLEL(body)                                                                             \
  "scf.parallel (%i) = (%c0) to (%c4) step (%c1) { " body " } %r = memref.load %row[%c3] : " ROW   \
  " return %r : i32 "

TEST(calls) {
  static const RunRow rows[] = {
      {"2; 1",
       "func.func @swap(%a: i8, %b: i8) -> (i8, i8) { return %b, %a : i8, i8 } " IN_MAIN
       " %r:2 = call @swap(%i8_1, %i8_2) : (i8, i8) -> (i8, i8) return %r#0, %r#1 : i8, i8"},
      // Each frame of a recursion has its own values and its own slots.
      {"10",
       "func.func @sum(%n: i32) -> i32 { %zero = arith.constant 0 : i32 %one = arith.constant 1 : "
       "i32 %m = memref.alloca() : memref<i32> memref.store %n, %m[] : memref<i32> %end = "
       "arith.cmpi eq, %n, %zero : i32 cf.cond_br %end, ^base, ^step ^base: return %zero : i32 "
       "^step: %less = arith.subi %n, %one : i32 %s = call @sum(%less) : (i32) -> i32 %own = "
       "memref.load %m[] : memref<i32> %t = arith.addi %s, %own : i32 return %t : i32 } " IN_MAIN
       " %r = call @sum(%i32_4) : (i32) -> i32 return %r : i32"},
      {"poison", "func.func @same(%a: i8) -> i8 { return %a : i8 } " IN_MAIN
                 " %r = call @same(%i8_poison) : (i8) -> i8 return %r : i8"},
      {"3", "func.func @same(%a: i8) -> i8 { return %a : i8 } " IN_MAIN
            " %f = func.constant @same : (i8) -> i8 %r = func.call_indirect %f(%i8_3) : (i8) -> i8 "
            "return %r : i8"},
      {"out-of-fuel|unsupported", "call @main() : () -> () return"},
  };
  CHECK_RUNS(rows);
}

TEST(branches) {
  static const RunRow rows[] = {
      {"1",
       "cf.cond_br %true, ^out(%c1 : index), ^out(%c2 : index) ^out(%r: index): return %r : index"},
      {"2", "cf.cond_br %false, ^out(%c1 : index), ^out(%c2 : index) ^out(%r: index): return %r : "
            "index"},
      // Block arguments are assigned all at once.
      {"2; 1", "cf.br ^loop(%c1, %c2, %true : index, index, i1) ^loop(%a: index, %b: index, "
               "%again: i1): cf.cond_br %again, ^loop(%b, %a, %false : index, index, i1), ^out "
               "^out: return %a, %b : index, index"},
      {"0", SWITCH("7")},
      {"1", SWITCH("1")},
      {"2", SWITCH("255")},
      {UB, SWITCH("poison")},
      {"0", "cf.switch %i128_18446744073709551617 : i128, [default: ^out(%c0 : index), 1: ^out(%c1 "
            ": index)] ^out(%r: index): return %r : index"},
      {UB, "cf.cond_br %i1_poison, ^out, ^out ^out: return"},
      {UB, "ub.unreachable"},
      {"1", "cf.cond_br %true, ^out, ^never ^never: ub.unreachable ^out: return %c1 : index"},
      {"1", "cf.assert %true, \"holds\" return %c1 : index"},
      {"out-of-fuel", "cf.br ^loop ^loop: cf.br ^loop"},
  };
  CHECK_RUNS(rows);
}

TEST(what_the_oracle_lacks_stops_only_runs_that_reach_it) {
  static const RunRow rows[] = {
      {"unsupported", "%t = tensor.empty() : tensor<2xi8> %r = tensor.extract %t[%c0] : "
                      "tensor<2xi8> return %r : i8"},
      {"unsupported", BINARY("arith.addi", "i129", "1", "1")},
      {"unsupported", BINARY("arith.addf", "f80", "1.0", "1.0")},
      {"1", "scf.if %false { %t = tensor.empty() : tensor<2xi8> } return %c1 : index"},
  };
  CHECK_RUNS(rows);
}

TEST(structured_branches) {
  static const RunRow rows[] = {
      {"1", "%r = scf.if %true -> index { scf.yield %c1 : index } else { scf.yield %c2 : index } "
            "return %r : index"},
      {"2", "%r = scf.if %false -> index { scf.yield %c1 : index } else { scf.yield %c2 : index } "
            "return %r : index"},
      {UB, "scf.if %i1_poison { } return"},
      {"20", INDEX_SWITCH("2")},
      {"50", INDEX_SWITCH("-5")},
      {"0", INDEX_SWITCH("3")},
      {UB, INDEX_SWITCH("poison")},
      {"2", "%r = scf.execute_region -> index { cf.cond_br %false, ^a, ^b ^a: scf.yield %c1 : "
            "index ^b: scf.yield %c2 : index } return %r : index"},
  };
  CHECK_RUNS(rows);
}

TEST(loops) {
  static const RunRow rows[] = {
      {"4", TRIPS("", "index", "0", "10", "3")},
      {"0", TRIPS("", "index", "5", "5", "1")},
      {"0", TRIPS("", "index", "5", "-5", "1")},
      {"4", TRIPS("", "i8", "-2", "2", "1")},
      {"0", TRIPS("unsigned", "i8", "-2", "2", "1")},
      {"4", TRIPS("unsigned", "i8", "126", "130", "1")},
      {"2", TRIPS("", "i128", "18446744073709551615", "18446744073709551617", "1")},
      {UB, TRIPS("", "index", "0", "poison", "1")},
      {UB, "%s = arith.subi %c1, %c1 : index scf.for %i = %c0 to %c4 step %s { } return"},
      {UB, "%s = arith.subi %c0, %c1 : index scf.for %i = %c0 to %c4 step %s { } return"},
      {"2; 1", "%r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %c1, %b = %c2) -> (index, "
               "index) { scf.yield %b, %a : index, index } return %r#0, %r#1 : index, index"},
      {"9", "%r = scf.for %i = %c0 to %c10 step %c3 iter_args(%a = %c0) -> index { scf.yield %i : "
            "index } return %r : index"},
      {"16; 32",
       "%r:2 = scf.while (%a = %c1) : (index) -> (index, index) { %go = arith.cmpi slt, %a, %c10 : "
       "index %d = arith.addi %a, %a : index scf.condition(%go) %a, %d : index, index } do { "
       "^body(%x: index, %y: index): scf.yield %y : index } return %r#0, %r#1 : index, index"},
      {UB, "scf.while : () -> () { scf.condition(%i1_poison) } do { scf.yield } return"},
  };
  CHECK_RUNS(rows);
}

TEST(parallel_loops) {
  static const RunRow rows[] = {
      {"9", PARALLEL("memref.store %i32_9, %row[%i] : " ROW)},
      {"6", PARALLEL("%v = memref.load %row[%i] : " ROW
                     " %d = arith.addi %v, %v : i32 memref.store %d, %row[%i] : " ROW)},
      {"7", PARALLEL("%v = memref.load %row[%c7] : " ROW " memref.store %v, %row[%i] : " ROW)},
      {"3", PARALLEL("%m = memref.alloca() : memref<index> memref.store %i, %m[] : memref<index>")},
      {"7", PARALLEL("%v = memref.atomic_rmw addi %i32_1, %row[%c3] : (i32, " ROW ") -> i32")},
      {UB, PARALLEL("%v = arith.index_cast %i : index to i32 memref.store %v, %row[%c0] : " ROW)},
      {UB, PARALLEL("%v = memref.load %row[%c0] : " ROW " memref.store %i32_9, %row[%i] : " ROW)},
      {UB, PARALLEL("%v = memref.load %row[%c3] : " ROW " memref.store %i32_9, %row[%i] : " ROW)},
      // The inner loop has one iteration, so the race is the outer loop's.
      {UB, PARALLEL("scf.parallel (%j) = (%c0) to (%c1) step (%c1) { %v = arith.index_cast %i : "
                    "index to i32 memref.store %v, %row[%j] : " ROW " }")},
      // A slot of one outer iteration is shared by the inner ones.
      {UB, PARALLEL("%m = memref.alloca() : memref<index> scf.parallel (%j) = (%c0) to (%c2) step "
                    "(%c1) { memref.store %j, %m[] : memref<index> }")},
      // One inner loop ends before the next begins.
      {"8",
       PARALLEL(
           "scf.parallel (%j) = (%c0) to (%c1) step (%c1) { memref.store %i32_9, %row[%i] : " ROW
           " } memref.store %i32_8, %row[%i] : " ROW)},
      {"112",
       "%r = scf.parallel (%i, %j) = (%c0, %c0) to (%c3, %c4) step (%c1, %c2) init (%c100) -> "
       "index { %s = arith.addi %i, %j : index scf.reduce(%s : index) { ^fold(%a: index, %b: "
       "index): %t = arith.addi %a, %b : index scf.reduce.return %t : index } } return %r : index"},
      {"100", "%r = scf.parallel (%i) = (%c3) to (%c3) step (%c1) init (%c100) -> index { "
              "scf.reduce(%i : index) { ^fold(%a: index, %b: index): %t = arith.addi %a, %b : "
              "index scf.reduce.return %t : index } } return %r : index"},
      {"9", "scf.forall (%i, %j) in (3, 4) { memref.store %i32_9, %grid[%i, %j] : " GRID
            " } %r = memref.load %grid[%c2, %c3] : " GRID " return %r : i32"},
      {UB, "scf.forall (%i) in (4) { %v = arith.index_cast %i : index to i32 memref.store %v, "
           "%row[%c0] : " ROW " } return"},
  };
  CHECK_RUNS(rows);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(calls),
      cmocka_unit_test(branches),
      cmocka_unit_test(what_the_oracle_lacks_stops_only_runs_that_reach_it),
      cmocka_unit_test(structured_branches),
      cmocka_unit_test(loops),
      cmocka_unit_test(parallel_loops),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
