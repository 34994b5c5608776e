#include "harness/sandbox/sandbox.h"

#include "harness/input/run_lines.h"
#include "harness/process/heap_shuffle.h"
#include "harness/sandbox/crash_report.h"
#include "support/process.h"

struct Sandbox {
  MlirContext context;
  SandboxMode mode;
  Watchdog *watch;     // shared with the worker
  Breakpoints *blocks; // borrowed; may be null
  bool trusts_crashes;
  Process worker;
  bool worker_is_used; // it has finished a job
  // The job in progress:
  bool busy;
  JobKind kind; // that was asked for
  unsigned heap;
  Message request;
  Text source;         // once it is generated
  Outcome unexplained; // a death after the passes, while they are rerun without the oracle
  bool rerunning;
  bool retried;
};

Sandbox *sandbox_create(MlirContext context, SandboxMode mode) {
  Sandbox *sandbox = xcalloc(1, sizeof *sandbox);
  sandbox->context = context;
  sandbox->mode = mode;
  sandbox->watch = shared_alloc(sizeof(Watchdog));
  return sandbox;
}

void sandbox_cover(Sandbox *sandbox, Breakpoints *blocks) {
  sandbox->blocks = blocks;
}

void sandbox_trust_crashes(Sandbox *sandbox) {
  sandbox->trusts_crashes = true;
}

void sandbox_destroy(Sandbox *sandbox) {
  process_kill(&sandbox->worker);
  shared_free(sandbox->watch, sizeof(Watchdog));
  message_free(&sandbox->request);
  text_free(&sandbox->source);
  outcome_free(&sandbox->unexplained);
  free(sandbox);
}

static void serve(int socket, void *argument) {
  Sandbox *sandbox = argument;
  watchdog_arm(sandbox->watch);
  if (sandbox->heap)
    heap_shuffle(sandbox->heap);
  if (sandbox->blocks)
    breakpoints_enter(sandbox->blocks);
  Judge *judge = judge_create(sandbox->context, sandbox->watch);
  Message request = {0}, response = {0};
  while (message_receive(&request, socket)) {
    Case input;
    Recipe recipe;
    Reply reply = {0};
    JobKind kind = job_get(&input, &recipe, &request);
    input.socket = socket;
    sandbox->watch->limits = input.options.settings.limits;
    job_perform(kind, &input, sandbox->context, judge, sandbox->watch, &reply);
    message_clear(&response);
    reply_put(&reply, &response);
    message_send(&response, socket);
    reply_free(&reply);
  }
  message_free(&request);
  message_free(&response);
  judge_destroy(judge);
}

// A worker that is already dead shows as such when the reply is collected.
static void send_request(Sandbox *sandbox) {
  if (!sandbox->worker.pid) {
    watchdog_reset(sandbox->watch, (Limits){0});
    process_start(&sandbox->worker, serve, sandbox);
    sandbox->worker_is_used = false;
  }
  message_send(&sandbox->request, sandbox->worker.socket);
}

// The case may borrow from the last request.
static void start_job(Sandbox *sandbox, JobKind kind, const Case *input) {
  Message request = {0};
  job_put(kind, input, &request);
  message_free(&sandbox->request);
  sandbox->request = request;
  send_request(sandbox);
}

void sandbox_submit(Sandbox *sandbox, JobKind kind, const Case *input) {
  sandbox->kind = kind;
  sandbox->busy = true;
  sandbox->rerunning = sandbox->retried = false;
  text_clear(&sandbox->source);
  start_job(sandbox, input->recipe && !input->source.length ? JOB_GENERATE : kind, input);
}

int sandbox_descriptor(const Sandbox *sandbox) {
  return sandbox->busy ? sandbox->worker.socket : -1;
}

static void reply_with_error(Reply *reply, ReplyStatus status, const char *name,
                             const Outcome *death) {
  reply_free(reply);
  reply->status = status;
  text_printf(&reply->text, "%s%s%s\n%s", name ? name : "", name ? ": " : "",
              text_string(&death->detail), text_string(&death->witness));
  text_truncate(&reply->text, reply->text.length - 1);
}

