// The ingredients that lie in affine loops, and in how neighbouring nests share buffers.
#ifndef TRIAGE_GROUP_IR_FEATURES_LOOPS_H
#define TRIAGE_GROUP_IR_FEATURES_LOOPS_H

#include "triage/group/ir_features.h"

// Of the op if it is a loop, and of the nests directly inside it.
IrFeatures ir_features_of_loops(MlirOperation op);

#endif
