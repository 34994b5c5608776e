// Properties of mutation and crossover, over seeded chains of them.
#include "generators/mutate.h"
#include "oracle/oracle.h"
#include "support/hash.h"
#include "support/ir.h"
#include "tests/unit/unit.h"

enum { MAX_RECIPES = 8, MAX_OPS = 1024, FUEL = 1000000 };

typedef struct {
  size_t size;
  uint8_t bytes[ENGINE_INPUT_LIMIT];
} Bytes;

// A program's ops in order, each as a hash of its name.
typedef struct {
  size_t count;
  uint64_t names[MAX_OPS];
} Ops;

static MlirContext context;
static Generator *generator;
static Recipe recipes[MAX_RECIPES];
static RecipeList all_profiles = {recipes, 0};

static int set_up(void **state) {
  (void)state;
  context = ir_context_create();
  generator = generator_create(context);
  for (unsigned profile = 0; profile < profile_count(); profile++)
    if (profile_is_available(profile))
      recipes[all_profiles.count++] = (Recipe){.profile = profile};
  return 0;
}

static int tear_down(void **state) {
  (void)state;
  generator_destroy(generator);
  mlirContextDestroy(context);
  return 0;
}

static void mutate(Mutator *mutator, Bytes *input, uint64_t seed) {
  input->size =
      mutator_mutate(mutator, input->bytes, input->size, input->bytes, ENGINE_INPUT_LIMIT, seed);
}

static void cross(Mutator *mutator, Bytes *input, const Bytes *other, uint64_t seed) {
  input->size = mutator_cross(mutator, input->bytes, input->size, other->bytes, other->size,
                              input->bytes, ENGINE_INPUT_LIMIT, seed);
}

static Bytes encode(Recipe recipe, const Generated *generated) {
  Text text = {0};
  recipe.choices = generated->choices;
  recipe.choice_count = generated->choice_count;
  engine_input_encode(&recipe, &text);
  Bytes input = {.size = text.length};
  memcpy(input.bytes, text.data, text.length);
  text_free(&text);
  return input;
}

static Bytes seeded_input(unsigned profile, uint64_t seed) {
  Recipe recipe = {.profile = profile, .seed = seed};
  Generated generated = generator_build(generator, &recipe);
  mlirModuleDestroy(generated.module);
  return encode(recipe, &generated);
}

static unsigned profile_of(const Bytes *input) {
  return engine_input_decode(input->bytes, input->size).profile;
}

static Bytes random_input(uint64_t seed) {
  Rng rng = {seed};
  Bytes input = {.size = rng_below(&rng, seed % 2 ? 40 : 600)};
  for (size_t i = 0; i < input.size; i++)
    input.bytes[i] = (uint8_t)rng_next(&rng);
  return input;
}

static Generated decode(const Bytes *input) {
  Recipe recipe = engine_input_decode(input->bytes, input->size);
  return generator_build(generator, &recipe);
}

static MlirWalkResult add_op(MlirOperation op, void *list) {
  Ops *ops = list;
  const char *name = ir_op_name(op);
  if (ops->count < MAX_OPS)
    ops->names[ops->count++] = hash_bytes(name, strlen(name));
  return MlirWalkResultAdvance;
}

static Ops ops_of(const Bytes *input) {
  Ops ops = {0};
  MlirModule module = decode(input).module;
  mlirOperationWalk(mlirModuleGetOperation(module), add_op, &ops, MlirWalkPreOrder);
  mlirModuleDestroy(module);
  return ops;
}

// The longest common subsequence, as a percentage of the longer program.
static unsigned percent_kept(const Ops *before, const Bytes *changed) {
  Ops after = ops_of(changed);
  unsigned row[MAX_OPS + 1] = {0};
  for (size_t i = 0; i < before->count; i++)
    for (unsigned j = 0, diagonal = 0; j < after.count; j++) {
      unsigned above = row[j + 1], skipping = above > row[j] ? above : row[j];
      row[j + 1] = before->names[i] == after.names[j] ? diagonal + 1 : skipping;
      diagonal = above;
    }
  return 100 * row[after.count] / (before->count > after.count ? before->count : after.count);
}

static int compare_numbers(const void *left, const void *right) {
  return *(const int *)left - *(const int *)right;
}

