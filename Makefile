PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test lint coverage stress bench accuracy test-clients test-upgrade test-windows generated

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev,semantic]'
	touch $@

demo: $(READY)
	$(BIN)/palace demo

test: $(READY)
	$(BIN)/pytest -n auto -q $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

coverage: $(READY)
	$(BIN)/pytest -n auto -q --cov --cov-fail-under=90 $(ARGS)

stress: $(READY)
	STRESS=full $(BIN)/pytest -q tests/whole/test_stress.py tests/whole/test_fuzz.py tests/checks/test_shell_against_bash.py $(ARGS)

bench: $(READY)
	$(BIN)/python benchmarks/run.py $(ARGS)

accuracy: $(READY)
	$(BIN)/python benchmarks/accuracy.py $(ARGS)

# Without CI, lefthook installs its hooks and a sample config in this repository.
.clients/node_modules:
	CI=true npm install --prefix .clients --no-package-lock --no-save \
		@anthropic-ai/claude-code @openai/codex @google/gemini-cli @github/copilot \
		opencode-ai@1 @modelcontextprotocol/inspector husky lefthook
	node .clients/node_modules/@anthropic-ai/claude-code/install.cjs
	node .clients/node_modules/opencode-ai/postinstall.mjs

# For the plugin's test, in which uv has no network.
.clients/wheels: $(READY)
	$(BIN)/pip wheel --quiet --wheel-dir $@ . hatchling
	rm $@/palace_mcp-*.whl

# Linux only: the clients run in a network namespace that has nothing but loopback.
test-clients: $(READY) .clients/node_modules .clients/wheels
	unshare --net $$([ "$$(id -u)" = 0 ] || echo --map-root-user) \
		sh -c 'ip link set lo up && $(BIN)/pytest -q -m clients $(ARGS)'

test-upgrade: $(READY)
	UPGRADE=1 $(BIN)/pytest -n auto -q tests/whole/test_upgrade.py $(ARGS)

test-windows: $(READY)
	tests/windows/wine.sh -m pytest -n auto -q -p no:cacheprovider @tests/windows/tests.txt $(ARGS)

generated: $(READY)
	$(BIN)/python tools/generate.py
