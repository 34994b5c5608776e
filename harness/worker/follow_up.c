#include "harness/worker/follow_up.h"

#include "support/clock.h"
#include "support/ir.h"

// Unrolling and lowering multiply a program, until a pass that is merely quadratic seems to hang.
enum { MOST_OPS = 1000 };

// Under a second compiler, a harmless change in one pass could expose an old bug of the next.
bool follow_up_suits(const Plan *plan) {
  const JudgeOptions *options = &plan->options;
  return plan->seconds > 0 && !plan->from && !plan->programs.pipeline && !options->second &&
         !options->missed && !options->lower && options->compiler->batch_size == 1;
}

static double chance_of_altering(const Sequel *sequel) {
  return (sequel->altered + 1.0) / (sequel->tried + 1.0);
}

static double cases_a_second(const Sequel *sequel) {
  enum { FIRST_GUESS_NANOSECONDS = 300000 };
  return 1e9 * (sequel->tried + 1.0) / (double)(sequel->nanoseconds + FIRST_GUESS_NANOSECONDS);
}

// Two uses of one pass are the same to this.
static bool is_alike(const CatalogPipeline *first, const CatalogPipeline *second) {
  return first == second || (first->pass && first->pass == second->pass);
}

static bool may_follow(const FollowUps *way, const CatalogPipeline *rows, const Recipe *next) {
  const Recipe *recipe = way->recipe;
  if (next->profile != recipe->profile)
    return false;
  const CatalogPipeline *row = &rows[next->pipeline];
  for (unsigned i = 0; i < recipe->later_count; i++)
    if (is_alike(&rows[recipe->later[i]], row))
      return false;
  return !is_alike(&rows[recipe->pipeline], row) && !features_meet(way->features, row->unsuited);
}

static double draw(Rng *rng) {
  return (double)rng_next(rng) / (double)UINT64_MAX;
}

static bool is_in_breach(const Arm *arm, MlirOperation module) {
  Arena arena = {0};
  bool is_outside = judge_find_breach(&arena, &arm->pipeline, module) != NULL;
  arena_free(&arena);
  return is_outside;
}

const Arm *follow_up_choose(FollowUps *way) {
  Recipe *recipe = way->recipe;
  const CatalogPipeline *rows = catalog_of(recipe)->pipelines.items;
  const Arm *arms = way->schedule->arms.items, *chosen = NULL;
  double total = 0, best = 0;
  for (size_t i = 0; i < way->schedule->arms.count && recipe->later_count < MOST_LATER; i++) {
    if (!may_follow(way, rows, &arms[i].recipe))
      continue;
    double chance = chance_of_altering(&way->sequels[i]);
    double weight = arms[i].share * chance * chance * cases_a_second(&way->sequels[i]);
    total += weight;
    best = chance > best ? chance : best;
    chosen = draw(&way->rng) * total <= weight ? &arms[i] : chosen;
  }
  if (!chosen || draw(&way->rng) > best || ir_count_ops(way->module) > MOST_OPS)
    return NULL;
  way->sequels[chosen - arms].tried++;
  if (is_in_breach(chosen, way->module))
    return NULL;
  recipe->later[recipe->later_count++] = (uint16_t)chosen->recipe.pipeline;
  return chosen;
}

void follow_up_judge(const FollowUps *way, const Arm *arm, Judge *judge,
                     const JudgeOptions *options, Outcome *outcome) {
  Sequel *sequel = &way->sequels[arm - way->schedule->arms.items];
  double start = clock_seconds();
  judge_follow_up(judge, way->module, &arm->pipeline, GENERATED_ENTRY, options, outcome);
  sequel->nanoseconds += (uint64_t)((clock_seconds() - start) * 1e9);
  sequel->altered += outcome->verdict == VERDICT_OK && judge_before(judge) != judge_after(judge);
}
