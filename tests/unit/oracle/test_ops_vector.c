// The vector dialect, against VectorOps.td.
#include "tests/unit/oracle/snippet.h"

#define FOUR "vector<4xi32>"
#define SQUARE "vector<2x2xi32>"
#define WIDE "vector<2x3xi32>"
#define GIVEN_FOUR "%v = arith.constant dense<[10, 20, 30, 40]> : " FOUR
#define GIVEN_WIDE "%w = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : " WIDE
#define MASK(lanes) " %mask = arith.constant dense<[" lanes "]> : vector<4xi1> "
#define RETURN_ROW " %r = vector.load %row[%c0] : " ROW ", vector<8xi32> return %r : vector<8xi32>"
#define RETURN_GRID                                                                                \
  " %r = vector.load %grid[%c0, %c0] : " GRID ", vector<3x4xi32> return %r : vector<3x4xi32>"
#define READ_GRID(indices, attributes, type)                                                       \
  "%r = vector.transfer_read %grid[" indices "], %i32_-1 " attributes " : " GRID ", " type         \
  " return %r : " type " "
#define PERMUTED(results) "{permutation_map = affine_map<(i, j) -> (" results ")>}"
#define REDUCE(kind)                                                                               \
  GIVEN_FOUR " %r = vector.reduction <" kind ">, %v : " FOUR " into i32 return %r : i32 "

