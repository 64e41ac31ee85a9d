PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip
# Files are handed out in the order that tests/conftest.py gives them, the slowest first.
PYTEST := $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder
PACKAGE_LISTS := requirements.txt constraints.txt pyproject.toml

# $(call check_python,PYTHON,REMEDY)
check_python = $(1) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
	found=$$($(1) --version 2>&1) || found=missing; \
	echo "Hexsite needs Python 3.11 or later, and $(1) is $$found. $(2)" >&2; exit 1; }
NAME_A_PYTHON := Name another, as in: make run PYTHON=python3.13

# requirements.txt allows wheels only. A tested version may have none for this system or Python.
install = $(call check_python,$(BIN)/python,Delete the folder .venv and try again.); \
	$(PIP) install --requirement requirements.txt --constraint constraints.txt --editable $(1) || { \
	echo "The tested versions can't be installed here. Trying the newest that fit." >&2; \
	$(PIP) install --requirement requirements.txt --editable $(1); } || { \
	echo "The install failed. docs/install.md lists the systems and Pythons that fit." >&2; exit 1; }

.PHONY: run test test-all lint wheels benchmark docs constraints

run: .venv/installed
	@exec $(BIN)/hex start $(ARGS)

test: .venv/installed-dev
	$(PYTEST) --ignore tests/desktops $(ARGS)

# Also on GNOME, KDE and Wine, which need what .ci/packages lists.
test-all: .venv/installed-dev
	$(PYTEST) $(ARGS)

benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

docs: .venv/installed-dev
	$(BIN)/python docs/generate.py

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports

wheels: .venv/installed-dev
	.ci/wheels

# Records what .venv holds. certifi is left out, so that its list of authorities stays fresh.
constraints: test
	echo '# The versions that the tests have passed on. `make constraints` writes this file.' > constraints.txt
	$(PIP) list --format freeze --exclude hexsite --exclude pip --exclude setuptools --exclude certifi >> constraints.txt

# Where Debian's python3-venv is missing, a .venv without pip would be left behind.
$(BIN)/python:
	@$(call check_python,$(PYTHON),$(NAME_A_PYTHON))
	$(PYTHON) -m venv .venv || { rm -f $@; exit 1; }

.venv/installed: $(PACKAGE_LISTS) | $(BIN)/python
	@$(call install,.)
	@touch $@

.venv/installed-dev: $(PACKAGE_LISTS) | $(BIN)/python
	@$(call install,'.[dev]')
	@touch $@ .venv/installed
