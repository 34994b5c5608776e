// The table of profiles, and the header of the choice stream: pipeline, features and size.
#include "generators/generator.h"

#include "generators/core/profiles.h"

static const Model *const models[] = {&memref_model, &affine_model, &llvm_model, &fir_model,
                                      &views_model};

enum { PIPELINE_BYTES = 1, FEATURE_BYTES = 8, SIZE_BYTES = 2, MIN_SIZE = 40, MAX_SIZE = 160 };
_Static_assert(PIPELINE_BYTES + FEATURE_BYTES + SIZE_BYTES == CHOICE_HEADER_SIZE, "header layout");
enum { LIKELY_PERCENT = 85, UNLIKELY_DIVISOR = 5 };

struct Generator {
  Gen gen;
  bool dialects_loaded[COUNT_OF(models)];
};

typedef struct {
  const Feature *items[MAX_FEATURES];
  unsigned count;
} FeatureTable;

static const Model *model_of(unsigned profile) {
  if (profile >= COUNT_OF(models))
    die_internal("there is no profile number %u", profile);
  return models[profile];
}

unsigned profile_count(void) {
  return COUNT_OF(models);
}

const char *profile_name(unsigned profile) {
  return model_of(profile)->name;
}

static bool is_available(const Model *model) {
  for (const char *const *name = model->dialects; *name; name++)
    if (string_equal(*name, "fir"))
      return ir_has_fir();
  return true;
}

bool profile_is_available(unsigned profile) {
  return is_available(model_of(profile));
}

bool profile_find(const char *name, unsigned *profile) {
  for (unsigned i = 0; i < COUNT_OF(models); i++)
    if (string_equal(models[i]->name, name)) {
      *profile = i;
      return true;
    }
  return false;
}

unsigned profile_pipeline_count(unsigned profile) {
  unsigned count = 1; // a model has at least one
  while (model_of(profile)->pipelines[count].passes)
    count++;
  return count;
}

static const PipelineRow *pipeline_of(unsigned profile, unsigned index) {
  if (index >= profile_pipeline_count(profile))
    die_internal("profile %s has no pipeline number %u", profile_name(profile), index);
  return &model_of(profile)->pipelines[index];
}

const char *profile_pipeline(unsigned profile, unsigned index) {
  return pipeline_of(profile, index)->passes;
}

PipelineSet profile_pipeline_set(unsigned profile, unsigned index) {
  return pipeline_of(profile, index)->set;
}

unsigned profile_pipeline_weight(unsigned profile, unsigned index) {
  return pipeline_of(profile, index)->weight;
}

const char *pipeline_set_name(PipelineSet set) {
  return set == PIPELINES_PROMOTION ? "promotion" : "neighbours";
}

bool pipeline_set_find(const char *name, PipelineSet *set) {
  for (PipelineSet candidate = 0; candidate < PIPELINE_SET_COUNT; candidate++)
    if (string_equal(pipeline_set_name(candidate), name)) {
      *set = candidate;
      return true;
    }
  return false;
}

static bool is_listed(const Feature *const *list, const Feature *feature) {
  while (list && *list && *list != feature)
    list++;
  return list && *list;
}

static FeatureTable list_features(const Model *model) {
  FeatureTable table = {0};
  for (const Feature *const *const *group = model->features; *group; group++)
    for (const Feature *const *feature = *group; *feature; feature++) {
      if (is_listed(model->omitted, *feature))
        continue;
      if (table.count == MAX_FEATURES)
        die_internal("profile %s has more than %d features", model->name, MAX_FEATURES);
      table.items[table.count++] = *feature;
    }
  return table;
}

unsigned profile_feature_count(unsigned profile) {
  return list_features(model_of(profile)).count;
}

static const Feature *feature_of(unsigned profile, unsigned feature) {
  FeatureTable table = list_features(model_of(profile));
  if (feature >= table.count)
    die_internal("profile %s has no feature number %u", profile_name(profile), feature);
  return table.items[feature];
}

const char *profile_feature_name(unsigned profile, unsigned feature) {
  return feature_of(profile, feature)->name;
}

