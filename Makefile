PYTHON ?= python3
VENV ?= .venv
PORT ?= 8000
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint soak

demo: $(VENV)/.demo
	EARBENCH_HOME=.demo $(BIN)/earbench demo --port $(PORT)

test: $(VENV)/.dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(PYTEST_FLAGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Disturbs workers, files and PostgreSQL under a batch. CONTRIBUTING.md says what it needs.
soak: $(VENV)/.dev
	$(BIN)/pytest --capture no tests/soak/*.py

$(VENV)/.demo: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(INSTALL) ".[media,pesq]"
	touch $@

$(VENV)/.dev: $(VENV)/.demo
	$(INSTALL) ".[media,pesq,postgres,dev]"
	touch $@
