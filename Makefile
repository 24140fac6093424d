PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest
PLUGINS := flaky pytest-forked pytest-random-order pytest-rerunfailures pytest-xdist
# The tests that lean most on a dependency. They are the ones that run on the lowest versions.
AT_THE_EDGE := files formats record stored plugin/test_modes.py plugin/test_session.py \
    telemetry/test_store.py telemetry/test_kql.py telemetry/filters/test_languages.py

.PHONY: run test lint lowest bench

run: .venv/run.stamp
	$(BIN)/pytest --soclab-mode=protected $(ARGS)

test: .venv/dev.stamp
	$(BIN)/pytest -n auto $(ARGS)

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Installs the project with these extras, each direct dependency at its floor in pyproject.toml.
define install-lowest
$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
$(BIN)/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct \
    $(addprefix --extra=,$(1)) --output-file $(LOWEST)/pins.txt pyproject.toml
$(BIN)/uv pip install --quiet --python $(LOWEST) -r $(LOWEST)/pins.txt --editable . $(PLUGINS)
endef

# The agents' extras go second, because they would lift pydantic above its floor.
lowest: | $(BIN)/uv
	$(call install-lowest,hunt kql)
	$(LOWEST)/bin/pytest --quiet --soclab-mode=protected
	$(LOWEST)/bin/soclab hunt --seed 1 --sequences 100 --out .soclab/findings
	$(LOWEST)/bin/pytest --quiet -n auto $(addprefix tests/,$(AT_THE_EDGE))
	$(call install-lowest,anthropic mcp openai)
	$(LOWEST)/bin/pytest --quiet -n auto \
	    $(addprefix tests/agents/,command/test_server.py models/test_anthropic.py models/test_openai.py) \
	    tests/agents/models/test_endpoint.py

# From a wheel, in an environment with no other plugin but xdist, as a user has it.
bench:
	$(PYTHON) -m venv .venv/bench
	.venv/bench/bin/pip install --quiet ".[kql]" pytest-xdist
	.venv/bench/bin/python benchmarks/run.py $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

$(BIN)/uv: | $(BIN)/pip
	$(BIN)/pip install --quiet uv

.venv/run.stamp: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev.stamp: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/run.stamp
