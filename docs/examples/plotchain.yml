# Copy to .github/workflows/. It needs cassettes/ and baseline.json in the repository, PlotChain in requirements.txt
# (a git URL with a commit, or a wheel), and the secret OPENAI_API_KEY.
name: plotchain

on:
  pull_request:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

env:
  # What is tested. A pull request may change these options, the files that they name, or the code behind a model.
  CANDIDATE: --model=gpt-5.4 --suite=v2
  # The take in cassettes/ that the baseline was accepted from.
  ACCEPTED_TAKE: default
  NEW_TAKE: --take=run-${{ github.run_id }} --cassettes=new-cassettes -n 8 --max-cost=25
  GATE: --baseline=baseline.json --report=reports/run.json

defaults:
  run:
    shell: bash

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt
      - name: Restore an earlier attempt, so that a re-run buys only what is missing
        uses: actions/cache/restore@v5
        with:
          path: new-cassettes
          key: plotchain-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: plotchain-${{ github.run_id }}-
      - name: Gate the candidate
        timeout-minutes: 120
        env:
          # A pull request from a fork gets no secret, so it fails here if it needs new replies.
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: |
          # shellcheck disable=SC2086
          if [[ $GITHUB_EVENT_NAME != pull_request ]]; then
            plotchain run $CANDIDATE $NEW_TAKE $GATE
          elif [[ $(plotchain record $CANDIDATE --take="$ACCEPTED_TAKE" --dry-run) == "dry run: 0 calls"* ]]; then
            # The model, the prompts and the code are those of the accepted take, so its replies are the answer.
            plotchain run $CANDIDATE --take="$ACCEPTED_TAKE" --replay $GATE
          else
            plotchain run $CANDIDATE $NEW_TAKE $GATE --early-stop=5
          fi
      - uses: actions/cache/save@v5
        if: always() && hashFiles('new-cassettes/**') != ''
        with:
          path: new-cassettes
          key: plotchain-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Keep the paid replies, whatever the verdict
        uses: actions/upload-artifact@v6
        if: always()
        with:
          name: plotchain-${{ github.run_attempt }}
          path: |
            new-cassettes/
            reports/
      - name: Show the summary
        if: always() && hashFiles('reports/run.md') != ''
        run: cat reports/run.md >> "$GITHUB_STEP_SUMMARY"

  history:
    needs: gate
    if: always() && github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: write
      actions: write
    steps:
      - uses: actions/checkout@v5
      - name: Keep the schedule on, which GitHub turns off after 60 quiet days
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh workflow enable "$GITHUB_WORKFLOW"
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt
      - uses: actions/download-artifact@v7
        with:
          name: plotchain-${{ github.run_attempt }}
      - name: Add the report to the branch plotchain-history
        run: |
          python -c 'import json; assert json.load(open("reports/run.json"))["complete"], "the run is not complete"'
          git worktree add --quiet --detach history
          cd history
          if git fetch --quiet origin plotchain-history; then
            git switch --quiet --detach FETCH_HEAD
          else
            git switch --quiet --orphan plotchain-history
          fi
          cp ../reports/run.json "$GITHUB_RUN_ID.json"
          git add .
          git -c user.name=plotchain -c user.email= commit --quiet --message="Add run $GITHUB_RUN_ID"
          git push --quiet origin HEAD:refs/heads/plotchain-history
      - name: Show the trend
        run: |
          plotchain trend history/*.json --out=trend
          cat trend/trend.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        with:
          name: trend-${{ github.run_attempt }}
          path: trend/
