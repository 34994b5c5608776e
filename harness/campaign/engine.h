// The libFuzzer or AFL++ processes of a campaign, one for each worker.
#ifndef HARNESS_CAMPAIGN_ENGINE_H
#define HARNESS_CAMPAIGN_ENGINE_H

#include "harness/worker/mailbox.h"
#include "harness/worker/schedule.h"

typedef struct Engines Engines;

typedef struct {
  size_t inputs;    // in the corpus
  double stability; // in percent, of the least stable AFL++; 0 when none has said
} EngineTotals;

// Says what is missing before a campaign is recorded.
void engine_check_or_die(EngineKind kind, const char *corpus);

// The schedule must outlive them.
Engines *engines_create(const Schedule *schedule);
Mailbox *engines_mailbox(Engines *engines, unsigned index);
// Call often: starts those that are not running. One that ends before its first input ends the
// campaign, with its last words.
void engines_tend(Engines *engines);
void engines_stop(Engines *engines);
// Leaves all that they found in the corpus.
void engines_destroy(Engines *engines, EngineTotals *totals);

#endif
