// What the world outside the module does to a run: external functions, devices and other threads.
// The source's run decides it, and the target's gets the same.
#ifndef ORACLE_INTERP_ENVIRONMENT_H
#define ORACLE_INTERP_ENVIRONMENT_H

#include "oracle/interp/snapshot.h"

// Sets the call's results. The contract may be null.
void environment_call(Machine *machine, const Instr *call, const Function *callee,
                      const Contract *contract, const Value *arguments, uint32_t count);
// Makes up a result that keeps the promises.
void environment_invent(Machine *machine, const Parameter *promises, const Type *type, Rng *rng,
                        Cell *cells);
// An atomic access or a fence, after it is done. `ordering` has ORDER_* flags, and `threads` is an
// interned name or null for all.
void environment_synchronize(Machine *machine, const char *kind, const Value *values,
                             uint32_t count, unsigned ordering, const void *threads);
// Requires what a volatile load read from memory, which a device may have changed.
void environment_read_device(Machine *machine, const Cell *pointer, const Type *type, Cell *cells);

#endif
