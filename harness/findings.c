#include "harness/findings.h"

#include "support/files.h"
#include "support/json.h"

#include <string.h>

enum { ISOLATED_FUNCTIONS = 200 };

static void name_culprit(Sandbox *sandbox, Job job, Outcome *failure) {
  Reply alone = {0};
  job.function = NULL;
  job.options.inputs = 1; // only whether the passes fail is of interest
  job.options.fuel = 1;
  for (job.isolate = 1; job.isolate <= ISOLATED_FUNCTIONS; job.isolate++) {
    sandbox_run(sandbox, &job, &alone);
    const Outcome *again = reply_pass_failure(&alone);
    if (again && verdict_same_class(again->verdict, failure->verdict))
      text_puts(&failure->function, text_string(&again->function));
    if (failure->function.length || alone.status != REPLY_DONE)
      break;
  }
  reply_free(&alone);
}

bool findings_prepare_job(Job *job, Arena *arena, Text *error) {
  if (!file_read(job->name, &job->source, error))
    return false;
  if (!job->pipeline)
    job->pipeline = pipeline_in_source(arena, text_string(&job->source));
  if (!job->pipeline)
    text_printf(error, "%s has no '" PIPELINE_LABEL "' line; name the passes with --pipeline",
                job->name);
  return job->pipeline;
}

void findings_run_file(Sandbox *sandbox, JobKind kind, const char *path, const Options *options,
                       Reply *reply) {
  Arena arena = {0};
  Job job = {.kind = kind,
             .name = path,
             .pipeline = options->pipeline,
             .function = options->entry,
             .options = options_for_judge(options)};
  reply_free(reply);
  if (findings_prepare_job(&job, &arena, &reply->text))
    sandbox_run(sandbox, &job, reply);
  else
    reply->status = REPLY_BAD_INPUT;
  if (reply_pass_failure(reply) && !reply->outcomes.items[0].function.length)
    name_culprit(sandbox, job, &reply->outcomes.items[0]);
  text_free(&job.source);
  arena_free(&arena);
}

void findings_print_indented(const char *lines, FILE *stream) {
  while (*lines) {
    size_t length = strcspn(lines, "\n");
    fprintf(stream, "  %.*s\n", (int)length, lines);
    lines += length + (lines[length] == '\n');
  }
}

static void print_plain(const char *path, const Outcome *outcome, FILE *stream) {
  fprintf(stream, "%s: ", path);
  if (outcome->function.length)
    fprintf(stream, "@%s: ", text_string(&outcome->function));
  fputs(verdict_name(outcome->verdict), stream);
  if (outcome->pass.length)
    fprintf(stream, " in %s", text_string(&outcome->pass));
  if (outcome->verdict == VERDICT_OK)
    fputs(outcome->changed ? " (changed)" : " (unchanged)", stream);
  fprintf(stream, "%s%s\n", outcome->detail.length ? ": " : "", text_string(&outcome->detail));
  findings_print_indented(text_string(&outcome->witness), stream);
  fflush(stream);
}

static const char *null_if_empty(const Text *text) {
  return text->length ? text_string(text) : NULL;
}

static void print_json(const char *path, const Outcome *outcome) {
  Text line = {0};
  json_open(&line, NULL, '{');
  json_string(&line, "file", path);
  json_string(&line, "function", null_if_empty(&outcome->function));
  json_string(&line, "verdict", verdict_name(outcome->verdict));
  json_bool(&line, "changed", outcome->changed);
  json_string(&line, "detail", text_string(&outcome->detail));
  json_string(&line, "pass", null_if_empty(&outcome->pass));
  json_string(&line, "witness", null_if_empty(&outcome->witness));
  json_print_line(&line);
}

void findings_report(Findings *findings, const char *path, const Reply *reply, bool json,
                     FILE *stream) {
  findings->bad_input |= reply->status == REPLY_BAD_INPUT;
  findings->own_fault |= reply->status == REPLY_OWN_FAULT;
  if (reply->status != REPLY_DONE)
    notice("%s%s", reply->status == REPLY_OWN_FAULT ? "internal error: " : "",
           text_string(&reply->text));
  if (reply->notice.length)
    notice("%s: %s", path, text_string(&reply->notice));
  for (size_t i = 0; i < reply->outcomes.count; i++) {
    const Outcome *outcome = &reply->outcomes.items[i];
    findings->finding |= verdict_is_finding(outcome->verdict);
    findings->judged |= verdict_is_judged(outcome->verdict);
    if (json)
      print_json(path, outcome);
    else
      print_plain(path, outcome, stream);
  }
}

ExitStatus findings_status(const Findings *findings) {
  if (findings->own_fault)
    return EXIT_OWN_FAULT;
  if (findings->bad_input)
    return EXIT_BAD_INPUT;
  if (findings->finding)
    return EXIT_FINDING;
  return findings->judged ? EXIT_CLEAN : EXIT_NOT_JUDGED;
}
