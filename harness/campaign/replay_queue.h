// Decides what a worker's failure is worth. One of a kind that has replayed a few times is just
// counted, unless a sample is wanted for reduction; any other is first printed, and replayed from
// that text in a fresh worker.
#ifndef HARNESS_CAMPAIGN_REPLAY_QUEUE_H
#define HARNESS_CAMPAIGN_REPLAY_QUEUE_H

#include "harness/campaign/state.h"
#include "harness/worker/worker.h"

// Suspected hangs have a lane of their own, since each may take the full limit.
enum { LANE_QUICK, LANE_SLOW, REPLAY_LANES };

typedef struct ReplayQueue ReplayQueue;

// The state must outlive it.
ReplayQueue *replay_queue_create(const CampaignState *state);
// Failures that still wait are counted as unconfirmed.
void replay_queue_destroy(ReplayQueue *queue);

// For a failure, or a case that was not judged. Takes over the report.
// Never waits for a replay.
void replay_queue_add(ReplayQueue *queue, CaseReport report);
// The failures that wait or are being replayed.
size_t replay_queue_backlog(const ReplayQueue *queue);
// Fills one entry a lane. Call replay_queue_advance with them after a poll.
void replay_queue_list_polled(const ReplayQueue *queue, struct pollfd *polled);
void replay_queue_advance(ReplayQueue *queue, const struct pollfd *polled);

#endif
