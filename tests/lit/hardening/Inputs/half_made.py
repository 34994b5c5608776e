"""Leaves a database as a kill does in the middle of its first commit."""

import os
import sqlite3
import sys

path = sys.argv[1]
database = sqlite3.connect(path, isolation_level=None)
database.executescript(
    "PRAGMA cache_size = 1; BEGIN; PRAGMA application_id = 0x534c4f54;"
    "CREATE TABLE filler (x); INSERT INTO filler VALUES (zeroblob(400000));"
)
# The pages spill, but the first is only written by the commit.
with open(path, "r+b") as file:
    file.write(b"SQLite format 3\0\x10\0".ljust(68, b"\0") + b"SLOT")
os._exit(0)
