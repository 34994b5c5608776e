#include "support/fatal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

PRINTF_LIKE(2, 0) static void say(const char *prefix, const char *format, va_list args) {
  fflush(stdout);
  fputs(prefix, stderr);
  vfprintf(stderr, format, args);
  fputc('\n', stderr);
}

// Both deaths use _exit: a forked worker must not run its parent's exit handlers.
void die_bad_input(const char *format, ...) {
  va_list args;
  va_start(args, format);
  say("slotsmith: ", format, args);
  va_end(args);
  _exit(EXIT_BAD_INPUT);
}

void die_internal(const char *format, ...) {
  va_list args;
  va_start(args, format);
  say("slotsmith: internal error: ", format, args);
  va_end(args);
  _exit(EXIT_OWN_FAULT);
}

void notice(const char *format, ...) {
  va_list args;
  va_start(args, format);
  say("slotsmith: ", format, args);
  va_end(args);
}

static void *checked(void *block, size_t size) {
  if (!block)
    die_internal("out of memory (asked for %zu bytes)", size);
  return block;
}

void *xmalloc(size_t size) {
  return checked(malloc(size ? size : 1), size);
}

void *xcalloc(size_t count, size_t size) {
  return checked(calloc(count ? count : 1, size ? size : 1), count * size);
}

void *xrealloc(void *block, size_t size) {
  return checked(realloc(block, size ? size : 1), size);
}

char *xstrdup(const char *string) {
  return checked(strdup(string), strlen(string));
}
