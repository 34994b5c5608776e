#include "harness/judge/case_maker.h"

#include "harness/input/seeds.h"

Generated case_maker_build(CaseMaker *maker, const Recipe *recipe) {
  const SeedSet *set = recipe->from;
  if (!set) {
    if (!maker->generator)
      maker->generator = generator_create(maker->context);
    return generator_build(maker->generator, recipe);
  }
  if (!maker->mutator)
    maker->mutator =
        ir_mutator_create(maker->context, set->texts.items, set->texts.count, set->call_percent);
  SeedPick pick = seeds_pick(recipe);
  Mutant mutant = ir_mutator_build(maker->mutator, pick.seed, &pick.stream);
  maker->invalid = mutant.invalid;
  return (Generated){.module = mutant.module,
                     .pipeline = set->groups.items[pick.group].pipeline,
                     .pipeline_index = (unsigned)pick.group};
}

void case_maker_free(CaseMaker *maker) {
  generator_destroy(maker->generator);
  ir_mutator_destroy(maker->mutator);
}
