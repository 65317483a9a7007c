# The PCIe card: its headers, the simulation top, and the boards' Vivado projects.

SOC := $(BUILD)/soc
SOC_GENERATE = $(PYTHON) -m hw.soc $(1) --config hw/configs/$(2).toml --microcode $(IMAGES)/$(2).img

$(addprefix $(call staged,$(GEN))/,curvecard_records.h curvecard_pcie.h): \
		$(wildcard tools/generate/*.py $(addprefix driver/abi/curvecard_abi/*.,py toml)) | $(PYTHON_TOOLS)
	$(PYTHON) -m tools.generate $@

# Simulation

# $(call soc_top,CONFIG)
soc_top = hw/soc/generated.vlt $(SOC)/sim/$(1)/cc_soc.v
SOC_SIM_TOP := $(call soc_top,binary)
SOC_SIM_SOURCES := $(call rtl_files,binary) $(SOC_SIM_TOP)
SOC_SIM_FLAGS := --top-module cc_soc --timescale 1ns/1ps --assert

$(CARD_CONFIGS:%=$(SOC)/sim/%/cc_soc.v): $(SOC)/sim/%/cc_soc.v: $(wildcard hw/soc/*.py) \
		$(IMAGES)/%.img $(GEN)/%/cc_config_pkg.sv $(GEN)/cc_abi_pkg.sv $(GEN)/curvecard_pcie.h \
		| $(SOC_TOOLS)
	@mkdir -p $(@D)
	$(call SOC_GENERATE,simulation,$*) $@

# The models that cocotb drives: the simulation top with the cluster, the same with a stand-in that
# never waits, and the XCU1525's top with that stand-in.

SOC_TESTS := host-tests/soc
SOC_STAND_IN := $(GEN)/cc_abi_pkg.sv $(SOC_TESTS)/stand_in.sv
SOC_XCU1525 := $(SOC)/projects/xcu1525

TEST_PRODUCTS += $(SOC)/cluster/Vtop
LONG_TEST_PRODUCTS += $(SOC)/stand-in/Vtop $(SOC)/xcu1525/Vtop

$(SOC)/cluster/Vtop: $(SOC_TESTS)/ports.vlt $(SOC_SIM_SOURCES) $(ENGINE_CHECKS)
$(SOC)/stand-in/Vtop: $(SOC_TESTS)/ports.vlt $(SOC_STAND_IN) $(SOC_SIM_TOP)
$(SOC)/xcu1525/Vtop: $(addprefix $(SOC_TESTS)/,ultrascale.vlt vendor.vlt) \
	hw/soc/generated.vlt $(SOC_STAND_IN) $(SOC_XCU1525)/vendor_cells.sv
$(SOC)/xcu1525/Vtop: SOC_BOARD_SOURCES = $(addprefix $(SOC_XCU1525)/,*.v *_adapt.sv)

$(SOC_XCU1525)/vendor_cells.sv: $(SOC_TESTS)/vendor_cells.py $(wildcard hw/boards/xcu1525/*.* hw/flow/vivado/*.*) \
		$(SOC_SIM_SOURCES)
	@+$(MAKE) project BOARD=xcu1525 CONFIG=binary PROJECT=$(@D)
	$(PYTHON) $< $(@D) > $@

$(SOC)/%/Vtop: | $(SOC_TOOLS)
	@rm -rf $(@D) && mkdir -p $(@D)
	@libs=$$($(VENV)/bin/cocotb-config --lib-dir) && \
	verilator --cc --exe --vpi --prefix Vtop --Mdir $(@D) --output-split 0 $(SOC_SIM_FLAGS) \
		-LDFLAGS "-Wl,-rpath,$$libs -L$$libs -lcocotbvpi_verilator" $^ $(SOC_BOARD_SOURCES) \
		$$($(VENV)/bin/cocotb-config --share)/lib/verilator/verilator.cpp
	+$(MAKE) --silent -C $(@D) -f Vtop.mk VM_PARALLEL_BUILDS=0 OPT_FAST=-O0 OPT_GLOBAL=-O0

.PHONY: bench-shell
bench-shell: $(SOC)/cluster/Vtop $(SOC)/stand-in/Vtop ## Measure the PCIe shell in simulation
	@PYTHONPATH=host-tests $(PYTHON) -m soc.benchmark
