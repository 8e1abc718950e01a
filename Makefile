PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
BIN := .venv/bin
READY := .venv/.ready
PAGE_TOOLS := node_modules/.ready
BENCHMARKS ?= commands methods report_size

# uv compiles nothing, so without bytecode every process would compile pandas and SciPy again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install test wheels lint reproduce accuracy bench constraints

install: $(READY)

$(READY): pyproject.toml constraints.txt .python-version
	$(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt --editable '.[dev]'
	touch $@

test: $(READY)
	$(BIN)/pytest --numprocesses logical --maxprocesses 4

# Whether every dependency has a wheel for each system. Ask about a newer Python with PYTHON_FOR=3.15.
wheels: $(READY)
	set -e; for system in linux macos windows; do \
		MACOSX_DEPLOYMENT_TARGET=14.0 $(BIN)/uv pip compile --quiet pyproject.toml --only-binary :all: \
			--python-version $(or $(PYTHON_FOR),$(PYTHON_VERSION)) --python-platform $$system > /dev/null; \
		echo "$$system: wheels alone"; \
	done

# The report's linter, and axe-core for its tests. package.json pins both, so there is no lock file.
$(PAGE_TOOLS): package.json
	npm install --silent --no-package-lock --no-audit --no-fund --ignore-scripts
	touch $@

lint: $(READY) $(PAGE_TOOLS)
	node_modules/.bin/biome ci --error-on-warnings --colors=off
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# DATA is a catalogue file or a stored shop. Without it, a made-up shop is served and crawled.
reproduce: $(READY)
ifdef DATA
	$(BIN)/shelfbridge build "$$DATA" --out build/graphs
	$(BIN)/shelfbridge experiment build/graphs --out results
else
	$(BIN)/python -m shelfbridge.demo --shop made-up-shop --db build/demo.db
	$(BIN)/shelfbridge build made-up-shop --db build/demo.db --out build/graphs
	$(BIN)/shelfbridge experiment build/graphs --out results --encoder none \
		--note "This shop is made up: the figures show that the code runs, not how good a method is."
endif

# DATA is the folder of public data sets that docs/benchmarks.md describes.
accuracy: $(READY)
	$(BIN)/python -m benchmarks.rankers "$$DATA" build/rankers
	set -ex; for name in beauty books; do \
		score() { $(BIN)/python -m benchmarks.link_accuracy "$$DATA/graphs/$$name.jsonl.gz" "$$@"; }; \
		score --method smoothed neighborhood latent content --directed; \
		for side in none right both; do \
			score --ranker build/rankers/without-$$name.npz --withhold $$side --directed; \
		done; \
	done
	$(BIN)/python -m benchmarks.matching "$$DATA/two-shops" "$$DATA"/shop-pairs/*

# CATALOGUES are real ones, on which `link` is also timed with its encoder.
bench: $(READY)
	for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || exit; done
	$(BIN)/python -m benchmarks.link_speed $(CATALOGUES)

# Pins what is installed, once the tests have passed on it.
constraints: test
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt
