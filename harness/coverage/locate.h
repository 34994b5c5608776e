// Finds an archive member's functions in this process, by their bytes: the libraries that are
// loaded have no local symbols.
#ifndef HARNESS_COVERAGE_LOCATE_H
#define HARNESS_COVERAGE_LOCATE_H

#include "harness/coverage/object_file.h"

// Sets `loaded` for each wanted function that is found. False when none is.
bool locate_functions(ObjectFile *file);

#endif
