// An input is read into a script, the script is edited, and the generator follows it. The bytes
// that the generator consumes are the new input.
#include "generators/mutate.h"

#include "generators/choices/choices.h"

#include <string.h>

enum {
  CACHED_INPUTS = 4096,
  TINY_STREAM = 19,
  FRESH_PERCENT = 4,
  ATTEMPTS = 3, // at a result that differs from the input
  FEW_OPS = 50,
  MANY_OPS = 170,
  LARGEST_SIZE = 220, // that growth asks for
  FRESH_STATEMENT_OPS = 6,
  LONGEST_SPLICE = 3,
};

// A program as the mutator knows it.
typedef struct {
  uint64_t key; // of the input that it was read from; 0 for none
  unsigned profile;
  ChoiceHeader header;
  size_t op_count;
  Script script;
} Plan;

typedef struct {
  size_t begin, end;
} Range;

struct Mutator {
  Generator *generator;
  RecipeList menu;
  Rng rng;
  Plan edited, donor;
  Script moved; // steps on their way from one place to another
  // Engines mostly go on from the last output, and otherwise from an input of their corpus.
  Plan last, inputs[CACHED_INPUTS];
  Text output;
};

Mutator *mutator_create(MlirContext context, RecipeList menu) {
  Mutator *mutator = xcalloc(1, sizeof *mutator);
  mutator->generator = generator_create(context);
  mutator->menu = menu;
  return mutator;
}

void mutator_destroy(Mutator *mutator) {
  if (!mutator)
    return;
  generator_destroy(mutator->generator);
  for (size_t i = 0; i < CACHED_INPUTS; i++)
    LIST_FREE(mutator->inputs[i].script);
  LIST_FREE(mutator->edited.script);
  LIST_FREE(mutator->donor.script);
  LIST_FREE(mutator->last.script);
  LIST_FREE(mutator->moved);
  text_free(&mutator->output);
  free(mutator);
}

static size_t smaller(size_t left, size_t right) {
  return left < right ? left : right;
}

static size_t draw(Mutator *mutator, size_t bound) {
  return rng_below(&mutator->rng, bound);
}

// Requires steps from outside the script.
static void replace_steps(Script *script, Range range, const Step *steps, size_t count) {
  size_t tail = script->count - range.end;
  script->count = range.begin + count + tail;
  if (!script->items || script->count > script->capacity) {
    script->capacity = script->count + script->count / 4 + 1;
    script->items = xrealloc(script->items, script->capacity * sizeof(Step));
  }
  memmove(script->items + range.begin + count, script->items + range.end, tail * sizeof(Step));
  if (count)
    memcpy(script->items + range.begin, steps, count * sizeof(Step));
}

static void copy_steps(Script *to, const Script *from, Range range) {
  replace_steps(to, (Range){0, to->count}, from->items + range.begin, range.end - range.begin);
}

// From inputs to plans and back.

static uint64_t input_key(const uint8_t *input, size_t size) {
  return hash_bytes(input, smaller(size, ENGINE_INPUT_LIMIT)) | 1ULL << 63;
}

// Records the program in `plan`. The result has no module.
static Generated build(Mutator *mutator, const Recipe *recipe, const Script *guide, Plan *plan) {
  plan->script.count = 0;
  Prompter prompter = {.guide = guide, .record = &plan->script, .rng = {recipe->seed}};
  Generated generated = generator_build_prompted(mutator->generator, recipe, &prompter);
  mlirModuleDestroy(generated.module);
  generated.module = (MlirModule){0};
  plan->profile = recipe->profile;
  plan->header = (ChoiceHeader){generated.pipeline_index, generated.features, generated.size};
  plan->op_count = prompter.op_count;
  return generated;
}

static void read_input(Mutator *mutator, const uint8_t *input, size_t size, Plan *plan) {
  uint64_t key = input_key(input, size);
  Plan *known = key == mutator->last.key ? &mutator->last : &mutator->inputs[key % CACHED_INPUTS];
  if (known->key != key) {
    Recipe recipe = engine_input_recipe(mutator->menu, input, size);
    build(mutator, &recipe, NULL, known);
    known->key = key;
  }
  plan->profile = known->profile;
  plan->header = known->header;
  plan->op_count = known->op_count;
  copy_steps(&plan->script, &known->script, (Range){0, known->script.count});
}

