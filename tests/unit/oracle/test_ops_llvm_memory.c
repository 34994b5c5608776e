// Memory in the LLVM dialect, as LangRef specifies it.
#include "tests/unit/oracle/snippet_llvm.h"

#define WORD ALLOCA("p", "i32") PUT("i32", "0x04030201", "p")
#define WORDS ALLOCA("p", ARRAY("4 x i32")) MEMSET("p", "0", "16")

TEST(allocas) {
  static const RunRow rows[] = {
      {"7", ALLOCA("p", "i32") PUT("i32", "7", "p") YIELD("i32", "p")},
      {"undef", ALLOCA("p", "i32") YIELD("i32", "p")},
      {"poison", ALLOCA("p", "i32") PUT("i32", "poison", "p") YIELD("i32", "p")},
      {UB, ALLOCA("p", "i32") YIELD("i64", "p")},
      {"7", "%p = llvm.alloca %i64_3 x i32 : (i64) -> !llvm.ptr" GEP("q", "p", "2", "i32")
                PUT("i32", "7", "q") YIELD("i32", "q")},
      {UB, "%p = llvm.alloca %i64_3 x i32 : (i64) -> !llvm.ptr" GEP("q", "p", "3", "i32")
               YIELD("i32", "q")},
      // The count is unsigned.
      {"7", "%p = llvm.alloca %i8_-1 x i8 : (i8) -> !llvm.ptr" AT("q", "p", "254")
                PUT("i8", "7", "q") YIELD("i8", "q")},
      {"0", "%p = llvm.alloca %i32_0 x i32 : (i32) -> !llvm.ptr" DONE},
      {UB, "%p = llvm.alloca %i32_0 x i8 : (i32) -> !llvm.ptr" YIELD("i8", "p")},
      {UB, "llvm.func @f() -> !llvm.ptr { %n = llvm.mlir.constant(1 : i32) : i32 %p = llvm.alloca "
           "%n x i32 : (i32) -> !llvm.ptr llvm.return %p : !llvm.ptr }" IN_MAIN CALL(
               "p", "f", "", "() -> " PTR) YIELD("i32", "p")},
      {UB, "%s = llvm.intr.stacksave : !llvm.ptr" WORD
           "llvm.intr.stackrestore %s : !llvm.ptr" YIELD("i8", "p")},
      {"1", WORD "%s = llvm.intr.stacksave : !llvm.ptr" ALLOCA(
                "q", "i32") "llvm.intr.stackrestore %s : !llvm.ptr" YIELD("i8", "p")},
      {UB, NULLARY("p", "zero", PTR) YIELD("i8", "p")},
      {UB, NULLARY("p", "undef", PTR) YIELD("i8", "p")},
      {UB, NULLARY("p", "poison", PTR) PUT("i8", "1", "p") DONE},
  };
  CHECK_RUNS(rows);
}

TEST(alignment) {
  static const RunRow rows[] = {
      {UB, WORDS AT("q", "p", "2") YIELD("i32", "q")},
      {"0", WORDS AT("q", "p", "2") LOAD_WITH("", "r", "i32", "q", ALIGN("2")) RETURN_R("i32")},
      {UB, WORDS AT("q", "p", "4") STORE_WITH("", "i32", "i32_1", "q", ALIGN("8")) DONE},
      {"0", WORDS AT("q", "p", "8") STORE_WITH("", "i32", "i32_1", "q", ALIGN("8")) DONE},
      {UB, WORDS STORE_WITH("", "i32", "i32_1", "p", ALIGN("32")) DONE},
      {UB, ALLOCA_WITH("p", ARRAY("4 x i8"), "") PUT("i32", "1", "p") DONE},
      {UB, ALLOCA_WITH("p", "i32", ALIGN("1")) PUT("i32", "1", "p") DONE},
      {"0", ALLOCA_WITH("p", "i32", "") PUT("i32", "1", "p") DONE},
      {UB, LITTLE WORDS AT("q", "p", "4") YIELD("i64", "q")},
      {"0", LAYOUT(ALIGNS("i64", "32")) IN_MAIN WORDS AT("q", "p", "4") YIELD("i64", "q")},
  };
  CHECK_RUNS(rows);
}

