// Finds races between the iterations of parallel loops, which the interpreter runs in order.
#ifndef ORACLE_INTERP_RACE_H
#define ORACLE_INTERP_RACE_H

#include "oracle/interp/memory.h"

// Brackets one parallel loop. Loops nest.
void race_open(Machine *machine);
void race_next_iteration(Machine *machine);
void race_close(Machine *machine);
// Tells apart the runs of outermost loops; 0 outside all.
uint64_t race_outermost_loop(const Machine *machine);
// A byte that one iteration writes and another touches is UB, unless both accesses are atomic.
void race_check(Machine *machine, const Object *object, uint64_t offset, uint64_t size,
                Access access);

#endif
