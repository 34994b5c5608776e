#include "support/folder.h"

#include "support/text.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OPEN_FOLDERS = 8 };

char *folder_make_temporary_or_die(void) {
  const char *parent = getenv("TMPDIR");
  Text path = {0};
  text_printf(&path, "%s/slotsmith-XXXXXX", parent && *parent ? parent : "/tmp");
  if (!mkdtemp(path.data))
    die_bad_input("cannot create %s: %s", path.data, strerror(errno));
  return text_take(&path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

bool folder_remove(const char *path) {
  return nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0;
}
