#include "harness/compiler/external_batch.h"

#include "harness/input/parse.h"
#include "support/ir.h"

#include <stdio.h>

// Each case lies in a module of this name and its index, so that it stays as it is.
#define WRAPPER "module @slotsmith_case_"
#define INPUT_PLACE "<stdin>:"
// Beyond this, running the others again after a failure costs more than the starts that are saved.
enum { CASES_A_PROCESS = 96 };
static const double seconds_a_case = 0.01;

typedef struct {
  Batch *batch;
  const OptTool *tool;
  Limits limits;
  Text pipeline, source;
  ProgramRun run;
  bool is_traced; // the tool says which module each pass starts on, which takes it longer
} Group;

typedef struct {
  size_t index;     // in the batch
  size_t last_line; // in the source of the last run
  bool is_suspect;
} Member;

void batch_add(Batch *batch, MlirOperation module, const Pipeline *pipeline) {
  BatchCase added = {.module = module, .pipeline = pipeline};
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsUseLocalScope(flags); // aliases stand only at the top of a file
  mlirOperationPrintWithFlags(module, flags, ir_append_to_text, &added.input);
  mlirOpPrintingFlagsDestroy(flags);
  LIST_PUSH(*batch, added);
}

void batch_free(Batch *batch) {
  for (size_t i = 0; i < batch->count; i++) {
    text_free(&batch->items[i].input);
    text_free(&batch->items[i].output);
  }
  LIST_FREE(*batch);
  *batch = (Batch){0};
}

MlirModule batch_output(const Batch *batch, size_t index, MlirContext context) {
  const Text *output = &batch->items[index].output;
  Text error = {0};
  MlirModule module =
      output->length ? parse_module(context, "output", output, &error) : (MlirModule){0};
  text_free(&error);
  return module;
}

// Returns the number of lines.
static size_t put_wrapped(const Batch *batch, size_t index, Text *out) {
  size_t start = out->length, lines = 0;
  text_printf(out, WRAPPER "%zu {\n%s\n}\n", index, text_string(&batch->items[index].input));
  for (const char *at = out->data + start; (at = strchr(at, '\n')); at++)
    lines++;
  return lines;
}

// A wrapper ends at the first brace that is indented as it is.
static void take_outputs(Batch *batch, const char *printed) {
  for (const char *at = printed; (at = strstr(at, WRAPPER));) {
    const char *line = at;
    while (line > printed && line[-1] == ' ')
      line--;
    char *body, closing[16];
    size_t index = strtoull(at + strlen(WRAPPER), &body, 10);
    snprintf(closing, sizeof closing, "\n%*s}\n", (int)(at - line), "");
    bool opens = (line == printed || line[-1] == '\n') && string_starts_with(body, " {\n");
    const char *end = opens && index < batch->count ? strstr(body, closing) : NULL;
    if (end && !batch->items[index].output.length)
      text_append(&batch->items[index].output, body + 2, (size_t)(end - body - 2));
    at = end ? end : body;
  }
}

static bool run_source(Group *group, const char *flag, size_t count) {
  const char *flags[] = {"--mlir-disable-threading", "--mlir-print-local-scope", flag, NULL};
  Limits limits = group->limits;
  limits.cpu_seconds += seconds_a_case * (double)count;
  return opt_tool_run(group->tool, text_string(&group->pipeline), flags, &group->source, limits,
                      &group->run);
}

static bool run_members(Group *group, Member *members, size_t count) {
  text_clear(&group->source);
  text_puts(&group->source, "module {\n");
  for (size_t i = 0, lines = 1; i < count; i++)
    members[i].last_line = lines += put_wrapped(group->batch, members[i].index, &group->source);
  text_puts(&group->source, "}\n");
  return run_source(group, group->is_traced ? "--log-actions-to=-" : NULL, count);
}