// Prints the quartiles, and returns the median.
static int summarize(const char *what, int *numbers, size_t count) {
  qsort(numbers, count, sizeof *numbers, compare_numbers);
  print_message("%s: quartiles of %zu: %d %d %d\n", what, count, numbers[count / 4],
                numbers[count / 2], numbers[count * 3 / 4]);
  return numbers[count / 2];
}

// The generator consumes exactly these bytes, with the menu and without.
static void assert_canonical(RecipeList menu, const Bytes *input) {
  const Recipe both[] = {engine_input_recipe(menu, input->bytes, input->size),
                         engine_input_decode(input->bytes, input->size)};
  for (size_t i = 0; i < COUNT_OF(both); i++) {
    Generated generated = generator_build(generator, &both[i]);
    mlirModuleDestroy(generated.module);
    Bytes again = encode(both[i], &generated);
    assert_int_equal(again.size, input->size);
    assert_memory_equal(again.bytes, input->bytes, input->size);
  }
}

static void assert_judged(Oracle *oracle, const Bytes *input, uint64_t seed) {
  MlirModule module = decode(input).module;
  assert_true(mlirOperationVerify(mlirModuleGetOperation(module)));
  Arena arena = {0};
  Judgement judgement = {0};
  const Program *program = oracle_import(oracle, &arena, mlirModuleGetOperation(module));
  oracle_judge(oracle, program, program, GENERATED_ENTRY,
               &(OracleOptions){.inputs = 4, .fuel = FUEL}, &judgement);
  if (judgement.verdict != VERDICT_OK || judgement.inputs_judged != judgement.inputs_tried)
    fail_msg("seed %lu: %s", seed, text_string(&judgement.detail));
  judgement_free(&judgement);
  arena_free(&arena);
  mlirModuleDestroy(module);
}

TEST(mutants_of_any_bytes_verify_and_are_judged) {
  Mutator *mutator = mutator_create(context, all_profiles);
  Oracle *oracle = oracle_create(context);
  for (uint64_t chain = 0; chain < 80; chain++) {
    Bytes input = random_input(chain), other = random_input(chain + 1000);
    for (uint64_t seed = chain * 8; seed < chain * 8 + 8; seed++) {
      other.bytes[0] = (uint8_t)profile_of(&input);
      if (seed % 3)
        mutate(mutator, &input, seed);
      else
        cross(mutator, &input, &other, seed);
      assert_canonical(all_profiles, &input);
      assert_judged(oracle, &input, seed);
    }
  }
  oracle_destroy(oracle);
  mutator_destroy(mutator);
}

TEST(a_result_does_not_depend_on_what_is_cached) {
  Mutator *warm = mutator_create(context, all_profiles);
  Bytes input = {0}, other = {0};
  for (uint64_t seed = 0; seed < 200; seed++) {
    Mutator *cold = mutator_create(context, all_profiles);
    Bytes again = input;
    if (seed % 4 == 3) {
      cross(warm, &input, &other, seed);
      cross(cold, &again, &other, seed);
      other = input;
    } else {
      mutate(warm, &input, seed);
      mutate(cold, &again, seed);
    }
    assert_int_equal(input.size, again.size);
    assert_memory_equal(input.bytes, again.bytes, input.size);
    mutator_destroy(cold);
  }
  mutator_destroy(warm);
}

TEST(the_menu_is_respected) {
  const Recipe offered[] = {
      {.profile = 0,
       .forces_pipeline = true,
       .pipeline = 1,
       .forced_on = {{5}},
       .forced_off = {{2}}},
      {.profile = 0, .forces_pipeline = true, .pipeline = 0, .size = 60},
      {.profile = 0, .forces_pipeline = true, .pipeline = 0, .size = 90}, // hidden by the last
      {.profile = 2, .forces_pipeline = true, .pipeline = 1, .forced_off = {{0xff}}},
      {.profile = 1, .forces_pipeline = true, .pipeline = 1, .forced_on = {{UINT64_MAX}}}};
  RecipeList menu = {offered, COUNT_OF(offered)};
  Mutator *mutator = mutator_create(context, menu);
  unsigned seen = 0;
  for (uint64_t chain = 0; chain < 60; chain++) {
    Bytes input = random_input(chain);
    for (uint64_t seed = chain * 6; seed < chain * 6 + 6; seed++) {
      mutate(mutator, &input, seed);
      assert_canonical(menu, &input);
      seen |= 1U << engine_input_choose(menu, input.bytes, input.size);
    }
  }
  assert_int_equal(seen, 0x1b);
  mutator_destroy(mutator);
}

