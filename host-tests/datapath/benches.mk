# The model that the cocotb benches drive, and the bench of the prime units.

BENCH_RTL := $(call rtl_files,binary) host-tests/datapath/cc_unit_bench.sv
PRIME_BENCH_RTL := $(call rtl_files,prime) host-tests/datapath/prime_bench.sv
COCOTB_CONFIG := $(VENV)/bin/cocotb-config

TEST_PRODUCTS += $(BUILD)/benches/Vtop
LINTS += lint-benches
.PHONY: lint-benches

$(BUILD)/benches/Vtop: host-tests/datapath/ports.vlt $(BENCH_RTL) hw/formal/engine/cc_unit_checks.sv | $(PYTHON_TOOLS)
	@rm -rf $(@D) && mkdir -p $(@D)
	libs=$$($(COCOTB_CONFIG) --lib-dir) && \
	verilator --cc --exe --vpi --assert --prefix Vtop --top-module cc_unit_bench --Mdir $(@D) \
		--output-split 0 -LDFLAGS "-Wl,-rpath,$$libs -L$$libs -lcocotbvpi_verilator" $^ \
		$$($(COCOTB_CONFIG) --share)/lib/verilator/verilator.cpp
	+$(MAKE) --silent -C $(@D) -f Vtop.mk OPT_FAST=-O0 OPT_GLOBAL=-O0

lint-benches: $(BENCH_RTL) $(PRIME_BENCH_RTL)
	@$(VERILATOR_LINT) -Wno-UNUSEDPARAM --top-module cc_unit_bench $(BENCH_RTL)
	@$(VERILATOR_LINT) --timing -Wno-UNUSEDPARAM -Wno-UNUSEDSIGNAL --top-module prime_bench $(PRIME_BENCH_RTL)

TEST_PRODUCTS += $(BUILD)/prime-bench/Vprime_bench
$(BUILD)/prime-bench/Vprime_bench: $(PRIME_BENCH_RTL)
	@rm -rf $(@D) && mkdir -p $(@D)
	+verilator --binary --assert --top-module prime_bench --Mdir $(@D) --output-split 0 \
		-MAKEFLAGS '--silent OPT_FAST=-O0 OPT_GLOBAL=-O0' $^
