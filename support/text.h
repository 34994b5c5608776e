// A growable byte string. A zeroed Text is empty and ready.
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include "support/fatal.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
  char *data; // owned; null or NUL-terminated
  size_t length, capacity;
} Text;

void text_append(Text *text, const char *data, size_t length);
// Makes it a copy of another text.
void text_set(Text *text, const Text *contents);
void text_puts(Text *text, const char *string);
void text_putc(Text *text, char character);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(Text *text, const char *format, va_list args) PRINTF_LIKE(2, 0);
// Never null. Valid until the text next changes.
const char *text_string(const Text *text);
void text_truncate(Text *text, size_t length);
void text_clear(Text *text);
// Hands the string to the caller, who frees it, and leaves the text empty.
char *text_take(Text *text);
void text_free(Text *text);

bool string_equal(const char *a, const char *b);
// Whether the name is one of those between commas. The list may be null.
bool string_is_listed(const char *list, const char *name);
bool string_starts_with(const char *string, const char *prefix);
// A whole decimal number, without sign or spaces.
bool string_to_number(const char *text, uint64_t *number);
void print_indented(const char *lines, FILE *stream);
// The length of the well-formed multi-byte sequence at `at`, or 0.
size_t utf8_length(const unsigned char *at);

#endif