TEST(lanes) {
  static const RunRow rows[] = {
      {"30", GIVEN_FOUR " %r = vector.extract %v[2] : i32 from " FOUR " return %r : i32"},
      {"6", GIVEN_WIDE " %r = vector.extract %w[%c1, 2] : i32 from " WIDE " return %r : i32"},
      {"[4, 5, 6]", GIVEN_WIDE " %r = vector.extract %w[1] : vector<3xi32> from " WIDE
                               " return %r : vector<3xi32>"},
      {"poison", GIVEN_FOUR " %r = vector.extract %v[-1] : i32 from " FOUR " return %r : i32"},
      {"poison|source-ub",
       GIVEN_WIDE " %r = vector.extract %w[0, %c3] : i32 from " WIDE " return %r : i32"},
      {"[10, poison, 30, 40]",
       GIVEN_FOUR " %r = vector.insert %i32_poison, %v[%c1] : i32 into " FOUR " return %r : " FOUR},
      {"[1, 2, 3, 9, 9, 9]",
       GIVEN_WIDE " %n = vector.broadcast %i32_9 : i32 to vector<3xi32> %r = vector.insert %n, "
                  "%w[1] : vector<3xi32> into " WIDE " return %r : " WIDE},
      {"poison", GIVEN_FOUR " %n = vector.insert %i32_9, %v[-1] : i32 into " FOUR
                            " %r = vector.extract %n[0] : i32 from " FOUR " return %r : i32"},
      {"9; poison", "%p = ub.poison : " FOUR " %n = vector.insert %i32_9, %p[0] : i32 into " FOUR
                    " %a = vector.extract %n[0] : i32 from " FOUR
                    " %b = vector.extract %n[1] : i32 from " FOUR " return %a, %b : i32, i32"},
      {"10; 40",
       GIVEN_FOUR " %e:4 = vector.to_elements %v : " FOUR " return %e#0, %e#3 : i32, i32"},
      {"[0, 1, 2]", "%r = vector.step : vector<3xindex> return %r : vector<3xindex>"},
      {"5", "%z = vector.broadcast %i32_5 : i32 to vector<i32> %r = vector.extract %z[] : i32 from "
            "vector<i32> return %r : i32"},
      {"[1, 2, 1, 2]", "%a = vector.from_elements %i32_1, %i32_2 : vector<2xi32> %r = "
                       "vector.broadcast %a : vector<2xi32> to " SQUARE " return %r : " SQUARE},
      {"[1, 1, 2, 2]", "%a = vector.from_elements %i32_1, %i32_2 : vector<2x1xi32> %r = "
                       "vector.broadcast %a : vector<2x1xi32> to " SQUARE " return %r : " SQUARE},
      {"[40, 9, poison, 10]",
       GIVEN_FOUR " %n = vector.broadcast %i32_9 : i32 to vector<2xi32> %r = vector.shuffle %v, %n "
                  "[3, 5, -1, 0] : " FOUR ", vector<2xi32> return %r : " FOUR},
      {"[4, 5, 6, 1, 2, 3]",
       GIVEN_WIDE " %r = vector.shuffle %w, %w [1, 2] : " WIDE ", " WIDE " return %r : " WIDE},
      {"[1, 4, 2, 5, 3, 6]", GIVEN_WIDE " %r = vector.transpose %w, [1, 0] : " WIDE
                                        " to vector<3x2xi32> return %r : vector<3x2xi32>"},
      {"3", GIVEN_WIDE " %n = vector.shape_cast %w : " WIDE
                       " to vector<3x2xi32> %r = vector.extract %n[1, 0] : i32 from "
                       "vector<3x2xi32> return %r : i32"},
      {"[2, 3, 5, 6]",
       GIVEN_WIDE " %r = vector.extract_strided_slice %w {offsets = [0, 1], sizes = [2, 2], "
                  "strides = [1, 1]} : " WIDE " to " SQUARE " return %r : " SQUARE},
      {"[1, 2, 3, 4, 9, 9]", GIVEN_WIDE
       " %n = arith.constant dense<9> : vector<2xi32> %r = vector.insert_strided_slice %n, %w "
       "{offsets = [1, 1], strides = [1]} : vector<2xi32> into " WIDE " return %r : " WIDE},
      {"[2, 1]", "%a = arith.constant dense<258> : vector<1xi16> %r = vector.bitcast %a : "
                 "vector<1xi16> to vector<2xi8> return %r : vector<2xi8>"},
      {"[513, poison]",
       "%a = vector.from_elements %i8_1, %i8_2, %i8_3, %i8_poison : vector<4xi8> %r = "
       "vector.bitcast %a : vector<4xi8> to vector<2xi16> return %r : vector<2xi16>"},
      {"[5]", MASK("true, false, true, false") " %r = vector.bitcast %mask : vector<4xi1> to "
                                               "vector<1xi4> return %r : vector<1xi4>"},
      {"[6.0, 12.0]", "%a = arith.constant dense<[2.0, 3.0]> : vector<2xf32> %r = vector.fma %a, "
                      "%a, %a : vector<2xf32> return %r : vector<2xf32>"},
      {"100", REDUCE("add")},
      {"240000", REDUCE("mul")},
      {"10", REDUCE("minsi")},
      {"40", REDUCE("maxui")},
      {"40", REDUCE("xor")},
      {"105",
       GIVEN_FOUR " %r = vector.reduction <add>, %v, %i32_5 : " FOUR " into i32 return %r : i32"},
      {"[1, 1, 0, 0, 0, 0]",
       "%r = vector.constant_mask [1, 2] : vector<2x3xi1> return %r : vector<2x3xi1>"},
      {"[1, 0, 0, 1, 0, 0]",
       "%r = vector.create_mask %c9, %c1 : vector<2x3xi1> return %r : vector<2x3xi1>"},
      {"[0, 0]", "%r = vector.create_mask %c-1 : vector<2xi1> return %r : vector<2xi1>"},
      {"7; ( 10, 20, 30, 40 )",
       GIVEN_FOUR " vector.print %i32_7 : i32 vector.print %v : " FOUR " return"},
  };
  CHECK_RUNS(rows);
}

