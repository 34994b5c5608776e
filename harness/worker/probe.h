// Finds out, before a campaign, which programs and passes its compilers can be tested on.
#ifndef HARNESS_WORKER_PROBE_H
#define HARNESS_WORKER_PROBE_H

#include "generators/generator.h"
#include "harness/judge/judge.h"

// For the linked MLIR it accepts everything, at no cost.
typedef struct {
  MlirContext context;
  const Compiler *compilers[2]; // the second must manage the same cases
  size_t compiler_count;
  unsigned lacked_dialects;        // by either compiler, a bit each
  Text profiles, features, passes; // what was switched off
} Probe;

Probe probe_begin(MlirContext context, const JudgeOptions *options);
// Switches off the recipe's features whose programs do not come back from them meaning the
// same. False when that is so for the whole profile. An enabled one ends the process.
bool probe_fit_recipe(Probe *probe, Recipe *recipe);
bool probe_accepts_pipeline(Probe *probe, const char *source);
// Prints one notice of all that was switched off, and returns whether anything was.
bool probe_end(Probe *probe);

#endif
