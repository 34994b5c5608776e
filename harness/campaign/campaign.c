#include "harness/campaign/campaign.h"

#include "harness/campaign/engine.h"
#include "harness/campaign/reduce_queue.h"
#include "harness/campaign/replay_queue.h"
#include "harness/campaign/second_compiler_report.h"
#include "harness/campaign/steering.h"
#include "harness/worker/pool.h"
#include "support/clock.h"

#include <math.h>
#include <signal.h>

enum {
  POLL_MILLISECONDS = 50,
  BACKLOG_LIMIT = 256, // beyond it the workers wait for the replays
  SAMPLE_SPACING = 20, // samples are at least this fraction of the elapsed time apart
};
// In seconds. The grace is for the cases in hand when the campaign is told to stop.
static const double save_period = 1, advice_period = 0.2, grace = 2;
static const double least_triage = 3, most_triage = 30, most_slow_triage = 45;

typedef struct {
  const Plan *plan;
  CampaignState state;
  Pool pool;
  struct pollfd *polled; // the workers' sockets, then the reductions', then the replays'
  Tally tally;
  Steering steering;
  ReplayQueue *replays;
  ReduceQueue *reductions;
  Engines *engines; // null for the native one
  double start, next_save, next_sample, next_advice;
  // Each of these is 0 until it is known.
  double stopped_at; // when the workers were told to stop
  double fuzzed_for; // when the last of them ended
  double give_up_at; // on replays and reductions
} Campaign;

static volatile sig_atomic_t interrupted;

static void on_interrupt(int number) {
  (void)number;
  interrupted = true;
}

static void catch_interrupts(void) {
  struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, hangup;
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  sigaction(SIGXCPU, &action, NULL);
  if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) // as under nohup
    sigaction(SIGHUP, &action, NULL);
}

static double elapsed(const Campaign *campaign) {
  return clock_seconds() - campaign->start;
}

static CampaignCounts count(const Campaign *campaign) {
  CampaignCounts counts = campaign->tally.counts;
  counts.seconds = campaign->fuzzed_for > 0 ? campaign->fuzzed_for : elapsed(campaign);
  counts.changed += pool_count_changed(&campaign->pool);
  for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
    uint64_t cases = pool_count_verdict(&campaign->pool, (Verdict)verdict);
    counts.verdicts[verdict] += cases;
    counts.cases += cases;
  }
  return counts;
}

static void save(Campaign *campaign, bool finished) {
  Store *store = campaign->state.store;
  int64_t id = campaign->state.campaign;
  store_begin(store);
  tally_store_hits(&campaign->tally, store, id);
  CampaignCounts counts = count(campaign);
  store_update_campaign(store, id, &counts, finished);
  if (finished || (campaign->fuzzed_for == 0 && counts.seconds >= campaign->next_sample)) {
    store_add_sample(store, id, &counts);
    double spacing = counts.seconds / SAMPLE_SPACING;
    campaign->next_sample = counts.seconds + (spacing > save_period ? spacing : save_period);
  }
  store_commit(store);
  campaign->next_save = elapsed(campaign) + save_period;
}

// How long the provisional rows and the replays that are left at the end may take.
static double triage_seconds(const Plan *plan) {
  double seconds = schedule_is_fixed(plan) ? most_triage : plan->seconds / 3;
  return fmin(fmin(fmax(seconds, least_triage), most_triage) * plan->options.compiler->slowness,
              most_slow_triage);
}

static void give_up_by(Campaign *campaign, double moment) {
  if (campaign->give_up_at == 0 || moment < campaign->give_up_at)
    campaign->give_up_at = moment;
}

static void advise(Campaign *campaign) {
  const Schedule *schedule = campaign->state.schedule;
  ArmEffort *arms = campaign->pool.shared->arms;
  steering_advise(&campaign->steering, arms, schedule->arms.count);
  for (size_t i = 0; i < schedule->arms.count; i++)
    arms[i].share = balance_share(schedule->arms.items[i].share,
                                  map_slot(&campaign->tally.bugs_by_arm, i + 1)->number);
}

// Returns false when the campaign has waited long enough for what is in hand.
static bool keep_time(Campaign *campaign) {
  const Plan *plan = campaign->plan;
  double now = elapsed(campaign);
  bool time_is_up = plan->seconds > 0 && now >= plan->seconds;
  if (!campaign->pool.shared->stop && (interrupted || time_is_up)) {
    campaign->pool.shared->stop = true;
    campaign->stopped_at = now;
  }
  if (interrupted)
    give_up_by(campaign, now + grace);
  // A fixed schedule has every failure replayed, however long that takes.
  if (campaign->fuzzed_for > 0 && !plan->reduces_every_row &&
      !(schedule_is_fixed(plan) && replay_queue_backlog(campaign->replays)))
    give_up_by(campaign, now + triage_seconds(plan));
  if (!schedule_is_fixed(plan) && now >= campaign->next_advice) {
    advise(campaign);
    campaign->next_advice = now + advice_period;
  }
  if (now >= campaign->next_save)
    save(campaign, false);
  CampaignCounts counts = count(campaign);
  console_progress(campaign->state.console, &counts);
  return campaign->give_up_at == 0 || now < campaign->give_up_at;
}

