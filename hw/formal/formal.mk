# The proofs.

HARNESSES := $(wildcard hw/formal/harnesses/*.sv)

FORMAL := $(BUILD)/formal
FORMAL_CONFIGS := $(call config_names,hw/formal/configs)
formal_files = $(call rtl_files,$(1)) $(SERIAL_RTL) $(filter-out $(SERIAL_RTL),$(PCIE_RTL)) \
	$(ENGINE_CHECKS) $(SERIAL_CHECKS) $(PCIE_CHECKS) $(HARNESSES)

$(FORMAL)/sources.txt: $(foreach config,$(FORMAL_CONFIGS) $(CARD_CONFIGS),$(call formal_files,$(config)))
	@mkdir -p $(@D)
	@echo '$(call formal_files,{config})' >$@

TEST_PRODUCTS += $(FORMAL)/sources.txt

LINTS += lint-harnesses
.PHONY: prove proof-products lint-harnesses

lint-harnesses: $(call formal_files,small)
	@for top in link two_copy; do \
		$(VERILATOR_LINT) --assert -Wno-UNUSEDPARAM --top-module cc_$${top}_harness $^ || exit; \
	done

# The largest first, so that both cores are busy to the end.
proof-products: $(patsubst %,$(GATES)/%/netlist.json,wide $(filter-out wide,$(CARD_CONFIGS))) \
	$(FORMAL)/sources.txt

prove: setup-formal ## Prove the assertions, and constant time in the gates of every config
	@+$(MAKE_AFTER_SETUP) --silent proof-products
	$(PYTEST) -m 'proof or not proof' --durations=10 host-tests/formal
