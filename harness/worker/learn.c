#include "harness/worker/learn.h"

#include "support/hash.h"

#define FOLD_ONLY "canonicalize{enable-patterns=none region-simplify=aggressive}"

// Trials of one recipe: the first look, and at most. Enough altered programs end them early.
enum { FIRST_TRIALS = 24, MOST_TRIALS = 240, ENOUGH_ALTERED = 16, TRIAL_OPS = 120 };
// In standard deviations. Chance reaches it for about one feature in a few hundred.
static const double least_evidence = 2.9;

Effect learn_effect(Sandbox *sandbox, const Case *input) {
  Case folding = *input, trial = *input;
  Reply folded = {0}, reply = {0};
  folding.pipeline = FOLD_ONLY "," FOLD_ONLY;
  sandbox_transform(sandbox, &folding, &folded);
  Effect effect = EFFECT_NONE;
  if (folded.status == REPLY_DONE && !reply_pass_failure(&folded)) {
    trial.source = folded.text;
    sandbox_transform(sandbox, &trial, &reply);
    const Outcome *failure = reply_pass_failure(&reply);
    if (failure && failure->verdict == VERDICT_HANG)
      effect = EFFECT_HUNG;
    else if (failure ? verdict_is_finding(failure->verdict)
                     : reply.status == REPLY_DONE &&
                           !string_equal(text_string(&folded.text), text_string(&reply.text)))
      effect = EFFECT_ALTERED;
  }
  reply_free(&folded);
  reply_free(&reply);
  return effect;
}

typedef struct {
  Sandbox *sandbox;
  const char *pipeline;
  JudgeOptions options;
  bool has_hung; // which makes each further trial dear
} Teacher;

// For each feature, the altered programs that had it.
typedef unsigned Counts[FEATURE_BITS];

static void try_until(Teacher *teacher, Recipe recipe, unsigned trials, Lesson *lesson,
                      Counts counts) {
  const Recipe wished = recipe;
  recipe.size = recipe.size ? recipe.size : TRIAL_OPS;
  while (!teacher->has_hung && lesson->tried < trials && lesson->altered < ENOUGH_ALTERED) {
    Rng rng = {recipe.seed = lesson->tried++};
    FeatureSet half;
    for (unsigned i = 0; i < FEATURE_WORDS; i++)
      half.words[i] = rng_next(&rng);
    half = features_without(half, wished.forced_off);
    recipe.forced_on = features_union(wished.forced_on, half);
    recipe.forced_off = features_other_than(recipe.forced_on);
    Case trial = case_of_recipe(&recipe, teacher->pipeline, teacher->options);
    Effect effect = learn_effect(teacher->sandbox, &trial);
    teacher->has_hung = effect == EFFECT_HUNG;
    lesson->altered += effect != EFFECT_NONE;
    FOR_EACH_FEATURE (i, half)
      counts[i] += effect != EFFECT_NONE;
  }
}

static FeatureSet common_features(const Recipe *recipe, unsigned altered, const Counts counts) {
  FeatureSet common = {0};
  for (unsigned i = 0; i < catalog_of(recipe)->features.count; i++) {
    double excess = 2.0 * counts[i] - altered;
    if (excess > 0 && excess * excess >= least_evidence * least_evidence * altered)
      features_add(&common, i);
  }
  return common;
}

void learn_features(MlirContext context, const JudgeOptions *options, const char *pipeline,
                    const Recipe *recipes, size_t count, Lesson *lessons) {
  Teacher teacher = {sandbox_create(context, SANDBOX_PERSISTENT), pipeline, *options, false};
  teacher.options.settings.limits.cpu_seconds = 1;
  sandbox_trust_crashes(teacher.sandbox);
  Counts *counts = xcalloc(count, sizeof *counts);
  unsigned most_altered = 0;
  // A recipe that has shown nothing is tried further only while no other has.
  for (unsigned trials = FIRST_TRIALS; trials < MOST_TRIALS / 2 && !most_altered; trials *= 2)
    for (size_t i = 0; i < count; i++) {
      try_until(&teacher, recipes[i], trials, &lessons[i], counts[i]);
      most_altered = lessons[i].altered > most_altered ? lessons[i].altered : most_altered;
    }
  for (size_t i = 0; i < count; i++) {
    if (lessons[i].altered)
      try_until(&teacher, recipes[i], MOST_TRIALS, &lessons[i], counts[i]);
    lessons[i].features = common_features(&recipes[i], lessons[i].altered, counts[i]);
  }
  // One hang says too little to leave the other recipes out.
  if (teacher.has_hung)
    memset(lessons, 0, count * sizeof *lessons);
  free(counts);
  sandbox_destroy(teacher.sandbox);
}
