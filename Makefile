# Each target makes the environment in .venv that it needs. HOST, PORT and ARGS reach the command.

PYTHON ?= $(shell for name in python3 python3.11 python3.12 python3.13 python3.14 python; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
BIN := .venv/bin
SERVE = $(BIN)/monalign serve $(if $(HOST),--host $(HOST)) $(if $(PORT),--port $(PORT)) $(ARGS)

AXE_VERSION = 4.14.1
# WORKERS=0 runs the tests in one process.
WORKERS ?= auto
# Each process that a test starts would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo run test test-system test-postgres lint docs docs-serve benchmarks axe-core

demo: .venv/installed
	$(SERVE) --demo

run: .venv/installed
	$(SERVE)

test: .venv/installed-dev
	$(BIN)/python -m pytest -n $(WORKERS) -m "not system" $(ARGS)

test-system: .venv/installed-dev
	$(BIN)/python -m pytest -n $(WORKERS) -m system $(ARGS)

test-postgres: .venv/installed-dev
	$(BIN)/python -m tests.on_postgres -n $(WORKERS) -m postgres $(ARGS)

# mypy loads the settings, which must not touch a real data folder.
lint: export MONALIGN_DATA_DIR = .venv/lint-data
lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed-docs
	.venv/docs/bin/mkdocs build $(ARGS)

docs-serve: .venv/installed-docs
	.venv/docs/bin/mkdocs serve --open --no-strict --dev-addr 127.0.0.1:$(or $(PORT),8001) $(ARGS)

benchmarks: .venv/installed-dev
	$(if $(DATA),,$(error Name the folder with the corpora: make benchmarks DATA=folder))
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement requirements-benchmarks.txt
	$(BIN)/python -m benchmarks "$(DATA)" $(ARGS)

# For the accessibility tests only; it needs npm.
axe-core: .venv/axe-core/axe-core-$(AXE_VERSION).tgz
	tar -xzf $< -C $(<D) --strip-components 1 package/axe.min.js

.venv/axe-core/axe-core-$(AXE_VERSION).tgz:
	mkdir -p $(@D)
	cd $(@D) && npm pack --silent axe-core@$(AXE_VERSION)

$(BIN)/pip:
	$(if $(PYTHON),,$(error Monalign needs Python 3.11 or later; name yours with PYTHON=/path/to/python))
	$(PYTHON) -m venv .venv
	@# Python 3.11 puts it into every environment, and nothing here needs it.
	@$(BIN)/pip uninstall --quiet --quiet --yes setuptools

.venv/installed: pyproject.toml requirements.txt | $(BIN)/pip
	@echo "Installing Monalign into .venv; the first time takes a minute or two."
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: pyproject.toml $(filter-out %-docs.txt,$(wildcard requirements*.txt)) | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[dev]"
	@touch .venv/installed $@

# An environment of its own keeps MkDocs out of Monalign's.
.venv/installed-docs: requirements-docs.txt | $(BIN)/pip
	$(BIN)/python -m venv .venv/docs
	.venv/docs/bin/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@
