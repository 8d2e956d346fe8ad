name: Book

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
      - name: Set up, and mirror the data for the tests that need them
        run: |
          make env
          .venv/bin/outbreak-signals data --mirror "$RUNNER_TEMP/mirror"
          echo "OUTBREAK_SIGNALS_MIRROR=$RUNNER_TEMP/mirror" >> "$GITHUB_ENV"
      - run: .ci/run
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
