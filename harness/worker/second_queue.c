#include "harness/worker/second_queue.h"

#include "harness/judge/case_maker.h"
#include "harness/process/heap_shuffle.h"
#include "harness/sandbox/second_compiler.h"
#include "support/clock.h"

#include <unistd.h>

enum { BATCH_LIMIT = 256 };
// Starting a compiler costs more than a case, so a batch has this long to fill.
static const double filling_seconds = 1;

typedef struct {
  const SecondQueue *queue;
  const CaseReports *batch;
} Task;

// Judges the cases that have passed so far. The last round answers for each, in order.
static void run_round(const Task *task, Watchdog *watch, Verdict *verdicts, int socket) {
  const Schedule *schedule = task->queue->schedule;
  const CaseReports *batch = task->batch;
  JudgeOptions options = {.compiler = schedule->plan->options.second,
                          .lower = schedule->plan->options.lower,
                          .settings = schedule->plan->options.settings};
  CaseMaker maker = {.context = task->queue->context};
  Judge *judge = judge_create(task->queue->context, watch);
  Upcoming programs[BATCH_LIMIT];
  size_t count = 0;
  for (size_t i = 0; i < batch->count; i++) {
    if (verdicts[i] != VERDICT_OK)
      continue;
    watchdog_enter(watch, PHASE_GENERATE);
    Generated generated = case_maker_build(&maker, &batch->items[i].origin.recipe);
    compiler_adapt(schedule->plan->options.compiler, mlirModuleGetOperation(generated.module));
    compiler_adapt(options.compiler, mlirModuleGetOperation(generated.module));
    programs[count++] = (Upcoming){mlirModuleGetOperation(generated.module),
                                   schedule_pipeline(schedule, &generated)};
  }
  watchdog_enter(watch, PHASE_IDLE);
  if (count > 1)
    judge_prepare(judge, programs, count, &options);
  Outcome outcome = {0};
  Message answer = {0};
  const Upcoming *next = programs;
  for (size_t i = 0; i < batch->count; i++) {
    if (verdicts[i] == VERDICT_OK) {
      judge_case(judge, next->module, next->pipeline, GENERATED_ENTRY, &options, &outcome);
      verdicts[i] = second_compiler_verdict(batch->items[i].verdict, &outcome);
      next++;
    }
    message_clear(&answer);
    message_put_number(&answer, verdicts[i]);
    if (socket >= 0)
      message_send(&answer, socket);
  }
  judge_destroy(judge);
}

// On two heaps, as in second_compiler_compare.
static void answer_batch(int socket, void *argument) {
  const Task *task = argument;
  Watchdog watch = {0};
  watchdog_reset(&watch, schedule_first_limits(task->queue->schedule->plan));
  watchdog_arm(&watch);
  Verdict verdicts[BATCH_LIMIT] = {VERDICT_OK};
  run_round(task, &watch, verdicts, -1);
  heap_shuffle(1);
  run_round(task, &watch, verdicts, socket);
  _exit(EXIT_CLEAN);
}

static unsigned lane_count(const SecondQueue *queue) {
  return queue->lanes ? queue->schedule->plan->jobs : 0;
}

void second_queue_add(SecondQueue *queue, CaseReport report) {
  if (!queue->lanes)
    queue->lanes = xcalloc(queue->schedule->plan->jobs, sizeof(SecondLane));
  LIST_PUSH(queue->waiting, report);
}

size_t second_queue_backlog(const SecondQueue *queue) {
  size_t backlog = queue->waiting.count;
  for (unsigned i = 0; i < lane_count(queue); i++)
    backlog += queue->lanes[i].batch.count - queue->lanes[i].answered;
  return backlog;
}

// One that was lost with its batch goes alone, so that it cannot take others with it again.
static void start(SecondQueue *queue, SecondLane *lane) {
  CaseReports *waiting = &queue->waiting;
  size_t count = 1;
  while (count < waiting->count && count < BATCH_LIMIT && !waiting->items[0].is_retried &&
         !waiting->items[count].is_retried)
    count++;
  lane->batch.count = lane->answered = 0;
  for (size_t i = 0; i < count; i++)
    LIST_PUSH(lane->batch, waiting->items[i]);
  memmove(waiting->items, waiting->items + count, (waiting->count -= count) * sizeof(CaseReport));
  queue->last_start = clock_seconds();
  process_start(&lane->process, answer_batch, &(Task){queue, &lane->batch});
}

void second_queue_resume(SecondQueue *queue, bool is_last, struct pollfd *polled) {
  for (unsigned i = 0; i < queue->schedule->plan->jobs; i++) {
    SecondLane *lane = queue->lanes ? &queue->lanes[i] : NULL;
    bool is_due = is_last || queue->waiting.count >= BATCH_LIMIT ||
                  clock_seconds() - queue->last_start > filling_seconds;
    if (lane && !lane->process.pid && queue->waiting.count && is_due)
      start(queue, lane);
    polled[i] = (struct pollfd){.fd = lane && lane->process.pid ? lane->process.socket : -1,
                                .events = POLLIN};
  }
}

static void answer(SecondLane *lane, Verdict verdict, ReportListener *hear, void *owner) {
  CaseReport report = lane->batch.items[lane->answered++];
  report.second = verdict;
  hear(owner, report);
}

void second_queue_collect(SecondQueue *queue, const struct pollfd *polled, ReportListener *hear,
                          void *owner) {
  for (unsigned i = 0; i < lane_count(queue); i++) {
    SecondLane *lane = &queue->lanes[i];
    if (!polled[i].revents)
      continue;
    Message message = {0};
    bool is_alive = message_receive(&message, lane->process.socket);
    if (is_alive)
      answer(lane, (Verdict)message_get_number(&message), hear, owner);
    else if (lane->batch.count == 1)
      answer(lane, VERDICT_UNSUPPORTED, hear, owner);
    message_free(&message);
    for (; !is_alive && lane->answered < lane->batch.count; lane->answered++) {
      lane->batch.items[lane->answered].is_retried = true;
      LIST_PUSH(queue->waiting, lane->batch.items[lane->answered]);
    }
    if (lane->answered == lane->batch.count)
      process_kill(&lane->process);
  }
}

void second_queue_free(SecondQueue *queue) {
  for (SecondLane *lane = queue->lanes; lane && lane < queue->lanes + lane_count(queue); lane++) {
    process_kill(&lane->process);
    while (lane->answered < lane->batch.count)
      case_report_free(&lane->batch.items[lane->answered++]);
    LIST_FREE(lane->batch);
  }
  for (size_t i = 0; i < queue->waiting.count; i++)
    case_report_free(&queue->waiting.items[i]);
  LIST_FREE(queue->waiting);
  free(queue->lanes);
}
