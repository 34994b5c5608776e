#include "harness/worker/recipe.h"

#include "generators/engine_input.h"
#include "harness/input/seeds.h"
#include "support/files.h"

#include <inttypes.h>
#include <string.h>

enum { NAME_LIMIT = 64, NEAR_EDITS = 2 };

// Moves `list` past its first name. Null when there is none left.
static const char *next_name(Arena *arena, const char **list) {
  if (!*list)
    return NULL;
  size_t length = strcspn(*list, ",");
  const char *name = arena_strndup(arena, *list, length);
  *list = (*list)[length] ? *list + length + 1 : NULL;
  return name;
}

static bool has_feature(unsigned profile, unsigned version, const char *name) {
  FeatureSet named = profile_features_named(profile, name);
  return features_next(&named, 0) <
         catalog_of(&(Recipe){.version = version, .profile = profile})->features.count;
}

static size_t edit_distance(const char *from, const char *to) {
  size_t row[NAME_LIMIT + 1], length = strnlen(to, NAME_LIMIT);
  for (size_t j = 0; j <= length; j++)
    row[j] = j;
  for (; *from; from++) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= length; j++) {
      size_t replaced = diagonal + (*from != to[j - 1]);
      size_t shifted = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
      diagonal = row[j];
      row[j] = replaced < shifted ? replaced : shifted;
    }
  }
  return row[length];
}

static bool is_near(const char *typed, const char *name) {
  return *typed &&
         (strstr(name, typed) || strstr(typed, name) || edit_distance(typed, name) <= NEAR_EDITS);
}

static _Noreturn void reject_feature(const char *typed, uint64_t profiles) {
  Text near = {0};
  for (unsigned profile = 0; profile < profile_count(); profile++) {
    if (profiles >> profile & 1 && has_feature(profile, 0, typed))
      die_bad_input("feature '%s' is newer than that version of the generators", typed);
    if (has_feature(profile, 0, typed))
      die_bad_input("feature '%s' belongs to profile %s, which is not chosen", typed,
                    profile_name(profile));
    for (unsigned i = 0; profiles >> profile & 1 && i < profile_feature_count(profile); i++) {
      const char *name = profile_feature_name(profile, i);
      if (is_near(typed, name) && !string_is_listed(text_string(&near), name))
        text_printf(&near, "%s%s", near.length ? "," : "", name);
    }
  }
  die_bad_input("unknown feature '%s'%s%s; see 'slotsmith features'", typed,
                near.length ? "; near it: " : "", text_string(&near));
}

static void check_names(const char *list, const char *opposite, uint64_t profiles,
                        unsigned version) {
  Arena arena = {0};
  for (const char *name; (name = next_name(&arena, &list));) {
    bool known = false;
    for (unsigned profile = 0; profile < profile_count(); profile++)
      known |= profiles >> profile & 1 && has_feature(profile, version, name);
    if (!known)
      reject_feature(name, profiles);
    if (string_is_listed(opposite, name))
      die_bad_input("feature '%s' is both enabled and disabled", name);
  }
  arena_free(&arena);
}

void recipe_check_options(const GeneratorOptions *programs, uint64_t profiles) {
  check_names(programs->enable, programs->disable, profiles, programs->version);
  check_names(programs->disable, programs->enable, profiles, 0);
}

static bool find_pipeline(MlirContext context, const Compiler *compiler, const Catalog *catalog,
                          const Pipeline *wanted, unsigned *index) {
  Arena arena = {0};
  Text error = {0};
  bool found = false;
  for (unsigned i = 0; !found && wanted->count && i < catalog->pipelines.count; i++) {
    const char *passes = catalog->pipelines.items[i].passes;
    Pipeline listed;
    found = strstr(passes, wanted->steps->pass) &&
            pipeline_parse(compiler, context, &arena, passes, &listed, &error) &&
            pipeline_equal(wanted, &listed);
    *index = found ? i : 0;
  }
  text_free(&error);
  arena_free(&arena);
  return found;
}

// The row of a step that has a say in the programs, or null. In version 1 none had.
static const PassRow *guide_of(const Pipeline *pipeline, size_t step, const Recipe *recipe) {
  const PassRow *row = pass_row(pipeline->steps[step].pass);
  unsigned version = recipe_version(recipe);
  bool is_aside = row->traits & PASS_CLEANS_UP && pipeline->count > 1;
  return row->profiles && version > 1 && row->since <= version && !is_aside ? row : NULL;
}

