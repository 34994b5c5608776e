"""Fails unless merging grows in line with the bugs, half of which the target has already.

Usage: merge_growth.py SLOTSMITH DUMP BUGS
"""

import os
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

MOST_TIMES = 12
SLOTSMITH, DUMP = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).read_text()


def make(path: str, first: int, count: int) -> None:
    database = sqlite3.connect(path)
    database.executescript(DUMP)
    columns = ", ".join(row[1] for row in database.execute("PRAGMA table_info(cases)").fetchall()[2:])
    database.executescript(f"""
        UPDATE campaigns SET token = token || '{path}';
        CREATE TEMP TABLE n AS WITH RECURSIVE n (n) AS (SELECT {first} UNION ALL SELECT n + 1 FROM n LIMIT {count})
          SELECT n FROM n;
        INSERT INTO bugs (id, reduced, signature, pass, title, status, opened_by)
          SELECT n, 1, 'a|' || n, 'sroa', n, 'known', 1 FROM n;
        INSERT INTO origins SELECT n, 1, n FROM n;
        INSERT INTO marks SELECT n, '{first}', 'user', 0 FROM n;
        INSERT INTO retests SELECT n, '{first}', '' FROM n;
        INSERT INTO hits SELECT n, 1, n, 1, 1 FROM n;
        INSERT INTO cases SELECT NULL, n, {columns} FROM n, (SELECT * FROM cases LIMIT 1);""")
    database.close()


def instructions(count: int) -> int:
    make(f"target-{count}", 10, count)
    make(f"source-{count}", 10 + count // 2, count)
    counter = ["valgrind", "-q", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=count.%p"]
    with subprocess.Popen([*counter, SLOTSMITH, "merge", f"source-{count}", "--db", f"target-{count}"]) as merge:
        if merge.wait():
            sys.exit("the merge failed")
    return int(Path(f"count.{merge.pid}").read_text().split()[-1])


few = int(sys.argv[3])
with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    idle, small, large = map(instructions, (0, few, 10 * few))
times = (large - idle) / (small - idle)
print(f"{10 * few} bugs: {large - idle} instructions, {times:.1f} times as many as for {few}")
sys.exit(times > MOST_TIMES)
