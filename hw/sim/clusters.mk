# Virtual cards of `binary` with more engines, named binary-xN, for `make scaling`.
# Verilator would emit and compile each engine anew, so one is made a library that they all call.

CLUSTER_CONFIGS := $(addprefix binary-x,2 4 8 16)
CLUSTER_CARDS := $(CLUSTER_CONFIGS:%=$(CARDS)/%/curvecard-virtual)
ENGINE_SOURCE := hw/cluster/cc_engine.sv
ENGINE_LIBRARY := $(SIM)/engine
ENGINE_WRAPPER := $(ENGINE_LIBRARY)/model/cc_engine.sv

# A library's port cannot be a struct in Verilator 5.006.
$(ENGINE_WRAPPER): $(call rtl_files,binary) hw/sim/clusters.mk
	@rm -rf $(@D) && mkdir -p $(@D)
	sed -E 's/^( *(input|output)) +(code_write_t)/\1 logic [$$bits(\3)-1:0]/' $(ENGINE_SOURCE) \
		> $(ENGINE_LIBRARY)/cc_engine.sv
	$(VERILATOR) $(filter-out --assert,$(VERILATOR_FLAGS)) --top-module cc_engine \
		--lib-create cc_engine --Mdir $(@D) \
		$(filter-out $(ENGINE_SOURCE) %.mk,$^) $(ENGINE_LIBRARY)/cc_engine.sv

$(ENGINE_LIBRARY)/model.o: $(ENGINE_WRAPPER)
	$(COMPILE_MODEL)

$(ENGINE_LIBRARY)/model_setup.o: $(ENGINE_WRAPPER)
	$(COMPILE_MODEL_SETUP)

$(CLUSTER_CONFIGS:%=$(GEN)/%/cc_config_pkg.sv): $(GEN)/binary-x%/cc_config_pkg.sv: \
		hw/configs/binary.toml $(GENERATOR) | $(PYTHON_TOOLS)
	@mkdir -p $(@D)
	sed 's/^engines = .*/engines = $*/' $< > $(@D)/binary.toml
	$(PYTHON) -m tools.generate $@ $(@D)/binary.toml

$(CLUSTER_CONFIGS:%=$(CARDS)/%/$(MODEL)): $(CARDS)/%/$(MODEL): hw/sim/model.vlt \
		$(filter-out $(ENGINE_SOURCE),$(call rtl_files,%)) $(ENGINE_WRAPPER)
	@rm -rf $(@D) && mkdir -p $(@D)
	$(VERILATOR) $(VERILATOR_FLAGS) -Wno-UNOPTFLAT --top-module cc_cluster --Mdir $(@D) $^

$(CLUSTER_CARDS): $(CARDS)/%/curvecard-virtual: $(MODEL_OBJECTS) \
		$(ENGINE_LIBRARY)/model.o $(ENGINE_LIBRARY)/model_setup.o \
		$(call sim_objects,virtual_main server router client listener lifetime)
	$(LINK_MODEL)
