# Red only for a case that newly fails. Copy it to .github/workflows/, set the repository variables
# SLOTSMITH_URL and SLOTSMITH_REF (a tag or branch), and
# commit what `slotsmith gate --record slotsmith.baseline --opt TOOL` writes.
name: slotsmith gate
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
env:
  SLOTSMITH_URL: ${{ vars.SLOTSMITH_URL }}
  SLOTSMITH_REF: ${{ vars.SLOTSMITH_REF || 'main' }}
  OPT: mlir-opt # the compiler under test; add a step that builds yours, and name it here
jobs:
  gate:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - name: Install slotsmith
        run: |
          apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
          git clone --depth 1 --branch "$SLOTSMITH_REF" "$SLOTSMITH_URL" "$RUNNER_TEMP/slotsmith"
          make -C "$RUNNER_TEMP/slotsmith" install PREFIX=/usr/local
      - name: Gate
        run: slotsmith gate --baseline slotsmith.baseline --opt "$OPT" --junit gate.xml -o regressions
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: slotsmith-gate
          path: |
            gate.xml
            regressions
