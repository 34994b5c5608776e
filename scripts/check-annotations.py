#!/usr/bin/env python3
"""Fails when a function in the given files lacks a type annotation."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path


def missing_annotations(path: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(Path(path).read_text(), path)):
        if not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            continue
        place = f"{path}:{node.lineno}: {node.name}"
        if node.returns is None:
            yield f"{place} has no return type"
        for parameter in ast.walk(node.args):
            if isinstance(parameter, ast.arg) and not parameter.annotation:
                if parameter.arg not in ("self", "cls"):
                    yield f"{place} has no type for '{parameter.arg}'"


if __name__ == "__main__":
    faults = [fault for path in sys.argv[1:] for fault in missing_annotations(path)]
    sys.exit("\n".join(faults) or None)
