PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile
# These import PyTorch or Dask, so only test-all checks their types.
HEAVY_MODULES := adapters/(train/(factors|fitting|model|policy|preconditioning|volatility)|common/executors)\.py
CORE := $(shell find engine -path '*/core/*' -type f ! -name '*.so' ! -name '*.pyc') setup.py

.PHONY: match build setup test test-all test-slow test-platforms test-platforms-short site dist lint sanitize clean

match: build  ## Watch Henka play itself at Bario Shogi and MORE10
	$(BIN)/henka match --variant bario --games 2 --each tc=2+0.02
	$(BIN)/henka match --variant more10 --games 4 --each tc=1+0.02

build: .venv/built  ## Create .venv and compile the core
	@$(BIN)/python setup.py --version >/dev/null  # which notes the commit
	@$(BIN)/python -m compileall -q engine protocol adapters

setup: build .venv/dev-tools  ## The same, with all that the tests and benchmarks need

test: lint  ## The linters and the light tests
	$(PYTEST) -m 'not heavy and not slow'

test-all: test setup site node_modules/.installed  ## Then those that need PyTorch, a browser, Dask, Node or an outside program
	npm run --silent check
	$(BIN)/mypy -p henka
	$(PYTEST) -m 'heavy and not slow'

test-slow: setup  ## The deepest perft counts
	$(BIN)/pytest -m slow

site: build .venv/dist-tools  ## The board as static files, in dist/site/
	$(BIN)/python -m tools.dist site
	@echo "To look at it, run '$(BIN)/python -m http.server --bind 127.0.0.1 --directory dist/site', and open http://127.0.0.1:8000/"

dist: build .venv/dist-tools  ## Wheels for five systems, the Windows zip, the source archive and the site; ONLY=zip builds one
	$(BIN)/python -m tools.dist $(ONLY)

test-platforms: build .venv/test-tools .venv/dist-tools  ## Those under Wine and QEMU, and Clang with the newest CPython
	$(BIN)/pytest -m platforms tests/platforms

test-platforms-short: build .venv/test-tools .venv/dist-tools  ## The part of that which CI runs
	$(BIN)/pytest -m 'platforms and not slow' tests/platforms

# A second copy of the package, built with the sanitizers, comes first on the path. CPython itself leaks by design.
# AddressSanitizer reserves terabytes of addresses, so nothing starts under the `ulimit -v` of one test.
sanitize: build .venv/test-tools  ## The engine's tests under AddressSanitizer and UBSan (needs GCC)
	rm -rf build/sanitize
	HENKA_SANITIZE=1 $(BIN)/python setup.py --quiet build --build-base build/sanitize --build-lib build/sanitize/lib
	PYTHONPATH=$(CURDIR)/build/sanitize/lib PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 \
	LD_PRELOAD="$$(gcc -print-file-name=libasan.so) $$(gcc -print-file-name=libstdc++.so)" \
	$(BIN)/pytest --capture=sys tests/engine tests/protocol \
	--deselect tests/protocol/test_failures.py::test_more_threads_than_memory_holds_become_fewer

lint: build .venv/test-tools build/view/henka
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PYTHONPATH=build/view $(BIN)/lint-imports --no-cache
	$(BIN)/mypy -p henka --follow-imports silent --exclude '$(HEAVY_MODULES)'
	$(BIN)/mypy engine.py

clean:
	rm -rf .venv node_modules build dist *.egg-info engine/core/*.so

.venv/build-tools:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check "setuptools>=70.1" "Cython>=3.2,<3.3"
	touch $@

.venv/built: .venv/build-tools pyproject.toml $(CORE)
	@echo "Compiling the core..."
	$(BIN)/pip install --quiet --disable-pip-version-check --no-build-isolation --editable .
	touch $@

# Installs extras by their requirements, since naming the project would compile it again.
install_extras = $(BIN)/python -c 'import sys, tomllib; extras = tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]; print(*(each for name in sys.argv[1:] for each in extras[name] if not each.startswith("henka")), sep="\n")' $(1) > $@.txt \
	&& $(BIN)/pip install --quiet --disable-pip-version-check --requirement $@.txt

.venv/test-tools: .venv/build-tools pyproject.toml
	@$(call install_extras,test)
	touch $@

.venv/dist-tools: .venv/build-tools pyproject.toml
	@$(call install_extras,dist)
	touch $@

.venv/dev-tools: .venv/test-tools
	@$(call install_extras,dev cluster prove)
	touch $@

node_modules/.installed: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	touch $@

# mypy and import-linter do not read package-dir, so they see the installed layout through links.
build/view/henka:
	mkdir -p $@
	ln -s ../../../engine ../../../protocol ../../../adapters $@/
