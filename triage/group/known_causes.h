// What tells the causes in one pass apart, and what joins the forms that one cause takes.
#ifndef TRIAGE_GROUP_KNOWN_CAUSES_H
#define TRIAGE_GROUP_KNOWN_CAUSES_H

#include "triage/group/ir_features.h"
#include "triage/group/signature.h"

// The ways in which a failure shows.
enum {
  SHOWS_LOST_STORE = 1,
  SHOWS_OTHER_VALUE = 2,
  SHOWS_OTHER_EFFECTS = 4,
  SHOWS_MISALIGNED = 8,
  SHOWS_BREAKDOWN = 16, // a crash, invalid IR or a hang
  SHOWS_WRONG = SHOWS_LOST_STORE | SHOWS_OTHER_VALUE | SHOWS_OTHER_EFFECTS,
  SHOWS_ANYHOW = SHOWS_WRONG | SHOWS_BREAKDOWN,
};

typedef struct {
  const char *pass;
  unsigned shows;
  const char *name; // the signature's last part; telltales of one pass and name give one row
  IrFeatures all, any, none; // that the case must have; 0 asks nothing
  const char *says;          // a piece of the symptom or the detail
  const char *blamed;        // the signature's pass, where the two share the faulty code
} KnownCause;

// The first that fits, or null.
const KnownCause *known_cause_find(const Evidence *evidence, IrFeatures ingredients);

#endif
