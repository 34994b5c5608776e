#!/usr/bin/env bash
# Runs a command that file permissions apply to, also when root starts it.
set -euo pipefail
((EUID != 0)) || set -- setpriv --bounding-set=-dac_override --inh-caps=-dac_override "$@"
exec "$@"
