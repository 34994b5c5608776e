// Decides what a worker's failure is worth. One of a kind that has replayed a few times is just
// counted, unless a sample is wanted for reduction; any other is first printed, and replayed from
// that text in a fresh worker.
#ifndef HARNESS_CAMPAIGN_REPLAY_QUEUE_H
#define HARNESS_CAMPAIGN_REPLAY_QUEUE_H

#include "harness/campaign/reduce_queue.h"
#include "harness/worker/worker.h"

// Suspected hangs have a lane of their own, since each may take the full limit.
enum { LANE_QUICK, LANE_SLOW, INTAKE_LANES };

typedef struct Intake Intake;

// The workshop must outlive it.
Intake *intake_create(const Workshop *workshop);
// Failures that still wait are counted as unconfirmed.
void intake_destroy(Intake *intake);

// For a failure, or a case that was not judged. Takes over the incident.
// Never waits for a replay.
void intake_add(Intake *intake, Incident incident);
// The failures that wait or are being replayed.
size_t intake_backlog(const Intake *intake);
// Fills one entry a lane. Call intake_advance with them after a poll.
void intake_list_polled(const Intake *intake, struct pollfd *polled);
void intake_advance(Intake *intake, const struct pollfd *polled);

#endif
