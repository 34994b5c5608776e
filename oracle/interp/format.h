// Values as people read them.
#ifndef ORACLE_INTERP_FORMAT_H
#define ORACLE_INTERP_FORMAT_H

#include "oracle/interp/machine.h"

// Integers in signed decimal (i1 as 0 or 1), floats as the shortest decimal that reads back,
// vectors and aggregates in brackets, pointers by what they point into.
void format_value(const Machine *machine, const Type *type, const Cell *cells, Text *out);
void format_decimal(Bits magnitude, Text *out);
// "%arg0", "@global", "the memref.alloca at line 3"
void format_object(const Machine *machine, uint32_t id, Text *out);
// The start of an object's contents, as elements of the type it was allocated with.
void format_contents(const Machine *machine, uint32_t id, Text *out);

#endif
