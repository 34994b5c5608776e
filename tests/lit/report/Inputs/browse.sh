#!/usr/bin/env bash
# Opens a copy of the page in Chromium with a script appended, and prints what that script says.
# Usage: browse.sh PAGE SCRIPT
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
{
  cat "$1"
  echo '<pre id="said"></pre><script>'
  printf '%s\n' 'function say(...words) { document.getElementById("said").append("\n>> " + words.join(" ") + "\n"); }'
  cat "$2"
  echo '</script>'
} >"$scratch/page.html"
flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
  --disable-component-update --disable-sync "--user-data-dir=$scratch/profile")
[[ $(id -u) != 0 ]] || flags+=(--no-sandbox)
chromium "${flags[@]}" --dump-dom "file://$scratch/page.html" |
  sed -n 's/^&gt;&gt; //p' | sed 's/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g'
