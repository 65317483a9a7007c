# The virtual card, the replay program and the tracing model, one of each for every config.

CARDS := $(BUILD)/card
TRACERS := $(BUILD)/trace
SIM := $(BUILD)/sim

# This one is slow to build, so `curvecard trace` does that at first use. Then it is kept current.
WIDE_TRACER := $(TRACERS)/wide/curvecard-trace

PRODUCTS += $(CARD_CONFIGS:%=$(CARDS)/%/curvecard-virtual) $(wildcard $(WIDE_TRACER)) \
	$(filter-out $(WIDE_TRACER),$(CARD_CONFIGS:%=$(TRACERS)/%/curvecard-trace))
TEST_PRODUCTS += $(foreach name,virtual replay,$(SIM_CONFIGS:%=$(CARDS)/%/curvecard-$(name)))
LONG_TEST_PRODUCTS += $(WIDE_TRACER)

VERILATOR ?= verilator
VERILATOR_INCLUDE = $(shell $(VERILATOR) --getenv VERILATOR_ROOT)/include
VERILATOR_FLAGS := --cc --assert -O3 --output-split 0 --x-assign unique --x-initial unique

CXXFLAGS ?= -O2
SIM_CXXFLAGS := -std=c++20 $(WARNINGS) $(HARDENING) -I$(GEN) $(CXXFLAGS)
VERILATOR_HEADERS = -isystem $(VERILATOR_INCLUDE) -isystem $(VERILATOR_INCLUDE)/vltstd
MODEL_CXXFLAGS = -std=c++17 -w $(VERILATOR_HEADERS)
MODEL_OPTIMIZE ?= -O2

sim_objects = $(1:%=$(SIM)/%.o)
SIM_HEADERS := $(wildcard hw/sim/*.hpp) $(GEN)/curvecard_abi.h
VERILATOR_RUNTIME := verilated verilated_threads verilated_dpi
model_objects = $(addprefix $(1)/%/,cluster.o model.o model_setup.o) \
	$(call sim_objects,microcode $(VERILATOR_RUNTIME))
MODEL_OBJECTS := $(call model_objects,$(CARDS))
LINK_MODEL = $(CXX) $(LDFLAGS) -o $@ $^ -pthread $(shell pkg-config --libs libcrypto)

$(SIM_CONFIGS:%=$(CARDS)/%/curvecard-virtual): $(CARDS)/%/curvecard-virtual: $(MODEL_OBJECTS) \
		$(call sim_objects,virtual_main server router client listener lifetime)
	$(LINK_MODEL)

$(SIM_CONFIGS:%=$(CARDS)/%/curvecard-replay): $(CARDS)/%/curvecard-replay: $(MODEL_OBJECTS) \
		$(call sim_objects,replay_main events)
	$(LINK_MODEL)

$(CARD_CONFIGS:%=$(TRACERS)/%/curvecard-trace): $(TRACERS)/%/curvecard-trace: \
		$(call model_objects,$(TRACERS)) $(TRACERS)/%/trace_main.o \
		$(call sim_objects,events verilated_vcd_c)
	$(LINK_MODEL)

$(SIM)/%.o: hw/sim/%.cpp $(SIM_HEADERS)
	@mkdir -p $(@D)
	$(CXX) $(SIM_CXXFLAGS) -c -o $@ $<

$(call sim_objects,$(VERILATOR_RUNTIME) verilated_vcd_c): $(SIM)/%.o:
	@mkdir -p $(@D)
	$(CXX) $(MODEL_CXXFLAGS) -O1 -c -o $@ $(VERILATOR_INCLUDE)/$*.cpp

# Verilator's own makefile would compile its run-time library again for each config.
MODEL := model/Vcc_cluster.h

# $(call model_rule,FOLDER,CONFIG,MORE_FILES,MORE_FLAGS)
define model_rule
$(1)/$(2)/$(MODEL): hw/sim/model.vlt $(filter %.vlt,$(3)) $(call rtl_files,$(2)) $(3) hw/sim/sim.mk
	@rm -rf $$(@D) && mkdir -p $$(@D)
	$(VERILATOR) $(VERILATOR_FLAGS) --top-module cc_cluster $(4) --Mdir $$(@D) \
		$$(filter-out %.mk,$$^)
endef
PROBE := hw/sim/trace.vlt hw/sim/cc_probe.sv
TRACE_FLAGS := --trace --no-trace-params --timescale 1ns/1ns
$(foreach config,$(SIM_CONFIGS),$(eval $(call model_rule,$(CARDS),$(config),$(ENGINE_CHECKS))))
$(foreach config,$(CARD_CONFIGS),$(eval $(call model_rule,$(TRACERS),$(config),$(PROBE),$(TRACE_FLAGS))))

# Compiles the model's files that pass the `find` test $(1) as one unit, with the flags $(2).
compile_model = find $(<D) -name '*.cpp' $(1) | sort | sed 's/.*/\#include "&"/' | \
	$(CXX) $(MODEL_CXXFLAGS) $(2) -x c++ -c -o $@ -

# What runs once, or only for a waveform, is not worth optimising.
RARELY_RUN := \( -name '*Slow.cpp' -o -name '*__Trace__*' \)
COMPILE_MODEL = $(call compile_model,-not $(RARELY_RUN),$(MODEL_OPTIMIZE))
COMPILE_MODEL_SETUP = $(call compile_model,$(RARELY_RUN),-O0)

$(BUILD)/%/model.o: $(BUILD)/%/$(MODEL)
	$(COMPILE_MODEL)

$(TRACERS)/%/model.o: MODEL_OPTIMIZE := -Og

$(BUILD)/%/model_setup.o: $(BUILD)/%/$(MODEL)
	$(COMPILE_MODEL_SETUP)

COMPILE_WITH_MODEL = $(CXX) $(SIM_CXXFLAGS) $(VERILATOR_HEADERS) -isystem $(@D)/model -c -o $@ $<

$(BUILD)/%/cluster.o: hw/sim/cluster.cpp $(BUILD)/%/$(MODEL) $(SIM_HEADERS)
	$(COMPILE_WITH_MODEL)

$(BUILD)/%/trace_main.o: hw/sim/trace_main.cpp $(BUILD)/%/$(MODEL) $(SIM_HEADERS)
	$(COMPILE_WITH_MODEL)

.PHONY: card-speed
card-speed: all ## Measure the virtual cards' cycles a second
	$(PYTHON) -m tools.card_speed
