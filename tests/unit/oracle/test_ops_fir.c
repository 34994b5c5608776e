#include "support/ir.h"
#include "tests/unit/oracle/snippet.h"

#define REF "!fir.ref<i32>"
#define VECTOR "!fir.array<4xi32>"
#define MATRIX "!fir.array<2x3xi32>"
#define OPEN "!fir.array<?xi32>"
#define BOX "!fir.box<" OPEN ">"
#define PAIR "!fir.type<pair{a:i8,b:i32}>"
#define CONVERT(value, from, to) " fir.convert " value " : (" from ") -> " to " "
#define LOAD_P "%r = fir.load %p : " REF RETURN_R("i32")
// %v and %m hold 10, 11, and so on; %s is the shape of %v.
#define GLOBALS                                                                                    \
  "fir.global @v(dense<[10, 11, 12, 13]> : tensor<4xi32>) : " VECTOR                               \
  " fir.global @m(dense<[[10, 11], [12, 13], [14, 15]]> : tensor<3x2xi32>) constant : " MATRIX " "
#define ADDRESSES                                                                                  \
  "%v = fir.address_of(@v) : !fir.ref<" VECTOR "> %m = fir.address_of(@m) : !fir.ref<" MATRIX ">"  \
  "%s = fir.shape %c4 : (index) -> !fir.shape<1> "
#define ARRAYS GLOBALS IN_MAIN ADDRESSES
#define SLICE(triple) "%t = fir.slice " triple " : (index, index, index) -> !fir.slice<1> "
#define SECTION(triple)                                                                            \
  SLICE(triple)                                                                                    \
  "%b = fir.embox %v(%s) [%t] : (!fir.ref<" VECTOR ">, !fir.shape<1>, !fir.slice<1>) -> " BOX
#define DIMS(box, dimension)                                                                       \
  "%d:3 = fir.box_dims " box ", " dimension " : (" BOX ", index) -> (index, index, index) "        \
  "return %d#0, %d#1, %d#2 : index, index, index"
#define ELEMENT(index)                                                                             \
  "%p = fir.array_coor %v(%s) " index " : (!fir.ref<" VECTOR ">, !fir.shape<1>, index) -> " REF

static void require_flang(void) {
  if (!ir_has_fir())
    skip();
}

static void memory(void **state) {
  (void)state;
  static const RunRow rows[] = {
      {"undef", "%p = fir.alloca i32 " LOAD_P},
      {"7", "%q = fir.alloca i32 %p = fir.declare %q {uniq_name = \"x\"} : (" REF ") -> " REF
            "fir.store %i32_7 to %q : " REF LOAD_P},
      {"poison", "%p = fir.alloca i32 fir.store %i32_poison to %p : " REF LOAD_P},
      // Bytes are enough, whatever their alignment.
      {"7", "%q = fir.alloca !fir.array<4xi8> %p =" CONVERT(
                "%q", "!fir.ref<!fir.array<4xi8>>", REF) "fir.store %i32_7 to %p : " REF LOAD_P},
      {UB, "%q = fir.alloca i16 %p =" CONVERT("%q", "!fir.ref<i16>", REF) LOAD_P},
      {UB, "%p = fir.zero_bits " REF LOAD_P},
      {UB, "%p = fir.undefined " REF LOAD_P},
      {UB, "%p = fir.alloca " OPEN ", %c-1 return %c0 : index"},
      {UB, "%p = fir.alloca " OPEN ", %index_poison return %c0 : index"},
      {UB, "%p = fir.allocmem i32 fir.freemem %p : !fir.heap<i32>"
           "%r = fir.load %p : !fir.heap<i32>" RETURN_R("i32")},
      {UB, "%p = fir.allocmem i32 fir.freemem %p : !fir.heap<i32> fir.freemem %p : !fir.heap<i32>"
           "return %c0 : index"},
      {"0", "%p = fir.zero_bits !fir.heap<i32> fir.freemem %p : !fir.heap<i32> return %c0 : index"},
      {"unsupported",
       "%m = fir.alloca !fir.type<t{a:i32}> %p = \"fir.coordinate_of\"(%m) <{baseType = "
       "!fir.ref<!fir.type<t{a:i32}>>}> : (!fir.ref<!fir.type<t{a:i32}>>) -> !fir.ref<i32> return"},
      {UB, ARRAYS "%p = fir.coordinate_of %m, %c0, %c0 : (!fir.ref<" MATRIX
                  ">, index, index) -> " REF "fir.store %i32_1 to %p : " REF LOAD_P},
      {"13", ARRAYS "%q = fir.alloca " VECTOR " fir.copy %v to %q no_overlap : !fir.ref<" VECTOR
                    ">, !fir.ref<" VECTOR "> %p = fir.coordinate_of %q, %c3 : (!fir.ref<" VECTOR
                    ">, index) -> " REF LOAD_P},
      {"0", "fir.global @big : !fir.array<3000000xi32> { %z = fir.zero_bits !fir.array<3000000xi32>"
            "fir.has_value %z : !fir.array<3000000xi32> }" IN_MAIN
            "%q = fir.address_of(@big) : !fir.ref<!fir.array<3000000xi32>>"
            "%p =" CONVERT("%q", "!fir.ref<!fir.array<3000000xi32>>", REF) LOAD_P},
  };
  require_flang();
  CHECK_RUNS(rows);
}

