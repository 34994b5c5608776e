#include "triage/store/database.h"

#include "support/folder.h"
#include "triage/store/checkpoint.h"
#include "triage/store/schema.h"

#include <endian.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUSY_MILLISECONDS = 60000, HEADER_SIZE = 100, APPLICATION_ID_OFFSET = 68 };

// Everything is escaped, so that ":memory:" and "a?b" are file names like any other.
static void put_uri(const char *path, bool is_immutable, Text *out) {
  text_puts(out, *path == '/' ? "file://" : "file:./");
  for (; *path; path++)
    text_printf(out, *path == '/' ? "%c" : "%%%02x", (unsigned char)*path);
  text_puts(out, is_immutable ? "?immutable=1" : "");
}

static bool is_restored_dump(const char *path) {
  sqlite3 *database = NULL;
  Text name = {0};
  put_uri(path, true, &name);
  bool is_ours = sqlite3_open_v2(text_string(&name), &database,
                                 SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL) == SQLITE_OK &&
                 schema_version_of_tables(database);
  sqlite3_close(database);
  text_free(&name);
  return is_ours;
}

// Why the file must not be opened, or null. Recovers no journal, and so changes nothing.
static const char *refusal(const char *path, bool create) {
  struct stat status;
  bool exists = stat(path, &status) == 0;
  if (!exists && errno != ENOENT)
    return strerror(errno);
  if (exists && !S_ISREG(status.st_mode))
    return "it is not a regular file";
  if (!exists)
    return create ? NULL : "it does not exist; 'slotsmith fuzz' makes one";
  if (status.st_size == 0)
    return NULL;
  FILE *file = fopen(path, "rb");
  if (!file)
    return strerror(errno);
  char header[HEADER_SIZE];
  bool whole = fread(header, sizeof header, 1, file) == 1;
  fclose(file);
  if (!whole || memcmp(header, "SQLite format 3", sizeof "SQLite format 3") != 0)
    return "it is not an SQLite database";
  uint32_t application;
  memcpy(&application, header + APPLICATION_ID_OFFSET, sizeof application);
  if (application ? be32toh(application) != SCHEMA_APPLICATION_ID : !is_restored_dump(path))
    return "it is another program's SQLite database";
  return NULL;
}

static int keep_first_value(void *value, int count, char **values, char **names) {
  (void)names;
  if (count && values[0] && !((Text *)value)->length)
    text_puts(value, values[0]);
  return 0;
}

// After a failed commit, only the log's file knows.
static int last_system_error(sqlite3 *database) {
  int error = sqlite3_system_errno(database);
  sqlite3_file *log = NULL;
  if (!error)
    sqlite3_file_control(database, "main", SQLITE_FCNTL_JOURNAL_POINTER, (void *)&log);
  if (log && log->pMethods)
    log->pMethods->xFileControl(log, SQLITE_FCNTL_LAST_ERRNO, &error);
  return error;
}

// SQLite says "disk I/O error" whatever the system said.
static void put_error(sqlite3 *database, Text *out) {
  int code = sqlite3_errcode(database), system = 0;
  text_puts(out, sqlite3_errmsg(database));
  if (code == SQLITE_IOERR && (system = last_system_error(database)))
    text_printf(out, " (%s)", strerror(system));
  if (code == SQLITE_BUSY)
    text_printf(out, " by another process, for over %d s", BUSY_MILLISECONDS / 1000);
}

static int wait_for_lock(void *database, int attempts) {
  enum { NAP_MILLISECONDS = 5, QUIET_MILLISECONDS = 2000 };
  if (attempts == QUIET_MILLISECONDS / NAP_MILLISECONDS)
    notice("%s is locked by another process; waiting up to %d s",
           sqlite3_db_filename(database, "main"), BUSY_MILLISECONDS / 1000);
  sqlite3_sleep(NAP_MILLISECONDS);
  return attempts < BUSY_MILLISECONDS / NAP_MILLISECONDS;
}

static bool execute(sqlite3 *database, const char *sql, Text *value, Text *cause) {
  if (sqlite3_exec(database, sql, value ? keep_first_value : NULL, value, NULL) == SQLITE_OK)
    return true;
  put_error(database, cause);
  return false;
}

static int read_version(sqlite3 *database, Text *cause) {
  Text version = {0};
  execute(database, "PRAGMA user_version", &version, cause);
  int number = (int)strtol(text_string(&version), NULL, 10);
  text_free(&version);
  return number;
}

static int find_version(sqlite3 *database, Text *cause) {
  int number = read_version(database, cause);
  return number ? number : schema_version_of_tables(database);
}

// Another process may get there first, so the version counts only inside the transaction.
static bool upgrade(sqlite3 *database, bool write, Text *cause) {
  if (read_version(database, cause) == SCHEMA_VERSION)
    return true;
  if (!execute(database, write ? "BEGIN IMMEDIATE" : "BEGIN", NULL, cause))
    return false;
  Text sql = {0};
  schema_put_upgrade(find_version(database, cause), write, &sql);
  bool done = !cause->length && execute(database, text_string(&sql), NULL, cause) &&
              execute(database, "COMMIT", NULL, cause);
  text_free(&sql);
  return done;
}

