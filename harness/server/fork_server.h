// Runs a program's main function again and again in forks of a process that has already started, as
// AFL++'s fork server does. This runs inside the user's compiler, and needs no MLIR.
//
// The server's standard input is a socket, on which it says hello: its process id, and the path and
// load bias of each file that it has loaded. A client then sends it the descriptors of a new fork.
#ifndef HARNESS_SERVER_FORK_SERVER_H
#define HARNESS_SERVER_FORK_SERVER_H

#include <stdbool.h>

// Set for a program that is to be a server.
#define FORK_SERVER_VARIABLE "SLOTSMITH_FORK_SERVER"
// Starts each line of a crash's backtrace, before an offset and the path of its file.
#define FRAME_LABEL "slotsmith-frame: "

// After the standard streams. The traps may be left out.
enum { SERVED_CHANNEL = 3, SERVED_TRAPS, SERVED_DESCRIPTORS };

// A request on the channel is a message: a heap's number, the key for traps, a count, and that many
// arguments. These come back.
typedef struct {
  enum { SERVED_STARTED, SERVED_RETURNED, SERVED_ENDED } event;
  int value; // the fork's process id; or a wait status
} ServedNotice;

typedef struct {
  int (*main)(int argc, char **argv);
  bool is_repeatable; // a fork may take another request once main has returned
} Served;

// Returns at once unless the variable is set.
void fork_server_serve(Served served);
// Prints the stack to standard error, once in a process.
void fork_server_print_frames(int (*unwind)(void **frames, int room));

#endif
