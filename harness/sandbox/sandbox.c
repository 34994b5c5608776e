#include "harness/sandbox/sandbox.h"

#include "harness/sandbox/crash_report.h"
#include "support/process.h"

#include <sys/wait.h>

struct Sandbox {
  MlirContext context;
  Limits limits;
  SandboxMode mode;
  Watchdog *watch;     // shared with the worker
  Breakpoints *blocks; // borrowed; may be null
  const OptTool *tool; // null for the linked MLIR
  bool trusts_crashes;
  Process worker;
  bool worker_is_used; // it has finished a job
  CrashReport autopsy;
  // The job in progress:
  bool busy;
  Message request;
  Outcome unexplained; // a death after the passes, while they are rerun without the oracle
  bool rerunning;
  bool retried;
};

Sandbox *sandbox_create(MlirContext context, Limits limits, SandboxMode mode) {
  Sandbox *sandbox = xcalloc(1, sizeof *sandbox);
  sandbox->context = context;
  sandbox->limits = limits;
  sandbox->mode = mode;
  sandbox->tool = opt_tool_chosen();
  sandbox->watch = shared_alloc(sizeof(Watchdog));
  return sandbox;
}

void sandbox_cover(Sandbox *sandbox, Breakpoints *blocks) {
  sandbox->blocks = blocks;
}

void sandbox_use_tool(Sandbox *sandbox, const OptTool *tool) {
  sandbox->tool = tool;
}

void sandbox_trust_crashes(Sandbox *sandbox) {
  sandbox->trusts_crashes = true;
}

void sandbox_destroy(Sandbox *sandbox) {
  process_kill(&sandbox->worker);
  shared_free(sandbox->watch, sizeof(Watchdog));
  crash_report_free(&sandbox->autopsy);
  message_free(&sandbox->request);
  outcome_free(&sandbox->unexplained);
  free(sandbox);
}

static void serve(int socket, void *argument) {
  Sandbox *sandbox = argument;
  watchdog_arm(sandbox->watch);
  opt_tool_choose(sandbox->tool);
  if (sandbox->blocks)
    breakpoints_enter(sandbox->blocks);
  Judge *judge = judge_create(sandbox->context, sandbox->watch);
  Message request = {0}, response = {0};
  while (message_receive(&request, socket)) {
    Job job;
    Reply reply = {0};
    job_get(&job, &request);
    job_perform(&job, sandbox->context, judge, sandbox->watch, &reply);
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
    watchdog_reset(sandbox->watch, sandbox->limits);
    process_start(&sandbox->worker, serve, sandbox);
    sandbox->worker_is_used = false;
  }
  message_send(&sandbox->request, sandbox->worker.socket);
}

void sandbox_submit(Sandbox *sandbox, const Job *job) {
  message_clear(&sandbox->request);
  job_put(job, &sandbox->request);
  sandbox->busy = true;
  sandbox->rerunning = sandbox->retried = false;
  send_request(sandbox);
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

static Job job_in_hand(Sandbox *sandbox) {
  Job job;
  sandbox->request.read_at = 0;
  job_get(&job, &sandbox->request);
  return job;
}

static void rerun_without_oracle(Sandbox *sandbox, Job job) {
  Message request = {0};
  job.kind = JOB_TRANSFORM;
  job_put(&job, &request);
  message_free(&sandbox->request);
  sandbox->request = request;
  sandbox->rerunning = true;
  send_request(sandbox);
}

// Decides whose fault a death is. Returns false when that takes another run.
static bool collect_death(Sandbox *sandbox, Reply *reply) {
  Text log = {0};
  Outcome death = {0};
  int status = process_reap(&sandbox->worker, &log);
  crash_report_examine(&sandbox->autopsy, sandbox->watch, status, text_string(&log), &death);
  text_free(&log);
  Job job = job_in_hand(sandbox);
  Phase phase = sandbox->watch->phase;
  // An earlier job may have broken the heap, and SIGKILL comes from outside.
  bool killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
  bool trusted = sandbox->trusts_crashes && phase == PHASE_PASS && !sandbox->watch->exceeded;
  if (!sandbox->retried && ((sandbox->worker_is_used && !trusted) || killed)) {
    sandbox->retried = true;
    send_request(sandbox);
  } else if (phase < PHASE_PASS) {
    reply_with_error(reply, phase == PHASE_PARSE ? REPLY_BAD_INPUT : REPLY_OWN_FAULT, job.name,
                     &death);
  } else if (phase > PHASE_VERIFY && job.kind == JOB_JUDGE) {
    outcome_free(&sandbox->unexplained);
    sandbox->unexplained = death;
    death = (Outcome){0};
    rerun_without_oracle(sandbox, job);
  } else {
    reply_free(reply);
    reply->ops = sandbox->watch->ops;
    *reply_add_outcome(reply) = death;
    return true;
  }
  outcome_free(&death);
  return !sandbox->worker.pid;
}

static void accept_reply(Sandbox *sandbox, Message *response, Reply *reply) {
  reply_get(reply, response);
  sandbox->worker_is_used = true;
  if (sandbox->mode == SANDBOX_FRESH || reply_pass_failure(reply) ||
      sandbox->watch->peak_megabytes > RECYCLE_MEGABYTES)
    process_kill(&sandbox->worker);
  if (sandbox->rerunning && !reply_pass_failure(reply))
    reply_with_error(reply, REPLY_OWN_FAULT, job_in_hand(sandbox).name, &sandbox->unexplained);
}

bool sandbox_collect(Sandbox *sandbox, Reply *reply) {
  Message response = {0};
  if (message_receive(&response, sandbox->worker.socket)) {
    accept_reply(sandbox, &response, reply);
    sandbox->busy = false;
  } else {
    sandbox->busy = !collect_death(sandbox, reply);
  }
  message_free(&response);
  return !sandbox->busy;
}

void sandbox_run(Sandbox *sandbox, const Job *job, Reply *reply) {
  sandbox_submit(sandbox, job);
  while (!sandbox_collect(sandbox, reply))
    continue;
}

void sandbox_run_in(Sandbox *sandbox, const OptTool *tool, const Job *job, Reply *reply) {
  const OptTool *usual = sandbox->tool;
  process_kill(&sandbox->worker);
  sandbox->tool = tool;
  sandbox_run(sandbox, job, reply);
  sandbox->tool = usual;
  process_kill(&sandbox->worker);
}