static void addresses(void **state) {
  (void)state;
  static const RunRow rows[] = {
      {"10", ARRAYS ELEMENT("%c1") LOAD_P},
      {UB, ARRAYS ELEMENT("%c0") LOAD_P},
      {UB, ARRAYS ELEMENT("%c5") LOAD_P},
      {UB, ARRAYS ELEMENT("%index_poison") LOAD_P},
      {"0", ARRAYS ELEMENT("%index_poison") "return %c0 : index"},
      {"14", ARRAYS "%p = fir.coordinate_of %m, %c0, %c2 : (!fir.ref<" MATRIX
                    ">, index, index) -> " REF LOAD_P},
      {"13", ARRAYS "%h = fir.shape_shift %c-1, %c2, %c5, %c3 : (index, index, index, index) -> "
                    "!fir.shapeshift<2>"
                    "%p = fir.array_coor %m(%h) %c0, %c6 : (!fir.ref<" MATRIX
                    ">, !fir.shapeshift<2>, index, index) -> " REF LOAD_P},
      {"11",
       ARRAYS SLICE("%c4, %c1, %c-2") "%p = fir.array_coor %v(%s) [%t] %c2 : (!fir.ref<" VECTOR
                                      ">, !fir.shape<1>, !fir.slice<1>, index) -> " REF LOAD_P},
      {"7", "%q = fir.alloca " PAIR " %f = fir.coordinate_of %q, b : (!fir.ref<" PAIR ">) -> " REF
            "fir.store %i32_7 to %f : " REF
            "%w =" CONVERT("%q", "!fir.ref<" PAIR ">",
                           "!fir.ref<" OPEN ">") "%p = fir.coordinate_of %w, %c1 : (!fir.ref<" OPEN
                                                 ">, index) -> " REF LOAD_P},
      // A type that holds itself by value, behind a pointer.
      {"7", "!list = !fir.type<list{next:!fir.ptr<!fir.array<2x!fir.type<list>>>,n:i32}>" IN_MAIN
            "%z = fir.zero_bits !fir.ptr<!fir.array<2x!list>> %q = fir.alloca !fir.array<2x!list>"
            "%p = fir.coordinate_of %q, %c1, n : (!fir.ref<!fir.array<2x!list>>, index) -> " REF
            "fir.store %i32_7 to %p : " REF LOAD_P},
  };
  require_flang();
  CHECK_RUNS(rows);
}

