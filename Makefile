PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo test check lock

setup: .venv/installed
	@$(BIN)/python -m compileall -q extractor settings_profiles
	@$(BIN)/python -m extractor.browser.install

demo: setup
	$(BIN)/scrapy demo

test: setup check
	@scripts/install-test-servers
	$(BIN)/pytest -n 3 --dist worksteal -q -rs

check: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lock: .venv/installed
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--all-extras --group dev pyproject.toml -o requirements.lock

.venv/installed: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.lock -e .
	touch $@