#define BYTES CONSTANT("v", "dense<[1, 2, 3, 4]>", "vector<4xi8>")
#define FLAGS CONSTANT("v", "dense<[1, 1, 0, 0, 0, 0, 0, 0]>", "vector<8xi1>")

TEST(punning_and_byte_order) {
  static const RunRow rows[] = {
      {"1", LITTLE WORD YIELD("i8", "p")},
      {"4", BIG WORD YIELD("i8", "p")},
      {"1027", LITTLE WORD AT("q", "p", "2") YIELD("i16", "q")},
      {"513", BIG WORD AT("q", "p", "2") YIELD("i16", "q")},
      {"67305993", LITTLE WORD PUT("i8", "9", "p") YIELD("i32", "p")},
      {"151192065", BIG WORD PUT("i8", "9", "p") YIELD("i32", "p")},
      {"1065353216", ALLOCA("p", "f32") PUT("f32", "1.0", "p") YIELD("i32", "p")},
      {"2139095041", ALLOCA("p", "f32") PUT("f32", "0x7F800001", "p") LOAD("v", "f32", "p")
                         STORE("f32", "v", "p") YIELD("i32", "p")},
      {"67305985",
       LITTLE ALLOCA("p", "i32") BYTES STORE("vector<4xi8>", "v", "p") YIELD("i32", "p")},
      {"16909060", BIG ALLOCA("p", "i32") BYTES STORE("vector<4xi8>", "v", "p") YIELD("i32", "p")},
      {"16909060", BIG BYTES CONVERT("r", "bitcast", "v", "vector<4xi8>", "i32") RETURN_R("i32")},
      {"3", LITTLE ALLOCA("p", "i8") FLAGS STORE("vector<8xi1>", "v", "p") YIELD("i8", "p")},
      {"-64", BIG ALLOCA("p", "i8") FLAGS STORE("vector<8xi1>", "v", "p") YIELD("i8", "p")},
      {"-64", BIG FLAGS CONVERT("r", "bitcast", "v", "vector<8xi1>", "i8") RETURN_R("i8")},
      // An i24 writes three bytes, though it is allotted four.
      {"67108873", LITTLE WORD PUT("i24", "9", "p") YIELD("i32", "p")},
      {"2305", BIG WORD PUT("i24", "9", "p") YIELD("i32", "p")},
      {"5", BIG ALLOCA("p", "i20") PUT("i20", "5", "p") YIELD("i20", "p")},
      {"unsupported", BIG ALLOCA("p", "i20") PUT("i20", "5", "p") YIELD("i8", "p")},
      {"3", BIG WORD PUT("i1", "1", "p") AT("q", "p", "1") YIELD("i8", "q")},
      {"unsupported", BIG WORD PUT("i1", "1", "p") YIELD("i32", "p")},
      {"poison", WORD PUT("i8", "poison", "p") YIELD("i32", "p")},
      {"2", WORD PUT("i8", "poison", "p") AT("q", "p", "1") YIELD("i8", "q")},
      {"2", WORD PUT("i8", "poison", "p") LOAD(
                "v", "vector<4xi8>",
                "p") "%r = llvm.extractelement %v[%i32_1 : i32] : vector<4xi8>" RETURN_R("i8")},
      {"9", ALLOCA("p", "i32") PUT("i8", "9", "p") LOAD("v", "i32", "p")
                CONVERT("r", "trunc", "v", "i32", "i8") RETURN_R("i8")},
  };
  CHECK_RUNS(rows);
}

#define OFFSET(indices, type)                                                                      \
  NULLARY("z", "zero", PTR)                                                                        \
  GEP("q", "z", indices, type) CONVERT("r", "ptrtoint", "q", PTR, "i64") RETURN_R("i64")
#define STRIDE(type) OFFSET("1", type)

