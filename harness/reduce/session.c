#include "harness/reduce/session.h"

#include "support/clock.h"
#include "support/ir.h"

#include <limits.h>

Session session_open(const ReductionRequest *request, Reduction *result) {
  Session session = {.request = request,
                     .result = result,
                     .start = clock_seconds(),
                     .job = {.kind = JOB_JUDGE,
                             .name = request->name,
                             .function = request->function,
                             .options = request->options}};
  session.job.options.explain = session.job.options.audit = true;
  text_set(&session.source, &request->source);
  candidates_open(&session.trials, request->context, request->limits, SANDBOX_PERSISTENT,
                  request->jobs);
  return session;
}

static void forget_parsed(Session *session) {
  if (!mlirModuleIsNull(session->parsed))
    mlirModuleDestroy(session->parsed);
  session->parsed = (MlirModule){0};
}

void session_close(Session *session) {
  candidates_close(&session->trials);
  if (session->referee)
    sandbox_destroy(session->referee);
  reply_free(&session->ruling);
  same_failure_free(&session->likeness);
  forget_parsed(session);
  text_free(&session->source);
  LIST_FREE(session->suspects);
  for (size_t i = 0; i < session->trail.count; i++)
    text_free(&session->trail.items[i]);
  LIST_FREE(session->trail);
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

void session_set_source(Session *session, const Text *source) {
  forget_parsed(session);
  text_set(&session->source, source);
}

const char *session_print_pipeline(Session *session, Pipeline pipeline) {
  Text text = {0};
  pipeline_print(&pipeline, &text);
  const char *copy = arena_strdup(&session->arena, text_string(&text));
  text_free(&text);
  return copy;
}

// Workers stay, unless the limit or the mode is new.
void session_limit(Session *session, double cpu_seconds, SandboxMode mode) {
  Limits limits = session->request->limits;
  limits.cpu_seconds = cpu_seconds < limits.cpu_seconds ? cpu_seconds : limits.cpu_seconds;
  if (limits.cpu_seconds == session->trials.cpu_seconds && mode == session->trials.mode)
    return;
  candidates_close(&session->trials);
  candidates_open(&session->trials, session->request->context, limits, mode,
                  session->request->jobs);
}

Reply *session_try(Session *session, const Job *job, const Text *source) {
  session->result->candidates++;
  candidates_run(&session->trials, *job, source, 1);
  return &session->trials.replies[0];
}

static void push_lines_after(const Text *text, const char *label, Lines *lines) {
  for (const char *at = text_string(text); (at = strstr(at, label)); at += strlen(label)) {
    long line = strtol(at + strlen(label), NULL, 10);
    if (line > 0 && line <= INT_MAX)
      LIST_PUSH(*lines, (int)line);
  }
}

// A witness speaks of an op "at line 7", and a diagnostic of "file.mlir:7:3".
void session_note_suspects(Session *session, const Outcome *outcome) {
  const char *place = arena_printf(&session->arena, "%s:", session->job.name);
  session->suspects.count = 0;
  const Text *texts[] = {&outcome->witness, &outcome->detail};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    push_lines_after(texts[i], outcome->pass_failed ? place : " at line ", &session->suspects);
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
