#include "triage/store/schema.h"

// Times are UTC. Seeds are unsigned, and stored as the same 64 bits.
static const char campaign_schema[] =
    "CREATE TABLE campaigns (\n"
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
    "CREATE TABLE verdicts ( -- a campaign's cases, by verdict\n"
    "  campaign INTEGER NOT NULL REFERENCES campaigns,\n"
    "  verdict TEXT NOT NULL,\n"
    "  cases INTEGER NOT NULL,\n"
    "  PRIMARY KEY (campaign, verdict)\n"
    ");\n"
    "CREATE TABLE samples ( -- running totals, ever further apart\n"
    "  campaign INTEGER NOT NULL REFERENCES campaigns,\n"
    "  seconds REAL NOT NULL,\n"
    "  cases INTEGER NOT NULL,\n"
    "  bugs INTEGER NOT NULL\n"
    ");\n";
static const char bug_schema[] =
    "CREATE TABLE bugs (\n"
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
    "CREATE TABLE folds ( -- provisional rows that proved to be another bug\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  bug INTEGER NOT NULL REFERENCES bugs\n"
    ");\n"
    "CREATE TABLE hits ( -- a bug's share of a campaign's failures of one kind\n"
    "  cheap_signature TEXT NOT NULL,\n"
    "  campaign INTEGER NOT NULL REFERENCES campaigns,\n"
    "  bug INTEGER NOT NULL REFERENCES bugs,\n"
    "  reductions INTEGER NOT NULL DEFAULT 0, -- those that were reduced to this bug\n"
    "  hits INTEGER NOT NULL DEFAULT 0,       -- those, and its share of the rest\n"
    "  PRIMARY KEY (cheap_signature, campaign, bug)\n"
    ") WITHOUT ROWID;\n"
    "CREATE INDEX hits_of_bug ON hits (bug, campaign, hits);\n"
    "CREATE TABLE cases ( -- a bug's smallest few; each failed in a fresh worker\n"
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  bug INTEGER NOT NULL REFERENCES bugs,\n"
    "  campaign INTEGER NOT NULL REFERENCES campaigns,\n"
    "  cheap_signature TEXT NOT NULL, -- pass|class of verdict|symptom\n"
    "  profile TEXT NOT NULL,         -- up to `command`, what the generator was given\n"
    "  seed INTEGER NOT NULL,\n"
    "  forced_on INTEGER NOT NULL, -- the forced_ columns are 0 since version 3\n"
    "  forced_off INTEGER NOT NULL,\n"
    "  size INTEGER NOT NULL, -- 0 when the seed chose it\n"
    "  forced_pipeline INTEGER NOT NULL,\n"
    "  command TEXT NOT NULL, -- prints `ir` again; names the features and the pipeline\n"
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
    "CREATE INDEX cases_of_bug ON cases (bug, reduced_ops, ops);\n";

static const char *const tables_of_2[] = {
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
    NULL,
};
// Gives the same rows in every copy of a version-1 file.
static const char rows_of_2[] =
    "INSERT INTO lineage SELECT id,"
    " coalesce((SELECT max(id) FROM campaigns older WHERE older.id < campaigns.id), 0), ''"
    " FROM campaigns;"
    "INSERT INTO origins SELECT token || ':' || bugs.id || ':' || reduced, reduced,"
    " bugs.id FROM bugs JOIN campaigns ON campaigns.id = opened_by;"
    "INSERT INTO marks SELECT id, '', 'user', 0 FROM bugs WHERE status != 'new'";

