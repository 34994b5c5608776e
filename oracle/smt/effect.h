// What the outside sees of a run, and whether it sees the same of the target as of the source.
#ifndef ORACLE_SMT_EFFECT_H
#define ORACLE_SMT_EFFECT_H

#include "oracle/smt/encoder.h"

// Fills in where and when it happens, and any values that are left null, from their registers. What
// they point at escapes. The result is valid until the next effect.
Effect *effect_add(Encoder *encoder, Effect effect);
// The same, with values that no register holds.
void effect_add_scalars(Encoder *encoder, Effect effect, const Scalar *scalars, uint32_t count);
// A volatile access to a value of this type, which a load may find changed.
void effect_volatile(Encoder *encoder, const Type *type, Scalar *loaded, Scalars stored,
                     const Spot *spot, uint64_t detail);
// The same as effect_add for one that ends the run in a defined way.
void effect_end(Encoder *encoder, Effect effect);
// What the outside hands back in its turn after the latest effect.
Scalars effect_result(Encoder *encoder, const Type *type, unsigned index);

// True of the inputs on which the target's effects do not refine the source's. What cannot be
// compared exactly becomes a gap of the target.
Term effect_compare(Encoder *source, Encoder *target);

#endif
