# Each target installs what it needs.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv --quiet --system-certs pip install --compile-bytecode
HERMES := hermes-agent[anthropic,web]==0.19.0

.PHONY: model run test lint smoke faults bench install-check programs test-programs

run: programs .venv/installed
	$(BIN)/inkout sanitize fixtures/samples -o out

test: test-programs .venv/installed .venv-hermes/installed
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# For your own files: make smoke FIXTURES=folder VALUES=file
FIXTURES ?= fixtures/samples
VALUES ?= $(if $(filter fixtures/samples,$(FIXTURES)),fixtures/values.txt)
smoke: programs .venv/installed
	$(BIN)/inkout smoke '$(FIXTURES)' -o build/smoke $(if $(VALUES),--values '$(VALUES)')

faults: test-programs .venv/installed
	$(BIN)/python -m tests.service.faults 200 $(SEED)

install-check: test-programs .venv/installed
	scripts/check-install '$(HERMES)'

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: test-programs .venv/installed .venv-hermes/installed build/spacy
	$(BIN)/python -m benchmarks $(TOPICS)

# Trains the tagger again (docs/model-card.md): make model DATA=folder
model: build/training
	$(INSTALL) --python $</bin/python --requirement training/requirements.txt
	$</bin/python -m training '$(DATA)' $</downloads $</model
	cp $</model/* pipeline/detection/model

build/training: | .venv/installed
	micromamba create --yes --quiet --prefix $(CURDIR)/$@.partial/downloads --channel conda-forge --no-deps \
		spacy-model-en_core_web_lg spacy-model-de_core_news_lg nltk_data
	mv $@.partial $@
	$(PYTHON) -m venv $@

programs:
	@scripts/install-programs

test-programs:
	@scripts/install-programs test

.venv/installed: pyproject.toml constraints.txt | programs
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt uv
	$(INSTALL) --python $(BIN)/python --constraint constraints.txt --editable '.[dev]'
	@# The sandbox shows our code read-only, so its children could not cache bytecode themselves.
	$(BIN)/python -m compileall -q converters pipeline workers inkout
	touch $@

.venv-hermes/installed: | .venv/installed
	$(PYTHON) -m venv .venv-hermes
	$(INSTALL) --python .venv-hermes/bin/python '$(HERMES)'
	touch $@

# The baseline's models. Nothing else needs them, or micromamba.
build/spacy:
	micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge --no-deps \
		spacy-model-en_core_web_lg spacy-model-de_core_news_sm