TEST(layout) {
  static const RunRow rows[] = {
      {"1", LITTLE STRIDE("i1")},
      {"4", LITTLE STRIDE("i24")},
      {"8", LITTLE STRIDE("i40")},
      {"16", LITTLE STRIDE("i72")},
      {"12", LITTLE STRIDE(ARRAY("3 x i24"))},
      {"16", LITTLE STRIDE("vector<3xi32>")},
      {"16", LITTLE STRIDE("vector<3xi24>")},
      {"1", LITTLE STRIDE("vector<8xi1>")},
      {"4", LITTLE STRIDE("vector<17xi1>")},
      {"16", LITTLE STRIDE("vector<2x" PTR ">")},
      {"0", LITTLE STRIDE(STRUCT(""))},
      {"0", LITTLE STRIDE(ARRAY("0 x i64"))},
      {"8", LITTLE STRIDE(STRUCT("i8, array<0 x i64>"))},
      {"16", LITTLE STRIDE(STRUCT("i64, i8"))},
      {"9", LITTLE STRIDE(PACKED("i64, i8"))},
      {"5", LITTLE STRIDE(PACKED("i24, i8"))},
      {"8", LITTLE OFFSET("0, 1", STRUCT("i32, i64"))},
      {"4", LAYOUT(ALIGNS("i64", "32")) IN_MAIN OFFSET("0, 1", STRUCT("i32, i64"))},
      {"4", "llvm.func @f() { llvm.return }" IN_MAIN OFFSET("0, 1", STRUCT("i32, i64"))},
      {"4", LITTLE OFFSET("0, 1", STRUCT("i24, i8"))},
      {"1", LITTLE OFFSET("0, 1", STRUCT("i8, struct<packed (i32)>"))},
      {"5", LITTLE OFFSET("0, 1, 1", PACKED("i8, struct<(i8, i32)>"))},
      {"1", LITTLE OFFSET("0, 2", STRUCT("i8, struct<()>, i8"))},
      {"16", LITTLE OFFSET("0, 1", STRUCT("i8, vector<4xf32>"))},
      {"26", LITTLE OFFSET("1, 1, 2, 1", STRUCT("i8, array<3 x struct<(i8, i16)>>"))},
      {"-8", LITTLE OFFSET("-1", "f64")},
      {"4", LAYOUT(POINTERS(PTR, "32")) IN_MAIN STRIDE(PTR)},
      {"4", LAYOUT(POINTERS(PTR "<3>", "32")) IN_MAIN STRIDE(PTR "<3>")},
      {"8", LAYOUT(POINTERS(PTR "<3>", "32")) IN_MAIN STRIDE(PTR)},
      {"4", LAYOUT(ALIGNS("f64", "32")) IN_MAIN OFFSET("0, 1", STRUCT("i8, f64"))},
      {"4", LAYOUT(ALIGNS("i16", "32")) IN_MAIN STRIDE("i16")},
      {"16", LAYOUT(ALIGNS("f80", "128")) IN_MAIN STRIDE("f80")},
  };
  CHECK_RUNS(rows);
}

#define OUT_AND_BACK(flags, out, back)                                                             \
  WORD GEP_WITH(flags, "q", "p", out, "i8") AT("s", "q", back) YIELD("i8", "s")
#define INDEXED(flags, base, type, index, element)                                                 \
  " %q = llvm.getelementptr " flags " %" base "[%" type "_" index "] : (!llvm.ptr, " type          \
  ") -> !llvm.ptr, " element " "

