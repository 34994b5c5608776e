// What a debugger would show. Passes may delay or drop that, so the target's variable may have any
// value that the source's had at some time, or none.
#ifndef ORACLE_INTERP_DEBUG_VALUES_H
#define ORACLE_INTERP_DEBUG_VALUES_H

#include "oracle/interp/machine.h"

// What the source's run left for the target's. A zeroed one is ready.
struct DebugValues {
  Map slots;  // a source object's address to the variable that it holds
  Map values; // the values that variables had
  Map sized;  // a variable and a size: true while all its values of that size were defined
};

void debug_clear(DebugValues *debug);
void debug_free(DebugValues *debug);

// These require `machine->debug`. A variable is any number but 0.
void debug_declare(Machine *machine, uint64_t variable, const Cell *pointer);
// Any value will do for the variable.
void debug_give_up(Machine *machine, uint64_t variable);
void debug_value(Machine *machine, uint64_t variable, const Type *type, const Cell *cell);
// The object is about to be written, or to die.
void debug_note_contents(Machine *machine, uint32_t id);

#endif
