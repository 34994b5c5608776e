// Inputs of FIR's types whose parts must agree with each other.
#ifndef ORACLE_DIALECTS_FIR_INPUTS_H
#define ORACLE_DIALECTS_FIR_INPUTS_H

#include "oracle/dialects/fir/type.h"
#include "oracle/interp/make_value.h"

// Whether the type is a box or a boxchar.
bool fir_is_descriptor(const Type *type);
// Makes up such a descriptor, and the buffer behind it.
void fir_make_descriptor(Maker *maker, const Type *type, Cell *cells);

#endif
