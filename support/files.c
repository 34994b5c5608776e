#include "support/files.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Returns an errno value.
static int read_stream(FILE *stream, Text *contents) {
  char buffer[1 << 16];
  while (!feof(stream)) {
    text_append(contents, buffer, fread(buffer, 1, sizeof buffer, stream));
    if (ferror(stream))
      return errno;
    if (contents->length >> 20 >= FILE_LIMIT_MEGABYTES)
      return EFBIG;
  }
  return 0;
}

bool file_read(const char *path, Text *contents, Text *error) {
  bool is_stdin = string_equal(path, "-");
  FILE *stream = is_stdin ? stdin : fopen(path, "rb");
  int cause = stream ? read_stream(stream, contents) : errno;
  if (stream && !is_stdin)
    fclose(stream);
  if (cause)
    text_printf(error, "cannot read %s: %s", path, strerror(cause));
  if (cause == EFBIG)
    text_printf(error, " (the limit is %d MB)", FILE_LIMIT_MEGABYTES);
  return !cause;
}

// Null for UTF-8. Without a mark, the first two characters are taken to be ASCII.
static const char *wide_encoding(const Text *text) {
  const char *start = text_string(text);
  if (text->length >= 4 && (!memcmp(start, "\xff\xfe\0\0", 4) || !memcmp(start, "\0\0\xfe\xff", 4)))
    return "UTF-32";
  if (string_starts_with(start, "\xff\xfe") || string_starts_with(start, "\xfe\xff"))
    return "UTF-16";
  if (text->length < 4 || !start[0] != !start[2] || !start[1] != !start[3] ||
      !start[0] == !start[1])
    return NULL;
  return start[0] ? "UTF-16LE" : "UTF-16BE";
}

static bool convert(Text *text, const char *encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1)
    return false;
  size_t unread = text->length, room = 2 * unread;
  char *converted = xmalloc(room), *from = text->data, *to = converted;
  bool is_valid = iconv(converter, &from, &unread, &to, &room) != (size_t)-1;
  text_clear(text);
  text_append(text, converted, (size_t)(to - converted));
  free(converted);
  iconv_close(converter);
  return is_valid;
}

bool file_decode_text(const char *path, Text *contents, Text *error) {
  static const char mark[] = "\xef\xbb\xbf";
  const char *encoding = wide_encoding(contents);
  if (encoding && !convert(contents, encoding)) {
    text_printf(error, "%s starts as %s but does not go on so; save it as UTF-8", path, encoding);
    return false;
  }
  size_t kept = 0, line = 1;
  for (size_t at = 0; at < contents->length; at++) {
    const char *next = contents->data + at;
    if (!*next) {
      text_printf(error, "%s:%zu: a NUL byte: this is neither text nor MLIR bytecode", path, line);
      return false;
    }
    // Joining files leaves marks at the start of later lines.
    if ((!kept || contents->data[kept - 1] == '\n') && string_starts_with(next, mark)) {
      at += strlen(mark) - 1;
    } else if (*next != '\r' || (next[1] != '\n' && !string_starts_with(next + 1, "\r\n"))) {
      contents->data[kept] = (char)(*next == '\r' ? '\n' : *next);
      line += contents->data[kept++] == '\n';
    }
  }
  text_truncate(contents, kept);
  return true;
}

static bool write_and_close(FILE *file, const char *data, size_t length) {
  if (!file)
    return false;
  bool is_whole = fwrite(data, 1, length, file) == length;
  return fclose(file) == 0 && is_whole;
}

bool file_replace(const char *path, const char *data, size_t length, Text *error) {
  struct stat old;
  bool in_place = lstat(path, &old) == 0 && !S_ISREG(old.st_mode);
  Text beside = {0};
  text_printf(&beside, "%s.%ld.part", path, (long)getpid());
  bool done = write_and_close(fopen(in_place ? path : beside.data, "w"), data, length) &&
              (in_place || rename(beside.data, path) == 0);
  if (!done) {
    text_printf(error, "cannot write %s: %s", path, strerror(errno));
    unlink(beside.data);
  }
  text_free(&beside);
  return done;
}

void file_replace_or_die(const char *path, const char *text) {
  Text error = {0};
  if (!file_replace(path, text, strlen(text), &error))
    die_bad_input("%s", text_string(&error));
}

void shell_quote(Text *out, const char *word) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                              "0123456789_-+.,/:@";
  if (*word && !word[strspn(word, plain)]) {
    text_puts(out, word);
    return;
  }
  text_putc(out, '\'');
  for (; *word; word++) {
    if (*word == '\'')
      text_puts(out, "'\\''");
    else
      text_putc(out, *word);
  }
  text_putc(out, '\'');
}

void base64_encode(Text *out, const void *data, size_t size) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const unsigned char *bytes = data;
  for (size_t at = 0; at < size; at += 3) {
    unsigned group = 0;
    for (size_t i = 0; i < 3; i++)
      group = group << 8 | (at + i < size ? bytes[at + i] : 0);
    for (size_t i = 0; i < 4; i++)
      text_putc(out, (char)(at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '='));
  }
}
