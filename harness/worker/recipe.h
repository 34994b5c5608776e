// What it takes to get a case again: its recipe as options, as a command and in the store, and the
// settings that it was judged under.
#ifndef HARNESS_WORKER_RECIPE_H
#define HARNESS_WORKER_RECIPE_H

#include "generators/generator.h"
#include "harness/judge/judge.h"
#include "triage/store/store.h"

// What the user asks of every program. Strings are borrowed, and may be null.
typedef struct {
  const char *pipeline;
  const char *enable, *disable; // names of features, between commas
  unsigned size;
  unsigned version; // of the generators; 0 for the newest
} GeneratorOptions;

// Ends the process unless each feature belongs to one of the profiles (bit i for profile i), and
// is not both enabled and disabled.
void recipe_check_options(const GeneratorOptions *wishes, uint64_t profiles);
// The recipe but for its seed. A pipeline that the profile lists is forced, so that the program
// suits it.
Recipe recipe_from_options(MlirContext context, const GeneratorOptions *wishes, unsigned profile);
// Appends the command that prints the same program. A null pipeline stands for the recipe's own.
void recipe_put_command(const Recipe *recipe, const char *pipeline, Text *out);

StoredRecipe replay_store_recipe(Arena *arena, const Recipe *recipe, const char *pipeline);

CampaignSettings replay_store_settings(const JudgeOptions *options, Limits limits);
JudgeOptions replay_judge_options(const CampaignSettings *settings);
// Has a stored missed promotion looked for again. False when it needs a baseline tool, and that is
// null: the store does not name one, since reading a database must never run a program.
bool replay_seek_missed(const StoredCase *found, const char *baseline, JudgeOptions *options);
Limits replay_limits(const CampaignSettings *settings);

#endif