TEST(loads_and_stores) {
  static const RunRow rows[] = {
      {"[4, 5, 6, 7]", "%r = vector.load %row[%c4] : " ROW ", " FOUR " return %r : " FOUR},
      {"[6, 7, 10, 11]",
       "%r = vector.load %grid[%c1, %c2] : " GRID ", " SQUARE " return %r : " SQUARE},
      {"[0, 10, 20, 30, 40, 5, 6, 7]",
       GIVEN_FOUR " vector.store %v, %row[%c1] : " ROW ", " FOUR " " RETURN_ROW},
      {"[0, 1, 2, 3, 4, 1, 2, 3, 8, 4, 5, 6]",
       GIVEN_WIDE " vector.store %w, %grid[%c1, %c1] : " GRID ", " WIDE " " RETURN_GRID},
      {"[poison, 9]",
       "%m = memref.alloca() : " ROW " memref.store %i32_9, %m[%c1] : " ROW
       " %r = vector.load %m[%c0] : " ROW ", vector<2xi32> return %r : vector<2xi32>"},
      {"[10, 20, 30, 40]", GIVEN_FOUR
       " %m = memref.alloca() : memref<2x" FOUR "> vector.store %v, %m[%c1] : memref<2x" FOUR
       ">, " FOUR " %r = memref.load %m[%c1] : memref<2x" FOUR "> return %r : " FOUR},
      // Out of bounds, these ops are target-specific, so no run may rely on them.
      {UB, GIVEN_FOUR " vector.store %v, %row[%c5] : " ROW ", " FOUR " return"},
      {"source-ub|poison|undef|unspecified",
       "%v = vector.load %grid[%c0, %c1] : " GRID ", " FOUR
       " %r = vector.extract %v[3] : i32 from " FOUR " return %r : i32"},
      {UB, "%m = memref.alloca() {alignment = 16} : " ROW
           " %r = vector.load %m[%c1] {alignment = 16} : " ROW ", " FOUR " return"},
  };
  CHECK_RUNS(rows);
}

TEST(masked_accesses) {
  static const RunRow rows[] = {
      {"[6, 7, 30, 40]", GIVEN_FOUR
       " " MASK("true, true, false, false") " %r = vector.maskedload %row[%c6], %mask, %v : " ROW
                                            ", vector<4xi1>, " FOUR " into " FOUR
                                            " return %r : " FOUR},
      {UB, GIVEN_FOUR
       " " MASK("true, true, true, false") " %r = vector.maskedload %row[%c6], %mask, %v : " ROW
                                           ", vector<4xi1>, " FOUR " into " FOUR " return"},
      {"[0, 1, 2, 3, 4, 10, 6, 30]", GIVEN_FOUR
       " " MASK("true, false, true, false") " vector.maskedstore %row[%c5], %mask, %v : " ROW
                                            ", vector<4xi1>, " FOUR " " RETURN_ROW},
      {UB, GIVEN_FOUR
       " " MASK("false, false, false, true") " vector.maskedstore %row[%c5], %mask, %v : " ROW
                                             ", vector<4xi1>, " FOUR " return"},
      {"[4, 20, 1, 7]", GIVEN_FOUR
       " " MASK("true, false, true, true") " %i = arith.constant dense<[3, 99, 0, 6]> : " FOUR
                                           " %r = vector.gather %row[%c1][%i], %mask, %v : " ROW
                                           ", " FOUR ", vector<4xi1>, " FOUR " into " FOUR
                                           " return %r : " FOUR},
      {"[0, 30, 2, 3, 10, 5, 6, 40]", GIVEN_FOUR
       " " MASK("true, false, true, true") " %i = arith.constant dense<[3, 99, 0, 6]> : " FOUR
                                           " vector.scatter %row[%c1][%i], %mask, %v : " ROW
                                           ", " FOUR ", vector<4xi1>, " FOUR " " RETURN_ROW},
      {"[10, 6, 30, 7]", GIVEN_FOUR
       " " MASK("false, true, false, true") " %r = vector.expandload %row[%c6], %mask, %v : " ROW
                                            ", vector<4xi1>, " FOUR " into " FOUR
                                            " return %r : " FOUR},
      {"[0, 1, 2, 3, 4, 5, 20, 40]", GIVEN_FOUR
       " " MASK("false, true, false, true") " vector.compressstore %row[%c6], %mask, %v : " ROW
                                            ", vector<4xi1>, " FOUR " " RETURN_ROW},
  };
  CHECK_RUNS(rows);
}

