#include "harness/process/run_program.h"

#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  NOT_FOUND = 127, // a shell's status
  SHELL_SIGNAL_BASE = 128,
  OUTPUT_LIMIT = 1 << 30,
  MEGABYTES = 6 << 10, // stops a pass that allocates without end before it takes the machine down
  QUOTED_BYTES = 300,
};

void program_streams_prepare(int streams[SPAWN_STREAMS], const Text *input) {
  for (int i = 0; i < SPAWN_STREAMS; i++) {
    if (streams[i] < 0 && (streams[i] = memfd_create("slotsmith-stream", MFD_CLOEXEC)) < 0)
      die_bad_input("cannot start a tool: %s", strerror(errno));
    size_t length = i == STDIN_FILENO && input ? input->length : 0;
    bool is_ready =
        lseek(streams[i], 0, SEEK_SET) == 0 && ftruncate(streams[i], (off_t)length) == 0;
    for (ssize_t at = 0, written; is_ready && (size_t)at < length; at += written)
      is_ready = (written = pwrite(streams[i], input->data + at, length - (size_t)at, at)) > 0;
    if (!is_ready)
      die_bad_input("cannot pass input to a tool: %s", strerror(errno));
  }
}

static void read_stream(int file, Text *contents) {
  char buffer[1 << 16];
  for (ssize_t got; (got = pread(file, buffer, sizeof buffer, (off_t)contents->length)) > 0;)
    text_append(contents, buffer, (size_t)got);
}

static ProgramEnd end_of(const SpawnReport *report) {
  int status = report->status;
  if (report->exceeded)
    return PROGRAM_TIMED_OUT;
  if (report->start_error || (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND))
    return PROGRAM_MISSING;
  if (WIFEXITED(status))
    return WEXITSTATUS(status) ? PROGRAM_FAILED : PROGRAM_DONE;
  return WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGKILL ? PROGRAM_TIMED_OUT
                                                                    : PROGRAM_DIED;
}

bool program_run_finish(const int streams[SPAWN_STREAMS], const SpawnReport *report,
                        ProgramRun *run) {
  run->end = end_of(report);
  run->code = WIFEXITED(report->status) ? WEXITSTATUS(report->status) : WTERMSIG(report->status);
  run->exceeded = report->exceeded;
  text_clear(&run->output);
  text_clear(&run->errors);
  if (report->exceeded != EXCEEDED_OUTPUT) {
    read_stream(streams[STDOUT_FILENO], &run->output);
    read_stream(streams[STDERR_FILENO], &run->errors);
  }
  if (report->start_error)
    text_puts(&run->errors, strerror(report->start_error));
  return run->end == PROGRAM_DONE;
}

// MLIR and LLVM may each have a folder.
static void find_stock(const char *name, Text *path) {
  char folders[] = LLVM_BINDIR, *rest = folders;
  do {
    text_clear(path);
    text_printf(path, "%s/%s", strsep(&rest, ":"), name);
  } while (rest && access(text_string(path), X_OK) != 0);
}

bool program_run_within(const char *const *words, const char *const *variables, const Text *input,
                        SpawnLimits limits, ProgramRun *run) {
  int streams[SPAWN_STREAMS] = {-1, -1, -1};
  program_streams_prepare(streams, input);
  Text path = {0};
  find_stock(words[0], &path);
  Spawned guard = spawn_start(text_string(&path), words, variables, streams, limits);
  SpawnReport report = spawn_finish(&guard);
  text_free(&path);
  run->tool = words[0];
  bool is_done = program_run_finish(streams, &report, run);
  for (int i = 0; i < SPAWN_STREAMS; i++)
    close(streams[i]);
  return is_done;
}

bool program_run(const char *const *words, const Text *input, unsigned cpu_seconds,
                 ProgramRun *run) {
  return program_run_within(words, NULL, input, (SpawnLimits){cpu_seconds, MEGABYTES, OUTPUT_LIMIT},
                            run);
}

static const char *limit_name(Exceeded exceeded) {
  return exceeded == EXCEEDED_MEMORY ? "memory" : exceeded == EXCEEDED_OUTPUT ? "output" : "time";
}

void program_run_describe(const ProgramRun *run, Text *out) {
  text_puts(out, run->tool);
  switch (run->end) {
  case PROGRAM_DONE: text_puts(out, " succeeds"); return;
  case PROGRAM_MISSING:
    if (strchr(run->tool, '/')) {
      text_puts(out, " cannot be started");
      break;
    }
    text_puts(out, " is neither in " LLVM_BINDIR " nor on PATH");
    return;
  case PROGRAM_TIMED_OUT:
    text_printf(out, " passes its %s limit", limit_name(run->exceeded));
    return;
  case PROGRAM_DIED: text_printf(out, " dies with signal %d", run->code); break;
  case PROGRAM_FAILED: text_puts(out, " fails"); break;
  }
  const char *errors = text_string(&run->errors), *error = strcasestr(errors, "error: ");
  error = error ? error + strlen("error: ") : run->end == PROGRAM_DIED ? "" : errors;
  // The pipeline parser's diagnostic comes wrapped in another.
  const char *inner = strstr(error, ": error: ");
  if (inner && inner < strchrnul(error, '\n'))
    error = inner + strlen(": error: ");
  size_t length = 0;
  while (error[length] && !iscntrl((unsigned char)error[length]))
    length++;
  if (length)
    text_printf(out, ": %.*s", length < QUOTED_BYTES ? (int)length : QUOTED_BYTES, error);
}

// A wrapper script turns a signal into a status, and a sanitizer exits with 1.
bool program_run_has_crashed(const ProgramRun *run) {
  const char *log = text_string(&run->errors);
  return run->end == PROGRAM_DIED || (run->end == PROGRAM_FAILED &&
                                      (run->code > SHELL_SIGNAL_BASE ||
                                       strstr(log, "LLVM ERROR: ") || strstr(log, "Sanitizer: ")));
}

bool program_run_lacks_pass(const ProgramRun *run) {
  return strstr(text_string(&run->errors), "does not refer to a registered pass");
}

bool program_run_refuses_pipeline(const ProgramRun *run) {
  const char *errors = text_string(&run->errors);
  return run->end == PROGRAM_FAILED &&
         (program_run_lacks_pass(run) || strstr(errors, "failed to add `") ||
          strstr(errors, "PassPipeline Parser"));
}

void program_run_free(ProgramRun *run) {
  text_free(&run->output);
  text_free(&run->errors);
}
