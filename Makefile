PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(CURDIR)/.tools/bin:$(PATH)

KERNEL := pyproject.toml kernel/Cargo.toml kernel/Cargo.lock $(shell find kernel/src -name '*.rs')
CARGO := --manifest-path kernel/Cargo.toml
PYTEST := .venv/bin/pytest --numprocesses auto --dist worksteal

.PHONY: demo test test-slow test-long test-conda test-nist test-vivado test-cells lint bench tools generated

demo: .venv/installed
	.venv/bin/isosim explore --set workload=ecdsa --set device=sg13g2 --limit total_kge=150 --out out/demo
	.venv/bin/isosim export out/demo --point best-area-time --out out/demo-verilog
	@echo "See out/demo/pareto.png, out/demo/report.html and out/demo-verilog/README.md."

# Every Verilator build starts with the same library, which ccache then compiles only once.
test test-slow test-long test-conda test-nist test-cells: export OBJCACHE := ccache

test: .venv/installed-dev tools
	$(PYTEST)

test-slow: .venv/installed-dev tools
	$(PYTEST) -m slow

test-long: .venv/installed-dev tools
	$(PYTEST) -m long

# conda-forge's tools are later than Debian's, with which test-slow runs the same files.
test-conda: .venv/installed-dev tools .tools-conda
	PATH="$(CURDIR)/.tools-conda/bin:$$PATH" $(PYTEST) -m slow tests/rtl/test_every_kind.py \
		tests/rtl/flows/test_folder_names.py
	PATH="$(CURDIR)/.tools-conda/bin:$$PATH" $(PYTEST) -m cells tests/rtl/flows/test_open_libraries.py

# NIST_VECTORS names the folder of PQCkemKAT_374.rsp and its three siblings, and SQISIGN_VECTORS
# that of SQIsign's files; see docs/architecture.md.
test-nist: .venv/installed-dev tools
	$(PYTEST) -m nist

# VIVADO_REPORTS names the folder of two samples of Vivado's reports; see docs/architecture.md.
test-vivado: .venv/installed-dev
	$(PYTEST) -m vivado

# CELL_LIBRARIES names the folder of four open cell libraries; see docs/architecture.md.
test-cells: .venv/installed-dev tools
	$(PYTEST) -m cells

lint: .venv/installed-dev
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports
	cargo fmt $(CARGO) --check
	cargo clippy $(CARGO) --all-targets -- --deny warnings

bench: .venv/installed-dev tools
	.venv/bin/python -m benchmarks

generated: .venv/installed
	.venv/bin/isosim schema > docs/config.schema.json
	.venv/bin/isosim schema --markdown > docs/keys.md

tools:
	@bash scripts/get-tools.sh

.tools-conda:
	micromamba create --yes --quiet --prefix "$(CURDIR)/$@" --channel conda-forge \
		verilator yosys iverilog

.venv/bin/pip:
	$(PYTHON) -m venv .venv

.venv/installed: $(KERNEL) | .venv/bin/pip
	.venv/bin/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: $(KERNEL) | .venv/bin/pip
	.venv/bin/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed
