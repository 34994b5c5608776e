// What the import of FIR's multiway branches leaves in their instructions.
#ifndef ORACLE_DIALECTS_FIR_CONTROL_H
#define ORACLE_DIALECTS_FIR_CONTROL_H

#include "oracle/program/program.h"

typedef struct {
  enum {
    CASE_DEFAULT,
    CASE_VALUE,
    CASE_POINT,
    CASE_FROM,
    CASE_UP_TO,
    CASE_BETWEEN,
    CASE_TYPE,
    CASE_CLASS
  } kind;
  int64_t value;           // of a CASE_VALUE; a CASE_TYPE's type code
  const Global *type_info; // of a derived type
  uint32_t first_bound, first_argument;
} FirCase;

#endif