TEST(transfers) {
  static const RunRow rows[] = {
      {"[4, 5, 6, 7]", READ_GRID("%c1, %c0", "{in_bounds = [true]}", FOUR)},
      {"[6, 7, -1, -1]", READ_GRID("%c1, %c2", "", FOUR)},
      {"[-1, -1, -1, -1]", READ_GRID("%c1, %c9", "", FOUR)},
      {"[11, -1, -1, -1]", READ_GRID("%c2, %c3", "", SQUARE)},
      {UB, READ_GRID("%c1, %c2", "{in_bounds = [true]}", FOUR)},
      {UB, READ_GRID("%c3, %c0", "", FOUR)},
      {"[1, 5, 9, -1]", READ_GRID("%c0, %c1", PERMUTED("i"), FOUR)},
      {"[0, 4, 8, 1, 5, 9]", READ_GRID("%c0, %c0", PERMUTED("j, i"), WIDE)},
      {"[4, 4, 4, 8, 8, 8]",
       READ_GRID("%c1, %c0",
                 "{in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (i, 0)>}",
                 WIDE)},
      {"[4, -1, 6, -1]",
       MASK("true, false, true, false") " " READ_GRID("%c1, %c0", ", %mask", FOUR)},
      // The mask has the memory's order of dimensions, not the vector's.
      {"[0, 4, 8, -1, -1, 9]",
       "%mask = arith.constant dense<[[true, false], [true, false], [true, true]]> : "
       "vector<3x2xi1> " READ_GRID("%c0, %c0", ", %mask " PERMUTED("j, i"), WIDE)},
      // Padding begins where the view ends, though the allocation goes on.
      {"[1, 3, -1, -1]",
       "%m = memref.subview %row[1] [2] [2] : " ROW
       " to memref<2xi32, strided<[2], offset: 1>> %r = vector.transfer_read %m[%c0], %i32_-1 : "
       "memref<2xi32, strided<[2], offset: 1>>, " FOUR " return %r : " FOUR},
      {"[7, poison]", "%r = vector.transfer_read %row[%c7], %i32_poison : " ROW
                      ", vector<2xi32> return %r : vector<2xi32>"},
      {"[0, 1, 2, 3, 4, 5, 10, 20]",
       GIVEN_FOUR " vector.transfer_write %v, %row[%c6] : " FOUR ", " ROW " " RETURN_ROW},
      {"[0, 1, 10, 20, 4, 5, 6, 7, 8, 9, 10, 11]",
       GIVEN_FOUR " vector.transfer_write %v, %grid[%c0, %c2] : " FOUR ", " GRID " " RETURN_GRID},
      {"[1, 4, 2, 3, 2, 5, 6, 7, 3, 6, 10, 11]", GIVEN_WIDE
       " vector.transfer_write %w, %grid[%c0, %c0] " PERMUTED("j, i") " : " WIDE ", " GRID
                                                                      " " RETURN_GRID},
      {"[0, 20, 2, 40, 4, 5, 6, 7]", GIVEN_FOUR
       " " MASK("false, true, false, true") " vector.transfer_write %v, %row[%c0], %mask : " FOUR
                                            ", " ROW " " RETURN_ROW},
      {UB, GIVEN_FOUR " vector.transfer_write %v, %row[%c6] {in_bounds = [true]} : " FOUR ", " ROW
                      " return"},
  };
  CHECK_RUNS(rows);
}

