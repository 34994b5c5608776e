// The ingredients that lie in affine loops, and in how neighbouring nests share buffers.
#ifndef TRIAGE_INGREDIENTS_NESTS_H
#define TRIAGE_INGREDIENTS_NESTS_H

#include "triage/ingredients.h"

// Of the op if it is a loop, and of the nests directly inside it.
Ingredients ingredients_of_nests(MlirOperation op);

#endif
