#include "support/text.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void reserve(Text *text, size_t extra) {
  size_t needed = text->length + extra + 1;
  if (text->data && needed <= text->capacity)
    return;
  text->capacity = needed * 2 + 64;
  text->data = xrealloc(text->data, text->capacity);
}

void text_append(Text *text, const char *data, size_t length) {
  reserve(text, length);
  if (length)
    memcpy(text->data + text->length, data, length);
  text->length += length;
  text->data[text->length] = '\0';
}

void text_set(Text *text, const Text *contents) {
  text_clear(text);
  text_append(text, text_string(contents), contents->length);
}

void text_puts(Text *text, const char *string) {
  text_append(text, string, strlen(string));
}

void text_putc(Text *text, char character) {
  text_append(text, &character, 1);
}

void text_vprintf(Text *text, const char *format, va_list args) {
  va_list again;
  va_copy(again, args);
  size_t length = (size_t)vsnprintf(NULL, 0, format, again);
  va_end(again);
  reserve(text, length);
  vsnprintf(text->data + text->length, length + 1, format, args);
  text->length += length;
}

void text_printf(Text *text, const char *format, ...) {
  va_list args;
  va_start(args, format);
  text_vprintf(text, format, args);
  va_end(args);
}

const char *text_string(const Text *text) {
  return text->data ? text->data : "";
}

void text_truncate(Text *text, size_t length) {
  if (length >= text->length)
    return;
  text->length = length;
  text->data[length] = '\0';
}

void text_clear(Text *text) {
  text_truncate(text, 0);
}

char *text_take(Text *text) {
  char *string = text->data ? text->data : xstrdup("");
  *text = (Text){0};
  return string;
}

void text_free(Text *text) {
  free(text->data);
  *text = (Text){0};
}

bool string_equal(const char *a, const char *b) {
  return strcmp(a, b) == 0;
}

bool string_is_listed(const char *list, const char *name) {
  size_t length = strlen(name);
  for (const char *at = list; at; at = *at ? at + 1 : NULL) {
    if (!strncmp(at, name, length) && (at[length] == ',' || !at[length]))
      return true;
    at += strcspn(at, ",");
  }
  return false;
}

bool string_starts_with(const char *string, const char *prefix) {
  return strncmp(string, prefix, strlen(prefix)) == 0;
}

size_t utf8_length(const unsigned char *at) {
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  if (at[0] < 0xc0 || at[0] > 0xf4)
    return 0;
  size_t length = 2 + (at[0] >= 0xe0) + (at[0] >= 0xf0);
  uint32_t code = at[0] & (0x7fU >> length);
  for (size_t i = 1; i < length; i++) {
    if ((at[i] & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (at[i] & 0x3f);
  }
  bool surrogate = code >= 0xd800 && code <= 0xdfff;
  return code < smallest[length] || code > 0x10ffff || surrogate ? 0 : length;
}

bool string_to_number(const char *text, uint64_t *number) {
  errno = 0;
  *number = strtoull(text, NULL, 10);
  return !errno && *text && !text[strspn(text, "0123456789")];
}

void print_indented(const char *lines, FILE *stream) {
  while (*lines) {
    size_t length = strcspn(lines, "\n");
    fprintf(stream, "  %.*s\n", (int)length, lines);
    lines += length + (lines[length] == '\n');
  }
}
