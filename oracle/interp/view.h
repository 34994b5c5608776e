// The rules for reaching memory through a memref.
#ifndef ORACLE_INTERP_VIEW_H
#define ORACLE_INTERP_VIEW_H

#include "oracle/interp/machine.h"
#include "oracle/program/descriptor.h"

// Decodes a descriptor that is about to be accessed, so a poison one stops the run.
View view_require(Machine *machine, const Register *memref);

// A pointer to one element. An index outside its dimension is UB.
Cell view_element(Machine *machine, const Register *memref, const int64_t *indices);
// A whole element. An `align` of 0 checks no alignment.
void view_load(Machine *machine, const Register *memref, const int64_t *indices, uint64_t align,
               Cell *cells);
void view_store(Machine *machine, const Register *memref, const int64_t *indices, uint64_t align,
                const Cell *cells);
// Reads `count` index operands, which must be defined.
void view_indices(Machine *machine, const Register *operands, unsigned count, int64_t *indices);

#endif
