#!/usr/bin/env python3
"""Counts the corpus's miscompiles that the solver refutes alone, as they are and with their stored
constants made arguments. Fails on a false proof.

Usage: solver_on_corpus.py SLOTSMITH FOLDER
"""
import json
import pathlib
import re
import subprocess
import sys
import tempfile

SCALAR = r"[if]\d+"
CONSTANT = re.compile(
    rf"^\s*(%[\w.-]+) = (?:arith\.constant \S+|llvm\.mlir\.constant\(.*\)) : ({SCALAR})\s*$"
)
STORE = re.compile(r"\.store (?:volatile )?(%[\w.-]+)|hlfir\.assign (%[\w.-]+)")
FUNCTION = re.compile(r"^\s*(?:func|llvm)\.func (?:private )?@([\w.$]+)\((.*\{)\s*$")


def check(slotsmith: str, path: pathlib.Path, *flags: str) -> list[dict]:
    command = [slotsmith, "check", "--json", "--jobs", "1", *flags, str(path)]
    lines = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return [json.loads(line) for line in lines.splitlines()]


def with_arguments(text: str, function: str) -> str:
    lines = text.splitlines()
    heads = [i for i, line in enumerate(lines) if FUNCTION.match(line)] + [len(lines)]
    for start, end in zip(heads, heads[1:]):
        head = FUNCTION.match(lines[start])
        if head[1] != function:
            continue
        stored = {a or b for a, b in STORE.findall("\n".join(lines[start:end]))}
        arguments = []
        for i in range(start, end):
            constant = CONSTANT.match(lines[i])
            if constant and constant[1] in stored:
                arguments.append(f"{constant[1]}: {constant[2]}")
                lines[i] = ""
        comma = ", " if arguments and not head[2].startswith(")") else ""
        lines[start] = lines[start][: head.start(2)] + ", ".join(arguments) + comma + head[2]
    return "\n".join(lines) + "\n"


def solve(slotsmith: str, path: pathlib.Path, function: str, tally: dict[str, int]) -> None:
    outcomes = check(slotsmith, path, "--prove-only", "--entry", function)
    outcome = next((it for it in outcomes if it["function"] == function), outcomes[0])
    verdict = outcome["verdict"]
    result = "refuted" if verdict == "miscompile" else outcome.get("proof", verdict)
    tally[result] = tally.get(result, 0) + 1
    if result != "refuted":
        print(f"{path.name}: {result}: {outcome.get('proof_reason') or outcome['detail']}")


def wrong_function(outcomes: list[dict]) -> str | None:
    return next((it["function"] for it in outcomes if it["verdict"] == "miscompile"), None)


def main(slotsmith: str, folder: str) -> int:
    plain: dict[str, int] = {}
    opened: dict[str, int] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for path in sorted(pathlib.Path(folder).glob("*.mlir")):
            text = path.read_text()
            if not re.search(r"^// verdict:.*miscompile", text, re.MULTILINE):
                continue
            function = wrong_function(check(slotsmith, path))
            if not function:
                continue
            solve(slotsmith, path, function, plain)
            copy = pathlib.Path(scratch, "opened-" + path.name)
            copy.write_text(with_arguments(text, function))
            is_new = copy.read_text().split() != text.split()
            if is_new and wrong_function(check(slotsmith, copy, "--entry", function)) == function:
                solve(slotsmith, copy, function, opened)
    print(f"as they are: {plain}\nwith arguments, where there were constants to take: {opened}")
    return int(any(kind in tally for tally in (plain, opened) for kind in ("full", "bounded")))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], sys.argv[2]))
