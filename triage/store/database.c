#include "triage/store/database.h"

#include "support/folder.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OLDEST_VERSION = 1, SCHEMA_VERSION = 2, BUSY_MILLISECONDS = 60000 };
enum { HEADER_SIZE = 100, APPLICATION_ID_OFFSET = 68 };
#define APPLICATION_ID "SLOT"

// Times are UTC. Seeds and feature sets are unsigned, and stored as the same 64 bits.
static const char campaign_schema[] =
    "PRAGMA application_id = 0x534c4f54;\n" // APPLICATION_ID
    "CREATE TABLE IF NOT EXISTS campaigns (\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  token TEXT NOT NULL UNIQUE DEFAULT (hex(randomblob(16))), -- names it across databases\n"
    "  started TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,\n"
    "  finished TEXT,          -- null while it runs, and if it was killed\n"
    "  compiler TEXT NOT NULL, -- its name and version\n"
    "  options TEXT NOT NULL,  -- the command line\n"
    "  seed INTEGER NOT NULL,\n"
    "  aliasing INTEGER NOT NULL, -- up to cpu_seconds, what it judged under\n"
    "  inputs INTEGER NOT NULL,\n"
    "  fuel INTEGER NOT NULL,\n"
    "  megabytes INTEGER NOT NULL,\n"
    "  cpu_seconds REAL NOT NULL,\n"
    "  seconds REAL NOT NULL DEFAULT 0,\n"
    "  cases INTEGER NOT NULL DEFAULT 0,\n"
    "  changed INTEGER NOT NULL DEFAULT 0,     -- cases whose memory accesses the passes changed\n"
    "  unconfirmed INTEGER NOT NULL DEFAULT 0, -- failures that a fresh worker did not repeat\n"
    "  faults INTEGER NOT NULL DEFAULT 0,      -- failures of slotsmith itself\n"
    "  bugs INTEGER NOT NULL DEFAULT 0,        -- distinct ones, new or not\n"
    "  new_bugs INTEGER NOT NULL DEFAULT 0\n"
    ");\n"
    "CREATE TABLE IF NOT EXISTS verdicts ( -- a campaign's cases, by verdict\n"
    "  campaign INTEGER NOT NULL REFERENCES campaigns,\n"
    "  verdict TEXT NOT NULL,\n"
    "  cases INTEGER NOT NULL,\n"
    "  PRIMARY KEY (campaign, verdict)\n"
    ");\n"
    "CREATE TABLE IF NOT EXISTS samples ( -- running totals, ever further apart\n"
    "  campaign INTEGER NOT NULL REFERENCES campaigns,\n"
    "  seconds REAL NOT NULL,\n"
    "  cases INTEGER NOT NULL,\n"
    "  bugs INTEGER NOT NULL\n"
    ");\n";
