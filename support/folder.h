// Folders that do not last.
#ifndef SUPPORT_FOLDER_H
#define SUPPORT_FOLDER_H

#include <stdbool.h>

// Under TMPDIR. The caller frees the path.
char *folder_make_temporary_or_die(void);
// With all that is in it, and without following links. On false, errno says why.
bool folder_remove(const char *path);

#endif
