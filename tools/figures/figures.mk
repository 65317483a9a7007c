# The figures of docs/reference/performance.md. Slow targets save what they measure; `make area` is another.

FIGURES_CONFIGS := binary prime dual wide
CYCLES_CONFIGS ?= $(FIGURES_CONFIGS)

.PHONY: cycles openssl-speed aws-lc-speed scaling keep-timing figures

cycles: $(LIBCURVECARD_SO) $(CYCLES_CONFIGS:%=$(CARDS)/%/curvecard-virtual) \
		$(CYCLES_CONFIGS:%=$(IMAGES)/%.img)
cycles: ## Run the benchmark on CYCLES_CONFIGS for docs/reference/performance.md, and save the results
	$(PYTHON) -m tools.figures.cycles $(CYCLES_CONFIGS)

openssl-speed: $(LIBCURVECARD_SO) ## Time OpenSSL again for those results, and keep its best speeds
	$(PYTHON) -m tools.figures.openssl

AWS_LC_TARGET ?= $(BUILD)/aws-lc

aws-lc-speed: openssl-speed ## Time both OpenSSL and AWS-LC again; needs cargo
	cargo build --release --locked --manifest-path tools/figures/aws-lc/Cargo.toml \
		--target-dir $(AWS_LC_TARGET)
	$(PYTHON) -m tools.figures.aws_lc $(AWS_LC_TARGET)/release/aws-lc-speed

scaling: $(LIBCURVECARD_SO) $(CARDS)/binary/curvecard-virtual $(CLUSTER_CARDS) $(IMAGES)/binary.img
scaling: ## Simulate clusters of 1 to 16 engines, and save their speed
	$(PYTHON) -m tools.figures.scaling $(CLUSTER_CONFIGS)

keep-timing: $(TIMING_REPORT) $(TIMING_RTL) $(CARRY_CHAINS) ## Save what `make timing` routed
	$(PYTHON) -m tools.figures.routed $(TIMING_CONFIG) $(TIMING_SEED) $^

figures: $(foreach config,$(FIGURES_CONFIGS),$(call rtl_files,$(config))) \
		$(SERIAL_RTL) $(GEN)/cc_pcie_abi_pkg.sv $(GEN)/cc_monitor_pkg.sv | $(PYTHON_TOOLS)
figures: ## Write the tables and the charts from what has been saved
	$(PYTHON) -m tools.figures.page
