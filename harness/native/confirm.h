// A second opinion: both versions of a function, lowered by the stock tools and run natively.
#ifndef HARNESS_NATIVE_CONFIRM_H
#define HARNESS_NATIVE_CONFIRM_H

#include "harness/native/execute.h"
#include "harness/sandbox/sandbox.h"

typedef enum {
  OPINION_CONFIRMED,   // the native runs differ, or the stock tool fails as the linked one does
  OPINION_NOT_VISIBLE, // a finding that native code need not show, and does not
  OPINION_REFUTED,     // a finding that native code should show, and does not
  OPINION_AGREES,
  OPINION_NOT_RUNNABLE,
} Opinion;
const char *opinion_name(Opinion opinion);

// The texts after `detail` are empty when nothing ran natively.
typedef struct {
  Opinion opinion;
  Verdict verdict;                  // slotsmith's own
  Text function;                    // empty when a pass failed on the module
  Text detail;                      // one line
  Text closed_before, closed_after; // see driver.h
  Text before, after;               // what they print; see transcript.h
  Text pattern;                     // what any right run prints; see transcript_pattern
  Route route;
  Text command; // a shell pipeline that runs either one from standard input
} Confirmation;

// A zeroed one is empty and ready.
typedef struct {
  unsigned run_seconds; // for the caller to set: the CPU time of a native run; 0 for the default
  LIST(Confirmation) list;
  ReplyStatus status;
  Text error; // unless REPLY_DONE
} Confirmations;

// Without a function, takes those that the oracle finds miscompiled, or else every one.
void confirm_case(MlirContext context, Sandbox *sandbox, const Case *input, Confirmations *found);
void confirm_free(Confirmations *found);

#endif
