PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-clients test-packaging lint stress benchmark

demo: .venv/installed
	@$(BIN)/python fixtures/demo.py

test: .venv/installed
	$(BIN)/pytest -q -n auto

test-clients: .venv/installed .tools/clients/installed
	$(BIN)/pytest -q -n 2 -m clients

test-packaging: .venv/installed
	$(BIN)/pytest -q -m packaging

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

stress: .venv/installed
	$(BIN)/python -m benchmarks.stress $(ARGS)

benchmark: .venv/installed
	$(BIN)/python -m benchmarks.run $(ARGS)

.venv/installed: pyproject.toml
	@echo "Installing into .venv ..." >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]' >&2
	@touch $@

.tools/clients/installed: tests/real/package.json
	mkdir -p .tools/clients
	cp tests/real/package.json .tools/clients/
	cd .tools/clients && npm install --ignore-scripts --no-audit --no-fund --loglevel=error
	touch $@
