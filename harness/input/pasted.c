#include "harness/input/pasted.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *next_line(const char *line) {
  line = strchrnul(line, '\n');
  return line + (*line != '\0');
}

// Of the multi-byte character at `at`, or 0.
static uint32_t code_at(const char *at) {
  size_t length = utf8_length((const unsigned char *)at);
  uint32_t code = length ? (unsigned char)*at & (0x7fU >> length) : 0;
  for (size_t i = 1; i < length; i++)
    code = code << 6 | (at[i] & 0x3f);
  return code;
}

static bool is_space(uint32_t code) {
  return code == 0xa0 || (code >= 0x2000 && code <= 0x200a) || code == 0x202f || code == 0x205f ||
         code == 0x3000;
}

static bool is_invisible(uint32_t code) {
  return code == 0xad || (code >= 0x200b && code <= 0x200f) || code == 0x2060 || code == 0xfeff;
}

// Past the string or the character that starts at `at`.
static const char *skip_token(const char *at) {
  if (*at != '"')
    return at + (code_at(at) ? utf8_length((const unsigned char *)at) : 1);
  for (at++; *at && *at != '"' && *at != '\n'; at++)
    at += *at == '\\' && at[1] && at[1] != '\n';
  return at + (*at == '"');
}

static void clean_spaces(Text *text) {
  char *kept = text->data;
  for (const char *at = text->data, *end; at && *at; at = end) {
    end = skip_token(at);
    if (is_space(code_at(at)))
      *kept++ = ' ';
    else if (!is_invisible(code_at(at)))
      kept = (char *)memmove(kept, at, (size_t)(end - at)) + (end - at);
  }
  text_truncate(text, kept ? (size_t)(kept - text->data) : 0);
}

// The language that a fence names, up to the line's end; null for any other line.
static const char *fence_language(const char *line) {
  line += strspn(line, " \t");
  size_t marks = strspn(line, *line == '~' ? "~" : "`");
  return marks >= 3 ? line + marks + strspn(line + marks, " \t") : NULL;
}

static bool is_mlir(const char *language) {
  return language && !strncasecmp(language, "mlir", strlen("mlir"));
}

// Where some fences say `mlir`, the others hold commands or messages. Comments count anywhere,
// since they may name the pipeline. With a fence missing, nothing tells the IR from the prose.
static void keep_fenced(Text *text) {
  size_t fences = 0;
  bool has_mlir = false;
  for (const char *line = text_string(text); *line; line = next_line(line)) {
    fences += fence_language(line) != NULL;
    has_mlir |= is_mlir(fence_language(line));
  }
  if (!fences)
    return;
  Text kept = {0};
  bool is_open = false, is_wanted = false;
  for (const char *line = text_string(text); *line; line = next_line(line)) {
    const char *language = fence_language(line);
    if (language) {
      text_puts(&kept, is_wanted ? "// -----" : "");
      is_open = !is_open;
      is_wanted = is_open && (!has_mlir || is_mlir(language));
    } else if (is_wanted || fences % 2 || (!is_open && string_starts_with(line, "// "))) {
      text_append(&kept, line, strcspn(line, "\n"));
    }
    text_putc(&kept, '\n');
  }
  text_free(text);
  *text = kept;
}

void pasted_clean(Text *text) {
  clean_spaces(text);
  keep_fenced(text);
}

static const char *kind_of(uint32_t code) {
  if (code >= 0x2018 && code <= 0x201f)
    return "a typographic quote";
  if ((code >= 0x2010 && code <= 0x2015) || code == 0x2212)
    return "a typographic dash";
  return code == 0x2026 ? "an ellipsis" : "a character outside ASCII";
}

static void put_cause(const char *line, Text *out) {
  const char *start = line + strspn(line, " \t");
  size_t digits = strspn(start, "0123456789");
  if (*line == '>' || *line == '+' || (*line == '-' && line[1] == ' '))
    text_printf(out, "the '%c' of %s", *line, *line == '>' ? "a quotation" : "a diff");
  else if (digits && start[digits] && strchr(" \t|:", start[digits]))
    text_puts(out, "a line number");
  else if (string_starts_with(start, "$ "))
    text_puts(out, "a shell's prompt");
  for (const char *at = line; !out->length && *at && *at != '\n' && !string_starts_with(at, "//");
       at = skip_token(at))
    if (code_at(at))
      text_printf(out, "%s, U+%04X", kind_of(code_at(at)), code_at(at));
    else if (*at == '\033')
      text_puts(out, "a terminal's colour code");
    else if (*at == '`')
      text_puts(out, "Markdown's backquote");
    else if (*at == '&' && at[1 + strspn(at + 1, "#0123456789abglmnopqstu")] == ';')
      text_printf(out, "HTML's %.*s", (int)strcspn(at, ";") + 1, at);
}

void pasted_put_cause(const char *name, const char *source, const char *errors, Text *out) {
  if (!string_starts_with(errors, name) || errors[strlen(name)] != ':')
    return;
  unsigned long number = strtoul(errors + strlen(name) + 1, NULL, 10);
  for (unsigned long i = 1; i < number && *source; i++)
    source = next_line(source);
  // The parser blames a bad first token on the end of the code before it.
  Text cause = {0};
  put_cause(source, &cause);
  while (!cause.length && *source) {
    source = next_line(source);
    number++;
    put_cause(source, &cause);
    const char *start = source + strspn(source, " \t");
    if (*start != '\n' && !string_starts_with(start, "//"))
      break;
  }
  if (cause.length)
    text_printf(out, "\n%s:%lu: it has %s, which is not MLIR; copy the IR from its raw source",
                name, number, text_string(&cause));
  text_free(&cause);
}
