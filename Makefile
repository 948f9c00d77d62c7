PYTHON ?= python3
BIN := .venv/bin
PACKAGES := compiler formats targets tools

.PHONY: demo test lint bench toolchain clean

demo: $(BIN)/halfword toolchain
	$(BIN)/halfword build examples/cavern --out build/demo --report build/demo/report.html
	$(BIN)/halfword verify build/demo
	$(BIN)/halfword rom build/demo -o build/demo/cavern.gba --start 48,288

test: lint
	@sh .ci/toolchain $(BIN)/python test
	@$(MAKE) -s build/node/package.json
	$(BIN)/pytest -q -n auto

# mypy and import-linter need the namespace as a real folder.
lint: $(BIN)/halfword
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p build/types/halfword
	for package in $(PACKAGES); do ln -sfn ../../../$$package build/types/halfword/$$package; done
	MYPYPATH=build/types $(BIN)/mypy --strict -p halfword
	$(BIN)/lint-imports --no-logo

bench: $(BIN)/halfword toolchain
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[bench]'
	for script in benchmarks/bench_*.py; do PATH="$(CURDIR)/$(BIN):$$PATH" python $$script || exit; done

$(BIN)/halfword: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	touch $@

# three.js and Khronos's validator, which judge the glTF.
build/node/package.json: tests/support/package.json
	mkdir -p $(@D) && cp $< $@
	cd $(@D) && npm install --silent --no-package-lock --no-audit --no-fund --ignore-scripts || { rm -f $(CURDIR)/$@; exit 1; }

toolchain: $(BIN)/halfword
	@sh .ci/toolchain $(BIN)/python

clean:
	rm -rf build .venv *.egg-info
