#include "support/message.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

void message_put_bytes(Message *message, const void *data, size_t size) {
  text_append(&message->bytes, data, size);
}

void message_put_number(Message *message, uint64_t number) {
  message_put_bytes(message, &number, sizeof number);
}

void message_put_blob(Message *message, const void *data, size_t size) {
  message_put_number(message, size);
  if (size)
    message_put_bytes(message, data, size);
  text_putc(&message->bytes, '\0');
}

void message_put_text(Message *message, const Text *text) {
  message_put_blob(message, text->data, text->length);
}

void message_put_string(Message *message, const char *string) {
  message_put_blob(message, string, string ? strlen(string) : 0);
}

static const char *take(Message *message, size_t size) {
  if (size > message->bytes.length - message->read_at)
    die_internal("a worker's message ends early");
  message->read_at += size;
  return text_string(&message->bytes) + message->read_at - size;
}

void message_get_bytes(Message *message, void *data, size_t size) {
  memcpy(data, take(message, size), size);
}

uint64_t message_get_number(Message *message) {
  uint64_t number;
  message_get_bytes(message, &number, sizeof number);
  return number;
}

const char *message_get_string(Message *message, size_t *length) {
  size_t size = message_get_number(message);
  if (length)
    *length = size;
  return take(message, size + 1);
}

void message_get_text(Message *message, Text *text) {
  size_t length;
  const char *data = message_get_string(message, &length);
  text_clear(text);
  text_append(text, data, length);
}

static bool send_all(int socket, const char *data, size_t size) {
  while (size) {
    ssize_t sent = send(socket, data, size, MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR)
      continue;
    if (sent <= 0)
      return false;
    data += sent;
    size -= (size_t)sent;
  }
  return true;
}

bool message_send(const Message *message, int socket) {
  uint64_t size = message->bytes.length;
  return send_all(socket, (const char *)&size, sizeof size) &&
         send_all(socket, message->bytes.data, size);
}

static bool receive_more(Message *message, int socket, size_t size) {
  char buffer[1 << 14];
  while (size) {
    ssize_t got = recv(socket, buffer, size < sizeof buffer ? size : sizeof buffer, 0);
    if (got < 0 && errno == EINTR)
      continue;
    if (got <= 0)
      return false;
    message_put_bytes(message, buffer, (size_t)got);
    size -= (size_t)got;
  }
  return true;
}

bool message_receive(Message *message, int socket) {
  message_clear(message);
  return receive_more(message, socket, sizeof(uint64_t)) &&
         receive_more(message, socket, message_get_number(message));
}

void message_clear(Message *message) {
  text_clear(&message->bytes);
  message->read_at = 0;
}

void message_free(Message *message) {
  text_free(&message->bytes);
  message->read_at = 0;
}
