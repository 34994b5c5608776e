// Listing folders, and making and removing those that do not last.
#ifndef SUPPORT_FOLDER_H
#define SUPPORT_FOLDER_H

#include "support/arena.h"
#include "support/list.h"

#include <stdbool.h>

typedef LIST(const char *) Paths;

// Adds the file, or those under the folder in the order of their names; "-" stands for itself.
// Names with a leading dot are skipped. False, after a notice, when something cannot be read.
bool folder_list(Arena *arena, const char *path, Paths *paths);
bool path_is_mlir(const char *path);
// Without the dots and slashes that change nothing: "./t//" is "t".
const char *path_tidy(Arena *arena, const char *path);
// 0 when a file can be made beside this one, which need not exist; else an errno value.
int folder_obstacle_beside(const char *path);

// Under TMPDIR. The caller removes it and frees the path; if the process dies first, it goes too.
char *folder_make_temporary_or_die(void);
// With all that is in it, and without following links. On false, errno says why.
bool folder_remove(const char *path);

#endif
