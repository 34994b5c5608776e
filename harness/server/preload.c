// slotsmith-preload.so: makes a tool a fork server, and has its crashes print their frames.
#include "harness/server/fork_server.h"

#include <dlfcn.h>
#include <signal.h>
#include <stddef.h>
#include <unistd.h>

typedef int Main(int argc, char **argv, char **environment);
typedef int Start(Main *main, int argc, char **argv, void *init, void *fini, void *loader_fini,
                  void *stack_end);
typedef int Unwind(void **frames, int room);
typedef int SetAction(int number, const struct sigaction *action, struct sigaction *old);
Start __libc_start_main;
Unwind backtrace;

static Main *tool_main;
static bool is_fork;

static int run_tool(int argc, char **argv) {
  is_fork = true;
  return tool_main(argc, argv, environ);
}

// The libraries are loaded and relocated by now, and their constructors have run.
static int serve_or_run(int argc, char **argv, char **environment) {
  fork_server_serve((Served){.main = run_tool});
  return tool_main(argc, argv, environment);
}

int __libc_start_main(Main *main, int argc, char **argv, void *init, void *fini, void *loader_fini,
                      void *stack_end) {
  tool_main = main;
  Start *start = (Start *)dlsym(RTLD_NEXT, "__libc_start_main");
  return start(serve_or_run, argc, argv, init, fini, loader_fini, stack_end);
}

// LLVM's handler of crashes calls this. It then gets one frame only, since it names them slowly,
// and knows only exported functions.
int backtrace(void **frames, int room) {
  Unwind *unwind = (Unwind *)dlsym(RTLD_NEXT, "backtrace");
  fork_server_print_frames(unwind);
  return unwind(frames, room > 0);
}

// LLVM's handler of crashes must not take the place of the one for traps.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  SetAction *next = (SetAction *)dlsym(RTLD_NEXT, "sigaction");
  return next(number, is_fork && number == SIGTRAP ? NULL : action, old);
}
