#include "support/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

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
