"""Holds slotsmith to the verdicts that files state.

judge.py SLOTSMITH SCRATCH FILE...

A .rows file has one pair of modules for each line `== VERDICT why`. Below that, a line that starts
with `-` is only in the input, and one with `+` only in the output. Lines above the first row go into
every module. `f` is the function that is judged. Other files have a `verdict:` comment.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

slotsmith, scratch = sys.argv[1], Path(sys.argv[2])
scratch.mkdir(parents=True, exist_ok=True)


def results(*arguments: object) -> list[dict]:
    done = subprocess.run([slotsmith, *map(str, arguments), "--json"], capture_output=True, text=True)
    if done.returncode not in (0, 1, 3):
        sys.exit(f"status {done.returncode} for {arguments}\n{done.stderr}")
    found = [json.loads(line) for line in done.stdout.splitlines()]
    return [result for result in found if "verdict" in result]


def agrees(label: object, expected: str, found: list[dict]) -> bool:
    verdicts = {result["verdict"] for result in found}
    wanted = set(expected.split("|"))
    if "miscompile" in verdicts & wanted or (verdicts and verdicts <= wanted):
        return True
    print(f"{label}: expected {expected}")
    for result in found:
        print(" ", result["function"], result["verdict"], result["detail"], result["witness"])
    return False


def judge_rows(path: Path) -> list[bool]:
    prelude, *rows = re.split(r"^== ", path.read_text(), flags=re.M)
    labels, starts = [row.partition("\n")[0] for row in rows], []
    for name, other in (("before", "+"), ("after", "-")):
        lines = []
        for row in rows:
            lines += ["// -----"] if lines else []
            starts.append(len(lines) + 1)
            body = (prelude + row.partition("\n")[2]).splitlines()
            lines += ["" if line[:1] == other else re.sub(r"^[-+]", "", line) for line in body]
        (scratch / f"{name}.mlir").write_text("\n".join(lines) + "\n")
    found = results("equiv", scratch / "before.mlir", scratch / "after.mlir")
    found = [result for result in found if result["function"] in ("f", None)]
    return [
        agrees(f"{path.name}: {label}", label.split()[0],
               [result for result in found if abs(result["section"] - start) <= 1])
        for label, start in zip(labels, starts)
    ]


def judge_file(path: Path) -> bool:
    text = path.read_text()
    expected = re.search(r"verdict: (\S+)", text)[1]
    if path.name.endswith(".before.mlir"):
        return agrees(path.name, expected, results("equiv", path, str(path).replace(".before.", ".after.")))
    if path.suffix != ".f90":
        return agrees(path.name, expected, results("check", path))
    compiled = scratch / "fortran.mlir"
    subprocess.run(["flang", "-fc1", "-emit-fir", path, "-o", compiled], check=True)
    pipeline = re.search(r"pipeline: (\S+)", text)[1]
    return agrees(path.name, expected, results("check", compiled, "--pipeline", pipeline))


passed = []
for file in map(Path, sys.argv[3:]):
    passed += judge_rows(file) if file.suffix == ".rows" else [judge_file(file)]
sys.exit(not passed or not all(passed))
