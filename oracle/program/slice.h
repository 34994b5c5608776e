// A module as one function can see it, so that a run costs no more for what else the module holds.
#ifndef ORACLE_PROGRAM_SLICE_H
#define ORACLE_PROGRAM_SLICE_H

#include "oracle/program/program.h"

// A module with no more globals and addressed functions than this is always taken whole.
enum { SLICE_MOST_WHOLE = 16 };

// Replaces both versions by copies in the arena that list only the globals and addressed functions
// which the function can come to name in either. The module's first function keeps all, so that
// every initializer is compared somewhere.
void slice_versions(Arena *arena, const char *function, const Program *versions[2]);
// Where a program, whole or not, lists one of its globals or addressed functions.
uint32_t slice_place_of_global(const Program *program, const Global *global);
uint32_t slice_place_of_function(const Program *program, const Function *function);

#endif
