// Short spellings of LLVM-dialect ops, for snippets. Values are named without their `%`.
#ifndef TESTS_UNIT_ORACLE_SNIPPET_LLVM_H
#define TESTS_UNIT_ORACLE_SNIPPET_LLVM_H

#include "tests/unit/oracle/snippet.h"

#define PTR "!llvm.ptr"
#define STRUCT(fields) "!llvm.struct<(" fields ")>"
#define PACKED(fields) "!llvm.struct<packed (" fields ")>"
#define ARRAY(shape) "!llvm.array<" shape ">"

// These open the module; IN_MAIN must follow.
#define LAYOUT(entries) "module attributes {dlti.dl_spec = #dlti.dl_spec<" entries ">} { "
#define ALIGNS(type, bits) type " = dense<" bits "> : vector<2xi64>"
#define POINTERS(type, bits) type " = dense<" bits "> : vector<4xi64>"
#define WIDE_ALIGNS ALIGNS("i64", "64") ", " ALIGNS("i128", "128")
#define LITTLE LAYOUT(WIDE_ALIGNS ", \"dlti.endianness\" = \"little\"") IN_MAIN
#define BIG_MODULE LAYOUT(WIDE_ALIGNS ", \"dlti.endianness\" = \"big\"")
#define BIG BIG_MODULE IN_MAIN

#define ALLOCA_WITH(name, type, attributes)                                                        \
  " %" name " = llvm.alloca %i32_1 x " type " " attributes " : (i32) -> " PTR " "
#define ALIGN(bytes) "{alignment = " bytes " : i64}"
#define ALLOCA(name, type) ALLOCA_WITH(name, type, ALIGN("16"))
#define STORE_WITH(how, type, value, to, attributes)                                               \
  " llvm.store " how " %" value ", %" to " " attributes " : " type ", " PTR " "
#define STORE(type, value, to) STORE_WITH("", type, value, to, "")
#define PUT(type, constant, to) STORE(type, type "_" constant, to)
#define LOAD_WITH(how, name, type, from, attributes)                                               \
  " %" name " = llvm.load " how " %" from " " attributes " : " PTR " -> " type " "
#define LOAD(name, type, from) LOAD_WITH("", name, type, from, "")
#define YIELD(type, from) LOAD("r", type, from) RETURN_R(type)
#define GEP_WITH(flags, name, base, indices, type)                                                 \
  " %" name " = llvm.getelementptr " flags " %" base "[" indices "] : (" PTR ") -> " PTR ", " type \
  " "
#define GEP(name, base, indices, type) GEP_WITH("", name, base, indices, type)
#define AT(name, base, offset) GEP(name, base, offset, "i8")
#define NULLARY(name, op, type) " %" name " = llvm.mlir." op " : " type " "
#define CONSTANT(name, value, type)                                                                \
  " %" name " = llvm.mlir.constant(" value " : " type ") : " type " "
#define ADDRESS(name, symbol) " %" name " = llvm.mlir.addressof @" symbol " : " PTR " "
#define OP(name, op, a, b, type) " %" name " = llvm." op " %" a ", %" b " : " type " "
#define CONVERT(name, op, value, from, to)                                                         \
  " %" name " = llvm." op " %" value " : " from " to " to " "
#define FREEZE(name, value, type) " %" name " = llvm.freeze %" value " : " type " "
#define CALL(name, callee, arguments, type)                                                        \
  " %" name " = llvm.call @" callee "(" arguments ") : " type " "

#define MEMORY_INTRINSIC(op, to, from, from_type, size, is_volatile)                               \
  " \"llvm.intr." op "\"(%" to ", %" from ", %i64_" size ") <{isVolatile = " is_volatile           \
  "}> : (" PTR ", " from_type ", i64) -> () "
#define MEMCPY(to, from, size) MEMORY_INTRINSIC("memcpy", to, from, PTR, size, "false")
#define MEMMOVE(to, from, size) MEMORY_INTRINSIC("memmove", to, from, PTR, size, "false")
#define MEMSET(to, byte, size) MEMORY_INTRINSIC("memset", to, "i8_" byte, "i8", size, "false")
#define LIFETIME(edge, slot) " llvm.intr.lifetime." edge " %" slot " : " PTR " "

#define HEAP "llvm.func @malloc(i64) -> " PTR " llvm.func @free(" PTR ") "
#define MALLOC(name, size) CALL(name, "malloc", "%i64_" size, "(i64) -> " PTR)
#define FREE(pointer) " llvm.call @free(%" pointer ") : (" PTR ") -> () "
#define DONE " return %i32_0 : i32"

#endif
