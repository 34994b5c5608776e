// How values flow through memory, as far as names and types show it in any dialect. These are
// guesses that steer edits; the predicate has the last word.
#ifndef TRIAGE_REDUCE_FLOW_H
#define TRIAGE_REDUCE_FLOW_H

#include "triage/reduce/edit.h"

bool op_is_named(MlirOperation op, const char *piece);
bool op_reads(MlirOperation op);
bool op_is_returned(MlirOperation op);
// Null unless the op writes memory.
MlirValue op_written_address(MlirOperation op);
bool value_is_address(MlirValue value);
// The value that an address is a view of, at the end of the chain.
MlirValue address_root(MlirValue address);
// The same for all addresses into one buffer or global.
uint64_t address_key(MlirValue address);

#endif
