// Reduces a campaign's failures beside it, in forked processes and within a budget, and stores the
// bugs that they prove to be.
#ifndef HARNESS_CAMPAIGN_REDUCE_QUEUE_H
#define HARNESS_CAMPAIGN_REDUCE_QUEUE_H

#include "harness/campaign/state.h"

#include <poll.h>

typedef struct ReduceQueue ReduceQueue;

// Takes up the provisional rows that earlier campaigns left.
ReduceQueue *reduce_queue_create(const CampaignState *state);
// Abandons the reductions in progress.
void reduce_queue_destroy(ReduceQueue *queue);

// Starts the reductions that are due after so many seconds of all workers' time.
void reduce_queue_staff(ReduceQueue *queue, double fuzzing_seconds);
// The same once the workers have ended: on their cores, and only for provisional rows.
void reduce_queue_staff_last(ReduceQueue *queue);
bool reduce_queue_is_busy(const ReduceQueue *queue);
// Fills one entry for each of the plan's jobs. Call reduce_queue_advance with them after a poll.
void reduce_queue_list_polled(const ReduceQueue *queue, struct pollfd *polled);
void reduce_queue_advance(ReduceQueue *queue, const struct pollfd *polled);

#endif
