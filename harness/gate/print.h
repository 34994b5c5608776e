// A gate's ruling for people, for scripts, for GitHub and as JUnit XML.
#ifndef HARNESS_GATE_PRINT_H
#define HARNESS_GATE_PRINT_H

#include "harness/gate/regressions.h"

typedef struct {
  Suite *suite;
  const Census *today;
  const Ruling *ruling;
  double seconds;
} Announcement;

void announce_plain(const Announcement *news);
void announce_json(const Announcement *news);
void announce_to_github(const Announcement *news);
void announce_junit(const Announcement *news, Text *out);

// "miscompile in mem2reg: case 12"
const char *announce_title(const Announcement *news, const Regression *regression);
// Its verdict, witness and reduced case, in lines.
const char *announce_story(const Announcement *news, const Regression *regression);

#endif
