#include "harness/sandbox/function_pool.h"

#include "support/process.h"

#include <poll.h>
#include <sys/socket.h>

enum { BEAT_MILLISECONDS = 1000 };

typedef enum { TASK_OPEN, TASK_JUDGED, TASK_FATAL } TaskState;
typedef struct {
  TaskState state;
  Outcome outcome;
} Task;

typedef struct {
  Process process;
  size_t task;
} Helper;

typedef struct {
  const Case *input;
  Judge *judge;
  const Program *program;
  Task *tasks;
  size_t count, started, finished, sent;
  Message message;
} Pool;

static void serve(int socket, void *argument) {
  Pool *pool = argument;
  Outcome outcome = {0};
  judge_leave_compiler(pool->judge);
  while (message_receive(&pool->message, socket)) {
    size_t task = message_get_number(&pool->message);
    judge_function(pool->judge, program_function_name(pool->program, task), &outcome);
    message_clear(&pool->message);
    outcome_put(&outcome, &pool->message);
    message_send(&pool->message, socket);
  }
  outcome_free(&outcome);
}

// Returns the descriptor to wait for, or -1 when no work is left.
static int assign(Pool *pool, Helper *helper) {
  if (pool->started == pool->count) {
    if (helper->process.pid && shutdown(helper->process.socket, SHUT_WR) == 0)
      process_reap(&helper->process, NULL);
    return -1;
  }
  if (!helper->process.pid)
    process_start(&helper->process, serve, pool);
  message_clear(&pool->message);
  message_put_number(&pool->message, helper->task = pool->started++);
  message_send(&pool->message, helper->process.socket);
  return helper->process.socket;
}

static void collect(Pool *pool, Helper *helper) {
  Task *task = &pool->tasks[helper->task];
  pool->finished++;
  task->state = message_receive(&pool->message, helper->process.socket) ? TASK_JUDGED : TASK_FATAL;
  if (task->state == TASK_FATAL) {
    process_kill(&helper->process);
    return;
  }
  outcome_get(&task->outcome, &pool->message);
  if (task->outcome.verdict == VERDICT_MISCOMPILE && pool->input->options.compiler->round_trip)
    judge_function(pool->judge, program_function_name(pool->program, helper->task), &task->outcome);
}

static void send_news(Pool *pool, Reply *reply, int socket) {
  Reply news = {.progress = {pool->finished, pool->count}, .notice = reply->notice};
  reply->notice = (Text){0};
  for (; pool->sent < pool->count && pool->tasks[pool->sent].state != TASK_OPEN; pool->sent++)
    if (pool->tasks[pool->sent].state == TASK_JUDGED)
      outcome_move(reply_add_outcome(&news), &pool->tasks[pool->sent].outcome);
  message_clear(&pool->message);
  reply_put(&news, &pool->message);
  message_send(&pool->message, socket);
  reply_free(&news);
}

void function_pool_judge(const Case *input, Judge *judge, const Program *program, Reply *reply,
                         int socket) {
  Pool pool = {
      .input = input, .judge = judge, .program = program, .count = program_function_count(program)};
  size_t jobs = input->jobs < pool.count ? input->jobs : pool.count;
  pool.tasks = xcalloc(pool.count, sizeof(Task));
  Helper *helpers = xcalloc(jobs, sizeof *helpers);
  struct pollfd *waits = xcalloc(jobs, sizeof *waits);
  for (size_t i = 0; i < jobs; i++)
    waits[i] = (struct pollfd){.fd = assign(&pool, &helpers[i]), .events = POLLIN};
  while (pool.finished < pool.count) {
    bool has_news = poll(waits, jobs, BEAT_MILLISECONDS) > 0;
    for (size_t i = 0; has_news && i < jobs; i++) {
      if (!waits[i].revents)
        continue;
      collect(&pool, &helpers[i]);
      waits[i].fd = assign(&pool, &helpers[i]);
    }
    send_news(&pool, reply, socket);
  }
  // Last, and here, where the sandbox finds out whose fault a death is.
  for (size_t i = 0; i < pool.count; i++)
    if (pool.tasks[i].state == TASK_FATAL)
      judge_function(judge, program_function_name(program, i), reply_add_outcome(reply));
  message_free(&pool.message);
  free(pool.tasks);
  free(helpers);
  free(waits);
}
