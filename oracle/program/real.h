// Float formats: between bit patterns and the host's double, which holds each of them exactly.
#ifndef ORACLE_PROGRAM_REAL_H
#define ORACLE_PROGRAM_REAL_H

#include "oracle/program/cell.h"

// Values of REAL_OTHER (f80, f128, the 8-bit formats) can be moved but not computed with.
typedef enum { REAL_OTHER, REAL_F16, REAL_BF16, REAL_F32, REAL_F64 } RealFormat;

unsigned real_width(RealFormat format);
unsigned real_fraction_width(RealFormat format);
double real_decode(Bits bits, RealFormat format);
// Rounds to nearest, ties to even. Any NaN becomes the default quiet one.
Bits real_encode(double value, RealFormat format);
// As real_encode, for the result of arithmetic: a NaN's sign and payload are open.
Cell real_result(double value, RealFormat format);
// Rounds once, which a detour through double would not.
Bits real_from_integer(Bits magnitude, bool negative, RealFormat format);
bool real_is_signalling(Bits bits, RealFormat format);
// The taint that a float operand passes on: an open NaN is still known to be a NaN.
Taint real_taint(const Cell *cell, RealFormat format);

#endif
