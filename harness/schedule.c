#include "harness/schedule.h"

#include "support/hash.h"

// A program's seed fits a double, so that it stays exact in any JSON or SQL reader.
enum { SEED_BITS = 53 };

static void add_pipeline(Schedule *schedule, MlirContext context, const char *source) {
  Pipeline pipeline = pipeline_parse_or_die(context, &schedule->arena, source);
  LIST_PUSH(schedule->pipelines, (ScheduledPipeline){source, pipeline});
}

Schedule schedule_create(MlirContext context, const Plan *plan) {
  Schedule schedule = {.plan = plan};
  if (plan->pipeline)
    add_pipeline(&schedule, context, plan->pipeline);
  for (unsigned profile = 0; profile < profile_count(); profile++) {
    if (plan->profiles && !(plan->profiles >> profile & 1))
      continue;
    LIST_PUSH(schedule.profiles, profile);
    for (unsigned i = 0; !plan->pipeline && i < profile_pipeline_count(profile); i++)
      add_pipeline(&schedule, context, profile_pipeline(profile, i));
  }
  return schedule;
}

void schedule_free(Schedule *schedule) {
  LIST_FREE(schedule->profiles);
  LIST_FREE(schedule->pipelines);
  arena_free(&schedule->arena);
}

Recipe schedule_recipe(const Schedule *schedule, uint64_t number) {
  return (Recipe){
      .profile = schedule->profiles.items[number % schedule->profiles.count],
      .seed = hash_combine(hash_scramble(schedule->plan->seed), number) >> (64 - SEED_BITS),
      .size = schedule->plan->size,
  };
}

const Pipeline *schedule_pipeline(const Schedule *schedule, const Generated *generated) {
  const char *source = schedule->plan->pipeline ? schedule->plan->pipeline : generated->pipeline;
  for (size_t i = 0; i < schedule->pipelines.count; i++)
    if (string_equal(schedule->pipelines.items[i].source, source))
      return &schedule->pipelines.items[i].pipeline;
  die_internal("the generator picked '%s', which its profile does not list", source);
}
