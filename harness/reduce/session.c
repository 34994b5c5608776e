#include "harness/reduce/session.h"

#include "harness/input/run_lines.h"
#include "support/clock.h"
#include "support/ir.h"

#include <limits.h>
#include <math.h>

#define PROGRESS_SECONDS 0.05

Session session_open(const ReductionRequest *request, Reduction *result) {
  Session session = {.request = request,
                     .result = result,
                     .start = clock_seconds(),
                     .job = {.name = request->input.name,
                             .function = request->input.function,
                             .options = request->input.options}};
  session.job.options.settings.limits = session_full_limits(&session);
  session.job.options.explain = session.job.options.audit = true;
  text_set(&session.source, &request->input.source);
  candidates_open(&session.candidates, request->context, SANDBOX_PERSISTENT, request->jobs);
  return session;
}

static void forget_parsed(Session *session) {
  if (!mlirModuleIsNull(session->parsed))
    mlirModuleDestroy(session->parsed);
  session->parsed = (MlirModule){0};
}

void session_close(Session *session) {
  candidates_close(&session->candidates);
  if (session->ub_sandbox)
    sandbox_destroy(session->ub_sandbox);
  if (session->second.sandbox)
    sandbox_destroy(session->second.sandbox);
  reply_free(&session->ub_reply);
  same_failure_free(&session->same);
  forget_parsed(session);
  text_free(&session->source);
  LIST_FREE(session->lines);
  for (size_t i = 0; i < session->trail.count; i++)
    text_free(&session->trail.items[i]);
  LIST_FREE(session->trail);
  for (size_t i = 0; i < NEIGHBOURS; i++)
    text_free(&session->neighbours[i]);
  arena_free(&session->arena);
}

bool session_refuse(Session *session, ReductionStatus status, const Text *message) {
  session->result->status = status;
  text_set(&session->result->error, message);
  return false;
}

bool session_should_stop(void *owner) {
  Session *session = owner;
  const ReductionRequest *request = session->request;
  session->cut_short |=
      (request->abort && *request->abort) ||
      (request->seconds > 0 && clock_seconds() - session->start > request->seconds);
  return session->cut_short;
}

MlirModule session_parse(const Session *session, const char *name, const Text *source,
                         Text *error) {
  return compiler_parse(session->job.options.compiler, session->request->context, name, source,
                        error);
}

void session_set_source(Session *session, const Text *source) {
  forget_parsed(session);
  text_set(&session->source, source);
}

Limits session_full_limits(const Session *session) {
  return limits_or_default(session->request->input.options.settings.limits);
}

// Workers stay, unless the mode is new.
void session_limit(Session *session, double cpu_seconds, SandboxMode mode) {
  session->job.options.settings.limits.cpu_seconds =
      fmin(cpu_seconds, session_full_limits(session).cpu_seconds);
  if (mode == session->candidates.mode)
    return;
  candidates_close(&session->candidates);
  candidates_open(&session->candidates, session->request->context, mode, session->request->jobs);
}

static Reply *try_one(Session *session, JobKind kind, Case input, const Text *source) {
  session->result->candidates++;
  candidates_run(&session->candidates, kind, input, source, 1);
  return &session->candidates.replies[0];
}

Reply *session_try(Session *session, const Case *input, const Text *source) {
  return try_one(session, JOB_JUDGE, *input, source);
}

Reply *session_transform(Session *session, const char *pipeline, const Text *source) {
  return try_one(
      session, JOB_TRANSFORM,
      (Case){.name = session->job.name, .pipeline = pipeline, .options = session->job.options},
      source);
}

static void push_lines_after(const Text *text, const char *label, Lines *lines) {
  for (const char *at = text_string(text); (at = strstr(at, label)); at += strlen(label)) {
    long line = strtol(at + strlen(label), NULL, 10);
    if (line > 0 && line <= INT_MAX)
      LIST_PUSH(*lines, (int)line);
  }
}

// A witness speaks of an op "at line 7", and a diagnostic of "file.mlir:7:3".
void session_note_lines(Session *session, const Outcome *outcome) {
  const char *place = arena_printf(&session->arena, "%s:", session->job.name);
  session->lines.count = 0;
  const Text *texts[] = {&outcome->witness, &outcome->detail};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    push_lines_after(texts[i], outcome->pass_failed ? place : " at line ", &session->lines);
}

void session_tell(Session *session, MlirOperation module) {
  const ReductionRequest *request = session->request;
  const Reduction *result = session->result;
  if (!request->on_progress || clock_seconds() - session->told < PROGRESS_SECONDS)
    return;
  session_keep(session, module);
  request->on_progress(request->listener,
                       &(ReductionProgress){result->ops_before, result->ops, result->candidates,
                                            text_string(&result->ir), &session->same.wanted});
  session->told = clock_seconds();
}

void session_put_pipeline_line(const Session *session, Text *out) {
  if (session->result->pipeline.length)
    text_printf(out, PIPELINE_LABEL " %s\n", text_string(&session->result->pipeline));
}

void session_keep(Session *session, MlirOperation module) {
  Reduction *result = session->result;
  text_clear(&result->ir);
  session_put_pipeline_line(session, &result->ir);
  ir_print(module, &result->ir);
  result->ops = ir_count_ops(module);
}

void session_keep_generic(Session *session, MlirOperation module) {
  text_clear(&session->result->ir);
  session_put_pipeline_line(session, &session->result->ir);
  ir_print_generic(module, &session->result->ir);
}