TEST(address_arithmetic) {
  static const RunRow rows[] = {
      {"1", OUT_AND_BACK("", "100", "-100")},
      {"1", OUT_AND_BACK("inbounds", "4", "-4")},
      {UB, OUT_AND_BACK("inbounds", "5", "-5")},
      {UB, OUT_AND_BACK("inbounds", "-1", "1")},
      {"1", OUT_AND_BACK("nusw", "-1", "1")},
      {"1", OUT_AND_BACK("nuw", "100", "-100")},
      {UB, OUT_AND_BACK("nuw", "-1", "1")},
      {"0", WORD GEP_WITH("inbounds", "q", "p", "100", "i8") DONE},
      // Every step must stay in bounds, not just the sum.
      {UB, WORD GEP_WITH("inbounds", "q", "p", "2, -8", ARRAY("4 x i8")) YIELD("i8", "q")},
      {"1", WORD GEP("q", "p", "2, -8", ARRAY("4 x i8")) YIELD("i8", "q")},
      {"4", WORD GEP_WITH("inbounds", "q", "p", "0, 3", ARRAY("2 x i8")) YIELD("i8", "q")},
      {"1", WORD AT("o", "p", "9") GEP_WITH("inbounds", "q", "o", "0", "i8") AT("s", "q", "-9")
                YIELD("i8", "s")},
      {"1", WORD AT("o", "p", "1") INDEXED("inbounds", "o", "i8", "-1", "i8") YIELD("i8", "q")},
      {"1", WORD INDEXED("", "p", "i64", "0x4000000000000000", "i32") YIELD("i8", "q")},
      {UB, WORD INDEXED("nusw", "p", "i64", "0x4000000000000000", "i32") YIELD("i8", "q")},
      {UB, WORD INDEXED("nuw", "p", "i64", "0x4000000000000000", "i32") YIELD("i8", "q")},
      {"2", WORD INDEXED("", "p", "i128", "0x10000000000000001", "i8") YIELD("i8", "q")},
      {UB, WORD INDEXED("nusw", "p", "i128", "0x10000000000000001", "i8") YIELD("i8", "q")},
      {UB, WORD INDEXED("", "p", "i32", "poison", "i8") YIELD("i8", "q")},
      {"poison", NULLARY("z", "zero", PTR) GEP_WITH("inbounds", "q", "z", "1", "i8")
                     CONVERT("r", "ptrtoint", "q", PTR, "i64") RETURN_R("i64")},
      {"0", NULLARY("z", "zero", PTR) GEP_WITH("inbounds", "q", "z", "0", "i8")
                CONVERT("r", "ptrtoint", "q", PTR, "i64") RETURN_R("i64")},
      {"3", WORD GEP("q", "p", "0, 2", "vector<4xi8>") YIELD("i8", "q")},
  };
  CHECK_RUNS(rows);
}

#define COMPARE(predicate, a, b) OP("r", "icmp \"" predicate "\"", a, b, PTR) RETURN_R("i1")
#define TO_INTEGER(name, pointer) CONVERT(name, "ptrtoint", pointer, PTR, "i64")
#define TO_POINTER(name, integer) CONVERT(name, "inttoptr", integer, "i64", PTR)
#define HELD WORD ALLOCA("h", PTR) STORE(PTR, "p", "h")

TEST(pointers) {
  static const RunRow rows[] = {
      {"1", HELD LOAD("q", PTR, "h") YIELD("i8", "q")},
      {"4", BIG HELD LOAD("q", PTR, "h") YIELD("i8", "q")},
      {"1", HELD ALLOCA("k", PTR) MEMCPY("k", "h", "8") LOAD("q", PTR, "k") YIELD("i8", "q")},
      {"1", HELD LOAD("n", "i64", "h") TO_POINTER("q", "n") YIELD("i8", "q")},
      {"1", HELD ALLOCA("k", PTR) LOAD("v", "vector<2xi32>", "h") STORE("vector<2xi32>", "v", "k")
                LOAD("q", PTR, "k") YIELD("i8", "q")},
      {"1", HELD LOAD("v", "f64", "h") CONVERT("n", "bitcast", "v", "f64", "i64")
                TO_POINTER("q", "n") YIELD("i8", "q")},
      {"3", WORD TO_INTEGER("n", "p") OP("m", "add", "n", "i64_2", "i64") TO_POINTER("q", "m")
                YIELD("i8", "q")},
      {"1", WORD TO_INTEGER("n", "p") OP("m", "or", "n", "i64_1", "i64")
                OP("k", "and", "m", "i64_-2", "i64") TO_POINTER("q", "k") YIELD("i8", "q")},
      {"3", WORD AT("q", "p", "3") TO_INTEGER("n", "p") TO_INTEGER("m", "q")
                OP("r", "sub", "m", "n", "i64") RETURN_R("i64")},
      {"0", WORD TO_INTEGER("n", "p") OP("r", "and", "n", "i64_15", "i64") RETURN_R("i64")},
      {"-1|1", WORD AT("q", "p", "4") COMPARE("ult", "p", "q")},
      {"0", WORD ALLOCA("q", "i32") COMPARE("eq", "p", "q")},
      {"0", WORD NULLARY("z", "zero", PTR) COMPARE("eq", "p", "z")},
      {"-1|1", HELD LOAD("q", PTR, "h") COMPARE("eq", "p", "q")},
      {"-1|1", WORDS LOAD("q", PTR, "p") NULLARY("z", "zero", PTR) COMPARE("eq", "q", "z")},
      {"1", WORD CONVERT("s", "addrspacecast", "p", PTR, PTR "<1>")
                CONVERT("q", "addrspacecast", "s", PTR "<1>", PTR) YIELD("i8", "q")},
      {"1", LAYOUT(POINTERS(PTR, "32")) IN_MAIN HELD LOAD("q", PTR, "h") YIELD("i8", "q")},
      {"5", "%p = llvm.alloca %i32_1 x i8 : (i32) -> !llvm.ptr<5> llvm.store %i8_5, %p : i8, "
            "!llvm.ptr<5> %r = llvm.load %p : !llvm.ptr<5> -> i8" RETURN_R("i8")},
  };
  CHECK_RUNS(rows);
}

