// Grows an input while the source runs: memory from outside gets a value when it is first read, and
// of the type that it is read as. The result is a scenario, on which both versions can then be run.
#ifndef ORACLE_INTERP_GROWTH_H
#define ORACLE_INTERP_GROWTH_H

#include "oracle/interp/scenario.h"

typedef LIST(uint64_t) GrowthChoices; // one for each value that a run needed

// With this, a choice of a pointer gives a fresh buffer.
#define GROWTH_FRESH UINT64_MAX

// Reusable: a zeroed one is ready.
typedef struct Growth {
  // Set by the caller.
  GrowthChoices choices; // a run draws further ones from `rng`
  Rng rng;
  LIST(int64_t) constants; // numbers worth trying; at least one
  // Set by a run.
  size_t used;      // of the choices
  size_t last_null; // the latest that gave no pointer where one may be wanted, from 1; or 0
  Scenario scenario;
  LIST(ScenarioObject) objects;
  LIST(ScenarioValue) values;
  LIST(ScenarioContents) contents;
  LIST(struct GrownBuffer) buffers;
  Map buffer_numbers; // by the run's object, from 1
  Arena arena;
} Growth;

// Whether the function takes an opaque pointer, and otherwise only what can be grown.
bool growth_suits(const Function *function);
// The scenario for a run that grows it; its tracer must name the growth too.
const Scenario *growth_begin(Growth *growth);
// Now the scenario repeats that run. It lasts until the next one begins.
void growth_finish(Growth *growth);
void growth_free(Growth *growth);

// For the interpreter.
bool growth_give(Growth *growth, Machine *machine, uint32_t index, const Register *value);
void growth_step(Machine *machine, const Instr *instr);
void growth_access(Growth *growth, Machine *machine, uint32_t object, uint64_t offset,
                   uint64_t size, Access access);

#endif
