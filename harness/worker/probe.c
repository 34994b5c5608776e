#include "harness/worker/probe.h"

#include "support/ir.h"

#include <string.h>

enum { BARE_PROGRAMS = 3, FULL_PROGRAMS = 12, PROGRAMS_A_FEATURE = 2 };
// A compiler that has misread something gets more programs, since some ops are rare.
enum { CLOSER_LOOK = 3 };
enum { SMALL_OPS = 40, LARGE_OPS = 150, ROUNDS = 3 };

typedef LIST(Recipe) Recipes;
static const Pipeline no_passes;

// Those that some profile can do without, each with an op that all versions of it have.
static const struct {
  const char *name, *sample;
} dialects[] = {{"dlti", NULL},
                {"vector", "%0 = vector.vscale"},
                {"ub", "%0 = ub.poison : i32"},
                {"affine", "%0 = affine.apply affine_map<() -> (0)>()"}};

static bool reads_back(PassRunner *runner, const char *source) {
  MlirModule sample = mlirModuleCreateParse(runner->context, ir_ref(source));
  MlirModule echo = runner->compiler->round_trip(runner, mlirModuleGetOperation(sample));
  mlirModuleDestroy(sample);
  if (!mlirModuleIsNull(echo))
    mlirModuleDestroy(echo);
  return !mlirModuleIsNull(echo);
}

static void find_lacked_dialects(Probe *probe, const Compiler *compiler) {
  Watchdog watch = {0};
  PassRunner *runner = compiler->open(compiler, probe->context, &watch);
  for (size_t i = 0; i < COUNT_OF(dialects); i++)
    if (dialects[i].sample ? !reads_back(runner, dialects[i].sample) : !compiler->has_layouts)
      probe->lacked_dialects |= 1U << i;
  compiler->close(runner);
}

Probe probe_begin(MlirContext context, const JudgeOptions *options) {
  Probe probe = {.context = context, .compilers = {options->compiler, options->second}};
  if (options->compiler->round_trip)
    probe.compiler_count = options->second ? 2 : 1;
  for (size_t i = 0; i < probe.compiler_count; i++)
    find_lacked_dialects(&probe, probe.compilers[i]);
  return probe;
}

static void add_name(Text *list, const char *name) {
  size_t length = strlen(name);
  for (const char *at = text_string(list); (at = strstr(at, name)); at++)
    if (at[-1] == ' ' && (at[length] == ',' || !at[length]))
      return;
  text_printf(list, "%s %s", list->length ? "," : "", name);
}

static bool means_the_same(Judge *judge, MlirOperation input, MlirModule echo) {
  if (mlirModuleIsNull(echo))
    return false;
  Outcome outcome = {0};
  judge_begin(judge, input, &no_passes,
              &(JudgeOptions){.settings = {.inputs = 1, .fuel = CAMPAIGN_FUEL}});
  if (judge_accept_output(judge, mlirModuleGetOperation(echo), &outcome))
    judge_function(judge, GENERATED_ENTRY, &outcome);
  bool same = !verdict_is_finding(outcome.verdict);
  outcome_free(&outcome);
  mlirModuleDestroy(echo);
  return same;
}

// Keeps only the recipes whose program the compiler gets wrong.
static void keep_misread(const Probe *probe, const Compiler *compiler, Recipes *recipes) {
  if (!recipes->count)
    return;
  Generator *generator = generator_create(probe->context);
  Judge *judge = judge_create(probe->context, NULL);
  PassRunner *runner = judge_runner(judge, compiler);
  size_t count = recipes->count;
  Upcoming *programs = xcalloc(count, sizeof *programs);
  for (size_t i = 0; i < count; i++)
    programs[i] = (Upcoming){
        mlirModuleGetOperation(generator_build(generator, &recipes->items[i]).module), &no_passes};
  for (size_t i = 0; i < count; i++)
    compiler_adapt(compiler, programs[i].module);
  compiler->prepare(runner, programs, count);
  recipes->count = 0;
  for (size_t i = 0; i < count; i++) {
    if (!means_the_same(judge, programs[i].module,
                        compiler->round_trip(runner, programs[i].module)))
      recipes->items[recipes->count++] = recipes->items[i];
    mlirOperationDestroy(programs[i].module);
  }
  free(programs);
  judge_destroy(judge);
  generator_destroy(generator);
}

// The seeds are fixed, so that the same compiler always gets the same campaign.
static void add_programs(Recipes *recipes, unsigned profile, FeatureSet features, unsigned size,
                         unsigned count, unsigned round) {
  for (unsigned i = 0; i < count; i++) {
    Recipe recipe = {.profile = profile,
                     .seed = ((uint64_t)round << 32) + recipes->count,
                     .forced_on = features,
                     .forced_off = features_other_than(features),
                     .size = size};
    LIST_PUSH(*recipes, recipe);
  }
}

