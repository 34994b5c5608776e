// What the functions of flang's runtime share. A module may declare one with any type, so each
// accessor stops the run as unsupported when the call does not have what it asks for.
#ifndef ORACLE_DIALECTS_FIR_RUNTIME_H
#define ORACLE_DIALECTS_FIR_RUNTIME_H

#include "oracle/dialects/fir/derived.h"

#define RUNTIME(name, run, variant)                                                                \
  {"@_FortranA" name, run, NULL, variant, TRAIT_READS | TRAIT_WRITES}
#define RUNTIME_SINCE_2(name, run, variant)                                                        \
  {"@_FortranA" name, run, NULL, variant, TRAIT_READS | TRAIT_WRITES | SINCE(2)}

const Cell *runtime_pointer(Machine *machine, const Instr *call, unsigned index);
int64_t runtime_integer(Machine *machine, const Instr *call, unsigned index);
// An argument that is a box, or a reference to one.
Box runtime_box(Machine *machine, const Instr *call, unsigned index);
// Whether the optional box is there.
bool runtime_has_box(Machine *machine, const Instr *call, unsigned index);
void runtime_return(Machine *machine, const Instr *call, Cell word);
// Allocates an array result with lower bounds of 1, and describes it through argument 0.
void runtime_allocate_result(Machine *machine, const Instr *call, Box *box);
// Fills the codes from byte `first` up to byte `end` with blanks.
void runtime_pad(Machine *machine, Cell text, unsigned code_bytes, int64_t first, int64_t end);
_Noreturn void runtime_fail(Machine *machine, const char *cause);

typedef enum { ASSIGN, ASSIGN_FIXED_LENGTH, ASSIGN_POLYMORPHIC, ASSIGN_TEMPORARY } Assignment;
// An allocatable `to` is allocated to fit.
void runtime_assign(Machine *machine, Box *to, const Box *from, Assignment kind);

#endif
