# The gate-level simulator.

GATE_SIMULATOR := $(GATES)/simulator.so
TEST_PRODUCTS += $(GATE_SIMULATOR)

$(GATE_SIMULATOR): hw/flow/gates/simulator.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++20 $(WARNINGS) -O3 -shared -fPIC $(LDFLAGS) -o $@ $<
