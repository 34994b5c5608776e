"""Prints one field of each line of JSON that has it. Usage: field.py KEY"""

import json
import sys

for line in sys.stdin.buffer:
    if (value := json.loads(line).get(sys.argv[1])) is not None:
        sys.stdout.buffer.write(value.encode() + b"\n")
