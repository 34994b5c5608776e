// The files and folders that a gate is given, and their names in a baseline.
#ifndef HARNESS_GATE_ROOTS_H
#define HARNESS_GATE_ROOTS_H

#include "harness/gate/results.h"

typedef struct {
  const char *path; // where it is today
  const char *name;
} Root;

// Each returns one root for each path, in the arena.

// An absolute path below the baseline is named from there, so that both may move together. The
// baseline's path may be null.
const Root *roots_name(Arena *arena, const Paths *given, const char *baseline_path);
// A recorded name is looked for from the working folder, and then from the baseline's.
const Root *roots_find(Arena *arena, const Paths *recorded, const char *baseline_path);
// Gives each path the recorded name that it stands for, in the order of those. One that stands for
// none keeps its own.
const Root *roots_pair(Arena *arena, const Paths *given, const Paths *recorded,
                       const GateResults *baseline);

#endif