#define UNDER_MASK(op, result) "%r = vector.mask %mask { " op " } : vector<4xi1> -> " result
#define GIVEN_PAIR " %p = arith.constant dense<[1, -1]> : vector<2xi32> "
#define SCAN(inclusive)                                                                            \
  GIVEN_WIDE GIVEN_PAIR "%r:2 = vector.scan <add>, %w, %p {inclusive = " inclusive                 \
                        ", reduction_dim = 1} : " WIDE ", vector<2xi32> return %r#0, %r#1 : " WIDE \
                        ", vector<2xi32>"
#define ROWS_TIMES_VECTOR                                                                          \
  "vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, "    \
  "affine_map<(i, k) -> (i)>], iterator_types = [\"parallel\", \"reduction\"]} %w, %x, %p : " WIDE \
  ", vector<3xi32> into vector<2xi32>"
#define GIVEN_FACTORS                                                                              \
  GIVEN_WIDE GIVEN_PAIR "%x = arith.constant dense<[1, 10, 100]> : vector<3xi32> "

TEST(products_and_masks) {
  static const RunRow rows[] = {
      {"[1, 3, 6, 4, 9, 15]; [6, 15]", SCAN("true")},
      {"[1, 2, 4, -1, 3, 8]; [4, 8]", SCAN("false")},
      {"[322, 653]", GIVEN_FACTORS "%r = " ROWS_TIMES_VECTOR RETURN_R("vector<2xi32>")},
      {"[22, -1]", GIVEN_FACTORS "%mask = vector.constant_mask [1, 2] : vector<2x3xi1> %r = "
                                 "vector.mask %mask { " ROWS_TIMES_VECTOR
                                 " } : vector<2x3xi1> -> vector<2xi32>" RETURN_R("vector<2xi32>")},
      {"[2, 12, 103, 3, -5, -94]", GIVEN_FACTORS
       "%r = vector.outerproduct %p, %x, %w : vector<2xi32>, vector<3xi32>" RETURN_R(WIDE)},
      {"20", GIVEN_FOUR MASK("0, 1, 1, 0") UNDER_MASK(
                 "vector.reduction <minsi>, %v : " FOUR " into i32", "i32") RETURN_R("i32")},
      {"[6, -1, -1, -1]",
       MASK("1, 0, 0, 0") UNDER_MASK("vector.transfer_read %row[%c6], %i32_-1 {in_bounds = [true]} "
                                     ": " ROW ", " FOUR,
                                     FOUR) RETURN_R(FOUR)},
  };
  CHECK_RUNS(rows);
}

#define SCALED "vector<[2]xi32>"

TEST(scalable_vectors) {
  static const RunRow rows[] = {
      {"2", "%r = vector.vscale" RETURN_R("index")},
      {"[7, 7, 7, 7]", "%r = arith.constant dense<7> : " SCALED RETURN_R(SCALED)},
      {"[1, 1, 1, 1]", "%r = vector.constant_mask [2] : vector<[2]xi1>" RETURN_R("vector<[2]xi1>")},
      {"[4, 5, 1, -1]", GIVEN_PAIR
       "%v = vector.load %row[%c4] : " ROW ", " SCALED
       " %r = vector.scalable.insert %p, %v[2] : vector<2xi32> into " SCALED RETURN_R(SCALED)},
      {UB, "%r = vector.load %row[%c5] : " ROW ", " SCALED RETURN_R(SCALED)},
      {"unsupported", "%v = arith.constant dense<7> : " SCALED
                      " %r = vector.scalable.extract %v[4] : " FOUR " from " SCALED RETURN_R(FOUR)},
  };
  CHECK_RUNS(rows);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(lanes),
      cmocka_unit_test(loads_and_stores),
      cmocka_unit_test(masked_accesses),
      cmocka_unit_test(transfers),
      cmocka_unit_test(products_and_masks),
      cmocka_unit_test(scalable_vectors),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
