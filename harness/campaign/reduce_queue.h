// Reduces a campaign's failures beside it, in forked processes and within a budget, and stores the
// bugs that they prove to be.
#ifndef HARNESS_CAMPAIGN_REDUCE_QUEUE_H
#define HARNESS_CAMPAIGN_REDUCE_QUEUE_H

#include "harness/campaign/console.h"

#include <poll.h>

// What the parts of a campaign work with. Everything is borrowed.
typedef struct {
  MlirContext context;
  const Schedule *schedule;
  Store *store;
  int64_t campaign;
  Tally *ledger;
  Console *console;
} CampaignState;

typedef struct ReduceQueue ReduceQueue;

// Takes up the provisional rows that earlier campaigns left.
ReduceQueue *reduce_queue_create(const CampaignState *workshop);
// Abandons the reductions in progress.
void reduce_queue_destroy(ReduceQueue *sifter);

// Starts the reductions that are due after so many seconds of all workers' time.
void reduce_queue_staff(ReduceQueue *sifter, double fuzzing_seconds);
// The same once the workers have ended: on their cores, and only for provisional rows.
void reduce_queue_staff_last(ReduceQueue *sifter);
bool reduce_queue_is_busy(const ReduceQueue *sifter);
// Fills one entry for each of the plan's jobs. Call reduce_queue_advance with them after a poll.
void reduce_queue_list_polled(const ReduceQueue *sifter, struct pollfd *polled);
void reduce_queue_advance(ReduceQueue *sifter, const struct pollfd *polled);

#endif
