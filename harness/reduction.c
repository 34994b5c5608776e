#include "harness/reduction.h"

#include "harness/source.h"
#include "harness/trials.h"
#include "support/clock.h"
#include "support/ir.h"
#include "triage/fingerprint.h"

#include <limits.h>

enum { MAX_CHOICE_SHIFT = 3, QUICK_INPUTS = 8, QUICK_FUEL = 20000 };
// Many candidates of a hang hang too, and each takes this long: at first far more than a pass needs
// for an op, and then, if that has let through a candidate that was only slow, much more.
#define HASTY_SECONDS_AN_OP 0.0001
#define SLOW_SECONDS_AN_OP 0.001
#define PATIENT_SECONDS 0.2
#define PROGRESS_SECONDS 0.05
#define NO_PASSES "builtin.module()"

typedef struct {
  const ReductionRequest *request;
  Reduction *result;
  Trials trials;
  Arena arena;
  double start, told; // when the listener last heard of progress
  // The failure that every candidate must repeat, and the job that shows it.
  Job job;
  Outcome wanted;
  const Outcome *expected; // may be null; any other failure of the input is then not reduced
  Text source;             // the input, once its pipeline is cut
  MlirModule parsed;       // owned; null unless `source` has been read as it now stands
  Lines suspects;          // that the failure names, in the last program that showed it
  LIST(Text) trail;        // owned: the last candidate that failed, and before it ever larger ones
  Sandbox *referee;        // owned; null unless candidates must be checked for UB
  Reply ruling;
  bool cut_short;
} Session;

void reduction_free(Reduction *reduction) {
  Text *texts[] = {&reduction->error, &reduction->ir, &reduction->pipeline, &reduction->signature,
                   &reduction->title};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    text_free(texts[i]);
  outcome_free(&reduction->outcome);
}

static void set_text(Text *text, const Text *contents) {
  text_clear(text);
  text_append(text, text_string(contents), contents->length);
}

static void forget_parsed(Session *session) {
  if (!mlirModuleIsNull(session->parsed))
    mlirModuleDestroy(session->parsed);
  session->parsed = (MlirModule){0};
}

static void set_source(Session *session, const Text *source) {
  forget_parsed(session);
  set_text(&session->source, source);
}

static void take_outcome(Outcome *to, Outcome *from) {
  outcome_free(to);
  *to = *from;
  *from = (Outcome){0};
}

static bool is_about_stores(Harm harm) {
  return harm == HARM_LOST_STORE || harm == HARM_STALE_VALUE;
}

// A shallow bug is one edit away from many cases, and would hide theirs.
static bool is_other_harm(Harm before, Harm after) {
  return before != after && (before == HARM_MISALIGNED || after == HARM_MISALIGNED ||
                             (is_about_stores(before) && is_about_stores(after)));
}

// A miscompile's symptom changes as its case shrinks, so only its kind must stay.
static bool fails_alike(const Outcome *wanted, const Outcome *outcome) {
  if (!verdict_same_class(wanted->verdict, outcome->verdict))
    return false;
  if (wanted->verdict == VERDICT_MISCOMPILE)
    return !(outcome->blemishes & ~wanted->blemishes) &&
           !is_other_harm(wanted->harm, outcome->harm);
  return string_equal(text_string(&wanted->symptom), text_string(&outcome->symptom));
}

// With `wanted` null, any failure.
static Outcome *find_failure(const Reply *reply, const Outcome *wanted) {
  for (size_t i = 0; reply->status == REPLY_DONE && i < reply->outcomes.count; i++) {
    Outcome *outcome = &reply->outcomes.items[i];
    if (wanted ? fails_alike(wanted, outcome) : verdict_is_failure(outcome->verdict))
      return outcome;
  }
  return NULL;
}

