// Guesses what a function's opaque pointer arguments point to, from how it uses them.
#ifndef ORACLE_COMPARE_POINTEES_H
#define ORACLE_COMPARE_POINTEES_H

#include "oracle/program/program.h"

// For Function.input_types: a type for each argument, or null when none is an opaque pointer.
// Such a pointer becomes one with no `source`, in which
// - `element` is the guess, as aligned as the function's accesses need and its parameters promise;
// - `count` is the least number of elements;
// - `unranked` says that the function may reach further than that.
const Type *const *pointees_guess(Arena *arena, const Function *function);

#endif
