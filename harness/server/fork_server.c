#include "harness/server/fork_server.h"

#include "harness/coverage/traps.h"
#include "harness/process/heap_shuffle.h"
#include "support/message.h"

#include <errno.h>
#include <limits.h>
#include <link.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_FRAMES = 64 };

static const char *path_of(const struct dl_phdr_info *image) {
  static char own[PATH_MAX];
  return *image->dlpi_name || readlink("/proc/self/exe", own, sizeof own - 1) < 0 ? image->dlpi_name
                                                                                  : own;
}

static int print_if_inside(struct dl_phdr_info *image, size_t size, void *frame) {
  (void)size;
  uintptr_t offset = (uintptr_t)frame - image->dlpi_addr;
  for (const ElfW(Phdr) *part = image->dlpi_phdr; part < image->dlpi_phdr + image->dlpi_phnum;
       part++) {
    if (part->p_type != PT_LOAD || offset - part->p_vaddr >= part->p_memsz)
      continue;
    char line[PATH_MAX + sizeof FRAME_LABEL + 32]; // the heap may be broken
    snprintf(line, sizeof line, FRAME_LABEL "0x%zx %s\n", (size_t)offset, path_of(image));
    return write(STDERR_FILENO, line, strlen(line)) != 0;
  }
  return 0;
}

void fork_server_print_frames(int (*unwind)(void **frames, int room)) {
  static bool is_printed;
  void *frames[MOST_FRAMES];
  int count = is_printed ? 0 : unwind(frames, MOST_FRAMES);
  is_printed = true;
  for (int i = 0; i < count; i++)
    dl_iterate_phdr(print_if_inside, frames[i]);
}

static void notify(int channel, ServedNotice notice) {
  send(channel, &notice, sizeof notice, MSG_NOSIGNAL);
}

static _Noreturn void run_requests(Served served, const int *descriptors) {
  int channel = descriptors[SERVED_CHANNEL], traps = descriptors[SERVED_TRAPS];
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);
  for (int i = 0; i < SERVED_CHANNEL; i++)
    dup2(descriptors[i], i);
  notify(channel, (ServedNotice){SERVED_STARTED, getpid()});
  TrapTable *table = traps < 0 ? NULL : traps_map(traps);
  if (table)
    traps_enter(table, traps);
  Message request = {0};
  while (message_receive(&request, channel)) {
    unsigned heap = (unsigned)message_get_number(&request);
    if (heap != heap_in_use())
      heap_shuffle(heap);
    traps_credit_to(message_get_number(&request));
    int count = (int)message_get_number(&request);
    char *words[count + 1];
    for (int i = 0; i <= count; i++)
      words[i] = i < count ? (char *)message_get_string(&request, NULL) : NULL;
    int status = served.main(count, words);
    if (!served.is_repeatable)
      exit(status);
    notify(channel, (ServedNotice){SERVED_RETURNED, W_EXITCODE(status, 0)});
  }
  _exit(EXIT_CLEAN);
}

static void on_child(int number) {
  (void)number;
}

// Only a parent can tell how a process ended. The fork goes when its client does.
static _Noreturn void watch_fork(Served served, const int *descriptors) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  signal(SIGCHLD, SIG_DFL);
  pid_t child = fork();
  if (child == 0)
    run_requests(served, descriptors);
  sigset_t blocked, usual;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGCHLD);
  sigprocmask(SIG_BLOCK, &blocked, &usual);
  signal(SIGCHLD, on_child);
  struct pollfd client = {.fd = descriptors[SERVED_CHANNEL], .events = POLLRDHUP};
  siginfo_t end = {0};
  while (child > 0 && waitid(P_PID, (id_t)child, &end, WEXITED | WNOHANG | WNOWAIT) == 0 &&
         !end.si_pid && ppoll(&client, 1, NULL, &usual) <= 0)
    continue;
  int status = SIGKILL;
  if (child > 0) {
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    waitpid(child, &status, 0);
  }
  notify(client.fd, (ServedNotice){SERVED_ENDED, status});
  _exit(EXIT_CLEAN);
}

// Returns how many came, or 0 when no client is left.
static size_t receive_descriptors(int *descriptors) {
  _Alignas(struct cmsghdr) char room[CMSG_SPACE(SERVED_DESCRIPTORS * sizeof(int))];
  struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                           .msg_iovlen = 1,
                           .msg_control = room,
                           .msg_controllen = sizeof room};
  if (TEMP_FAILURE_RETRY(recvmsg(STDIN_FILENO, &message, MSG_CMSG_CLOEXEC)) <= 0 ||
      !CMSG_FIRSTHDR(&message))
    return 0;
  size_t size = CMSG_FIRSTHDR(&message)->cmsg_len - CMSG_LEN(0);
  descriptors[SERVED_TRAPS] = -1;
  memcpy(descriptors, CMSG_DATA(CMSG_FIRSTHDR(&message)), size);
  return size / sizeof(int);
}

static int put_image(struct dl_phdr_info *image, size_t size, void *hello) {
  (void)size;
  message_put_string(hello, path_of(image));
  message_put_number(hello, image->dlpi_addr);
  return 0;
}

void fork_server_serve(Served served) {
  if (!getenv(FORK_SERVER_VARIABLE))
    return;
  unsetenv(FORK_SERVER_VARIABLE);
  Message hello = {0};
  message_put_number(&hello, (uint64_t)getpid());
  dl_iterate_phdr(put_image, &hello);
  message_send(&hello, STDIN_FILENO);
  message_free(&hello);
  signal(SIGCHLD, SIG_IGN);
  int descriptors[SERVED_DESCRIPTORS];
  for (size_t count; (count = receive_descriptors(descriptors)) > SERVED_CHANNEL;) {
    if (fork() == 0)
      watch_fork(served, descriptors);
    while (count)
      close(descriptors[--count]);
  }
  _exit(EXIT_CLEAN);
}
