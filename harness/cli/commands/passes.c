#include "harness/cli/commands/command.h"
#include "harness/compiler/compiler.h"
#include "harness/worker/learn.h"
#include "passes/table.h"
#include "support/ir.h"
#include "support/json.h"

// One of a pass's pipelines, under one profile.
typedef struct {
  Recipe recipe;
  const char *passes;
} Use;
typedef LIST(Use) Uses;

typedef struct {
  const PassRow *row;
  PipelineSet set;
  Uses uses;
  bool is_available;
  uint64_t tried, altered, judged; // the last, of the altered
} Listing;

static bool is_use_of(const PassRow *row, const CatalogPipeline *pipeline) {
  if (row->uses || pipeline->pass)
    return pipeline->pass == row;
  size_t length = strlen(row->name);
  return string_starts_with(pipeline->passes, row->name) &&
         (!pipeline->passes[length] || pipeline->passes[length] == '{');
}

static void find_uses(Listing *listing) {
  for (Recipe recipe = {.forces_pipeline = true}; recipe.profile < profile_count();
       recipe.profile++) {
    const Catalog *catalog = catalog_of(&recipe);
    for (recipe.pipeline = 0; recipe.pipeline < catalog->pipelines.count; recipe.pipeline++) {
      const CatalogPipeline *pipeline = &catalog->pipelines.items[recipe.pipeline];
      if (!is_use_of(listing->row, pipeline))
        continue;
      listing->set = pipeline->set;
      LIST_PUSH(listing->uses, (Use){recipe, pipeline->passes});
    }
  }
}

static bool has_pass(const Compiler *compiler, MlirContext context, const char *name) {
  Arena arena = {0};
  Text text = {0};
  Pipeline pipeline;
  bool has = pipeline_parse(compiler, context, &arena, name, &pipeline, &text);
  if (has && compiler->refusal) {
    pipeline_print(&pipeline, &text);
    has = !compiler->refusal(compiler, text_string(&text));
  }
  text_free(&text);
  arena_free(&arena);
  return has;
}

static void measure(Listing *listing, Sandbox *sandbox, const Options *options) {
  JudgeOptions judging = options_for_judge(options);
  judging.search = false;
  judging.settings.inputs = CAMPAIGN_INPUTS;
  judging.settings.fuel = CAMPAIGN_FUEL;
  Reply reply = {0};
  for (uint64_t seed = 0; seed < options->cases; seed++) {
    Use use = listing->uses.items[seed % listing->uses.count];
    if (!profile_is_available(use.recipe.profile))
      continue;
    use.recipe.seed = seed;
    Case input = case_of_recipe(&use.recipe, use.passes, judging);
    listing->tried++;
    if (learn_effect(sandbox, &input) == EFFECT_NONE)
      continue;
    listing->altered++;
    sandbox_judge(sandbox, &input, 0, &reply);
    listing->judged += reply.outcomes.count && verdict_is_judged(reply.outcomes.items[0].verdict);
  }
  reply_free(&reply);
}

static bool is_first_of_its_text(const Uses *uses, size_t index) {
  for (size_t i = 0; i < index; i++)
    if (string_equal(uses->items[i].passes, uses->items[index].passes))
      return false;
  return true;
}

static void print_plain(const Listing *listing) {
  printf("%-44s %-7s %-10s ", listing->row->name, listing->is_available ? "has" : "lacks",
         pipeline_set_name(listing->set));
  if (listing->tried)
    printf("alters %3.0f%%, of which judged %3.0f%%  ",
           100.0 * (double)listing->altered / (double)listing->tried,
           listing->altered ? 100.0 * (double)listing->judged / (double)listing->altered : 0);
  puts(listing->row->profiles);
}

static void put_names(Text *line, const char *key, const char *names) {
  json_open(line, key, '[');
  char *copy = xstrdup(names ? names : ""), *rest = *copy ? copy : NULL;
  for (const char *name; (name = strsep(&rest, ","));)
    json_string(line, NULL, name);
  free(copy);
  json_close(line, ']');
}

static void print_json(const Listing *listing) {
  const PassRow *row = listing->row;
  Text line = {0};
  json_open(&line, NULL, '{');
  json_string(&line, "pass", row->name);
  json_bool(&line, "available", listing->is_available);
  json_string(&line, "set", pipeline_set_name(listing->set));
  put_names(&line, "profiles", row->profiles);
  json_open(&line, "pipelines", '[');
  for (size_t i = 0; i < listing->uses.count; i++)
    if (is_first_of_its_text(&listing->uses, i))
      json_string(&line, NULL, listing->uses.items[i].passes);
  json_close(&line, ']');
  put_names(&line, "needs", row->needs);
  put_names(&line, "avoids", row->avoids);
  json_bool(&line, "assumes_distinct_arguments", row->traits & PASS_ASSUMES_DISTINCT);
  json_bool(&line, "has_precondition", row->unmet != NULL);
  if (listing->tried) {
    json_number(&line, "cases", listing->tried);
    json_number(&line, "altered", listing->altered);
    json_number(&line, "judged", listing->judged);
  }
  json_print_line(&line);
}

static bool is_asked_for(const Options *options, const PassRow *row) {
  for (size_t i = 0; i < options->operand_count; i++)
    if (string_equal(options->operands[i], row->name))
      return true;
  return !options->operand_count;
}

static ExitStatus passes(const Options *options) {
  for (size_t i = 0; i < options->operand_count; i++)
    if (!pass_row(options->operands[i])->profiles)
      die_bad_input("pass '%s' is not in the table; see 'slotsmith passes'", options->operands[i]);
  MlirContext context = ir_context_create();
  Sandbox *sandbox = sandbox_create(context, SANDBOX_PERSISTENT);
  sandbox_trust_crashes(sandbox);
  for (const PassRow *row = pass_table; row->name; row++) {
    if (!row->profiles || !is_asked_for(options, row))
      continue;
    Listing listing = {.row = row, .is_available = has_pass(options->compiler, context, row->name)};
    find_uses(&listing);
    if (listing.is_available && listing.uses.count)
      measure(&listing, sandbox, options);
    (options->json ? print_json : print_plain)(&listing);
    LIST_FREE(listing.uses);
  }
  sandbox_destroy(sandbox);
  mlirContextDestroy(context);
  return EXIT_CLEAN;
}

const Command command_passes = {
    .name = "passes",
    .operands = "[PASS...]",
    .most_operands = SIZE_MAX,
    .summary = "List the passes that campaigns run, and say which the compiler has.",
    .options = OPTION(CASES) | OPTION(JSON) | LIMIT_OPTIONS,
    .run = passes,
};