const char *profile_feature_summary(unsigned profile, unsigned feature) {
  return feature_of(profile, feature)->summary;
}

Generator *generator_create(MlirContext context) {
  Generator *generator = xcalloc(1, sizeof *generator);
  build_init(&generator->gen.builder, context);
  return generator;
}

void generator_destroy(Generator *generator) {
  if (!generator)
    return;
  Gen *gen = &generator->gen;
  build_free(&gen->builder);
  choices_free(&gen->choices);
  arena_free(&gen->arena);
  map_free(&gen->symbols);
  map_free(&gen->constants);
  LIST_FREE(gen->enabled);
  LIST_FREE(gen->statements);
  LIST_FREE(gen->pending);
  free(generator);
}

static void load_dialects(MlirContext context, const Model *model) {
  if (!is_available(model))
    die_bad_input("profile %s is unavailable: %s", model->name, ir_missing_dialect_hint("'fir'"));
  for (const char *const *name = model->dialects; *name; name++)
    if (mlirDialectIsNull(mlirContextGetOrLoadDialect(context, ir_ref(*name))))
      die_bad_input("profile %s needs the %s dialect, which this MLIR lacks", model->name, *name);
}

static unsigned default_weight(const PipelineRow *row) {
  return row->set == PIPELINES_PROMOTION ? row->weight : 0;
}

static unsigned draw_pipeline(Rng *rng, const PipelineRow *rows) {
  unsigned total = 0, index = 0;
  for (const PipelineRow *row = rows; row->passes; row++)
    total += default_weight(row);
  for (uint64_t ticket = rng_below(rng, total); ticket >= default_weight(&rows[index]); index++)
    ticket -= default_weight(&rows[index]);
  return index;
}

static FeatureSet feature_bit(const FeatureTable *table, const Feature *feature) {
  for (unsigned i = 0; i < table->count; i++)
    if (table->items[i] == feature)
      return (FeatureSet)1 << i;
  return 0;
}

unsigned recipe_pipeline(const Recipe *recipe, unsigned asked) {
  unsigned index = recipe->forces_pipeline ? recipe->pipeline : asked;
  FeatureSet forced = recipe->forced_on & ~recipe->forced_off;
  if (!forced)
    return index;
  FeatureTable table = list_features(model_of(recipe->profile));
  return forced & feature_bit(&table, pipeline_of(recipe->profile, index)->unsuited) ? 0 : index;
}

static unsigned choose_pipeline(Gen *gen, const Recipe *recipe) {
  Choices *choices = &gen->choices;
  unsigned index = choices->seeded ? draw_pipeline(&choices->rng, gen->model->pipelines)
                                   : (unsigned)choices_peek_field(choices, PIPELINE_BYTES) %
                                         profile_pipeline_count(recipe->profile);
  index = recipe_pipeline(recipe, index);
  choices_put_field(choices, PIPELINE_BYTES, index);
  return index;
}

static unsigned percent_under(const PipelineRow *row, const Feature *feature) {
  if (is_listed(row->likely, feature))
    return LIKELY_PERCENT;
  return is_listed(row->unlikely, feature) ? feature->percent / UNLIKELY_DIVISOR : feature->percent;
}

static void add_statement(Gen *gen, const Feature *feature) {
  LIST_PUSH(gen->statements, feature);
  gen->total_weight += feature->weight;
}

// The header records what was decided, so that the bytes replay without the recipe's overrides.
static FeatureSet choose_features(Gen *gen, const Recipe *recipe, const FeatureTable *table,
                                  const PipelineRow *row) {
  Choices *choices = &gen->choices;
  FeatureSet barred = recipe->forced_off | feature_bit(table, row->unsuited);
  FeatureSet given = choices->seeded ? 0 : choices_peek_field(choices, FEATURE_BYTES);
  FeatureSet chosen = 0;
  gen->enabled.count = gen->statements.count = gen->total_weight = 0;
  for (const Feature *const *basic = gen->model->basics; *basic; basic++)
    add_statement(gen, *basic);
  for (unsigned i = 0; i < table->count; i++) {
    const Feature *feature = table->items[i];
    FeatureSet bit = (FeatureSet)1 << i;
    bool drawn = choices->seeded && rng_below(&choices->rng, 100) < percent_under(row, feature);
    if (barred & bit || !(drawn || (given | recipe->forced_on) & bit))
      continue;
    chosen |= bit;
    LIST_PUSH(gen->enabled, feature);
    if (feature->emit)
      add_statement(gen, feature);
  }
  choices_put_field(choices, FEATURE_BYTES, chosen);
  return chosen;
}

