// What a case was judged under, and so what it needs in order to fail again.
#ifndef TRIAGE_STORE_SETTINGS_H
#define TRIAGE_STORE_SETTINGS_H

#include "support/limits.h"
#include "support/text.h"

// Whether arguments may overlap; by default as the pipeline allows.
typedef enum { ALIASING_AUTO, ALIASING_YES, ALIASING_NO, ALIASING_AS_STORED } Aliasing;

// Zero means the default in every field.
typedef struct {
  uint64_t aliasing, inputs, fuel;
  Limits limits;
} CaseSettings;

// The stored ones, but for those that are given: not 0, or for aliasing not ALIASING_AS_STORED.
CaseSettings case_settings_override(CaseSettings stored, CaseSettings given);
// Appends a space and a flag for each that is not the default.
void case_settings_put_flags(const CaseSettings *settings, Text *out);

#endif
