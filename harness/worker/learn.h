// Finds out by trial which programs make a pipeline do something.
#ifndef HARNESS_WORKER_LEARN_H
#define HARNESS_WORKER_LEARN_H

#include "harness/sandbox/sandbox.h"

typedef enum { EFFECT_NONE, EFFECT_ALTERED, EFFECT_HUNG } Effect;

// What the passes do to the case's program once that is folded, since a pass that applies patterns
// folds any program. A crash or invalid IR counts as altering it.
Effect learn_effect(Sandbox *sandbox, const Case *input);

typedef struct {
  unsigned tried, altered;
  FeatureSet features; // those that the altered programs have in common, beyond chance
} Lesson;

// A lesson for each recipe, from programs that have each feature in half of the trials. They are
// the same for the same compiler and pipeline.
void learn_features(MlirContext context, const JudgeOptions *options, const char *pipeline,
                    const Recipe *recipes, size_t count, Lesson *lessons);

#endif
