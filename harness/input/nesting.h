// MLIR's parser recurses on brackets, and would overflow its stack on a deep enough file.
#ifndef HARNESS_INPUT_NESTING_H
#define HARNESS_INPUT_NESTING_H

#include <stddef.h>

enum { NESTING_BRACKETS = 2500 };

// The first line on which more brackets than that are open; 0 when there is none.
size_t nesting_find_excess(const char *text);

#endif
