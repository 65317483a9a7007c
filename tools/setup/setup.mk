# System packages, and the Python environment. Depend on a stamp order-only: `target: | $(STAMP)`.

PYTHON_TOOLS := $(VENV)/tools.stamp
SOC_TOOLS := $(VENV)/soc-tools.stamp
TIMING_TOOLS := $(VENV)/timing-tools.stamp
FUSESOC := $(VENV)/fusesoc.stamp
LONG_TEST_PRODUCTS += $(FUSESOC)

# The distribution's Python comes with the shared libpython that cocotb loads; others may not.
SYSTEM_PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
PIP_INSTALL := $(PYTHON) -m pip install --quiet --disable-pip-version-check --no-deps

INSTALL_PACKAGES := sh tools/setup/packages.sh $(SYSTEM_PYTHON) checkout

# $(call conda_install,FOLDER,PACKAGE)
define conda_install
@command -v micromamba >/dev/null || \
	{ echo "Please install micromamba, which fetches $(lastword $(2)) from conda-forge" >&2; exit 1; }
flock $(BUILD) micromamba create --quiet --yes --prefix $(abspath $(1)) \
	--override-channels --channel conda-forge $(2)
endef

.PHONY: setup setup-pcie setup-deb setup-servers setup-formal setup-test setup-test-long
setup: ## Install the missing system packages, and make .venv
	@$(INSTALL_PACKAGES)
	@$(MAKE) --silent $(PYTHON_TOOLS)

setup-pcie: ## The same, with QEMU, LiteX and what builds the kernel module
	@$(INSTALL_PACKAGES) pcie
	@$(MAKE) --silent $(SOC_TOOLS)

setup-deb: setup
	@$(INSTALL_PACKAGES) deb

setup-servers: setup
	@$(INSTALL_PACKAGES) servers

setup-formal: setup
	@$(INSTALL_PACKAGES) formal

setup-test: setup-pcie
	@$(INSTALL_PACKAGES) deb servers tpm formal

setup-test-long: setup-test
	@$(INSTALL_PACKAGES) long_tests

$(PYTHON_TOOLS): tools/setup/requirements.txt pyproject.toml
	@echo "Installing the Python tools into $(VENV)"
	$(SYSTEM_PYTHON) -m venv $(VENV)
	$(PIP_INSTALL) --requirement $<
	$(PIP_INSTALL) --no-build-isolation --editable .
	touch $@

# A YoWASP tool's first run compiles it into a cache, with no lock. Of two such runs at once, the
# later truncates the file that the earlier has mapped, which dies of SIGBUS.
$(TIMING_TOOLS): tools/setup/requirements-timing.txt | $(PYTHON_TOOLS)
	$(PIP_INSTALL) --requirement $<
	for tool in yosys nextpnr-ecp5 ecppack ecpunpack; do \
		$(VENV)/bin/yowasp-$$tool --help >/dev/null 2>&1 || exit; done
	touch $@

$(FUSESOC): tools/setup/requirements-fusesoc.txt | $(PYTHON_TOOLS)
	$(PIP_INSTALL) --requirement $<
	touch $@

$(SOC_TOOLS): tools/setup/requirements-soc.txt | $(PYTHON_TOOLS)
	@echo "Installing LiteX into $(VENV)"
	$(PIP_INSTALL) --requirement $<
	touch $@

# Debian's kernels, unpacked and not installed. Each function takes a series.

LINUX := $(BUILD)/linux
LINUX_SERIES := 6.1 6.12
CHECKPATCH := $(LINUX)/checkpatch/checkpatch.pl

linux_image = $(LINUX)/$(1)/vmlinuz
# Without pahole there is no BTF for modules, and the kernel loads them all the same.
linux_kbuild = -C $(LINUX)/$(1)/headers CONFIG_DEBUG_INFO_BTF_MODULES=

$(foreach series,$(LINUX_SERIES),$(call linux_image,$(series))): $(call linux_image,%): \
		tools/setup/linux.sh
	@bash tools/setup/linux.sh $* $(LINUX)

# Built here, with the sanitizers. It stands where a series would.
DEBUG_LINUX := debug
LONG_TEST_LINUXES := $(LINUX_SERIES) $(DEBUG_LINUX)

$(call linux_image,$(DEBUG_LINUX)): tools/setup/debug-linux.sh tools/setup/debug-linux.config
	+@bash $< $(lastword $(LINUX_SERIES)) $(LINUX)

$(CHECKPATCH):
	@bash tools/setup/checkpatch.sh $(lastword $(LINUX_SERIES)) $(LINUX)
