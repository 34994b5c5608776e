// Values and their lowered forms: the same numbers in other aggregates, and a memref as the fields
// of its LLVM descriptor or as a bare pointer.
#ifndef ORACLE_INTERP_LOWERED_H
#define ORACLE_INTERP_LOWERED_H

#include "oracle/interp/machine.h"
#include "oracle/program/descriptor.h"

// How one list of values becomes another.
typedef struct Respelling Respelling;

// Null unless one list is the other, or a lowered form of it.
const Respelling *respelling_plan(Arena *arena, const Register *from, uint32_t from_count,
                                  const Register *to, uint32_t to_count);
// The lists' registers are in these frames, and must not overlap.
void respelling_apply(Machine *machine, const Respelling *plan, const Cell *from, Cell *to);
Semantics run_respelling; // data: the plan from the operands to the results

// The one argument of a call: an unranked memref, its two fields, or a pointer to those.
View lowered_unranked_argument(Machine *machine, const Instr *call);
// The unranked memref whose two fields the pointer leads to.
View lowered_unranked_at(Machine *machine, const Cell *pointer);

#endif
