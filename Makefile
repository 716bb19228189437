PYTHON ?= $(if $(filter Windows_NT,$(OS)),python,python3)
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
RUNTIME := assets/runtime/images.json
RUN_BY_PYGBAG := main.py $(wildcard $(addprefix gameplay/*/,game.py puzzle.py unpacking.py skins))

LOGIC_TESTS := $(addprefix tests/,arrow_pick ball_sort levels rules session variant)
# Those among them that draw, run a second interpreter, or generate whole level sets.
SLOW_TESTS := skins contrast buses station overlays nuts key_art parity level_sets
NPM_DEV_PACKAGES := node_modules/@biomejs/biome/package.json
BIOME := npx --no-install biome

.PHONY: play test test-fast coverage lint format bench constraints

play: $(RUNTIME)
	$(BIN)/playable

test: $(RUNTIME)
	$(BIN)/pytest -n auto

test-fast: .venv/ready
	$(BIN)/pytest -n auto -m "not integration" $(LOGIC_TESTS) $(SLOW_TESTS:%=--ignore-glob="*/test_%.py")

coverage: $(RUNTIME)
	$(BIN)/pytest -n auto --cov --cov-report=term:skip-covered $(ARGS)

format: $(NPM_DEV_PACKAGES)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(BIOME) check --write

lint: $(NPM_DEV_PACKAGES)
	$(BIOME) ci --error-on-warnings
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --python-version 3.12 $(RUN_BY_PYGBAG)
	$(BIN)/lint-imports

bench: $(RUNTIME) $(NPM_DEV_PACKAGES)
	$(BIN)/python -m benchmarks $(ARGS)

# Rewrites constraints.txt with the latest release of every Python dependency.
constraints:
	$(PYTHON) -m venv --clear .cache/latest
	$(BIN:.venv%=.cache/latest%)/python -m pip install --quiet --editable ".[dev]"
	$(BIN:.venv%=.cache/latest%)/python -m pip freeze --exclude-editable > constraints.txt

# A .venv keeps the Python that made it, so it is emptied when the project moves to another.
IS_NEW_PYTHON = $(and $(wildcard $@),$(filter .python-version,$?))
# The installation compiles the search, and fetches a compiler for it if the machine has none.
.venv/ready: pyproject.toml constraints.txt .python-version gameplay/ball_sort/studio/astar.py
	@$(PYTHON) -c "import sys; sys.exit(0 if sys.version_info >= (3, 15) else 'Python 3.15 or later is needed. Name one, as in: make play PYTHON=python3.15')"
	$(PYTHON) -m venv $(if $(IS_NEW_PYTHON),--clear) .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --build-constraint constraints.txt --editable ".[dev]"
	$(BIN)/python -c "open('$@', 'w')"

# Biome, and the peers that the benchmarks measure.
$(NPM_DEV_PACKAGES): package-lock.json | .venv/ready
	npm ci --ignore-scripts --no-audit --no-fund

$(RUNTIME): .venv/ready package-lock.json hatch_build.py $(wildcard $(addsuffix /*.js*,gameplay/* gameplay/*/* gameplay/*/*/*))
	$(BIN)/python hatch_build.py
