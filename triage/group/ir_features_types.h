// The features that lie in the type of an LLVM slot or access.
#ifndef TRIAGE_GROUP_IR_FEATURES_TYPES_H
#define TRIAGE_GROUP_IR_FEATURES_TYPES_H

#include "triage/group/ir_features.h"

void ir_features_add_type(MlirType type, IrFeatures found);
// For a type that is stepped over, in an array or by a GEP.
void ir_features_add_element(MlirType type, IrFeatures found);

#endif
