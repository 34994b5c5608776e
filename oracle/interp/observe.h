// What the outside world sees of a run. The source's run records it; the target's is checked
// against that record as it goes, and stops with STOP_MISMATCH where it differs.
#ifndef ORACLE_INTERP_OBSERVE_H
#define ORACLE_INTERP_OBSERVE_H

#include "oracle/interp/refine.h"
#include "oracle/program/verdict.h"

typedef struct {
  const Type *type;
  const Cell *cells;
} Value;

// An object as the outside saw it.
typedef struct {
  uint32_t object;
  Bytes bytes;
  bool owns_bytes;
} Snapshot;

typedef struct {
  const char *kind; // "a call to", "a print", "the return"
  const char *name; // the callee's; otherwise null
  const Instr *site;
  const Value *values;
  uint32_t value_count;
  size_t first_snapshot, snapshot_count;
  uint64_t step; // of the trace, if there is one
} Event;

// How the target differed, in words.
typedef struct {
  const char *kind; // without names or values
  Harm harm;
  Text subject, expected, actual;
  // For a wrong value: the source's, and the target's cells. Otherwise null.
  const Value *value;
  const Cell *actual_cells;
  // For a difference in memory: the bytes, in the target's object and the source's.
  uint32_t source_object, target_object;
  uint64_t offset;
} Mismatch;

// Reusable: a zeroed one is ready.
struct Observer {
  uint64_t seed; // decides what external functions return and write
  Text *output;  // borrowed; when set, prints go there and nothing is kept
  bool consulted_environment;
  // When set, hears of each external call of the source once that has had its effects.
  void (*after_call)(void *context, const Event *call);
  void *after_call_context;
  Arena arena;
  LIST(Event) events;
  LIST(Snapshot) snapshots;
  uint64_t snapshot_bytes;
  LIST(uint32_t) escaped; // source objects that external functions can reach
  Map visited;
  size_t position; // the events seen so far in this run
  Refinement refinement;
  Mismatch mismatch;
};

void observe_begin_source(Observer *observer, uint64_t seed, Text *output);
// The source machine must stay as it ended until the target's run is over.
void observe_begin_target(Observer *observer, const Machine *source, const Machine *target);
void observe_free(Observer *observer);

// An effect whose order and values count. `kind` is a literal such as "a print".
void observe_effect(Machine *machine, const char *kind, const Value *values, uint32_t count);
// Text that the program prints, shown by `run`. Null in any other run.
Text *observe_output(const Machine *machine);
// A call of an external function, which sees and may overwrite all that ever escaped to one.
void observe_call(Machine *machine, const Instr *call, const Function *callee,
                  const Register *arguments, uint32_t count);
// The end of the run: the results, and the memory that outlives it.
void observe_return(Machine *machine, const Instr *terminator, const Cell *frame);

#endif
