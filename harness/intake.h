// Decides what a worker's failure is worth. One of a kind that has replayed a few times is just
// counted; any other is first printed, and replayed from that text in a fresh worker.
#ifndef HARNESS_INTAKE_H
#define HARNESS_INTAKE_H

#include "harness/console.h"
#include "harness/worker.h"

typedef struct Intake Intake;

// Everything is borrowed.
typedef struct {
  MlirContext context;
  const Schedule *schedule;
  Store *store;
  int64_t campaign;
  Ledger *ledger;
  Console *console;
} IntakeSetup;

Intake *intake_create(IntakeSetup setup);
// Failures that still wait are counted as unconfirmed.
void intake_destroy(Intake *intake);

// Takes over the incident's key. Never waits for a replay.
void intake_add(Intake *intake, Incident incident);
// The failures that wait or are being replayed.
size_t intake_backlog(const Intake *intake);
// Call intake_advance when this is readable; -1 when there is no backlog.
int intake_descriptor(const Intake *intake);
void intake_advance(Intake *intake);

#endif
