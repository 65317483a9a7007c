# `make help` lists the targets. Each part's rules are in a fragment beside its source.

BUILD := build
VENV := .venv
PYTHON := $(VENV)/bin/python
GEN := $(BUILD)/gen

# A generator writes $(call staged,FILE), which replaces FILE only if it differs. So an edit that
# leaves the output as it was rebuilds nothing.
STAGING := $(BUILD)/staging
staged = $(patsubst $(BUILD)/%,$(STAGING)/%,$(1))

WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wundef -Wvla -Werror
HARDENING := -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -fstack-protector-strong -fstack-clash-protection
CFLAGS ?= -O2 -g
override CFLAGS += -std=c11 $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes $(HARDENING) -I$(GEN)
override LDFLAGS += -Wl,-z,relro,-z,now

# Fragments append to these.
PRODUCTS :=
TEST_PRODUCTS :=
LONG_TEST_PRODUCTS :=
LINTS := lint-python lint-c lint-docs lint-layers

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all demo check test test-long test-products long-test-products lint docs clean help $(LINTS)

include tools/setup/setup.mk
include hw/formal/checks.mk hw/rtl.mk hw/microcode/microcode.mk hw/sim/sim.mk host-tests/datapath/benches.mk
include hw/flow/layout/layout.mk hw/flow/timing/timing.mk hw/sim/clusters.mk
include hw/flow/synthesis/synthesis.mk hw/flow/gates/gates.mk
include driver/lib/lib.mk provider/provider.mk tools/figures/figures.mk
include hw/soc/soc.mk hw/pcie/pcie.mk hw/sim/pcie/link.mk driver/kernel/kernel.mk hw/sim/qemu/qemu.mk
include hw/serial/serial.mk hw/pcie/monitor/monitor.mk hw/boards/boards.mk hw/flow/image/image.mk
include hw/formal/formal.mk host-tests/fuzz/fuzz.mk tools/activity/activity.mk
include packaging/packaging.mk tools/servers/servers.mk

# A new make, so that the fragments see the packages that set-up has just installed.
MAKE_AFTER_SETUP = $(MAKE) $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))
JOBS ?= $(shell nproc)

# Work stealing keeps neighbouring tests in one process, where they share their cards and guest.
PYTEST = $(PYTHON) -m pytest --numprocesses $(JOBS) --dist worksteal

all: $(PRODUCTS) ## Build the microcode, the simulators, the library and the provider

demo: setup ## Set up, build, and make nginx handshakes on a virtual card
	@+$(MAKE_AFTER_SETUP) all
	$(PYTHON) -m tools.demo

check: setup-test ## Set up, build, lint, and run a few tests from each file
	@+$(MAKE_AFTER_SETUP) lint $(filter-out test-packages,all $(TEST_PRODUCTS))
	$(PYTEST) --sample=2

test: setup-test ## Set up, build, lint, and run the tests
	@+$(MAKE_AFTER_SETUP) lint test-products
	$(PYTEST)

test-long: setup-test-long ## Run the exhaustive and soak tests
	@+$(MAKE_AFTER_SETUP) long-test-products
	$(PYTEST) -m long

test-products: all $(TEST_PRODUCTS)

long-test-products: test-products $(LONG_TEST_PRODUCTS)

lint: $(LINTS) ## Check style, types and the generated pages

GENERATED_PAGES := records.md registers.md isa.md routines.md

docs: $(GENERATED_PAGES:%=$(GEN)/%) ## Write the generated pages under docs/
	cp $^ docs/reference/

clean: ## Remove what was built, but keep .venv
	rm -rf $(BUILD)

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { name[++n] = $$1; text[n] = $$2; \
			if (length($$1) > width) width = length($$1) } \
		END { for (i = 1; i <= n; i++) printf "%-" width "s  %s\n", name[i], text[i] }' $(MAKEFILE_LIST)

# Generated sources

$(BUILD)/%: $(STAGING)/%
	@cmp -s $< $@ || install -D -m 644 $< $@

GENERATOR := $(filter-out %/manifest.py %/routines_page.py, \
	$(wildcard tools/generate/*.py driver/abi/curvecard_abi/*.py)) \
	$(wildcard driver/abi/curvecard_abi/*.toml)

$(addprefix $(call staged,$(GEN))/,curvecard_abi.h curvecard_operations.h \
		curvecard_counters.h cc_abi_pkg.sv cc_isa_pkg.sv $(filter-out routines.md,$(GENERATED_PAGES))): \
		$(GENERATOR) | $(PYTHON_TOOLS)
	$(PYTHON) -m tools.generate $@

$(call staged,$(GEN)/routines.md): $(call staged,$(IMAGES)/dual.img) tools/generate/routines_page.py
	$(PYTHON) -m tools.generate.routines_page $@

.PRECIOUS: $(call staged,$(GEN)/%/cc_config_pkg.sv)

$(call staged,$(GEN)/%/cc_config_pkg.sv): hw/configs/%.toml $(GENERATOR) | $(PYTHON_TOOLS)
	$(PYTHON) -m tools.generate $@ $<

$(call staged,$(GEN)/%/cc_config_pkg.sv): host-tests/configs/%.toml $(GENERATOR) | $(PYTHON_TOOLS)
	$(PYTHON) -m tools.generate $@ $<

$(call staged,$(GEN)/%/cc_config_pkg.sv): hw/formal/configs/%.toml $(GENERATOR) | $(PYTHON_TOOLS)
	$(PYTHON) -m tools.generate $@ $<

# Linters

C_SOURCES = $(shell find $(filter-out $(BUILD)/,$(wildcard */)) -name '*.[ch]' -o -name '*.[ch]pp')

lint-python: | $(PYTHON_TOOLS)
	$(PYTHON) -m ruff check
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m mypy

lint-layers: $(LIBCURVECARD_OBJECTS) | $(PYTHON_TOOLS)
	@$(PYTHON) -m tools.layers $^

lint-c:
	@clang-format --dry-run --Werror $(C_SOURCES)

lint-docs: $(GENERATED_PAGES:%=$(GEN)/%)
	@for page in $(GENERATED_PAGES); do \
		cmp -s $(GEN)/$$page docs/reference/$$page || \
			{ echo "docs/reference/$$page is out of date: run 'make docs'" >&2; exit 1; }; \
	done
