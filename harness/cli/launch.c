#include "harness/cli/launch.h"

#include "harness/bugs/retest.h"
#include "harness/campaign/campaign.h"
#include "harness/campaign/engine.h"
#include "harness/cli/print_outcome.h"
#include "harness/compiler/build_id.h"
#include "harness/compiler/compiler.h"
#include "harness/worker/load_seeds.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/process.h"

// Unlike generated programs, many mutants never end.
enum { MUTANT_FUEL = 100000 };

static unsigned sets_of(Passes passes) {
  if (passes == PASSES_ALL)
    return (1U << PIPELINE_SET_COUNT) - 1;
  return 1U << (passes == PASSES_PROMOTION ? PIPELINES_PROMOTION : PIPELINES_NEIGHBOURS);
}

Plan launch_plan(const Options *options) {
  if (options->pipeline && options->given & OPTION(PASSES))
    die_bad_input("--pipeline and --passes exclude each other");
  if (options->cases && options->cases < options->shard.count)
    die_bad_input("--cases counts the cases of all shards, and is less than their number");
  Plan plan = {.seed = options->seed,
               .profiles = options->profiles,
               .sets = sets_of((Passes)options->passes),
               .programs = options_for_generator(options),
               .shard = options->shard,
               .cases = shard_share(options->shard, options->cases),
               .seconds = options->seconds,
               .jobs = options->jobs ? (unsigned)options->jobs : process_core_count(),
               .engine = (EngineKind)options->engine,
               .options = options_for_judge(options)};
  if (!(options->given & (OPTION(TIME) | OPTION(CASES))))
    plan.seconds = CAMPAIGN_SECONDS;
  if (options->corpus && plan.engine == ENGINE_NATIVE)
    die_bad_input("--corpus is for --engine libfuzzer or afl; the native engine keeps none");
  if (options->fail_on == FAIL_ON_REGRESSION && !options->second)
    die_bad_input("--fail-on regression needs --baseline-opt, the compiler to compare with");
  plan.reduces_every_row = options->fail_on == FAIL_ON_UNKNOWN;
  plan.samples_missed = options->second && !options->missed;
  plan.options.search = false; // it would cost a hundred times the rest of a case
  if (plan.options.proof.mode && !plan.options.proof.bound)
    plan.options.proof.bound = PROOF_BOUND;
  if (!(options->given & OPTION(PROVE_TIME)))
    plan.options.proof.seconds = CAMPAIGN_PROOF_SECONDS;
  if (!plan.options.settings.inputs)
    plan.options.settings.inputs = CAMPAIGN_INPUTS;
  if (!plan.options.settings.fuel)
    plan.options.settings.fuel = CAMPAIGN_FUEL;
  return plan;
}

static void put_flag(const char *name, const char *const *values, size_t count, Text *out) {
  for (size_t i = 0; i < count && values[i]; i++) {
    text_printf(out, " --%s%s", name, *values[i] == '-' ? "=" : " ");
    shell_quote(out, values[i]);
  }
}

SeedSet *launch_load_seeds(MlirContext context, const Options *options) {
  if (!options->from.count)
    return NULL;
  if (options->given & (OPTION(PROFILE) | OPTION(PASSES) | OPTION(ENABLE) | OPTION(DISABLE) |
                        OPTION(SIZE) | OPTION(GENERATOR_VERSION)))
    die_bad_input("--from takes its programs from the files, so it excludes --profile, --passes, "
                  "--enable, --disable, --size and --generator-version");
  JudgeOptions judging = options_for_judge(options);
  judging.proof.mode = PROVE_NEVER;
  SeedSet *seeds = load_seeds_or_die(context, options->from.items, options->from.count,
                                     options->pipeline, &judging);
  Text flags = {0};
  put_flag("from", options->from.items, options->from.count, &flags);
  put_flag("pipeline", &options->pipeline, 1, &flags);
  put_flag("lower", &options->lower, 1, &flags);
  put_flag("opt", &options->opt, 1, &flags);
  put_flag("opt-arg", options->opt_arguments.items, options->opt_arguments.count, &flags);
  seeds->flags = arena_strdup(&seeds->arena, text_string(&flags));
  text_free(&flags);
  return seeds;
}

void launch_aim_at_seeds(Plan *plan, const SeedSet *seeds, const Options *options) {
  if (!seeds)
    return;
  plan->from = seeds;
  plan->programs = (GeneratorOptions){0};
  plan->options.drops_undefined = true;
  if (!options->settings.fuel)
    plan->options.settings.fuel = MUTANT_FUEL;
}

static int64_t record_start(Store *store, const Options *options, const Plan *plan,
                            const char *stamp) {
  Text command = {0};
  text_puts(&command, "slotsmith");
  for (char *const *word = options->words; *word; word++) {
    text_putc(&command, ' ');
    shell_quote(&command, *word);
  }
  StoredCampaign campaign = {.compiler = compiler_version(options->compiler),
                             .options = text_string(&command),
                             .seed = plan->seed,
                             .stamp = stamp,
                             .lower = plan->options.lower,
                             .proof_bound = plan->options.proof.bound,
                             .settings = plan->options.settings};
  int64_t id = store_add_campaign(store, &campaign);
  text_free(&command);
  return id;
}

