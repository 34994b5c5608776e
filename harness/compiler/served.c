#include "harness/compiler/served.h"

#include "harness/process/heap_shuffle.h"
#include "harness/server/fork_server.h"
#include "support/message.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

// A context never frees its types, and a heap that a pass has silently damaged must not stay.
enum { RUNS_A_FORK = 5000, PATIENCE = 20 };

static void read_hello(ForkServer *server, Message *hello) {
  server->pid = (pid_t)message_get_number(hello);
  while (hello->read_at < hello->bytes.length) {
    const char *path = arena_strdup(&server->arena, message_get_string(hello, NULL));
    LIST_PUSH(server->images, (CodeImage){path, message_get_number(hello)});
  }
}

static void open_channel(int ends[2]) {
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    die_bad_input("cannot start a tool: %s", strerror(errno));
}

bool served_start(ForkServer *server, const char *const *words, const char *const *variables,
                  double seconds) {
  int ends[2], nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  open_channel(ends);
  Spawned guard =
      spawn_start(words[0], words, variables, (int[]){ends[1], nowhere, nowhere}, (SpawnLimits){0});
  close(ends[1]);
  close(nowhere);
  Message hello = {0};
  *server = (ForkServer){.socket = ends[0]};
  if (poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, (int)(1000 * PATIENCE * seconds)) >
          0 &&
      message_receive(&hello, ends[0])) {
    read_hello(server, &hello);
  } else {
    spawn_stop(&guard);
    spawn_finish(&guard);
    close(ends[0]);
  }
  message_free(&hello);
  return server->pid;
}

// In a later fork of the client, this closes only the copies.
static void forget_fork(ForkServer *server) {
  if (server->client == getpid())
    shutdown(server->channel, SHUT_RDWR);
  for (int i = 0; server->client && i <= SPAWN_STREAMS; i++)
    close(i < SPAWN_STREAMS ? server->streams[i] : server->channel);
  server->client = server->fork = 0;
}

static bool receive_notice(const ForkServer *server, ServedNotice *notice) {
  return TEMP_FAILURE_RETRY(recv(server->channel, notice, sizeof *notice, MSG_WAITALL)) ==
         sizeof *notice;
}

static bool ask_for_fork(ForkServer *server) {
  int ends[2];
  open_channel(ends);
  server->channel = ends[0];
  server->client = getpid();
  server->runs = 0;
  const int *streams = server->streams;
  int descriptors[SERVED_DESCRIPTORS] = {streams[0], streams[1], streams[2], ends[1],
                                         server->traps};
  size_t size = sizeof descriptors - (server->traps < 0 ? sizeof(int) : 0);
  _Alignas(struct cmsghdr) char room[CMSG_SPACE(sizeof descriptors)] = {0};
  struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                           .msg_iovlen = 1,
                           .msg_control = room,
                           .msg_controllen = CMSG_SPACE(size)};
  *(struct cmsghdr *)room = (struct cmsghdr){
      .cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  memcpy(CMSG_DATA((struct cmsghdr *)room), descriptors, size);
  bool is_sent = TEMP_FAILURE_RETRY(sendmsg(server->socket, &message, MSG_NOSIGNAL)) > 0;
  close(ends[1]);
  ServedNotice notice;
  if (is_sent && receive_notice(server, &notice) && notice.event == SERVED_STARTED)
    server->fork = notice.value;
  return server->fork;
}

static void send_request(const ForkServer *server, uint64_t key, const char *const *words) {
  Message request = {0};
  size_t count = 0;
  while (words[count])
    count++;
  message_put_number(&request, heap_in_use());
  message_put_number(&request, key);
  message_put_number(&request, count);
  for (size_t i = 0; i < count; i++)
    message_put_string(&request, words[i]);
  message_send(&request, server->channel);
  message_free(&request);
}

// Returns whether the fork can take another request.
static bool await_end(const ForkServer *server, SpawnLimits limits, SpawnReport *report) {
  SpawnMeter meter = {.program = server->fork, .streams = server->streams, .limits = limits};
  struct pollfd answer = {.fd = server->channel, .events = POLLIN};
  for (int ready; !report->exceeded && (ready = poll(&answer, 1, SPAWN_TICK_MILLISECONDS)) <= 0;)
    if (ready == 0 && (report->exceeded = spawn_meter_tick(&meter)))
      kill(server->fork, SIGKILL);
  ServedNotice notice;
  if (!receive_notice(server, &notice))
    notice = (ServedNotice){SERVED_ENDED, SIGKILL};
  report->status = notice.value;
  return notice.event == SERVED_RETURNED && !notice.value && !report->exceeded;
}

bool served_run(ForkServer *server, const char *const *words, const Text *input, SpawnLimits limits,
                ProgramRun *run) {
  uint64_t key;
  int traps = breakpoints_entered_in(server->pid, &key);
  if (server->client != getpid() || server->traps != traps) {
    forget_fork(server);
    memset(server->streams, -1, sizeof server->streams);
    server->traps = traps;
  }
  program_streams_prepare(server->streams, input);
  if (!server->fork && !ask_for_fork(server)) {
    forget_fork(server);
    return false;
  }
  send_request(server, key, words);
  SpawnReport report = {0};
  bool stays = await_end(server, limits, &report) && ++server->runs < RUNS_A_FORK;
  program_run_finish(server->streams, &report, run);
  if (!stays)
    forget_fork(server);
  return true;
}