static void boxes(void **state) {
  (void)state;
  static const RunRow rows[] = {
      {"1; 2; -8", ARRAYS SECTION("%c4, %c1, %c-2") DIMS("%b", "%c0")},
      {"1; 0; 4", ARRAYS SECTION("%c4, %c1, %c1") DIMS("%b", "%c0")},
      {"poison; poison; poison", ARRAYS SECTION("%c1, %c4, %c0") DIMS("%b", "%c0")},
      {UB, ARRAYS SECTION("%c1, %c4, %c1") DIMS("%b", "%c1")},
      {UB, "%b = fir.absent " BOX DIMS("%b", "%c0")},
      {"-3; 2; 8", ARRAYS SECTION("%c1, %c4, %c2") "%h = fir.shift %c-3 : (index) -> !fir.shift<1>"
                                                   "%e = fir.rebox %b(%h) : (" BOX
                                                   ", !fir.shift<1>) -> " BOX DIMS("%e", "%c0")},
      {"12", ARRAYS SECTION("%c4, %c1, %c-1") "%p = fir.array_coor %b %c2 : (" BOX
                                              ", index) -> " REF LOAD_P},
      {"11", ARRAYS SECTION("%c4, %c1, %c-1") "%p = fir.coordinate_of %b, %c2 : (" BOX
                                              ", index) -> " REF LOAD_P},
      {"1; 3; 8",
       ARRAYS "%u = fir.undefined index %h = fir.shape %c2, %c3 : (index, index) -> !fir.shape<2>"
              "%t = fir.slice %c2, %u, %u, %c1, %c3, %c1 : (index, index, index, index, index, "
              "index) -> !fir.slice<2>"
              "%b = fir.embox %m(%h) [%t] : (!fir.ref<" MATRIX
              ">, !fir.shape<2>, !fir.slice<2>) -> " BOX DIMS("%b", "%c0")},
      // The fourth word of a stored descriptor is its first lower bound, and the fifth its extent.
      {"2",
       ARRAYS SECTION(
           "%c1, %c4, %c2") "%q = fir.alloca " BOX " fir.store %b to %q : !fir.ref<" BOX ">"
                            "%w =" CONVERT(
                                "%q", "!fir.ref<" BOX ">",
                                "!fir.ref<!fir.array<6xi64>>") "%p = fir.coordinate_of %w, %c4 : "
                                                               "(!fir.ref<!fir.array<6xi64>>, "
                                                               "index) -> !fir.ref<i64>"
                                                               "%r = fir.load %p : "
                                                               "!fir.ref<i64>" RETURN_R("i64")},
      {"4", ARRAYS SECTION("%c1, %c4, %c2") "%r = fir.box_elesize %b : (" BOX
                                            ") -> index" RETURN_R("index")},
      {"0; 1", ARRAYS SECTION("%c1, %c4, %c2") "%a = fir.absent " BOX
                                               "%x = fir.is_present %a : (" BOX ") -> i1 "
                                               "%y = fir.is_present %b : (" BOX
                                               ") -> i1 %i = arith.extui %x : i1 to i8 %j = "
                                               "arith.extui %y : i1 to i8 return %i, %j : i8, i8"},
      {"5", "%p = fir.alloca !fir.char<1,5> %b = fir.emboxchar %p, %c5 : "
            "(!fir.ref<!fir.char<1,5>>, index) -> !fir.boxchar<1>"
            "%u:2 = fir.unboxchar %b : (!fir.boxchar<1>) -> (!fir.ref<!fir.char<1,?>>, index) "
            "return %u#1 : index"},
  };
  require_flang();
  CHECK_RUNS(rows);
}

#define CAST_FIR(from, value, to) "%r =" CONVERT("%" from "_" value, from, to) RETURN_R(to)
#define THROUGH(from, value, middle, to)                                                           \
  "%t =" CONVERT(value, from, middle) "%r =" CONVERT("%t", middle, to) RETURN_R(to)

static void values(void **state) {
  (void)state;
  static const RunRow rows[] = {
      {"-1", CAST_FIR("i8", "-1", "i32")},
      {"1", CAST_FIR("i32", "257", "i8")},
      {"1", "%r =" CONVERT("%true", "i1", "i32") RETURN_R("i32")},
      {"255", THROUGH("i8", "%i8_-1", "ui8", "i32")},
      {"-2", CAST_FIR("f32", "-2.75", "i32")},
      {"unspecified", CAST_FIR("f32", "inf", "i32")},
      {"poison", CAST_FIR("f32", "poison", "i32")},
      {"-3", THROUGH("i32", "%i32_-3", "f64", "i64")},
      {"1", THROUGH("i32", "%i32_256", "!fir.logical<1>", "i32")},
      {"0", THROUGH("i1", "%false", "!fir.logical<8>", "i32")},
      {"poison", THROUGH("i32", "%i32_poison", "!fir.logical<4>", "i32")},
      {"7; undef",
       "%u = fir.undefined " PAIR " %t = fir.insert_value %u, %i32_7, [\"b\", " PAIR "] : (" PAIR
       ", i32) -> " PAIR "%b = fir.extract_value %t, [1 : index] : (" PAIR ") -> i32 "
       "%a = fir.extract_value %t, [0 : index] : (" PAIR ") -> i8 return %b, %a : i32, i8"},
      {"0; 7; 0",
       "%z = fir.zero_bits " MATRIX
       " %t = fir.insert_on_range %z, %i32_7 from (1, 0) to (0, 2) : (" MATRIX ", i32) -> " MATRIX
       "%a = fir.extract_value %t, [0 : index, 0 : index] : (" MATRIX ") -> i32 "
       "%b = fir.extract_value %t, [1 : index, 1 : index] : (" MATRIX ") -> i32 "
       "%d = fir.extract_value %t, [1 : index, 2 : index] : (" MATRIX
       ") -> i32 return %a, %b, %d : i32, i32, i32"},
      {"98", "%t = fir.string_lit \"ab\"(2) : !fir.char<1,2> %r = fir.extract_value %t, [1 : "
             "index] : (!fir.char<1,2>) -> i8" RETURN_R("i8")},
  };
  require_flang();
  CHECK_RUNS(rows);
}