static Reply *try_one(Session *session, const Job *job, const Text *source) {
  session->result->candidates++;
  trials_run(&session->trials, *job, source, 1);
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
static void note_suspects(Session *session, const Outcome *outcome) {
  const char *place = arena_printf(&session->arena, "%s:", session->job.name);
  session->suspects.count = 0;
  const Text *texts[] = {&outcome->witness, &outcome->detail};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    push_lines_after(texts[i], outcome->pass_failed ? place : " at line ", &session->suspects);
}

static bool repeats(Session *session, const Job *job, const Text *source) {
  const Outcome *outcome = find_failure(try_one(session, job, source), &session->wanted);
  if (outcome)
    note_suspects(session, outcome);
  return outcome != NULL;
}

static bool should_stop(void *owner) {
  Session *session = owner;
  const ReductionRequest *request = session->request;
  session->cut_short |=
      (request->abort && *request->abort) ||
      (request->seconds > 0 && clock_seconds() - session->start > request->seconds);
  return session->cut_short;
}

static void put_pipeline_line(const Session *session, Text *out) {
  if (session->result->pipeline.length)
    text_printf(out, PIPELINE_LABEL " %s\n", text_string(&session->result->pipeline));
}

static void keep_best(Session *session, MlirOperation module) {
  Reduction *result = session->result;
  text_clear(&result->ir);
  put_pipeline_line(session, &result->ir);
  ir_print(module, &result->ir);
  result->ops = ir_count_ops(module);
}

static void keep_generic(Session *session, MlirOperation module) {
  text_clear(&session->result->ir);
  put_pipeline_line(session, &session->result->ir);
  ir_print_generic(module, &session->result->ir);
}

// MLIR cannot read back all that it prints in the usual form.
static void keep_readable(Session *session, MlirOperation module) {
  keep_best(session, module);
  Job job = {.kind = JOB_TRANSFORM, .name = session->request->name, .pipeline = NO_PASSES};
  if (try_one(session, &job, &session->result->ir)->status != REPLY_DONE)
    keep_generic(session, module);
}

static void on_smaller(void *owner, MlirOperation module) {
  Session *session = owner;
  const Reduction *result = session->result;
  if (!session->request->on_progress || clock_seconds() - session->told < PROGRESS_SECONDS)
    return;
  session->told = clock_seconds();
  keep_best(session, module);
  session->request->on_progress(session->request->listener,
                                &(ReductionProgress){result->ops_before, result->ops,
                                                     result->candidates, text_string(&result->ir)});
}

// A failing pass never gets as far as the oracle, so this asks it apart.
static bool always_has_ub(Session *session, const Text *source) {
  Job job = {.kind = JOB_JUDGE,
             .name = session->job.name,
             .pipeline = NO_PASSES,
             .options = {.inputs = CAMPAIGN_INPUTS, .fuel = QUICK_FUEL}};
  job.source = *source;
  sandbox_run(session->referee, &job, &session->ruling);
  for (size_t i = 0; i < session->ruling.outcomes.count; i++)
    if (session->ruling.outcomes.items[i].verdict == VERDICT_SOURCE_UB)
      return true;
  return false;
}

// Each entry but the last is a fifth shorter than the one before, so the trail stays short.
static void extend_trail(Session *session, const Text *candidate) {
  size_t count = session->trail.count;
  const Text *trail = session->trail.items;
  if (count < 2 || trail[count - 1].length * 5 < trail[count - 2].length * 4)
    LIST_PUSH(session->trail, (Text){0});
  set_text(&session->trail.items[session->trail.count - 1], candidate);
}

static size_t first_failing(void *owner, const Text *candidates, size_t count) {
  Session *session = owner;
  trials_run(&session->trials, session->job, candidates, count);
  size_t first = 0;
  while (first < count && (!find_failure(&session->trials.replies[first], &session->wanted) ||
                           (session->referee && always_has_ub(session, &candidates[first]))))
    first++;
  if (first < count) {
    note_suspects(session, find_failure(&session->trials.replies[first], &session->wanted));
    extend_trail(session, &candidates[first]);
  }
  session->result->candidates += first + (first < count);
  return first;
}

// A maintainer will not look at a crash on an index that is plainly out of bounds.
static void appoint_referee(Session *session) {
  session->referee =
      sandbox_create(session->request->context, session->request->limits, SANDBOX_PERSISTENT);
  sandbox_use_tool(session->referee, NULL);
  if (!always_has_ub(session, &session->source))
    return;
  sandbox_destroy(session->referee);
  session->referee = NULL;
}

// A script sees only valid programs, in their usual form, as it will see the result.
static size_t first_passing_script(void *owner, const Text *candidates, size_t count) {
  Session *session = owner;
  Job job = {.kind = JOB_TRANSFORM, .name = session->request->name, .pipeline = NO_PASSES};
  trials_run(&session->trials, job, candidates, count);
  Text files[REDUCER_MAX_WIDTH] = {0};
  for (size_t i = 0; i < count; i++) {
    const Reply *reply = &session->trials.replies[i];
    if (reply->status != REPLY_DONE || reply->outcomes.count)
      continue;
    put_pipeline_line(session, &files[i]);
    text_puts(&files[i], text_string(&reply->text));
  }
  size_t first = trials_run_script(session->request->script, files, count);
  for (size_t i = 0; i < count; i++)
    text_free(&files[i]);
  session->result->candidates += first + (first < count);
  return first;
}

static const char *print_steps(Session *session, Pipeline pipeline) {
  Text text = {0};
  pipeline_print(&pipeline, &text);
  const char *copy = arena_strdup(&session->arena, text_string(&text));
  text_free(&text);
  return copy;
}

// Takes what the earlier steps leave as the new input, if the rest then still fail on it.
static bool start_at_step(Session *session, const Pipeline *pipeline, size_t first, size_t count) {
  Job earlier = {.kind = JOB_TRANSFORM,
                 .name = session->job.name,
                 .pipeline = print_steps(session, pipeline_slice(pipeline, 0, first))};
  Text input = {0};
  if (first) {
    const Reply *reply = try_one(session, &earlier, &session->source);
    if (reply->status != REPLY_DONE || reply->outcomes.count)
      return false;
    set_text(&input, &reply->text);
  }
  Job job = session->job;
  job.pipeline = print_steps(session, pipeline_slice(pipeline, first, count));
  bool fails = repeats(session, &job, first ? &input : &session->source);
  if (fails)
    session->job = job;
  if (fails && first)
    set_source(session, &input);
  text_free(&input);
  return fails;
}

// Printing forgets the order of uses, so a pass may fail only straight after its neighbours.
static void cut_pipeline(Session *session, const Pipeline *pipeline) {
  for (size_t count = 1; count < pipeline->count; count++)
    for (size_t first = 0; first + count <= pipeline->count; first++)
      if (string_equal(pipeline->steps[first + count - 1].pass,
                       text_string(&session->wanted.pass)) &&
          start_at_step(session, pipeline, first, count))
        return;
}

// The same recipe without its last statements, one in 2^`shift` of them.
static Recipe drop_last_statements(Session *session, const Generated *generated, size_t ops,
                                   unsigned shift) {
  size_t kept =
      generated->spans[generated->span_count - 1 - (generated->span_count >> shift)].begin;
  size_t size = ops - (ops >> shift);
  return (Recipe){.profile = session->request->recipe->profile,
                  .choices = arena_copy(&session->arena, generated->choices, kept),
                  .choice_count = kept,
                  .size = (unsigned)(size < GENERATED_SIZE_LIMIT ? size : GENERATED_SIZE_LIMIT)};
}

// A shorter stream gives a valid program that keeps what it needs to observe its bug. It may also
// be another program with another bug, so here the symptom must stay as well.
static void shrink_choices(Session *session) {
  Generator *generator = generator_create(session->request->context);
  Recipe best = *session->request->recipe;
  Job job = session->job;
  Text text = {0};
  for (unsigned shift = 1; shift <= MAX_CHOICE_SHIFT && !should_stop(session);) {
    Generated current = generator_build(generator, &best);
    size_t ops = ir_count_ops(mlirModuleGetOperation(current.module));
    mlirModuleDestroy(current.module);
    if (current.span_count < 2)
      break;
    Recipe shorter = drop_last_statements(session, &current, ops, shift);
    MlirModule candidate = generator_build(generator, &shorter).module;
    bool is_smaller = ir_count_ops(mlirModuleGetOperation(candidate)) < ops;
    text_clear(&text);
    ir_print_generic(mlirModuleGetOperation(candidate), &text);
    mlirModuleDestroy(candidate);
    const Outcome *outcome =
        is_smaller ? find_failure(try_one(session, &job, &text), &session->wanted) : NULL;
    if (outcome &&
        string_equal(text_string(&outcome->symptom), text_string(&session->wanted.symptom))) {
      best = shorter;
      note_suspects(session, outcome);
      set_source(session, &text);
    } else {
      shift++;
    }
  }
  text_free(&text);
  generator_destroy(generator);
}

// Most candidates do not fail, and each of those pays for every input and for loops without end.
static void choose_cheap_options(Session *session) {
  const JudgeOptions full = session->job.options;
  const uint64_t fuels[] = {QUICK_FUEL, CAMPAIGN_FUEL};
  for (size_t i = 0; i < COUNT_OF(fuels) && !session->wanted.pass_failed; i++) {
    Job job = session->job;
    job.options.search = false;
    job.options.inputs = full.inputs > QUICK_INPUTS ? full.inputs : i ? 0 : QUICK_INPUTS;
    job.options.fuel = full.fuel && full.fuel < fuels[i] ? full.fuel : fuels[i];
    if (repeats(session, &job, &session->source)) {
      session->job = job;
      return;
    }
  }
  // A pass that fails needs no oracle.
  if (session->wanted.pass_failed)
    session->job.options = (JudgeOptions){.inputs = 1, .fuel = 1, .aliasing = full.aliasing};
}

static bool refuse(Session *session, ReductionStatus status, const Text *message) {
  session->result->status = status;
  set_text(&session->result->error, message);
  return false;
}

static bool find_the_failure(Session *session) {
  Reply *reply = try_one(session, &session->job, &session->source);
  Outcome *failure = find_failure(reply, NULL);
  if (reply->status != REPLY_DONE)
    return refuse(session, REDUCTION_BAD_INPUT, &reply->text);
  if (failure) {
    note_suspects(session, failure);
    take_outcome(&session->wanted, failure);
    return true;
  }
  session->result->status = REDUCTION_NOT_FAILING;
  for (size_t i = 0; i < reply->outcomes.count && i < 3; i++) {
    const Outcome *outcome = &reply->outcomes.items[i];
    text_printf(&session->result->error, "%s%s%s%s%s%s%s", i ? "; " : "",
                outcome->function.length ? "@" : "", text_string(&outcome->function),
                outcome->function.length ? " is " : "", verdict_name(outcome->verdict),
                outcome->detail.length ? ": " : "", text_string(&outcome->detail));
  }
  return false;
}

// Workers stay, unless the limit or the mode is new.
static void limit_candidates(Session *session, double cpu_seconds, SandboxMode mode) {
  Limits limits = session->request->limits;
  limits.cpu_seconds = cpu_seconds < limits.cpu_seconds ? cpu_seconds : limits.cpu_seconds;
  if (limits.cpu_seconds == session->trials.cpu_seconds && mode == session->trials.mode)
    return;
  trials_close(&session->trials);
  trials_open(&session->trials, session->request->context, limits, mode, session->request->jobs);
}

static bool shrink_program(Session *session, Predicate predicate) {
  MlirContext context = session->request->context;
  Text error = {0};
  MlirModule module = session->parsed;
  session->parsed = (MlirModule){0};
  if (mlirModuleIsNull(module))
    module = source_parse(context, session->request->name, &session->source, &error);
  if (mlirModuleIsNull(module)) {
    refuse(session, REDUCTION_BAD_INPUT, &error);
  } else {
    IrDiagnostics silence = ir_diagnostics_attach(context, &error);
    predicate.on_smaller = on_smaller;
    predicate.should_stop = should_stop;
    predicate.owner = session;
    predicate.width = session->trials.width;
    module = reducer_run(module, &predicate);
    keep_readable(session, mlirModuleGetOperation(module));
    ir_diagnostics_detach(silence);
    mlirModuleDestroy(module);
  }
  text_free(&error);
  return !mlirModuleIsNull(module);
}

// In a fresh worker, from the result's own text, and under the full limits.
static bool judge_result(Session *session) {
  Job job = session->job;
  job.name = "case.mlir";
  job.options.explain = true;
  limit_candidates(session, session->request->limits.cpu_seconds, SANDBOX_FRESH);
  Outcome *outcome = find_failure(try_one(session, &job, &session->result->ir), &session->wanted);
  if (outcome)
    take_outcome(&session->result->outcome, outcome);
  return outcome != NULL;
}

// Makes the program the result. The usual form may lose what the failure needs, such as an
// operand that an affine map does not use.
static bool settle_on(Session *session, const Text *program) {
  Text error = {0};
  MlirModule module = source_parse(session->request->context, "case.mlir", program, &error);
  text_free(&error);
  if (mlirModuleIsNull(module))
    return false;
  keep_best(session, mlirModuleGetOperation(module));
  bool fails = judge_result(session);
  if (!fails)
    keep_generic(session, mlirModuleGetOperation(module));
  mlirModuleDestroy(module);
  return fails || judge_result(session);
}

// Settles on the latest candidate that still fails when judged in full, and makes it the source.
// Returns whether that is the very last.
static bool retreat(Session *session) {
  size_t last = session->trail.count;
  for (; session->trail.count; text_free(&session->trail.items[--session->trail.count])) {
    const Text *candidate = &session->trail.items[session->trail.count - 1];
    if (settle_on(session, candidate)) {
      set_source(session, candidate);
      return session->trail.count == last;
    }
  }
  settle_on(session, &session->source);
  return false;
}

// A use after free may rest on what earlier candidates left in the heap, and a hang may have been
// only slow; then a second attempt gives each candidate a worker of its own, and more time.
static bool shrink_failure(Session *session) {
  Predicate predicate = {.first_interesting = first_failing, .suspects = &session->suspects};
  if (!shrink_program(session, predicate))
    return false;
  if (judge_result(session) || retreat(session) || should_stop(session))
    return true;
  session->suspects.count = 0;
  limit_candidates(session, PATIENT_SECONDS + SLOW_SECONDS_AN_OP * (double)session->result->ops,
                   SANDBOX_FRESH);
  if (!shrink_program(session, predicate))
    return false;
  session->cut_short |= !judge_result(session) && !retreat(session);
  return true;
}

static void name_result(Session *session) {
  Reduction *result = session->result;
  const Outcome *outcome = &result->outcome;
  MlirModule module =
      source_parse(session->request->context, "case.mlir", &result->ir, &result->error);
  if (mlirModuleIsNull(module))
    die_internal("the reduced case does not parse: %s", text_string(&result->error));
  fingerprint_case(mlirModuleGetOperation(module), outcome->verdict, outcome->harm,
                   text_string(&outcome->pass), text_string(&outcome->symptom), &result->signature,
                   &result->title);
  mlirModuleDestroy(module);
}

static Reduction run_session(const ReductionRequest *request, const Outcome *expected);

// A candidate costs a tool's start, or a hundredth of that in the linked MLIR, which often has the
// same bug. Its result stands only if the tool fails on that too.
static bool reduce_in_linked_mlir(Session *session) {
  const Tool *tool = tool_chosen();
  tool_choose(NULL);
  Reduction linked = run_session(session->request, &session->wanted);
  tool_choose(tool);
  Reduction *result = session->result;
  const char *pipeline = session->job.pipeline;
  result->candidates += linked.candidates;
  bool stands = linked.status == REDUCTION_DONE || linked.status == REDUCTION_CUT_SHORT;
  if (stands) {
    set_text(&result->ir, &linked.ir);
    session->job.pipeline = text_string(&linked.pipeline);
    stands = judge_result(session);
    session->job.pipeline = pipeline;
  }
  if (stands) {
    set_text(&result->pipeline, &linked.pipeline);
    result->ops = linked.ops;
    session->cut_short = linked.status == REDUCTION_CUT_SHORT;
    name_result(session);
  }
  reduction_free(&linked);
  return stands;
}

static bool is_expected(const Session *session) {
  const Outcome *expected = session->expected, *found = &session->wanted;
  return !expected || (verdict_same_class(expected->verdict, found->verdict) &&
                       string_equal(text_string(&expected->pass), text_string(&found->pass)) &&
                       string_equal(text_string(&expected->symptom), text_string(&found->symptom)));
}

static void reduce_failure(Session *session, const Pipeline *pipeline) {
  const ReductionRequest *request = session->request;
  if (!find_the_failure(session))
    return;
  if (!is_expected(session)) {
    session->result->status = REDUCTION_NOT_FAILING;
    return;
  }
  if (tool_chosen() && reduce_in_linked_mlir(session))
    return;
  bool hangs = session->wanted.verdict == VERDICT_HANG;
  // A worker that has done other jobs would get a second try at each hang.
  SandboxMode mode = hangs ? SANDBOX_FRESH : SANDBOX_PERSISTENT;
  limit_candidates(session,
                   hangs ? HASTY_SECONDS_AN_OP * (double)session->result->ops_before
                         : 4 * (clock_seconds() - session->start) +
                               (session->wanted.pass_failed ? PATIENT_SECONDS / 2 : 1),
                   mode);
  choose_cheap_options(session);
  if (request->recipe && !hangs)
    shrink_choices(session);
  cut_pipeline(session, pipeline);
  if (session->wanted.pass_failed)
    appoint_referee(session);
  text_clear(&session->result->pipeline);
  text_puts(&session->result->pipeline, session->job.pipeline);
  if (!shrink_failure(session))
    return;
  if (!session->result->outcome.symptom.length)
    take_outcome(&session->result->outcome, &session->wanted);
  name_result(session);
}

static void reduce_by_script(Session *session) {
  if (first_passing_script(session, &session->source, 1) == 0) {
    shrink_program(session, (Predicate){.first_interesting = first_passing_script});
  } else if (session->trials.replies[0].status != REPLY_DONE) {
    refuse(session, REDUCTION_BAD_INPUT, &session->trials.replies[0].text);
  } else {
    session->result->status = REDUCTION_NOT_FAILING;
    text_printf(&session->result->error, "%s does not exit with 0 on it", session->request->script);
  }
}

static bool read_request(Session *session, Pipeline *pipeline) {
  const ReductionRequest *request = session->request;
  Reduction *result = session->result;
  MlirModule module =
      source_parse(request->context, request->name, &request->source, &result->error);
  if (mlirModuleIsNull(module))
    return false;
  result->ops_before = ir_count_ops(mlirModuleGetOperation(module));
  session->parsed = module;
  // A script's pipeline may name passes of another compiler, and is only passed on.
  if (request->script) {
    text_puts(&result->pipeline, request->pipeline ? request->pipeline : "");
    return true;
  }
  if (!pipeline_parse(request->context, &session->arena, request->pipeline, pipeline,
                      &result->error))
    return false;
  session->job.pipeline = print_steps(session, *pipeline);
  text_puts(&result->pipeline, session->job.pipeline);
  return true;
}

static Reduction run_session(const ReductionRequest *request, const Outcome *expected) {
  Reduction result = {0};
  Session session = {.request = request,
                     .result = &result,
                     .expected = expected,
                     .start = clock_seconds(),
                     .job = {.kind = JOB_JUDGE,
                             .name = request->name,
                             .function = request->function,
                             .options = request->options}};
  session.job.options.explain = session.job.options.audit = true;
  set_text(&session.source, &request->source);
  Pipeline pipeline = {0};
  trials_open(&session.trials, request->context, request->limits, SANDBOX_PERSISTENT,
              request->jobs);
  if (!read_request(&session, &pipeline))
    result.status = REDUCTION_BAD_INPUT;
  else if (request->script)
    reduce_by_script(&session);
  else
    reduce_failure(&session, &pipeline);
  if (result.status == REDUCTION_DONE && session.cut_short)
    result.status = REDUCTION_CUT_SHORT;
  trials_close(&session.trials);
  if (session.referee)
    sandbox_destroy(session.referee);
  reply_free(&session.ruling);
  outcome_free(&session.wanted);
  forget_parsed(&session);
  text_free(&session.source);
  LIST_FREE(session.suspects);
  for (size_t i = 0; i < session.trail.count; i++)
    text_free(&session.trail.items[i]);
  LIST_FREE(session.trail);
  arena_free(&session.arena);
  return result;
}

Reduction reduction_run(const ReductionRequest *request) {
  return run_session(request, NULL);
}
