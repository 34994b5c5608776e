// What Fortran adds to functions and calls.
#ifndef ORACLE_DIALECTS_FIR_FUNCTION_H
#define ORACLE_DIALECTS_FIR_FUNCTION_H

#include "oracle/interp/import.h"

// Marks dummy arguments as distinct, and the runtime's functions that write no memory.
void fir_describe_function(Importer *importer, MlirOperation op, Function *function);

#endif
