# The figures of docs/performance.md. Each is measured by its own target and saved in docs/figures.

# Scaling: virtual cards of `binary` with more engines.

SCALING_ENGINES := 2 4 8 16
SCALING_CONFIGS := $(SCALING_ENGINES:%=binary-x%)
SCALING_CARDS := $(SCALING_CONFIGS:%=$(CARDS)/%/curvecard-virtual)

$(GEN)/binary-x%/cc_config_pkg.sv: hw/configs/binary.toml $(GENERATOR) | $(PYTHON_TOOLS)
	@mkdir -p $(@D)
	sed 's/^engines = .*/engines = $*/' $< > $(@D)/binary.toml
	$(PYTHON) -m tools.generate $@ $(@D)/binary.toml

$(foreach config,$(SCALING_CONFIGS),$(eval $(call model_rule,$(CARDS),$(config))))

$(SCALING_CARDS): $(CARDS)/%/curvecard-virtual: $(MODEL_OBJECTS) \
		$(call sim_objects,virtual_main server router client listener lifetime)
	$(LINK_MODEL)
