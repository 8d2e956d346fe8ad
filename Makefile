BIN := $(CURDIR)/.venv/bin
READY := .venv/.ready

# real, practice or auto; and book, quick or paper
DATA ?= auto
PROFILE ?= book

ifneq ($(wildcard ../shared/data),)
export OUTBREAK_SIGNALS_MIRROR ?= $(abspath ../shared/data)
endif
export PATH := $(BIN):$(PATH)

.PHONY: book test lint lab bench replicate env

book: $(READY)
	"$(BIN)/outbreak-signals" build --data $(DATA) --profile $(PROFILE)

test: $(READY)
	"$(BIN)/pytest"

lint: $(READY)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-cache

lab: $(READY)
	"$(BIN)/jupyter" lab chapters

# statsforecast asks for an older pandas than the book's, and runs without it.
bench: book
	"$(BIN)/python" -m pip install --quiet --no-deps --requirement benchmarks/peers.txt
	"$(BIN)/python" -m benchmarks

replicate: $(READY)
	"$(BIN)/python" -m benchmarks.replicate $(CHAPTERS)

env: $(READY)

# The marker is written last, so an interrupted set-up starts again.
$(READY): .python-version environment.yml pyproject.toml
	scripts/create_environment.sh
	touch $@
