PYTHON ?= python3
SRC ?= examples
DB ?= llxr.db
PASTES ?= pastes
PORT ?= 8000

# The examples never take the place of an index that you have named.
REPLACE := $(if $(filter examples,$(SRC)),$(if $(filter llxr.db,$(DB)),--replace),--replace)
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.lock
PYTEST := $(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile

.PHONY: run test test-slow lint lock

run: .venv/installed
	$(BIN)/llxr serve "$(SRC)" --db "$(DB)" $(REPLACE) --port "$(PORT)" --pastes "$(PASTES)"

test: .venv/installed-dev
	$(PYTEST) -m "not slow"

test-slow: .venv/installed-dev
	$(PYTEST) -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs uv.
lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) --editable ".[dev]"
	touch $@ .venv/installed
