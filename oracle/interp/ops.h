// The op table. Each op is one row, at the end of the file that holds its semantics.
#ifndef ORACLE_INTERP_OPS_H
#define ORACLE_INTERP_OPS_H

#include "oracle/program/program.h"

typedef struct Importer Importer;
// Reads the op's attributes into the instruction, whose registers and regions are already there.
typedef void OpImport(Importer *importer, MlirOperation op, Instr *instr);

struct OpDef {
  const char *name;
  Semantics *run;
  OpImport *import; // may be null
  int variant;      // tells apart the ops that share `run`
  unsigned traits;
};

// A row named "@name" stands for calls of the external function of that name; its instruction is
// the call. Types may follow, as in "@printf(p*)i": i, f and p are an integer, a float and a
// pointer, and * is any further arguments. A call of another type is an ordinary external call.

// A file's rows end with a zeroed one.
// clang-format off
#define OP_TABLES(X) \
  X(func) X(arith) X(index) X(math) X(ub) X(cf) X(scf) X(memref) X(memref_view) X(affine) \
  X(vector_lane) X(vector_memory) \
  X(llvm) X(llvm_memory) X(llvm_intrinsics) X(libc) X(complex) X(linalg) \
  X(fir_memory) X(fir_value) X(fir_address) X(fir_box) X(fir_control) X(fir_function) \
  X(fir_derived) X(fir_runtime) X(fir_intrinsics)
// clang-format on
#define DECLARE_OP_TABLE(name) extern const OpDef name##_ops[];
OP_TABLES(DECLARE_OP_TABLE)

// Null when the oracle lacks the op.
const OpDef *ops_find(const char *name);
// Null when the external function has no row.
const OpDef *ops_find_function(const char *name);
// The rows of table number `index`; null past the last.
const OpDef *ops_table(size_t index);

#endif
