# The placer and router for the ECP5. See docs/design/layout.md.

LAYOUT_PROGRAM := $(BUILD)/layout/curvecard-layout
TEST_PRODUCTS += $(LAYOUT_PROGRAM) $(TIMING_TOOLS)

# A rule depends on LAYOUT_TOOL, and its recipe adds options, a netlist and a folder to LAY_OUT.
LAYOUT_SCRIPTS := $(wildcard hw/flow/layout/*.py)
LAYOUT_TOOL := $(LAYOUT_PROGRAM) $(LAYOUT_SCRIPTS)
LAY_OUT := $(PYTHON) -m hw.flow.layout --program $(LAYOUT_PROGRAM)

# Without fused multiply-adds, which would make a seed's result depend on the processor.
LAYOUT_CXXFLAGS := -std=c++20 $(WARNINGS) -O3 -ffp-contract=off -fno-math-errno
LAYOUT_SOURCES := $(wildcard hw/flow/layout/*.cpp)

$(BUILD)/layout/%.o: hw/flow/layout/%.cpp $(wildcard hw/flow/layout/*.hpp)
	@mkdir -p $(@D)
	$(CXX) $(LAYOUT_CXXFLAGS) -c -o $@ $<

$(LAYOUT_PROGRAM): $(LAYOUT_SOURCES:hw/flow/layout/%.cpp=$(BUILD)/layout/%.o)
	$(CXX) $(LDFLAGS) -o $@ $^

TEST_PRODUCTS += $(BUILD)/layout/lut-output-delays

$(BUILD)/layout/lut-output-delays: host-tests/flow/layout/lut_output_delays.cpp $(BUILD)/layout/chip.o
	$(CXX) $(LAYOUT_CXXFLAGS) -Ihw/flow/layout $(LDFLAGS) -o $@ $^
