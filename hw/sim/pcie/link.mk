# The card with its own endpoint, behind a model of the SERDES and a root port.

PCIE_LINK := $(BUILD)/pcie
PCIE_LINK_MODEL := model/Vcc_pcie_card.h
PCIE_LINK_HEADERS := $(wildcard hw/sim/pcie/*.hpp)
# Those that are the same for every config.
PCIE_LINK_SOURCES := $(filter-out %/link.cpp,$(wildcard hw/sim/pcie/*.cpp))
PCIE_LINK_OBJECTS := $(PCIE_LINK_SOURCES:hw/sim/pcie/%.cpp=$(PCIE_LINK)/%.o)
# Both ends of the link divide their time-outs by this.
PCIE_TIME_SCALE := 100

PCIE_LINK_RUNTIME := $(VERILATOR_RUNTIME:%=$(PCIE_LINK)/%.o)

# $(call pcie_link_objects,CONFIG)
pcie_link_objects = $(PCIE_LINK_OBJECTS) $(PCIE_LINK_RUNTIME) \
	$(addprefix $(PCIE_LINK)/$(1)/,link.o model.o model_setup.o)

# The tests load them as a shared library.
$(PCIE_LINK)/%.o: private SIM_CXXFLAGS += -fPIC
$(PCIE_LINK)/%.o: private MODEL_CXXFLAGS += -fPIC -fvisibility=hidden

$(PCIE_LINK_RUNTIME): $(PCIE_LINK)/%.o:
	@mkdir -p $(@D)
	$(CXX) $(MODEL_CXXFLAGS) -O0 -c -o $@ $(VERILATOR_INCLUDE)/$*.cpp

$(CARD_CONFIGS:%=$(PCIE_LINK)/%/cc_pcie_card.v): $(PCIE_LINK)/%/cc_pcie_card.v: \
		$(wildcard hw/soc/*.py) $(IMAGES)/%.img $(GEN)/%/cc_config_pkg.sv $(GEN)/cc_abi_pkg.sv \
		$(GEN)/curvecard_pcie.h $(GEN)/cc_pcie_abi_pkg.sv | $(SOC_TOOLS)
	@mkdir -p $(@D)
	$(call SOC_GENERATE,card,$*) --time-scale $(PCIE_TIME_SCALE) $@

define VERILATE_PCIE_CARD
@rm -rf $(@D) && mkdir -p $(@D)
$(VERILATOR) $(VERILATOR_FLAGS) --top-module cc_pcie_card --timescale 1ns/1ps --Mdir $(@D) $^
endef

$(CARD_CONFIGS:%=$(PCIE_LINK)/%/$(PCIE_LINK_MODEL)): $(PCIE_LINK)/%/$(PCIE_LINK_MODEL): \
		hw/soc/generated.vlt $(call rtl_files,%) $(PCIE_RTL) $(ENGINE_CHECKS) $(PCIE_CHECKS) \
		$(PCIE_LINK)/%/cc_pcie_card.v
	$(VERILATE_PCIE_CARD)

$(PCIE_LINK)/%/model.o: $(PCIE_LINK)/%/$(PCIE_LINK_MODEL)
	$(COMPILE_MODEL)

$(PCIE_LINK)/%/model_setup.o: $(PCIE_LINK)/%/$(PCIE_LINK_MODEL)
	$(COMPILE_MODEL_SETUP)

$(PCIE_LINK)/%/link.o: hw/sim/pcie/link.cpp $(PCIE_LINK)/%/$(PCIE_LINK_MODEL) $(PCIE_LINK_HEADERS)
	$(COMPILE_WITH_MODEL)

$(PCIE_LINK_OBJECTS): $(PCIE_LINK)/%.o: hw/sim/pcie/%.cpp $(PCIE_LINK_HEADERS)
	@mkdir -p $(@D)
	$(CXX) $(SIM_CXXFLAGS) -DPCIE_TIME_SCALE=$(PCIE_TIME_SCALE) -c -o $@ $<

# For the tests: the link as a library, and a model that only gives cocotb a time.

TEST_PRODUCTS += $(PCIE_LINK)/link.so $(SOC)/time-base/Vtop

$(PCIE_LINK)/link.so: host-tests/pcie/link_api.cpp $(call pcie_link_objects,binary)
	$(CXX) $(SIM_CXXFLAGS) $(LDFLAGS) -shared -fPIC -Wl,-Bsymbolic -o $@ $^ -pthread

$(SOC)/time-base/Vtop: host-tests/pcie/time_base.sv

.PHONY: bench-link
bench-link: $(PCIE_LINK)/link.so $(SOC)/time-base/Vtop ## Measure the PCIe endpoint in simulation
	@PYTHONPATH=host-tests $(PYTHON) -m pcie.throughput
