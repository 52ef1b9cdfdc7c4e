PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint docs

run: .venv/.app
	$(BIN)/shrinklab $(OPTIONS)

# The kernels are compiled first, or each worker and each server would compile them for itself.
# Every worker keeps one server and one browser, and takes over tests when it runs out.
test: .venv/.dev
	$(BIN)/shrinklab compile
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal $(OPTIONS)

lint: .venv/.dev .typing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: .venv/.dev
	$(BIN)/python -m tests.project.link_keys

# mypy and editors find a package by its folder's name.
.typing:
	mkdir $@
	ln -s .. $@/shrinklab

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

.venv/.dev: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e ".[dev]"
	touch $@ .venv/.app
