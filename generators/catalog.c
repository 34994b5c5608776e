#include "generators/catalog.h"

#include "generators/core/profiles.h"

static const Profile *const profiles[] = {&memref_profile, &affine_profile, &llvm_profile,
                                          &fir_profile, &views_profile};

static const Profile *profile_at(unsigned profile) {
  if (profile >= COUNT_OF(profiles))
    die_internal("there is no profile number %u", profile);
  return profiles[profile];
}

unsigned profile_count(void) {
  return COUNT_OF(profiles);
}

const char *profile_name(unsigned profile) {
  return profile_at(profile)->name;
}

bool profile_is_available(unsigned profile) {
  return profile_at(profile) != &fir_profile || ir_has_fir();
}

bool profile_find(const char *name, unsigned *profile) {
  for (unsigned i = 0; i < COUNT_OF(profiles); i++)
    if (string_equal(profiles[i]->name, name)) {
      *profile = i;
      return true;
    }
  return false;
}

const char *pipeline_set_name(PipelineSet set) {
  static const char *const names[PIPELINE_SET_COUNT] = {"promotion", "neighbours", "others"};
  return names[set];
}

static FeatureSet find_features(const Catalog *catalog, const char *names) {
  FeatureSet found = {0};
  for (unsigned i = 0; i < catalog->features.count; i++)
    if (string_is_listed(names, catalog->features.items[i]->name))
      features_add(&found, i);
  return found;
}

static void add_features(Catalog *catalog, unsigned since) {
  const Feature *const *const *group = catalog->profile->features[since - 1];
  for (; group && *group; group++)
    for (const Feature *const *feature = *group; *feature; feature++)
      if (!string_is_listed(catalog->profile->omitted, (*feature)->name))
        LIST_PUSH(catalog->features, *feature);
  if (catalog->features.count > FEATURE_BITS)
    die_internal("the build did not count all features of profile %s", catalog->profile->name);
}

// It takes the place of an earlier row with the same passes.
static void add_pipeline(Catalog *catalog, const PipelineRow *row, const PassRow *pass) {
  size_t at = 0;
  while (at < catalog->pipelines.count &&
         !string_equal(catalog->pipelines.items[at].passes, row->passes))
    at++;
  if (at == catalog->pipelines.count)
    LIST_PUSH(catalog->pipelines, (CatalogPipeline){0});
  catalog->pipelines.items[at] =
      (CatalogPipeline){.passes = row->passes,
                        .set = row->set,
                        .pass = pass,
                        .weight = row->weight,
                        .likely = find_features(catalog, row->likely),
                        .unlikely = find_features(catalog, row->unlikely),
                        .unsuited = find_features(catalog, row->unsuited)};
}

static void add_uses(Catalog *catalog, const PassRow *pass) {
  static Arena arena;
  unsigned count = 0;
  while (pass->uses[count])
    count++;
  for (unsigned i = 0; i < count; i++) {
    const char *use = pass->uses[i], *mark = strchr(use, '@');
    add_pipeline(catalog,
                 &(PipelineRow){.passes = arena_printf(&arena, "%.*s%s%s", (int)(mark - use), use,
                                                       pass->name, mark + 1),
                                .weight = WEIGHT_OF_A_PASS / count,
                                .set = PIPELINES_OTHERS,
                                .likely = pass->needs,
                                .unsuited = pass->avoids},
                 pass);
  }
}

static void add_pipelines(Catalog *catalog, unsigned since) {
  for (const PipelineRow *row = catalog->profile->pipelines; row->passes; row++)
    if ((row->since ? row->since : 1) == since)
      add_pipeline(catalog, row, NULL);
  for (const PassRow *pass = pass_table; pass->name; pass++)
    if (pass->since == since && string_is_listed(pass->profiles, catalog->profile->name))
      add_uses(catalog, pass);
}

const Catalog *catalog_of(const Recipe *recipe) {
  static Catalog catalogs[COUNT_OF(profiles)][GENERATOR_VERSION];
  const Profile *profile = profile_at(recipe->profile);
  unsigned version = recipe_version(recipe);
  if (version > GENERATOR_VERSION)
    die_internal("the generators have no version %u", version);
  Catalog *catalog = &catalogs[recipe->profile][version - 1];
  if (catalog->profile)
    return catalog;
  catalog->profile = profile;
  for (unsigned since = 1; since <= version; since++)
    add_features(catalog, since);
  for (unsigned i = 0; i < catalog->features.count; i++)
    if (catalog->features.items[i]->percent < ALWAYS)
      features_add(&catalog->drawn, i);
  for (unsigned since = 1; since <= version; since++)
    add_pipelines(catalog, since);
  return catalog;
}

static const Catalog *newest(unsigned profile) {
  return catalog_of(&(Recipe){.profile = profile});
}

unsigned profile_feature_count(unsigned profile) {
  return (unsigned)newest(profile)->features.count;
}

static const Feature *feature_at(unsigned profile, unsigned feature) {
  if (feature >= profile_feature_count(profile))
    die_internal("profile %s has no feature number %u", profile_name(profile), feature);
  return newest(profile)->features.items[feature];
}

const char *profile_feature_name(unsigned profile, unsigned feature) {
  return feature_at(profile, feature)->name;
}

const char *profile_feature_summary(unsigned profile, unsigned feature) {
  return feature_at(profile, feature)->summary;
}

FeatureSet profile_features_named(unsigned profile, const char *names) {
  return find_features(newest(profile), names);
}

FeatureSet profile_features_needing(unsigned profile, const char *dialect) {
  for (const OptionalDialect *row = profile_at(profile)->optional; row && row->dialect; row++)
    if (string_equal(row->dialect, dialect))
      return profile_features_named(profile, row->features);
  return (FeatureSet){0};
}

const char *profile_pipeline(unsigned profile, unsigned index) {
  if (index >= newest(profile)->pipelines.count)
    die_internal("profile %s has no pipeline number %u", profile_name(profile), index);
  return newest(profile)->pipelines.items[index].passes;
}

const char *recipe_append_later(const Recipe *recipe, Arena *arena, const char *passes) {
  for (unsigned i = 0; i < recipe->later_count; i++)
    passes = arena_printf(arena, "%s%s%s", passes, *passes ? "," : "",
                          profile_pipeline(recipe->profile, recipe->later[i]));
  return passes;
}
