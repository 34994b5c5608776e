// Calls, in any dialect.
#ifndef ORACLE_INTERP_CALL_H
#define ORACLE_INTERP_CALL_H

#include "oracle/interp/attributes.h"
#include "oracle/interp/machine.h"

Semantics run_call;             // data: the Function; immediate: the number of arguments
Semantics run_indirect_call;    // operand 0 is the callee; immediate: the number of arguments
Semantics run_function_address; // data: the Function
Semantics run_global_address;   // data: the Global

// Gives a frame's by-value parameters their own copies. Requires that its arguments are set.
void call_copy_by_value(Machine *machine, const Function *function);
// A Global's `initialize` for one with an attribute in `value`, and for one with an `initializer`.
void call_initialize_from_attribute(Machine *machine, const Global *global, const Cell *pointer);
void call_initialize_global(Machine *machine, const Global *global, const Cell *pointer);

// Makes the instruction give the address of a global or a function.
void import_address(Importer *importer, Instr *instr, MlirAttribute symbol);
// Sets up a direct call when the op has a `callee`, and an indirect one when not.
OpImport import_call;

// Stops the run if any part of the value is undef or poison. `use` reads as "a result that is".
void call_require_defined(Machine *machine, const Register *value, const char *use);

#endif
