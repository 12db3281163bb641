# Every target does its own set-up. `spec`, `interop`, `bench` and the web examples also need Node,
# and `interop` needs Chromium, PostgreSQL, PgBouncer, MariaDB and actionlint.

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
EXTRAS := async,testing,notebook,flask,django,starlette,fastapi,pydantic

# The tests start hundreds of Python processes, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help demo test test-floors test-newest lint spec generate interop bench fuzz soak live constraints
.PHONY: flask-example django-example fastapi-example

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 16

demo: $(VENV)/.base ## Build an agent and chat with it, on a local server
	@$(BIN)/python examples/demo.py

flask-example: $(VENV)/.dev ## Serve a chat page from Flask, on a local server
	$(BIN)/python examples/web/serve.py flask

django-example: $(VENV)/.dev ## The same from Django
	$(BIN)/python examples/web/serve.py django

fastapi-example: $(VENV)/.dev ## The same from FastAPI
	$(BIN)/python examples/web/serve.py fastapi

test: $(VENV)/.dev ## Run the tests
	$(BIN)/pytest --quiet --numprocesses 4

test-floors: $(VENV)/.dev ## Run them on the oldest dependencies that we allow
	rm -rf build/floors
	$(INSTALL) --no-deps --target build/floors --requirement .ci/floors.txt
	PYTHONPATH=$(CURDIR)/build/floors $(MAKE) test

test-newest: ## Run them on conda-forge's newest Python, with the newest dependencies (needs micromamba)
	rm -rf build/newest
	micromamba create --quiet --yes --prefix $(CURDIR)/build/newest --override-channels --channel conda-forge "python>=3.14" pip
	build/newest/bin/python -m pip install --quiet --prefer-binary --editable ".[$(EXTRAS)]" --group dev
	build/newest/bin/pytest --quiet --numprocesses 4

lint: $(VENV)/.dev ## Run ruff on all code, and mypy --strict and import-linter on the source
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

spec: $(VENV)/.dev openapi/derive/node_modules ## Derive openapi/nexus.json from the official package
	npm --prefix openapi/derive run --silent derive
	$(BIN)/python -m openapi_spec_validator openapi/nexus.json

generate: $(VENV)/.generate ## Write the models, resources and reference from the spec
	$(BIN)/python -m codegen

interop: $(VENV)/.interop interop/node_modules examples/web/page/node_modules ## Test against other SDKs and mypy, on database servers and in a browser
	$(BIN)/pytest --quiet interop

bench: $(VENV)/.dev interop/node_modules ## Measure each workload beside its baseline
	$(BIN)/python -m benchmarks $(ARGS)

fuzz: $(VENV)/.fuzz ## Fuzz the event splitter and the error reader
	$(BIN)/python tools/fuzz.py $(ARGS)

soak: $(VENV)/.base ## Run a burst, a 1 GB upload, and 2,000 chat turns through cuts and rate limits
	$(BIN)/python -m tools.soak

live: $(VENV)/.base ## Check what we assume of the service: locally, or with ARGS=--account on yours
	@$(BIN)/python -m tests.live $(ARGS)

constraints: ## Pin the newest releases of everything that development needs
	rm -rf build/pins
	$(PYTHON) -m venv build/pins
	build/pins/bin/pip install --quiet --upgrade pip
	build/pins/bin/pip install --quiet --editable ".[$(EXTRAS)]" --group dev --group interop --no-binary claude-agent-sdk
	{ echo '# Written by `make constraints`.'; build/pins/bin/pip freeze --exclude-editable; } > constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) "pip>=25.1"

$(VENV)/.base: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --constraint constraints.txt --editable ".[testing]"
	@touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --constraint constraints.txt --editable ".[$(EXTRAS)]" --group dev
	@touch $@

$(VENV)/.interop: $(VENV)/.dev
	$(INSTALL) --constraint constraints.txt --no-binary claude-agent-sdk --group interop
	@touch $@

$(VENV)/.generate $(VENV)/.fuzz: $(VENV)/.%: $(VENV)/.base
	$(INSTALL) --constraint constraints.txt --group $*
	@touch $@

%/node_modules: %/package-lock.json
	npm --prefix $* ci --silent
	@touch $@