Recipe recipe_from_options(const Compiler *compiler, MlirContext context,
                           const GeneratorOptions *programs, unsigned profile) {
  Recipe recipe = {.version = programs->version,
                   .profile = profile,
                   .forced_on = profile_features_named(profile, programs->enable),
                   .forced_off = profile_features_named(profile, programs->disable),
                   .size = programs->size};
  if (!programs->pipeline)
    return recipe;
  Arena arena = {0};
  Pipeline pipeline = pipeline_parse_or_die(compiler, context, &arena, programs->pipeline);
  recipe.forces_pipeline =
      find_pipeline(context, compiler, catalog_of(&recipe), &pipeline, &recipe.pipeline);
  for (size_t i = 0; !recipe.forces_pipeline && i < pipeline.count; i++) {
    const PassRow *row = guide_of(&pipeline, i, &recipe);
    if (!row)
      continue;
    FeatureSet avoided = profile_features_named(profile, row->avoids);
    recipe.favoured = features_union(recipe.favoured, profile_features_named(profile, row->needs));
    recipe.forced_off =
        features_union(recipe.forced_off, features_without(avoided, recipe.forced_on));
  }
  arena_free(&arena);
  return recipe;
}

static uint64_t profiles_named(const char *names) {
  uint64_t profiles = 0;
  for (unsigned profile = 0; profile < profile_count(); profile++)
    profiles |= (uint64_t)string_is_listed(names, profile_name(profile)) << profile;
  return profiles;
}

// The first of these that is not empty: the profiles that list the pipeline, those that suit all
// its passes, and those that suit one. A profile counts only if it has an enabled feature, if any
// is.
uint64_t recipe_suited_profiles(const Compiler *compiler, MlirContext context,
                                const GeneratorOptions *programs, uint64_t profiles,
                                bool *is_known) {
  Recipe kind = {.version = programs->version};
  Arena arena = {0};
  Pipeline pipeline = {0};
  if (programs->pipeline && recipe_version(&kind) > 1)
    pipeline = pipeline_parse_or_die(compiler, context, &arena, programs->pipeline);
  uint64_t listing = 0, suiting_all = UINT64_MAX, suiting_one = 0, allowed = 0;
  bool knows_all = true;
  for (; kind.profile < profile_count(); kind.profile++) {
    unsigned index;
    if (find_pipeline(context, compiler, catalog_of(&kind), &pipeline, &index))
      listing |= UINT64_C(1) << kind.profile;
    if (!programs->enable || features_count(profile_features_named(kind.profile, programs->enable)))
      allowed |= profiles & UINT64_C(1) << kind.profile;
  }
  for (size_t i = 0; i < pipeline.count; i++) {
    const PassRow *row = guide_of(&pipeline, i, &kind);
    suiting_all &= row ? profiles_named(row->profiles) : UINT64_MAX;
    suiting_one |= row ? profiles_named(row->profiles) : 0;
    knows_all &= pass_row(pipeline.steps[i].pass)->profiles != NULL;
  }
  arena_free(&arena);
  if (is_known)
    *is_known = knows_all || listing;
  uint64_t choices[] = {listing, suiting_all & suiting_one, suiting_one};
  for (size_t i = 0; (knows_all || listing) && i < COUNT_OF(choices); i++)
    if (choices[i] & allowed)
      return choices[i] & profiles;
  return profiles;
}

static void put_features(const char *option, unsigned profile, FeatureSet features, Text *out) {
  FOR_EACH_FEATURE (i, features) {
    text_printf(out, "%s%s", option, profile_feature_name(profile, i));
    option = ",";
  }
}

static void put_input_command(const Recipe *recipe, Text *out) {
  Text input = {0};
  engine_input_encode(recipe, &input);
  text_puts(out, "echo ");
  base64_encode(out, input.data, input.length);
  text_puts(out, " | base64 -d | slotsmith gen -");
  text_free(&input);
}

static void put_mutant_command(const Recipe *recipe, Text *out) {
  if (!recipe->choices) {
    text_printf(out, "slotsmith gen%s --seed %" PRIu64, recipe->from->flags, recipe->seed);
    return;
  }
  text_puts(out, "echo ");
  base64_encode(out, recipe->choices, recipe->choice_count);
  text_printf(out, " | base64 -d | slotsmith gen -%s", recipe->from->flags);
}

void recipe_put_command(const Recipe *recipe, const char *pipeline, Text *out) {
  if (recipe->from) {
    put_mutant_command(recipe, out);
    return;
  }
  if (recipe->choices)
    put_input_command(recipe, out);
  else
    text_printf(out, "slotsmith gen --profile %s --seed %" PRIu64, profile_name(recipe->profile),
                recipe->seed);
  text_printf(out, " --generator-version %u", recipe_version(recipe));
  if (recipe->size)
    text_printf(out, " --size %u", recipe->size);
  put_features(" --enable ", recipe->profile, recipe->forced_on, out);
  put_features(" --disable ", recipe->profile, recipe->forced_off, out);
  if (!pipeline && recipe->forces_pipeline)
    pipeline = profile_pipeline(recipe->profile, recipe->pipeline);
  if (pipeline) {
    text_puts(out, " --pipeline ");
    shell_quote(out, pipeline);
  }
  Arena arena = {0};
  if (recipe->later_count) {
    text_puts(out, " --then ");
    shell_quote(out, recipe_append_later(recipe, &arena, ""));
  }
  arena_free(&arena);
}
