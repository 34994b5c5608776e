// scf.parallel and scf.forall, free of races.
#ifndef GENERATORS_MEMREF_PARALLEL_H
#define GENERATORS_MEMREF_PARALLEL_H

#include "generators/memref/buffers.h"

extern const Feature feature_scf_parallel;
extern const Feature *const parallel_features[]; // the statements after version 1

#endif
