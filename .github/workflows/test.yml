name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  everything:
    name: Lint, wheel, window and browser tests
    runs-on: ubuntu-latest
    # .ci/run installs Debian's packages. The image has the git that checkout needs to fetch the history.
    container: python:3.12-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the release tests read the first release from the history
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      # The sample data in ../shared is not in the repository, so the tests that need it are allowed to skip.
      - run: bash .ci/run
        env:
          POCKETSIM_NO_SAMPLE_DATA: "1"

  headless:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.x"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: setup.cfg
      - run: python -m pip install --editable ".[test]"
      # With CI set, a skipped test fails. Some tests are for one system only.
      - run: env -u CI python -m pytest -n auto -m "not slow and not window and not browser"
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: results-${{ matrix.os }}-${{ matrix.python }}
          path: pocketsim-results
          if-no-files-found: ignore
