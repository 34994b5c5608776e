#include "harness/reduce/candidates.h"

#include "harness/process/spawn.h"
#include "support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

void candidates_open(Candidates *candidates, MlirContext context, SandboxMode mode, unsigned jobs) {
  *candidates = (Candidates){.width = jobs < 1                   ? 1
                                      : jobs > REDUCER_MAX_WIDTH ? REDUCER_MAX_WIDTH
                                                                 : jobs,

                             .mode = mode};
  for (unsigned i = 0; i < candidates->width; i++) {
    candidates->sandboxes[i] = sandbox_create(context, mode);
    sandbox_trust_crashes(candidates->sandboxes[i]);
  }
}

void candidates_close(Candidates *candidates) {
  for (unsigned i = 0; i < candidates->width; i++) {
    sandbox_destroy(candidates->sandboxes[i]);
    reply_free(&candidates->replies[i]);
  }
  candidates->width = 0;
}

void candidates_run(Candidates *candidates, JobKind kind, Case input, const Text *sources,
                    size_t count) {
  struct pollfd waiting[REDUCER_MAX_WIDTH];
  for (size_t i = 0; i < count; i++) {
    input.source = sources[i];
    sandbox_submit(candidates->sandboxes[i], kind, &input);
  }
  for (size_t left = count; left > 0;) {
    for (size_t i = 0; i < count; i++)
      waiting[i] =
          (struct pollfd){.fd = sandbox_descriptor(candidates->sandboxes[i]), .events = POLLIN};
    if (poll(waiting, count, -1) < 0 && errno != EINTR)
      die_internal("cannot wait for a worker: %s", strerror(errno));
    for (size_t i = 0; i < count; i++)
      left -=
          waiting[i].revents && sandbox_collect(candidates->sandboxes[i], &candidates->replies[i]);
  }
}

typedef struct {
  Text path;
  Spawned keeper;
} ScriptRun;

static void start_script(ScriptRun *run, const char *script) {
  int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
  run->keeper =
      spawn_start(script, (const char *[]){script, run->path.data, NULL}, NULL,
                  (int[]){nowhere, nowhere, nowhere}, (SpawnLimits){.seconds = SCRIPT_SECONDS});
  close(nowhere);
}

// An interrupt ends the wait, and the script with it.
static bool finish_script(ScriptRun *run, bool is_wanted, int *error) {
  if (is_wanted)
    spawn_await(&run->keeper);
  spawn_stop(&run->keeper);
  SpawnReport report = spawn_finish(&run->keeper);
  if (report.start_error)
    *error = report.start_error;
  return is_wanted && report.status == 0;
}

size_t candidates_run_script(const char *script, const char *folder, const Text *texts,
                             size_t count) {
  ScriptRun runs[REDUCER_MAX_WIDTH] = {0};
  for (size_t i = 0; i < count; i++) {
    if (!texts[i].length)
      continue;
    text_printf(&runs[i].path, "%s/candidate-%zu.mlir", folder, i);
    file_replace_or_die(runs[i].path.data, text_string(&texts[i]));
    start_script(&runs[i], script);
  }
  size_t first = count;
  int error = 0;
  for (size_t i = 0; i < count; i++) {
    if (!texts[i].length)
      continue;
    if (finish_script(&runs[i], !error && first == count, &error))
      first = i;
    unlink(runs[i].path.data);
    text_free(&runs[i].path);
  }
  if (error)
    die_bad_input("cannot run the test script %s: %s", script, strerror(error));
  return first;
}
