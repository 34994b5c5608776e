// The final signature: what a failure still needs once nothing more can be taken from its case.
#ifndef TRIAGE_GROUP_SIGNATURE_H
#define TRIAGE_GROUP_SIGNATURE_H

#include "oracle/program/verdict.h"
#include "support/text.h"

#include <mlir-c/IR.h>

typedef enum { BREAKDOWN_OTHER, BREAKDOWN_CORRUPT_OUTPUT, BREAKDOWN_NAMELESS } Breakdown;

// How a case fails. `symptom` is the cheap signature's.
typedef struct {
  Verdict verdict;
  Harm harm;
  const char *pass, *symptom, *detail;
  Breakdown breakdown;
} Evidence;

// Requires a reduced case. Appends to both texts.
void signature_of_case(MlirOperation module, const Evidence *evidence, Text *signature,
                       Text *title);

#endif
