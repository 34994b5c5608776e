// What a proof is asked, and what it comes to.
#ifndef ORACLE_PROGRAM_PROOF_H
#define ORACLE_PROGRAM_PROOF_H

#include <stdbool.h>
#include <stdint.h>

#define PROOF_BOUND 4
#define PROOF_SECONDS 10
#define PROOF_MEGABYTES 1024

typedef enum {
  PROVE_NEVER,
  PROVE_UNREACHED, // only when the runs left a changed access unreached
  PROVE_ALWAYS,
  PROVE_ALONE, // and run no input but the solver's
} ProofMode;

// Zero means the default in every field. The limits are for one function.
typedef struct {
  ProofMode mode;
  uint64_t bound, megabytes;
  double seconds; // of CPU time
} ProofOptions;

typedef enum { PROOF_NOT_ASKED, PROOF_NONE, PROOF_BOUNDED, PROOF_FULL } ProofKind;

typedef struct {
  ProofKind kind;
  unsigned bound;        // of a bounded one; else 0
  unsigned not_replayed; // counterexamples that the interpreter did not bear out
  bool refutes;          // the miscompile's witness is the solver's
} Proof;

// Of the cases that the solver was asked about. One that it refuted has no kind.
typedef struct {
  uint64_t kinds[PROOF_FULL + 1], refuted, not_replayed;
} ProofCounts;

static inline const char *proof_name(ProofKind kind) {
  return kind == PROOF_FULL ? "full" : kind == PROOF_BOUNDED ? "bounded" : "none";
}

#endif
