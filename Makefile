# `make chat`, `make serve` and `make test` set up all that they need. `sam build` calls the last rule.
PYTHON ?= python3
BIN := .venv/bin
DECLARED := pyproject.toml requirements.txt requirements-local.txt

.PHONY: chat serve test lint build-SkillFunction

chat serve: .venv/product
	@$(BIN)/shelftalk $@

test: .venv/dev
	$(BIN)/pytest

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/product: $(DECLARED) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev: $(DECLARED) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/product

# Installed for other libraries' downloads and tools, or used only to build stores.
UNUSED := bin huggingface_hub hf_xet fsspec yaml google httpx httpcore anyio rich pygments typer \
	onnxruntime/capi/libonnxruntime.so* onnxruntime/transformers onnxruntime/quantization \
	onnxruntime/tools skill/web skill/demo skill/indexing skill/merchant \
	models/reader.onnx models/answer_head.onnx models/unigram.* models/*.md
PSYCOPG = $(shell sed -n 's/^postgres = \["\(.*\)"\]/\1/p' pyproject.toml)
RUNTIME_PYTHON ?= python3.13

build-SkillFunction:
	$(PYTHON) -m pip install --quiet --no-compile --requirement requirements.txt "$(PSYCOPG)" \
		--target "$(ARTIFACTS_DIR)" --only-binary=:all: --python-version 3.13 --implementation cp \
		--platform manylinux_2_28_x86_64 --platform manylinux2014_x86_64
	cp -R skill lambda models $(wildcard store) "$(ARTIFACTS_DIR)"
	cd "$(ARTIFACTS_DIR)" && rm -rf $(UNUSED) store/inbox.* store/corrections.* \
		&& find . -type d \( -name tests -o -name __pycache__ \) -prune -exec rm -rf {} + \
		&& find botocore/data -mindepth 1 -maxdepth 1 -type d ! -name s3 ! -name dynamodb ! -name secretsmanager -exec rm -rf {} +
	if command -v $(RUNTIME_PYTHON) >/dev/null; \
		then $(RUNTIME_PYTHON) -W ignore -m compileall -q -j0 --invalidation-mode unchecked-hash "$(ARTIFACTS_DIR)"; \
		else echo "No $(RUNTIME_PYTHON) here, so the package has no bytecode and starts more slowly." >&2; fi
