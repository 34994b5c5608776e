"""Kills campaigns, merges and retests at seeded random moments.

After each kill, a copy of the database's file alone must be sound and hold every bug that was
announced. A database lasts ten rounds, so that some kills come as it is made.
Usage: kills.py SLOTSMITH ROUNDS
"""

import contextlib
import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

SLOTSMITH = str(Path(sys.argv[1]).resolve())
FUZZ = "fuzz --jobs 1 --profile llvm --size 20 --cpu-limit 1s --retest no --fail-on none".split()
ROUNDS_A_DATABASE = 10


def stop_after(process: subprocess.Popen[str], cpu_seconds: float) -> None:
    """Goes by the process's own CPU time, so that a busy machine kills as late as an idle one."""
    while process.poll() is None:
        nanoseconds = int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0])
        if nanoseconds >= cpu_seconds * 1e9:
            os.killpg(process.pid, signal.SIGKILL)
            return
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(0.001)


def run(words: list[str], cpu_seconds: float = 1e9) -> tuple[set[int], bool, float]:
    """The bugs that it announced, whether it was killed, and its own CPU time if it was not."""
    process = subprocess.Popen(
        [SLOTSMITH, *words, "--json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    used = 0.0
    if cpu_seconds < 1e9:
        stop_after(process, cpu_seconds)
    else:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        used = int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]) / 1e9
    output, errors = process.communicate()
    if process.returncode not in (0, 1, -signal.SIGKILL):
        sys.exit(f"{words}: status {process.returncode}: {errors}")
    lines = [json.loads(line) for line in output.splitlines(keepends=True) if line.endswith("\n")]
    return {line["id"] for line in lines if "id" in line}, process.returncode < 0, used


def bugs_in_copy(path: str) -> set[int]:
    shutil.copy(path, "copy.db")
    with contextlib.closing(sqlite3.connect("copy.db")) as copy:
        faults = [*copy.execute("PRAGMA integrity_check"), *copy.execute("PRAGMA foreign_key_check")]
        if faults != [("ok",)]:
            sys.exit(f"a copy of {path} is damaged: {faults}")
        return {row[0] for row in copy.execute("SELECT bug FROM cases UNION SELECT id FROM folds")}


def main(rounds: int) -> None:
    rng = random.Random(1)
    seed = [*FUZZ, "--seed", "1", "--cases", "40"]
    lasts = {"fuzz": run([*seed, "--db", "shard.db"])[2]}
    lasts["merge"] = run(["merge", "shard.db", "--db", "timed.db"])[2]
    lasts["retest"] = run(["retest", "--db", "timed.db"])[2]
    kills: Counter[str] = Counter()
    announced: set[int] = set()
    checked = 0
    while kills.total() < rounds:
        path = f"{kills.total() // ROUNDS_A_DATABASE}.db"
        announced = announced if os.path.exists(path) else set()
        kind = rng.choice(list(lasts)) if announced else "fuzz"
        words = {"fuzz": [*FUZZ, "--seed", str(rng.getrandbits(32))], "merge": ["merge", "shard.db"]}
        if kind == "merge":  # as a campaign that the target has not seen
            with contextlib.closing(sqlite3.connect("shard.db")) as shard, shard:
                shard.execute("UPDATE campaigns SET token = hex(randomblob(16))")
        bugs, killed, _ = run([*words.get(kind, [kind]), "--db", path], rng.uniform(0.5, 1.1) * lasts[kind])
        announced |= bugs
        kills[kind] += killed
        if announced and (lost := announced - bugs_in_copy(path)):
            sys.exit(f"after a killed {kind}, a copy of {path} lacks bugs {sorted(lost)}")
        checked += bool(announced) and killed
    print(f"{rounds} kills ({dict(kills)}), {checked} with bugs to lose; none was lost")
    if not checked:
        sys.exit("nothing was announced, so nothing was checked")


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    main(int(sys.argv[2]))