TEST(an_output_fits_its_capacity) {
  Mutator *mutator = mutator_create(context, all_profiles);
  Bytes input = seeded_input(0, 1);
  for (size_t capacity = 1; capacity < 40; capacity++) {
    uint8_t *out = xcalloc(capacity, 1);
    assert_in_range(mutator_mutate(mutator, input.bytes, input.size, out, capacity, 1), 1,
                    capacity);
    assert_in_range(mutator_cross(mutator, NULL, 0, NULL, 0, out, capacity, capacity), 1, capacity);
    free(out);
  }
  mutator_destroy(mutator);
}

// As an engine would: overwrites, inserts or erases one.
static void change_byte(Bytes *input, uint64_t seed) {
  Rng rng = {seed};
  size_t count = engine_input_decode(input->bytes, input->size).choice_count;
  size_t at = input->size - 1 - rng_below(&rng, count), tail = input->size - at;
  if (seed % 3 == 0) {
    memmove(input->bytes + at, input->bytes + at + 1, tail - 1);
    input->size--;
    return;
  }
  if (seed % 3 == 1) {
    memmove(input->bytes + at + 1, input->bytes + at, tail);
    input->size++;
  }
  input->bytes[at] ^= 1 + rng_below(&rng, UINT8_MAX);
}

TEST(a_mutation_keeps_more_of_a_program_than_a_changed_byte) {
  enum { SAMPLES = 600, MUTATION = 0, CROSSOVER, BYTE, WAYS };
  int kept[WAYS][SAMPLES];
  size_t counts[WAYS] = {0}, unchanged = 0;
  Mutator *mutator = mutator_create(context, all_profiles);
  for (uint64_t seed = 0; seed < SAMPLES; seed++) {
    unsigned profile = recipes[seed % all_profiles.count].profile;
    Bytes input = seeded_input(profile, seed), other = seeded_input(profile, seed + SAMPLES);
    Bytes changed[WAYS] = {input, input, input};
    mutate(mutator, &changed[MUTATION], seed);
    cross(mutator, &changed[CROSSOVER], &other, seed);
    change_byte(&changed[BYTE], seed);
    unchanged += memcmp(changed[MUTATION].bytes, input.bytes, input.size) == 0;
    Ops before = ops_of(&input);
    for (unsigned way = 0; way < WAYS; way++) {
      int percent = (int)percent_kept(&before, &changed[way]);
      if (percent < 100) // doing nothing must not look local
        kept[way][counts[way]++] = percent;
    }
  }
  assert_in_range(unchanged, 0, SAMPLES / 50);
  assert_in_range(counts[MUTATION], SAMPLES / 2, SAMPLES);
  int by_byte = summarize("percent kept by a changed byte", kept[BYTE], counts[BYTE]);
  assert_in_range(summarize("by a mutation", kept[MUTATION], counts[MUTATION]), by_byte + 15, 99);
  assert_in_range(summarize("by a crossover", kept[CROSSOVER], counts[CROSSOVER]), by_byte + 10,
                  99);
  mutator_destroy(mutator);
}

TEST(long_chains_stay_in_the_usual_sizes_and_reach_every_profile) {
  enum { STEPS = 2000 };
  int sizes[STEPS];
  unsigned profiles = 0;
  Mutator *mutator = mutator_create(context, all_profiles);
  Bytes input = {0};
  for (uint64_t seed = 0; seed < STEPS; seed++) {
    if (seed % 4 == 3)
      cross(mutator, &input, &input, seed);
    else
      mutate(mutator, &input, seed);
    sizes[seed] = (int)ops_of(&input).count;
    profiles |= 1U << profile_of(&input);
  }
  assert_int_equal(__builtin_popcount(profiles), all_profiles.count);
  assert_in_range(summarize("ops", sizes, STEPS), 50, 170);
  assert_in_range(sizes[STEPS - 1], 0, ENGINE_INPUT_SIZE_LIMIT);
  mutator_destroy(mutator);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(mutants_of_any_bytes_verify_and_are_judged),
      cmocka_unit_test(a_result_does_not_depend_on_what_is_cached),
      cmocka_unit_test(the_menu_is_respected),
      cmocka_unit_test(an_output_fits_its_capacity),
      cmocka_unit_test(a_mutation_keeps_more_of_a_program_than_a_changed_byte),
      cmocka_unit_test(long_chains_stay_in_the_usual_sizes_and_reach_every_profile),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