static bool is_sound(sqlite3 *database, Text *cause) {
  Text check = {0};
  int number = find_version(database, cause);
  if (!cause->length && (number < 1 || number > SCHEMA_VERSION))
    text_printf(cause, "its schema is version %d%s, and this slotsmith knows version %d", number,
                number > SCHEMA_VERSION ? ", from a newer slotsmith" : "", SCHEMA_VERSION);
  if (!cause->length && execute(database, "PRAGMA quick_check(1)", &check, cause) &&
      !string_equal(text_string(&check), "ok"))
    text_printf(cause, "it is damaged: %s", text_string(&check));
  text_free(&check);
  return !cause->length;
}

// SQLite does not wait for the lock that this takes, and another campaign may be starting too.
static bool switch_to_wal(sqlite3 *database, Text *cause) {
  static const char pragmas[] = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                                "PRAGMA foreign_keys = ON";
  for (int waited = 0; waited < BUSY_MILLISECONDS; waited += sqlite3_sleep(10))
    if (sqlite3_exec(database, pragmas, NULL, NULL, NULL) != SQLITE_BUSY)
      break;
  return execute(database, pragmas, NULL, cause);
}

// The file's size does not tell: a process that was killed as it made the file leaves a journal,
// which reading rolls back.
static bool has_no_pages(sqlite3 *database, Text *cause) {
  Text pages = {0};
  bool is_empty = execute(database, "PRAGMA page_count", &pages, cause) &&
                  string_equal(text_string(&pages), "0");
  text_free(&pages);
  return is_empty;
}

static int after_commit(void *store, sqlite3 *database, const char *name, int frames) {
  (void)name, (void)frames;
  checkpoint_or_die(database, &((Store *)store)->is_behind);
  sqlite3_busy_handler(database, wait_for_lock, database);
  return SQLITE_OK;
}

// A new file gets its schema before the switch to WAL, so that it never lacks the application id.
static bool prepare(Store *store, StoreMode mode, Text *cause) {
  sqlite3 *database = store->database;
  sqlite3_busy_handler(database, wait_for_lock, database);
  bool is_blank = has_no_pages(database, cause);
  if (is_blank && mode != STORE_WRITE)
    text_puts(cause, "it is empty");
  if (cause->length || (!is_blank && !is_sound(database, cause)))
    return false;
  if (mode == STORE_READ)
    return upgrade(database, false, cause) &&
           execute(database, "PRAGMA query_only = ON", NULL, cause);
  sqlite3_wal_hook(database, after_commit, store);
  return (!is_blank || upgrade(database, true, cause)) && switch_to_wal(database, cause) &&
         upgrade(database, true, cause);
}

static bool has_log(const char *path) {
  char *real = realpath(path, NULL);
  Text log = {0};
  text_printf(&log, "%s-wal", real ? real : path);
  bool exists = access(text_string(&log), F_OK) == 0;
  text_free(&log);
  free(real);
  return exists;
}

bool database_open(Store *store, const char *path, StoreMode mode, Text *error) {
  Text cause = {0}, name = {0};
  const char *refused = refusal(path, mode == STORE_WRITE);
  int obstacle = folder_obstacle_beside(path); // where SQLite keeps its log
  // Without a log the file is whole, and no writer has it open.
  put_uri(path, mode == STORE_READ && obstacle && !has_log(path), &name);
  // A reader also asks to write, where it may: only so does closing remove the WAL files.
  // A mutex would stay locked in the child that makes a checkpoint.
  int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX |
              (mode == STORE_WRITE ? SQLITE_OPEN_CREATE : 0);
  if (refused)
    text_puts(&cause, refused);
  else if (mode != STORE_READ && obstacle)
    text_printf(&cause, "%s%s",
                obstacle == ENOENT ? "" : "its folder cannot be written: ", strerror(obstacle));
  else if (sqlite3_open_v2(text_string(&name), &store->database, flags, NULL) != SQLITE_OK)
    text_puts(&cause, sqlite3_system_errno(store->database)
                          ? strerror(sqlite3_system_errno(store->database))
                          : sqlite3_errmsg(store->database));
  bool is_open = !cause.length && prepare(store, mode, &cause);
  if (!is_open)
    text_printf(error, "cannot use %s as a database: %s", path, text_string(&cause));
  text_free(&cause);
  text_free(&name);
  return is_open;
}

static _Noreturn void die_of(sqlite3 *database) {
  static Text cause;
  put_error(database, &cause);
  die_bad_input("%s: %s", sqlite3_db_filename(database, "main"), text_string(&cause));
}

sqlite3_stmt *database_query(sqlite3 *database, const char *sql, const char *types, ...) {
  sqlite3_stmt *statement;
  int result = sqlite3_prepare_v2(database, sql, -1, &statement, NULL);
  va_list args;
  va_start(args, types);
  for (int i = 0; types[i] && result == SQLITE_OK; i++) {
    if (types[i] == 'i')
      result = sqlite3_bind_int64(statement, i + 1, va_arg(args, int64_t));
    else if (types[i] == 'r')
      result = sqlite3_bind_double(statement, i + 1, va_arg(args, double));
    else
      result = sqlite3_bind_text(statement, i + 1, va_arg(args, const char *), -1, SQLITE_STATIC);
  }
  va_end(args);
  if (result != SQLITE_OK)
    die_of(database);
  return statement;
}

bool database_next(sqlite3_stmt *statement) {
  int result = sqlite3_step(statement);
  if (result == SQLITE_ROW)
    return true;
  if (result != SQLITE_DONE)
    die_of(sqlite3_db_handle(statement));
  sqlite3_finalize(statement);
  return false;
}

int64_t database_finish(sqlite3_stmt *statement) {
  int64_t value = 0;
  while (database_next(statement))
    value = sqlite3_column_int64(statement, 0);
  return value;
}
