PYTHON ?= python3
BIN := .venv/bin
CORE := $(shell find engine -path '*/core/*' -type f ! -name '*.so' ! -name '*.pyc') setup.py

.PHONY: match build setup test test-slow lint sanitize clean

match: build  ## Watch Henka play itself at Bario Shogi and MORE10
	$(BIN)/henka match --variant bario --games 2 --each tc=2+0.02
	$(BIN)/henka match --variant more10 --games 4 --each tc=1+0.02

build: .venv/built  ## Create .venv and compile the core
	@$(BIN)/python -m compileall -q engine protocol adapters

setup: build .venv/dev-tools  ## The same, with the tools for tests and benchmarks

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-slow: setup  ## The deepest perft counts
	$(BIN)/pytest -m slow

# A second copy of the package, built with the sanitizers, comes first on the path. CPython itself leaks by design.
sanitize: setup  ## The engine's tests under AddressSanitizer and UBSan (needs GCC)
	rm -rf build/sanitize
	HENKA_SANITIZE=1 $(BIN)/python setup.py --quiet build --build-base build/sanitize --build-lib build/sanitize/lib
	PYTHONPATH=$(CURDIR)/build/sanitize/lib PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 \
	LD_PRELOAD="$$(gcc -print-file-name=libasan.so) $$(gcc -print-file-name=libstdc++.so)" \
	$(BIN)/pytest --capture=sys tests/engine tests/protocol

lint: setup build/view/henka
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p henka
	$(BIN)/mypy engine.py

clean:
	rm -rf .venv build dist *.egg-info engine/core/*.so

.venv/build-tools:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check "setuptools>=70.1" "Cython>=3.2,<3.3"
	touch $@

.venv/built: .venv/build-tools pyproject.toml $(CORE)
	@echo "Compiling the core..."
	$(BIN)/pip install --quiet --disable-pip-version-check --no-build-isolation --editable .
	touch $@

.venv/dev-tools: .venv/build-tools pyproject.toml
	$(BIN)/python -c 'import tomllib; extras = tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]; print(*extras["dev"], *extras["cluster"], sep="\n")' > .venv/dev-requirements.txt
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement .venv/dev-requirements.txt
	touch $@

# mypy does not read package-dir, so it sees the installed layout through links.
build/view/henka:
	mkdir -p $@
	ln -s ../../../engine ../../../protocol ../../../adapters $@/
