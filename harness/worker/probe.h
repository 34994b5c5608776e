// Finds out, before a campaign, which programs and passes its tools can be tested on.
#ifndef HARNESS_WORKER_PROBE_H
#define HARNESS_WORKER_PROBE_H

#include "generators/generator.h"
#include "harness/compiler/opt_tool.h"
#include "harness/judge/judge.h"

// Without a chosen tool it accepts everything, at no cost.
typedef struct {
  MlirContext context;
  OptTool baseline; // must manage the same cases; its path is null when there is none
  Text profiles, features, passes; // what was switched off
} Probe;

// The baseline may be null.
Probe probe_begin(MlirContext context, const char *baseline);
// Switches off the recipe's features whose programs do not come back from the tools meaning the
// same. False when that is so for the whole profile. An enabled one ends the process.
bool probe_fit_recipe(Probe *probe, Recipe *recipe);
bool probe_accepts_pipeline(Probe *probe, const char *source);
// Prints one notice of all that was switched off.
void probe_end(Probe *probe);

#endif