static const char *const tables_of_3[] = {
    "results ( -- what a build makes of a bug's cases, under their own campaigns' settings\n"
    "  bug INTEGER NOT NULL REFERENCES bugs ON DELETE CASCADE,\n"
    "  build TEXT NOT NULL,    -- a stamp, as in `lineage`\n"
    "  compiler TEXT NOT NULL, -- as in `campaigns`\n"
    "  verdict TEXT NOT NULL,  -- that of a case that fails, else of one not judged, else ok\n"
    "  found INTEGER NOT NULL, -- whether a campaign on this build found the bug\n"
    "  made TEXT NOT NULL,\n"
    "  PRIMARY KEY (bug, build)\n"
    ")",
    "changes ( -- the last time that runs saw a bug go or return, unless it was marked since\n"
    "  bug INTEGER PRIMARY KEY REFERENCES bugs ON DELETE CASCADE,\n"
    "  made TEXT NOT NULL,\n"
    "  news TEXT NOT NULL,      -- came-back or now-fixed\n"
    "  follows INTEGER NOT NULL -- it is news since this campaign\n"
    ")",
    "version ( -- repeats the header's user_version, which a dump loses\n"
    "  number INTEGER NOT NULL\n"
    ")",
    NULL,
};
static const char rows_of_3[] =
    "INSERT INTO results SELECT bug, coalesce(nullif(stamp, ''), compiler), compiler,"
    " coalesce(reduced_verdict, verdict), 1, max(started) FROM cases"
    " JOIN campaigns ON campaigns.id = cases.campaign LEFT JOIN lineage USING (campaign)"
    " GROUP BY 1, 2;"
    "INSERT INTO changes SELECT * FROM marks WHERE cause IN ('came-back', 'now-fixed');"
    "INSERT INTO version VALUES (3)";
// Each is text, and empty in older rows.
static const struct {
  const char *table, *name, *meaning;
} columns_of_3[] = {
    {"campaigns", "lower", "the pipeline of --lower"},
    {"campaigns", "prove", "the bound of --prove"},
    {"cases", "origin", "the place in a user's file that it was mutated from"},
    {"cases", "suspects", "of the reduced form: lines of evidence, a tab and a name"},
    {"cases", "output", "what the compiler made of the reduced form"},
};
static const char indexes_of_3[] = "CREATE INDEX origins_of_bug ON origins (bug);"
                                   "CREATE INDEX folds_of_bug ON folds (bug);"
                                   "CREATE INDEX duplicates_of_bug ON bugs (duplicate_of);";

static void put_tables(const char *const *tables, const char *rows, bool in_file, Text *sql) {
  for (; *tables; tables++)
    text_printf(sql, "CREATE %sTABLE %s;", in_file ? "" : "TEMP ", *tables);
  text_printf(sql, "%s;", rows);
}

// A temporary view hides the table of its name. Requires a table's columns to be adjacent.
static void put_columns(bool in_file, Text *sql) {
  for (size_t i = 0; i < COUNT_OF(columns_of_3); i++) {
    const char *table = columns_of_3[i].table, *name = columns_of_3[i].name;
    if (in_file) {
      text_printf(sql, "ALTER TABLE %s ADD %s TEXT NOT NULL /* %s */ DEFAULT '';", table, name,
                  columns_of_3[i].meaning);
      continue;
    }
    if (!i || !string_equal(table, columns_of_3[i - 1].table))
      text_printf(sql, "CREATE TEMP VIEW %s AS SELECT *", table);
    text_printf(sql, ", '' AS %s", name);
    if (i + 1 == COUNT_OF(columns_of_3) || !string_equal(table, columns_of_3[i + 1].table))
      text_printf(sql, " FROM main.%s;", table);
  }
}

void schema_put_upgrade(int version, bool in_file, Text *sql) {
  if (version < 1)
    text_printf(sql, "%s%s", campaign_schema, bug_schema);
  if (version < 2)
    put_tables(tables_of_2, rows_of_2, in_file, sql);
  if (version < 3) {
    put_tables(tables_of_3, rows_of_3, in_file, sql);
    put_columns(in_file, sql);
    text_puts(sql, in_file ? indexes_of_3 : "");
  }
  if (in_file)
    text_printf(sql, "PRAGMA application_id = %d; PRAGMA user_version = %d", SCHEMA_APPLICATION_ID,
                SCHEMA_VERSION);
}

static int read_number(sqlite3 *database, const char *sql) {
  sqlite3_stmt *query = NULL;
  sqlite3_prepare_v2(database, sql, -1, &query, NULL);
  int number = sqlite3_step(query) == SQLITE_ROW ? sqlite3_column_int(query, 0) : 0;
  sqlite3_finalize(query);
  return number;
}

int schema_version_of_tables(sqlite3 *database) {
  if (!read_number(database, "SELECT 1 + count(*) FROM (SELECT token, cheap_signature, opened_by"
                             " FROM main.campaigns, main.cases, main.bugs LIMIT 0)"))
    return 0;
  int stated = read_number(database, "SELECT number FROM main.version");
  return stated ? stated
                : 1 + read_number(database, "SELECT 1 FROM sqlite_schema WHERE name = 'lineage'");
}
