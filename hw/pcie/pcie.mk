# The PCIe endpoint for the ECP5's SERDES.

# What a user of `pcie_status_t` needs.
PCIE_PACKAGES := $(GEN)/cc_pcie_abi_pkg.sv hw/pcie/cc_pcie_pkg.sv
# The endpoint's sources, packages first. They hold no vendor cells, and need cc_ram.sv.
PCIE_LAYERS := $(sort $(wildcard $(addprefix hw/pcie/,physical/*.sv data_link/*.sv transaction/*.sv)))
PCIE_LAYER_PACKAGES := $(addprefix hw/pcie/,physical/cc_pcie_symbol_pkg.sv \
	physical/cc_pcie_8b10b_pkg.sv data_link/cc_pcie_packet_pkg.sv data_link/cc_pcie_crc_pkg.sv \
	transaction/cc_pcie_transaction_pkg.sv)
PCIE_RTL := $(PCIE_PACKAGES) $(PCIE_LAYER_PACKAGES) hw/serial/cc_synchronizer.sv \
	$(filter-out $(PCIE_LAYER_PACKAGES),$(PCIE_LAYERS)) hw/pcie/cc_pcie_endpoint.sv

# What joins it to the ECP5. Yosys itself reads these, as only it knows the vendor cells' parameters.
ECP5_PCIE_RTL := hw/serial/cc_synchronizer.sv \
	$(addprefix hw/pcie/ecp5/cc_pcie_,serdes_control.sv serdes.sv ecp5.sv)

# A manifest's digests are compared with this too.
PRODUCTS += $(GEN)/cc_pcie_abi_pkg.sv

LINTS += lint-endpoint
.PHONY: lint-endpoint
lint-endpoint: $(PCIE_RTL) hw/datapath/cc_ram.sv $(PCIE_CHECKS)
	@$(VERILATOR_LINT) --assert --top-module cc_pcie_endpoint $^
	@$(VERILATOR_LINT) --top-module cc_pcie_serdes_control $(wordlist 1,2,$(ECP5_PCIE_RTL))

$(call staged,$(GEN)/cc_pcie_abi_pkg.sv): hw/pcie/package.py \
		$(wildcard $(addprefix driver/abi/curvecard_abi/*.,py toml)) | $(PYTHON_TOOLS)
	@mkdir -p $(@D)
	$(PYTHON) -m hw.pcie.package > $@

TEST_PRODUCTS += $(BUILD)/pcie/serdes/Vserdes_bench
$(BUILD)/pcie/serdes/Vserdes_bench: $(wordlist 1,2,$(ECP5_PCIE_RTL)) host-tests/pcie/serdes_bench.sv
	@rm -rf $(@D) && mkdir -p $(@D)
	+verilator --binary --assert --timescale 1ns/1ns --top-module serdes_bench --Mdir $(@D) \
		-MAKEFLAGS '--silent OPT_FAST=-O1 OPT_GLOBAL=-O1' $^
