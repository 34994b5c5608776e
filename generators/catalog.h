// The profiles, and the features and pipelines that each has at each version. A later version only
// appends, so a number means the same in every version that has it.
#ifndef GENERATORS_CATALOG_H
#define GENERATORS_CATALOG_H

#include "generators/choices/recipe.h"
#include "passes/table.h"
#include "support/arena.h"
#include "support/list.h"
#include "support/text.h"

// A profile is an index below profile_count().
unsigned profile_count(void);
const char *profile_name(unsigned profile);
bool profile_find(const char *name, unsigned *profile);
// False when this build lacks a dialect of the profile. Building from it is then bad input.
bool profile_is_available(unsigned profile);

// These four speak of the newest version.
unsigned profile_feature_count(unsigned profile);
const char *profile_feature_name(unsigned profile, unsigned feature);
const char *profile_feature_summary(unsigned profile, unsigned feature);
const char *profile_pipeline(unsigned profile, unsigned index);
// The passes, which may be empty, and then the recipe's later pipelines, between commas.
const char *recipe_append_later(const Recipe *recipe, Arena *arena, const char *passes);
// Those of the names, between commas, that the profile has. The list may be null.
FeatureSet profile_features_named(unsigned profile, const char *names);
// What to force off so that no program has an op or attribute of the dialect. Empty for a dialect
// that the profile does not use, or cannot do without.
FeatureSet profile_features_needing(unsigned profile, const char *dialect);

// That of all the uses of one pass in one profile. It is a multiple of their number.
enum { WEIGHT_OF_A_PASS = 12 };
const char *pipeline_set_name(PipelineSet set);

// A pipeline that suits a profile's programs.
typedef struct {
  const char *passes; // a bare list such as "sroa,mem2reg"
  PipelineSet set;
  const PassRow *pass;         // whose use it is; null when the profile lists it
  unsigned weight;             // its share of the effort, among the profile's others in its set
  FeatureSet likely, unlikely; // nearly every seed, or hardly any, switches these on
  FeatureSet unsuited;         // off; if one is forced on, the first pipeline is used
} CatalogPipeline;

typedef struct {
  const struct Profile *profile;
  LIST(const struct Feature *) features;
  FeatureSet drawn; // the features that not every seed switches on
  LIST(CatalogPipeline) pipelines;
} Catalog;

// Of the recipe's profile and version. Lasts as long as the process.
const Catalog *catalog_of(const Recipe *recipe);

#endif
