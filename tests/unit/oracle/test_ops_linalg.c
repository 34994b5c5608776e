#include "tests/unit/oracle/snippet.h"

#define THREE "memref<3xi32>"
#define FRESH "%out = memref.alloca() : " THREE
#define LOAD(index) "%r = memref.load %out[" index "] : " THREE RETURN_R("i32")
#define ROW_SUMS(kind)                                                                             \
  "linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], "    \
  "iterator_types = [\"parallel\", \"" kind "\"]} ins(%grid : " GRID ") outs(%out : " THREE ") {"  \
  "^body(%a: i32, %b: i32): %t = arith.addi %a, %b : i32 linalg.yield %t : i32 }"
#define FILL(value) "linalg.fill ins(" value " : i32) outs(%out : " THREE ")"
#define COPY(size)                                                                                 \
  "%out = memref.alloca(" size ") : memref<?xi32> "                                                \
  "linalg.copy ins(%row : " ROW ") outs(%out : memref<?xi32>)"                                     \
  "%r = memref.load %out[%c5] : memref<?xi32>" RETURN_R("i32")

static void structured_ops(void **state) {
  (void)state;
  static const RunRow rows[] = {
      {"7", FRESH FILL("%i32_7") LOAD("%c2")},
      {"poison", FRESH FILL("%i32_poison") LOAD("%c2")},
      {"22", FRESH FILL("%i32_0") ROW_SUMS("reduction") LOAD("%c1")},
      {"poison", FRESH ROW_SUMS("reduction") LOAD("%c1")},
      {UB, FRESH FILL("%i32_0") ROW_SUMS("parallel") LOAD("%c1")},
      {"5", COPY("%c8")},
      {UB, COPY("%c9")},
      {"2",
       FRESH "linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = "
             "[\"parallel\"]} outs(%out : " THREE ") { ^body(%a: i32): %i = linalg.index 0 : index "
             "%t = arith.index_cast %i : index to i32 linalg.yield %t : i32 }" LOAD("%c2")},
      {"44", FRESH FILL("%i32_0") "%v = memref.alloca() : memref<4xi32> "
                                  "linalg.fill ins(%i32_2 : i32) outs(%v : memref<4xi32>)"
                                  "linalg.matvec ins(%grid, %v : " GRID
                                  ", memref<4xi32>) outs(%out : " THREE ")" LOAD("%c1")},
      {"unsupported", "%t = tensor.empty() : tensor<3xi32> "
                      "%u = linalg.fill ins(%i32_1 : i32) outs(%t : tensor<3xi32>) -> "
                      "tensor<3xi32> return %c0 : index"},
  };
  CHECK_RUNS(rows);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(structured_ops)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
