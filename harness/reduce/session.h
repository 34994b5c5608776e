// The state of one reduction, which each of its stages works on.
#ifndef HARNESS_REDUCE_SESSION_H
#define HARNESS_REDUCE_SESSION_H

#include "harness/reduce/candidates.h"
#include "harness/reduce/reduction.h"
#include "harness/reduce/same_failure.h"

enum { QUICK_FUEL = 20000, NEIGHBOURS = 64 };

typedef struct {
  const ReductionRequest *request;
  Reduction *result;
  Candidates candidates;
  Arena arena;
  double start, told;  // when the listener last heard of progress
  Case job;            // that shows the failure
  SameFailure same;    // the failure that every candidate must repeat
  Text source;         // the input, once its pipeline is cut
  MlirModule parsed;   // owned; null unless `source` has been read as it now stands
  Lines lines;         // that the failure names, in the last program that showed it
  LIST(Text) trail;    // owned: the last candidate that failed, and before it ever larger ones
  Sandbox *ub_sandbox; // owned; null unless candidates must be checked for UB
  Reply ub_reply;
  struct {
    Sandbox *sandbox; // owned; null without a second compiler
    bool passes;      // the input: it is a regression
    bool has_side;    // else the input cannot be judged there, and the result may lie on either
    bool is_asked;    // about every step
  } second;
  Text neighbours[NEIGHBOURS]; // the last candidates that were judged right, as a ring
  size_t neighbour_count;      // ever put there
  unsigned merits;             // that every candidate must have; see the request
  const char *pattern;         // likewise, the rewrite pattern that it must fail in; may be null
  char *scratch;               // the folder of a script's candidates, while it runs
  bool cut_short;
} Session;

// Both must outlive the session.
Session session_open(const ReductionRequest *request, Reduction *result);
void session_close(Session *session);
// Ends the reduction with this status and error. Returns false.
bool session_refuse(Session *session, ReductionStatus status, const Text *message);
// Takes a Session. Once it is true, it stays so.
bool session_should_stop(void *owner);
// As parse_module, in the syntax of the compiler too.
MlirModule session_parse(const Session *session, const char *name, const Text *source, Text *error);
void session_set_source(Session *session, const Text *source);

Limits session_full_limits(const Session *session);
// Gives each candidate from now on at most this long.
void session_limit(Session *session, double cpu_seconds, SandboxMode mode);
// The reply lasts until the next candidate is tried.
Reply *session_try(Session *session, const Case *input, const Text *source);
// The same with no oracle, under this pipeline.
Reply *session_transform(Session *session, const char *pipeline, const Text *source);
void session_note_lines(Session *session, const Outcome *outcome);

// Tells the listener of the best program so far, unless it has just heard of one.
void session_tell(Session *session, MlirOperation module);
void session_put_pipeline_line(const Session *session, Text *out);
// These make the module the result.
void session_keep(Session *session, MlirOperation module);
void session_keep_generic(Session *session, MlirOperation module);

#endif