static const uint8_t *output_of(const Mutator *mutator) {
  return (const uint8_t *)mutator->output.data;
}

static void set_output(Mutator *mutator, Recipe recipe, const uint8_t *choices, size_t count) {
  recipe.choices = choices;
  recipe.choice_count = count;
  text_clear(&mutator->output);
  engine_input_encode(&recipe, &mutator->output);
}

static void build_output(Mutator *mutator, const Recipe *recipe, const Script *guide) {
  Generated generated = build(mutator, recipe, guide, &mutator->last);
  set_output(mutator, *recipe, generated.choices, generated.choice_count);
  size_t size = mutator->output.length;
  mutator->last.key = size <= ENGINE_INPUT_LIMIT ? input_key(output_of(mutator), size) : 0;
  text_truncate(&mutator->output, smaller(size, ENGINE_INPUT_LIMIT));
}

static size_t choose_for_output(const Mutator *mutator) {
  return engine_input_choose(mutator->menu, output_of(mutator), mutator->output.length);
}

static Recipe read_output(const Mutator *mutator) {
  return engine_input_recipe(mutator->menu, output_of(mutator), mutator->output.length);
}

// Where recipes overlap, the menu may read the output by another than the one that made it.
static void make_output(Mutator *mutator, size_t index, const Recipe *recipe, const Script *guide) {
  build_output(mutator, recipe, guide);
  if (choose_for_output(mutator) == index)
    return;
  Recipe reread = read_output(mutator);
  build_output(mutator, &reread, NULL);
}

static void make_fresh(Mutator *mutator) {
  size_t index = draw(mutator, mutator->menu.count);
  Recipe recipe = mutator->menu.recipes[index];
  recipe.choices = NULL;
  recipe.seed = rng_next(&mutator->rng);
  make_output(mutator, index, &recipe, NULL);
}

// The menu's version, so that an older input gains the newer features.
static Recipe edited_kind(const Mutator *mutator) {
  return (Recipe){.version = mutator->menu.recipes->version, .profile = mutator->edited.profile};
}

static void make_edited(Mutator *mutator) {
  uint8_t header[CHOICE_HEADER_LIMIT];
  Recipe recipe = edited_kind(mutator);
  set_output(mutator, recipe, header,
             choice_header_write(&recipe, &mutator->edited.header, header));
  recipe = read_output(mutator);
  recipe.seed = rng_next(&mutator->rng);
  make_output(mutator, choose_for_output(mutator), &recipe, &mutator->edited.script);
}

// Places in a script.

enum {
  STATEMENTS = 1 << STEP_OPEN,
  GAPS = STATEMENTS | 1 << STEP_END,
  CHOICES = 1 << STEP_BELOW | 1 << STEP_CHANCE
};

static bool is_among(Step step, unsigned kinds) {
  return kinds >> step.kind & 1 && !(step.kind == STEP_BELOW && step.detail == 1);
}

// Any step of these kinds, but no choice among one; the script's count when there is none.
static size_t pick_step(Mutator *mutator, const Script *script, unsigned kinds) {
  size_t count = 0, at = 0;
  for (size_t i = 0; i < script->count; i++)
    count += is_among(script->items[i], kinds);
  for (size_t skip = draw(mutator, count); at < script->count; at++)
    if (is_among(script->items[at], kinds) && skip-- == 0)
      break;
  return at;
}

// Empty when no statement begins there.
static Range statement_at(const Script *script, size_t at) {
  bool begins = at < script->count && script->items[at].kind == STEP_OPEN;
  return (Range){at, begins ? script_statement_end(script, at + 1) : at};
}

static Range pick_statement(Mutator *mutator, const Script *script) {
  return statement_at(script, pick_step(mutator, script, STATEMENTS));
}

