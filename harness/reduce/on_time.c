// A reduction looks at the clock between its steps, and on a large module one step can take
// minutes.
#include "harness/reduce/reduction.h"
#include "support/clock.h"
#include "support/process.h"

#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <sys/wait.h>

#define GRACE_SECONDS 1.5 // to check and name the best so far
enum { POLL_MILLISECONDS = 50 };

static volatile sig_atomic_t is_told_to_stop;

static void on_interrupt(int number) {
  (void)number;
  is_told_to_stop = 1;
}

static void send_reduction(int socket, bool is_last, const Reduction *reduction) {
  Message message = {0};
  message_put_number(&message, is_last);
  reduction_put(reduction, &message);
  message_send(&message, socket);
  message_free(&message);
}

static void send_progress(void *socket, const ReductionProgress *progress) {
  Reduction best = {.status = REDUCTION_CUT_SHORT,
                    .outcome = *progress->failure,
                    .ops_before = progress->ops,
                    .ops = progress->best_ops,
                    .candidates = progress->candidates};
  text_puts(&best.ir, progress->best);
  send_reduction(*(int *)socket, false, &best);
  text_free(&best.ir);
}

static void reduce(int socket, void *argument) {
  sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
  ReductionRequest request = *(const ReductionRequest *)argument;
  request.abort = &is_told_to_stop;
  request.on_progress = send_progress;
  request.listener = &socket;
  Reduction reduction = reduction_run(&request);
  send_reduction(socket, true, &reduction);
  reduction_free(&reduction);
}

// It has said why, as the program would have.
static _Noreturn void die_alike(Process *process) {
  Text log = {0};
  int status = process_reap(process, &log);
  fputs(text_string(&log), stderr);
  text_free(&log);
  if (!WIFEXITED(status) || !WEXITSTATUS(status))
    die_internal("the reducer died");
  exit(WEXITSTATUS(status));
}

// Returns whether that was the result.
static bool receive(const ReductionRequest *request, Process *process, Reduction *best) {
  Message message = {0};
  if (!message_receive(&message, process->socket))
    die_alike(process);
  bool is_last = message_get_number(&message);
  reduction_get(best, &message);
  message_free(&message);
  if (!is_last && request->on_progress)
    request->on_progress(request->listener,
                         &(ReductionProgress){best->ops_before, best->ops, best->candidates,
                                              text_string(&best->ir), &best->outcome});
  return is_last;
}

Reduction reduction_run_on_time(const ReductionRequest *request) {
  Reduction best = {.status = REDUCTION_CUT_SHORT};
  text_set(&best.ir, &request->input.source);
  double end = request->seconds > 0 ? clock_seconds() + request->seconds : INFINITY;
  Process process;
  process_start(&process, reduce, (void *)request);
  for (bool is_done = false; !is_done && clock_seconds() < end + GRACE_SECONDS;) {
    if (request->abort && *request->abort) {
      end = fmin(end, clock_seconds());
      kill(process.pid, SIGINT); // each time, since it ignores the signal until it has started
    }
    if (poll(&(struct pollfd){.fd = process.socket, .events = POLLIN}, 1, POLL_MILLISECONDS) > 0)
      is_done = receive(request, &process, &best);
  }
  process_kill(&process);
  return best;
}
