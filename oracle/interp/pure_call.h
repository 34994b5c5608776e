// Calls of external functions that write at most what their arguments point to. Passes may merge,
// move and drop those, so they are no events: all that they do is a hash of what they may read.
#ifndef ORACLE_INTERP_PURE_CALL_H
#define ORACLE_INTERP_PURE_CALL_H

#include "oracle/interp/observe.h"

void pure_call(Machine *machine, const Instr *call, const Function *callee,
               const Contract *contract, const Value *arguments, uint32_t count);
// At the target's return: a function that may never return was called if the source called it.
void pure_calls_check(Machine *target);

#endif