static const char bug_schema[] =
    "CREATE TABLE IF NOT EXISTS bugs (\n"
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  reduced INTEGER NOT NULL, -- 0 for a provisional row\n"
    "  signature TEXT NOT NULL,  -- the final one, or a provisional row's cheap one\n"
    "  pass TEXT NOT NULL,\n"
    "  title TEXT NOT NULL,\n"
    "  status TEXT NOT NULL DEFAULT 'new',\n"
    "  link TEXT NOT NULL DEFAULT '',\n"
    "  duplicate_of INTEGER REFERENCES bugs,\n"
    "  opened_by INTEGER NOT NULL REFERENCES campaigns, -- found it, or again after a fix\n"
    "  first_seen TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,\n"
    "  last_seen TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,\n"
    "  UNIQUE (signature, reduced)\n"
    ");\n"
    "CREATE TABLE IF NOT EXISTS folds ( -- provisional rows that proved to be another bug\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  bug INTEGER NOT NULL REFERENCES bugs\n"
    ");\n"
    "CREATE TABLE IF NOT EXISTS hits ( -- a bug's share of a campaign's failures of one kind\n"
    "  cheap_signature TEXT NOT NULL,\n"
    "  campaign INTEGER NOT NULL REFERENCES campaigns,\n"
    "  bug INTEGER NOT NULL REFERENCES bugs,\n"
    "  reductions INTEGER NOT NULL DEFAULT 0, -- those that were reduced to this bug\n"
    "  hits INTEGER NOT NULL DEFAULT 0,       -- those, and its share of the rest\n"
    "  PRIMARY KEY (cheap_signature, campaign, bug)\n"
    ") WITHOUT ROWID;\n"
    "CREATE INDEX IF NOT EXISTS hits_of_bug ON hits (bug, campaign, hits);\n"
    "CREATE TABLE IF NOT EXISTS cases ( -- a bug's smallest few; each failed in a fresh worker\n"
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  bug INTEGER NOT NULL REFERENCES bugs,\n"
    "  campaign INTEGER NOT NULL REFERENCES campaigns,\n"
    "  cheap_signature TEXT NOT NULL, -- pass|class of verdict|symptom\n"
    "  profile TEXT NOT NULL,         -- up to `command`, what the generator was given\n"
    "  seed INTEGER NOT NULL,\n"
    "  forced_on INTEGER NOT NULL,\n"
    "  forced_off INTEGER NOT NULL,\n"
    "  size INTEGER NOT NULL, -- 0 when the seed chose it\n"
    "  forced_pipeline INTEGER NOT NULL, -- of the profile's, from 1; 0 likewise\n"
    "  command TEXT NOT NULL, -- prints `ir` again\n"
    "  verdict TEXT NOT NULL,\n"
    "  ops INTEGER NOT NULL,\n"
    "  pipeline TEXT NOT NULL, -- as mlir-opt takes it\n"
    "  detail TEXT NOT NULL,\n"
    "  witness TEXT NOT NULL, -- a counterexample, diagnostics or a backtrace\n"
    "  ir TEXT NOT NULL,      -- the input, under its pipeline line\n"
    "  reduced_verdict TEXT,  -- from here on, null until it is reduced\n"
    "  reduced_ops INTEGER,\n"
    "  reduced_pipeline TEXT,\n"
    "  reduced_detail TEXT,\n"
    "  reduced_witness TEXT,\n"
    "  reduced_ir TEXT\n"
    ");\n"
    "CREATE INDEX IF NOT EXISTS cases_of_bug ON cases (bug, reduced_ops, ops);\n";

// What version 2 adds, each after "CREATE TABLE".
static const char *const history_tables[] = {
    "lineage ( -- what a campaign started from\n"
    "  campaign INTEGER PRIMARY KEY REFERENCES campaigns,\n"
    "  follows INTEGER NOT NULL, -- the newest campaign of its database then, or 0\n"
    "  stamp TEXT NOT NULL       -- stands for the compiler's files and slotsmith's signatures\n"
    ")",
    "origins ( -- name a row across copies of a database, through renaming and folding\n"
    "  token TEXT PRIMARY KEY,\n"
    "  reduced INTEGER NOT NULL, -- 0 when it was given to a provisional row\n"
    "  bug INTEGER NOT NULL REFERENCES bugs\n"
    ")",
    "marks ( -- the last change of a bug's status\n"
    "  bug INTEGER PRIMARY KEY REFERENCES bugs ON DELETE CASCADE,\n"
    "  made TEXT NOT NULL,      -- empty when that is not known\n"
    "  cause TEXT NOT NULL,     -- user, shipped, came-back or now-fixed\n"
    "  follows INTEGER NOT NULL -- it is news since this campaign\n"
    ")",
    "retests ( -- a bug's last one\n"
    "  bug INTEGER PRIMARY KEY REFERENCES bugs ON DELETE CASCADE,\n"
    "  made TEXT NOT NULL,\n"
    "  stamp TEXT NOT NULL\n"
    ")",
};
// Gives the same rows in every copy of a version-1 file.
static const char history_of_version_1[] =
    "INSERT OR IGNORE INTO lineage SELECT id,"
    " coalesce((SELECT max(id) FROM campaigns older WHERE older.id < campaigns.id), 0), ''"
    " FROM campaigns;"
    "INSERT OR IGNORE INTO origins SELECT token || ':' || bugs.id || ':' || reduced, reduced,"
    " bugs.id FROM bugs JOIN campaigns ON campaigns.id = opened_by;"
    "INSERT OR IGNORE INTO marks SELECT id, '', 'user', 0 FROM bugs WHERE status != 'new'";

