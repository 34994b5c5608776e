// What became of one function under one pipeline.
#ifndef ORACLE_VERDICT_H
#define ORACLE_VERDICT_H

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

const char *verdict_name(Verdict verdict);
bool verdict_parse(const char *name, Verdict *verdict);
bool verdict_is_finding(Verdict verdict);
// A finding, or the advisory `missed`: what is stored, reduced and retested.
bool verdict_is_failure(Verdict verdict);
bool verdict_is_judged(Verdict verdict);
// One use after free shows as a crash or as invalid IR, by allocator, so those are one class.
bool verdict_same_class(Verdict a, Verdict b);

#endif
