# Each target sets up .venv for itself, so a fresh clone needs only Python 3.11 or later.
PYTHON ?= python3
GAME ?= gems
BIN := .venv/bin
IS_NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'

.PHONY: run test test-all lint bench docs pictures

run: .venv/for-run
	$(BIN)/pocketsim run "$(GAME)" --or-headless

test: .venv/for-test
	$(BIN)/pytest -n auto -m "not slow"

test-all: .venv/for-test
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/for-lint node_modules/.bin/eslint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/eslint .

bench: .venv/for-bench
	$(BIN)/python -m benchmarks

docs: .venv/for-docs
	$(BIN)/python -m docs.make_site

# The tools' pages need Chromium, and the animation needs a display or Xvfb.
pictures: .venv/for-test
	$(BIN)/python -m docs.make_pictures
	$(BIN)/python -m tools.gallery
	$(BIN)/python -m docs.make_animation

node_modules/.bin/eslint: package.json
	npm install --no-package-lock --no-audit --no-fund --silent
	@touch $@

# Apple's own Python is too old, and a .venv that it made must not be reused.
.venv/made:
	@$(PYTHON) $(IS_NEW_ENOUGH) || { echo "pocketsim needs Python 3.11 or later, and $(PYTHON) is $$($(PYTHON) -V). Name another: make $(MAKECMDGOALS) PYTHON=python3.13" >&2; exit 2; }
	$(BIN)/python $(IS_NEW_ENOUGH) 2>/dev/null || $(PYTHON) -m venv --clear .venv
	@touch $@

.venv/for-run: setup.cfg | .venv/made
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/for-%: setup.cfg | .venv/made
	$(BIN)/pip install --quiet --editable ".[$*]"
	@touch $@
