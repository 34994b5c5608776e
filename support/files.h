// Reading and writing whole files, and quoting for what other programs read.
#ifndef SUPPORT_FILES_H
#define SUPPORT_FILES_H

#include "support/text.h"

enum { FILE_LIMIT_MEGABYTES = 1024 };

// Appends the file, or standard input for "-". On failure `error` names the file and the cause.
bool file_read(const char *path, Text *contents, Text *error);
// Turns a file's text into UTF-8 with plain newlines and no byte-order mark. Refuses binary data.
bool file_decode_text(const char *path, Text *contents, Text *error);
bool file_is_same(const char *first, const char *second);
// Notes an input of the process, which no output may then replace. The path may be null.
void file_protect(const char *path);
// Why no output may go there, or null.
const char *file_refusal(const char *path);
// Unless there is a refusal, writes beside the file and renames, so that it is always whole. A
// device is written in place. A new file that starts with "#!" is executable.
bool file_replace(const char *path, const char *data, size_t length, Text *error);
void file_replace_or_die(const char *path, const char *text);
// Appends the word so that a POSIX shell reads it back unchanged.
void shell_quote(Text *out, const char *word);
void base64_encode(Text *out, const void *data, size_t size);

#endif