// Why the file must not be opened, or null. Looks without SQLite, which would recover a journal.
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
  if (memcmp(header + APPLICATION_ID_OFFSET, APPLICATION_ID, strlen(APPLICATION_ID)) != 0)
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

// For a reader the new tables are temporary, so that the file stays as it is.
static bool add_history(sqlite3 *database, bool write, Text *cause) {
  Text sql = {0};
  for (size_t i = 0; i < COUNT_OF(history_tables); i++)
    text_printf(&sql, "CREATE %sTABLE IF NOT EXISTS %s;", write ? "" : "TEMP ", history_tables[i]);
  text_puts(&sql, history_of_version_1);
  if (write)
    text_printf(&sql, "; PRAGMA user_version = %d", SCHEMA_VERSION);
  bool done = execute(database, text_string(&sql), NULL, cause);
  text_free(&sql);
  return done;
}

// Another process may get there first, so the version counts only inside the transaction.
static bool upgrade(sqlite3 *database, bool write, Text *cause) {
  return execute(database, write ? "BEGIN IMMEDIATE" : "BEGIN", NULL, cause) &&
         (read_version(database, cause) >= OLDEST_VERSION ||
          (execute(database, campaign_schema, NULL, cause) &&
           execute(database, bug_schema, NULL, cause))) &&
         (read_version(database, cause) >= SCHEMA_VERSION || add_history(database, write, cause)) &&
         execute(database, "COMMIT", NULL, cause);
}

static bool is_sound(sqlite3 *database, Text *cause) {
  Text check = {0};
  int number = read_version(database, cause);
  if (!cause->length && (number < OLDEST_VERSION || number > SCHEMA_VERSION))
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

// The schema goes in before the switch to WAL, so that the main file has the application id.
static bool prepare(sqlite3 *database, StoreMode mode, Text *cause) {
  sqlite3_busy_handler(database, wait_for_lock, database);
  bool write = mode != STORE_READ, is_blank = has_no_pages(database, cause);
  if (is_blank && mode != STORE_WRITE)
    text_puts(cause, "it is empty");
  if (cause->length || (!is_blank && !is_sound(database, cause)))
    return false;
  if (read_version(database, cause) < SCHEMA_VERSION && !upgrade(database, write, cause))
    return false;
  if (cause->length)
    return false;
  return write ? switch_to_wal(database, cause)
               : execute(database, "PRAGMA query_only = ON", NULL, cause);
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

// Everything is escaped, so that ":memory:" and "a?b" are file names like any other.
static void put_uri(const char *path, bool is_immutable, Text *out) {
  text_puts(out, *path == '/' ? "file://" : "file:./");
  for (; *path; path++)
    text_printf(out, *path == '/' ? "%c" : "%%%02x", (unsigned char)*path);
  text_puts(out, is_immutable ? "?immutable=1" : "");
}

sqlite3 *database_open(const char *path, StoreMode mode, Text *error) {
  sqlite3 *database = NULL;
  Text cause = {0}, name = {0};
  const char *refused = refusal(path, mode == STORE_WRITE);
  int obstacle = folder_obstacle_beside(path); // where SQLite keeps its log
  // Without a log the file is whole, and no writer has it open.
  put_uri(path, mode == STORE_READ && obstacle && !has_log(path), &name);
  // A reader also asks to write, where it may: only so does closing remove the WAL files.
  int flags =
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | (mode == STORE_WRITE ? SQLITE_OPEN_CREATE : 0);
  if (refused)
    text_puts(&cause, refused);
  else if (mode != STORE_READ && obstacle)
    text_printf(&cause, "%s%s",
                obstacle == ENOENT ? "" : "its folder cannot be written: ", strerror(obstacle));
  else if (sqlite3_open_v2(text_string(&name), &database, flags, NULL) != SQLITE_OK)
    text_puts(&cause, sqlite3_system_errno(database) ? strerror(sqlite3_system_errno(database))
                                                     : sqlite3_errmsg(database));
  if (cause.length || !prepare(database, mode, &cause)) {
    text_printf(error, "cannot use %s as a database: %s", path, text_string(&cause));
    sqlite3_close(database);
    database = NULL;
  }
  text_free(&cause);
  text_free(&name);
  return database;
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
