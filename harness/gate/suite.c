#include "harness/gate/suite.h"

#include "harness/compiler/compiler.h"
#include "harness/sandbox/file_jobs.h"
#include "oracle/program/program.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/ir.h"

#include <inttypes.h>

enum { DEFAULT_CASES = 70000, SAMPLED_CASES = 2000 };

// So that each profile takes about as long as the others. One that is not listed gets one turn.
static const unsigned *share_turns(Arena *arena) {
  static const struct {
    const char *profile;
    unsigned turns;
  } cheap[] = {{"memref", 4}, {"llvm", 3}};
  unsigned *turns = ARENA_NEW(arena, unsigned, profile_count()), profile;
  for (unsigned i = 0; i < profile_count(); i++)
    turns[i] = 1;
  for (size_t i = 0; i < COUNT_OF(cheap); i++)
    if (profile_find(cheap[i].profile, &profile))
      turns[profile] = cheap[i].turns;
  return turns;
}

static void add_files(Suite *suite, const char *path) {
  Paths found = {0};
  if (!folder_list(&suite->arena, path, &found))
    die_bad_input("the gate needs all of its files");
  for (size_t i = 0; i < found.count; i++) {
    const char *file = found.items[i];
    if (strchr(file, '\n'))
      die_bad_input("%s: a baseline cannot hold a name with a line break", file);
    if (path_is_mlir(file) || string_equal(file, path))
      LIST_PUSH(suite->paths, file);
  }
  LIST_FREE(found);
}

void suite_open(Suite *suite, MlirContext context, const GateRequest *request) {
  *suite = (Suite){.context = context, .request = request, .plan = request->plan};
  suite->plan.seconds = 0;
  suite->plan.programs.version = 1;
  suite->plan.turns = share_turns(&suite->arena);
  if (!suite->plan.cases)
    suite->plan.cases = DEFAULT_CASES / suite->plan.options.compiler->slowness;
  suite->schedule = schedule_create(context, &suite->plan);
  // With paths, the user's files take the place of the shipped ones.
  if (!request->path_count) {
    if (!(suite->own_corpus = installation_data_file(&suite->arena, "corpus")))
      die_bad_input("slotsmith's corpus is not installed with it; name a folder of cases");
    add_files(suite, suite->own_corpus);
  }
  for (size_t i = 0; i < request->path_count; i++)
    add_files(suite, request->paths[i]);
}

void suite_close(Suite *suite) {
  schedule_free(&suite->schedule);
  LIST_FREE(suite->paths);
  arena_free(&suite->arena);
}

Recipe suite_recipe(const Suite *suite, uint64_t number) {
  return schedule_recipe(&suite->schedule, schedule_fixed_arm(&suite->schedule, number), number);
}

const char *suite_file_name(Suite *suite, size_t index) {
  const char *path = suite->paths.items[index];
  return suite->own_corpus
             ? arena_printf(&suite->arena, "corpus%s", path + strlen(suite->own_corpus))
             : path;
}

void suite_judge_file(const Suite *suite, size_t index, Limits limits, Reply *reply) {
  Sandbox *sandbox = sandbox_create(suite->context, SANDBOX_FRESH);
  Case like = {.name = suite->paths.items[index],
               .pipeline = suite->plan.programs.pipeline,
               .options = suite->request->for_files};
  like.options.settings.fuel = suite->plan.options.settings.fuel;
  like.options.settings.limits = limits;
  file_jobs_run(sandbox, JOB_JUDGE, &like, reply);
  sandbox_destroy(sandbox);
}

const char *suite_case_name(Suite *suite, size_t index, const Outcome *outcome) {
  Text name = {0};
  text_puts(&name, suite_file_name(suite, index));
  if (outcome->section)
    text_printf(&name, ":%u", outcome->section);
  if (outcome->pipeline.length)
    text_printf(&name, " %s", text_string(&outcome->pipeline));
  if (outcome->function.length)
    text_printf(&name, " @%s", text_string(&outcome->function));
  for (char *at = name.data; (at = strpbrk(at, "\r\n"));)
    *at = '?';
  const char *kept = arena_strdup(&suite->arena, text_string(&name));
  text_free(&name);
  return kept;
}

static void put_word(Text *out, const char *option, const char *value) {
  if (!value)
    return;
  text_printf(out, " %s%s", option, *option ? " " : "");
  shell_quote(out, value);
}