static unsigned choose_size(Choices *choices, unsigned wanted, unsigned usual) {
  uint64_t size = choices->seeded ? MIN_SIZE + rng_below(&choices->rng, MAX_SIZE - MIN_SIZE + 1)
                                  : choices_peek_field(choices, SIZE_BYTES);
  if (choices->seeded && usual)
    size = size * usual / 100;
  if (wanted)
    size = wanted < GENERATED_SIZE_LIMIT ? wanted : GENERATED_SIZE_LIMIT;
  choices_put_field(choices, SIZE_BYTES, size);
  return (unsigned)size;
}

static void begin_program(Generator *generator, const Recipe *recipe) {
  Gen *gen = &generator->gen;
  gen->model = model_of(recipe->profile);
  gen->spelling = gen->model->spelling;
  if (!generator->dialects_loaded[recipe->profile])
    load_dialects(gen->builder.context, gen->model);
  generator->dialects_loaded[recipe->profile] = true;
  if (recipe->choices)
    choices_start_given(&gen->choices, recipe->choices, recipe->choice_count);
  else
    choices_start_seeded(&gen->choices, recipe->seed);
  arena_reset(&gen->arena);
  map_clear(&gen->symbols);
  gen->builder.op_count = gen->pending.count = gen->helper_count = gen->serial = 0;
}

// Numbers the statement that each byte picks, in a way that does not depend on the features.
static void number_statements(const Gen *gen, const FeatureTable *table, uint8_t *numbers) {
  _Static_assert(FIRST_BASIC_STATEMENT - MAX_FEATURES == 0, "features come first");
  unsigned byte = 0, tickets = 0;
  for (size_t i = 0; i < gen->statements.count; i++) {
    FeatureSet bit = feature_bit(table, gen->statements.items[i]);
    size_t number = bit ? (size_t)__builtin_ctzll(bit) : FIRST_BASIC_STATEMENT + i;
    tickets += gen->statements.items[i]->weight;
    while (byte * gen->total_weight / PICK_BOUND < tickets)
      numbers[byte++] = (uint8_t)number;
  }
}

Generated generator_build(Generator *generator, const Recipe *recipe) {
  return generator_build_prompted(generator, recipe, NULL);
}

Generated generator_build_prompted(Generator *generator, const Recipe *recipe, Prompter *prompter) {
  Gen *gen = &generator->gen;
  begin_program(generator, recipe);
  FeatureTable table = list_features(gen->model);
  unsigned pipeline_index = choose_pipeline(gen, recipe);
  const PipelineRow *pipeline = pipeline_of(recipe->profile, pipeline_index);
  FeatureSet features = choose_features(gen, recipe, &table, pipeline);
  unsigned size = choose_size(&gen->choices, recipe->size, gen->model->usual_size);
  MlirModule module = mlirModuleCreateEmpty(gen->builder.location);
  gen->builder.block = gen->module_body = mlirModuleGetBody(module);
  gen->choices.prompter = prompter;
  if (prompter)
    number_statements(gen, &table, prompter->statements);
  gen_functions(gen, size);
  if (prompter)
    prompter->op_count = gen->builder.op_count;
  return (Generated){.module = module,
                     .pipeline = pipeline->passes,
                     .pipeline_index = pipeline_index,
                     .features = features,
                     .choices = gen->choices.bytes.items,
                     .choice_count = gen->choices.consumed,
                     .spans = gen->choices.spans.items,
                     .span_count = gen->choices.spans.count};
}
