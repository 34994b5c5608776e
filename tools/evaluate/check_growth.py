"""Fails unless `check` grows in line with a module's functions and globals, of which it has as many.

Usage: check_growth.py SLOTSMITH FUNCTIONS
"""

import subprocess
import sys
import tempfile
from pathlib import Path

MOST_TIMES = 12
PAIR = """memref.global @g{0} : memref<4xi32> = dense<{0}>
func.func @f{0}(%x: i32) -> i32 {{
  %slot = memref.alloca() : memref<i32>
  %global = memref.get_global @g{0} : memref<4xi32>
  %old = affine.load %global[1] : memref<4xi32>
  memref.store %old, %slot[] : memref<i32>
  affine.store %x, %global[1] : memref<4xi32>
  %kept = memref.load %slot[] : memref<i32>
  return %kept : i32
}}
"""


def instructions(count: int) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        counter = ["valgrind", "-q", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={scratch}/%p"]
        check = [sys.argv[1], "check", "-", "--pipeline", "mem2reg", "--jobs", "1", "--cpu-limit", "10m"]
        module = "".join(map(PAIR.format, range(count)))
        done = subprocess.run(counter + check, input=module, capture_output=True, text=True, check=True)
        if done.stdout.count(": ok (changed)") != count:
            sys.exit(done.stdout + done.stderr)
        # A fork inherits its parent's count, so that of the one which judges includes the passes.
        counts = [int(path.read_text().split()[-1]) for path in Path(scratch).iterdir()]
    if len(counts) < 2:
        sys.exit("the process that judges was not counted")
    return max(counts)


few = int(sys.argv[2])
idle, small, large = map(instructions, (2, few + 2, 10 * few + 2))
times = (large - idle) / (small - idle)
print(f"{10 * few} functions and globals: {large - idle} instructions, {times:.1f} times as many as for {few}")
sys.exit(times > MOST_TIMES)
