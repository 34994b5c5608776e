// What today's compiler makes of one stored case.
#ifndef HARNESS_BUGS_RETEST_CASE_H
#define HARNESS_BUGS_RETEST_CASE_H

#include "harness/bugs/stored_case.h"
#include "harness/sandbox/sandbox.h"

typedef enum { TODAY_PASSES, TODAY_NOT_JUDGED, TODAY_FAILS } Today; // the worst case decides

typedef struct {
  const StoredCase *found;
  Today today;
  Verdict verdict;
  const char *detail; // why, unless it passes
  BugName name;       // that a campaign would give it, untagged; its signature may be null
  bool is_compared;   // it fails, and there is a second compiler
  Verdict second;
  bool is_overridden; // it fails only under other settings than its own
} CaseResult;

// Everything is borrowed.
typedef struct {
  MlirContext context;
  Sandbox *sandbox;
  const JudgeOptions *options;
  bool overrides; // the options' settings take the place of the stored ones
  Arena *arena;   // for the results
} CaseRetester;

CaseResult retest_case(const CaseRetester *retester, const Bug *bug, const StoredCase *found);

#endif
