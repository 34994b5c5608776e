// What Fortran adds to functions and calls.
#ifndef ORACLE_DIALECTS_FIR_FUNCTION_H
#define ORACLE_DIALECTS_FIR_FUNCTION_H

#include "oracle/interp/import.h"

// Marks dummy arguments as distinct, and the runtime's functions that write no memory.
void fir_describe_function(Importer *importer, MlirOperation op, Function *function);

// For an op that declares its first operand as a variable, with `fortran_attrs`. Uses `flags`.
OpImport fir_import_declaration;
Semantics fir_declare_variable;

#endif
