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

// Arrays of integers, reals and logicals. An index counts in array element order.
Type runtime_number_type(Machine *machine, const Box *box);
Cell runtime_number_at(Machine *machine, const Box *box, const Type *type, int64_t index);
int64_t runtime_integer_at(Machine *machine, const Box *box, int64_t index);
void runtime_set_number_at(Machine *machine, const Box *box, int64_t index, Cell number);
void runtime_make_integers(Machine *machine, Box *box, int64_t bytes);
// A DIM= argument, counted from 0.
unsigned runtime_dimension(Machine *machine, const Instr *call, unsigned index, const Box *box);
void runtime_return_number(Machine *machine, const Instr *call, const Type *type, Cell number);
// The subscripts of the element whose number from 1 is `best`, or zeros.
void runtime_return_location(Machine *machine, const Instr *call, const Box *array, int64_t bytes,
                             int64_t best);

typedef enum { ASSIGN, ASSIGN_FIXED_LENGTH, ASSIGN_POLYMORPHIC, ASSIGN_TEMPORARY } Assignment;
// An allocatable `to` is allocated to fit.
void runtime_assign(Machine *machine, Box *to, const Box *from, Assignment kind);

#endif
