# System packages, and the Python environment. Depend on a stamp order-only: `target: | $(STAMP)`.

PYTHON_TOOLS := $(VENV)/tools.stamp
TIMING_TOOLS := $(VENV)/timing-tools.stamp

# The distribution's Python comes with the shared libpython that cocotb loads; others may not.
SYSTEM_PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
PIP_INSTALL := $(PYTHON) -m pip install --quiet --disable-pip-version-check --no-deps

.PHONY: setup
setup: ## Install the missing system packages, and make .venv
	@sh tools/setup/packages.sh $(SYSTEM_PYTHON)
	@$(MAKE) --silent $(PYTHON_TOOLS)

$(PYTHON_TOOLS): tools/setup/requirements.txt pyproject.toml
	@echo "Installing the Python tools into $(VENV)"
	$(SYSTEM_PYTHON) -m venv $(VENV)
	$(PIP_INSTALL) --requirement $<
	$(PIP_INSTALL) --no-build-isolation --editable .
	touch $@

$(TIMING_TOOLS): tools/setup/requirements-timing.txt | $(PYTHON_TOOLS)
	$(PIP_INSTALL) --requirement $<
	touch $@
