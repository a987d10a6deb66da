# Each target sets up .venv for itself, so a fresh clone needs only Python 3.10 or later.
PYTHON ?= python3
GAME ?= gems
BIN := .venv/bin

.PHONY: run test test-all lint bench

run: .venv/for-run
	$(BIN)/pocketsim run "$(GAME)" --or-headless

test: .venv/for-test
	$(BIN)/pytest -n auto -m "not slow"

test-all: .venv/for-test
	$(BIN)/pytest -n auto

lint: .venv/for-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/for-bench
	$(BIN)/python -m benchmarks

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/for-run: setup.cfg | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/for-%: setup.cfg | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]"
	@touch $@
