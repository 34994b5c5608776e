#include "harness/input/seeds.h"

SeedPick seeds_pick(const Recipe *recipe) {
  const SeedSet *set = recipe->from;
  SeedPick pick = {.stream = recipe->choices
                                 ? stream_from_bytes(recipe->choices, recipe->choice_count)
                                 : stream_from_seed(recipe->seed)};
  uint32_t start = stream_start(&pick.stream);
  pick.group = (recipe->choices ? start : recipe->seed) % set->groups.count;
  const SeedGroup *group = &set->groups.items[pick.group];
  pick.seed = group->seeds.items[start / set->groups.count % group->seeds.count];
  return pick;
}

const char *seeds_origin(const Recipe *recipe) {
  return recipe->from->origins.items[seeds_pick(recipe).seed];
}

void seeds_destroy(SeedSet *set) {
  if (!set)
    return;
  for (size_t i = 0; i < set->groups.count; i++)
    LIST_FREE(set->groups.items[i].seeds);
  LIST_FREE(set->groups);
  LIST_FREE(set->texts);
  LIST_FREE(set->origins);
  arena_free(&set->arena);
  free(set);
}
