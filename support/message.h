// Messages between a process and its forks. Fields are read back in the order they were put.
#ifndef SUPPORT_MESSAGE_H
#define SUPPORT_MESSAGE_H

#include "support/text.h"

#include <stdint.h>

// A zeroed Message is empty and ready.
typedef struct {
  Text bytes;
  size_t read_at;
} Message;

void message_put_bytes(Message *message, const void *data, size_t size);
void message_put_number(Message *message, uint64_t number);
// Read back as a string.
void message_put_blob(Message *message, const void *data, size_t size);
void message_put_text(Message *message, const Text *text);
// A null string arrives as an empty one.
void message_put_string(Message *message, const char *string);

void message_get_bytes(Message *message, void *data, size_t size);
uint64_t message_get_number(Message *message);
// NUL-terminated, and valid until the message next changes. `length` may be null.
const char *message_get_string(Message *message, size_t *length);
// Overwrites the text.
void message_get_text(Message *message, Text *text);

// Both block, and return false when the other end of the socket is gone.
bool message_send(const Message *message, int socket);
bool message_receive(Message *message, int socket);

void message_clear(Message *message);
void message_free(Message *message);

#endif
