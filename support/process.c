#include "support/process.h"

#include "support/binding.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOG_TAIL_BYTES = 4096 };
// By then, lazy binding in the children has cost about as much as binding everything once does.
enum { FORKS_BEFORE_BINDING = 16 };

static void settle_child(pid_t parent, int log) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) // it died before the request was made
    _exit(EXIT_CLEAN);
  // These reach the whole process group, and it is for the parent to wind down.
  signal(SIGINT, SIG_IGN);
  signal(SIGTERM, SIG_IGN);
  signal(SIGHUP, SIG_IGN);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
}

void process_start(Process *process, void (*body)(int socket, void *argument), void *argument) {
  static size_t forks;
  if (++forks == FORKS_BEFORE_BINDING)
    binding_complete();
  int ends[2];
  int log = memfd_create("slotsmith-log", MFD_CLOEXEC);
  if (log < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    die_bad_input("cannot start a worker: %s", strerror(errno));
  fflush(NULL);
  pid_t parent = getpid(), pid = fork();
  if (pid < 0)
    die_bad_input("cannot start a worker: %s", strerror(errno));
  if (pid == 0) {
    close(ends[0]);
    settle_child(parent, log);
    body(ends[1], argument);
    _exit(EXIT_CLEAN);
  }
  close(ends[1]);
  *process = (Process){pid, ends[0], log};
}

static void read_tail(int log, Text *tail) {
  char buffer[LOG_TAIL_BYTES];
  off_t size = lseek(log, 0, SEEK_END);
  ssize_t got =
      pread(log, buffer, sizeof buffer, size > LOG_TAIL_BYTES ? size - LOG_TAIL_BYTES : 0);
  if (got > 0)
    text_append(tail, buffer, strnlen(buffer, (size_t)got));
}

int process_reap(Process *process, Text *log_tail) {
  int status = 0;
  while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR)
    continue;
  if (log_tail)
    read_tail(process->log, log_tail);
  close(process->socket);
  close(process->log);
  *process = (Process){0};
  return status;
}

void process_kill(Process *process) {
  if (!process->pid)
    return;
  kill(process->pid, SIGKILL);
  process_reap(process, NULL);
}

void *shared_alloc(size_t size) {
  void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED)
    die_internal("cannot map %zu bytes of shared memory: %s", size, strerror(errno));
  return block;
}

void shared_free(void *block, size_t size) {
  munmap(block, size);
}

unsigned process_core_count(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

void process_keep_to_core(unsigned index) {
  cpu_set_t cores, chosen;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0)
    return;
  CPU_ZERO(&chosen);
  index %= (unsigned)CPU_COUNT(&cores);
  for (int core = 0; core < CPU_SETSIZE && !CPU_COUNT(&chosen); core++)
    if (CPU_ISSET(core, &cores) && !index--)
      CPU_SET(core, &chosen);
  sched_setaffinity(0, sizeof chosen, &chosen);
}
