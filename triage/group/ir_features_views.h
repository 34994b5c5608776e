// The features that lie in how an op makes or uses a view of a memref.
#ifndef TRIAGE_GROUP_IR_FEATURES_VIEWS_H
#define TRIAGE_GROUP_IR_FEATURES_VIEWS_H

#include "triage/group/ir_features.h"

// `own` has those that the op is by its name.
void ir_features_add_views(MlirOperation op, const IrFeatures own, IrFeatures found);

#endif
