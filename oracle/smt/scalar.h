// The encoder's counterpart of a Cell, and integer arithmetic on it.
#ifndef ORACLE_SMT_SCALAR_H
#define ORACLE_SMT_SCALAR_H

#include "oracle/interp/integer.h"
#include "oracle/smt/bv.h"

enum { OBJECT_BITS = 16 };

// The interpreter may take too many bits for unknown, which only costs it a finding. A proof may
// not, so each taint here is exact, and what cannot be followed exactly is in `doubt`.
typedef struct {
  Term bits;   // zero where undef; with an object, the offset in it
  Term undef;  // the bits that may take either value, whatever the others do
  Term open;   // the bits that are not compared, such as a NaN's payload; `bits` has one choice
  Term poison; // one bit, which overrides the rest
  Term doubt;  // one bit: it may be anything, even poison, so no proof may rest on it
  Term object; // the allocation that it is an address in; 0 for a plain number
} Scalar;

Scalar scalar_of(Term bits);
// Requires a taint of none, undef or poison; any other becomes doubt.
Scalar scalar_from_cell(Terms *terms, const Cell *cell, unsigned width);
Scalar scalar_poison(Terms *terms, unsigned width);
Scalar scalar_ite(Term condition, const Scalar *a, const Scalar *b);
// Whether `bits` fails to say which number it is, poison aside.
Term scalar_is_vague(const Scalar *scalar);
// The result of an op that mixes all its operands' bits.
Scalar scalar_mix(Term bits, const Scalar *operands, unsigned count);
// Makes it poison when a promise, which was checked on the operands' `bits`, is broken.
Scalar scalar_break(Scalar scalar, Term broken);

// A division's undefined behaviour is the caller's to check.
Scalar scalar_binary(IntegerOp op, uint32_t flags, const Scalar *a, const Scalar *b);
Term scalar_holds(IntegerPredicate predicate, Term a, Term b);
Scalar scalar_resize(const Scalar *scalar, unsigned width, bool is_signed, uint32_t flags);
Scalar scalar_select(const Scalar *condition, const Scalar *if_true, const Scalar *if_false);

#endif
