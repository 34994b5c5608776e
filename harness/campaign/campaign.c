#include "harness/campaign/campaign.h"

#include "harness/campaign/engine.h"
#include "harness/campaign/replay_queue.h"
#include "harness/campaign/steering.h"
#include "harness/compiler/opt_tool.h"
#include "harness/sandbox/second_compiler.h"
#include "support/clock.h"

#include <signal.h>

enum {
  POLL_MILLISECONDS = 50,
  BACKLOG_LIMIT = 256, // beyond it the workers wait for the replays
  SAMPLE_SPACING = 20, // samples are at least this fraction of the elapsed time apart
};
// In seconds. The grace is for the cases in hand when the campaign is told to stop.
static const double save_period = 1, advice_period = 0.2, grace = 2;
static const double least_triage = 3, most_triage = 30, tool_triage = 45;

typedef struct {
  const Plan *plan;
  CampaignState workshop;
  PoolShared *board;
  Worker *workers;
  struct pollfd *polled; // the workers' sockets, then the sifter's, then the intake's
  CrashReport autopsy;
  Tally ledger;
  Steering steering;
  ReplayQueue *intake;
  ReduceQueue *sifter;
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
  if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) // as under nohup
    sigaction(SIGHUP, &action, NULL);
}

static double elapsed(const Campaign *campaign) {
  return clock_seconds() - campaign->start;
}

static CampaignCounts count(const Campaign *campaign) {
  CampaignCounts counts = campaign->ledger.counts;
  counts.seconds = campaign->fuzzed_for > 0 ? campaign->fuzzed_for : elapsed(campaign);
  for (unsigned i = 0; i < campaign->plan->jobs; i++) {
    const WorkerShared *desk = campaign->workers[i].desk;
    counts.changed += desk->changed;
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
      uint64_t cases = desk->verdicts[verdict];
      counts.verdicts[verdict] += cases;
      counts.cases += cases;
    }
  }
  return counts;
}

static void save(Campaign *campaign, bool finished) {
  Store *store = campaign->workshop.store;
  int64_t id = campaign->workshop.campaign;
  store_begin(store);
  tally_store_hits(&campaign->ledger, store, id);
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
  if (opt_tool_chosen())
    return tool_triage;
  double seconds = schedule_is_fixed(plan) ? most_triage : plan->seconds / 10;
  return seconds < least_triage ? least_triage : seconds > most_triage ? most_triage : seconds;
}

static void give_up_by(Campaign *campaign, double moment) {
  if (campaign->give_up_at == 0 || moment < campaign->give_up_at)
    campaign->give_up_at = moment;
}

// Returns false when the campaign has waited long enough for what is in hand.
static bool keep_time(Campaign *campaign) {
  const Plan *plan = campaign->plan;
  double now = elapsed(campaign);
  bool time_is_up = plan->seconds > 0 && now >= plan->seconds;
  if (!campaign->board->stop && (interrupted || time_is_up)) {
    campaign->board->stop = true;
    campaign->stopped_at = now;
  }
  if (interrupted)
    give_up_by(campaign, now + grace);
  // A fixed schedule has every failure replayed, however long that takes.
  if (campaign->fuzzed_for > 0 &&
      !(schedule_is_fixed(plan) && replay_queue_backlog(campaign->intake)))
    give_up_by(campaign, now + triage_seconds(plan));
  if (!schedule_is_fixed(plan) && now >= campaign->next_advice) {
    steering_advise(&campaign->steering, campaign->board->arms,
                    campaign->workshop.schedule->arms.count);
    campaign->next_advice = now + advice_period;
  }
  if (now >= campaign->next_save)
    save(campaign, false);
  CampaignCounts counts = count(campaign);
  console_progress(campaign->workshop.console, &counts);
  return campaign->give_up_at == 0 || now < campaign->give_up_at;
}

