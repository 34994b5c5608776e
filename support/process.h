// A forked child that talks over a socket and never outlives its parent.
#ifndef SUPPORT_PROCESS_H
#define SUPPORT_PROCESS_H

#include "support/text.h"

#include <sys/types.h>

// A zeroed Process is not running.
typedef struct {
  pid_t pid;
  int socket; // readable when the child has written or died
  int log;    // an anonymous file that takes the child's standard output and error
} Process;

// Runs `body` in a child, which exits with status 0 when it returns. The child ignores Ctrl-C.
void process_start(Process *process, void (*body)(int socket, void *argument), void *argument);
// Waits for the end and returns the wait status. Appends the last lines of output to `log_tail`.
int process_reap(Process *process, Text *log_tail);
// Does nothing when the child is not running.
void process_kill(Process *process);

// Zeroed memory that later children share.
void *shared_alloc(size_t size) __attribute__((returns_nonnull));
void shared_free(void *block, size_t size);

// The cores that this process may use.
unsigned process_core_count(void);
// Keeps this process, and what it starts, on one of them.
void process_keep_to_core(unsigned index);

#endif
