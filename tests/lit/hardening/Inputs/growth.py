"""Fails unless judging grows in line with the program, in whichever direction that grows.

Time is counted in instructions, which do not depend on the machine's load.
Usage: growth.py BENCH
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

SMALL, LARGE = 1000, 10000
MOST_TIMES = 12
MOST_BYTES_AN_OP = 2048
SLOT = "memref<i32>"


def straight(ops: int) -> Iterator[str]:
    yield f"func.func @f(%v0: i32) -> i32 {{\n%m = memref.alloca() : {SLOT}"
    for i in range(ops // 3):
        yield f"memref.store %v{i}, %m[] : {SLOT}\n%l{i} = memref.load %m[] : {SLOT}"
        yield f"%v{i + 1} = arith.addi %l{i}, %v0 : i32"
    yield f"return %v{ops // 3} : i32\n}}"


def blocks(ops: int) -> Iterator[str]:
    yield f"func.func @f(%v: i32, %c: i1) -> i32 {{\n%m = memref.alloca() : {SLOT}"
    yield f"memref.store %v, %m[] : {SLOT}\ncf.br ^b0"
    for i in range(ops // 5):
        yield f"^b{i}:\ncf.cond_br %c, ^t{i}, ^b{i + 1}\n^t{i}:\n%l{i} = memref.load %m[] : {SLOT}"
        yield f"%s{i} = arith.addi %l{i}, %v : i32\nmemref.store %s{i}, %m[] : {SLOT}\ncf.br ^b{i + 1}"
    yield f"^b{ops // 5}:\n%r = memref.load %m[] : {SLOT}\nreturn %r : i32\n}}"


def slots(ops: int) -> Iterator[str]:
    yield "func.func @f(%v0: i32) -> i32 {"
    for i in range(ops // 3):
        yield f"%m{i} = memref.alloca() : {SLOT}\nmemref.store %v{i}, %m{i}[] : {SLOT}"
        yield f"%v{i + 1} = memref.load %m{i}[] : {SLOT}"
    yield f"return %v{ops // 3} : i32\n}}"


def functions(ops: int) -> Iterator[str]:
    for i in range(ops // 5):
        yield f"func.func @f{i}(%v: i32) -> i32 {{\n%m = memref.alloca() : {SLOT}"
        yield f"memref.store %v, %m[] : {SLOT}\n%r = memref.load %m[] : {SLOT}\nreturn %r : i32\n}}"


def globals_(ops: int) -> Iterator[str]:
    for i in range(ops // 4):
        yield f'memref.global "private" @g{i} : {SLOT} = dense<{i}>'
    yield f"func.func @f(%v: i32) -> i32 {{\n%m = memref.alloca() : {SLOT}"
    for i in range(ops // 4):
        yield f"%g{i} = memref.get_global @g{i} : {SLOT}\n%l{i} = memref.load %g{i}[] : {SLOT}"
        yield f"memref.store %l{i}, %m[] : {SLOT}"
    yield f"%r = memref.load %m[] : {SLOT}\nreturn %r : i32\n}}"


def calls(ops: int) -> Iterator[str]:
    yield f"func.func private @outside(i32) -> i32\nfunc.func @f(%v0: i32) -> i32 {{\n%m = memref.alloca() : {SLOT}"
    for i in range(ops // 3):
        yield f"memref.store %v{i}, %m[] : {SLOT}\n%l{i} = memref.load %m[] : {SLOT}"
        yield f"%v{i + 1} = func.call @outside(%l{i}) : (i32) -> i32"
    yield f"return %v{ops // 3} : i32\n}}"


def measure(*wrapper: str) -> dict[str, tuple[int, int]]:
    """Each file's process and its peak in kB. The first file warms up the process that forks."""
    command = [*wrapper, sys.argv[1], "files", "warm.mlir", *files]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    rows = re.findall(r"^(.*): process (\d+), peak (\d+) kB$", output, re.M)
    return {name: (int(process), int(peak)) for name, process, peak in rows}


def instructions(name: str) -> int:
    """Those of the file, without those that its process inherited."""
    totals = [Path(f"count.{counted[file][0]}").read_text().split()[-1] for file in (name, "idle.mlir")]
    return int(totals[0]) - int(totals[1])


def write(name: str, pipeline: str, lines: Iterator[str]) -> str:
    Path(name).write_text("\n".join([f"// pipeline: {pipeline}", *lines, ""]))
    return name


SHAPES = [straight, blocks, slots, functions, globals_, calls]
write("warm.mlir", "mem2reg", blocks(50))
files = [write("idle.mlir", "mem2reg", straight(3))]
for shape in SHAPES:
    # mem2reg itself walks the whole block for each slot.
    passes = "cse" if shape is slots else "mem2reg"
    files += [write(f"{shape.__name__}-{ops}.mlir", passes, shape(ops)) for ops in (SMALL, LARGE)]
native = measure()
counted = measure("valgrind", "-q", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=count.%p")

is_linear = True
for small, large in zip(files[1::2], files[2::2]):
    times = instructions(large) / instructions(small)
    bytes_an_op = (native[large][1] - native[small][1]) * 1024 // (LARGE - SMALL)
    print(f"{large}: {instructions(large)} instructions, {times:.1f} times as many; {bytes_an_op} bytes an op")
    is_linear &= times <= MOST_TIMES and bytes_an_op <= MOST_BYTES_AN_OP
sys.exit(not is_linear)