// Starts the workers that are missing, and ends those that are late. False when all are done.
static bool staff_workers(Campaign *campaign) {
  const Plan *plan = campaign->plan;
  const PoolShared *board = campaign->board;
  bool late = board->stop && elapsed(campaign) > campaign->stopped_at + grace;
  bool congested = !board->stop && replay_queue_backlog(campaign->intake) >= BACKLOG_LIMIT;
  bool busy = false;
  for (unsigned i = 0; i < plan->jobs; i++) {
    Worker *worker = &campaign->workers[i];
    if (late)
      process_kill(&worker->process);
    campaign->polled[i] = congested ? (struct pollfd){.fd = -1} : worker_resume(worker);
    busy |= worker->process.pid || worker_has_cases(worker);
  }
  return busy;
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
    reduce_queue_staff(campaign->sifter, elapsed(campaign) * campaign->plan->jobs);
  else if (!interrupted)
    reduce_queue_staff_last(campaign->sifter);
  return fuzzing || replay_queue_backlog(campaign->intake) ||
         (!interrupted && reduce_queue_is_busy(campaign->sifter));
}

static void hear_worker(Campaign *campaign, Worker *worker) {
  CaseReport incident;
  if (!worker_collect(worker, &campaign->autopsy, &incident))
    return;
  if (verdict_is_finding(incident.verdict))
    steering_note(&campaign->steering, &incident);
  replay_queue_add(campaign->intake, incident);
}

static size_t polled_count(const Plan *plan) {
  return 2 * (size_t)plan->jobs + INTAKE_LANES;
}

static void supervise(Campaign *campaign) {
  unsigned jobs = campaign->plan->jobs;
  struct pollfd *sieves = campaign->polled + jobs, *lanes = sieves + jobs;
  while (staff(campaign) && keep_time(campaign)) {
    reduce_queue_list_polled(campaign->sifter, sieves);
    replay_queue_list_polled(campaign->intake, lanes);
    if (poll(campaign->polled, polled_count(campaign->plan), POLL_MILLISECONDS) <= 0)
      continue;
    replay_queue_advance(campaign->intake, lanes);
    reduce_queue_advance(campaign->sifter, sieves);
    for (unsigned i = 0; i < jobs; i++)
      if (campaign->polled[i].revents)
        hear_worker(campaign, &campaign->workers[i]);
  }
}

static CampaignCounts finish(Campaign *campaign) {
  for (unsigned i = 0; i < campaign->plan->jobs; i++)
    process_kill(&campaign->workers[i].process);
  reduce_queue_destroy(campaign->sifter);
  replay_queue_destroy(campaign->intake);
  save(campaign, true);
  if (campaign->engines)
    engines_destroy(campaign->engines, &campaign->ledger.engines);
  CampaignCounts counts = count(campaign);
  bool json = campaign->workshop.console->json; // whose last line is the summary
  if (json && !interrupted)
    second_compiler_report(&campaign->workshop);
  console_summary(campaign->workshop.console, &counts, &campaign->ledger, interrupted);
  if (!json && !interrupted)
    second_compiler_report(&campaign->workshop);
  for (unsigned i = 0; i < campaign->plan->jobs; i++)
    worker_destroy(&campaign->workers[i]);
  free(campaign->workers);
  free(campaign->polled);
  board_destroy(campaign->board, campaign->workshop.schedule);
  crash_report_free(&campaign->autopsy);
  steering_free(&campaign->steering);
  tally_free(&campaign->ledger);
  return counts;
}

CampaignCounts campaign_run(MlirContext context, const Schedule *schedule, Store *store, int64_t id,
                            Console *console) {
  const Plan *plan = schedule->plan;
  Campaign campaign = {.plan = plan,
                       .workshop = {context, schedule, store, id, &campaign.ledger, console},
                       .board = board_create(schedule),
                       .workers = xcalloc(plan->jobs, sizeof(Worker)),
                       .polled = xcalloc(polled_count(plan), sizeof(struct pollfd)),
                       .start = clock_seconds()};
  for (unsigned i = 0; i < plan->jobs; i++)
    campaign.workers[i] = worker_create(context, schedule, campaign.board);
  campaign.engines = plan->engine == ENGINE_NATIVE ? NULL : engines_create(schedule);
  for (unsigned i = 0; campaign.engines && i < plan->jobs; i++)
    campaign.workers[i].mailbox = engines_mailbox(campaign.engines, i);
  campaign.intake = replay_queue_create(&campaign.workshop);
  campaign.sifter = reduce_queue_create(&campaign.workshop);
  catch_interrupts();
  supervise(&campaign);
  return finish(&campaign);
}
