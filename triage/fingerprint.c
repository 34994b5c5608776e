#include "triage/fingerprint.h"

#include "triage/signature.h"

void fingerprint_case(MlirOperation module, Verdict verdict, const char *pass, const char *symptom,
                      Text *signature, Text *title) {
  (void)module;
  text_puts(title, symptom);
  signature_build(verdict, pass, symptom, signature);
}
