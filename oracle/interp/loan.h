// The promises that hold while a call runs. A pointer that is passed under one becomes a loan, and
// every pointer that is based on it carries the loan's number.
#ifndef ORACLE_INTERP_LOAN_H
#define ORACLE_INTERP_LOAN_H

#include "oracle/interp/machine.h"

// Numbered from 1.
struct Loan {
  uint32_t parent;          // the loan that the argument was based on
  uint32_t object, earlier; // the open loan on that object before this one
  unsigned promises;
  bool is_open;
  uint8_t *touches; // owned; for noalias, how each byte was accessed; null before the first access
};

// One op or call in progress, on the C stack.
struct Scope {
  const Scope *outer;
  const Metadata *aliasing; // may be null
  unsigned never;
  uint32_t activation;
  uint32_t first_loan, end_loan; // those of its arguments
  uint64_t first_local;          // objects at this address and above were made in it
};

// Every scope that is opened must be closed, unless the run stops.
void scope_open(Machine *machine, Scope *scope, unsigned never, const Metadata *aliasing);
// Bases the pointer on a new loan of the innermost scope, which is given.
void scope_lend(Machine *machine, Scope *scope, Cell *pointer, unsigned promises);
void scope_close(Machine *machine, const Scope *scope);
// Whether some call in progress makes all these promises.
bool scope_promises(const Machine *machine, unsigned never);
// Whether some op in progress has a TBAA tag or alias scopes, which rule out accesses of others.
bool scope_has_metadata(const Machine *machine);

void loans_clear(Machine *machine);
// Stops the run if the access breaks a promise.
void loans_check(Machine *machine, const Cell *pointer, uint32_t id, uint64_t offset, uint64_t size,
                 Access access);
// The reads and writes through a pointer with this loan that can break no promise.
Access loans_allow(const Machine *machine, uint32_t id, uint32_t loan);
// Whether the pointer has outlived a call that promised not to capture it.
bool loan_has_expired(const Machine *machine, uint32_t loan);
// Whether it comes from a parameter with that promise.
bool loan_forbids_capture(const Machine *machine, uint32_t loan);
void loan_require_current(Machine *machine, uint32_t loan);

#endif
