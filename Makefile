# `make chat`, `make serve` and `make test` set up all that they need. `sam build` calls the last rule.
PYTHON ?= python3
BIN := .venv/bin
DECLARED := pyproject.toml requirements.txt requirements-local.txt constraints.txt
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable

.PHONY: chat serve test lint train build-SkillFunction

chat serve: .venv/product
	@$(BIN)/shelftalk $@

test: .venv/dev
	$(BIN)/pytest

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# make train DATA=DIR [MODELS="judge ranker"]
train: .venv/train
	$(BIN)/python -m training.run "$(DATA)" --models $(MODELS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/product: $(DECLARED) | $(BIN)/pip
	$(INSTALL) .
	touch $@

.venv/dev: $(DECLARED) | $(BIN)/pip
	$(INSTALL) '.[dev]'
	touch $@ .venv/product

.venv/train: $(DECLARED) | $(BIN)/pip
	$(INSTALL) '.[train]'
	touch $@ .venv/product

build-SkillFunction:
	$(PYTHON) lambda/bundle.py "$(ARTIFACTS_DIR)"
