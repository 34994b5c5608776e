// Loop nests that do nothing but compute on arrays, as loop transformations expect them.
#ifndef GENERATORS_AFFINE_KERNELS_H
#define GENERATORS_AFFINE_KERNELS_H

#include "generators/affine/flow.h"

extern const Feature *const affine_kernel_features[];

#endif
