#include "oracle/compare/grown_search.h"

enum { GROWTH_FUEL = 30000, REPAIRS = 8, RECENT_CHOICES = 4, BYTES_A_STEP = 32, STEPS_A_RUN = 100 };

GrownSearch grown_search_begin(RunPair *pair, const Search *search) {
  Growth *growth = &pair->oracle->growth;
  growth->constants.count = 0;
  for (size_t i = 0; i < search->constants.count; i++)
    LIST_PUSH(growth->constants, search->constants.items[i].integer);
  return (GrownSearch){.seen = xcalloc(pair->before->block_count, 1)};
}

void grown_search_free(GrownSearch *search) {
  for (size_t i = 0; i < search->parents.count; i++)
    LIST_FREE(search->parents.items[i]);
  LIST_FREE(search->parents);
  free(search->seen);
}

static void copy_choices(GrowthChoices *to, const GrowthChoices *from) {
  for (to->count = 0; to->count < from->count;) {
    uint64_t choice = from->items[to->count];
    LIST_PUSH(*to, choice);
  }
}

// The latest parent is the deepest as a rule, and its late choices decide what comes next.
static void propose(GrownSearch *search, GrowthChoices *choices) {
  Rng *rng = &search->rng;
  size_t count = search->parents.count;
  choices->count = 0;
  if (!count || rng_below(rng, 8) == 0)
    return;
  copy_choices(choices,
               &search->parents.items[rng_below(rng, 2) ? rng_below(rng, count) : count - 1]);
  if (!choices->count)
    return;
  size_t at = choices->count - 1 - rng_below(rng, 1 + rng_below(rng, choices->count));
  if (rng_below(rng, 2))
    choices->count = at;
  else
    choices->items[rng_below(rng, 2) ? at : rng_below(rng, choices->count)] = rng_next(rng);
}

static void learn(GrownSearch *search, const GrowthChoices *choices, const Machine *source) {
  bool is_new = false;
  for (size_t i = 0; i < source->reached.count; i++) {
    is_new |= !search->seen[source->reached.items[i]];
    search->seen[source->reached.items[i]] = 1;
  }
  if (!is_new)
    return;
  GrowthChoices parent = {0};
  copy_choices(&parent, choices);
  LIST_PUSH(search->parents, parent);
}

// What went wrong is mostly a pointer that was null, and otherwise a recent number.
static void repair(GrownSearch *search, Growth *growth) {
  GrowthChoices *choices = &growth->choices;
  size_t recent = choices->count < RECENT_CHOICES ? choices->count : RECENT_CHOICES;
  if (growth->last_null && (growth->last_null == choices->count || rng_below(&search->rng, 2)))
    choices->items[growth->last_null - 1] = GROWTH_FRESH;
  else if (recent)
    choices->items[choices->count - 1 - rng_below(&search->rng, recent)] = rng_next(&search->rng);
}

bool grown_search_next(GrownSearch *search, RunPair *pair) {
  Growth *growth = &pair->oracle->growth;
  const Machine *source = &pair->oracle->source;
  uint64_t fuel = pair->fuel;
  Verdict verdict = VERDICT_SOURCE_UB;
  pair->fuel = fuel < GROWTH_FUEL ? fuel : GROWTH_FUEL;
  propose(search, &growth->choices);
  for (unsigned i = 0; i <= REPAIRS && verdict == VERDICT_SOURCE_UB; i++) {
    if (i)
      repair(search, growth);
    growth->rng = (Rng){rng_next(&search->rng)};
    pair->input = (Input){.model = pair->source_entry, .scenario = growth_begin(growth)};
    verdict = run_pair_run_source(pair);
    growth_finish(growth);
    search->work += pair->source_steps + source->live_bytes / BYTES_A_STEP + STEPS_A_RUN;
    if (verdict != VERDICT_OUT_OF_FUEL)
      learn(search, &growth->choices, source);
  }
  pair->fuel = fuel;
  return verdict == VERDICT_OK;
}
