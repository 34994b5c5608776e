#include "harness/launch.h"

#include "harness/campaign.h"
#include "harness/compiler.h"
#include "harness/engines/engine.h"
#include "harness/findings.h"
#include "support/files.h"
#include "support/process.h"

enum { DEFAULT_SECONDS = 60 };

static unsigned sets_of(Passes passes) {
  return (passes != PASSES_NEIGHBOURS) << PIPELINES_PROMOTION | (passes != PASSES_PROMOTION)
                                                                    << PIPELINES_NEIGHBOURS;
}

Plan launch_plan(const Options *options) {
  if (options->pipeline && options->given & OPTION(PASSES))
    die_bad_input("--pipeline and --passes exclude each other");
  Plan plan = {.seed = options->seed,
               .profiles = options->profiles,
               .sets = sets_of((Passes)options->passes),
               .wishes = options_wishes(options),
               .cases = options->cases,
               .seconds = options->seconds,
               .jobs = options->jobs ? (unsigned)options->jobs : process_core_count(),
               .engine = (EngineKind)options->engine,
               .options = options_for_judge(options),
               .limits = options->limits};
  if (!(options->given & (OPTION(TIME) | OPTION(CASES))))
    plan.seconds = DEFAULT_SECONDS;
  if (options->corpus && plan.engine == ENGINE_NATIVE)
    die_bad_input("--corpus is for --engine libfuzzer or afl; the native engine keeps none");
  plan.options.search = false; // it would cost a hundred times the rest of a case
  if (!plan.options.inputs)
    plan.options.inputs = CAMPAIGN_INPUTS;
  if (!plan.options.fuel)
    plan.options.fuel = CAMPAIGN_FUEL;
  return plan;
}

static int64_t record_start(Store *store, const Options *options, const Plan *plan) {
  Text command = {0};
  text_puts(&command, "slotsmith");
  for (char *const *word = options->words; *word; word++) {
    text_putc(&command, ' ');
    shell_quote(&command, *word);
  }
  StoredCampaign campaign = {.compiler = compiler_version(),
                             .options = text_string(&command),
                             .seed = plan->seed,
                             .settings = replay_store_settings(&plan->options, plan->limits)};
  int64_t id = store_add_campaign(store, &campaign);
  text_free(&command);
  return id;
}

// A missed promotion is a bug in the store, but no finding.
static bool has_finding(Store *store, int64_t campaign, FailOn fail_on) {
  Arena arena = {0};
  size_t count;
  const Bug *bugs = store_list_campaign_bugs(store, &arena, campaign, &count);
  bool found = false;
  for (size_t i = 0; i < count; i++)
    found |= verdict_is_finding(bugs[i].verdict) &&
             (fail_on == FAIL_ON_ANY || (fail_on == FAIL_ON_NEW && bugs[i].opened_by == campaign));
  arena_free(&arena);
  return found;
}

// An engine needs a folder for its corpus, and all the feedback that can be had.
static Plan equip(Plan plan, const Options *options, Arena *arena) {
  if (plan.engine == ENGINE_NATIVE)
    return plan;
  plan.corpus =
      options->corpus ? options->corpus : arena_printf(arena, "%s.corpus", options->database);
  engine_check_or_die(plan.engine, plan.corpus);
  Text why_not = {0};
  if (!plan.blocks && !(plan.blocks = blocks_create(&why_not)))
    notice("going on without block coverage: %s", text_string(&why_not));
  text_free(&why_not);
  return plan;
}

ExitStatus launch_campaign(MlirContext context, const Plan *plan, const Options *options,
                           bool quiet) {
  Arena arena = {0};
  Plan equipped = *plan;
  Schedule schedule = schedule_create(context, &equipped);
  Store *store = store_open_or_die(options->database, STORE_WRITE);
  equipped = equip(equipped, options, &arena);
  int64_t id = record_start(store, options, plan);
  Console console = console_start(&schedule, store, id, options->database, options->json);
  console.quiet = quiet;
  CampaignCounts counts = campaign_run(context, &schedule, store, id, &console);
  Findings findings = {.own_fault = counts.faults,
                       .finding = has_finding(store, id, (FailOn)options->fail_on),
                       .judged = ledger_judged(&counts)};
  console_free(&console);
  store_close(store);
  schedule_free(&schedule);
  if (equipped.blocks != plan->blocks)
    blocks_destroy(equipped.blocks);
  arena_free(&arena);
  return findings_status(&findings);
}
