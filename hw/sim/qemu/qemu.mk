# The simulated card as a PCI device of QEMU, and what a guest needs around it.

PCI := $(BUILD)/qemu
PCI_HEADERS := $(wildcard hw/sim/qemu/*.hpp) hw/sim/posix.hpp $(PCIE_LINK_HEADERS) \
	$(GEN)/curvecard_pcie.h
PCI_OBJECTS := $(patsubst hw/sim/qemu/%.cpp,$(PCI)/%.o,$(wildcard hw/sim/qemu/*.cpp))

# $(call guest_products,SERIES)
guest_products = $(PCI)/binary/curvecard-pci $(call linux_image,$(1)) \
	$(BUILD)/kernel/$(1)/curvecard.ko

TEST_PRODUCTS += $(call guest_products,$(firstword $(LINUX_SERIES)))
LONG_TEST_PRODUCTS += $(foreach series,$(LONG_TEST_LINUXES),$(call guest_products,$(series))) \
	$(PCI)/wide/curvecard-pci

.PHONY: demo-pcie
demo-pcie: setup-pcie ## Set up, build, and make nginx handshakes on the PCIe card in a QEMU guest
	@+$(MAKE_AFTER_SETUP) all $(call guest_products,$(firstword $(LINUX_SERIES)))
	$(PYTHON) -m tools.demo.pcie

$(CARD_CONFIGS:%=$(PCI)/%/curvecard-pci): $(PCI)/%/curvecard-pci: $(PCI_OBJECTS) \
		$(call pcie_link_objects,%)
	@mkdir -p $(@D)
	$(CXX) $(LDFLAGS) -o $@ $^ -pthread

$(PCI_OBJECTS): $(PCI)/%.o: hw/sim/qemu/%.cpp $(PCI_HEADERS)
	@mkdir -p $(@D)
	$(CXX) $(SIM_CXXFLAGS) -c -o $@ $<

# It keeps the debug guest's QEMU from crashing.

LONG_TEST_PRODUCTS += $(PCI)/quarantine.so

$(PCI)/quarantine.so: tools/guest/quarantine.c
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -fPIC -shared -o $@ $<

# A module with bugs, to show that the checks on the guest's kernel can fail.

LONG_TEST_PRODUCTS += $(LONG_TEST_LINUXES:%=$(PCI)/faulty/%/faulty.ko)

$(PCI)/faulty/%/faulty.ko: $(wildcard host-tests/kernel/faulty/*) $(call linux_image,%)
	@mkdir -p $(@D) && ln -sfr $(filter host-tests/%,$^) $(@D)
	$(MAKE) --silent $(call linux_kbuild,$*) M=$(abspath $(@D)) modules
	@touch $@
