// The work that a sandbox does, and how it travels to the worker and back.
#ifndef HARNESS_SANDBOX_JOB_H
#define HARNESS_SANDBOX_JOB_H

#include "harness/judge/case.h"
#include "support/list.h"

typedef enum {
  JOB_JUDGE,     // source -> an outcome a function, or one for the module
  JOB_TRANSFORM, // source -> the output's text, or an outcome for the module; no oracle
  JOB_GENERATE,  // recipe -> the program's text; a sandbox does this first for a case that needs it
} JobKind;

typedef enum { REPLY_DONE, REPLY_BAD_INPUT, REPLY_OWN_FAULT } ReplyStatus;
// What was wrong with bad input.
typedef enum {
  MISTAKE_OTHER,
  MISTAKE_SYNTAX,
  MISTAKE_PIPELINE,
  MISTAKE_NO_FUNCTION,
  MISTAKE_ARGUMENTS,
} Mistake;

typedef struct {
  size_t done, total; // of a module's functions
} Progress;

// Reusable: a zeroed one is ready.
typedef struct {
  Progress progress; // zero unless the reply is partial, and another follows
  ReplyStatus status;
  Mistake mistake;
  Text text;    // the IR that was asked for, or unless REPLY_DONE the error
  Text notice;  // an assumption that the user should hear about
  Text source;  // of a case that was generated, under its pipeline line
  Text pattern; // the case's `first_refused`, if the passes got as far as that
  size_t ops;   // in the source
  LIST(Outcome) outcomes;
} Reply;

void job_put(JobKind kind, const Case *input, Message *message);
// The case borrows from the message, and from `recipe`.
JobKind job_get(Case *input, Recipe *recipe, Message *message);
void reply_put(const Reply *reply, Message *message);
void reply_get(Reply *reply, Message *message);
// A zeroed outcome, valid until the next is added.
Outcome *reply_add_outcome(Reply *reply);
// Requires a judge that has begun. Checks the case's function and arguments against its program,
// and hands the latter to the judge. On false the reply says what is wrong.
bool job_aim(const Case *input, Judge *judge, const Program *program, Reply *reply);
void reply_refuse(Reply *reply, Mistake mistake);
// Requires a judge that has its output. Judges the function, or all when it is null.
void reply_add_judged(Reply *reply, Judge *judge, const Program *input, const char *function);
// The first outcome that is a finding, or null.
Outcome *reply_first_finding(const Reply *reply);
// The outcome when the passes left no output, or null.
const Outcome *reply_pass_failure(const Reply *reply);
// Leaves it zeroed.
void reply_free(Reply *reply);

// Does the job in this process, into a zeroed reply. The judge must report to the same watch.
void job_perform(JobKind kind, const Case *input, MlirContext context, Judge *judge,
                 Watchdog *watch, Reply *reply);

#endif
