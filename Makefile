PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo test test-team lint reference

setup: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt --editable .
	touch $@

demo: setup
	$(BIN)/lexicurate demo $(ARGS)

test: setup
	$(BIN)/pytest $(ARGS)

# The tests that touch a database, on a PostgreSQL and a Redis that they start themselves.
test-team: setup
	LEXICURATE_TEST_TEAM=1 $(BIN)/pytest $(ARGS)

# mypy loads the settings, which make a home: keep it away from the user's own.
lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	LEXICURATE_HOME=.mypy_cache/home $(BIN)/mypy
	$(BIN)/lint-imports

# The tables of docs/commands.md and docs/api.md.
reference: setup
	LEXICURATE_HOME=.mypy_cache/home $(BIN)/python docs/reference.py
