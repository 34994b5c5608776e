// Chains of the arith dialect's integer ops, for passes that fold, bound, move or expand them.
#ifndef GENERATORS_CORE_ARITHMETIC_H
#define GENERATORS_CORE_ARITHMETIC_H

#include "generators/core/core.h"

extern const Feature *const arithmetic_features[];

// The last value of a chain in an integer or index type of 8 bits or more. It is never poison, and
// not in scope.
GenValue gen_arithmetic(Gen *gen, const GenType *type);

#endif
