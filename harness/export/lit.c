#include "harness/export/lit.h"

#include <ctype.h>
#include <string.h>

void lit_put_run(const char *command, Text *out) {
  text_puts(out, "// RUN: ");
  for (; *command; command++) {
    if (*command == '%')
      text_putc(out, '%');
    text_putc(out, (char)(*command == LIT_SOURCE[0] ? '%' : *command));
  }
  text_putc(out, '\n');
}

static const char *next_line(const char *line) {
  line += strcspn(line, "\n");
  return line + (*line == '\n');
}

void lit_put_comment(const char *comment, Text *out) {
  text_puts(out, "// END.\n\n");
  for (const char *line = comment; *line; line = next_line(line))
    text_printf(out, "// %.*s\n", (int)strcspn(line, "\n"), line);
  text_putc(out, '\n');
}

static void put_literal(char character, Text *out) {
  text_printf(out, character == '[' || character == '{' ? "{{[%c]}}" : "%c", character);
}

void lit_put_pattern(const char *pattern, Text *out) {
  for (const char *line = pattern; *line; line = next_line(line)) {
    if (line[strspn(line, " \t")] == '\n')
      continue;
    text_puts(out, "// CHECK: ");
    for (const char *at = line; *at && *at != '\n'; at++) {
      if (*at == '?')
        text_puts(out, "{{[^ ]+}}");
      else
        put_literal(*at, out);
    }
    text_putc(out, '\n');
  }
}

void lit_put_wrong(const char *text, Text *out) {
  for (const char *line = text; line[strspn(line, "\n")]; line = next_line(line)) {
    if (*line == '\n')
      text_puts(out, "// WRONG-EMPTY:\n");
    else
      text_printf(out, "// WRONG%s{LITERAL}: %.*s\n", line == text ? "" : "-NEXT",
                  (int)strcspn(line, "\n"), line);
  }
}

void lit_put_wrong_unordered(const char *text, Text *out) {
  for (const char *line = text; *line; line = next_line(line)) {
    if (!line[strspn(line, " }\n")] || strspn(line, " }") == strcspn(line, "\n"))
      continue;
    text_puts(out, "// WRONG-DAG: ");
    for (const char *at = line; *at && *at != '\n'; at++) {
      put_literal(*at, out);
      if (*at != '%')
        continue;
      text_puts(out, "{{[[:alnum:]_]*}}");
      while (isalnum((unsigned char)at[1]) || at[1] == '_')
        at++;
    }
    text_putc(out, '\n');
  }
}