static bool counts_for(FailOn fail_on, const Bug *bug, int64_t campaign) {
  return fail_on == FAIL_ON_ANY || (fail_on == FAIL_ON_NEW && bug->opened_by == campaign) ||
         (fail_on == FAIL_ON_UNKNOWN && bug->status == STATUS_NEW) ||
         (fail_on == FAIL_ON_REGRESSION && bug->regression && bug->status != STATUS_INVALID);
}

// A missed promotion is a bug in the store, but no finding.
static bool has_finding(Store *store, int64_t campaign, FailOn fail_on) {
  Arena arena = {0};
  size_t count;
  const Bug *bugs = store_list_campaign_bugs(store, &arena, campaign, &count);
  bool found = false;
  for (size_t i = 0; i < count; i++)
    found |= verdict_is_finding(bugs[i].verdict) && counts_for(fail_on, &bugs[i], campaign);
  arena_free(&arena);
  return found;
}

Breakpoints *launch_cover(MlirContext context, const Options *options, Text *why_not) {
  Arena arena = {0};
  Pipeline pipeline = {0};
  if (options->pipeline)
    pipeline = pipeline_parse_or_die(options->compiler, context, &arena, options->pipeline);
  const char *passes = "";
  for (size_t i = 0; i < pipeline.count; i++)
    passes = arena_printf(&arena, "%s,%s", pipeline.steps[i].pass, passes);
  Breakpoints *blocks = options->compiler->cover(
      options->compiler, options->passes == PASSES_PROMOTION ? passes : EVERY_PASS, why_not);
  arena_free(&arena);
  return blocks;
}

// An engine needs a folder for its corpus, and all the feedback that can be had.
static Plan equip(MlirContext context, Plan plan, const Options *options, Arena *arena) {
  if (plan.engine == ENGINE_NATIVE)
    return plan;
  plan.corpus = options->corpus ? options->corpus
                                : arena_printf(arena, "%s%s.corpus", options->database,
                                               plan.from ? ".from" : "");
  engine_check_or_die(plan.engine, plan.corpus);
  Text why_not = {0};
  if (!plan.blocks && !(plan.blocks = launch_cover(context, options, &why_not)))
    notice("going on without block coverage: %s", text_string(&why_not));
  text_free(&why_not);
  return plan;
}

static RetestTotals retest_first(MlirContext context, Store *store, int64_t campaign,
                                 const Options *options) {
  if (options->retest == RETEST_NO)
    return (RetestTotals){0};
  RetestTotals totals = retest_run(&(RetestRequest){.context = context,
                                                    .store = store,
                                                    .options = options_for_judge(options),
                                                    .campaign = campaign,
                                                    .only_due = options->retest == RETEST_AUTO});
  if (totals.bugs)
    retest_print_totals(&totals, stderr);
  return totals;
}

ExitStatus launch_campaign(MlirContext context, const Plan *plan, const Options *options,
                           bool quiet) {
  Arena arena = {0};
  Plan equipped = *plan;
  equipped.learns = plan->engine == ENGINE_NATIVE; // an engine finds its own way
  Schedule schedule = schedule_create(context, &equipped);
  Store *store = store_open_or_die(options->database, STORE_WRITE);
  equipped = equip(context, equipped, options, &arena);
  const char *stamp = build_id_of(options->compiler, &arena);
  store_begin(store);
  while (!(options->given & OPTION(SEED)) && store_has_seed(store, equipped.seed))
    equipped.seed++;
  int64_t id = record_start(store, options, &equipped, stamp);
  store_commit(store);
  Console console = console_start(&schedule, store, id, options->database, options->json);
  console.quiet = quiet;
  RetestTotals retested = quiet ? (RetestTotals){0} : retest_first(context, store, id, options);
  console.retested = retested.bugs;
  // An engine's inputs have no numbers to share out.
  if (equipped.engine != ENGINE_NATIVE && equipped.shard.count > 1)
    equipped.seed = hash_combine(hash_scramble(equipped.seed), equipped.shard.index);
  CampaignCounts counts = campaign_run(context, &schedule, store, id, &console);
  Findings findings = {.own_fault = counts.faults,
                       .finding =
                           has_finding(store, id, (FailOn)options->fail_on) ||
                           (options->fail_on == FAIL_ON_REGRESSION
                                ? retested.regression
                                : retested.finding_came_back && options->fail_on != FAIL_ON_NONE),
                       .judged = tally_judged(&counts)};
  console_free(&console);
  store_close(store);
  schedule_free(&schedule);
  if (equipped.blocks != plan->blocks)
    breakpoints_destroy(equipped.blocks);
  arena_free(&arena);
  return findings_status(&findings);
}
