// Which program and pipeline a campaign's n-th case gets. That depends on nothing but the plan and
// n, so the cases are the same however many workers share them.
#ifndef HARNESS_SCHEDULE_H
#define HARNESS_SCHEDULE_H

#include "generators/generator.h"
#include "harness/judge.h"
#include "support/list.h"

// What a campaign is asked to do.
typedef struct {
  uint64_t seed;
  uint64_t profiles;    // bit i stands for profile i; 0 for all
  const char *pipeline; // null lets each program pick one that suits it
  unsigned size;        // as in a Recipe
  uint64_t cases;       // 0 for no limit
  double seconds;       // 0 for no limit
  unsigned jobs;
  JudgeOptions options;
  Limits limits;
} Plan;

typedef struct {
  const char *source; // borrowed from the plan or the profile
  Pipeline pipeline;
} ScheduledPipeline;

typedef struct {
  const Plan *plan;
  LIST(unsigned) profiles;
  LIST(ScheduledPipeline) pipelines; // every one that a case can get, parsed once
  Arena arena;
} Schedule;

// A pipeline that does not parse ends the process. The plan must outlive the schedule.
Schedule schedule_create(MlirContext context, const Plan *plan);
void schedule_free(Schedule *schedule);
Recipe schedule_recipe(const Schedule *schedule, uint64_t number);
const Pipeline *schedule_pipeline(const Schedule *schedule, const Generated *generated);

#endif
