// The profiles. Each is a folder, and a row of the table in catalog.c.
#ifndef GENERATORS_CORE_PROFILES_H
#define GENERATORS_CORE_PROFILES_H

#include "generators/core/core.h"

extern const Profile memref_profile, affine_profile, llvm_profile, fir_profile, views_profile;

#endif
