#!/usr/bin/env bash
# Fails unless the database is sound and has every bug that the campaigns' output announces.
# Usage: announced.sh SLOTSMITH DATABASE OUTPUT
set -euo pipefail
"$1" bugs --db "$2" > /dev/null
[[ $(sqlite3 "$2" 'PRAGMA integrity_check; PRAGMA foreign_key_check') == ok ]]
lost=$(comm -23 <(sed -n 's/^{"id":\([0-9]*\),.*/\1/p' "$3" | sort -u) \
  <(sqlite3 "$2" 'SELECT bug FROM cases UNION SELECT id FROM folds' | sort -u))
[[ -z $lost ]] || { echo "$2 has lost bugs $lost" >&2 && exit 1; }
