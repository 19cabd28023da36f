PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install -qq
# Many tests mostly wait, so three at a time keep two cores busy.
PYTEST := $(BIN)/python -m pytest -n 3 --dist worksteal
# Lints and formats the report's scripts, as biome.json says.
BIOME := npx --yes @biomejs/biome@2.6.11

.PHONY: run contest quick test test-all oldest-numba lint leaderboard baseline

run: $(VENV)/.run
	$(BIN)/arena run

contest: $(VENV)/.server
	$(BIN)/arena serve examples/contest/contest.toml

quick: $(VENV)/.test
	$(BIN)/python -m compileall -q arena strategies
	$(PYTEST) -m "not slow and not system and not thorough"

# Every bot's process imports Arena, so compile it once, even where Python is told not to.
test: $(VENV)/.test
	$(BIN)/python -m compileall -q arena strategies
	$(PYTEST) -m "not thorough"

test-all: $(VENV)/.test
	$(BIN)/python -m compileall -q arena strategies
	$(PYTEST)
	$(BIN)/arena check --baseline results/baseline.json

# The kernels' tests, on the oldest numba that pyproject.toml allows. It is installed apart.
oldest-numba: $(VENV)/.test
	$(BIN)/python -m pip install -qq --upgrade --target build/oldest-numba 'numba==0.62.*'
	PYTHONPATH=$(CURDIR)/build/oldest-numba $(BIN)/python -m pytest \
		tests/kernels tests/toolkit tests/solver/test_hard_mode.py -k 'not weights'

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIOME) check --error-on-warnings

leaderboard: $(VENV)/.run
	folder=$$(mktemp -d) && $(BIN)/arena run --out $$folder \
		&& $(BIN)/arena report $$folder --format md --out results/leaderboard.md && rm -r $$folder

baseline: $(VENV)/.run
	$(BIN)/arena check --baseline results/baseline.json --update

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

$(VENV)/.server: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable '.[server]'
	touch $@ $(VENV)/.run

$(VENV)/.test: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable '.[test]'
	touch $@ $(VENV)/.run

$(VENV)/.lint: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable '.[test,lint]'
	touch $@ $(VENV)/.test $(VENV)/.run