static JobKind job_in_hand(Sandbox *sandbox, Case *input, Recipe *recipe) {
  sandbox->request.read_at = 0;
  return job_get(input, recipe, &sandbox->request);
}

// Decides whose fault a death is. Returns false when that takes another run.
static bool collect_death(Sandbox *sandbox, Reply *reply) {
  Text log = {0};
  Outcome death = {0};
  int status = process_reap(&sandbox->worker, &log);
  crash_report_examine(sandbox->watch, status, text_string(&log), &death);
  text_free(&log);
  Case input;
  Recipe recipe;
  JobKind kind = job_in_hand(sandbox, &input, &recipe);
  Phase phase = sandbox->watch->phase;
  // An earlier job may have broken the heap, or used up what a limit from outside allows.
  bool killed = death.verdict == VERDICT_UNSUPPORTED;
  bool trusted = sandbox->trusts_crashes && phase == PHASE_PASS && !sandbox->watch->exceeded;
  if (!sandbox->retried && ((sandbox->worker_is_used && !trusted) || killed)) {
    sandbox->retried = true;
    send_request(sandbox);
  } else if (phase < PHASE_PASS && !killed) {
    reply_with_error(reply, phase == PHASE_PARSE ? REPLY_BAD_INPUT : REPLY_OWN_FAULT, input.name,
                     &death);
  } else if (phase > PHASE_VERIFY && kind == JOB_JUDGE && !killed) {
    outcome_free(&sandbox->unexplained);
    sandbox->unexplained = death;
    death = (Outcome){0};
    sandbox->rerunning = true;
    start_job(sandbox, JOB_TRANSFORM, &input);
  } else {
    reply_free(reply);
    reply->ops = sandbox->watch->ops;
    *reply_add_outcome(reply) = death;
    return true;
  }
  outcome_free(&death);
  return !sandbox->worker.pid;
}

// Returns false when the reply is partial, or only the program, on which the job now starts.
static bool accept_reply(Sandbox *sandbox, Message *response, Reply *reply) {
  Case input;
  Recipe recipe;
  JobKind kind = job_in_hand(sandbox, &input, &recipe);
  reply_get(reply, response);
  if (reply->progress.total) {
    sandbox->retried = true; // what has been told is not told again
    return false;
  }
  sandbox->worker_is_used = true;
  if (sandbox->mode == SANDBOX_FRESH || reply_pass_failure(reply) ||
      sandbox->watch->peak_megabytes > RECYCLE_MEGABYTES)
    process_kill(&sandbox->worker);
  if (sandbox->rerunning && !reply_pass_failure(reply))
    reply_with_error(reply, REPLY_OWN_FAULT, input.name, &sandbox->unexplained);
  if (kind != JOB_GENERATE || reply->status != REPLY_DONE)
    return true;
  Arena arena = {0};
  text_set(&sandbox->source, &reply->text);
  input.source = sandbox->source;
  input.pipeline = pipeline_in_source(&arena, text_string(&input.source));
  start_job(sandbox, sandbox->kind, &input);
  arena_free(&arena);
  return false;
}

bool sandbox_collect(Sandbox *sandbox, Reply *reply) {
  Message response = {0};
  sandbox->busy =
      !(message_receive(&response, sandbox->worker.socket) ? accept_reply(sandbox, &response, reply)
                                                           : collect_death(sandbox, reply));
  message_free(&response);
  if (!sandbox->busy && sandbox->source.length)
    text_set(&reply->source, &sandbox->source);
  return !sandbox->busy;
}

static void run(Sandbox *sandbox, JobKind kind, const Case *input, Reply *reply) {
  sandbox_submit(sandbox, kind, input);
  while (!sandbox_collect(sandbox, reply))
    continue;
}

void sandbox_judge(Sandbox *sandbox, const Case *input, unsigned heap, Reply *reply) {
  if ((sandbox->heap = heap))
    process_kill(&sandbox->worker);
  run(sandbox, JOB_JUDGE, input, reply);
  sandbox->heap = 0;
}

void sandbox_transform(Sandbox *sandbox, const Case *input, Reply *reply) {
  run(sandbox, JOB_TRANSFORM, input, reply);
}
