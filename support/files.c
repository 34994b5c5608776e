#include "support/files.h"

#include "support/list.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <signal.h>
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

bool file_is_same(const char *first, const char *second) {
  struct stat one, other;
  return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
         one.st_ino == other.st_ino;
}

static LIST(char *) inputs;

void file_protect(const char *path) {
  struct stat status;
  if (path && stat(path, &status) == 0 && S_ISREG(status.st_mode))
    LIST_PUSH(inputs, xstrdup(path));
}

static bool is_database(const char *path) {
  static const char magic[] = "SQLite format 3";
  char start[sizeof magic];
  struct stat status;
  FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
  if (!file)
    return false;
  bool matches = fread(start, sizeof start, 1, file) == 1 && !memcmp(start, magic, sizeof magic);
  fclose(file);
  return matches;
}

static bool is_log_of_database(const char *path) {
  const char *end = strrchr(path, '-');
  if (!end ||
      !(string_equal(end, "-wal") || string_equal(end, "-shm") || string_equal(end, "-journal")))
    return false;
  Text database = {0};
  text_append(&database, path, (size_t)(end - path));
  bool is_log = is_database(text_string(&database));
  text_free(&database);
  return is_log;
}

const char *file_refusal(const char *path) {
  if (is_database(path) || is_log_of_database(path))
    return "it is a database, or part of one";
  for (size_t i = 0; i < inputs.count; i++)
    if (file_is_same(path, inputs.items[i]))
      return "it is the input";
  return NULL;
}

// A null `old` stands for a new file, which is executable if it is a script.
static bool write_and_close(const char *path, int flags, const struct stat *old, const char *data,
                            size_t length) {
  mode_t mode = length > 1 && !memcmp(data, "#!", 2) ? 0777 : 0666;
  int descriptor = open(path, O_WRONLY | O_CLOEXEC | flags, mode);
  FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
  if (!file)
    return false;
  if (old)
    fchmod(descriptor, old->st_mode & 0777);
  bool is_whole = fwrite(data, 1, length, file) == length;
  return fclose(file) == 0 && is_whole;
}

// Signals wait, so that an interrupt leaves no part behind. Returns an errno value.
static int write_beside(const char *path, const struct stat *old, const char *data, size_t length) {
  Text beside = {0};
  text_printf(&beside, "%s.%ld.part", path, (long)getpid());
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  bool done = write_and_close(beside.data, O_CREAT | O_TRUNC, old, data, length) &&
              rename(beside.data, path) == 0;
  int cause = done ? 0 : errno;
  if (!done)
    unlink(beside.data);
  sigprocmask(SIG_SETMASK, &before, NULL);
  text_free(&beside);
  return cause;
}

bool file_replace(const char *path, const char *data, size_t length, Text *error) {
  const char *refusal = file_refusal(path);
  struct stat old;
  bool exists = stat(path, &old) == 0;
  bool is_stream = string_starts_with(path, "/dev/std") || string_starts_with(path, "/dev/fd/");
  char *target = realpath(path, NULL); // a link stays one
  int cause = 0;
  if (!refusal && exists && (is_stream || !S_ISREG(old.st_mode)))
    cause = write_and_close(path, O_APPEND, NULL, data, length) ? 0 : errno;
  else if (!refusal)
    cause = write_beside(target ? target : path, exists ? &old : NULL, data, length);
  free(target);
  if (refusal || cause)
    text_printf(error, "cannot write %s: %s", path, refusal ? refusal : strerror(cause));
  return !refusal && !cause;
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
