// What kind an op is and how values flow through memory, as MLIR's interfaces tell it in any
// dialect. These only steer edits; the predicate has the last word.
#ifndef TRIAGE_REDUCE_FLOW_H
#define TRIAGE_REDUCE_FLOW_H

#include "support/shim_traits.h"
#include "triage/reduce/edit.h"

// It has two regions, and is no loop.
bool op_is_conditional(MlirOperation op);
// With a null address, whether the op has this effect on memory that it does not name.
bool op_has_effect(MlirOperation op, ShimEffectKind kind, MlirValue address);
// Whether it reads at an address and writes at none, as a load does.
bool op_reads(MlirOperation op);
// Null unless the op writes at an address that it does not also read.
MlirValue op_written_address(MlirOperation op);
bool op_is_returned(MlirOperation op);
bool value_is_address(MlirValue value);
// The value that an address is a view of, at the end of the chain.
MlirValue address_root(MlirValue address);
// The same for all addresses into one buffer or global.
uint64_t address_key(MlirValue address);

#endif
