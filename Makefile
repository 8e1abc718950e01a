PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
BENCHMARKS ?= commands methods report_size

.PHONY: install test lint reproduce accuracy bench constraints

install: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

test: $(READY)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

lint: $(READY)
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
		score --method bridge neighborhood latent content; \
		for side in none right both; do \
			score --ranker build/rankers/without-$$name.npz --withhold $$side; \
		done; \
	done
	$(BIN)/python -m benchmarks.matching "$$DATA/two-shops"

# CATALOGUES are real ones, on which `link` is also timed with its encoder.
bench: $(READY)
	for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || exit; done
	$(BIN)/python -m benchmarks.link_speed $(CATALOGUES)

# Pins what is installed, once the tests have passed on it.
constraints: test
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt
