// Reading whole files, and quoting for what other programs read.
#ifndef SUPPORT_FILES_H
#define SUPPORT_FILES_H

#include "support/text.h"

enum { FILE_LIMIT_MEGABYTES = 1024 };

// Appends the file, or standard input for "-". On failure `error` names the file and the cause.
bool file_read(const char *path, Text *contents, Text *error);
// Turns a file's text into UTF-8 with plain newlines and no byte-order mark. Refuses binary data.
bool file_decode_text(const char *path, Text *contents, Text *error);
// Writes beside the file and renames, so that it is always whole. A device is written in place.
bool file_replace(const char *path, const char *data, size_t length, Text *error);
void file_replace_or_die(const char *path, const char *text);
// Appends the word so that a POSIX shell reads it back unchanged.
void shell_quote(Text *out, const char *word);
void base64_encode(Text *out, const void *data, size_t size);

#endif
