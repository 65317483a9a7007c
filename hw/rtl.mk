# The RTL. Packages come first, each after those that it imports.

RTL_PACKAGES := hw/datapath/cc_datapath_pkg.sv hw/datapath/cc_multiplier_pkg.sv \
	hw/datapath/cc_prime_pkg.sv hw/control/cc_control_pkg.sv
RTL_FILES := $(sort $(wildcard hw/datapath/*.sv hw/control/*.sv hw/cluster/*.sv))
RTL_SOURCES := $(RTL_PACKAGES) $(filter-out $(RTL_PACKAGES),$(RTL_FILES))

# $(call rtl_files,CONFIG)
rtl_files = $(GEN)/cc_abi_pkg.sv $(GEN)/cc_isa_pkg.sv $(GEN)/$(1)/cc_config_pkg.sv $(RTL_SOURCES)

config_names = $(basename $(notdir $(wildcard $(1)/*.toml)))
CARD_CONFIGS := $(call config_names,hw/configs)
SIM_CONFIGS := $(CARD_CONFIGS) $(call config_names,host-tests/configs)

RTL_LINTS := $(SIM_CONFIGS:%=lint-rtl-%)
LINTS += $(RTL_LINTS)

.PHONY: $(RTL_LINTS)
$(RTL_LINTS): lint-rtl-%: $(call rtl_files,%) $(ENGINE_CHECKS)
	@$(VERILATOR_LINT) --assert --top-module cc_cluster $^

# A register's initial value is its state when the FPGA starts. Older Verilators lack that warning.
VERILATOR_LINT := verilator --lint-only -Wall \
	$(shell verilator -Wno-PROCASSINIT --version >/dev/null 2>&1 && echo -Wno-PROCASSINIT)

# conda-forge's Verilator is years newer than Debian's, and warns of more.
NEWEST_VERILATOR := $(BUILD)/verilator

$(NEWEST_VERILATOR)/bin/verilator:
	$(call conda_install,$(NEWEST_VERILATOR),verilator==5.052)

.PHONY: lint-newest-verilator
LONG_TEST_PRODUCTS += lint-newest-verilator
lint-newest-verilator: $(NEWEST_VERILATOR)/bin/verilator
	+PATH=$(abspath $(<D)):$$PATH $(MAKE) $(filter-out lint-python lint-kernel,$(LINTS))

.PHONY: lint-export
LINTS += lint-export
lint-export: $(call rtl_files,paper) hw/export/cc_axis.sv hw/export/cc_axis_bench.sv
	@$(VERILATOR_LINT) --timing --top-module cc_axis_bench $^
