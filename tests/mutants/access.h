// Loads and stores of the memref, affine, vector, LLVM and FIR dialects, in one form.
#ifndef TESTS_MUTANTS_ACCESS_H
#define TESTS_MUTANTS_ACCESS_H

#include "tests/mutants/faults.h"
#include "tests/mutants/flow.h"

enum { ACCESS_RANK_LIMIT = 8 };

typedef struct {
  bool is_constant;
  uint64_t key; // the constant, or a hash of how the subscript is computed
} Subscript;

typedef struct {
  MlirOperation op;
  bool is_store, is_volatile; // an atomic access counts as volatile
  bool is_vector;             // it covers several elements of a memref
  MlirValue value;            // loaded or stored
  MlirType type;
  MlirValue address;
  MlirValue base;   // the address, without the views that only rename it
  MlirValue root;   // the address, without any view
  bool is_declared; // one of those views is a fir.declare
  unsigned rank;
  Subscript subscripts[ACCESS_RANK_LIMIT];
} Access;

// False when the op is no load or store.
bool access_of(MlirOperation op, Access *access);
// Requires a load.
void access_replace_load(const Access *load, MlirValue value);
bool access_is_address(MlirType type);
// Whether the op's result is an address within its first operand.
bool access_is_view(MlirOperation op);
bool access_is_allocation(MlirOperation op);
// Null for a block's argument.
MlirOperation access_definition(MlirValue value);

// Whether the pass is to make that mistake, while it works on `subject`.
bool fault_strikes(const Fault *fault, Flaw flaw, const Access *subject);

#endif
