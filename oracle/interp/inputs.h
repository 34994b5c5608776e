// The inputs that a function is tried on, and the values that the outside world hands a run.
#ifndef ORACLE_INTERP_INPUTS_H
#define ORACLE_INTERP_INPUTS_H

#include "oracle/interp/machine.h"

// The type that an argument's values are made from: its own, or a guess at an opaque pointer's.
const Type *input_argument_type(const Function *function, uint32_t argument);
// Whether it is one integer, or a reference to one.
bool input_is_integer(const Type *type);

// Sets the arguments in the current frame, and allocates the buffers behind them.
void input_build(Machine *machine, const Function *function, const Input *input);
// Requires arguments fresh from input_build. Appends a line for each.
void input_describe(const Machine *machine, const Function *function, Text *out);

// What an external function returns.
void input_invent(Machine *machine, const Type *type, Rng *rng, Cell *cells);
// What an external function writes: small numbers, wherever `model` holds no pointer.
void input_overwrite(Bytes *bytes, uint64_t start, const Bytes *model, const Type *element,
                     Rng *rng);
// A Global's `initialize` for one that is defined in another module.
void input_initialize_global(Machine *machine, const Global *global, const Cell *pointer);

#endif