#define PADDED STRUCT("i8, i16")

TEST(aggregates_in_memory) {
  static const RunRow rows[] = {
      {"1027",
       WORD LOAD("v", PADDED, "p") "%r = llvm.extractvalue %v[1] : " PADDED RETURN_R("i16")},
      // Storing a struct fills its padding with undef.
      {"undef",
       WORD LOAD("v", PADDED, "p") STORE(PADDED, "v", "p") AT("q", "p", "1") YIELD("i8", "q")},
      {"2", WORD ALLOCA("s", PADDED) MEMCPY("s", "p", "4") AT("q", "s", "1") YIELD("i8", "q")},
      {"1", WORD NULLARY("v", "zero", STRUCT("")) STORE(STRUCT(""), "v", "p") YIELD("i8", "p")},
      {"1027", WORD PUT("i8", "poison", "p")
                   LOAD("v", PADDED, "p") "%r = llvm.extractvalue %v[1] : " PADDED RETURN_R("i16")},
  };
  CHECK_RUNS(rows);
}

TEST(block_operations) {
  static const RunRow rows[] = {
      {"67307273", WORD MEMSET("p", "7", "2") PUT("i8", "9", "p") YIELD("i32", "p")},
      {UB, WORD MEMSET("p", "7", "5") DONE},
      {"poison", WORD MEMSET("p", "poison", "1") YIELD("i8", "p")},
      {UB, WORD MEMSET("p", "0", "poison") DONE},
      {"50462977", WORD AT("q", "p", "1") MEMMOVE("q", "p", "3") YIELD("i32", "p")},
      {"67371778", WORD AT("q", "p", "1") MEMMOVE("p", "q", "3") YIELD("i32", "p")},
      {UB, WORD AT("q", "p", "1") MEMCPY("q", "p", "3") DONE},
      {"33620481", WORD AT("q", "p", "2") MEMCPY("q", "p", "2") YIELD("i32", "p")},
      {"67305985", WORD MEMCPY("p", "p", "4") YIELD("i32", "p")},
      {"undef", WORD ALLOCA("q", "i32") MEMCPY("p", "q", "4") YIELD("i32", "p")},
      {UB, WORD ALLOCA("q", "i16") MEMCPY("p", "q", "4") DONE},
      {"0", NULLARY("z", "zero", PTR) MEMCPY("z", "z", "0") MEMSET("z", "1", "0") DONE},
      {"0", NULLARY("z", "poison", PTR) MEMMOVE("z", "z", "0") DONE},
      {"513",
       WORD ALLOCA("q", "i16") "\"llvm.intr.memcpy.inline\"(%q, %p) <{isVolatile = false, "
                               "len = 2 : i32}> : (!llvm.ptr, !llvm.ptr) -> ()" YIELD("i16", "q")},
      {"67305984", WORD "\"llvm.intr.memset.inline\"(%p, %i8_0) <{isVolatile = false, len = 1 : "
                        "i64}> : (!llvm.ptr, i8) -> ()" YIELD("i32", "p")},
      {UB, WORD AT("q", "p", "1") "\"llvm.intr.memset\"(%q, %i8_0, %i64_1) <{arg_attrs = "
                                  "[{llvm.align = 2 : i64}, {}, {}], isVolatile = false}> : "
                                  "(!llvm.ptr, i8, i64) -> ()" DONE},
  };
  CHECK_RUNS(rows);
}

#define LIVE ALLOCA("p", "i32") LIFETIME("start", "p") PUT("i32", "7", "p")
#define INVARIANT " %i = llvm.intr.invariant.start 4, %p : !llvm.ptr "

