// From MLIR to a Program, and the services that each op's import can call on.
#ifndef ORACLE_INTERP_IMPORT_H
#define ORACLE_INTERP_IMPORT_H

#include "oracle/program/dialect.h"
#include "support/ir.h"
#include "support/list.h"

// A function or an initializer whose body waits until every symbol is known.
typedef struct {
  Function *function;
  MlirOperation op;
  uint64_t scope;
} PendingBody;

// Another name for an address.
typedef struct {
  MlirAttribute aliasee; // null unless it is just that symbol's
  const Function *value; // otherwise, what computes it
} Alias;

// Reused from module to module. A zeroed one is ready.
struct Importer {
  bool keeps_attributes;
  // For the module in hand.
  Arena *arena;
  TypeTable *types;
  Program *program;
  Function *function; // whose body is being read
  Block *block;       // likewise
  uint64_t scope;     // the symbol table in hand
  const char *prefix; // for the names in a nested module
  unsigned depth;
  Map registers, blocks, functions, globals, aliases;
  LIST(Function *) function_list;
  LIST(Global *) global_list;
  LIST(PendingBody) bodies;
  LIST(uint64_t) implicit; // keys of symbols
  // For the context.
  Map op_rows, keyword_flags;
};

const Program *import_module(Importer *importer, TypeTable *types, Arena *arena,
                             MlirOperation module);
void import_free(Importer *importer);

// For a TRAIT_SYMBOL row. The caller fills in what its dialect spells in its own way.
Function *import_declare_function(Importer *importer, MlirOperation op);
Global *import_declare_global(Importer *importer, MlirOperation op);
void import_declare_alias(Importer *importer, MlirOperation op, MlirAttribute aliasee);
// Notes that a run may reach the symbol although no op names it.
void import_implicit(Importer *importer, const char *interned_name);
// The op's first region as a function with no arguments; null when it is empty.
const Function *import_initializer(Importer *importer, MlirOperation op);
// Null unless the attribute names such a symbol in the nearest symbol table.
const Function *import_find_function(Importer *importer, MlirAttribute reference);
const Global *import_find_global(Importer *importer, MlirAttribute reference);
// What computes the address of an alias that is not just another symbol's.
const Function *import_find_alias(Importer *importer, MlirAttribute reference);

// Gives the instruction the row's semantics, variant and traits.
void import_row(Importer *importer, Instr *instr, const OpDef *row);
// Notes that an oracle older than this ORACLE_VERSION refused or misread the op in hand.
void import_since(Importer *importer, unsigned version);

// Makes the instruction stop any run that reaches it as unsupported. The reason follows the op's
// name in the message: "with a rounding mode".
void import_refuse(Importer *importer, Instr *instr, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
