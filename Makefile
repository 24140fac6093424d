PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/run.stamp
	$(BIN)/pytest --soclab-mode=protected $(ARGS)

test: .venv/dev.stamp
	$(BIN)/pytest -n auto $(ARGS)

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# From a wheel, in an environment with no other plugin but xdist, as a user has it.
bench:
	$(PYTHON) -m venv .venv/bench
	.venv/bench/bin/pip install --quiet . pytest-xdist
	.venv/bench/bin/python benchmarks/run.py $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev.stamp: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/run.stamp
