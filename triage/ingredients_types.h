// The ingredients that lie in the type of an LLVM slot or access.
#ifndef TRIAGE_INGREDIENTS_TYPES_H
#define TRIAGE_INGREDIENTS_TYPES_H

#include "triage/ingredients.h"

Ingredients ingredients_of_type(MlirType type);
// For a type that is stepped over, in an array or by a GEP.
Ingredients ingredients_of_element(MlirType type);

#endif
