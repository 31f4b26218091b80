# Copy to .github/workflows/. It needs cassettes/ and baseline.json in the repository,
# the variable PLOTCHAIN_SOURCE (a pip requirement: a git URL with a commit, or a wheel), and the secret OPENAI_API_KEY.
name: plotchain

on:
  pull_request:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

env:
  MODEL: gpt-5.4
  SUITE: v2
  PLOTCHAIN_SOURCE: ${{ vars.PLOTCHAIN_SOURCE }}

jobs:
  replay:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install "$PLOTCHAIN_SOURCE"
      - name: Replay, with no key
        run: >-
          plotchain run --model "$MODEL" --suite="$SUITE" --replay
          --baseline=baseline.json --max-drop=0 --max-error-ratio=1.25 --report=reports/run.json
      - name: Show the summary
        if: always() && hashFiles('reports/run.md') != ''
        run: cat reports/run.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v5
        if: always()
        with:
          name: replay-${{ github.run_attempt }}
          path: reports/

  new-take:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install "$PLOTCHAIN_SOURCE"
      - name: Restore an earlier attempt, so that a re-run buys only what is missing
        uses: actions/cache/restore@v4
        with:
          path: new-cassettes
          key: plotchain-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: plotchain-${{ github.run_id }}-
      - name: Record a new take and gate it
        timeout-minutes: 120
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: >-
          plotchain run --model "$MODEL" --suite="$SUITE" -n 8 --take="run-$GITHUB_RUN_ID" --cassettes=new-cassettes
          --max-cost=25 --baseline=baseline.json --max-error-ratio=1.25 --report=reports/run.json
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: new-cassettes
          key: plotchain-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Keep the paid replies, whatever the verdict
        uses: actions/upload-artifact@v5
        if: always()
        with:
          name: new-take-${{ github.run_attempt }}
          path: |
            new-cassettes/
            reports/
      - name: Show the summary
        if: always() && hashFiles('reports/run.md') != ''
        run: cat reports/run.md >> "$GITHUB_STEP_SUMMARY"
