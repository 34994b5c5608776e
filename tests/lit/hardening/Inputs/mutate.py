"""Writes seeded mutants of programs: other numbers, types and keywords, in one place or in all.

Usage: mutate.py SEED COUNT FOLDER FILE...
"""

import random
import re
import sys
from pathlib import Path

NUMBERS = "0 1 -1 2 3 7 64 129 65536 2147483648 9223372036854775807 -9223372036854775808".split()
TYPES = "i0 i1 i7 i64 i128 i129 i4096 f16 f80 f128 index".split()
KINDS = [
    (r"(?<![\w%^#@.-])-?\d+(?![\w.])", NUMBERS),
    (r"(?<=[<x])\d+(?=x)", ["0", "1", "?", "4611686018427387904"]),
    (r"(?<![%a-wyz_])[if]\d+\b", TYPES),
    (r"\b(floordiv|ceildiv|mod)\b", ["floordiv", "ceildiv", "mod", "*"]),
]

rng = random.Random(int(sys.argv[1]))
sources = [Path(name).read_text() for name in sys.argv[4:]]
for number in range(int(sys.argv[2])):
    text = rng.choice(sources)
    for _ in range(rng.randint(1, 2)):
        pattern, choices = rng.choice(KINDS)
        places = list(re.finditer(pattern, text))
        if not places:
            continue
        place, new = rng.choice(places), rng.choice(choices)
        if pattern == KINDS[0][0] and rng.random() < 0.7:
            places = [place]
        for other in reversed(places):
            if other[0] == place[0]:
                text = text[: other.start()] + new + text[other.end() :]
    Path(sys.argv[3], f"{number}.mlir").write_text(text)
