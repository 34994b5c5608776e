#include "triage/store/checkpoint.h"

#include "support/fatal.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MILLISECONDS = 2000, NAP_MILLISECONDS = 5 };

static off_t size_after(sqlite3 *database) {
  sqlite3_stmt *query = NULL;
  sqlite3_prepare_v2(database,
                     "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size", -1,
                     &query, NULL);
  off_t size = sqlite3_step(query) == SQLITE_ROW ? sqlite3_column_int64(query, 0) : 0;
  sqlite3_finalize(query);
  return size;
}

// So that a full disk stops the copying before its first page. Closing the file would drop the
// locks of the process, so only a child may call this.
static int reserve(const char *path, off_t size) {
  int file = open(path, O_WRONLY | O_CLOEXEC);
  int error = file < 0 ? errno : size ? posix_fallocate(file, 0, size) : 0;
  if (file >= 0)
    close(file);
  return error;
}

// Returns an errno value; EBUSY when a reader still needs the file as it is.
static int copy_log(sqlite3 *database, int patience) {
  sqlite3_busy_timeout(database, patience);
  for (int waited = 0;; waited += sqlite3_sleep(NAP_MILLISECONDS)) {
    int logged = -1, copied = -1;
    int result =
        sqlite3_wal_checkpoint_v2(database, "main", SQLITE_CHECKPOINT_FULL, &logged, &copied);
    if (result != SQLITE_OK && result != SQLITE_BUSY)
      return sqlite3_system_errno(database) ? sqlite3_system_errno(database) : EIO;
    if (logged >= 0 || waited >= patience) // else another process is at its checkpoint
      return logged >= 0 && copied == logged ? 0 : EBUSY;
  }
}

// Between its first page and its last the file is torn, so the copying is left to a child, which
// finishes it when this process or its group is killed. The connection rests meanwhile.
static int copy_in_child(sqlite3 *database, const char *path, int patience) {
  off_t size = size_after(database);
  pid_t child = fork();
  if (child < 0)
    return copy_log(database, patience);
  if (child == 0) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    setpgid(0, 0);
    int error = reserve(path, size);
    _exit(error ? error : copy_log(database, patience));
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR)
    continue;
  return WIFEXITED(status) ? WEXITSTATUS(status) : copy_log(database, patience);
}

void checkpoint_or_die(sqlite3 *database, bool *is_behind) {
  const char *path = sqlite3_db_filename(database, "main");
  int error = copy_in_child(database, path, *is_behind ? 0 : PATIENCE_MILLISECONDS);
  if (error && error != EBUSY)
    die_bad_input("%s: disk I/O error (%s)", path, strerror(error));
  if (error && !*is_behind)
    notice("another process is reading %s; until it stops, new findings are only in %s-wal", path,
           path);
  *is_behind = error;
}
