// The op table. Each op is one row, at the end of the file that holds its semantics.
#ifndef ORACLE_OPS_H
#define ORACLE_OPS_H

#include "oracle/program.h"

typedef struct Importer Importer;
// Reads the op's attributes into the instruction, whose registers and regions are already there.
typedef void OpImport(Importer *importer, MlirOperation op, Instr *instr);

typedef struct {
  const char *name;
  Semantics *run;
  OpImport *import; // may be null
  int variant;      // tells apart the ops that share `run`
  unsigned traits;
} OpDef;

// A file's rows end with a zeroed one.
#define OP_TABLES(X)                                                                               \
  X(func)                                                                                          \
  X(arith)                                                                                         \
  X(index) X(math) X(ub) X(cf) X(scf) X(memref) X(memref_view) X(affine) X(vector_lane)            \
      X(vector_memory)
#define DECLARE_OP_TABLE(name) extern const OpDef name##_ops[];
OP_TABLES(DECLARE_OP_TABLE)

// Null when the oracle lacks the op.
const OpDef *ops_find(const char *name);

#endif
