# The virtual card and the replay program, one of each for every config.

config_names = $(basename $(notdir $(wildcard $(1)/*.toml)))
CARD_CONFIGS := $(call config_names,hw/configs)
TEST_CONFIGS := $(call config_names,host-tests/configs)
SIM_CONFIGS := $(CARD_CONFIGS) $(TEST_CONFIGS)
CARDS := $(BUILD)/card
SIM := $(BUILD)/sim

PRODUCTS += $(CARD_CONFIGS:%=$(CARDS)/%/curvecard-virtual)
TEST_PRODUCTS += $(foreach name,virtual replay,$(SIM_CONFIGS:%=$(CARDS)/%/curvecard-$(name)))

VERILATOR ?= verilator
VERILATOR_INCLUDE = $(shell $(VERILATOR) --getenv VERILATOR_ROOT)/include
VERILATOR_FLAGS := --cc --top-module cc_cluster --assert -O3 --output-split 0 \
	--x-assign unique --x-initial unique

CXXFLAGS ?= -O2
SIM_CXXFLAGS := -std=c++20 $(WARNINGS) $(HARDENING) -I$(GEN) $(CXXFLAGS)
VERILATOR_HEADERS = -isystem $(VERILATOR_INCLUDE) -isystem $(VERILATOR_INCLUDE)/vltstd
MODEL_CXXFLAGS = -std=c++17 -w $(VERILATOR_HEADERS)
MODEL_OPTIMIZE ?= -O2

sim_objects = $(1:%=$(SIM)/%.o)
SIM_HEADERS := $(wildcard hw/sim/*.hpp) $(GEN)/curvecard_abi.h
MODEL_OBJECTS := $(addprefix $(CARDS)/%/,cluster.o model.o model_setup.o) \
	$(call sim_objects,microcode verilated verilated_threads verilated_dpi)
LINK_MODEL = $(CXX) $(LDFLAGS) -o $@ $^ -pthread $(shell pkg-config --libs libcrypto)

$(SIM_CONFIGS:%=$(CARDS)/%/curvecard-virtual): $(CARDS)/%/curvecard-virtual: $(MODEL_OBJECTS) \
		$(call sim_objects,virtual_main server router client listener lifetime)
	$(LINK_MODEL)

$(SIM_CONFIGS:%=$(CARDS)/%/curvecard-replay): $(CARDS)/%/curvecard-replay: $(MODEL_OBJECTS) \
		$(call sim_objects,replay_main events)
	$(LINK_MODEL)

$(SIM)/%.o: hw/sim/%.cpp $(SIM_HEADERS)
	@mkdir -p $(@D)
	$(CXX) $(SIM_CXXFLAGS) -c -o $@ $<

$(call sim_objects,verilated verilated_threads verilated_dpi): $(SIM)/%.o:
	@mkdir -p $(@D)
	$(CXX) $(MODEL_CXXFLAGS) -O1 -c -o $@ $(VERILATOR_INCLUDE)/$*.cpp

# Verilator's own makefile would compile its run-time library again for each config.
MODEL := model/Vcc_cluster.h

define model_rule
$(CARDS)/$(1)/$(MODEL): hw/sim/model.vlt $(call rtl_files,$(1)) hw/sim/sim.mk
	@rm -rf $$(@D) && mkdir -p $$(@D)
	$(VERILATOR) $(VERILATOR_FLAGS) --Mdir $$(@D) $$(filter-out %.mk,$$^)
endef
$(foreach config,$(SIM_CONFIGS),$(eval $(call model_rule,$(config))))

# Compiles the model's files that pass the `find` test $(1) as one unit, with the flags $(2).
compile_model = find $(<D) -name '*.cpp' $(1) | sort | sed 's/.*/\#include "&"/' | \
	$(CXX) $(MODEL_CXXFLAGS) $(2) -x c++ -c -o $@ -

$(CARDS)/%/model.o: $(CARDS)/%/$(MODEL)
	$(call compile_model,-not -name '*Slow.cpp',$(MODEL_OPTIMIZE))

$(CARDS)/%/model_setup.o: $(CARDS)/%/$(MODEL)
	$(call compile_model,-name '*Slow.cpp',-O0)

$(CARDS)/%/cluster.o: hw/sim/cluster.cpp $(CARDS)/%/$(MODEL) $(SIM_HEADERS)
	$(CXX) $(SIM_CXXFLAGS) $(VERILATOR_HEADERS) -isystem $(@D)/model -c -o $@ $<

.PHONY: card-speed
card-speed: all ## Measure the virtual cards' cycles a second
	$(PYTHON) -m tools.card_speed