// Mostly before a statement, since a list that used up its budget has no room at its end.
static Range pick_gap(Mutator *mutator) {
  const Script *script = &mutator->edited.script;
  size_t at = pick_step(mutator, script, draw(mutator, 4) ? STATEMENTS : GAPS);
  if (at == script->count)
    at = pick_step(mutator, script, GAPS);
  return (Range){at, at};
}

// Edits. One that does not apply changes nothing.

// Asks for a size that has room for so many more ops, lest they push out the last statements.
static void make_room(Plan *plan, size_t ops) {
  size_t size = plan->header.size;
  if (size < LARGEST_SIZE && size < plan->op_count + ops + FEW_OPS)
    plan->header.size = (unsigned)smaller(size + ops, LARGEST_SIZE);
}

static size_t ops_in(const Plan *plan, Range range) {
  return (range.end - range.begin) * plan->op_count / (plan->script.count + 1);
}

static void put_moved(Mutator *mutator, Range place) {
  replace_steps(&mutator->edited.script, place, mutator->moved.items, mutator->moved.count);
}

static void put_fresh(Mutator *mutator, Range place) {
  static const Step fresh[] = {{.kind = STEP_OPEN}, {.kind = STEP_CLOSE}};
  if (place.begin < mutator->edited.script.count)
    replace_steps(&mutator->edited.script, place, fresh, COUNT_OF(fresh));
}

static void change_choice(Mutator *mutator) {
  Script *script = &mutator->edited.script;
  size_t at = pick_step(mutator, script, CHOICES);
  if (at == script->count)
    return;
  Step *step = &script->items[at];
  if (step->kind == STEP_CHANCE)
    step->byte = choices_byte_takes(step->byte, step->detail) ? 0 : UINT8_MAX;
  else
    step->byte = (uint8_t)((step->byte + 1 + draw(mutator, step->detail - 1)) % step->detail);
}

static void insert_fresh(Mutator *mutator) {
  make_room(&mutator->edited, FRESH_STATEMENT_OPS);
  put_fresh(mutator, pick_gap(mutator));
}

static void replace_statement(Mutator *mutator) {
  put_fresh(mutator, pick_statement(mutator, &mutator->edited.script));
}

static void delete_statement(Mutator *mutator) {
  Script *script = &mutator->edited.script;
  replace_steps(script, pick_statement(mutator, script), NULL, 0);
}

static void duplicate_statement(Mutator *mutator) {
  Plan *plan = &mutator->edited;
  Range statement = pick_statement(mutator, &plan->script);
  copy_steps(&mutator->moved, &plan->script, statement);
  make_room(plan, ops_in(plan, statement));
  put_moved(mutator, pick_gap(mutator));
}

static void move_to(Mutator *mutator, Range statement, bool anywhere) {
  Script *script = &mutator->edited.script;
  copy_steps(&mutator->moved, script, statement);
  replace_steps(script, statement, NULL, 0);
  size_t after_next = statement_at(script, statement.begin).end;
  put_moved(mutator, anywhere ? pick_gap(mutator) : (Range){after_next, after_next});
}

static void move_statement(Mutator *mutator) {
  move_to(mutator, pick_statement(mutator, &mutator->edited.script), true);
}

static void swap_statements(Mutator *mutator) {
  move_to(mutator, pick_statement(mutator, &mutator->edited.script), false);
}

static void switch_pipeline(Mutator *mutator) {
  Plan *plan = &mutator->edited;
  unsigned seen = 0, current = plan->header.pipeline;
  for (size_t i = 0; i < mutator->menu.count; i++) {
    const Recipe *recipe = &mutator->menu.recipes[i];
    if (recipe->profile != plan->profile)
      continue;
    unsigned asked = (unsigned)draw(mutator, catalog_of(recipe)->pipelines.count);
    unsigned pipeline = recipe_pipeline(recipe, asked);
    if (pipeline != current && draw(mutator, ++seen) == 0)
      plan->header.pipeline = pipeline;
  }
}

static void switch_feature(Mutator *mutator) {
  Recipe kind = edited_kind(mutator);
  features_flip(&mutator->edited.header.features,
                (unsigned)draw(mutator, catalog_of(&kind)->features.count));
}