TEST(lifetimes) {
  static const RunRow rows[] = {
      {"7", LIVE LOAD("r", "i32", "p") LIFETIME("end", "p") RETURN_R("i32")},
      {UB, LIVE LIFETIME("end", "p") PUT("i32", "1", "p") DONE},
      {UB "|poison", LIVE LIFETIME("end", "p") YIELD("i32", "p")},
      {UB, WORD LIFETIME("start", "p") DONE},
      {"undef", LIVE LIFETIME("end", "p") LIFETIME("start", "p") YIELD("i32", "p")},
      {"undef", LIVE LIFETIME("start", "p") YIELD("i32", "p")},
      {"0", LIVE LIFETIME("end", "p") LIFETIME("end", "p") DONE},
      {"0", WORD LIFETIME("end", "p") DONE},
      {"0", NULLARY("p", "poison", PTR) LIFETIME("start", "p") LIFETIME("end", "p") DONE},
      {"7", ALLOCA("p", "i32") GEP_WITH("inbounds", "q", "p", "1", "i8") LIFETIME("start", "p")
                PUT("i8", "7", "q") YIELD("i8", "q")},
      {"1", WORD INVARIANT YIELD("i8", "p")},
      {"9", WORD INVARIANT "llvm.intr.invariant.end %i, 4, %p : !llvm.ptr" PUT("i8", "9", "p")
                YIELD("i8", "p")},
      {"1", WORD "%l = llvm.intr.launder.invariant.group %p : !llvm.ptr %q = "
                 "llvm.intr.strip.invariant.group %l : !llvm.ptr" YIELD("i8", "q")},
  };
  CHECK_RUNS(rows);
}

#define UPDATE(op, type, old, operand)                                                             \
  ALLOCA("p", type)                                                                                \
  PUT(type, old, "p")                                                                              \
  "%o = llvm.atomicrmw " op " %p, %" type "_" operand                                              \
  " monotonic : !llvm.ptr, " type LOAD("r", type, "p") "return %o, %r : " type ", " type
#define EXCHANGE(expected)                                                                         \
  ALLOCA("p", "i32")                                                                               \
  PUT("i32", "5", "p")                                                                             \
  "%x = llvm.cmpxchg %p, %i32_" expected                                                           \
  ", %i32_9 seq_cst seq_cst : !llvm.ptr, i32 %o = llvm.extractvalue %x[0] : " STRUCT("i32, i1")    \
      LOAD("r", "i32", "p") "return %o, %r : i32, i32"

TEST(volatile_and_atomic) {
  static const RunRow rows[] = {
      {"7", ALLOCA("p", "i32") STORE_WITH("volatile", "i32", "i32_7", "p", "")
                LOAD_WITH("volatile", "r", "i32", "p", "") RETURN_R("i32")},
      {"7", ALLOCA("p", "i32")
                STORE_WITH("", "i32", "i32_7", "p",
                           "atomic release " ALIGN(
                               "4")) "llvm.fence seq_cst" LOAD_WITH("", "r", "i32", "p",
                                                                    "atomic acquire " ALIGN("4"))
                    RETURN_R("i32")},
      {"5; 3", UPDATE("xchg", "i32", "5", "3")},
      {"5; 8", UPDATE("add", "i32", "5", "3")},
      {"5; 2", UPDATE("sub", "i32", "5", "3")},
      {"5; 1", UPDATE("_and", "i32", "5", "3")},
      {"5; -2", UPDATE("nand", "i32", "5", "3")},
      {"5; 7", UPDATE("_or", "i32", "5", "3")},
      {"5; 6", UPDATE("_xor", "i32", "5", "3")},
      {"5; 5", UPDATE("max", "i32", "5", "-3")},
      {"5; -3", UPDATE("umax", "i32", "5", "-3")},
      {"5; 9", EXCHANGE("5")},
      {"5; 5", EXCHANGE("6")},
  };
  CHECK_RUNS(rows);
}

#define MORE_HEAP                                                                                  \
  HEAP "llvm.func @calloc(i64, i64) -> !llvm.ptr llvm.func @realloc(!llvm.ptr, i64) -> "           \
       "!llvm.ptr" IN_MAIN
#define GROWN                                                                                      \
  MALLOC("p", "1")                                                                                 \
  PUT("i8", "7", "p") CALL("q", "realloc", "%p, %i64_9", "(!llvm.ptr, i64) -> !llvm.ptr")

