// A record of one run, step by step: what each op was given, and which write each read saw.
#ifndef ORACLE_INTERP_TRACE_H
#define ORACLE_INTERP_TRACE_H

#include "oracle/interp/dependence_log.h"

enum { MAX_TRACED_STEPS = 1 << 20 };

// One execution of one op. Steps count from 1; 0 stands for the run's input.
typedef struct {
  const Instr *instr;
  const Cell *operands; // their cells, one after the other; null when they are too many to keep
  const Cell *results;  // likewise; also null until the op has finished
  uint32_t saw;         // the latest write that the op read from
} Step;

typedef struct {
  uint32_t step, saw;
  uint32_t object;
  uint64_t offset, size;
  Access access;
} TracedAccess;

// A zeroed one is ready for one run.
struct Tracer {
  Text *listing;         // borrowed; when set, gets a line for each read and write
  DependenceLog *log;    // owned; when set, takes the place of the record
  struct Growth *growth; // borrowed; likewise
  LIST(Step) steps;
  LIST(TracedAccess) accesses;
  Map writers; // a byte's address to the step that wrote it last
  uint32_t current;
  uint64_t kept_cells;
  Arena arena;
};

void trace_free(Tracer *tracer);
// Runs the instruction. When the record is full, switches tracing off for the rest of the run.
void trace_step(Machine *machine, const Instr *instr);
void trace_access(Machine *machine, uint32_t object, uint64_t offset, uint64_t size, Access access);

static inline const Step *trace_at(const Tracer *tracer, uint32_t step) {
  return &tracer->steps.items[step - 1];
}

// The cells of one operand or result of a step; null when they were not kept.
const Cell *trace_operand(const Step *step, uint32_t index);
const Cell *trace_result(const Step *step, uint32_t index);
// "the memref.load at line 9"
void trace_name(const Instr *instr, Text *out);

#endif