// Brings a few statements in a row from the donor, and the features that they are made of.
static void splice(Mutator *mutator) {
  Plan *plan = &mutator->edited;
  const Plan *donor = &mutator->donor;
  Range run = pick_statement(mutator, &donor->script);
  for (size_t more = draw(mutator, LONGEST_SPLICE); more; more--)
    run.end = statement_at(&donor->script, run.end).end;
  copy_steps(&mutator->moved, &donor->script, run);
  for (size_t i = 0; i < mutator->moved.count; i++) {
    Step step = mutator->moved.items[i];
    if (step.kind == STEP_PICK && step.detail < FIRST_BASIC_STATEMENT)
      features_add(&plan->header.features, step.detail);
  }
  bool replaces = plan->op_count > MANY_OPS || draw(mutator, 3) == 0;
  if (plan->op_count <= MANY_OPS)
    make_room(plan, ops_in(donor, run));
  put_moved(mutator, replaces ? pick_statement(mutator, &plan->script) : pick_gap(mutator));
}

typedef void Edit(Mutator *mutator);
typedef enum { SMALL, USUAL, LARGE, SIZE_CLASSES } SizeClass;

// Percentages by the program's size, which they keep in the range of seeded programs.
static const struct {
  Edit *edit;
  unsigned percent[SIZE_CLASSES];
} edits[] = {
    {change_choice, {15, 26, 26}},     {insert_fresh, {50, 20, 0}},
    {replace_statement, {10, 14, 14}}, {delete_statement, {0, 7, 35}},
    {duplicate_statement, {15, 8, 0}}, {move_statement, {2, 7, 7}},
    {swap_statements, {2, 5, 5}},      {switch_pipeline, {3, 6, 6}},
    {switch_feature, {3, 7, 7}},
};

static void any_edit(Mutator *mutator) {
  size_t ops = mutator->edited.op_count, row = 0;
  SizeClass size = ops < FEW_OPS ? SMALL : USUAL;
  if (ops > MANY_OPS)
    size = LARGE;
  for (size_t ticket = draw(mutator, 100); ticket >= edits[row].percent[size]; row++)
    ticket -= edits[row].percent[size];
  edits[row].edit(mutator);
}

static void apply(Mutator *mutator, const uint8_t *input, size_t size, Edit *edit) {
  for (unsigned i = 0; i < ATTEMPTS; i++) {
    read_input(mutator, input, size, &mutator->edited);
    edit(mutator);
    make_edited(mutator);
    if (mutator->output.length != size || memcmp(output_of(mutator), input, size) != 0)
      return;
  }
}

static size_t deliver(const Mutator *mutator, uint8_t *out, size_t capacity) {
  size_t size = smaller(mutator->output.length, capacity);
  if (size)
    memcpy(out, output_of(mutator), size);
  return size;
}

static bool is_tiny(const uint8_t *input, size_t size) {
  return engine_input_decode(input, size).choice_count < TINY_STREAM;
}

size_t mutator_mutate(Mutator *mutator, const uint8_t *input, size_t size, uint8_t *out,
                      size_t capacity, uint64_t seed) {
  mutator->rng.state = hash_scramble(seed);
  if (is_tiny(input, size) || draw(mutator, 100) < FRESH_PERCENT)
    make_fresh(mutator);
  else
    apply(mutator, input, size, any_edit);
  return deliver(mutator, out, capacity);
}

static unsigned profile_of(RecipeList menu, const uint8_t *input, size_t size) {
  return menu.recipes[engine_input_choose(menu, input, size)].profile;
}

size_t mutator_cross(Mutator *mutator, const uint8_t *input, size_t size, const uint8_t *other,
                     size_t other_size, uint8_t *out, size_t capacity, uint64_t seed) {
  if (is_tiny(input, size) || is_tiny(other, other_size) ||
      profile_of(mutator->menu, input, size) != profile_of(mutator->menu, other, other_size))
    return mutator_mutate(mutator, input, size, out, capacity, seed);
  mutator->rng.state = hash_scramble(seed);
  read_input(mutator, other, other_size, &mutator->donor);
  apply(mutator, input, size, splice);
  return deliver(mutator, out, capacity);
}
