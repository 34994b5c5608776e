// Reads what functions, calls and accesses promise, and holds values to it.
#ifndef ORACLE_INTERP_CONTRACT_H
#define ORACLE_INTERP_CONTRACT_H

#include "oracle/interp/attributes.h"
#include "oracle/interp/machine.h"
#include "support/shim_llvm.h"

// In LLVM's terms, which func.func may use too. Null when the op promises nothing. Sets `unknown`
// to the name of an attribute that the oracle cannot honour, if there is one.
Contract *contract_import(Importer *importer, MlirOperation op, const char **unknown);
// Gives a function that was just declared its contract, or its refusal.
void contract_import_function(Importer *importer, MlirOperation op, Function *function);
// Of an op whose result has this attribute. Null when the attribute is.
const Contract *contract_of_dereferenceable(Importer *importer, MlirAttribute dereferenceable);
// Must come last in an op's import. Makes the instruction keep the promises; none costs nothing.
void contract_wrap(Importer *importer, Instr *instr, Promises promises);
// For a call or an intrinsic: its `arg_attrs`, `res_attrs`, effects and aliasing.
OpImport import_promises;
// Null when that promises nothing.
const Metadata *contract_aliasing(Importer *importer, ShimAliasing stated, bool is_invariant);

// All that both promise. Either may be null. The result may lie on the machine's stack, whose top
// the caller restores.
const Contract *contract_join(Machine *machine, const Contract *call, const Contract *callee);
// One with no promises when the contract is null or does not list the parameter.
const Parameter *contract_parameter(const Contract *contract, uint32_t index);

bool parameter_in_range(const Parameter *parameter, unsigned width, Bits bits);
// Moves each integer lane into the parameter's range.
void parameter_fit_range(const Parameter *parameter, const Type *type, Cell *cells);
// Whether the value keeps the promises about values.
bool parameter_admits(const Machine *machine, const Parameter *parameter, const Type *type,
                      const Cell *cells);
// Turns what breaks them into poison, or stops the run where that is UB. `use` reads as
// "a noundef result that is".
void parameter_apply(Machine *machine, const Parameter *parameter, const Type *type, Cell *cells,
                     const char *use);

#endif
