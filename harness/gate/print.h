// A gate's decision for people, for scripts, for GitHub and as JUnit XML.
#ifndef HARNESS_GATE_PRINT_H
#define HARNESS_GATE_PRINT_H

#include "harness/gate/regressions.h"

typedef struct {
  Suite *suite;
  const GateResults *today;
  const GateVerdict *decision;
  double seconds;
} GateReport;

void gate_print_plain(const GateReport *report);
void gate_print_json(const GateReport *report);
void gate_print_to_github(const GateReport *report);
void gate_print_junit(const GateReport *report, Text *out);

// "miscompile in mem2reg: case 12"
const char *gate_print_title(const GateReport *report, const Regression *regression);
// Its verdict, witness and reduced case, in lines.
const char *gate_print_story(const GateReport *report, const Regression *regression);

#endif
