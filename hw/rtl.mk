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
$(RTL_LINTS): lint-rtl-%: $(call rtl_files,%)
	@verilator --lint-only -Wall --assert --top-module cc_cluster $^
