// The memory models. Each is a file, and a row of the table in generator.c.
#ifndef GENERATORS_CORE_PROFILES_H
#define GENERATORS_CORE_PROFILES_H

#include "generators/core/core.h"

extern const Model memref_model, affine_model, llvm_model, fir_model, views_model;

#endif