// The features that fail alone.
static FeatureSet blame_features(const Probe *probe, const Compiler *compiler, unsigned profile,
                                 FeatureSet suspects, unsigned round) {
  Recipes recipes = {0};
  for (unsigned i = 0; i < profile_feature_count(profile); i++)
    if (features_has(suspects, i))
      add_programs(&recipes, profile, features_only(i), round ? LARGE_OPS : SMALL_OPS,
                   PROGRAMS_A_FEATURE, round);
  keep_misread(probe, compiler, &recipes);
  FeatureSet guilty = {0};
  for (size_t i = 0; i < recipes.count; i++)
    guilty = features_union(guilty, recipes.items[i].forced_on);
  LIST_FREE(recipes);
  return guilty;
}

// Ends early once programs with all the remaining features come back.
static bool find_lacking(const Probe *probe, const Compiler *compiler, const Recipe *recipe,
                         FeatureSet *lacking) {
  for (unsigned round = 0; round < ROUNDS; round++) {
    FeatureSet left = features_other_than(features_union(recipe->forced_off, *lacking));
    Recipes recipes = {0};
    add_programs(&recipes, recipe->profile, (FeatureSet){0}, SMALL_OPS, BARE_PROGRAMS, round);
    add_programs(&recipes, recipe->profile, left, LARGE_OPS,
                 FULL_PROGRAMS * (round ? CLOSER_LOOK : 1), round);
    keep_misread(probe, compiler, &recipes);
    size_t misread = recipes.count, bare = 0;
    for (size_t i = 0; i < misread; i++)
      bare += !features_count(recipes.items[i].forced_on);
    LIST_FREE(recipes);
    if (!misread || bare)
      return !bare;
    *lacking =
        features_union(*lacking, blame_features(probe, compiler, recipe->profile, left, round));
  }
  return true;
}

bool probe_fit_recipe(Probe *probe, Recipe *recipe) {
  FeatureSet lacking = {0};
  const char *profile = profile_name(recipe->profile);
  for (size_t i = 0; i < COUNT_OF(dialects); i++)
    if (probe->lacked_dialects >> i & 1)
      lacking =
          features_union(lacking, profile_features_needing(recipe->profile, dialects[i].name));
  for (size_t i = 0; i < probe->compiler_count; i++) {
    if (find_lacking(probe, probe->compilers[i], recipe, &lacking))
      continue;
    add_name(&probe->profiles, profile);
    return false;
  }
  for (unsigned i = 0; i < profile_feature_count(recipe->profile); i++) {
    const char *feature = profile_feature_name(recipe->profile, i);
    if (features_has(lacking, i) && features_has(recipe->forced_on, i))
      die_bad_input("feature '%s' is enabled, but in profile %s its programs do not come back from "
                    "the tool as they were",
                    feature, profile);
    if (features_has(lacking, i))
      add_name(&probe->features, feature);
  }
  recipe->forced_off = features_union(recipe->forced_off, lacking);
  return true;
}

bool probe_accepts_pipeline(Probe *probe, const char *source) {
  if (!probe->compiler_count)
    return true;
  Arena arena = {0};
  Pipeline pipeline = pipeline_parse_or_die(probe->compilers[0], probe->context, &arena, source);
  bool accepts = true;
  for (const PipelineStep *step = pipeline.steps; step < pipeline.steps + pipeline.count; step++) {
    const char *alone = arena_printf(&arena, "builtin.module(%s)", step->element);
    bool is_refused = false;
    for (size_t i = 0; i < probe->compiler_count; i++)
      is_refused |= probe->compilers[i]->refusal(probe->compilers[i], alone) != NULL;
    if (!is_refused)
      continue;
    add_name(&probe->passes, arena_printf(&arena, "%s%s", step->pass, step->options));
    accepts = false;
  }
  arena_free(&arena);
  return accepts;
}

bool probe_end(Probe *probe) {
  static const char *const labels[] = {"profiles", "features", "pipelines with"};
  Text *lists[] = {&probe->profiles, &probe->features, &probe->passes}, message = {0};
  for (size_t i = 0; i < COUNT_OF(lists); i++) {
    if (lists[i]->length)
      text_printf(&message, "\n  %s:%s", labels[i], text_string(lists[i]));
    text_free(lists[i]);
  }
  bool has_dropped = message.length, has_second = probe->compiler_count > 1;
  if (has_dropped)
    notice("switched off, since %s%s%s lacks them or reads them differently:%s",
           probe->compilers[0]->name, has_second ? " or " : "",
           has_second ? probe->compilers[1]->name : "", text_string(&message));
  text_free(&message);
  return has_dropped;
}
