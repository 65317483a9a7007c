# The assertions, which every simulation binds to the RTL.

checks_of = $(sort $(wildcard hw/formal/$(1)/*_checks.sv))
ENGINE_CHECKS := hw/formal/engine/cc_checks_pkg.sv $(call checks_of,engine)
SERIAL_CHECKS := $(call checks_of,serial)
PCIE_CHECKS := $(call checks_of,pcie)