TEST(heap) {
  static const RunRow rows[] = {
      {"7", MORE_HEAP MALLOC("p", "16") PUT("i128", "7", "p") YIELD("i128", "p")},
      {"undef", MORE_HEAP MALLOC("p", "4") YIELD("i32", "p")},
      {UB, MORE_HEAP MALLOC("p", "3") YIELD("i32", "p")},
      {UB, MORE_HEAP MALLOC("p", "4") FREE("p") YIELD("i32", "p")},
      {UB, MORE_HEAP MALLOC("p", "4") FREE("p") FREE("p") DONE},
      {UB, MORE_HEAP MALLOC("p", "4") AT("q", "p", "1") FREE("q") DONE},
      {UB, MORE_HEAP WORD FREE("p") DONE},
      {"0", MORE_HEAP NULLARY("p", "zero", PTR) FREE("p") DONE},
      {"0", MORE_HEAP MALLOC("p", "0") FREE("p") DONE},
      {"0",
       MORE_HEAP CALL("p", "calloc", "%i64_2, %i64_4", "(i64, i64) -> " PTR) YIELD("i64", "p")},
      {"7", MORE_HEAP GROWN YIELD("i8", "q")},
      {UB, MORE_HEAP GROWN YIELD("i8", "p")},
  };
  CHECK_RUNS(rows);
}

#define GLOBAL(definition) "llvm.mlir.global internal " definition IN_MAIN ADDRESS("p", "g")

TEST(globals) {
  static const RunRow rows[] = {
      {"7", GLOBAL("@g(7 : i32) : i32") YIELD("i32", "p")},
      {"9", GLOBAL("@g(7 : i32) : i32") PUT("i32", "9", "p") YIELD("i32", "p")},
      {UB, GLOBAL("constant @g(7 : i32) : i32") PUT("i32", "9", "p") DONE},
      {UB, GLOBAL("@g(7 : i32) : i32") YIELD("i64", "p")},
      {UB, GLOBAL("@g(7 : i32) {alignment = 2 : i64} : i32") YIELD("i32", "p")},
      {"undef", GLOBAL("@g() : i32") YIELD("i32", "p")},
      {"0", GLOBAL("@g(#llvm.zero) : " ARRAY("2 x i64")) YIELD("i64", "p")},
      {"98", GLOBAL("constant @g(\"a\\00b\")") AT("q", "p", "2") YIELD("i8", "q")},
      {"3", GLOBAL("@g(dense<[[1, 2], [3, 4]]> : tensor<2x2xi16>) : " ARRAY("2 x array<2 x i16>"))
                AT("q", "p", "4") YIELD("i16", "q")},
      {"5", GLOBAL("@g(dense<5> : tensor<9xi16>) : " ARRAY("9 x i16")) AT("q", "p", "16")
                YIELD("i16", "q")},
      {"1", BIG_MODULE GLOBAL("@g(258 : i16) : i16") YIELD("i8", "p")},
      {"7", "llvm.mlir.global internal @h(7 : i32) : i32 " GLOBAL("@g() : !llvm.ptr {" ADDRESS(
                "h", "h") "llvm.return %h : !llvm.ptr }") LOAD("q", PTR, "p") YIELD("i32", "q")},
      {"-1|1", GLOBAL("@g() : !llvm.ptr {" ADDRESS("h", "g") "llvm.return %h : !llvm.ptr }")
                   LOAD("q", PTR, "p") COMPARE("eq", "p", "q")},
      {"6", GLOBAL("@g() : " PADDED " { %c = llvm.mlir.constant([5 : i8, 6 : i16]) : " PADDED
                   " llvm.return %c : " PADDED "}") AT("q", "p", "2") YIELD("i16", "q")},
  };
  CHECK_RUNS(rows);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(allocas),
      cmocka_unit_test(alignment),
      cmocka_unit_test(punning_and_byte_order),
      cmocka_unit_test(layout),
      cmocka_unit_test(address_arithmetic),
      cmocka_unit_test(pointers),
      cmocka_unit_test(aggregates_in_memory),
      cmocka_unit_test(block_operations),
      cmocka_unit_test(lifetimes),
      cmocka_unit_test(volatile_and_atomic),
      cmocka_unit_test(heap),
      cmocka_unit_test(globals),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
