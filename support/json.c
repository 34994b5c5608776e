#include "support/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void put_quoted(Text *out, const char *string) {
  text_putc(out, '"');
  for (const unsigned char *at = (const unsigned char *)string; *at;) {
    size_t length = *at < 0x80 ? 1 : utf8_length(at);
    if (!length)
      text_puts(out, "\\ufffd");
    else if (*at == '"' || *at == '\\')
      text_printf(out, "\\%c", *at);
    else if (*at == '\n')
      text_puts(out, "\\n");
    else if (*at < ' ')
      text_printf(out, "\\u%04x", *at);
    else
      text_append(out, (const char *)at, length);
    at += length ? length : 1;
  }
  text_putc(out, '"');
}

static void begin_value(Text *out, const char *key) {
  if (out->length && !strchr("{[", out->data[out->length - 1]))
    text_putc(out, ',');
  if (key) {
    put_quoted(out, key);
    text_putc(out, ':');
  }
}

void json_open(Text *out, const char *key, char bracket) {
  begin_value(out, key);
  text_putc(out, bracket);
}

void json_close(Text *out, char bracket) {
  text_putc(out, bracket);
}

void json_string(Text *out, const char *key, const char *string) {
  begin_value(out, key);
  if (string)
    put_quoted(out, string);
  else
    text_puts(out, "null");
}

void json_number(Text *out, const char *key, uint64_t number) {
  begin_value(out, key);
  text_printf(out, "%" PRIu64, number);
}

void json_integer(Text *out, const char *key, int64_t number) {
  begin_value(out, key);
  text_printf(out, "%" PRId64, number);
}

void json_real(Text *out, const char *key, double number) {
  begin_value(out, key);
  text_printf(out, "%.3f", number);
}

void json_bool(Text *out, const char *key, bool value) {
  begin_value(out, key);
  text_puts(out, value ? "true" : "false");
}

void json_print_line(Text *out) {
  json_close(out, '}');
  puts(text_string(out));
  fflush(stdout);
  text_free(out);
}
