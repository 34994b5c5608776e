// Exit statuses, the two ways to give up, and allocation that cannot return null.
#ifndef SUPPORT_FATAL_H
#define SUPPORT_FATAL_H

#include <stddef.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef enum {
  EXIT_CLEAN = 0,
  EXIT_FINDING = 1,
  EXIT_BAD_INPUT = 2,
  EXIT_NOT_JUDGED = 3,
  EXIT_OWN_FAULT = 4,
} ExitStatus;

// The user's mistake or the environment's. The message names the file, place and cause.
_Noreturn void die_bad_input(const char *format, ...) PRINTF_LIKE(1, 2);
// A fault of slotsmith itself.
_Noreturn void die_internal(const char *format, ...) PRINTF_LIKE(1, 2);
// A line on standard error that does not end the run.
void notice(const char *format, ...) PRINTF_LIKE(1, 2);

void *xmalloc(size_t size) __attribute__((returns_nonnull));
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xrealloc(void *block, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *string) __attribute__((returns_nonnull));

#endif
