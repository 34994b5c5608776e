#include "harness/trials.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

void trials_open(Trials *trials, MlirContext context, Limits limits, SandboxMode mode,
                 unsigned jobs) {
  *trials = (Trials){.width = jobs < 1                   ? 1
                              : jobs > REDUCER_MAX_WIDTH ? REDUCER_MAX_WIDTH
                                                         : jobs,
                     .cpu_seconds = limits.cpu_seconds,
                     .mode = mode};
  for (unsigned i = 0; i < trials->width; i++) {
    trials->sandboxes[i] = sandbox_create(context, limits, mode);
    sandbox_trust_crashes(trials->sandboxes[i]);
  }
}

void trials_close(Trials *trials) {
  for (unsigned i = 0; i < trials->width; i++) {
    sandbox_destroy(trials->sandboxes[i]);
    reply_free(&trials->replies[i]);
  }
  trials->width = 0;
}

void trials_run(Trials *trials, Job job, const Text *sources, size_t count) {
  struct pollfd waiting[REDUCER_MAX_WIDTH];
  for (size_t i = 0; i < count; i++) {
    job.source = sources[i];
    sandbox_submit(trials->sandboxes[i], &job);
  }
  for (size_t left = count; left > 0;) {
    for (size_t i = 0; i < count; i++)
      waiting[i] =
          (struct pollfd){.fd = sandbox_descriptor(trials->sandboxes[i]), .events = POLLIN};
    if (poll(waiting, count, -1) < 0 && errno != EINTR)
      die_internal("cannot wait for a worker: %s", strerror(errno));
    for (size_t i = 0; i < count; i++)
      left -= waiting[i].revents && sandbox_collect(trials->sandboxes[i], &trials->replies[i]);
  }
}

typedef struct {
  Text path;
  pid_t pid;
} ScriptRun;

static void write_candidate(ScriptRun *run, const Text *text) {
  const char *folder = getenv("TMPDIR");
  text_printf(&run->path, "%s/slotsmith-XXXXXX.mlir", folder && *folder ? folder : "/tmp");
  int descriptor = mkstemps(run->path.data, (int)strlen(".mlir"));
  FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
  if (!file || fwrite(text->data, 1, text->length, file) != text->length || fclose(file) != 0)
    die_bad_input("cannot write %s: %s", run->path.data, strerror(errno));
}

// In a process group of its own, so that whatever it starts can be ended with it.
static int start_script(ScriptRun *run, const char *script) {
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&files);
  for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
    posix_spawn_file_actions_addopen(&files, descriptor, "/dev/null", O_RDWR, 0);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  char *words[] = {(char *)script, run->path.data, NULL};
  int error = (access(script, F_OK) == 0 ? posix_spawn : posix_spawnp)(&run->pid, script, &files,
                                                                       &attributes, words, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

// An interrupt ends the wait, and the script with it.
static bool finish_script(ScriptRun *run, bool is_wanted) {
  struct pollfd end = {.fd = (int)syscall(SYS_pidfd_open, run->pid, 0), .events = POLLIN};
  if (is_wanted && end.fd >= 0)
    poll(&end, 1, SCRIPT_SECONDS * 1000);
  else if (is_wanted)
    waitid(P_PID, (id_t)run->pid, &(siginfo_t){0}, WEXITED | WNOWAIT);
  if (end.fd >= 0)
    close(end.fd);
  kill(-run->pid, SIGKILL);
  int status = -1;
  while (waitpid(run->pid, &status, 0) < 0 && errno == EINTR)
    continue;
  return is_wanted && status == 0;
}

size_t trials_run_script(const char *script, const Text *texts, size_t count) {
  ScriptRun runs[REDUCER_MAX_WIDTH] = {0};
  int error = 0;
  for (size_t i = 0; i < count && !error; i++) {
    if (!texts[i].length)
      continue;
    write_candidate(&runs[i], &texts[i]);
    if ((error = start_script(&runs[i], script)))
      runs[i].pid = 0;
  }
  size_t first = count;
  for (size_t i = 0; i < count; i++) {
    if (runs[i].pid && finish_script(&runs[i], !error && first == count))
      first = i;
    if (runs[i].path.length)
      unlink(runs[i].path.data);
    text_free(&runs[i].path);
  }
  if (error)
    die_bad_input("cannot run the test script %s: %s", script, strerror(error));
  return first;
}
