# Shards fuzz from last night's database; then their work is merged and reported. Copy it to
# .github/workflows/, and set the repository variable SLOTSMITH_URL. To test your own compiler, build
# it in the jobs `shard` and `merge`, and give --opt to `fuzz` and `report`.
name: slotsmith nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  actions: read
  contents: read
concurrency: slotsmith-nightly
env:
  SLOTSMITH_URL: ${{ vars.SLOTSMITH_URL }}
  SLOTSMITH_REF: ${{ vars.SLOTSMITH_REF || 'main' }}
jobs:
  # An artifact carries the database, since a cache may be evicted at any time.
  resume:
    runs-on: ubuntu-latest
    steps:
      - name: Fetch the newest database of this branch
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          run=$(gh api "repos/$GH_REPO/actions/artifacts?name=slotsmith-database&per_page=100" --jq '
            [.artifacts[] | select(.expired | not) | .workflow_run
              | select(.head_repository_id == .repository_id and .head_branch == env.GITHUB_REF_NAME)
              | .id] | max // empty')
          if [ -n "$run" ]; then
            gh run download "$run" --name slotsmith-database
          else
            echo "::notice::There is no earlier database, so this is a first night."
            touch slotsmith.db
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: last-night
          path: slotsmith.db
          retention-days: 2
          overwrite: true

  shard:
    needs: resume
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
      - name: Install slotsmith
        run: |
          apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
          git clone --depth 1 --branch "$SLOTSMITH_REF" "$SLOTSMITH_URL" "$RUNNER_TEMP/slotsmith"
          make -C "$RUNNER_TEMP/slotsmith" install PREFIX=/usr/local
      - uses: actions/download-artifact@v8
        with:
          name: last-night
      - name: Fuzz
        run: slotsmith fuzz --time 1h --shard ${{ matrix.shard }}/${{ strategy.job-total }} --fail-on none
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: slotsmith.db
          retention-days: 2
          overwrite: true

  merge:
    needs: [resume, shard]
    if: ${{ !cancelled() && needs.resume.result == 'success' }}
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
      - uses: actions/download-artifact@v8
        with:
          name: last-night
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - name: Merge
        run: find shards -name slotsmith.db -size +0 -exec slotsmith merge {} +
      - uses: actions/upload-artifact@v7
        with:
          name: slotsmith-database
          path: slotsmith.db
          retention-days: 90
          overwrite: true
      - name: Report
        run: |
          slotsmith bugs --since last > news.txt
          sed 's/^/    /' news.txt >> "$GITHUB_STEP_SUMMARY"
          slotsmith report -o report.html
      - uses: actions/upload-artifact@v7
        with:
          name: slotsmith-report
          path: |
            news.txt
            report.html
          overwrite: true
      - name: Fail when a bug is new or back
        run: "! grep -E '^(new|came-back) ' news.txt"