// Starts the workers that are missing, and ends those that are late. False when all are done.
static bool staff_workers(Campaign *campaign) {
  bool is_stopping = campaign->pool.shared->stop;
  if (is_stopping && elapsed(campaign) > campaign->stopped_at + grace)
    pool_kill(&campaign->pool);
  return pool_resume(&campaign->pool,
                     !is_stopping && replay_queue_backlog(campaign->replays) >= BACKLOG_LIMIT,
                     campaign->polled);
}

// Returns whether anything is still to be waited for.
static bool staff(Campaign *campaign) {
  bool fuzzing = staff_workers(campaign);
  if (campaign->engines && fuzzing)
    engines_tend(campaign->engines);
  if (!fuzzing && campaign->fuzzed_for == 0) {
    campaign->fuzzed_for = elapsed(campaign);
    if (campaign->engines)
      engines_stop(campaign->engines);
  }
  if (!interrupted && fuzzing)
    reduce_queue_staff(campaign->reductions, elapsed(campaign) * campaign->plan->jobs);
  else if (!interrupted)
    reduce_queue_staff_last(campaign->reductions);
  return fuzzing || replay_queue_backlog(campaign->replays) ||
         (!interrupted && reduce_queue_is_busy(campaign->reductions));
}

static void hear_worker(void *owner, CaseReport report) {
  Campaign *campaign = owner;
  bool is_finding = verdict_is_finding(report.verdict);
  if (is_finding && campaign->plan->options.second && report.second == VERDICT_OK)
    text_puts(&report.key, STORE_REGRESSION);
  if (is_finding)
    steering_note(&campaign->steering, &report);
  replay_queue_add(campaign->replays, report);
}

static size_t polled_count(const Plan *plan) {
  return pool_polled_count(plan) + plan->jobs + REPLAY_LANES;
}

static void supervise(Campaign *campaign) {
  unsigned jobs = campaign->plan->jobs;
  struct pollfd *slots = campaign->polled + pool_polled_count(campaign->plan),
                *lanes = slots + jobs;
  while (staff(campaign) && keep_time(campaign)) {
    reduce_queue_list_polled(campaign->reductions, slots);
    replay_queue_list_polled(campaign->replays, lanes);
    if (poll(campaign->polled, polled_count(campaign->plan), POLL_MILLISECONDS) <= 0)
      continue;
    replay_queue_advance(campaign->replays, lanes);
    reduce_queue_advance(campaign->reductions, slots);
    pool_collect(&campaign->pool, campaign->polled, hear_worker, campaign);
  }
}

static CampaignCounts finish(Campaign *campaign) {
  pool_kill(&campaign->pool);
  reduce_queue_destroy(campaign->reductions);
  replay_queue_destroy(campaign->replays);
  save(campaign, true);
  if (campaign->engines)
    engines_destroy(campaign->engines, &campaign->tally.engines);
  campaign->tally.invalid_mutants = pool_count_invalid(&campaign->pool);
  campaign->tally.proofs = pool_count_proofs(&campaign->pool);
  CampaignCounts counts = count(campaign);
  if (campaign->state.console->json)
    second_compiler_report(&campaign->state);
  console_summary(campaign->state.console, &counts, &campaign->tally, interrupted);
  pool_destroy(&campaign->pool);
  free(campaign->polled);
  steering_free(&campaign->steering);
  tally_free(&campaign->tally);
  return counts;
}

CampaignCounts campaign_run(MlirContext context, const Schedule *schedule, Store *store, int64_t id,
                            Console *console) {
  const Plan *plan = schedule->plan;
  Campaign campaign = {.plan = plan,
                       .state = {context, schedule, store, id, &campaign.tally, console},
                       .pool = pool_create(context, schedule),
                       .polled = xcalloc(polled_count(plan), sizeof(struct pollfd)),
                       .start = clock_seconds()};
  campaign.engines = plan->engine == ENGINE_NATIVE ? NULL : engines_create(schedule);
  for (unsigned i = 0; campaign.engines && i < plan->jobs; i++)
    campaign.pool.workers[i].mailbox = engines_mailbox(campaign.engines, i);
  campaign.replays = replay_queue_create(&campaign.state);
  campaign.reductions = reduce_queue_create(&campaign.state);
  catch_interrupts();
  supervise(&campaign);
  return finish(&campaign);
}
