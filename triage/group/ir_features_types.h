// The ingredients that lie in the type of an LLVM slot or access.
#ifndef TRIAGE_GROUP_IR_FEATURES_TYPES_H
#define TRIAGE_GROUP_IR_FEATURES_TYPES_H

#include "triage/group/ir_features.h"

IrFeatures ir_features_of_type(MlirType type);
// For a type that is stepped over, in an array or by a GEP.
IrFeatures ir_features_of_element(MlirType type);

#endif
