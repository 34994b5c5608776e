// How bad a reproducer a module makes: its ops, and what would make a maintainer doubt it.
#ifndef TRIAGE_REDUCE_WEIGHT_H
#define TRIAGE_REDUCE_WEIGHT_H

#include <mlir-c/IR.h>

// Takes invalid IR too.
size_t weight_of_module(MlirOperation module);

#endif
