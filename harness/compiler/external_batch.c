#include "harness/compiler/external_batch.h"

#include "support/ir.h"

#include <stdio.h>

// Each case lies in a module of this name and its index, so that it stays as it is.
#define WRAPPER "slotsmith_case_"
#define INPUT_PLACE "<stdin>:"
enum { MOST_HALVINGS = 3 };
static const double seconds_a_case = 0.01;

typedef struct {
  Batch *batch;
  Limits limits;
  Text pipeline, source;
  ProgramRun run;
  bool lenient;
  bool is_traced; // the tool says which module each pass starts on, which takes it longer
} Group;

typedef struct {
  size_t index;     // in the batch
  size_t last_line; // in the source of the last run
  bool is_suspect;
} Member;

void batch_add(Batch *batch, MlirOperation module, const Pipeline *pipeline) {
  if (exchange_has_locations(module))
    return;
  BatchCase added = {
      .module = module, .pipeline = pipeline, .lenient = exchange_has_opaque(module)};
  exchange_print(module, batch->era, false, &added.input);
  exchange_unindent(&added.input);
  LIST_PUSH(batch->cases, added);
}

BatchCase *batch_take(Batch *batch, MlirOperation module) {
  bool is_next = batch->taken < batch->cases.count &&
                 mlirOperationEqual(batch->cases.items[batch->taken].module, module);
  return is_next ? &batch->cases.items[batch->taken++] : NULL;
}

void batch_clear(Batch *batch) {
  for (size_t i = 0; i < batch->cases.count; i++) {
    text_free(&batch->cases.items[i].input);
    text_free(&batch->cases.items[i].output);
  }
  batch->cases.count = batch->taken = 0;
}

void batch_free(Batch *batch) {
  batch_clear(batch);
  LIST_FREE(batch->cases);
  map_free(&batch->troubles);
}

// Returns the number of lines.
static size_t put_wrapped(const Batch *batch, size_t index, Text *out) {
  size_t start = out->length, lines = 0;
  text_printf(out, "module @" WRAPPER "%zu {\n%s\n}\n", index,
              text_string(&batch->cases.items[index].input));
  for (const char *at = out->data + start; (at = strchr(at, '\n')); at++)
    lines++;
  return lines;
}

// A wrapper's body is the lines after its own that are indented further.
static void take_outputs(Batch *batch, const char *printed) {
  for (const char *at = printed; (at = strstr(at, WRAPPER));) {
    const char *line = at;
    while (line > printed && line[-1] != '\n')
      line--;
    size_t indent = strspn(line, " "), index = strtoull(at + strlen(WRAPPER), NULL, 10);
    at = strchrnul(at, '\n');
    if (at[-1] != '{' || index >= batch->cases.count) // a line of the trace
      continue;
    Text *output = &batch->cases.items[index].output;
    text_clear(output);
    for (const char *end; *at && strspn(at + 1, " ") >= indent + 2; at = end) {
      end = strchrnul(at + 1, '\n');
      text_append(output, at + indent + 3, (size_t)(end - at) - indent - 3);
      text_putc(output, '\n');
    }
  }
}

static bool run_source(Group *group, const char *flag, size_t count) {
  const char *flags[6] = {"--mlir-disable-threading", "--mlir-print-local-scope"},
             **next = flags + 2;
  if (group->batch->era != ERA_EARLIER)
    *next++ = "--mlir-print-op-generic";
  if (group->lenient)
    *next++ = "--allow-unregistered-dialect";
  *next = flag;
  Limits limits = limits_or_default(group->limits);
  limits.cpu_seconds += seconds_a_case * (double)count;
  return opt_tool_run(group->batch->tool, text_string(&group->pipeline), flags, &group->source,
                      limits, &group->run);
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
// Returns whether a run failed.
static bool settle(Group *group, Member *members, size_t count) {
  bool has_failed = false;
  while (count && !run_members(group, members, count)) {
    has_failed = true;
    if (count == 1 || group->run.end == PROGRAM_MISSING ||
        program_run_refuses_pipeline(&group->run))
      return true;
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
  return has_failed;
}

// With no pass, many may be unreadable. This way is slower, but none of those costs a second run.
static void echo(Group *group, const Member *members, size_t count) {
  text_puts(&group->pipeline, PIPELINE_NO_PASSES);
  text_clear(&group->source);
  for (size_t i = 0; i < count; i++) {
    text_puts(&group->source, i ? "// -----\n" : "");
    put_wrapped(group->batch, members[i].index, &group->source);
  }
  run_source(group, "--split-input-file", count);
  take_outputs(group->batch, text_string(&group->run.output));
}

// A pipeline whose runs keep failing gets fewer cases to each.
static void run_group(Group *group, const Pipeline *pipeline, Member *members, size_t count) {
  text_clear(&group->pipeline);
  if (!pipeline->count) {
    echo(group, members, count);
    return;
  }
  text_puts(&group->pipeline, "builtin.module(builtin.module(");
  pipeline_print(pipeline, &group->pipeline);
  text_puts(&group->pipeline, "))");
  uint64_t *troubles =
      &map_slot(&group->batch->troubles, hash_bytes(group->pipeline.data, group->pipeline.length))
           ->number;
  for (size_t done = 0, size; done < count; done += size) {
    size = BATCH_LIMIT >> *troubles;
    size = size < count - done ? size : count - done;
    group->is_traced = false;
    if (settle(group, members + done, size))
      *troubles += *troubles < MOST_HALVINGS;
    else
      *troubles -= *troubles > 0;
  }
}

void batch_run(Batch *batch, Limits limits) {
  Group group = {.batch = batch, .limits = limits};
  const BatchCase *cases = batch->cases.items;
  size_t total = batch->cases.count;
  Member *members = xcalloc(total + 1, sizeof *members);
  bool *is_taken = xcalloc(total + 1, sizeof *is_taken);
  for (size_t first = 0; first < total; first++) {
    size_t count = 0;
    group.lenient = cases[first].lenient;
    for (size_t i = first; i < total && (count || !is_taken[first]); i++)
      if (cases[i].lenient == group.lenient &&
          pipeline_equal(cases[i].pipeline, cases[first].pipeline)) {
        is_taken[i] = true;
        members[count++] = (Member){.index = i};
      }
    if (count)
      run_group(&group, cases[first].pipeline, members, count);
  }
  free(members);
  free(is_taken);
  text_free(&group.pipeline);
  text_free(&group.source);
  program_run_free(&group.run);
}