static void suspect_by_diagnostics(const char *errors, Member *members, size_t count) {
  for (const char *at = errors; (at = strstr(at, INPUT_PLACE)); at++) {
    char *rest;
    size_t line = strtoull(at + strlen(INPUT_PLACE), &rest, 10), i = 0;
    while (i < count && members[i].last_line < line)
      i++;
    if (i < count && line > 1 && string_starts_with(rest + strspn(rest, ":0123456789"), " error"))
      members[i].is_suspect = true;
  }
}

static void suspect_by_trace(const char *trace, Member *members, size_t count) {
  size_t last = SIZE_MAX;
  for (const char *at = trace; (at = strstr(at, WRAPPER)); at++)
    last = strtoull(at + strlen(WRAPPER), NULL, 10);
  for (size_t i = 0; i < count; i++)
    members[i].is_suspect |= members[i].index == last;
}

static bool was_cut_off(const ProgramRun *run) {
  return run->end == PROGRAM_TIMED_OUT || program_run_has_crashed(run);
}

// Returns how many are left, at the front.
static size_t drop_suspects(const Group *group, Member *members, size_t count) {
  suspect_by_diagnostics(text_string(&group->run.errors), members, count);
  if (group->is_traced && was_cut_off(&group->run))
    suspect_by_trace(text_string(&group->run.output), members, count);
  size_t left = 0;
  for (size_t i = 0; i < count; i++)
    if (!members[i].is_suspect)
      members[left++] = members[i];
  return left;
}

// A wrong suspect costs only time. Where the tool gives no hint, the members are halved.
static void settle(Group *group, Member *members, size_t count) {
  while (count && !run_members(group, members, count)) {
    if (count == 1 || group->run.end == PROGRAM_MISSING ||
        program_run_refuses_pipeline(&group->run))
      return;
    size_t left = drop_suspects(group, members, count);
    if (left == count && !group->is_traced && was_cut_off(&group->run)) {
      group->is_traced = true;
    } else if (left == count) {
      group->is_traced = false;
      left = count / 2;
      settle(group, members + left, count - left);
    }
    count = left;
  }
  if (count)
    take_outputs(group->batch, text_string(&group->run.output));
}

static Group open_group(Batch *batch, const OptTool *tool, Limits limits) {
  for (size_t i = 0; i < batch->count; i++)
    text_clear(&batch->items[i].output);
  return (Group){.batch = batch, .tool = tool, .limits = limits};
}

static void close_group(Group *group) {
  text_free(&group->pipeline);
  text_free(&group->source);
  program_run_free(&group->run);
}

void batch_run(Batch *batch, const OptTool *tool, Limits limits) {
  Group group = open_group(batch, tool, limits);
  Member *members = xcalloc(batch->count + 1, sizeof *members);
  bool *is_taken = xcalloc(batch->count + 1, sizeof *is_taken);
  for (size_t first = 0; first < batch->count; first++) {
    if (is_taken[first])
      continue;
    const Pipeline *pipeline = batch->items[first].pipeline;
    size_t count = 0;
    for (size_t i = first; i < batch->count && count < CASES_A_PROCESS; i++) {
      if (!pipeline_equal(batch->items[i].pipeline, pipeline))
        continue;
      is_taken[i] = true;
      members[count++] = (Member){.index = i};
    }
    text_clear(&group.pipeline);
    text_puts(&group.pipeline, "builtin.module(builtin.module(");
    pipeline_print(pipeline, &group.pipeline);
    text_puts(&group.pipeline, "))");
    group.is_traced = false;
    settle(&group, members, count);
  }
  free(members);
  free(is_taken);
  close_group(&group);
}

void batch_echo(Batch *batch, const OptTool *tool, Limits limits) {
  Group group = open_group(batch, tool, limits);
  text_puts(&group.pipeline, PIPELINE_NO_PASSES);
  for (size_t i = 0; i < batch->count; i++) {
    text_puts(&group.source, i ? "// -----\n" : "");
    put_wrapped(batch, i, &group.source);
  }
  run_source(&group, "--split-input-file", batch->count);
  take_outputs(batch, text_string(&group.run.output));
  close_group(&group);
}
