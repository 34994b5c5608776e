// What a run starts from, for every input at once: the arguments, their buffers, and the globals.
#ifndef ORACLE_SMT_ARGUMENTS_H
#define ORACLE_SMT_ARGUMENTS_H

#include "oracle/smt/encoder.h"

// Gives the encoder its first memory and its arguments. Both versions get the same terms.
void arguments_begin(Encoder *encoder);
// Whether a number is one that a witness is easy to read with.
Term arguments_is_plain(const Type *type, Term bits);
// The address of a global or a function.
Scalar arguments_symbol(Encoder *encoder, const char *name);
// Both return null when the object is no such thing. The former is the source's, if that has one.
const Global *arguments_global_at(const World *world, uint32_t id);
const Function *arguments_function_at(const Encoder *encoder, Term object);

#endif
