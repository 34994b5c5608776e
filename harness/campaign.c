#include "harness/campaign.h"

#include "harness/intake.h"
#include "support/clock.h"

#include <poll.h>
#include <signal.h>

enum {
  POLL_MILLISECONDS = 50,
  BACKLOG_LIMIT = 256, // beyond it the workers wait for the replays
  SAMPLE_SPACING = 20, // samples are at least this fraction of the elapsed time apart
};
static const double save_period = 1, interrupt_grace = 2;

typedef struct {
  const Plan *plan;
  Store *store;
  int64_t id;
  Console *console;
  Board *board;
  Worker *workers;
  struct pollfd *polled; // the workers' sockets, then the intake's
  Autopsy autopsy;
  Ledger ledger;
  Intake *intake;
  double start, next_save, next_sample;
  double give_up_at; // 0 until it is interrupted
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

static CampaignCounts count(const Campaign *campaign) {
  CampaignCounts counts = campaign->ledger.counts;
  counts.seconds = clock_seconds() - campaign->start;
  for (unsigned i = 0; i < campaign->plan->jobs; i++) {
    const Desk *desk = campaign->workers[i].desk;
    counts.changed += desk->changed;
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
      uint64_t cases = desk->verdicts[verdict];
      counts.verdicts[verdict] += cases;
      counts.cases += cases;
    }
  }
  return counts;
}

static void save(Campaign *campaign, const CampaignCounts *counts, bool finished) {
  store_begin(campaign->store);
  ledger_store_hits(&campaign->ledger, campaign->store, campaign->id);
  store_update_campaign(campaign->store, campaign->id, counts, finished);
  if (finished || counts->seconds >= campaign->next_sample) {
    store_add_sample(campaign->store, campaign->id, counts);
    campaign->next_sample = counts->seconds + counts->seconds / SAMPLE_SPACING;
  }
  store_commit(campaign->store);
  campaign->next_save = counts->seconds + save_period;
}

// Returns false when an interrupted campaign has waited long enough for its workers and replays.
static bool keep_time(Campaign *campaign) {
  const Plan *plan = campaign->plan;
  CampaignCounts counts = count(campaign);
  if (interrupted && campaign->give_up_at == 0)
    campaign->give_up_at = counts.seconds + interrupt_grace;
  if (interrupted || (plan->seconds > 0 && counts.seconds >= plan->seconds))
    campaign->board->stop = true;
  if (counts.seconds >= campaign->next_save)
    save(campaign, &counts, false);
  console_progress(campaign->console, &counts);
  return campaign->give_up_at == 0 || counts.seconds < campaign->give_up_at;
}

// Starts the workers that are missing. Returns whether anything is still to be waited for.
static bool staff(Campaign *campaign) {
  const Plan *plan = campaign->plan;
  const Board *board = campaign->board;
  bool cases_left = !board->stop && (!plan->cases || board->next_case < plan->cases);
  bool congested = intake_backlog(campaign->intake) >= BACKLOG_LIMIT;
  bool busy = intake_backlog(campaign->intake) > 0;
  for (unsigned i = 0; i < plan->jobs; i++) {
    Process *process = &campaign->workers[i].process;
    if (!process->pid && cases_left && !congested)
      worker_start(&campaign->workers[i]);
    busy |= process->pid != 0;
    campaign->polled[i] =
        (struct pollfd){.fd = process->pid && !congested ? process->socket : -1, .events = POLLIN};
  }
  campaign->polled[plan->jobs] =
      (struct pollfd){.fd = intake_descriptor(campaign->intake), .events = POLLIN};
  return busy;
}

static void hear_worker(Campaign *campaign, Worker *worker) {
  Incident incident;
  if (!worker_collect(worker, &campaign->autopsy, &incident))
    return;
  if (verdict_is_finding(incident.verdict)) {
    intake_add(campaign->intake, incident);
    return;
  }
  ledger_remark(&campaign->ledger, verdict_name(incident.verdict), text_string(&incident.key),
                incident.number);
  text_free(&incident.key);
}

static void supervise(Campaign *campaign) {
  unsigned jobs = campaign->plan->jobs;
  while (staff(campaign) && keep_time(campaign)) {
    if (poll(campaign->polled, jobs + 1, POLL_MILLISECONDS) <= 0)
      continue;
    if (campaign->polled[jobs].revents)
      intake_advance(campaign->intake);
    for (unsigned i = 0; i < jobs; i++)
      if (campaign->polled[i].revents)
        hear_worker(campaign, &campaign->workers[i]);
  }
}

static CampaignCounts finish(Campaign *campaign) {
  for (unsigned i = 0; i < campaign->plan->jobs; i++)
    process_kill(&campaign->workers[i].process);
  intake_destroy(campaign->intake);
  CampaignCounts counts = count(campaign);
  save(campaign, &counts, true);
  console_summary(campaign->console, &counts, &campaign->ledger, interrupted);
  for (unsigned i = 0; i < campaign->plan->jobs; i++)
    worker_destroy(&campaign->workers[i]);
  free(campaign->workers);
  free(campaign->polled);
  shared_free(campaign->board, sizeof(Board));
  autopsy_free(&campaign->autopsy);
  ledger_free(&campaign->ledger);
  return counts;
}

CampaignCounts campaign_run(MlirContext context, const Schedule *schedule, Store *store, int64_t id,
                            Console *console) {
  const Plan *plan = schedule->plan;
  Campaign campaign = {.plan = plan,
                       .store = store,
                       .id = id,
                       .console = console,
                       .board = shared_alloc(sizeof(Board)),
                       .workers = xcalloc(plan->jobs, sizeof(Worker)),
                       .polled = xcalloc(plan->jobs + 1, sizeof(struct pollfd)),
                       .start = clock_seconds()};
  for (unsigned i = 0; i < plan->jobs; i++)
    campaign.workers[i] = worker_create(context, schedule, campaign.board);
  campaign.intake =
      intake_create((IntakeSetup){context, schedule, store, id, &campaign.ledger, console});
  catch_interrupts();
  supervise(&campaign);
  return finish(&campaign);
}
