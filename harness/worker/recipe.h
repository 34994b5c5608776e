// What it takes to get a case again: its recipe as options, and as a command.
#ifndef HARNESS_WORKER_RECIPE_H
#define HARNESS_WORKER_RECIPE_H

#include "generators/generator.h"
#include "harness/judge/judge.h"

// What the user asks of every program. Strings are borrowed, and may be null.
typedef struct {
  const char *pipeline;
  const char *enable, *disable; // names of features, between commas
  unsigned size;
  unsigned version; // of the generators; 0 for the newest
} GeneratorOptions;

// Ends the process unless each feature belongs to one of the profiles (bit i for profile i), and
// is not both enabled and disabled.
void recipe_check_options(const GeneratorOptions *programs, uint64_t profiles);
// The recipe but for its seed. A pipeline that the profile lists is forced, so that the program
// suits it; for another, the table of passes says what to favour and what to avoid.
Recipe recipe_from_options(const Compiler *compiler, MlirContext context,
                           const GeneratorOptions *programs, unsigned profile);
// Those of the profiles that suit the pipeline; all when nothing is known of it. `*is_known`,
// unless null, says whether a profile or the table of passes knows every pass.
uint64_t recipe_suited_profiles(const Compiler *compiler, MlirContext context,
                                const GeneratorOptions *programs, uint64_t profiles,
                                bool *is_known);
// Appends the command that prints the same program. A null pipeline stands for the recipe's own.
void recipe_put_command(const Recipe *recipe, const char *pipeline, Text *out);

#endif
