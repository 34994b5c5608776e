// Tables of MLIR snippets and what the oracle must make of them.
//
// A snippet is the body of @main, whose result types are read from its last `return`. Text before
// IN_MAIN goes into the module, which it may open itself to give it attributes. These values are
// declared when the body mentions them:
//   %c4 %c-1                    index constants
//   %i8_-128 %f32_1.5 %index_3  constants of a type; also %T_poison, and %T_nan, %T_inf, %T_-inf
//   %true %false
//   %row                        a global memref<8xi32> holding 0 to 7
//   %grid                       a global memref<3x4xi32> holding 0 to 11
#ifndef TESTS_UNIT_SNIPPET_H
#define TESTS_UNIT_SNIPPET_H

#include "oracle/oracle.h"
#include "tests/unit/unit.h"

#define IN_MAIN "\n// main\n"
#define ROW "memref<8xi32>"
#define GRID "memref<3x4xi32>"

// An expectation is the output's lines joined by "; ", or the name of a verdict. Where the
// specification leaves a choice, "a|b" accepts either.
#define UB "source-ub"

typedef struct {
  const char *expected, *snippet;
} RunRow;

typedef struct {
  const char *expected; // a verdict
  const char *parameters, *before, *after;
} JudgeRow;

// Both report every row that fails, and then fail the test.
void snippet_check_runs(const RunRow *rows, size_t count);
void snippet_check_judgements(const JudgeRow *rows, size_t count, OracleOptions options);

#define CHECK_RUNS(rows) snippet_check_runs(rows, COUNT_OF(rows))
#define CHECK_JUDGEMENTS(rows) snippet_check_judgements(rows, COUNT_OF(rows), (OracleOptions){0})

// Snippets of one op on constants.
#define RETURN_R(type) " return %r : " type
#define UNARY(op, type, a) "%r = " op " %" type "_" a " : " type RETURN_R(type)
#define FLAGGED(op, type, a, b, flags)                                                             \
  "%r = " op " %" type "_" a ", %" type "_" b " " flags " : " type RETURN_R(type)
#define BINARY(op, type, a, b) FLAGGED(op, type, a, b, "")
#define CAST(op, from, a, to) "%r = " op " %" from "_" a " : " from " to " to RETURN_R(to)

#endif
