// Which programs and pipelines a campaign's cases get. An arm is one profile under one pipeline,
// or the seeds that have one pipeline.
#ifndef HARNESS_WORKER_SCHEDULE_H
#define HARNESS_WORKER_SCHEDULE_H

#include "generators/engine_input.h"
#include "harness/coverage/breakpoints.h"
#include "harness/input/seeds.h"
#include "harness/worker/recipe.h"
#include "harness/worker/shard.h"
#include "support/list.h"

typedef enum { ENGINE_NATIVE, ENGINE_LIBFUZZER, ENGINE_AFL } EngineKind;

#define MISSED_SHARE 0.05 // and as much again for their reduction
#define FOLLOW_UP_SHARE 0.3
#define GUIDED_SHARE 0.4 // an engine's, where seeds get the rest
#define PROOF_SHARE 0.25
#define CAMPAIGN_PROOF_SECONDS 1 // for one case

// What a campaign is asked to do.
typedef struct {
  uint64_t seed;
  uint64_t profiles;     // bit i stands for profile i; 0 for all that this build has
  unsigned sets;         // bit i stands for PipelineSet i; unused when a pipeline is wished for
  const unsigned *turns; // null, or for each profile its share of a fixed schedule's cases
  GeneratorOptions programs;
  const SeedSet *from; // borrowed; unless it is null, the programs are mutants of these
  bool learns;         // may try a pipeline out, so that the programs depend on the compiler
  Shard shard;
  uint64_t cases; // this shard's; 0 for no limit
  double seconds; // 0 for no limit
  unsigned jobs;
  JudgeOptions options;
  bool samples_missed;    // the search for missed promotions gets only MISSED_SHARE of the time
  bool reduces_every_row; // however long that takes, since the exit status rests on the result
  EngineKind engine;
  const char *corpus;  // the engine's folder
  Breakpoints *blocks; // borrowed; null unless the workers note the blocks that they reach
} Plan;

typedef struct {
  Recipe recipe;     // but for its seed
  double share;      // a profile's promotion arms add up to 1, and so do its neighbours
  Pipeline pipeline; // only where the recipe picks it from a set
} Arm;

typedef struct {
  const char *source; // borrowed from the plan or the profile
  Pipeline pipeline;
} ScheduledPipeline;

typedef struct {
  const Plan *plan;
  LIST(unsigned) profiles; // those with an arm, once for each turn
  LIST(Arm) arms;
  RecipeList recipe_list;            // the arms' recipes; empty when they have seeds
  LIST(ScheduledPipeline) pipelines; // every one that a case can get, parsed once
  Arena arena;
} Schedule;

// A mistake in the plan ends the process. The plan must outlive the schedule.
Schedule schedule_create(MlirContext context, const Plan *plan);
void schedule_free(Schedule *schedule);

// Without a time limit or an engine the n-th case depends on nothing but the plan and n, so the
// cases are the same however many workers share them. With one, they follow what the campaign
// meets.
bool schedule_is_fixed(const Plan *plan);
// Whether an engine shares the time with seeded programs, and takes those that show something new.
bool schedule_mixes_seeds(const Plan *plan);
size_t schedule_fixed_arm(const Schedule *schedule, uint64_t number);
Recipe schedule_recipe(const Schedule *schedule, size_t arm, uint64_t number);
// For an engine's input, from which it borrows.
Recipe schedule_input_recipe(const Schedule *schedule, const uint8_t *input, size_t size,
                             size_t *arm);
const Pipeline *schedule_pipeline(const Schedule *schedule, const Generated *generated);
// The limits of a first look at a case. Only the plan's own make a hang.
Limits schedule_first_limits(const Plan *plan);

#endif