// Returns the counter's final value, and the digits that it ran through.
#define COUNT(first, last, by)                                                                     \
  "%r:2 = fir.do_loop %i = " first " to " last " step " by                                         \
  " iter_args(%n = %c0) -> (index, index) {"                                                       \
  "%t = arith.muli %n, %c10 : index %u = arith.addi %t, %i : index "                               \
  "%j = arith.addi %i, " by " : index fir.result %j, %u : index, index }"                          \
  "return %r#0, %r#1 : index, index"
#define SEARCH(go)                                                                                 \
  "%r:2 = fir.iterate_while (%i = %c1 to %c9 step %c1) and (%ok = " go ") -> (index, i1) {"        \
  "%t = arith.cmpi slt, %i, %c3 : index %j = arith.addi %i, %c1 : index "                          \
  "fir.result %j, %t : index, i1 } return %r#0 : index"
#define JOIN "^join(%r: index):" RETURN_R("index")
#define CASES(selector)                                                                            \
  "fir.select_case " selector                                                                      \
  " : i32 [#fir.upper, %i32_-1, ^join(%c1 : index), #fir.point, %i32_2, "                          \
  "^join(%c2 : index), #fir.interval, %i32_4, %i32_6, ^join(%c3 : index), #fir.lower, %i32_9, "    \
  "^join(%c4 : index), unit, ^join(%c5 : index)]" JOIN

static void control(void **state) {
  (void)state;
  static const RunRow rows[] = {
      {"4; 123", COUNT("%c1", "%c3", "%c1")},
      {"-1; 531", COUNT("%c5", "%c0", "%c-2")},
      {"3; 0", COUNT("%c3", "%c2", "%c2")},
      {UB, COUNT("%c1", "%c3", "%c0")},
      {UB, COUNT("%c1", "%index_poison", "%c1")},
      {UB, COUNT("%c0", "%c9223372036854775807", "%c1")},
      {"4", SEARCH("%true")},
      {"1", SEARCH("%false")},
      {UB, SEARCH("%i1_poison")},
      {UB, "%u = fir.undefined i1 fir.if %u { } return %c0 : index"},
      {"1", CASES("%i32_-5")},
      {"2", CASES("%i32_2")},
      {"3", CASES("%i32_6")},
      {"4", CASES("%i32_9")},
      {"5", CASES("%i32_7")},
      {UB, CASES("%i32_poison")},
      {"2", "fir.select %i32_-3 : i32 [1, ^join(%c1 : index), -3, ^join(%c2 : index), unit, "
            "^join(%c3 : index)]" JOIN},
      {UB, "fir.unreachable " JOIN},
  };
  require_flang();
  CHECK_RUNS(rows);
}

#define ASSIGN(to, from)                                                                           \
  GLOBALS "func.func private @_FortranAAssign(!fir.ref<" BOX ">, " BOX ")" IN_MAIN ADDRESSES       \
  SECTION(to) "%f = fir.slice " from " : (index, index, index) -> !fir.slice<1> "                  \
              "%e = fir.embox %v(%s) [%f] : (!fir.ref<" VECTOR                                     \
              ">, !fir.shape<1>, !fir.slice<1>) -> " BOX "%q = fir.alloca " BOX                    \
              " fir.store %b to %q : !fir.ref<" BOX ">"                                            \
              "fir.call @_FortranAAssign(%q, %e) : (!fir.ref<" BOX ">, " BOX                       \
              ") -> ()" ELEMENT("%c4") LOAD_P

static void runtime(void **state) {
  (void)state;
  static const RunRow rows[] = {
      {"12", ASSIGN("%c2, %c4, %c1", "%c1, %c3, %c1")},
      {UB, ASSIGN("%c2, %c4, %c1", "%c1, %c2, %c1")},
      {UB, ASSIGN("%c3, %c5, %c1", "%c1, %c3, %c1")},
      {"unsupported", "func.func private @_FortranAAssign(i32)" IN_MAIN
                      "fir.call @_FortranAAssign(%i32_1) : (i32) -> () return %c0 : index"},
      {"unsupported",
       "func.func private @_FortranAUnpack(!fir.ref<" BOX ">)" IN_MAIN "%q = fir.alloca " BOX
       "fir.call @_FortranAUnpack(%q) : (!fir.ref<" BOX ">) -> () return %c0 : index"},
      {"7", "func.func private @_FortranAioOutputAscii(" REF ")" IN_MAIN
            "%p = fir.alloca i32 fir.store %i32_7 to %p : " REF
            "fir.call @_FortranAioOutputAscii(%p) : (" REF ") -> ()" LOAD_P},
  };
  require_flang();
  CHECK_RUNS(rows);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(memory),  cmocka_unit_test(addresses),
                                     cmocka_unit_test(boxes),   cmocka_unit_test(values),
                                     cmocka_unit_test(control), cmocka_unit_test(runtime)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
