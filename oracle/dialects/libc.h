// What the functions of the C library share.
#ifndef ORACLE_DIALECTS_LIBC_H
#define ORACLE_DIALECTS_LIBC_H

#include "oracle/interp/machine.h"

enum { MALLOC_ALIGN = 16 };

uint64_t libc_size(Machine *machine, const Instr *instr, unsigned index);
uint8_t libc_character(Machine *machine, const Cell *string, uint64_t index);
// Appends to the machine's own buffer, which a stop cannot leak.
void libc_read_string(Machine *machine, const Cell *string, uint64_t limit);
// Writes the start of that buffer, with a NUL if `size` reaches past its end.
void libc_write_string(Machine *machine, const Cell *to, uint64_t size, Taint taint);
void libc_return(Machine *machine, const Instr *instr, int64_t value);

#endif
