// Both versions of a function, encoded to one bound.
#ifndef ORACLE_SMT_ATTEMPT_H
#define ORACLE_SMT_ATTEMPT_H

#include "oracle/smt/encoder.h"

// One version of the function, and a machine that the encoder may overwrite.
typedef struct {
  const Program *program;
  const Function *entry;
  Machine *machine;
} Version;

typedef struct {
  Version versions[2];
  World world;
  Encoder source, target;
  // Each is true of some inputs.
  Term defined; // the source has no undefined behaviour, as far as it is followed
  Term within;  // and it ends within the bound
  Term inexact; // a version meets a gap, or the target its bound
  Term wrong;   // if not, the target does not refine the source
} Attempt;

typedef struct {
  unsigned source, target;
  bool needs_all; // refuse what meets one
} Bounds;

// Requires an attempt with only its versions set. Whatever makes terms afterwards may jump to
// `world.on_stop`, with a BvLimit or WORLD_REFUSED, so the caller sets that first.
void attempt_begin(Attempt *attempt, bool distinct_arguments, double deadline, uint64_t megabytes);
// Forgets all earlier terms.
void attempt_encode(Attempt *attempt, Bounds bounds);
void attempt_free(Attempt *attempt);

#endif
