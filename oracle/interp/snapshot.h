// The memory that an event shows: found and recorded in the source, and compared in the target.
#ifndef ORACLE_INTERP_SNAPSHOT_H
#define ORACLE_INTERP_SNAPSHOT_H

#include "oracle/interp/observe.h"

enum {
  ORDER_ATOMIC = 1,
  ORDER_ACQUIRE = 2,
  ORDER_RELEASE = 4,
  ORDER_TOTAL = 8,
  ORDER_STRONG = 16, // an exchange that does not fail spuriously
};

// What a call under this contract, which may be null, may do through one argument, or to all else.
Access snapshot_argument_rights(const Contract *contract, uint32_t argument);
Access snapshot_other_rights(const Contract *contract);

// Each requires the source's newest event.
void snapshots_take_at_call(Machine *source, Event *event, const Contract *contract);
void snapshots_take_at_return(Machine *source, Event *event);
// Another thread sees what was written before a release, and an acquire shows what that one wrote.
void snapshots_take_at_atomic(Machine *source, Event *event);
// Requires the event that the source is about to record.
void snapshots_settle_release(Machine *source, const Event *next);

// `seen` is the target's event.
void snapshots_check(Machine *target, const Event *event, const Event *seen);
void snapshots_check_at_return(Machine *target, const Event *event, const Event *seen);

static inline const Snapshot *snapshot_at(const Machine *machine, const Event *event,
                                          size_t index) {
  return &machine->observer->snapshots.items[event->first_snapshot + index];
}
// The start of the snapshot's bytes in this run; not an address when the run has none for them.
Cell snapshot_locate(Machine *machine, const Event *event, const Event *seen,
                     const Snapshot *snapshot);

#endif
