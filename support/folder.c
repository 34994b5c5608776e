#include "support/folder.h"

#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 8 };

static int by_name(const FTSENT **left, const FTSENT **right) {
  return strcmp((*left)->fts_name, (*right)->fts_name);
}

bool folder_list(Arena *arena, const char *path, Paths *paths) {
  char *root = arena_strdup(arena, path);
  if (string_equal(path, "-")) {
    LIST_PUSH(*paths, root);
    return true;
  }
  FTS *tree = fts_open((char *[]){root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
  if (!tree)
    die_bad_input("'%s': %s", path, strerror(errno));
  bool is_whole = true;
  for (FTSENT *entry; (entry = fts_read(tree));) {
    bool named = entry->fts_level == FTS_ROOTLEVEL;
    int kind = entry->fts_info;
    if (!named && entry->fts_name[0] == '.') {
      fts_set(tree, entry, FTS_SKIP);
    } else if (kind == FTS_F || kind == FTS_SLNONE || (named && kind == FTS_DEFAULT)) {
      LIST_PUSH(*paths, arena_strdup(arena, entry->fts_path));
    } else if (kind == FTS_DNR || kind == FTS_NS || kind == FTS_ERR) {
      notice("%s: %s", entry->fts_path, strerror(entry->fts_errno));
      is_whole = false;
    }
  }
  fts_close(tree);
  return is_whole;
}

bool path_is_mlir(const char *path) {
  const char *extension = strrchr(path, '.');
  return extension && (string_equal(extension, ".mlir") || string_equal(extension, ".mlirbc"));
}

const char *path_tidy(Arena *arena, const char *path) {
  const char *tidy = *path == '/' ? "/" : "", *slash = "";
  char *rest = arena_strdup(arena, path);
  for (const char *part; (part = strsep(&rest, "/"));)
    if (*part && !string_equal(part, ".")) {
      tidy = arena_printf(arena, "%s%s%s", tidy, slash, part);
      slash = "/";
    }
  return *tidy ? tidy : ".";
}

int folder_obstacle_beside(const char *path) {
  char *real = realpath(path, NULL);
  const char *file = real ? real : path, *slash = strrchr(file, '/');
  Text folder = {0};
  text_printf(&folder, "%.*s.", slash ? (int)(slash + 1 - file) : 0, file);
  int obstacle = access(text_string(&folder), W_OK) == 0 ? 0 : errno;
  text_free(&folder);
  free(real);
  return obstacle;
}

// Leaves an orphan that removes the folder once this process and its forks have ended, however they
// end: only then does the pipe close.
static void remove_at_end(const char *path) {
  enum {
    TRIES = 20,
    NAP_MICROSECONDS = 50000
  }; // a tool that is being killed may still write there
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return;
  pid_t child = fork();
  if (child == 0) {
    if (setsid() < 0 || fork() != 0 || dup2(ends[0], STDIN_FILENO) < 0)
      _exit(EXIT_CLEAN);
    closefrom(STDOUT_FILENO);
    for (char byte; read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR;)
      continue;
    for (int i = 0; i < TRIES && access(path, F_OK) == 0 && !folder_remove(path); i++)
      usleep(NAP_MICROSECONDS);
    _exit(EXIT_CLEAN);
  }
  close(ends[0]);
  if (child > 0)
    waitpid(child, NULL, 0);
}

char *folder_make_temporary_or_die(void) {
  const char *parent = getenv("TMPDIR");
  Text path = {0};
  text_printf(&path, "%s/slotsmith-XXXXXX", parent && *parent ? parent : "/tmp");
  if (!mkdtemp(path.data))
    die_bad_input("cannot create %s: %s", path.data, strerror(errno));
  remove_at_end(path.data);
  return text_take(&path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

bool folder_remove(const char *path) {
  return nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0;
}