static void put_options(const Suite *suite, Text *out) {
  static const char *const aliasing[] = {NULL, "yes", "no"};
  const Plan *plan = &suite->plan;
  text_printf(out, "--seed %" PRIu64 " --cases %" PRIu64 " --inputs %" PRIu64 " --fuel %" PRIu64,
              plan->seed, plan->cases, plan->options.settings.inputs, plan->options.settings.fuel);
  const unsigned *profiles = suite->schedule.profiles.items;
  for (size_t i = 0; i < suite->schedule.profiles.count; i++)
    if (!i || profiles[i] != profiles[i - 1])
      text_printf(out, "%s%s", i ? "," : " --profile ", profile_name(profiles[i]));
  if (plan->programs.size)
    text_printf(out, " --size %u", plan->programs.size);
  put_word(out, "--passes", suite->request->passes);
  put_word(out, "--aliasing", aliasing[plan->options.settings.aliasing]);
  put_word(out, "--pipeline", plan->programs.pipeline);
  put_word(out, "--enable", plan->programs.enable);
  put_word(out, "--disable", plan->programs.disable);
  for (size_t i = 0; i < suite->request->path_count; i++)
    put_word(out, "", suite->request->paths[i]);
  for (char *at = out->data; (at = strpbrk(at, "\r\n"));)
    *at = ' ';
}

static void mix_in(uint64_t *hash, const char *string) {
  *hash = hash_combine(*hash, hash_bytes(string, strlen(string)));
}

// What the oracle reads, and not the printed text, which a patched compiler may spell otherwise.
// Released baselines hold this hash, so the flags, variants and cells of generated ops are frozen.
static void mix_region(uint64_t *hash, const Region *region) {
  for (const Block *block = region->blocks; block < region->blocks + region->block_count; block++)
    for (const Instr *instr = block->instrs; instr < block->instrs + block->instr_count; instr++) {
      mix_in(hash, instr->name);
      *hash = hash_combine(hash_combine(*hash, instr->flags), (uint64_t)instr->variant);
      for (uint32_t i = 0; i < instr->operand_count; i++)
        *hash = hash_combine(*hash, instr->operands[i].cell);
      for (uint32_t i = 0; i < instr->result_count; i++)
        *hash = hash_combine(*hash, instr->results[i].type->size);
      for (uint32_t i = 0; i < instr->region_count; i++)
        if (instr->regions[i].block_count)
          mix_region(hash, &instr->regions[i]);
    }
}

static void mix_module(uint64_t *hash, Oracle *oracle, MlirModule module) {
  Arena arena = {0};
  const Program *program = oracle_import(oracle, &arena, mlirModuleGetOperation(module));
  for (uint32_t i = 0; i < program->defined_count; i++)
    mix_region(hash, &program->defined[i]->body);
  arena_free(&arena);
}

static uint64_t hash_programs(Suite *suite) {
  uint64_t hash = 0;
  Oracle *oracle = oracle_create(suite->context);
  Generator *generator = generator_create(suite->context);
  for (uint64_t number = 0; number < suite->plan.cases && number < SAMPLED_CASES; number++) {
    Recipe recipe = suite_recipe(suite, number);
    Generated generated = generator_build(generator, &recipe);
    mix_in(&hash, generated.pipeline);
    hash = hash_combine(hash, hash_bytes(generated.choices, generated.choice_count));
    mix_module(&hash, oracle, generated.module);
    mlirModuleDestroy(generated.module);
  }
  generator_destroy(generator);
  oracle_destroy(oracle);
  return hash;
}

void suite_describe(Suite *suite, GateResults *census) {
  Text options = {0};
  put_options(suite, &options);
  census->options = arena_strdup(&census->arena, text_string(&options));
  text_free(&options);
  census->compiler = compiler_version(suite->plan.options.compiler);
  census->programs = hash_programs(suite);
  for (size_t i = 0; suite->own_corpus && i < suite->paths.count; i++)
    LIST_PUSH(census->shipped, arena_strdup(&census->arena, suite_file_name(suite, i)));
}

static bool has_name(const Paths *names, const char *name) {
  for (size_t i = 0; i < names->count; i++)
    if (string_equal(names->items[i], name))
      return true;
  return false;
}

void suite_narrow(Suite *suite, const GateResults *today, const GateResults *baseline,
                  const char *path) {
  for (size_t i = 0; i < baseline->shipped.count; i++)
    if (!has_name(&today->shipped, baseline->shipped.items[i]))
      die_bad_input("%s was recorded with %s, which this slotsmith does not ship. Use the "
                    "slotsmith that recorded it, or record it again.",
                    path, baseline->shipped.items[i]);
  size_t kept = 0;
  for (size_t i = 0; i < suite->paths.count; i++)
    if (has_name(&baseline->shipped, today->shipped.items[i]))
      suite->paths.items[kept++] = suite->paths.items[i];
  if (kept < suite->paths.count)
    notice("shipped files that are newer than %s, and left out until it is recorded again: %zu",
           path, suite->paths.count - kept);
  suite->paths.count = kept;
}
