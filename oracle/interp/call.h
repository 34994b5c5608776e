// Calls, in any dialect.
#ifndef ORACLE_INTERP_CALL_H
#define ORACLE_INTERP_CALL_H

#include "oracle/interp/attributes.h"
#include "oracle/interp/machine.h"

Semantics run_call;             // data: the Function; immediate: the number of arguments
Semantics run_indirect_call;    // operand 0 is the callee; immediate: the number of arguments
Semantics run_function_address; // data: the Function
Semantics run_global_address;   // data: the Global

// Runs a function whose frame is open and holds its arguments, under a contract that may be null.
// Returns its terminator.
const Instr *call_run_body(Machine *machine, const Function *function, const Contract *contract);
// Points at the running function's further arguments, each at a multiple of variadic_align. Those
// of the function that is judged are zeros.
Cell call_variadic_arguments(Machine *machine);
uint64_t variadic_align(const Type *type);
// A Global's `initialize` for one with an attribute in `value`, and for one with an `initializer`.
void call_initialize_from_attribute(Machine *machine, const Global *global, const Cell *pointer);
void call_initialize_global(Machine *machine, const Global *global, const Cell *pointer);

// Makes the instruction give the address of a global or a function.
void import_address(Importer *importer, Instr *instr, MlirAttribute symbol);
// Sets up a direct call when the op has a `callee`, and an indirect one when not.
OpImport import_call;

#endif
