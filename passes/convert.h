// Turning a value into another type with the same bits.
#ifndef PASSES_CONVERT_H
#define PASSES_CONVERT_H

#include "passes/views.h"

// Whether an access of one type means the same as an access of the slot's type and a bitcast.
bool convert_is_exact(Family family, MlirType slot, MlirType access);
// Inserts the bitcast before `place`. Requires that the two types are exact, one way or the other.
MlirValue convert_value(Family family, MlirValue value, MlirType type, MlirOperation place);

#endif
