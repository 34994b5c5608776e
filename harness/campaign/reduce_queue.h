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
  Ledger *ledger;
  Console *console;
} Workshop;

typedef struct Sifter Sifter;

// Takes up the provisional rows that earlier campaigns left.
Sifter *sifter_create(const Workshop *workshop);
// Abandons the reductions in progress.
void sifter_destroy(Sifter *sifter);

// Starts the reductions that are due after so many seconds of all workers' time.
void sifter_staff(Sifter *sifter, double fuzzing_seconds);
// The same once the workers have ended: on their cores, and only for provisional rows.
void sifter_staff_last(Sifter *sifter);
bool sifter_is_busy(const Sifter *sifter);
// Fills one entry for each of the plan's jobs. Call sifter_advance with them after a poll.
void sifter_list_polled(const Sifter *sifter, struct pollfd *polled);
void sifter_advance(Sifter *sifter, const struct pollfd *polled);

#endif
