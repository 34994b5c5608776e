// The features that lie in affine loops, and in how neighbouring nests share buffers.
#ifndef TRIAGE_GROUP_IR_FEATURES_LOOPS_H
#define TRIAGE_GROUP_IR_FEATURES_LOOPS_H

#include "triage/group/ir_features.h"

// Of the op if it is a loop, and of the nests directly inside it.
void ir_features_add_loops(MlirOperation op, IrFeatures found);

#endif
