# The PCIe card: its headers, the simulation top, and the boards' Vivado projects.

$(addprefix $(GEN)/,curvecard_records.h curvecard_pcie.h): $(wildcard tools/generate/*.py) \
		$(wildcard $(addprefix driver/abi/curvecard_abi/*.,py toml)) | $(PYTHON_TOOLS)
	$(PYTHON) -m tools.generate $@

SOC := $(BUILD)/soc
SOC_GENERATOR := $(wildcard hw/soc/*.py hw/soc/boards/*.py) $(MICROCODE)

SOC_SIM_SOURCES := hw/soc/generated.vlt $(call rtl_files,binary) $(SOC)/sim/cc_soc.v
SOC_SIM_FLAGS := --top-module cc_soc --timescale 1ns/1ps --assert

$(SOC)/sim/cc_soc.v: hw/configs/binary.toml $(SOC_GENERATOR) | $(SOC_TOOLS)
	@mkdir -p $(@D)
	$(PYTHON) -m hw.soc $@ $< $(MICROCODE)

# The models that cocotb drives.

TEST_PRODUCTS += $(SOC)/cluster/Vtop

$(SOC)/cluster/Vtop: $(SOC_SIM_SOURCES)
$(SOC)/%/Vtop: host-tests/soc/ports.vlt | $(SOC_TOOLS)
	@rm -rf $(@D) && mkdir -p $(@D)
	libs=$$($(VENV)/bin/cocotb-config --lib-dir) && \
	verilator --cc --exe --vpi --prefix Vtop --Mdir $(@D) --output-split 0 $(SOC_SIM_FLAGS) \
		-LDFLAGS "-Wl,-rpath,$$libs -L$$libs -lcocotbvpi_verilator" $^ \
		$$($(VENV)/bin/cocotb-config --share)/lib/verilator/verilator.cpp
	+$(MAKE) --silent -C $(@D) -f Vtop.mk OPT_FAST=-Og OPT_GLOBAL=-O0
