#include "harness/native/stock.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  STREAMS = 3,
  NOT_FOUND = 127,
  WALL_FACTOR = 20, // for a tool that sleeps; generous, since the machine may be busy
  OUTPUT_LIMIT = 1 << 30,
  QUOTED_BYTES = 300,
};

// Stops a pass that allocates without end before it takes the machine down.
#define DATA_LIMIT ((rlim_t)6 << 30)

static int open_stream(const Text *contents) {
  int file = memfd_create("slotsmith-stream", MFD_CLOEXEC);
  for (size_t at = 0; file >= 0 && contents && at < contents->length;) {
    ssize_t written = pwrite(file, contents->data + at, contents->length - at, (off_t)at);
    if (written < 0)
      die_bad_input("cannot pass input to a tool: %s", strerror(errno));
    at += (size_t)written;
  }
  if (file < 0)
    die_bad_input("cannot start a tool: %s", strerror(errno));
  return file;
}

static void read_stream(int file, Text *contents) {
  char buffer[1 << 16];
  text_clear(contents);
  for (ssize_t got; (got = pread(file, buffer, sizeof buffer, (off_t)contents->length)) > 0;)
    text_append(contents, buffer, (size_t)got);
}

static _Noreturn void become_tool(const char *const *words, const int *streams,
                                  unsigned cpu_seconds) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int i = 0; i < STREAMS; i++)
    dup2(streams[i], i);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  setrlimit(RLIMIT_CPU, &(struct rlimit){cpu_seconds, cpu_seconds + 1});
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){OUTPUT_LIMIT, OUTPUT_LIMIT});
  alarm(cpu_seconds * WALL_FACTOR);
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", true);
  Text path = {0};
  text_printf(&path, "%s/%s", LLVM_BINDIR, words[0]);
  // Last, since a sanitized process is already past it.
  setrlimit(RLIMIT_DATA, &(struct rlimit){DATA_LIMIT, DATA_LIMIT});
  execv(text_string(&path), (char *const *)words);
  execvp(words[0], (char *const *)words);
  _exit(NOT_FOUND);
}

static StockEnd end_of(int status) {
  if (WIFEXITED(status))
    return WEXITSTATUS(status) == NOT_FOUND ? STOCK_MISSING
           : WEXITSTATUS(status)            ? STOCK_FAILED
                                            : STOCK_DONE;
  int signal = WTERMSIG(status);
  bool is_limit = signal == SIGXCPU || signal == SIGKILL || signal == SIGALRM;
  return is_limit ? STOCK_TIMED_OUT : STOCK_DIED;
}

bool stock_run(const char *const *words, const Text *input, unsigned cpu_seconds, StockRun *run) {
  int streams[STREAMS] = {open_stream(input), open_stream(NULL), open_stream(NULL)}, status = 0;
  pid_t pid = fork();
  if (pid < 0)
    die_bad_input("cannot start %s: %s", words[0], strerror(errno));
  if (pid == 0)
    become_tool(words, streams, cpu_seconds);
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
    continue;
  run->tool = words[0];
  run->end = end_of(status);
  run->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
  read_stream(streams[STDOUT_FILENO], &run->output);
  read_stream(streams[STDERR_FILENO], &run->errors);
  for (int i = 0; i < STREAMS; i++)
    close(streams[i]);
  return run->end == STOCK_DONE;
}

void stock_describe(const StockRun *run, Text *out) {
  text_puts(out, run->tool);
  switch (run->end) {
  case STOCK_DONE: text_puts(out, " succeeds"); return;
  case STOCK_MISSING: text_puts(out, " is neither in " LLVM_BINDIR " nor on PATH"); return;
  case STOCK_TIMED_OUT: text_puts(out, " passes its time limit"); return;
  case STOCK_DIED: text_printf(out, " dies with signal %d", run->code); break;
  case STOCK_FAILED: text_puts(out, " fails"); break;
  }
  const char *errors = text_string(&run->errors), *error = strcasestr(errors, "error: ");
  error = error ? error + strlen("error: ") : run->end == STOCK_FAILED ? errors : "";
  size_t length = strcspn(error, "\n");
  if (length)
    text_printf(out, ": %.*s", length < QUOTED_BYTES ? (int)length : QUOTED_BYTES, error);
}

const char *stock_opt_for(const Text *source, const char *pipeline) {
  // In bytecode, names end with a NUL.
  bool is_fir = memmem(text_string(source), source->length, "fir.", strlen("fir.")) ||
                memmem(text_string(source), source->length, "\0fir", sizeof "\0fir") ||
                strstr(pipeline, "fir-");
  return is_fir ? "fir-opt" : "mlir-opt";
}

bool stock_lacks_pass(const StockRun *run) {
  return strstr(text_string(&run->errors), "does not refer to a registered pass");
}

void stock_free(StockRun *run) {
  text_free(&run->output);
  text_free(&run->errors);
}
