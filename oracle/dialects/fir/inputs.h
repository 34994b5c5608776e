// Inputs of FIR's types whose parts must agree with each other.
#ifndef ORACLE_DIALECTS_FIR_INPUTS_H
#define ORACLE_DIALECTS_FIR_INPUTS_H

#include "oracle/dialects/fir/type.h"
#include "oracle/interp/make_value.h"

// Makes up a box or a boxchar, and the buffer behind it.
void fir_make_descriptor(InputMaker *maker, const Type *type, Cell *cells);

void fir_make_strided(const Type *type, Cell *cells);

#endif
