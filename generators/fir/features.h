// The statements of the `fir` profile.
#ifndef GENERATORS_FIR_FEATURES_H
#define GENERATORS_FIR_FEATURES_H

#include "generators/fir/memory.h"

// aliases.c
extern const Feature *const fir_alias_features[];

// flow.c
extern const Feature *const fir_flow_features[];

// temporaries.c
extern const Feature *const fir_temporary_features[];

#endif
