// What became of one function under one pipeline.
#ifndef ORACLE_PROGRAM_VERDICT_H
#define ORACLE_PROGRAM_VERDICT_H

#include <stdbool.h>

typedef enum {
  VERDICT_OK,
  VERDICT_MISCOMPILE,
  VERDICT_INVALID_IR,
  VERDICT_CRASH,
  VERDICT_HANG,
  VERDICT_MISSED,
  VERDICT_SOURCE_UB,
  VERDICT_UNSUPPORTED,
  VERDICT_OUT_OF_FUEL,
  VERDICT_DECLINED,
} Verdict;
enum { VERDICT_COUNT = VERDICT_DECLINED + 1 };

// What a miscompile does, as far as the runs show it.
typedef enum {
  HARM_UNKNOWN,
  HARM_MISALIGNED,    // an access that was aligned no longer is
  HARM_OTHER_EFFECTS, // calls, prints or volatile accesses are gone, new or out of order
  HARM_LOST_STORE,    // memory was last written by another op; needs a trace
  HARM_STALE_VALUE,   // a load has given way to a value from elsewhere; needs a trace
} Harm;

const char *verdict_name(Verdict verdict);
bool verdict_parse(const char *name, Verdict *verdict);
bool verdict_is_finding(Verdict verdict);
// A finding, or the advisory `missed`: what is stored, reduced and retested.
bool verdict_is_failure(Verdict verdict);
bool verdict_is_judged(Verdict verdict);
// One use after free shows as a crash or as invalid IR, by allocator, so those are one class.
bool verdict_same_class(Verdict a, Verdict b);

#endif
