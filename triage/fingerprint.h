// The final signature: what a failure still needs once nothing more can be taken from its case.
#ifndef TRIAGE_FINGERPRINT_H
#define TRIAGE_FINGERPRINT_H

#include "oracle/verdict.h"
#include "support/text.h"

#include <mlir-c/IR.h>

// Requires a reduced case. `symptom` is the cheap signature's. Appends to both texts.
void fingerprint_case(MlirOperation module, Verdict verdict, Harm harm, const char *pass,
                      const char *symptom, Text *signature, Text *title);

#endif
