// An input that is spelt out in full, with what each external function writes and returns.
// The outside has turn 0 before the run, and turn N in the Nth external call.
#ifndef ORACLE_INTERP_SCENARIO_H
#define ORACLE_INTERP_SCENARIO_H

#include "oracle/interp/memory.h"

enum { NO_ARGUMENT = INT32_MAX };

// A global, an allocation of the source's run, or else a buffer from outside.
typedef struct {
  const char *global;
  uint32_t allocation;       // counting from 1
  uint32_t buffer, argument; // its number among the buffers, and whose own it is
  uint64_t size, align;
  const Type *element; // may be null
} ScenarioObject;

// In a cell, `object` counts the scenario's objects from 1, and `bits` is then an offset.
typedef struct {
  uint32_t turn, index; // an argument, or a result of the turn's call
  const Type *type;
  const Cell *cells;
  const char *callee;
} ScenarioValue;

typedef struct ScenarioLink {
  uint64_t at;
  Cell pointer;
  const struct ScenarioLink *next;
} ScenarioLink;

// Replaces all that an object holds.
typedef struct {
  uint32_t turn, object;
  uint8_t *bytes; // as many as the object has
  const ScenarioLink *links;
} ScenarioContents;

typedef struct Scenario {
  const ScenarioObject *objects;
  const ScenarioValue *values;
  const ScenarioContents *contents;
  uint32_t object_count, buffer_count, value_count, contents_count;
  struct Growth *growth; // when not null, it makes up the values: see growth.h
} Scenario;

// In place of input_build. What a run cannot be given stops it as unsupported.
void scenario_begin(Machine *machine, const Function *function, const Scenario *scenario);
// These speak of the machine's turn. The object is one of the source's; null leaves it alone.
const ScenarioContents *scenario_contents(const Machine *machine, uint32_t object);
void scenario_write(Machine *machine, const ScenarioContents *contents, Place place, uint64_t size);
// False when the scenario has no such value.
bool scenario_give(Machine *machine, uint32_t index, const Register *value);
// Requires a machine fresh from scenario_begin. Appends what input_describe leaves out.
void scenario_describe(const Machine *machine, Text *out);

#endif
