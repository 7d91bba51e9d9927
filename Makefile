# Every target sets up what it needs in .venv. Choose the Python with: make test PYTHON=python3.12
PYTHON ?= python3
BIN = .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: test tables counting notebooks bench

test: .venv/has-test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

tables: .venv/has-test
	$(BIN)/python -m analyzer tables

counting: .venv/has-test
	$(BIN)/python -m analyzer tables --counting

notebooks: .venv/has-dev
	$(BIN)/python .ci/notebooks.py --save

bench: .venv/has-bench
	$(BIN)/python benchmarks/against.py
	$(BIN)/python benchmarks/compiled.py
	$(BIN)/python benchmarks/cliffs.py
	$(BIN)/python benchmarks/long.py
	$(BIN)/python benchmarks/dealers.py
	$(BIN)/python benchmarks/protection.py
	$(BIN)/python benchmarks/audits.py
	$(BIN)/python benchmarks/run.py

.venv/has-%: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
