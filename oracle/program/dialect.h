// What the oracle knows of a dialect. Each op is one row, in the file that holds its semantics.
#ifndef ORACLE_PROGRAM_DIALECT_H
#define ORACLE_PROGRAM_DIALECT_H

#include "oracle/program/program.h"

typedef struct Importer Importer;
typedef struct InputMaker InputMaker;

// Reads the op's attributes into the instruction, whose registers and regions are already there.
typedef void OpImport(Importer *importer, MlirOperation op, Instr *instr);

// A row named "@name" stands for calls of the external function of that name; its instruction is
// the call. Types may follow, as in "@printf(p*)i": i, f and p are an integer, a float and a
// pointer, and * is any further arguments. A call of another type is an ordinary external call.
struct OpDef {
  const char *name;
  Semantics *run;
  OpImport *import; // may be null
  int variant;      // tells apart the ops that share `run`
  unsigned traits;
};

// Among a row's traits: the ORACLE_VERSION that added it.
#define SINCE(version) ((version) << 24)

// Of a refused op. data: the reason.
Semantics run_refused;

// A large dialect may be several of these. A list of them ends with a zeroed one.
struct Dialect {
  const OpDef *ops; // ends with a zeroed row
  // Each hook may be null. False when the type is not the dialect's, or is one that it lacks.
  bool (*describe_type)(TypeTable *table, MlirType source, Type *type);
  // Gives the pointers described so far their pointees, once no type is half imported.
  void (*link_types)(TypeTable *table);
  // Makes up a value of a type that `is_descriptor`, and the buffer behind it.
  void (*make_input)(InputMaker *maker, const Type *type, Cell *cells);
  // Leaves every other element out of such a value, where its type allows that.
  void (*make_strided)(const Type *type, Cell *cells);
};

// Both return null when there is no such row.
const OpDef *dialect_find_op(const Dialect *dialects, const char *name);
const OpDef *dialect_find_function(const Dialect *dialects, const char *name);

#endif
